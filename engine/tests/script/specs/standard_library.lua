-- The standard functions that the sandbox replaces do what Lua's manual says.
local expect = require "expect"

local function joined(...)
    local values = table.pack(...)
    for i = 1, values.n do
        values[i] = tostring(values[i])
    end
    return table.concat(values, "|")
end

local cases = {
    { "3|4", ("a b.c"):find "b%." },
    { "2|2", ("a.c"):find(".", 1, true) },
    { "4|3", ("abc"):find("", 4) },
    { "nil", ("abc"):find("", 5) },
    { "3|3|c", ("abcabc"):find("(c)", -5) },
    { "nil", ("ab"):match "^b" },
    { "key|7|a b", ("key = a b  "):match "^(%w+)%s*=%s*()(.-)%s*$" },
    { "(a(b)c)", ("x(a(b)c)d)"):match "%b()" },
    { "'|it", ([[say 'it' "so"]]):match "(['\"])(.-)%1" },
    { "]-b", ("a]-bd"):match "[]b-c-]+" },
    { "12", ("ab12"):match "[^%a]+" },
    { "aab", ("aab"):match "a?a*ab" },
    { "X.X.b|2", ("an.at.b"):gsub("%f[%a]a%a", "X") },
    { "-a-b-|3", ("ab"):gsub("x*", "-") },
    { "b=a% c=d|1", ("a=b c=d"):gsub("(%a)=(%a)", "%2=%1%%", 1) },
    { "1 b|2", ("a b"):gsub("%a", { a = 1 }) },
    { "AB|2", ("ab"):gsub(".", string.upper) },
    { "", (""):rep(1 << 60) },
    { "a,a", ("a"):rep(2, ",") },
    { "1|1|2|3", table.unpack(table.move({ 1, 2, 3 }, 1, 3, 2)) },
    { "2|3|3", table.unpack(table.move({ 1, 2, 3 }, 2, 3, 1)) },
}
for _, case in ipairs(cases) do
    expect.equal(joined(table.unpack(case, 2, math.max(#case, 2))), case[1])
end

local words = {}
for word in ("one  two,"):gmatch "%a*" do
    words[#words + 1] = word
end
expect.equal(table.concat(words, "|"), "one||two|")
expect.error("missing ']'", function() ("a"):find "[a" end)
expect.error("unfinished capture", function() ("a"):match "(a" end)
expect.error("invalid capture index %2", function() ("a"):gsub("a", "%2") end)

local list = { "b" }
table.insert(list, "d")
table.insert(list, 1, "a")
table.insert(list, 3, "c")
expect.equal(joined(table.remove(list, 2), table.remove(list), table.concat(list)), "b|d|ac")
expect.error("position out of bounds", function() table.insert(list, 4, "x") end)

local closed = 0
local closer = setmetatable({}, { __close = function() closed = closed + 1 end })
local failing = coroutine.wrap(function()
    local _ <close> = closer
    error("inside", 0)
end)
expect.equal(joined(pcall(failing)), "false|inside")
expect.equal(closed, 1)
