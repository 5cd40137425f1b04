---@diagnostic disable -- it makes mistakes on purpose
local expect = require "expect"

local square = { 0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0 }
expect.equal(diorama.mesh { positions = square, faces = { { 1, 2, 3, 4 }, { 1, 2, 3 } } }.triangles, 3)
expect.equal(diorama.mesh { positions = square, triangle_strip = { 1, 2, 4, 3, 1 } }.triangles, 3)
expect.equal(diorama.mesh { positions = { { 0, 0, 0 }, vec3(1, 0, 0), { 0, 1, 0 } } }.triangles, 1)
expect.error("vertex 0 does not exist", function() diorama.mesh { positions = square, lines = { 0, 1 } } end)
expect.error("4 vertices do not make whole triangles", function() diorama.mesh { positions = square } end)
expect.error("1 uvs for 4 positions", function() diorama.mesh { positions = square, uvs = { 0, 0 } } end)
expect.error("positions[2] must be finite", function() diorama.mesh { positions = { 0, 1 / 0, 0 } } end)

local grid = diorama.grid(2, 3, 4, 6)
local sheet = scene:add(grid)
expect.equal(grid.vertices, 12)
expect.equal(grid.triangles, 12)
for _ = 1, 2 do -- each starts from the original positions
    grid:deform(function(x, y, z) return x, y + x + z, z end)
end
expect.near(select(2, sheet:bounds()), { 2, 5, 3 })
local positions = grid:get_positions()
expect.equal(table.concat(positions, " ", 1, 6), "-2.0 -5.0 -3.0 0.0 -3.0 -3.0")
positions[2] = -9
grid:set_positions(positions)
expect.near(sheet:bounds(), { -2, -9, -3 })
expect.error("4 positions for 12 vertices", function() grid:set_positions(square) end)
expect.error("must be finite", function() grid:deform(function(x, y) return x, y, 0 / 0 end) end)
expect.near(grid:bounds(), { -2, -9, -3 })

-- Tools and edits leave the shared model alone.
local plain, fitted = scene:add "box", scene:add "box"
fitted:adjust { fit = 4 }
diorama.mesh("box"):deform(function() return 0, 0, 0 end)
expect.near(fitted:bounds(), { -2, -2, -2 })
expect.near(plain:bounds(), { -0.5, -0.5, -0.5 })
expect.near(diorama.model(grid, { centre = true, scale = 2 }):bounds(), { -4, -14, -6 })

local texture = diorama.texture(4, 2, function(x, y) return x / 3, y, 0 end)
expect.equal(table.concat({ texture:get_pixel(3, 0) }, " "), "1.0 0.0 0.0 1.0")
texture:set_pixel(3, 1, "#0000ff00")
local frames = texture:frames(2)
expect.equal(#frames * frames[2].width, 4)
expect.equal(table.concat({ frames[2]:get_pixel(1, 1) }, " "), "0.0 0.0 1.0 0.0")
frames[1]:set_pixels { 1, 1, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1 }
expect.equal(table.concat({ frames[1]:get_pixel(0, 1) }, " "), "0.0 1.0 0.0 1.0")
texture:rect(0, 0, 1, 1, 1, 0, 1)
expect.equal(table.concat({ texture:get_pixel(0, 0) }, " "), "1.0 0.0 1.0 1.0")
expect.error("x must be from 0 to 3", function() texture:set_pixel(4, 0, 1) end)
expect.error("do not divide", function() texture:frames(3) end)
expect.error("texture:copy()", function() diorama.texture("chrome"):set_pixel(0, 0, 1) end)

-- A texture outlives the script's last reference to it.
plain.image = diorama.texture(2, 2, { 0, 1, 0 })
collectgarbage()
collectgarbage()
expect.equal(select(2, plain.image:get_pixel(1, 1)), 1)

local backdrop = diorama.texture(2, 1)
scene.background = backdrop
expect.equal(scene.background.image.width, 2)
expect.equal(scene:add("box", { image = backdrop }):set({ image = "none" }).image, nil)
