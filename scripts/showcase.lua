-- Brings scenes/showcase.scn to life: the tour, the keeper's round, and the air of each room.

local gait, knot = require "gait", require "knot"
local camera, keeper = scene.camera, scene:get "keeper"

-- Whatever moves has a twin under the floor, which copies it at each frame.
---@type table<Node, Node>
local twins = {}

---@param name string
---@return Node
local function reflected(name)
    local node = scene:get(name)
    twins[node] = scene:get("mirror_" .. name)
    return node
end

local sculpture, crystal = reflected "court/sculpture", reflected "cistern/crystal"
local left_door, right_door = reflected "court/left_door", reflected "court/right_door"
reflected "keeper"
sculpture.model, twins[sculpture].model = knot, knot

for _, group in ipairs(scene:nodes "group") do
    if group.name == "halo" then group.target = camera end
end

-- The air ---------------------------------------------------------------------------------------------

local sun, skylight, lamp = scene:get "sun", scene:get "skylight", scene:get "lamp"
local bounce = scene:get "bounce"
local SUNLIGHT = sun.colour --[[@as vec3]]
local BOUNCE = bounce.colour --[[@as vec3]]

---@alias Air { ambient: vec3, sky: vec3, fog: vec3, density: number }

---@type table<string, Air>
local AIR = {
    court = {
        ambient = scene.ambient --[[@as vec3]], sky = skylight.colour --[[@as vec3]],
        fog = scene.fog.colour --[[@as vec3]], density = 1 / scene.fog.distance,
    },
    chapel = {
        ambient = vec3(0.15, 0.17, 0.29), sky = vec3(0.06, 0.08, 0.16),
        fog = vec3(0.07, 0.09, 0.2), density = 1 / 60,
    },
    cistern = {
        ambient = vec3(0.1, 0.17, 0.21), sky = vec3(0, 0.04, 0.06),
        fog = vec3(0.04, 0.25, 0.32), density = 1 / 20,
    },
}

---Blends the air of the rooms on either side of the nearest doorway, as an eye gets used to the dark.
---@param z number
local function breathe(z)
    local from, to, share = AIR.court, AIR.chapel, diorama.ease("smooth", (4.5 - z) / 5)
    if z < -8 then from, to, share = AIR.chapel, AIR.cistern, diorama.ease("smooth", (-10 - z) / 6) end
    scene.ambient = from.ambient:lerp(to.ambient, share)
    skylight.colour = from.sky:lerp(to.sky, share)
    scene.fog.colour = from.fog:lerp(to.fog, share)
    scene.fog.distance = 1 / (from.density + (to.density - from.density) * share)
    local daylight = diorama.ease("smooth", (z + 1.5) / 2)
    sun.colour, bounce.colour = SUNLIGHT * daylight, BOUNCE * daylight
    -- One light at a time casts shadows: the sun outside, and the keeper's lamp inside.
    sun.visible, bounce.visible = daylight > 0, daylight > 0
    lamp.visible = keeper.z < 0
    lamp.shadow = not sun.visible
end

-- The door and the keeper -----------------------------------------------------------------------------

spawn(function()
    wait(4.6)
    spawn(left_door.turn_to, left_door, { 0, 88, 0 }, 3, "in_out")
    right_door:turn_to({ 0, -88, 0 }, 3, "in_out")
end)

spawn(function()
    keeper:follow {
        { 3.5, 0, 5.5 }, { 2.4, 0, 3.6 }, { 0.3, 0, 2 }, { 0, 0, -1 }, { -0.3, 0, -8 }, { 0, 0, -14 },
        { 0, 0.08, -15.5 }, { 0, 0.08, -22 }, { 0, 0.08, -29.5 },
        time = 33, look = "ahead",
    }
end)

local walked, effort, last_place = 0, 1, keeper.position

function diorama.update(dt, time)
    local step = keeper.position:distance(last_place)
    walked, last_place = walked + step, keeper.position
    if step == 0 then effort = math.max(0, effort - 3 * dt) end
    gait(keeper, walked, effort)
    gait(twins[keeper], walked, effort)

    sculpture.rotation = { 0, 20 * time - 60, 0 }
    crystal:set { rotation = { 0, 40 * time, 0 }, y = 1.7 + 0.08 * math.sin(1.5 * time) }
    scene:get("pool").scroll = { time / 50, time / 30 }
    scene:get("flood").scroll = { time / 70, 0 }
    for node, twin in pairs(twins) do twin:set { position = node.position, rotation = node.rotation } end
    breathe(camera.z)
end

-- The tour --------------------------------------------------------------------------------------------

local HINT = "Press Enter to walk about"

-- The camera looks at this point all the way, and a task of its own moves each of the two.
local focus = scene:add_group { position = { 0.4, 2.7, 0 } }
camera.target = focus

spawn(function()
    wait(4)
    focus:move_to({ 1.2, 1.9, 0 }, 5, "sine_in_out")
    focus:move_to({ 0, 2.6, -9 }, 5, "sine_in_out")
    focus:move_to({ -2.2, 3.6, -15 }, 4.5, "sine_in_out")
    focus:move_to({ 0, 1.7, -24 }, 6, "sine_in_out")
    focus:move_to({ 0, 1.4, -30.4 }, 6, "sine_in_out")
end)

local tour = spawn(function()
    camera:move_to({ -1.8, 1.15, 15.7 }, 4, "in")
    caption(HINT, 4)
    camera:follow {
        { -2.1, 1.3, 11 }, { -1.4, 1.6, 5.5 }, { -0.1, 1.7, 0.5 }, -- past the knot, to the door
        { 1.7, 1.8, -3.5 }, { 2, 1.7, -8 }, { 0.3, 1.5, -14 }, -- across from the sunbeams
        { -0.2, 1.3, -19 }, { -0.6, 1.1, -22 }, { -2.6, 1, -23.6 }, { -3, 1, -27.5 }, -- out over the water
        speed = 1.45,
    }
    camera:follow { { -3.6, 1.05, -29.3 }, { -5.2, 1.1, -30.4 }, time = 5.2, ease = "out" }
    caption(HINT)
    wait(1)
end)

function diorama.keypressed(key)
    if key ~= "return" then return end
    tour:cancel()
    camera.target = nil
    camera:control "walk"
    caption("W, A, S and D walk, and the mouse looks around", 5)
end
