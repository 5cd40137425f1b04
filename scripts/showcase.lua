-- The showcase's film: four shots, from afternoon into dusk. Enter hands the camera over.

local sounds = require "sounds"
local camera, sun, pool, knot = scene.camera, scene:get "sun", scene:get "pool", scene:get "knot"
knot.model = require "knot"

pool.normalmap_strength = 0.06
function diorama.update(_, time)
    pool.scroll = { time / 60, time / 40 }
end

-- All the light changes in one step, because each frame in which it changes has to bounce it again.
local function nightfall()
    scene.ambient, scene.exposure = { 0.02, 0.05, 0.09 }, 1.6
    sun:set { forward = { 0.88, 0.03, -0.46 }, colour = { 0, 0, 0 } }
    scene:get("clouds").tint = { 0.48, 0.36, 0.38 }
    scene:get("beam").visible = false
    scene:get("rose_glass").emissive = { 0.7, 0.55, 0.35 }
    for _, light in ipairs(scene:nodes "light") do
        light.visible = true
        local shade = light.parent and light.parent:find "shade"
        if shade then shade.emissive = { 4, 2.2, 0.8 } end
    end
    sounds.bell():play { background = true }
    sounds.cricket:play { loop = true }
end

spawn(function()
    for bar, root in ipairs { 0, -4, -2, -5, 0, -4, -2, -5, -4, 0 } do
        if bar < 7 then sounds.bird:play { volume = 0.3 + 0.7 * math.random() } end
        for _, step in ipairs { 0, 7, 12, 14, 19, 14 } do
            sounds.harp(root + step):play { volume = 0.5 + 0.3 * math.random(), background = true }
            wait(0.5)
        end
    end
end)

local film = spawn(function()
    title("The Cloister", 2.4, { subtitle = "Press Enter to walk about", background = { 0, 0, 0, 0.6 } })
    camera:follow {
        { -0.1, 1.3, 15.5, look = { 0.4, 2.5, 0 }, at = 3 },
        { -0.5, 1.1, 14.4, look = { 0.9, 2.5, 0 }, at = 7 },
    }

    scene.exposure = 0.65
    label(knot, "A bronze knot, built in Lua", 2.5)
    camera:follow {
        { 7, 1.45, 15.2, look = { 5.6, 1.6, 0 }, fov = 46, at = 0 },
        { 6.8, 1.45, 13, look = { 5, 1.6, 0 }, at = 6 },
    }

    scene.exposure = "auto -1.3"
    label({ 0.4, 0.05, -7.7 }, "Sunlight through glass", 2.5)
    camera:follow {
        { 0.2, 1.6, -1, look = { -0.4, 2, -11 }, fov = 58, at = 0 },
        { 0.6, 1.7, -3.3, look = { -1.2, 1.6, -10 }, at = 6 },
    }

    fade_out(0.7)
    nightfall()
    wait(1.3)
    spawn(fade_in, 2)
    camera:follow { { 0, 0.8, 13.6, look = { 0, 2.4, 0 }, fov = 54, at = 0 }, { 0, 0.9, 15.3, at = 9 } }
    caption "Press Enter to walk about"
    wait(1)
end)

function diorama.keypressed(key)
    if key ~= "return" then return end
    film:cancel()
    spawn(fade_in, 0)
    scene.exposure = sun.colour.x > 0 and "auto -0.7" or 1.6
    camera:control "walk"
    caption("W, A, S and D walk, and the mouse looks around", 5)
end
