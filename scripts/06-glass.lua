-- Tutorial 6: labels each window, by asking the camera where it is on the screen.

function diorama.draw(hud)
    for n, blend in ipairs { "opaque", "key", "alpha", "mixed", "add" } do
        local x, y = scene.camera:project { 1.4 * (n - 3), 3, 0 }
        if x then hud:text(x, y, blend, { align = "centre" }) end
    end
end
