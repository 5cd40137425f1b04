-- A tour reads top to bottom: each move takes its time, and then the next line runs.
local camera, roof, ball = scene.camera, scene:get "roof", scene:get "ball"

-- This runs before every frame.
function diorama.update(_, time)
    ball.y = 0.5 + math.abs(math.sin(time * 3))
end

caption("Edit main.scn or tour.lua, and save", 3)
camera:move_to({ 5, 3.5, 6.5 }, { time = 2, ease = "in_out", look = { 0, 1.2, 0 } })

-- spawn lets two things happen at once.
spawn(function()
    roof:move_by({ 0, 1, 0 }, 1, "out")
    roof:turn({ 0, 360, 0 }, 3, "in_out")
    roof:move_by({ 0, -1, 0 }, 1, "bounce_out")
end)
camera:orbit({ 0, 1.2, 0 }, { degrees = 360, time = 6, ease = "sine_in_out" })

camera:control "orbit"
