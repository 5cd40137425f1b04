-- Tutorial 10: builds a level from a plan, and hands the camera to the player.

local PLAN = {
    "#########",
    "#.......#",
    "##.#.##.#",
    "#.......#",
    "#...#...#",
    "#.......#",
    "#..#....#",
    "#########",
}
local CELL, HEIGHT = 2, 3

-- Baked light varies only from corner to corner, so each panel is a grid of small quads.
local slab, panel = diorama.grid(4, 4, CELL), diorama.grid(4, 6, CELL, HEIGHT)

for row, line in ipairs(PLAN) do
    for column = 1, #line do
        local cell = scene:add_group { position = vec3(column - 1, 0, row - 1) * CELL, tile = CELL }
        if line:sub(column, column) == "#" then
            cell.image = "brick.png"
            for turn = 0, 270, 90 do
                local position = vec3(0, HEIGHT / 2, CELL / 2):rotated({ 0, 1, 0 }, turn)
                scene:add(panel, { parent = cell, position = position, rotation = { 90, turn, 0 } })
            end
        else
            scene:add(slab, { parent = cell, image = "paving.png" })
            scene:add(slab, { parent = cell, y = HEIGHT, image = "plaster.png" })
        end
    end
end

scene.camera:control "walk"
