---@diagnostic disable -- it makes mistakes on purpose
local expect = require "expect"
local node = scene:add_group()

local function seconds_of(move, ...)
    local started = diorama.time()
    move(...)
    return diorama.time() - started
end

local function halfway(seconds, look, move, ...)
    local task = spawn(move, ...)
    wait(seconds / 2)
    local seen = node[look]
    wait(task)
    return seen
end

expect.near(seconds_of(node.move_to, node, { 3, 4, 0 }, { speed = 2 }), 2.5)
expect.equal(node.position, vec3(3, 4, 0))
expect.near(halfway(1, "position", node.move_by, node, { 4, 0, 0 }, 1, "in"), { 4, 4, 0 })
node:move_to({ 0, 0, 0 }, 0)
expect.equal(node.position, vec3())

wait(spawn(node.move_by, node, { 1, 0, 0 }, 0.3), spawn(node.move_by, node, { 1, 2, 0 }, 0.5))
expect.near(node.position, { 2, 2, 0 })

expect.near(halfway(1, "forward", node.turn, node, { 0, 360, 0 }, 1), { 0, 0, 1 })
expect.equal(node.rotation, vec3(0, 360, 0))
node.rotation = { 0, 179, 0 }
expect.near(halfway(2, "forward", node.turn_to, node, { 0, -179, 0 }, { speed = 1 }), { 0, 0, 1 })
expect.equal(node.rotation, vec3(0, -179, 0))

node:set { position = { 0, 0, 0 }, rotation = { 0, 0, 0 } }
local east = scene:add_group { position = { 5, 0, 0 } }
expect.near(halfway(1, "forward", node.turn_to, node, east, 1), vec3(1, 0, -1):normalized())
expect.near(node.forward, { 1, 0, 0 })
expect.near(seconds_of(node.turn_to, node, { point = { -5, 0, 0 }, speed = 900 }), 0.2)
expect.near(node.forward, { -1, 0, 0 })
expect.near(node.up, { 0, 1, 0 })
expect.near(halfway(2, "forward", node.look_at, node, { 0, 0, 5 }, 2), vec3(-1, 0, 1):normalized())
expect.near(node.forward, { 0, 0, 1 })
expect.error("there are: point", function() node:turn_to({ towards = { 1, 2, 3 } }, 1) end)

node:turn_to(east.position, 0.1)
expect.near(node.forward, { 1, 0, 0 })

-- Axes may go by name, and options may share the braces.
node:set { position = { 1, 2, 3 }, rotation = { 10, 20, 0 } }
expect.near(seconds_of(node.move_to, node, { y = 6, speed = 2 }), 2)
node:move_by { 1, 0, 0, time = 0.1 }
expect.equal(node.position, vec3(2, 6, 3))
node:turn({ z = 5 }, 0.1)
node:turn_to({ y = 90 }, 0.1)
expect.equal(node.rotation, vec3(10, 90, 5))

-- Many at once, each with its own timing, and one cancelled on the way.
local crowd, walks, began = {}, {}, diorama.time()
for i = 1, 50 do
    crowd[i] = scene:add_group()
    walks[i] = spawn(crowd[i].move_by, crowd[i], { x = i * i }, i / 25, "in")
end
wait(0.5)
walks[40]:cancel()
wait(0.5)
wait()
local reached = (diorama.time() - began) * 25
for i, member in ipairs(crowd) do
    expect.near(member.x, i == 40 and 12.5 ^ 2 or math.min(i, reached) ^ 2, 1e-3)
end
wait(walks)
expect.near(crowd[40].x, 12.5 ^ 2, 1e-3)
expect.equal(crowd[50].x, 2500)

node.position = { 5, 1, 2 }
expect.near(halfway(4, "position", node.orbit, node, east, { degrees = 180, time = 4 }), { 7, 1, 0 })
expect.near(node.position, { 5, 1, -2 })
expect.near(node.forward, vec3(0, -1, 2):normalized())
expect.near(seconds_of(node.orbit, node, east, { speed = math.pi }), 4)
node:orbit(east, { degrees = 90, radius = 4, height = 3, time = 1 })
expect.near(node.position, { 1, 3, 0 })

-- A target that moves is seen where it is now, not where it was a frame ago.
local chase = spawn(node.move_to, node, { 0, 0, 0 }, { time = 3, look = east })
spawn(east.move_by, east, { 0, 0, -30 }, 3)
wait(2)
wait()
expect.near(node.forward, (east.position - node.position):normalized())
wait(chase)

local camera, box, list = scene:add_camera(), scene:add("box", { colour = { 0, 0, 0 } }), { 0, 0, 0, 1 }
local holder = { list = list }
spawn(tween, camera, { fov = 30 }, 2, "out")
spawn(tween, box, { colour = "#ff0000", scale = 3, scroll = { 2, 0 } }, 2)
spawn(tween, holder, { list = { 1, 1, 1, 0 } }, 2)
wait(1)
expect.near(camera.fov, 37.5)
expect.near(box.colour, { 0.5, 0, 0 })
expect.near(box.scale, { 2, 2, 2 })
expect.near(box.scroll.x, 1)
expect.near(holder.list[4], 0.5)
wait(1.1)
expect.equal(camera.fov, 30)

expect.near(halfway(1, "position", tween, node, { position = { 4, 8, 0 } }, 1, "in"), { 1, 2, 0 })
node.rotation = { 0, 0, 0 }
expect.near(halfway(1, "rotation", tween, node, { rotation = { 0, 720, 0 } }, 1), { 0, 360, 0 })

spawn(tween, box, { opacity = 0, x = 1 }, 1, "back_out")
wait(0.6)
expect.equal(box.opacity, 0)
expect.near(box.x, 1 + 0.16 * (1.7 - 2.7 * 0.4))

expect.error("takes one number", function() node:orbit(east, 180, 8) end)
expect.error("needs a time", function() node:move_to { 1, 2, 3 } end)
expect.error("a time or a speed, not both", function() node:move_by({ 1, 2, 3 }, 1, { speed = 1 }) end)
expect.error("did you mean 'speed'", function() node:follow { { 1, 2, 3 }, sped = 1 } end)
expect.error("point 2 of the path needs 3", function() node:follow { { 1, 2, 3 }, { 1 }, speed = 1 } end)
expect.error("did you mean 'fov'", function() tween(camera, { fob = 1 }, 1) end)
expect.error("'visible' must be a number, a vector", function() tween(box, { visible = false }, 1) end)
expect.error("with a colon", function() node.move_to({ 1, 2, 3 }, 1) end)
expect.error("point 2 of the path", function() node:follow { { 1, 2, 3 }, nil, { 4, 5, 6 }, time = 1 } end)
expect.error("did you mean 'time'", function() node:move_to({ 1, 2, 3 }, { duration = 1 }) end)
expect.error("did you mean 'cubic_in_out'", function() node:move_to({ 1, 2, 3 }, 1, "easeInOutCubic") end)
expect.error("did you mean 'out'", function() node:move_to({ 1, 2, 3 }, 1, "ease-out") end)
expect.error("what an easing gives", function() node:move_to({ 1, 2, 3 }, 1, function() end) end)
expect.error("the offset needs 3 numbers", function() node:move_by { time = 1 } end)
expect.error("did you mean 'image'", function() box.texture = "a.png" end)
