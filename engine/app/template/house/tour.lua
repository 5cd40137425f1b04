-- Up the path, through the house, and into the bathroom.
local camera = scene.camera
camera:move_to({ 0, 1.5, 8 }, { time = 5, ease = "in_out", look = { 0, 1.4, 4 } })
