-- Tutorial 9: the same cube as quads, as triangles, and as a vertex array.

local CORNERS = {
    { -1, -1, 1 }, { 1, -1, 1 }, { 1, 1, 1 }, { -1, 1, 1 },
    { -1, -1, -1 }, { 1, -1, -1 }, { 1, 1, -1 }, { -1, 1, -1 },
}
local QUADS = { 1, 2, 3, 4, 6, 5, 8, 7, 2, 6, 7, 3, 5, 1, 4, 8, 4, 3, 7, 8, 5, 6, 2, 1 }
local UVS = { { 0, 1 }, { 1, 1 }, { 1, 0 }, { 0, 0 } }
local COLOURS = { "#0000ff", "#ff00ff", "#ffffff", "#00ffff", "#000000", "#ff0000", "#ffff00", "#00ff00" }

---@param gl Gl
local function quads(gl)
    gl.image, gl.shade = "brick.png", true
    gl:begin "quads"
    for n, corner in ipairs(QUADS) do
        gl:uv(table.unpack(UVS[(n - 1) % 4 + 1]))
        gl:vertex(CORNERS[corner])
    end
    gl:finish()
end

---@param gl Gl
local function triangles(gl)
    gl.shade, gl.wireframe = true, "over"
    gl:colour(0.2, 0.6, 0.9)
    gl:begin "triangles"
    for first = 1, #QUADS, 4 do
        for _, step in ipairs { 0, 1, 2, 0, 2, 3 } do gl:vertex(CORNERS[QUADS[first + step]]) end
    end
    gl:finish()
end

---@param gl Gl
local function array(gl)
    gl:arrays("quads", { positions = CORNERS, colours = COLOURS, indices = QUADS })
end

function diorama.draw(_, gl)
    for n, cube in ipairs { quads, triangles, array } do
        gl:push()
        gl:translate(4 * (n - 2), 0, 0)
        gl:rotate(25 * diorama.time(), 1, 1, 0)
        cube(gl)
        gl:pop()
    end
end
