local expect = require "expect"
local camera = scene:add_camera { position = { 0, 1.7, 9 } }
local door = scene:add_group { position = { -3, 1, 0 } }

local function expect_view(place, target, fov)
    expect.near(camera.position, place)
    expect.near(camera.forward, (vec3(target) - place):normalized())
    expect.near(camera.fov, fov)
    expect.near(camera.right.y, 0)
end

local function play(route)
    local started = diorama.time()
    camera:follow(route)
    return diorama.time() - started
end

-- Each point is met at its time, even at a right angle, and nothing jumps on the way.
local smoothness = spawn(function()
    local seen = expect.samples(0.01, function() wait(12) end, function()
        return { camera.position, camera.forward }
    end)
    for i = 3, #seen do
        for part = 1, 2 do
            assert((seen[i][part] + seen[i - 2][part]):distance(seen[i - 1][part] * 2) < 0.003)
        end
    end
end)
spawn(play, {
    { 0, 1.7, 6, look = door, at = 2 },
    { 0, 1.7, 0, look = { 4, 1, -2 }, at = 5, hold = 1 },
    { 3, 1.7, -5, fov = 40, at = 9 },
    { 6, 1.7, -2, look = { 9, 2, 9 }, at = 12 },
})
spawn(door.move_by, door, { 0, 1, 0 }, 1.5, "smooth")
wait_until(2)
expect_view({ 0, 1.7, 6 }, { -3, 2, 0 }, 60)
for _, time in ipairs { 5, 5.5, 6 } do
    wait_until(time)
    expect_view({ 0, 1.7, 0 }, { 4, 1, -2 }, 60)
end
wait_until(9)
expect.near(camera.position, { 3, 1.7, -5 })
wait(smoothness)
expect_view({ 6, 1.7, -2 }, { 9, 2, 9 }, 40)

-- `at = 0` is a cut. One target is kept in view, and the last goes on being looked at.
spawn(play, { { 5, 0, 5, look = door, at = 0 }, { vec3(-5, 0, 5), look = door }, { -9, 0, 0 }, time = 4 })
for _ = 1, 8 do
    wait(0.5)
    expect.near(camera.forward, (door.position - camera.position):normalized(), 2e-3)
end

-- Views pasted from the window need no time, and a turn on the spot takes some.
local turn = { { 0, 0, 0, look = { 0, 0, -1 }, at = 0 }, { 0, 0, 0, look = { 1, 0, 0 }, roll = 90 } }
expect.near(play(turn), 2.25)
expect.near(camera.up, { 0, 0, 1 })
expect.near(play { { 6, 0, 0, look = { 9, 0, 0 }, hold = 2 } }, 7)
expect.near(play { { 6, 0, 4, hold = 1 }, { 0, 0, 4 }, speed = 2, look = door }, 6)
expect_view({ 0, 0, 4 }, door.position, 40)
local round = { { 4, 0, 4, look = { 9, 9, 9 }, fov = 70 }, { 4, 0, 0 }, loop = true, laps = 2, time = 3 }
expect.near(play(round), 6)
expect_view({ 0, 0, 4 }, door.position, 40)

expect.error("did you mean 'hold'", function() camera:follow { { 1, 0, 0, hodl = 1 }, time = 1 } end)
local late = { { 1, 0, 0, at = 2, hold = 2 }, { 2, 0, 0, at = 3 } }
expect.error("at 3 s, but the times and holds before it run to 4 s", function() camera:follow(late) end)
expect.error("disagrees", function() camera:follow { { 1, 0, 0, at = 2 }, time = 3 } end)

-- Looking ahead, a camera does not stare up the stairs.
for look, rise in pairs { ahead = 0.7 * 0.2, along = 0.7 } do
    camera.position = { 0, 0, 0 }
    camera:follow { { 0, 2.8, -4 }, time = 2, look = look }
    expect.near(camera.forward, vec3(0, rise, -1):normalized())
end

-- A curve does not bulge into a wall that its points' straight lines miss.
local route = { { 0, 0, -4, fov = 60 }, { 4, 0, -4 }, time = 2 }
local function widest()
    camera.position = { 0, 0, 0 }
    return math.min(table.unpack(expect.samples(0.02, function() camera:follow(route) end, function()
        return camera.x
    end)))
end
assert(widest() < -0.1)
scene:add("box", { position = { -0.6, 0, -2 }, scale = { 1, 1, 3 } })
assert(widest() > -0.06)
