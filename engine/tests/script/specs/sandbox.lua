local expect = require "expect"

for _, name in ipairs { "os", "io", "debug", "package", "dofile", "loadfile" } do
    expect.equal(_G[name], nil)
end
expect.equal(rawget(string, "dump"), nil)
expect.equal(load("return 1 + 1")(), 2)
expect.equal(load("return x", "chunk", "t", { x = 3 })(), 3)
assert(select(2, load("\27Lua", "chunk", "b")):find("binary chunk"))
expect.error("__gc", function() setmetatable({}, { __gc = print }) end)
expect.equal(getmetatable(scene), "Scene")

expect.equal(require "expect.lua", expect)
assert(diorama.read("EXPECT.LUA"):find("^%-%- Assertions"))
expect.error("expect.lua", function() require "expcet" end)
expect.error("--root", function() diorama.read "../lua_test.c" end)

-- Keys come in one order, whatever their addresses.
local older, newer = function() end, {}
local order = { 1, 2, 10, -1, 0.5, "a", "ab", "b", false, true, older, newer, vec3() }
local mixed = {}
for i = #order, 1, -1 do
    mixed[order[i]] = i
end
local seen = 0
for _, position in pairs(mixed) do
    seen = seen + 1
    expect.equal(position, seen)
end
for key, position in next, mixed do
    expect.equal(position, #order - seen + 1)
    mixed[key], seen = nil, seen - 1
end
expect.equal(seen, 0)
expect.equal(next(mixed), nil)

local shrinking, visited = { a = 1, b = 2, c = 3 }, ""
for key in pairs(shrinking) do
    shrinking.b, visited = nil, visited .. key
end
expect.equal(visited, "ac")

-- Sorting is stable.
local rows = {}
for i = 1, 500 do
    rows[i] = { key = math.random(5), index = i }
end
table.sort(rows, function(a, b) return a.key < b.key end)
for i = 2, #rows do
    local a, b = rows[i - 1], rows[i]
    assert(a.key < b.key or a.key == b.key and a.index < b.index)
end
local words = { "pear", "apple", "fig" }
table.sort(words)
expect.equal(table.concat(words, " "), "apple fig pear")

local counter = coroutine.wrap(function(n)
    coroutine.yield(n + 1)
end)
expect.equal(counter(1), 2)
expect.equal(select(2, xpcall(error, function(problem) return problem .. "!" end, "caught")), "caught!")

-- The engine does not depend on a script's globals.
_G.table, _G.math, _G.pairs = scene:add "box", nil, nil
_G.table:move_to({ 1, 0, 0 }, 0.1)
expect.equal(_G.table.x, 1)
