---@diagnostic disable -- it makes mistakes on purpose
local expect = require "expect"

scene:load "room.scn"
local door, lamp, camera = scene:get "door", scene:get "lamp", scene.camera
expect.equal(scene:get "door", door)
expect.equal(scene:find "window", nil)
expect.equal(tostring(door), "object 'door'")
expect.equal(#scene:nodes(), 4)
expect.equal(scene:nodes("light")[1], lamp)
expect.error("no node named 'dor'; did you mean 'door'?", function() scene:get "dor" end)
expect.error("did you mean 'position'", function() door.positon = { 0, 0, 0 } end)
expect.error("node.data", function() door.hit_points = 3 end)
expect.error("with a colon", function() scene.get "door" end)
expect.error("already named 'door'", function() lamp.name = "door" end)
door.data.hit_points = 3
expect.equal(scene:get("door").data.hit_points, 3)

local arm = scene:add_group { name = "arm", position = { 10, 0, 0 }, rotation = { 0, 90, 0 }, scale = 2 }
local hand = scene:add("box", { name = "hand", parent = arm, position = { 1, 0, 0 } })
expect.near(hand.world_position, { 10, 0, -2 })
expect.near(hand.world_rotation, { 0, 90, 0 })
expect.near(hand.forward, { -1, 0, 0 })
expect.near(arm:to_local(arm:to_world { 1, 2, 3 }), { 1, 2, 3 })
local low, high = arm:bounds()
expect.near(low, { 9, -1, -3 })
expect.near(high, { 11, 1, -1 })
hand.world_position = { 12, 0, 0 }
expect.near(hand.position, { 0, 0, 1 })
hand:look_at { 12, 0, 7 }
expect.near(hand.forward, { 0, 0, 1 })
expect.error("cannot hang from itself", function() arm.parent = hand end)

local twin = arm:clone { x = 0 }
expect.near(twin:get("hand").world_position, { 2, 0, 0 })
expect.equal(twin:children()[1].parent, twin)
expect.equal(twin:in_view(), true)
twin.z = 50
expect.equal(twin:in_view(), false)
arm:remove()
scene:add "box"
expect.equal(hand.exists, false)
expect.error("has been removed", function() hand.x = 1 end)

-- Surfaces
expect.near(door.colour, { 1, 0, 0 })
door:set { specular = { 1, 1, 0 }, shininess = 7, blend = "add", wireframe = true, color = "#0000ff" }
expect.equal(door.specular, vec3(1, 1, 0))
expect.equal(door.shininess, 7)
expect.equal(door.blend, "add")
expect.equal(door.wireframe, true)
expect.equal(door.colour, vec3(0, 0, 1))
door.blend = nil
expect.equal(door.blend, "opaque")
door:use "brass"
expect.equal(door.colour, vec3(0.75, 0.5, 0.25))
door.envmap = "chrome"
expect.equal(door.envmap, diorama.texture "chrome")
expect.error("255", function() door.colour = { 255, 0, 0 } end)
expect.error("opacity must be from 0 to 1", function() door.opacity = 2 end)
expect.error("did you mean 'glenz'", function() door.blend = "glens" end)
expect.error("did you mean 'brass'", function() door:use "bras" end)
expect.error("missing.png", function() door.image = "missing.png" end)

-- Lights and cameras
lamp:set { colour = { 2, 2, 1 }, light = "spot", inner_angle = 40, range = 5, shadow = true }
expect.equal(lamp.colour, vec3(2, 2, 1))
expect.equal(lamp.outer_angle, 40)
expect.equal(lamp.shadow, true)
expect.error("only cameras have 'fov', and this node is a light", function() lamp.fov = 3 end)
expect.error("above 0 and under 180", function() camera.fov = 180 end)
expect.error("object 'door' is not", function() scene.camera = door end)
local width, height = diorama.size()
local x, y = camera:project { 0, 10, 0 } -- 90 degrees, from 10 away
expect.near(x, width / 2)
expect.near(y, 0, 1e-3)
expect.equal(camera:project { 0, 0, 11 }, nil)
expect.near(select(2, camera:ray(width / 2, height)), vec3(0, -1, -1):normalized())
scene.camera = scene:add_camera { name = "other" }
expect.equal(scene.camera.name, "other")

-- Surroundings
expect.equal(scene.fog.mode, "none")
scene.fog = { colour = { 1, 1, 1 }, distance = 20 }
expect.equal(scene.fog.mode, "linear")
scene.fog = false
expect.equal(scene.fog.mode, "none")
scene.background = { top = { 0, 0, 1 }, bottom = "#ffffff", stars = 10 }
expect.equal(scene.background.top, vec3(0, 0, 1))
expect.equal(scene.background.bottom, vec3(1))
expect.error("did you mean 'distance'", function() scene.fog = { distnce = 3 } end)

scene:clear()
expect.equal(#scene:children(), 0)
expect.equal(scene:bounds(), nil)
