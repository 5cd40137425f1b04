-- Tutorial 7: keys 1 and 2 step each light through its modes, and S turns the shadows off and on.

local NEXT = { omni = "spot", spot = "diffuse", diffuse = "distant", distant = "omni" }
local lights = { scene:get "warm", scene:get "cool" }

for n, light in ipairs(lights) do
    -- A light cannot be seen, so give it a bulb.
    scene:add("sphere", { parent = light, scale = 0.2, emissive = { 1, 1, 1 }, shadow = false })
    spawn(function() light:orbit({ 0, 0, 0 }, { time = 8 + 4 * n, laps = math.huge }) end)
end

function diorama.keypressed(key)
    for n, light in ipairs(lights) do
        if key == tostring(n) then light.light = NEXT[light.light] end
        if key == "s" then light.shadow = not light.shadow end
    end
end

function diorama.draw(hud)
    hud:text(8, 8, ("1: %s   2: %s"):format(lights[1].light, lights[2].light))
end
