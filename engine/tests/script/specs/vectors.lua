local expect = require "expect"

expect.equal(vec3(1, 2, 3) + { 1, 1, 1 }, vec3(2, 3, 4))
expect.equal(2 * vec3(1, 2, 3) - vec3(1), vec3(1, 3, 5))
expect.equal(-vec3(2, 4, 6) / 2 * vec3(1, 0, 2), vec3(-1, 0, -6))
expect.equal("at " .. vec3(1.5, -0.0, 3), "at vec3(1.5, 0, 3)")
expect.equal(vec3 { x = 1, y = 2, z = 3 }[2], 2)
expect.equal(vec3(table.unpack(vec3(1, 2, 3))), vec3(1, 2, 3))
expect.equal(vec3(1, 2, 3)[4], nil)
expect.equal(vec3(3, 4, 0):length(), 5)
expect.equal(vec3(1, 2, 3):dot { 4, 5, 6 }, 32)
expect.equal(vec3(1, 0, 0):cross { 0, 1, 0 }, vec3(0, 0, 1))
expect.equal(vec3():normalized(), vec3())
expect.near(vec3(1, 0, 0):angle { 1, 1, 0 }, 45)
expect.near(vec3(1, 5, 0):rotated({ 0, 2, 0 }, 90), { 0, 5, -1 })
expect.near(vec3():lerp({ 4, 8, 0 }, 0.25), { 1, 2, 0 })

local own = vec3(1, 2, 3)
own.y = 7
expect.equal(own, vec3(1, 7, 3))

-- No assignment is lost.
local node = scene:add_group { position = own }
expect.error("thing.position = vec3(x, y, z)", function() node.position.x = 5 end)
expect.error("read from 'colour'", function() scene.fog.colour.r = 1 end)
expect.error("'up' can be read but not set", function() node.up = own end)
node.x = 5
expect.equal(node.position, vec3(5, 7, 3))

expect.error("vec3 takes 3 numbers, not 2", function() vec3(1, 2) end)
expect.error("position needs 3 numbers, not 2", function() node.position = { 1, 2 } end)
expect.error("must be finite, not nan", function() node.position = { 0 / 0, 0, 0 } end)
expect.error("position must be finite, not inf", function() node.position = own / 0 end)
expect.error("is too large: 1e+300", function() node:set_position(1e300, 0, 0) end)
expect.equal(node.position, vec3(5, 7, 3))

for _, family in ipairs { "", "cubic_", "sine_", "expo_", "back_", "elastic_", "bounce_" } do
    for _, form in ipairs { "in", "out", "in_out" } do
        expect.near(diorama.ease(family .. form, 1e-12), 0)
        expect.near(diorama.ease(family .. form, 1 - 1e-12), 1)
    end
    expect.near(diorama.ease(family .. "in_out", 0.5), 0.5)
end
expect.equal(diorama.ease("in", 0.5), 0.25)
expect.equal(diorama.ease("cubic_out", 0.5), 0.875)
expect.near(diorama.ease("bounce_out", 4 / 11), 1)
expect.near(diorama.ease("bounce_out", 6 / 11), 0.75)
expect.error("did you mean 'in_out'", function() diorama.ease("inout", 0) end)

local low, high = 1, 0
for i = 0, 999 do
    local value = diorama.noise(i * 0.37, i * 0.11, 8)
    expect.near(diorama.noise(i * 0.37 - 8, i * 0.11 + 16, 8), value, 1e-9)
    expect.near(diorama.noise(i * 0.37 + 1e-3, i * 0.11, 8), value, 2e-3)
    low, high = math.min(low, value), math.max(high, value)
end
assert(low >= 0 and low < 0.2 and high > 0.8 and high <= 1)
