---@diagnostic disable -- it makes mistakes on purpose
local expect = require "expect"

-- Tasks run in order of their wake times, even within one frame.
local log = {}
local function note(name, delay)
    wait(delay)
    log[#log + 1] = ("%s@%g"):format(name, diorama.time())
end
local late, early, tied = spawn(note, "late", 0.003), spawn(note, "early", 0.001), spawn(note, "tied", 0.003)
expect.equal(late.done, false)
wait(early, late, tied)
expect.equal(table.concat(log, " "), "early@0.001 late@0.003 tied@0.003")
expect.equal(late.done, true)
wait(late)
expect.equal(diorama.time(), 0.003)

wait_until(1)
expect.equal(diorama.time(), 1)

local updates = 0
function diorama.update()
    updates = updates + 1
end
expect.equal(wait_until(function() return updates >= 3 and updates end), 3)
wait()
expect.equal(updates, 4)
coroutine.yield()
expect.equal(updates, 5)
for _ = 1, 4 do
    wait(0)
end
expect.equal(updates, 8)

-- Between frames, a task sees other moves as they are at its own time.
local carrier, number = scene:add_group(), { value = 0 }
local rider = scene:add_group { parent = carrier }
local ride = spawn(carrier.move_by, carrier, { 10, 0, 0 }, 1)
spawn(tween, number, { value = 100 }, 1)
wait(0.123)
expect.near(rider.world_position, { 1.23, 0, 0 })
expect.near(number.value, 12.3)
wait(0.2)
ride:cancel()
wait(1)
expect.near(carrier.x, 3.23)
expect.equal(number.value, 100)

local suicide
suicide = spawn(function()
    suicide:cancel()
    error "ran on after being cancelled"
end)
wait(suicide)

-- A removed node's move takes its time, and harms nothing.
local started, doomed = diorama.time(), scene:add "box"
local move = spawn(doomed.move_to, doomed, { 1, 1, 1 }, 1)
wait(0.5)
doomed:remove()
wait(move)
expect.near(diorama.time() - started, 1)

expect.error("at least 0", function() wait(-1) end)
expect.error("seconds or a task, not a string", function() wait "1" end)
expect.error("spawn takes a function", function() spawn(3) end)
expect.error("only a task can do", coroutine.wrap(function() wait(1) end))
expect.error("did you mean 'cancel'", function() move:cancle() end)
expect.error("did you mean 'update'", function() diorama.updat = print end)
expect.error("did you mean 'key_down'", function() diorama.keydown "a" end)
expect.error("did you mean 'space'", function() diorama.key_down "spcae" end)
