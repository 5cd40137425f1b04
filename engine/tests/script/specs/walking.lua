---@diagnostic disable -- it makes mistakes on purpose
local expect = require "expect"

local camera, walker = scene.camera, scene.walker
local floor = scene:add("plane", { scale = 200 })

local function block(x, z, width, height, depth)
    return scene:add("box", { position = { x, height / 2, z }, scale = { width, height, depth } })
end

local function walk(from, direction, seconds)
    camera.position = vec3(from) + vec3(0, 1.7, 0)
    walker:go(direction)
    wait(seconds)
    return walker.feet
end

expect.error("nobody is walking", function() walker:jump() end)

-- A camera that starts too low stands up, and does not fall through.
camera.position = { 0, 0.3, 0 }
camera:control "walk"
wait(0.5)
expect.near(camera.position, { 0, 1.7, 0 }, 0.01)
expect.equal(walker.ground, floor)

-- Stairs are climbed, a higher ledge is not, and going down keeps the feet on the steps.
for i = 1, 6 do
    block(0, -20 - i * 0.3, 2, i * 0.3, 20)
end
expect.near(walk({ 0, 0, -8 }, { 0, 0, -1 }, 3).y, 1.8, 0.01)
walker:go { 0, 0, 1 }
for _ = 1, 60 do
    wait(0.05)
    assert(walker.ground)
end
expect.near(walker.feet.y, 0, 0.01)
block(10, -5, 2, 0.4, 2)
expect.near(walk({ 10, 0, 0 }, { 0, 0, -1 }, 3), { 10, 0, -3.75 }, 0.01)
walker:jump()
wait(0.65)
expect.near(walker.feet.y, 0.4, 0.01)

-- It slides along a wall of many pieces without catching, and stops in a corner.
for i = 0, 9 do
    block(20 + i, -1, 1, 3, 1)
end
block(29, 0, 1, 3, 3)
local start = walk({ 20, 0, 0 }, { 1, 0, -1 }, 1).x
wait(1)
assert(walker.feet.x - start > 2)
wait(4)
expect.near(walker.feet, { 28.25, 0, -0.25 }, 0.01)

-- A gentle slope is walked up and stood on; a steep one is not.
scene:add("plane", { position = { 40, 0, -2 }, rotation = { 40, 0, 0 }, scale = { 4, 1, 40 } })
scene:add("plane", { position = { 50, 0, -2 }, rotation = { 50, 0, 0 }, scale = { 4, 1, 40 } })
assert(walk({ 40, 0, 0 }, { 0, 0, -1 }, 3).y > 4)
walker:go()
wait(1)
local rest = walker.feet
wait(1)
expect.near(walker.feet, rest)
assert(walk({ 50, 0, 0 }, { 0, 0, -1 }, 3).y < 0.1)

-- A platform carries it, up and along.
local platform = block(60, 0, 2, 0.2, 2)
walk({ 60, 0.2, 0 }, nil, 0.2)
platform:move_by({ 6, 3, 0 }, 2)
wait(0.1)
expect.near(walker.feet, { 66, 3.2, 0 }, 0.1)

-- A thin wall that sweeps by pushes it along.
local wall = scene:add("plane", { position = { 70, 0, 20 }, rotation = { 90, 0, 0 }, scale = 10 })
walk({ 70, 0, 0 }, nil, 0.2)
wall:move_by({ 0, 0, -30 }, 0.5)
wait(0.1)
expect.near(walker.feet, { 70, 0, -10.25 }, 0.01)

-- It kicks balls, sets triggers off, and stops at a thin wall at any speed.
local ball, entered = scene:add("sphere", { position = { -10, 0.5, -2 } }), nil
ball:add_ball()
scene:add_trigger { position = { -10, 1, -1 }, size = 0.1, on_enter = function(body) entered = body end }
walk({ -10, 0, 0 }, { 0, 0, -1 }, 2)
assert(ball.z < walker.feet.z - 0.7)
expect.equal(entered, camera)
scene:add("plane", { position = { -20, 0, -30 }, rotation = { 90, 0, 0 }, scale = 10 })
walk({ -20, 0, 0 }, nil, 0.1)
walker.velocity = { 0, 0, -1e6 }
wait(0.1)
expect.near(walker.feet, { -20, 0, -29.75 }, 0.01)

-- Off the edge of the world, it comes back to where it began.
walk({ 500, 0, 0 }, nil, 6)
expect.near(walker.feet, { 0, 0, 0 }, 0.01)

-- The height sets the other sizes, unless they are given.
camera:control("walk", { eye_height = 0.5, height = 0.9, speed = 1 })
wait(0.5)
expect.near(walker.radius, 0.125)
expect.near(camera.y, 0.5, 0.01)
expect.error("did you mean 'speed'", function() camera:control("walk", { sped = 1 }) end)
