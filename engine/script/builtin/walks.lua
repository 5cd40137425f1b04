-- node:walk_to: carries a node along the way that physics/way.h finds, as a steadied camera is carried.
---@type table
local core = ...

local Node, moves, smooth = core.members.Node, core.moves, core.easing "smooth"
local min, max, abs = math.min, math.max, math.abs

local OPTIONS = { "time", "speed", "ease", "look", "blend", "ignore" }
local RAMP = 1 -- seconds to reach its speed, and to stop
local TURN_RATE = 45 -- degrees a second, on average, as it sets off and arrives
local FREE_TURN = 50 -- degrees that it turns while it walks, and not on the spot
local STEADYING = 0.45 -- seconds over which its heading is blurred
local MOST_TILT = 15 -- degrees, toward what it has come to see

---@param share number
---@return number
local function ease(share)
    return smooth(max(0, min(share, 1)))
end

---@param node Node
---@param given any
---@return Node[]
local function ignored_nodes(node, given)
    core.play_maps()
    local list = node.kind == "camera" and core.unlock_doors() or {}
    list[#list + 1] = node
    for _, each in ipairs(type(given) == "table" and given or { given }) do
        list[#list + 1] = moves.is_node(each) and each or core.mismatch(each, "ignore", "a node or nodes")
    end
    return list
end

---@param point vec3
---@return string
local function point_text(point)
    return (("{%.2f, %.2f, %.2f}"):format(point:unpack()):gsub("%-0%.00", "0.00"))
end

---@param node Node
---@param goal Point
---@param nearest vec3 where its feet get to
---@param middle vec3 of the goal
local function refuse(node, goal, nearest, middle)
    local eye = nearest + { 0, scene.walker.eye_height, 0 }
    local hit = eye ~= middle and scene:raycast(eye, middle - eye, eye:distance(middle), { ignore = node })
    local named = hit and hit.node or nil
    while named and not named.name do
        named = named.parent
    end
    named = named ~= goal and named ~= scene.map and named or nil
    local blocker = named and ("; '%s' is in between"):format(named.name)
    local reached = vec3(nearest.x, max(nearest.y, min(middle.y, eye.y)), nearest.z)
    local words = "walk_to finds no way to %s: the nearest that it gets is %s, %.2f away%s"
    local name = moves.is_node(goal) and tostring(goal) or point_text(vec3(goal))
    core.fail(words:format(name, point_text(nearest), reached:distance(middle), blocker or ""))
end

---From where the node is, easing up or down to its height, with the stairs blurred into a slope.
---@param start vec3
---@param places vec3[]
---@param height number
---@return Path
local function carried_path(start, places, height)
    local distances, size, axes, points = { 0 }, scene.walker.height, {}, { start }
    for i = 2, #places do
        distances[i] = distances[i - 1] + ((places[i] - places[i - 1]) * { 1, 0, 1 }):length()
    end
    for axis, blur in ipairs { size / 10, size / 4, size / 10 } do
        local values = {}
        for i, place in ipairs(places) do
            values[i] = place[axis]
        end
        axes[axis] = core.curve(distances, values, false, blur)
    end
    local offset = start - places[1] - { 0, height, 0 }
    local settling = min(max(size, 3 * offset:length()), distances[#places])
    for i = min(2, #places), #places do
        local place = vec3(axes[1](distances[i]), axes[2](distances[i]) + height, axes[3](distances[i]))
        points[#points + 1] = place + offset * (settling > 0 and 1 - ease(distances[i] / settling) or 0)
    end
    return core.functions.path(points)
end

---The distance covered by each time, at an even speed between two smooth ramps.
---@param length number
---@param seconds number
---@param ramp number
---@return fun(time: number): number
local function pacing(length, seconds, ramp)
    ---@param time number
    ---@return number
    local function covered(time)
        local share = ramp > 0 and max(0, min(time / ramp, 1)) or 0
        return ramp * share ^ 3 * (1 - share / 2) + max(time - ramp, 0)
    end
    return function(time)
        local even = seconds - ramp
        return even > 0 and length * (covered(time) - covered(time - even)) / even or length
    end
end

---The heading at each time: toward the way a little ahead, so that it turns before a corner.
---@param node Node
---@param path Path
---@param seconds number
---@param distance_at fun(time: number): number
---@return fun(time: number): number
local function headings(node, path, seconds, distance_at)
    local lead = scene.walker.height * (node.kind == "camera" and 0.9 or 0.2)
    local times, yaws, yaw = {}, {}, moves.angles(node.forward, 0, 0)
    local step = max(0.1, seconds / 10000)
    for time = -3 * STEADYING, seconds + 3 * STEADYING, step do
        local from = max(min(distance_at(time), path.length - lead / 2), 0)
        local ahead = path:point(from + lead) - path:point(from)
        if vec3(ahead.x, 0, ahead.z):length() > lead / 8 then
            yaw = moves.angles(ahead, yaw, 0)
        end
        times[#times + 1], yaws[#yaws + 1] = time, yaw
    end
    return core.curve(times, yaws, true, min(STEADYING, seconds / 4))
end

---Turns from the present view to the way, and at the end to what it came to see.
---@param node Node
---@param heading_at fun(time: number): number
---@param seconds number of walking
---@param sight vec3? from the path's end
---@return fun(time: number) turn where the walk starts at 0
---@return number before seconds of turning on the spot
---@return number after
local function turner(node, heading_at, seconds, sight)
    local first_yaw, first_pitch = moves.angles(node.forward, heading_at(0), 0)
    local last_yaw, last_pitch = moves.angles(sight or vec3(), heading_at(seconds), 0)
    local opening = vec3(first_pitch, first_yaw - heading_at(0), 0)
    local tilt = node.kind == "camera" and max(-MOST_TILT, min(last_pitch / 2, MOST_TILT)) or 0
    local closing = vec3(tilt, last_yaw - heading_at(seconds), 0)
    local opens, closes = max(opening:length() / TURN_RATE, 1.5), max(closing:length() / TURN_RATE, 2.5)
    local before = max(abs(opening.y) - FREE_TURN, 0) / TURN_RATE
    local after = max(abs(closing.y) - FREE_TURN, 0) / TURN_RATE
    after = max(after, min(opening:length() + closing:length(), TURN_RATE) / TURN_RATE - before - seconds)
    local whole = max(before + seconds + after, 1e-9)
    opens, closes = min(opens, whole), min(closes, whole)
    return function(time)
        local turn = opening * (1 - ease((time + before) / opens))
            + closing * ease(1 - (seconds + after - time) / closes)
        node.world_rotation = turn + { 0, heading_at(max(0, min(time, seconds))), 0 }
    end,
        before,
        after
end

---Where to face at the end, if straight on there is only a wall: the deepest view that is not far round.
---@param node Node
---@param path Path
---@return vec3?
local function open_view(node, path)
    local size, eye = scene.walker.height, path:point(path.length)
    local ahead = ((eye - path:point(path.length - size / 2)) * { 1, 0, 1 }):normalized()
    if node.kind ~= "camera" or path.length < size or ahead:length() == 0 then
        return nil
    end
    local depths = {}
    for i = -8, 8 do
        local hit = scene:raycast(eye, ahead:rotated({ 0, 1, 0 }, 15 * i), 2 * size, { ignore = node })
        depths[i] = hit and hit.distance or 2 * size
    end
    local best, deepest = nil, 0
    for i = -7, 7 do
        local depth = min(depths[i - 1], depths[i], depths[i + 1]) * (1 - abs(i) / 20)
        if depth > deepest then
            best, deepest = i, depth
        end
    end
    return depths[0] < size and deepest > 1.3 * depths[0] and ahead:rotated({ 0, 1, 0 }, 15 * best) or nil
end

---@param node Node
---@param place Point
function Node.walk_to(node, place, ...)
    local goal, inside = moves.complete(place, moves.check_node(node).world_position)
    local options = moves.gather("walk_to", OPTIONS, inside, ...)
    local start = node.world_position --[[@as vec3]]
    local height = node.kind == "camera" and scene.walker.eye_height or 0
    local ignored = ignored_nodes(node, options.ignore)
    local places, has_arrived, middle, is_sight = core.find_way(node, height, goal, ignored)
    if not places then
        core.fail(("walk_to finds no floor to stand on at %s, where it starts"):format(point_text(start)))
    elseif not has_arrived then
        refuse(node, goal, places[#places], middle)
    end
    local path = carried_path(start, places, node.kind == "camera" and height or start.y - places[1].y)

    options.speed = options.speed or not options.time and moves.strolling_speed() or nil
    local seconds = moves.time_for(options, path.length)
    local ramp = options.ease and 0 or min(RAMP, seconds / 2)
    seconds = options.speed and seconds + ramp or seconds
    local distance_at, turn, before, after = pacing(path.length, seconds, ramp), nil, 0, 0
    if options.look == nil or options.look == "ahead" then
        local sight = nil
        if not options.look and moves.is_node(goal) then
            sight = is_sight and middle - path:point(path.length) or open_view(node, path)
        end
        turn, before, after = turner(node, headings(node, path, seconds, distance_at), seconds, sight)
        options.look = nil
    end
    local whole = before + seconds + after
    ---@param progress number
    ---@return vec3
    local function position_at(progress)
        return moves.from_world(node, path:point(distance_at(progress * whole - before)))
    end
    options.time, options.speed = options.time or whole, nil
    moves.perform(node, options, {
        distance = path.length,
        travel = seconds > 0 and path.length / (seconds - ramp) * whole * core.stretch_of(node) or nil,
        turns = true,
        position_at = position_at,
        apply = function(progress)
            node.position = position_at(progress)
            if turn then
                turn(progress * whole - before)
            end
        end,
    })
end
