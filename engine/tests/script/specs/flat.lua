-- Two storeys of boxes, at any angle: a hall with a table, a door to a room with a bath, and stairs to a
-- landing. A closet has no door.
return function(degrees)
    local house = scene:add_group { rotation = { 0, degrees, 0 } }
    local function block(x0, x1, y0, y1, z0, z1, name)
        local low, high = vec3(x0, y0, z0), vec3(x1, y1, z1)
        local middle = (low + high) / 2
        return scene:add("box", { parent = house, position = middle, scale = high - low, name = name })
    end
    block(-5, 5, -0.2, 0, -5, 5)
    block(-5.2, -5, 0, 5.4, -5, 5)
    block(5, 5.2, 0, 5.4, -5, 5)
    block(-5, 5, 0, 5.4, -5.2, -5)
    block(-5, 5, 0, 5.4, 5, 5.2)
    -- The door is from x = -3.33 to -2.63, and a slit that is too narrow is on the straight way.
    block(-5, -3.33, 0, 2.6, -0.05, 0.05)
    block(-3.33, -2.63, 2, 2.6, -0.05, 0.05)
    block(-2.63, 0, 0, 2.6, -0.05, 0.05)
    block(0.42, 3.9, 0, 2.6, -0.05, 0.05)
    block(3.8, 3.9, 0, 2.6, -5, 0)
    block(-2, 0, 0.72, 0.75, 1.5, 2.5, "table")
    block(0, 1.7, 0, 0.55, -4.9, -4.2, "bath")
    block(-4.9, -3.5, 0, 2.5, 3.5, 4.9, "closet")
    for i = 1, 15 do
        block(4, 5, 0, i * 2.8 / 15, 2.4 - i * 0.24, 2.64 - i * 0.24)
    end
    block(3.9, 5, 2.6, 2.8, -5, -1.2)
    block(-5, 3.9, 2.6, 2.8, -5, 5, "upstairs")
    return house
end
