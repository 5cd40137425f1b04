---@diagnostic disable -- it makes mistakes on purpose
local expect = require "expect"

local floor = scene:add("plane", { scale = { 100, 0, 100 } })
local box = scene:add("box", { position = { 0, 1, -5 }, scale = 2 })

local hit = scene:raycast({ 0, 1, 0 }, { 0, 0, -9 })
expect.equal(hit.node, box)
expect.near(hit.position, { 0, 1, -4 })
expect.near(hit.normal, { 0, 0, 1 })
expect.near(hit.distance, 4)
expect.equal(scene:raycast({ 0, 1, 0 }, { 0, 0, -1 }, 3.9), nil)
expect.equal(scene:raycast({ 0, 1, 0 }, { 0, 0, -1 }, { ignore = box }), nil)
expect.equal(scene:raycast(box, { 0, -1, 0 }, math.huge).node, floor)

-- A sphere rounds an edge, where a box of its width is stopped sooner.
expect.near(scene:sweep({ 1.3, 1, 0 }, { 1.3, 1, -9 }, { radius = 0.5 }).distance, 4 - 0.4, 1e-3)
hit = scene:sweep({ 1.3, 1, 0 }, { 1.3, 1, -9 }, { size = 1 })
expect.near(hit.distance, 3.5, 1e-3)
expect.equal(scene:sweep(hit.position, { 1.3, 1, 0 }, { size = 1 }), nil)
expect.equal(scene:sweep({ 0, 1, -4 }, { 0, 1, 0 }, { radius = 0.1 }).inside, true)

expect.equal(#scene:overlap({ 0, 0.4, -3.6 }, { radius = 0.5 }), 2)
expect.equal(scene:overlap({ 0, 1, -3.6 }, { size = 1 })[1], box)
expect.equal(#scene:overlap({ 0, 1, -3.4 }, { size = 1 }), 0)

-- What is hidden is still solid, and what is not solid can still be picked.
scene.camera:set { position = { 0, 1, 0 }, rotation = { 0, 0, 0 } }
local width, height = diorama.size()
box.solid = false
expect.equal(scene:raycast({ 0, 1, 0 }, { 0, 0, -1 }), nil)
expect.near(scene:pick(width / 2, height / 2).position, { 0, 1, -4 })
box:set { solid = true, visible = false }
expect.equal(scene:raycast({ 0, 1, 0 }, { 0, 0, -1 }).node, box)
expect.equal(scene:pick(width / 2, height / 2 - 1), nil)
expect.near(scene:pick(width / 2, height).position, { 0, 0, -math.sqrt(3) })

-- A query sees a move where it is at that moment.
spawn(function() box:move_by({ 0, 0, -10 }, 1) end)
wait(0.51)
expect.near(scene:raycast({ 0, 1, 0 }, { 0, 0, -1 }).distance, 9.1)

expect.error("must not be zero", function() scene:raycast({ 0, 0, 0 }, { 0, 0, 0 }) end)
expect.error("not both", function() scene:overlap({ 0, 0, 0 }, { radius = 1, size = 1 }) end)
expect.error("did you mean 'radius'", function() scene:overlap({ 0, 0, 0 }, { raduis = 1 }) end)
