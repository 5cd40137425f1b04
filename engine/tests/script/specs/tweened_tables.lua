-- However a task reads a table between frames, it sees the tween's value for that moment.
local expect = require "expect"

local Class = { __call = function(self) return self.v end, kind = "thing" }
Class.__index = Class

local readers = {
    function(t) return t.v end,
    function(t) return rawget(t, "v") end,
    function(t) return select(2, next(t)) end,
    function(t) return pairs(t)(t) and t.v end,
    function(t) return setmetatable({}, { __index = t }).v end,
    function(t) return (getmetatable(t) == Class or not getmetatable(t)) and t.v end,
    function(t) return getmetatable(t) and t.kind == "thing" and t() or t.v end,
}

local tables, calls = {}, 0
local function counted(progress)
    calls = calls + 1
    return progress
end
for i = 1, 400 do
    tables[i] = setmetatable({ v = 0 }, i % 2 == 0 and Class or nil)
    spawn(tween, tables[i], { v = i }, 1, counted)
end
-- Of two tweens of one field, the later wins.
local contested = { v = 0 }
spawn(tween, contested, { v = -1 }, 1)
spawn(tween, contested, { v = 1 }, 1)
function diorama.update()
    assert(contested.v >= 0)
end
local place = { x = 0 }
spawn(tween, place, { x = 1 }, 1)

for i = 1, 400 do
    wait(0.002)
    expect.near(readers[i % #readers + 1](tables[i]), i * diorama.time())
end
wait(0.001)
expect.near(scene:add_group(place).x, 0.801)
wait(0.2)
for i, t in ipairs(tables) do
    expect.equal(rawget(t, "v"), i)
    expect.equal(getmetatable(t), i % 2 == 0 and Class or nil)
end
assert(calls < 400 * 100, "each table is posed once a frame, and not at each of 400 wakes")

-- A cancelled task closes what it holds.
local closed = false
local task = spawn(function()
    local _ <close> = setmetatable({}, { __close = function() closed = true end })
    wait(9)
end)
wait(0.1)
task:cancel()
assert(closed)
