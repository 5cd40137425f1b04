-- Tutorial 11: one task takes the keeper round, another turns its head, and `update` moves its limbs.

local gait = require "gait"
local keeper, head = scene:get "keeper", scene:get "keeper/head"
local SPEED = 0.9

spawn(function()
    while true do
        head:turn_to({ 0, -40, 0 }, 1.5, "in_out")
        head:turn_to({ 0, 40, 0 }, 1.5, "in_out")
    end
end)

function diorama.update(_, time)
    gait(keeper, SPEED * time, 1)
end

keeper:follow {
    { 0, 0, 1.2 }, { 1.2, 0, 0 }, { 0, 0, -1.2 },
    loop = true, laps = math.huge, speed = SPEED, look = "ahead",
}
