-- Runs a Quake III map's entities: jump pads, teleporters, pits, doors, lifts and buttons.
-- Lengths are in the map's units, and the defaults are the game's.
---@type table, table
local core, globals = ...

local scene, wait, start = globals.scene, globals.wait, core.start_callback
local UP, STEP = vec3(0, 1, 0), 1 / 120

---@class (private) Level
---@field map Node
---@field named table<string, Entity[]> by targetname
---@field wanted table<string, true> the names that something targets
---@field numbers table<Entity, integer>
---@field actions table<Entity, fun(body: Node)> what being targeted does
---@field teams table<string, Mover[]>
---@field spawn_points Entity[]
---@field respawns integer

---@param entity Entity
---@param key string
---@param otherwise number
---@return number
local function number(entity, key, otherwise)
    local value = tonumber(entity[key])
    return value and math.abs(value) < 1e7 and value or otherwise
end

---@param entity Entity
---@param otherwise number
---@return number
local function speed_of(entity, otherwise)
    local speed = number(entity, "speed", 0)
    return speed > 0 and speed or otherwise
end

---@param entity Entity
---@param flag integer
---@return boolean
local function has_flag(entity, flag)
    return math.floor(number(entity, "spawnflags", 0)) & flag ~= 0
end

---@param level Level
---@param entity Entity
---@return Entity[]
local function targets(level, entity)
    return level.named[entity.target] or {}
end

---@param level Level
---@param entity Entity
---@param body Node
local function fire(level, entity, body)
    for _, target in ipairs(targets(level, entity)) do
        if level.actions[target] then
            start(level.actions[target], body)
        end
    end
end

---Makes a trigger in the entity's own shape.
---@param level Level
---@param entity Entity
---@param handlers table
local function add_volume(level, entity, handlers)
    local node = scene:add_group { parent = level.map, position = entity.position }
    core.add_volume(node, handlers, level.map, level.numbers[entity])
end

---- Moving bodies ----

---A camera that follows a tour opens doors, but is not thrown about.
---@param body Node
---@return Ball|Walker|false
local function moving_part(body)
    return body.exists and (body.ball or body == scene.camera and scene.walker.active and scene.walker)
end

---@param level Level
---@param direction vec3
---@return vec3
local function to_world(level, direction)
    return level.map:to_world(direction) - level.map:to_world(vec3(0))
end

---@param level Level
---@param body Node
---@param place Entity?
---@param speed number
local function teleport(level, body, place, speed)
    local part = moving_part(body)
    if part and place then
        body.world_position = level.map:to_world(place.eye)
        body:look_along(to_world(level, place.direction))
        part.velocity = to_world(level, place.direction * speed)
    end
end

---The velocity whose arc has its top at `top`.
---@param level Level
---@param from vec3
---@param top vec3
---@return vec3
local function leap(level, from, top)
    local way, gravity = to_world(level, top - from), math.max(-scene.gravity.y, 1e-6)
    local time = math.sqrt(2 * math.max(math.abs(way.y), 1e-6) / gravity)
    return vec3(way.x / time, 2 * way.y / time, way.z / time)
end

---- Doors and lifts ----

---@class (private) Mover
---@field node Node
---@field rest vec3
---@field away vec3
---@field speed number
---@field pause number seconds before it goes back; below 0, it never does
---@field holders integer bodies that keep it away
---@field task Task?

---@param mover Mover
local function travel(mover)
    mover.node:move_to(mover.away, { speed = mover.speed })
    if mover.pause < 0 then
        return
    end
    repeat
        wait(math.max(mover.pause, 0.1))
    until mover.holders == 0
    if mover.node.exists then
        mover.node:move_to(mover.rest, { speed = mover.speed })
    end
end

---@param movers Mover[]
---@param holders integer how many have come, or gone
local function send(movers, holders)
    for _, mover in ipairs(movers) do
        mover.holders = mover.holders + holders
        if holders >= 0 and mover.node.exists then
            if mover.task then
                mover.task:cancel()
            end
            mover.task = start(travel, mover)
        end
    end
end

---@param entity Entity
---@param offset vec3 from where it was built to its other place
---@param starts_there boolean
---@param speed number
---@param pause number
---@return Mover
local function add_mover(entity, offset, starts_there, speed, pause)
    local rest, away = entity.position, entity.position + offset
    if starts_there then
        rest, away = away, rest
    end
    entity.node.position = rest
    return {
        node = entity.node,
        rest = rest,
        away = away,
        speed = speed_of(entity, speed),
        pause = number(entity, "wait", pause),
        holders = 0,
    }
end

---Its own length in the way that it moves, less a lip that stays in view.
---@param entity Entity
---@param lip number
---@return vec3
local function stroke(entity, lip)
    local way = entity.direction
    local length = (entity.max - entity.min):dot(vec3(math.abs(way.x), math.abs(way.y), math.abs(way.z)))
    return way * (length - number(entity, "lip", lip))
end

---@param movers Mover[]
---@param parent Node
---@param centre vec3
---@param size vec3
local function add_sensor(movers, parent, centre, size)
    scene:add_trigger {
        parent = parent,
        position = centre,
        size = size,
        on_enter = function()
            send(movers, 1)
        end,
        on_leave = function()
            send(movers, -1)
        end,
    }
end

---- The classes ----

---Those that have a volume, those that have a node, and those that have neither.
---@alias Classes table<string, fun(level: Level, entity: Entity)>
local volumes, solids, points = {}, {}, {} ---@type Classes, Classes, Classes

function volumes.trigger_push(level, entity)
    local top, inside = targets(level, entity)[1], {}
    add_volume(level, entity, {
        -- As in the game, a pad pushes for as long as it is touched.
        on_enter = function(body)
            inside[body] = true
            while top and inside[body] and moving_part(body) do
                moving_part(body).velocity = leap(level, (entity.min + entity.max) / 2, top.position)
                wait(STEP)
            end
        end,
        on_leave = function(body)
            inside[body] = nil
        end,
    })
end

function volumes.trigger_teleport(level, entity)
    add_volume(level, entity, {
        on_enter = function(body)
            teleport(level, body, targets(level, entity)[1], 400)
        end,
    })
end

function volumes.trigger_hurt(level, entity)
    add_volume(level, entity, {
        on_enter = function(body)
            if body == scene.camera and not has_flag(entity, 1) then
                level.respawns = level.respawns + 1
                local turn = level.respawns % math.max(#level.spawn_points, 1) + 1
                teleport(level, body, level.spawn_points[turn], 0)
            end
        end,
    })
end

function volumes.trigger_multiple(level, entity)
    add_volume(level, entity, {
        on_enter = function(body)
            fire(level, entity, body)
        end,
    })
end

function points.target_teleporter(level, entity)
    level.actions[entity] = function(body)
        teleport(level, body, targets(level, entity)[1], 400)
    end
end

function points.target_push(level, entity)
    level.actions[entity] = function(body)
        local part, top = moving_part(body), targets(level, entity)[1]
        if part then
            part.velocity = top and leap(level, entity.position, top.position)
                or to_world(level, entity.direction * speed_of(entity, 1000))
        end
    end
end

function points.target_delay(level, entity)
    local waiting = false -- so that a ring of relays cannot multiply
    level.actions[entity] = function(body)
        if not waiting then
            waiting = true
            wait(math.max(number(entity, "wait", entity.classname == "target_delay" and 1 or 0), STEP))
            waiting = false
            fire(level, entity, body)
        end
    end
end

points.target_relay, points.trigger_relay = points.target_delay, points.target_delay

local doors = {} ---@type { node: Node, add_sensor: function? }[] the upright ones that start shut

---Makes every door open for whoever comes near, and lists them.
---@return Node[]
function core.unlock_doors()
    local nodes = {}
    for _, door in ipairs(doors) do
        if door.node.exists then
            nodes[#nodes + 1] = door.node
            door.add_sensor = door.add_sensor and door.add_sensor()
        end
    end
    return nodes
end

function solids.func_door(level, entity)
    local starts_open = has_flag(entity, 1)
    local team = level.teams[entity.team] or {}
    level.teams[entity.team or team] = team
    team[#team + 1] = add_mover(entity, stroke(entity, 8), starts_open, 400, 2)
    level.actions[entity] = function()
        send(team, 0)
    end
    if starts_open then
        return
    end
    local size = entity.max - entity.min
    local thinnest = size.x <= math.min(size.y, size.z) and 1 or size.z <= size.y and 3 or 2
    size[thinnest] = size[thinnest] + 240
    local door = { node = entity.node }
    function door.add_sensor()
        add_sensor(team, level.map, (entity.min + entity.max) / 2, size)
    end
    -- One that nothing works from afar opens for whoever comes near, so that no door bars the way for good.
    if not level.wanted[entity.targetname] then
        door.add_sensor = door.add_sensor()
    end
    doors[#doors + 1] = thinnest ~= 2 and door or nil
end

function solids.func_plat(level, entity)
    local size = entity.max - entity.min
    local drop = number(entity, "height", size.y - number(entity, "lip", 8))
    local lift = { add_mover(entity, UP * -drop, true, 200, 1) }
    level.actions[entity] = function()
        send(lift, 0)
    end
    local top = (entity.min + entity.max + UP * size.y) / 2 - entity.position
    add_sensor(lift, entity.node, top, vec3(math.max(size.x - 66, 1), 16, math.max(size.z - 66, 1)))
end

function solids.func_button(level, entity)
    local button = { add_mover(entity, stroke(entity, 4), false, 40, 1) }
    scene:add_trigger {
        parent = level.map,
        position = (entity.min + entity.max) / 2,
        size = entity.max - entity.min + vec3(8),
        on_enter = function(body)
            send(button, 0)
            fire(level, entity, body)
        end,
    }
end

---@param entity Entity
---@param pose fun(time: number)
local function keep_moving(entity, pose)
    start(core.animate, entity.node, math.huge, pose)
end

---@param entity Entity
---@param x_flag integer
---@param y_flag integer
---@return vec3
local function axis_of(entity, x_flag, y_flag)
    return has_flag(entity, x_flag) and vec3(1, 0, 0) or has_flag(entity, y_flag) and vec3(0, 0, -1) or UP
end

function solids.func_bobbing(_, entity)
    local swing, period = axis_of(entity, 1, 2) * number(entity, "height", 32), speed_of(entity, 4)
    keep_moving(entity, function(time)
        local phase = time / period - number(entity, "phase", 0)
        entity.node.position = entity.position + swing * math.sin(2 * math.pi * phase)
    end)
end

function solids.func_rotating(_, entity)
    local turning = axis_of(entity, 4, 8) * number(entity, "speed", 100)
    keep_moving(entity, function(time)
        entity.node.rotation = turning * time
    end)
end

function solids.func_train(level, entity)
    local corner, node = targets(level, entity)[1], entity.node --[[@as Node]]
    node.position = (corner or entity).position
    start(function()
        while corner and node.exists do
            node:move_to(corner.position, { speed = speed_of(entity, 100) })
            wait(math.max(number(corner, "wait", 0), STEP))
            corner = targets(level, corner)[1]
        end
    end)
end

---- Starting ----

---@param map Node
---@param entities Entity[]
---@return Level
local function survey(map, entities)
    local level = { map = map, named = {}, wanted = {}, numbers = {}, actions = {}, teams = {}, respawns = 0 }
    level.spawn_points = map:spawn_points()
    for i, entity in ipairs(entities) do
        local class, name = entity.classname, entity.targetname
        level.numbers[entity] = i
        if name then
            level.named[name] = level.named[name] or {}
            table.insert(level.named[name], entity)
        end
        -- A button that is meant to be shot may be out of reach.
        local is_switch = class == "trigger_multiple" or class == "func_button" and not entity.health
        if is_switch and entity.target then
            level.wanted[entity.target] = true
        end
    end
    return level
end

local playing = setmetatable({}, { __mode = "k" }) ---@type table<Node, true>

---@param map Node
function core.members.Node.play_map(map)
    local entities = core.members.Node.entities(map)
    if playing[map] then
        return
    end
    playing[map] = true
    local level = survey(map, entities)
    for _, entity in ipairs(entities) do
        local begin = (entity.node and solids or entity.min and volumes or points)[entity.classname]
        if begin then
            begin(level, entity)
        end
    end
end

function core.play_maps()
    for _, node in ipairs(scene.map and scene:nodes "object" or {}) do
        if core.is_map(node) then
            node:play_map()
        end
    end
end
