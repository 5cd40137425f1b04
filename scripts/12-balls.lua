-- Tutorial 12: pours out sixty balls. A click, or Space, throws them up again.

local COLOURS = { "#e8433a", "#f5b52e", "#35b276", "#3a8ee8" }

---@type Ball[]
local balls = {}

function diorama.update(_, time)
    scene:get("paddle").rotation = { 0, 30 * time, 0 }
end

function diorama.keypressed(key)
    if key ~= "space" then return end
    for _, ball in ipairs(balls) do ball:impulse { 0, 4 + 3 * math.random(), 0 } end
end

function diorama.mousepressed(x, y)
    local hit = scene:pick(x, y)
    if hit and hit.node.ball then hit.node.ball:impulse { 0, 7, 0 } end
end

for n = 1, 60 do
    local node = scene:add("sphere", { scale = 0.4, colour = COLOURS[n % #COLOURS + 1], phong = true })
    node:set { position = vec3(0.5, 3.5, 0):rotated({ 0, 1, 0 }, 137 * n), specular = { 0.6, 0.6, 0.6 } }
    local ball = node:add_ball { bounce = 0.7 }
    ball.on_hit = function(other, speed)
        if not other.ball or speed < 2 then return end
        node.emissive = { 0.5, 0.5, 0.5 }
        tween(node, { emissive = { 0, 0, 0 } }, 0.3)
    end
    balls[n] = ball
    wait(0.04)
end
