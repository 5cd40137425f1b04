-- Tutorial 5: turns the arms, boils the sun, and draws the stars straight to the screen.

local sun = diorama.mesh(diorama.model "sphere")
scene:add(sun, { scale = 2.4, shade = false })

---@type { x: number, y: number, phase: number }[]
local stars = {}
for n = 1, 300 do stars[n] = { x = math.random(), y = math.random(), phase = math.random() * 7 } end

function diorama.update(_, time)
    scene:get("earth_arm").rotation = { 0, 15 * time, 0 }
    scene:get("earth").rotation = { 0, 90 * time, 0 }
    scene:get("giant_arm").rotation = { 0, -20 + 5 * time, 0 }
    sun:paint(function(x, y, z)
        local heat = diorama.noise(7 * x + 5 * z + time, 7 * y + 9)
        return 1, 0.45 + 0.5 * heat, 0.4 * heat * heat
    end)
end

function diorama.draw(hud)
    for _, star in ipairs(stars) do
        local twinkle = 0.6 + 0.4 * math.sin(3 * diorama.time() + star.phase)
        hud.under:pixel(star.x * hud.width, star.y * hud.height, twinkle)
    end
    hud:text(8, 8, "This way up")
end
