-- The moves that a tour is made of. Each is a function of its progress, from 0 to 1.
---@type table, table
local core, globals = ...

local Node = core.members.Node
local ZERO = vec3()
local AXES = { x = 1, y = 2, z = 3 }
local PLACEMENT = { position = true, rotation = true, scale = true, pivot = true, world_position = true }
local RESHAPES = { scale = true, pivot = true, world_position = true, world_rotation = true, forward = true }
local min, max, abs, sin, cos = math.min, math.max, math.abs, math.sin, math.cos

---@param ... string
---@return string[]
local function move_options(...)
    return { "time", "speed", "ease", "look", "blend", ... }
end

local MOVE, TURN = move_options(), { "time", "speed", "ease" }
local FACE = { "point", "look", "time", "speed", "ease" }
local FOLLOW = move_options("loop", "laps", "smooth")
local POINT = { "look", "at", "hold", "fov", "roll" }
local ORBIT = move_options("degrees", "laps", "radius", "height")

---Gathers a time, an easing and tables of options, in any order, into one table.
---@param name string
---@param known string[]
---@return table
local function gather(name, known, ...)
    core.need_task(name)
    local options = { name = name }
    for i = 1, select("#", ...) do
        local given = select(i, ...)
        local kind = type(given)
        if kind == "number" and options.time then
            core.fail(name .. " takes one number, its time; write a point as {x, y, z}, and options by name")
        elseif kind == "number" then
            options.time = given
        elseif kind == "string" or kind == "function" then
            options.ease = given
        elseif kind == "table" then
            for key, value in pairs(given) do
                if type(key) == "string" then
                    core.choice(key, "option", known)
                    options[key] = value
                elseif known ~= FOLLOW or i > 1 then
                    core.fail(("the options of %s have names, as in { time = 2 }"):format(name))
                end
            end
        elseif given ~= nil then
            core.mismatch(given, "the time", "a number, or a table of options")
        end
    end
    return options
end

---Parts a vector from any options written inside its braces, and fills in the axes that it leaves out.
---@param given any
---@param otherwise vec3
---@return any vector
---@return table? options
local function complete(given, otherwise)
    if type(given) ~= "table" then
        return given
    end
    local vector, options = given[1] == nil and { otherwise:unpack() } or {}, {}
    for key, value in pairs(given) do
        local axis = AXES[key] or type(key) == "number" and key
        if axis then
            vector[axis] = value
        else
            options[key] = value
        end
    end
    local names_axis = given.x or given.y or given.z
    return (given[1] ~= nil or names_axis) and vector or {}, options
end

---@param options table
---@param distance number
---@return number seconds for one lap
local function time_for(options, distance)
    if options.time and options.speed then
        core.fail(("%s takes a time or a speed, not both"):format(options.name))
    elseif options.time then
        return core.number(options.time, "the time", 0)
    elseif not options.speed then
        core.fail(("%s needs a time in seconds, or { speed = ... }"):format(options.name))
    elseif core.number(options.speed, "the speed") <= 0 then
        core.fail("the speed must be above 0")
    end
    return distance / options.speed
end

---@param options table
---@param lap_time number
---@return number duration
---@return fun(elapsed: number): number progress in laps
local function timing(options, lap_time)
    local curve, laps = core.easing(options.ease), options.laps or 1
    if laps == math.huge and lap_time > 0 then
        return math.huge, function(elapsed)
            return elapsed / lap_time
        end
    end
    local duration = lap_time * core.number(laps, "laps", 0)
    return duration, function(elapsed)
        return elapsed >= duration and laps or curve(elapsed / duration) * laps
    end
end

---@param value any
---@return boolean
local function is_node(value)
    return core.class_of(value) == "Node"
end

---@param value any
---@return Node
local function check_node(value)
    return is_node(value) and value or core.fail("this is a method of a Node: call it with a colon")
end

---A function giving a point in the world. A node is followed as it moves, and stays put once removed.
---@param target Point
---@param what string
---@return fun(): vec3
local function track(target, what)
    if type(target) == "table" and target[1] then
        core.no_options(target, what)
    end
    local node = is_node(target) and target --[[@as Node]]
    local point = node and node.world_position or core.vec3(target, what)
    return function()
        if node and node.exists then
            core.catch_up(node)
            point = node.world_position
        end
        return point --[[@as vec3]]
    end
end

---@param node Node
---@param point vec3 in the space of the node's position
---@return vec3
local function to_world(node, point)
    local parent = node.parent
    return parent and parent:to_world(point) or point
end

---@param node Node
---@param point vec3 in the world
---@return vec3
local function from_world(node, point)
    local parent = node.parent
    return parent and parent:to_local(point) or point
end

---@param node Node
---@param place Point
---@param what string
---@return vec3
local function destination(node, place, what)
    return is_node(place) and from_world(node, track(place, what)()) or core.vec3(place, what)
end

---@class (private) Move
---@field distance number what a speed is measured along
---@field position_at? fun(progress: number): vec3
---@field apply? fun(progress: number)
---@field linear? userdata
---@field keys? any[] the fields that it sets
---@field travel? number how far its position would go at its top speed, if its shape changes in no other way
---@field turns? boolean but for turning it
---@field centre? Node that it is also carried along with
---@field path? Path
---@field distance_at? fun(progress: number): number along that, if its speed is uneven
---@field levels? boolean looking ahead, a camera keeps nearly level

---Keeps a fifth of the tilt on a slope such as a stair's, and all of it on one that is nearly vertical.
---@param direction vec3
---@return vec3
local function levelled(direction)
    local steepness = math.deg(math.atan(abs(direction.y), vec3(direction.x, 0, direction.z):length()))
    return direction * vec3(1, 0.2 + 0.8 * core.functions.ease("smooth", (steepness - 45) / 40), 1)
end

---The direction to look in, at each point of a move.
---@param look any "ahead", "along", a node or a point
---@param eye fun(along: number): vec3
---@param reach number of the chord to look along, which eases the view round corners
---@param levels boolean?
---@return fun(along: number): vec3
local function sight_line(look, eye, reach, levels)
    if look == "ahead" or look == "along" then
        return function(along)
            local chord = eye(along + reach) - eye(along - reach)
            return levels and look == "ahead" and levelled(chord) or chord
        end
    elseif type(look) == "string" then
        core.fail(("look must be \"ahead\", a node or a point; for a name, write scene:get %q"):format(look))
    end
    local target = track(look, "look")
    return function(along)
        return target() - eye(along)
    end
end

---The same, by the distance along a path.
---@param node Node
---@param look any
---@param path Path
---@return fun(distance: number): vec3
local function sight_along(node, look, path)
    return sight_line(look, function(distance)
        return to_world(node, path:point(distance))
    end, min(path.length / 10, scene.walker.height / 2), node.kind == "camera")
end

---The same, by a move's progress.
---@param node Node
---@param look any
---@param move Move
---@param lap_time number
---@return fun(progress: number): vec3
local function sight_during(node, look, move, lap_time)
    if move.path then
        local line = sight_along(node, look, move.path)
        return function(progress)
            return line(move.distance_at(progress))
        end
    end
    return sight_line(look, function(progress)
        return move.position_at and to_world(node, move.position_at(progress))
            or node.world_position --[[@as vec3]]
    end, min(0.4 / lap_time, 0.1), move.levels)
end

---@param ease any
---@param travel number
---@param lap_time number
---@return number?
local function top_speed(ease, travel, lap_time)
    if type(ease) == "function" then
        return nil
    end
    local steepest = (ease or "linear") == "linear" and 1.01 or 25 -- of any named easing
    return lap_time > 0 and steepest * travel / lap_time or 0
end

---@param subject any
---@param options table
---@param move Move
local function perform(subject, options, move)
    local lap_time = time_for(options, move.distance)
    local duration, progress_at = timing(options, lap_time)
    local position_at, apply, linear, aim = move.position_at, move.apply, move.linear, nil
    if options.look then
        local line = sight_during(check_node(subject), options.look, move, lap_time)
        -- At time 0 there is no earlier view to lead on from.
        local blend = options.blend or core.functions.time() > 0 and 1 or 0
        local curve = core.easing(options.blend_ease or "smooth")
        blend = min(core.number(blend, "blend", 0), duration)
        aim = core.aim(subject, function(elapsed)
            return line(progress_at(elapsed))
        end, curve, blend, type(options.look) == "string" and 360 or 1440)
    end
    local in_bulk = linear and not aim and type(options.ease) ~= "function"
    if in_bulk then
        core.start_linear(linear, core.functions.time(), duration, core.easing(options.ease))
    end
    core.animate(subject, duration, function(elapsed)
        local progress = progress_at(elapsed)
        if linear then
            core.place(linear, progress)
        elseif apply then
            apply(progress)
        elseif position_at then
            subject.position = position_at(progress)
        end
        if aim then
            core.catch_up(subject)
            aim(elapsed)
        end
    end, {
        linear = in_bulk and linear or nil,
        keys = move.keys,
        speed = move.travel and top_speed(options.ease, move.travel, lap_time),
        turns = move.turns or aim ~= nil,
        centre = move.centre,
    })
end

---@param node Node
---@param options table
---@param to vec3
---@param adds boolean it keeps what other moves add meanwhile
local function slide(node, options, to, adds)
    local from = node.position
    perform(node, options, {
        distance = from:distance(to),
        travel = from:distance(to),
        linear = core.linear_move(node, false, from, to, adds),
        position_at = options.look and function(progress)
            return from:lerp(to, progress)
        end or nil,
    })
end

---@param node Node
---@param place Point
function Node.move_to(node, place, ...)
    local to, inside = complete(place, check_node(node).position)
    slide(node, gather("move_to", MOVE, inside, ...), destination(node, to, "the destination"), false)
end

---@param node Node
---@param offset Vector
function Node.move_by(node, offset, ...)
    local from, change, inside = check_node(node).position, complete(offset, ZERO)
    slide(node, gather("move_by", MOVE, inside, ...), from + core.vec3(change, "the offset"), true)
end

---@param node Node
---@param degrees Vector
function Node.turn(node, degrees, ...)
    local from, angles, inside = check_node(node).rotation, complete(degrees, ZERO)
    local options, change = gather("turn", TURN, inside, ...), core.vec3(angles, "the turn")
    local linear = core.linear_move(node, true, from, from + change, true)
    perform(node, options, { distance = change:length(), linear = linear, travel = 0, turns = true })
end

---@param node Node
---@param options table
local function turn_to_face(node, options)
    options.look = options.point or options.look
    if not options.look then
        core.fail(options.name .. " needs angles, a node, or { point = {x, y, z} }")
    end
    local angle = node.forward:angle(track(options.look, "the point to face")() - node.world_position)
    options.blend, options.blend_ease = time_for(options, angle), options.ease or "linear"
    perform(node, options, { distance = angle, travel = 0 })
end

---Three bare numbers are angles. A point goes by name, unless it was read as a node's position.
---@param node Node
---@param goal Vector|Node|MoveOptions
function Node.turn_to(node, goal, ...)
    check_node(node)
    local source = core.field_of(goal)
    if is_node(goal) or source == "position" or source == "world_position" then
        return turn_to_face(node, gather("turn_to", FACE, { point = goal }, ...))
    elseif type(goal) == "table" and not (goal[1] or goal.x or goal.y or goal.z) then
        return turn_to_face(node, gather("turn_to", FACE, goal, ...))
    end
    local angles, inside = complete(goal, node.rotation)
    local options, to = gather("turn_to", TURN, inside, ...), core.vec3(angles, "the angles")
    local change = to - node.rotation
    for axis = 1, 3 do
        change[axis] = 180 - (180 - change[axis]) % 360
    end
    local linear = core.linear_move(node, true, to - change, to, false)
    perform(node, options, { distance = change:length(), linear = linear, travel = 0, turns = true })
end

local look_at_once = Node.look_at

---@param node Node
---@param target Point|number
---@param second any what is up, or else the start of a timing
function Node.look_at(node, target, second, ...)
    local kind = type(second)
    local is_up = kind == "nil" or kind == "userdata" or kind == "table" and (second[1] or second.x)
    if is_up or type(target) == "number" then
        if type(target) == "table" and target[1] then
            core.no_options(target, "the target")
        end
        return look_at_once(node, target, second, ...)
    end
    turn_to_face(check_node(node), gather("look_at", FACE, { point = target }, second, ...))
end

---A point's place is its numbers, or a node or a vec3 as its first item.
---@param node Node
---@param given any
---@param name string
---@return Key key
---@return boolean says_more
local function read_point(node, given, name)
    local key, place, says_more = { name = name }, given, false
    if type(given) == "table" then
        place = {}
        for field, value in pairs(given) do
            if type(field) == "string" and not (AXES[field] and given[1] == nil) then
                core.choice(field, "option of a point", POINT)
                key[field], says_more = value, true
            else
                place[field] = value
            end
        end
        place = #place == 1 and type(place[1]) ~= "number" and place[1] or place
    end
    for _, field in ipairs { "at", "hold", "fov", "roll" } do
        local least = field ~= "roll" and 0 or nil
        key[field] = key[field] and core.number(key[field], ("'%s' of %s"):format(field, name), least)
    end
    if key.fov and not (key.fov > 0 and key.fov < 180) then
        core.fail(("'fov' of %s must be above 0 and under 180"):format(name))
    end
    key.place = destination(node, place, name)
    return key, says_more
end

---@param node Node
---@param route table
function Node.follow(node, route, ...)
    if type(route) ~= "table" or not route[1] then
        core.fail("follow needs a list of points, as in node:follow { {0, 0, 2}, {4, 0, 2}, speed = 1 }")
    end
    local options = gather("follow", FOLLOW, route, ...)
    if options.laps and not options.loop then
        core.fail("laps needs loop = true")
    end
    local keys, is_keyed = { { place = check_node(node).position } }, false
    local points = { keys[1].place, loop = options.loop, smooth = options.smooth }
    for i in pairs(route) do -- not ipairs, which a misspelt name among the points would quietly stop
        if type(i) ~= "string" then
            local key, says_more = read_point(node, route[#keys], ("point %d of the path"):format(#keys))
            keys[#keys + 1], points[#points + 1], is_keyed = key, key.place, is_keyed or says_more
        end
    end
    if is_keyed then
        return core.moves.follow_keys(node, keys, options)
    end
    local path = core.route(points, node, false)
    local length = path.length
    perform(node, options, {
        distance = length,
        travel = length,
        levels = node.kind == "camera",
        position_at = function(progress)
            return path:point(progress * length)
        end,
    })
end

---@param node Node
---@param centre Point
function Node.orbit(node, centre, ...)
    local options, middle = gather("orbit", ORBIT, ...), track(centre, "the centre")
    if options.look == nil then
        options.look = centre
    end
    local arm = check_node(node).world_position - middle()
    local radius, height = vec3(arm.x, 0, arm.z):length(), arm.y
    local last_radius = core.number(options.radius or radius, "the radius", 0)
    local last_height = core.number(options.height or height, "the height")
    local degrees = core.number(options.degrees or 360, "degrees")
    local bearing, turn = radius > 0 and math.atan(arm.x, arm.z) or 0, math.rad(degrees)
    local arc = abs(turn) * (radius + last_radius) / 2
    perform(node, options, {
        distance = vec3(arc, last_radius - radius, last_height - height):length(),
        travel = (2 * arc + abs(last_radius - radius) + abs(last_height - height)) * core.stretch_of(node),
        centre = is_node(centre) and centre --[[@as Node]] or nil,
        position_at = function(progress)
            local share, angle = min(progress, 1), bearing + turn * progress
            local out, up = radius + (last_radius - radius) * share, height + (last_height - height) * share
            return from_world(node, middle() + vec3(out * sin(angle), up, out * cos(angle)))
        end,
    })
end

---@param from any
---@param to any
---@param key any
---@return fun(progress: number): any value_at
---@return number distance
local function between(from, to, key)
    local what = tostring(key)
    if type(from) == "string" and from:find("^#") then
        from = core.colour(from, what)
    end
    if type(from) == "number" then
        to = core.number(to, what)
        return function(progress)
            return progress == 1 and to or from + (to - from) * progress
        end, abs(to - from)
    elseif type(from) == "table" and #from ~= 3 and type(to) == "table" then
        local parts, distance = {}, 0
        for i = 1, #from do
            local value_at, length = between(from[i], to[i], key)
            parts[i], distance = value_at, max(distance, length)
        end
        return function(progress)
            local list = {}
            for i, value_at in ipairs(parts) do
                list[i] = value_at(progress)
            end
            return list
        end, distance
    elseif type(from) ~= "table" and core.class_of(from) ~= "vec3" then
        core.mismatch(from, ("to be tweened, '%s'"):format(what), "a number, a vector or a colour")
    elseif type(to) == "string" and not PLACEMENT[key] then
        to = core.colour(to, what)
    elseif type(to) == "number" and key == "scale" then
        to = vec3(to)
    elseif type(to) == "table" and key == "scroll" then
        to = { to[1], to[2], 0 }
    end
    from, to = core.vec3(from, what), core.vec3(to, what)
    return function(progress)
        return from:lerp(to, progress)
    end, from:distance(to)
end

---@param object any
---@param key any
---@param value any
local function assign(object, key, value)
    object[key] = value
end

---@param object any
---@param goals table
function globals.tween(object, goals, ...)
    if type(object) ~= "table" and type(object) ~= "userdata" then
        core.mismatch(object, "what is tweened", "a node, a table or another object")
    elseif type(goals) ~= "table" then
        core.fail("tween takes the fields to reach in a table, as in tween(camera, { fov = 30 }, 2)")
    end
    local options = gather("tween", is_node(object) and MOVE or TURN, ...)
    local keys, values, distance, travel = {}, {}, 0, 0 ---@type any[], function[], number, number?
    for key, goal in pairs(goals) do
        if type(object) == "table" and object[key] == nil then
            core.unknown("field", key, object)
        end
        local value_at, length = between(object[key], goal, key)
        keys[#keys + 1], values[#keys + 1], distance = key, value_at, max(distance, length)
        local shift = (key == "position" or AXES[key]) and length or 0
        travel = not RESHAPES[key] and travel and travel + shift or nil
    end
    local only = #keys == 1 and is_node(object) and keys[1]
    local is_linear = only == "position" or only == "rotation"
    perform(object, options, {
        distance = distance,
        travel = travel,
        turns = goals.rotation ~= nil,
        keys = keys,
        linear = is_linear and core.linear_move(object, only == "rotation", values[1](0), values[1](1), false)
            or nil,
        apply = function(progress)
            -- An easing may overshoot, but a field such as opacity stops at the goal if it cannot follow.
            local within = max(0, min(progress, 1))
            for i = 1, #keys do
                if within == progress or not pcall(assign, object, keys[i], values[i](progress)) then
                    object[keys[i]] = values[i](within)
                end
            end
        end,
    })
end

-- For the moves that have files of their own.
core.moves = {
    gather = gather,
    complete = complete,
    time_for = time_for,
    is_node = is_node,
    check_node = check_node,
    from_world = from_world,
    sight_along = sight_along,
    perform = perform,
}

---@return number
function core.moves.strolling_speed()
    return 0.4 * scene.walker.speed
end

---The same angle, within half a turn of another.
---@param degrees number
---@param near number
---@return number
function core.moves.nearest_turn(degrees, near)
    return near + (degrees - near + 180) % 360 - 180
end

---The yaw and pitch that face a direction. Those given stand in for any that it leaves open.
---@param direction vec3
---@param yaw number
---@param pitch number
---@return number yaw within half a turn of the one given
---@return number pitch
function core.moves.angles(direction, yaw, pitch)
    local x, y, z = direction:unpack()
    local level = math.sqrt(x * x + z * z)
    if level > 1e-6 * max(abs(y), 1) then
        yaw = core.moves.nearest_turn(math.deg(math.atan(-x, -z)), yaw)
    end
    return yaw, direction:length() > 1e-6 and math.deg(math.atan(y, level)) or pitch
end
