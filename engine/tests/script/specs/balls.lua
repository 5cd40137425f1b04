---@diagnostic disable -- it makes mistakes on purpose
local expect = require "expect"

local function ball_at(position, fields)
    local node = scene:add("sphere", { position = position })
    return node, node:add_ball(fields)
end

local function start_afresh(gravity)
    scene:clear()
    scene.gravity = { 0, -gravity, 0 }
    wait_until(math.ceil(diorama.time()))
end

-- Free flight is an exact parabola, and a bounce keeps its share of the speed.
expect.near(scene.gravity, { 0, -9.81, 0 })
start_afresh(10)
local floor, hits = scene:add("plane", { scale = 200 }), {}
local node, ball = ball_at({ 0, 5.5, 0 }, { bounce = 0.8 })
ball.on_hit = function(other, speed, normal)
    hits[#hits + 1] = { other, speed, normal }
end
expect.near(ball.radius, 0.5)
wait(0.5)
expect.near(node.y, 5.5 - 1.25, 1e-3)
wait(0.5 + 0.8)
expect.near(node.y, 0.5 + 5 * 0.64, 0.01)
expect.equal(#hits, 1)
expect.equal(hits[1][1], floor)
expect.near(hits[1][2], 10, 0.01)
expect.near(hits[1][3], { 0, 1, 0 })
wait(10)
expect.near(node.position, { 0, 0.5, 0 }, 0.01)
expect.near(ball.velocity, { 0, 0, 0 })

-- Sliding turns into rolling at five sevenths of the speed, less a little resistance.
ball:impulse { 7, 0, 0 }
wait(0.5)
expect.near(ball.velocity.x, 5, 0.1)
expect.near(ball.spin.z, -math.deg(ball.velocity.x / 0.5), 1)
wait(40)
expect.near(ball.velocity, { 0, 0, 0 }, 1e-3)

-- The seams of a floor are not felt.
start_afresh(10)
scene:add(diorama.grid(80, 80), { scale = 20 })
node = ball_at({ -9, 0.5, -8.3 }, { friction = 0, velocity = { 4, 0, 3 } })
wait(4)
expect.near(node.position, { 7, 0.5, 3.7 }, 0.01)

-- Unequal balls keep their momentum and energy, at a speed that crosses both in one step.
start_afresh(0)
local _, light = ball_at({ -50, 0, 0 }, { bounce = 1, velocity = { 9000, 0, 0 } })
local _, heavy = ball_at({ 0, 0, 0 }, { bounce = 1, mass = 2 })
wait(0.1)
expect.near(light.velocity, { -3000, 0, 0 }, 0.1)
expect.near(heavy.velocity, { 6000, 0, 0 }, 0.1)

-- Nothing gets out of a box of paper-thin walls, at any speed.
start_afresh(10)
local cage = scene:add("box", { scale = 8, rotation = { 10, 20, 30 } })
local nodes = {}
for i = 1, 40 do
    local way = vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
    nodes[i] = ball_at(way * 4, { bounce = 1, radius = 0.05 + i % 3 * 0.2, velocity = way * 10 ^ (i / 5) })
end
wait(4)
for _, each in ipairs(nodes) do
    local x, y, z = (cage:to_local(each.position) * 8):unpack()
    assert(math.max(math.abs(x), math.abs(y), math.abs(z)) < 4 - each.ball.radius / 2)
end

-- A pile, made all at one spot, comes apart and then to rest.
start_afresh(10)
scene:add("box", { scale = { 4, 40, 4 }, y = 20 })
for i = 1, 100 do
    nodes[i] = ball_at { 0, 1 + i // 10, 0 }
end
wait(20)
for i, each in ipairs(nodes) do
    expect.near(each.ball.velocity, { 0, 0, 0 }, 0.05)
    expect.near(each.position, { 0, 4, 0 }, 5)
    for j = 1, i - 1 do
        assert(each.position:distance(nodes[j].position) > 0.95)
    end
end

-- A thin bat that jumps past a ball between two frames still hits it, and a belt sets one rolling.
start_afresh(0)
local bat = scene:add("plane", { position = { -9, 0, 0 }, rotation = { 0, 0, 90 }, scale = 4 })
node, ball = ball_at({ 0, 0, 0 }, { bounce = 0.5 })
bat:move_by({ 18, 0, 0 }, 0.3)
expect.near(ball.velocity, { 90, 0, 0 }, 0.1)
assert(node.x > bat.x)
-- So does one that has been at rest, with its very first step.
ball.velocity = { 0, 0, 0 }
node.position = { 10, 0, 0 }
wait(3)
bat:move_by({ 6, 0, 0 }, 0.1)
assert(node.x > bat.x)
start_afresh(10)
floor = scene:add("plane", { scale = 100 })
_, ball = ball_at { 0, 0.5, 0 }
floor:move_by({ 3.5, 0, 0 }, 0.5)
expect.near(ball.velocity.x, 2, 0.15)

-- A trigger notices what passes through it within a step, and what stays.
start_afresh(0)
local log = {}
local function logger(word)
    return function(body)
        log[#log + 1] = word .. " " .. body.name
    end
end
scene.camera.position = { 0, 100, 0 }
scene:add_trigger { size = { 0.01, 5, 5 }, on_enter = logger "in", on_leave = logger "out" }
scene:add_trigger { radius = 1, position = { 0, 10, 0 }, on_enter = logger "near" }
ball_at({ -20, 0, 0 }, { velocity = { 1e5, 0, 0 } }).name = "bullet"
ball_at({ 1.1, 11.1, -3 }, { velocity = { 0, 0, 6 } }).name = "miss"
ball_at({ -1, 9, -3 }, { velocity = { 0, 0, 6 } }).name = "graze"
wait(1)
expect.equal(table.concat(log, ", "), "in bullet, out bullet, near graze")

-- Moving the node moves the ball, and removing either ends it.
node, ball = ball_at({ 50, 0, 0 }, { velocity = { 1, 0, 0 } })
wait(1)
node.position = { 70, 0, 0 }
wait(1)
expect.near(node.x, 71, 0.01)
ball:remove()
wait(1)
expect.near(node.x, 71, 0.01)
expect.equal(node.ball, nil)
expect.error("has been removed", function() ball.mass = 2 end)
expect.error("did you mean 'bounce'", function() node:add_ball { bonce = 1 } end)

-- A bat that `update` moves strikes on time, and is never shown deep in the ball.
for _, case in ipairs { { 0.5, 0 }, { 0, 0 }, { 1, -4 } } do
    local bounce, speed = table.unpack(case)
    start_afresh(0)
    local started = diorama.time()
    bat = scene:add("box", { x = -6.3, scale = { 1, 9, 9 } })
    node = ball_at({ 0, 0, 0 }, { bounce = bounce, velocity = { speed, 0, 0 } })
    function diorama.update(_, time)
        bat.x = -6.3 + 8 * (time - started)
    end
    function diorama.draw()
        assert(node.x - bat.x > 0.85)
    end
    wait(2)
    diorama.update, diorama.draw = nil, nil
    local struck, leaving = 5.3 / (8 - speed), 8 + bounce * (8 - speed)
    expect.near(node.ball.velocity.x, leaving, 1e-3)
    assert(math.abs(node.x - (speed * struck + leaving * (2 - struck))) < 0.1, node.x)
end
