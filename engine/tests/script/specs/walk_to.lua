local expect, build = require "expect", require "flat"
local camera = scene:add_camera()
scene.camera = camera

local function watch(place, options)
    local poses = expect.samples(0.1, function() camera:walk_to(place, options) end, function()
        assert(not scene:overlap(camera, { radius = 0.25 })[1], "it keeps clear of walls")
        assert(math.abs(camera.right.y) < 1e-4 and math.abs(camera.forward.y) < 0.27, "it stays level")
        return { at = camera.position, forward = camera.forward }
    end)
    for i = 3, #poses do
        local step = poses[i].at - poses[i - 1].at
        assert(poses[i].forward:angle(poses[i - 1].forward) < 11, "it turns gently")
        assert(step:distance(poses[i - 1].at - poses[i - 2].at) < 0.04, "it does not jolt")
    end
    return poses
end

for _, degrees in ipairs { 0, 45, 200 } do
    local house = build(degrees)
    camera:set { position = house:to_world { 0.2, 1.7, 4 }, rotation = { 0, degrees, 0 } }
    local crossings, before = 0, nil
    for _, pose in ipairs(watch(scene:get "bath")) do
        local at = house:to_local(pose.at)
        expect.near(at.y, 1.7, 0.01)
        assert(at.x < -2.15 or at.x > 0.15 or math.abs(at.z - 2) > 0.65, "it goes round the table")
        if before and before.z > 0 and at.z <= 0 then
            crossings = crossings + 1
            expect.near(at.x, -2.98, 0.1)
        end
        before = at
    end
    expect.equal(crossings, 1)
    local sight = (scene:get "bath".world_position - camera.position) * { 1, 0, 1 }
    assert(sight:length() < 2.2 and sight:angle(camera.forward * { 1, 0, 1 }) < 1)

    watch(scene:get "upstairs", { speed = 1 })
    expect.near(house:to_local(camera.position), { -0.55, 4.5, 0 }, 0.01)
    watch(house:to_world { 2, 0, 3 })
    expect.near(house:to_local(camera.position), { 2, 1.7, 3 }, 0.01)
    house:remove()
end

build(0)
camera.position = { 2, 1.7, 3 }
local door = scene:add("box", { name = "door", position = { -3, 1, 0 }, scale = { 0.8, 2, 0.05 } })
local _, message = pcall(camera.walk_to, camera, { -3, 1.7, -2 })
assert(message:find "no way to {%-3.00, 1.70, %-2.00}: .* 2.[23]%d away; 'door' is in between", message)
expect.error("no way", function() camera:walk_to { -4.2, 1.7, 4.2 } end)
local started = diorama.time()
camera:walk_to({ -3, 1.7, -2 }, { time = 5, ignore = door, look = door })
expect.near(diorama.time() - started, 5)
expect.near(camera.forward, (door.position - camera.position):normalized())
camera:walk_to(camera.position)

-- Any other node keeps its own height above the floor.
local robot = scene:add("box", { position = { 2, 0.25, 4 }, scale = 0.5 })
robot:walk_to({ 0, 2.8, -3 }, { speed = 3 })
expect.near(robot.position, { 0, 3.05, -3 }, 0.01)
robot.position = { 30, 0, 0 }
expect.error("no floor", function() robot:walk_to { 0, 0, 3 } end)
