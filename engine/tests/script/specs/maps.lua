---@diagnostic disable -- it makes mistakes on purpose
-- On the map of small_map.h, whose (x, y, z) is our (x, z, -y).
local expect = require "expect"

local map = scene:add "maps/small.bsp"
local camera, walker = scene.camera, scene.walker
expect.equal(scene.map, map)
expect.near(scene.gravity, { 0, -800, 0 })
expect.error("not a map", function() camera:entities() end)

expect.equal(#map:entities(), 10)
expect.equal(map:entities("worldspawn")[1].message, "A {small} map")
local second, door = map:spawn_points()[2], map:entities("func_door")[1]
expect.equal(second.origin, "0 -100 24")
expect.near(second.position, { 0, 24, 100 })
expect.near(second.direction, { 0, 0, -1 })
expect.equal(door.node, map:get "*1")
expect.near(door.max, { 616, 128, 64 })

-- Rays meet brushes and patches, and not what is only drawn.
expect.near(scene:raycast({ 0, 50, 0 }, { 1, 0, 0 }).distance, 600)
expect.near(scene:raycast({ -192, 99, -200 }, { 0, -1, 0 }).position.y, 32)
expect.equal(scene:contents { 0, -8, 0 }, "solid")
expect.equal(scene:contents { 1100, 8, 0 }, "water")
expect.equal(scene:contents { 0, 8, 0 }, nil)

camera:control "walk"
wait(0.5)
expect.near(camera.position, { 0, 50.125, 0 }, 0.01)
expect.equal(walker.speed, 320)

local function walk(x, z, direction, seconds)
    camera.position = { x, 60, z }
    walker:go(direction)
    wait(seconds)
    return walker.feet
end

-- The door rises by its height less its lip, waits, and shuts.
assert(walk(300, 0, { 1, 0, 0 }, 1.8).x > 780)
walker:go()
expect.near(door.node.y, 120)
wait(5)
expect.near(door.node.y, 0)

-- The pad's arc tops out 200 above it, and 200 along.
walk(100, 200, nil, 0)
wait_until(function() return walker.velocity.y > 0 end)
wait_until(function() return walker.velocity.y <= 0 end)
expect.near(walker.feet, { 300, 208, 200 }, 12)

walk(-150, 0, { -1, 0, 0 }, 0)
wait_until(function() return camera.x > 0 end)
walker:go()
expect.near(camera.x, 900, 3)
expect.near(camera.forward, { 0, 0, 1 })

-- The pit sends it to the next spawn point.
expect.near(walk(0, 400, nil, 2), { 0, 0.125, 100 }, 0.01)

-- The lift starts lowered, and stays up for as long as it is stood on.
expect.near(walk(164, -184, nil, 4).y, 104.125, 0.1)
walk(0, 0, nil, 3)
expect.near(map:get("*5").y, -96)

-- In water it sinks slowly, and can swim up.
walk(1150, 0, { 0, 1, 0 }, 0.8)
assert(walker.swimming and walker.feet.y > 60)
