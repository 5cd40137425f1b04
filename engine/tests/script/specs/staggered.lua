-- Tasks that wake at moments of their own see everything as it is then, without posing all of it each time.
local expect = require "expect"
local COUNT = 200

local carrier, boxes, arms = scene:add_group { scale = 2 }, {}, {}
for i = 1, COUNT do
    boxes[i] = scene:add("box", { parent = carrier, x = 2 * i, scale = 0.05 })
    spawn(boxes[i].move_by, boxes[i], { 0, 0, 20 }, 1, i % 2 == 0 and "in" or nil)
    local hub = scene:add_group { position = { 4 * i, 10, 0 } }
    arms[i] = scene:add("box", { parent = hub, x = 1, scale = 0.1 })
    spawn(hub.turn, hub, { 0, 720, 0 }, 1)
end
spawn(carrier.move_by, carrier, { 0, 3, 0 }, 1)
local jumper, growing = scene:add("box", { x = -9, scale = 0.1 }), scene:add("box", { x = -99, scale = 1 })
spawn(jumper.move_to, jumper, { -9, 0, 10 }, 1)
spawn(tween, growing, { scale = 11 }, 1)
for i = 1, COUNT do
    wait(0.0047)
    local t = diorama.time()
    local place = vec3(4 * i, 3 * t, 40 * (i % 2 == 0 and t * t or t))
    expect.near(scene:raycast(place + { 0, 1, 0 }, { 0, -1, 0 }).distance, 0.95)
    local tip = vec3(1, 0, 0):rotated({ 0, 1, 0 }, 720 * t) + { 4 * i, 10, 0 }
    expect.equal(scene:overlap(tip, { radius = 0.1 })[1], arms[i])
    expect.near(scene:sweep({ -99, 9, 0 }, { -99, 0, 0 }).position.y, 0.5 + 5 * t, 1e-3)
    expect.equal(scene:raycast({ -9, 1, 10 * t }, { 0, -1, 0 }).node, jumper)
    jumper.x = 1000 -- its move puts it back
end
wait(0.1)

local calls = 0
local function counted(progress)
    calls = calls + 1
    return progress
end
scene.gravity = { 0, 0, 0 }
local vectors, lists, balls, started = {}, {}, {}, diorama.time()
for i = 1, COUNT do
    vectors[i], lists[i] = vec3(), { 0, 5, 0 }
    balls[i] = scene:add_group { position = { 3 * i, 50, 0 } }:add_ball { bounce = 0, velocity = { 0, 0, 0 } }
    spawn(tween, vectors[i], { x = i }, 1, counted)
    spawn(tween, lists[i], { i, [3] = 1 }, 1, counted)
    spawn(tween, balls[i], { bounce = 1 }, 1, counted)
end
local flying = scene:add_group { y = 80 }
flying:add_ball { velocity = { 10, 0, 0 } }
wait(0.1)
local head_start = flying.x - 1
for i = 1, COUNT do
    wait(0.00043)
    local t = diorama.time() - started
    expect.near(i % 2 == 0 and vectors[i].x or vectors[i]:length(), i * t)
    expect.near(i % 2 == 0 and vec3(lists[i]) or vec3(table.unpack(lists[i])), { i * t, 5, t })
    expect.near(balls[i].bounce, t)
    expect.near(flying.x, head_start + 10 * t)
end
assert(calls < COUNT * 50, "a ball's tween is posed for each step, and the rest for each frame")

-- Rays find balls, satellites and nodes on keyed paths where they are, and leave the others unposed.
scene:clear()
local sun, post = scene:add_group { y = 200 }, scene:add_group { y = 300 }
local rolling, planets, moons, keyed = {}, {}, {}, {}
started = diorama.time()
spawn(sun.move_by, sun, { 0, 0, 50 }, 1)
for i = 1, COUNT do
    rolling[i] = scene:add("sphere", { position = { i, 100, 0 }, scale = 0.02 })
    rolling[i]:add_ball { velocity = { 0, 0, 30 } }
    planets[i] = scene:add("box", { position = { i, 200, 0 }, scale = 0.05 })
    spawn(planets[i].orbit, planets[i], sun, { time = 1, degrees = 90 })
    moons[i] = scene:add("box", { position = { i, 300, 0 }, scale = 0.05 })
    spawn(moons[i].orbit, moons[i], post, { time = 1, degrees = 0 })
    keyed[i] = scene:add("box", { position = { i, 400, 0 }, scale = 0.05 })
    spawn(keyed[i].follow, keyed[i], { { i, 400, 40, at = 1 } })
end
wait(0.1)
head_start = rolling[1].z - 3
for i = 1, COUNT do
    wait(0.0041)
    local t = diorama.time() - started
    local function found_at(x, y, z)
        return assert(scene:raycast({ x, y + 1, z }, { 0, -1, 0 }, 2), y).node
    end
    expect.equal(found_at(i, 100, head_start + 30 * t), rolling[i])
    local arm = vec3(i, 0, 0):rotated({ 0, 1, 0 }, 90 * t)
    expect.equal(found_at(arm.x, 200, 50 * t + arm.z), planets[i])
    expect.equal(found_at(i, 300, post.z), moons[i])
    expect.equal(found_at(i, 400, 40 * t * t * (3 - 2 * t)), keyed[i])
    post.z = i
end

-- A pick passes through the holes in an image.
scene.camera = scene:add_camera { position = { 0, -50, 3 } }
local stripes = diorama.texture(4, 1, function(x) return 1, 1, 1, x % 2 end)
local back = scene:add("box", { position = { 0, -50, -2 }, scale = { 9, 9, 1 } })
local fence = scene:add(diorama.mesh {
    positions = { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } },
    uvs = { { 0, 1 }, { 1, 1 }, { 1, 0 }, { 0, 0 } },
    faces = { { 1, 2, 3, 4 } },
}, { y = -50, image = stripes, blend = "cutout" })
local function picked(x)
    return scene:pick(scene.camera:project { x, -49.7, 0 }).node
end
for i, x in ipairs { -0.75, -0.25, 0.25, 0.75 } do
    expect.equal(picked(x), i % 2 == 0 and fence or back)
    expect.equal(scene:raycast({ x, -50, 1 }, { 0, 0, -1 }).node, fence)
end
fence.scroll = { 0.25, 0 }
expect.equal(picked(-0.75), fence)
fence:set { scroll = { 0, 0 }, blend = "opaque" }
expect.equal(picked(-0.75), fence)
