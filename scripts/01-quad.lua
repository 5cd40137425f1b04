-- Tutorial 1: one quad and one texture, both made here, and shown twice.

local chequers = diorama.texture(64, 64, function(x, y)
    if (x // 8 + y // 8) % 2 == 0 then return 0.95, 0.9, 0.8 end
    return 0.8, 0.2, 0.15
end)

local quad = diorama.mesh {
    positions = { { -1, 0, -1 }, { -1, 0, 1 }, { 1, 0, 1 }, { 1, 0, -1 } },
    uvs = { { 0, 0 }, { 0, 1 }, { 1, 1 }, { 1, 0 } },
    faces = { { 1, 2, 3, 4 } },
}

local right = scene:add(quad, { x = -1.2, image = chequers, filter = "nearest", shade = false })
local wrong = right:clone { x = 1.2, perspective = "never" }

function diorama.update(_, time)
    right.rotation = { 20 - 20 * math.sin(time), 0, 0 }
    wrong.rotation = right.rotation
end

function diorama.draw(hud)
    hud:text(hud.width * 0.27, 16, 'perspective "always"', { align = "centre" })
    hud:text(hud.width * 0.73, 16, 'perspective "never"', { align = "centre" })
end
