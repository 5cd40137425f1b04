-- Nothing in a table of options is ignored, and a message names the mistake that was made.
local expect = require "expect"
local box, camera = scene:add "box", scene:add_camera {}

local function message(action)
    return select(2, pcall(action)):match ":%d+: (.*)"
end

assert(not message(function() box.tint = { 1.4, 1, 1 } end):find "255")
expect.error("not 200; divide values out of 255", function() box.tint = { 200, 0, 0 } end)
expect.error('"#rrggbb", and this table has no r', function() box.tint = { red = 1 } end)
expect.error("has no b", function() box.tint = { r = 1, g = 1 } end)
expect.error('"#rrggbb", not a Node', function() box.tint = box end)
expect.error("has no alpha", function() box.tint = "#ff000080" end)
expect.error("has no b", function() tween(box, { tint = { r = 1, g = 1 } }, 1) end)
expect.error("has no y", function() box.position = { x = 1, z = 1 } end)
expect.error("{x, y, z}, not a string", function() tween(box, { position = "door" }, 1) end)
expect.error("too large", function() box.x = 1e39 end)
expect.error("true or false, not 0.5", function() box.visible = 0.5 end)
expect.error("whole, not 1.5", function() diorama.mesh { positions = { 0, 0, 0 }, points = { 1.5 } } end)
expect.error("such as sort", function() table.sort({ 1, 2 }, function() wait(1) end) end)

expect.error("named 'speed'", function() camera:follow { { 1, 0, 0, speed = 1 }, time = 1 } end)
expect.error("named 'wait'", function() camera:follow { { x = 1, y = 0, z = 0, wait = 1 }, time = 1 } end)
expect.error("'hold' cannot go", function() diorama.path { { 1, 0, 0, hold = 1 } } end)
expect.error("'time' cannot go", function() camera:look_at { 1, 0, 0, time = 1 } end)
expect.error("'degrees' cannot go", function() camera:orbit({ 1, 0, 0, degrees = 90 }, 1) end)
expect.error("'stars' cannot go", function() scene.background = { 0, 0, 1, stars = 9 } end)
expect.error("did you mean 'time'", function() camera:look_at(box, { tiem = 1 }) end)
expect.error("did you mean 'radius'", function() scene:add_trigger { radus = 1 } end)
expect.error("did you mean 'ignore'", function() scene:contents({ 0, 0, 0 }, { ignor = box }) end)
expect.error("no option named 'look'", function() tween({ v = 0 }, { v = 1 }, { time = 1, look = box }) end)
expect.error("options go by name", function() scene:overlap({ 0, 0, 0 }, { 2 }) end)
expect.error("have names", function() camera:follow({ { 1, 0, 0 }, time = 1 }, { 2 }) end)
expect.error("gap before [9]", function() diorama.path { { 0, 0, 0 }, [9] = { 1, 0, 0 } } end)
expect.error("no option 'time'", function() wait { time = 1 } end)

local texture = diorama.texture(1, 1, { r = 1, g = 0, b = 0, a = 0.2 })
expect.near(select(4, texture:get_pixel(0, 0)), 0.2)
