-- Up the path, in at the door, and through the rooms by their names. Each walk finds its own way.
local camera = scene.camera

---@param room string
---@param title string
---@param sight number[] Where to look on arriving
local function visit(room, title, sight)
    camera:walk_to(scene:get(room), { speed = 1.3 })
    caption(title, 2.5)
    camera:turn_to({ point = sight }, 1.5, "in_out")
    wait(1)
end

camera:follow {
    { -2.5, 1.5, 14, look = { 0, 2.6, 4 }, at = 3.5 },
    { 0, 1.48, 10.5, look = { 0, 1.8, 4 }, at = 6 },
    { 0, 1.48, 7, look = { 0, 1.4, 4 }, fov = 58, at = 9 },
}
local door = scene:get "front_door/leaf"
door:turn({ 0, 100, 0 }, 1.5, "in_out")
camera:walk_to(scene:get "hall", { speed = 1.3 })
door:turn({ 0, -100, 0 }, 1, "in_out")

visit("living_room", "Living room", { -3.1, 1, -2 })
visit("kitchen", "Kitchen", { 4.4, 1.2, -2.4 })
visit("bathroom", "Bathroom", { 3.4, 4.1, -1 })
visit("bedroom", "Bedroom", { -3, 3.7, -0.5 })

camera:control "walk"
