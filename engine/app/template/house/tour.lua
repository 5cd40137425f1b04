-- A film in four shots. A point with `at = 0` is a cut. Rooms are shot level, so that walls stay upright.
local camera, door = scene.camera, scene:get "front_door/leaf"

title("Linden House", 3, { subtitle = "Two bedrooms · 150 m²", background = { 0, 0, 0, 0.2 } })
spawn(function()
    wait(4.6)
    door:turn({ y = 95 }, 1.2, "in_out")
end)
camera:follow {
    { -0.9, 1.5, 11.5, look = { 0, 2.6, 4 }, at = 3.2 },
    { 0, 1.45, 6, look = { 0, 1.45, 0 }, at = 6 },
    { 0, 1.45, 3.3, look = { 0.1, 1.45, -2 }, fov = 58, at = 8 },
}

caption("Living room", 3)
camera:follow {
    { -2.2, 1.25, 3.4, look = { -3.6, 1.15, -2 }, fov = 54, at = 0 },
    { -3.9, 1.25, 2.9, look = { -2.3, 1.15, -2 }, at = 4.5 },
}

caption("Kitchen", 3)
camera:follow {
    { 2.3, 1.35, 3.6, look = { 4, 1.3, -2 }, at = 0 },
    { 2.1, 1.35, 2.2, look = { 4.6, 1.3, -2 }, at = 4 },
}

camera:follow {
    { 0.55, 1.45, 2.9, look = { 0.5, 2.2, -2 }, fov = 60, at = 0 },
    { 0.55, 4.15, -1.9, look = { 1, 4.2, -4 }, at = 4.2 },
    { 1.1, 4.25, -2.85, look = { 4, 4.15, -2.4 }, at = 6 },
    { 2.3, 4.15, -3.1, look = { 3.7, 4, -1 }, at = 8.5, hold = 1 },
}

camera:control "walk"
