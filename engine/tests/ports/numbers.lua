-- Prints every bit of what Lua's maths gives.
local random = math.random
for _ = 1, 500 do
    local x, y = (random() - 0.5) * 20, random()
    local results = {
        math.sin(x), math.cos(x), math.tan(x), math.asin(y), math.acos(y), math.atan(x, y), math.exp(x),
        math.log(y), math.log(y, 2), math.log(y, 10), math.log(y, 3), y ^ x, x % y, tonumber(tostring(x)),
    }
    for i, result in ipairs(results) do
        results[i] = string.unpack("j", string.pack("n", result))
    end
    print(table.concat(results, " "), x, vec3(x, y, 1):normalized())
end
