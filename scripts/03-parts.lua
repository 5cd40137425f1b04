-- Tutorial 3: the lander unfolds its legs as it comes down, and then lifts its dome.

local lander = scene:get "lander"

for n = 1, 4 do
    local leg = lander:get("leg" .. n)
    leg.rotation = leg.rotation + vec3(0, 0, 110)
    spawn(function() leg:turn({ 0, 0, -110 }, 1.5, "in_out") end)
end
lander:move_to({ 0, 0, 0 }, 2.5, "out")

local dome = lander:get "dome"
dome:move_by({ 0, 1.2, 0 }, 1.5, "in_out")
tween(dome, { opacity = 0 }, 1)
