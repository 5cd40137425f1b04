local expect = require "expect"
local node = scene:add_group()

local function pose()
    return { at = node.position, forward = node.forward, up = node.up }
end

-- The most that the view turns between two samples, in degrees.
local function sharpest_turn(poses)
    local sharpest = 0
    for i = 2, #poses do
        local before, after = poses[i - 1], poses[i]
        sharpest = math.max(sharpest, before.forward:angle(after.forward), before.up:angle(after.up))
    end
    return sharpest
end

local function random_point(reach)
    return vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * reach
end

-- Whatever the spacing: even speed, through every point, and within the box of each leg.
for _ = 1, 20 do
    local points = { vec3() }
    for i = 2, 6 do
        points[i] = points[i - 1] + (random_point(1.5) + { 1.5, 0, 0 }) * 10 ^ (math.random() * 2 - 1)
    end
    local path, leg = diorama.path(points), 1
    local step = path.length / 2000
    for i = 1, 2000 do
        local before, after = path:point((i - 1) * step), path:point(i * step)
        if points[leg + 2] and before.x <= points[leg + 1].x and after.x >= points[leg + 1].x then
            expect.near(after, points[leg + 1], step * 1.01)
            leg = leg + 1
        end
        for axis = 1, 3 do
            local low, high = points[leg][axis], points[leg + 1][axis]
            expect.near(after[axis], (low + high) / 2, math.abs(high - low) / 2 + 1e-5)
        end
        local between = path:point((i - 0.5) * step) -- one chord would cut a tight corner
        expect.near((before:distance(between) + between:distance(after)) / step, 1, 0.01)
    end
    expect.equal(leg, 5)
end

-- A corridor's corner is taken just on the inside, with no kink, and its legs are straight.
local corridor, nearest = diorama.path { { 0, 0, 0 }, { 10, 0, 0 }, { 10, 0, -10 } }, math.huge
for distance = 0.05, corridor.length - 0.05, 0.05 do
    local before, at, after =
        corridor:point(distance - 0.05), corridor:point(distance), corridor:point(distance + 0.05)
    assert(at.x <= 10 and at.z <= 0 and math.min(10 - at.x, -at.z) <= 0.071)
    assert((at - before):angle(after - at) < 15)
    expect.near(at:distance(after) / 0.05, 1, 0.01)
    nearest = math.min(nearest, at:distance { 10, 0, 0 })
end
expect.near(nearest, 0.1, 0.01)
expect.near(diorama.path { { 0, 0, 0 }, { 3, 0, 0 }, { 1, 0, 0 } }.length, 5)

-- Crowded points on a line do not make it double back.
for i, seen in ipairs(expect.samples(0.125, function()
    node:follow { { 0.01, 0, 0 }, { 5, 0, 0 }, { 5, 0, 0 }, { 5.1, 0, 0 }, { 20, 0, 0 }, speed = 8 }
end, pose)) do
    expect.near(seen.at, { i - 1, 0, 0 })
end
expect.equal(node.position, vec3(20, 0, 0))
expect.near(diorama.path { { 0, 0, 0 }, { 3, 0, 0 }, { 3, 4, 0 }, smooth = false, loop = true }.length, 12)

node:set { position = { 0, 0, 0 }, rotation = { 0, 90, 0 } }
local started = diorama.time()
local laps = expect.samples(0.02, function()
    node:follow { { 4, 0, 0 }, { 4, 0, -4 }, { 0, 0, -4 }, loop = true, laps = 2, time = 4, look = "ahead" }
end, pose)
expect.near(diorama.time() - started, 8, 0.03)
expect.near(laps[1].forward, { -1, 0, 0 })
expect.near(laps[201].at, { 0, 0, 0 })
expect.near(laps[226].forward, { 1, 0, 0 })
assert(sharpest_turn(laps) < 6)

-- Straight over a target, and round an upright loop: no flip, and upright again afterwards.
node:set { position = { 0, 2, 10 }, target = { 0, 0, 0 } }
assert(sharpest_turn(expect.samples(0.02, function()
    node:move_to({ 0, 2, -10 }, { time = 10, look = { 0, 0, 0 } })
end, pose)) < 6)
expect.near(node.up, vec3(0, 10, 2):normalized(), 1e-3)

node:set { position = { 0, 0, 0 }, rotation = { 0, 0, 0 } }
assert(sharpest_turn(expect.samples(0.02, function()
    node:follow { { 0, 0, -5 }, { 0, 4, -9 }, { 0, 8, -5 }, { 0, 8, 5 }, speed = 2, look = "ahead" }
end, pose)) < 6)
expect.near(node.up, { 0, 1, 0 }, 1e-3)
