-- Paths whose points say where to look, when to arrive, how long to stay and how wide to see. The distance
-- along the path, the view's angles and the lens are each a smooth curve in time.
---@type table
local core = ...

local moves, smooth = core.moves, core.easing "smooth"
local min, max, abs = math.min, math.max, math.abs

-- Degrees a second: a turn with no time set, the quickest that a timed leg allows for, and the quickest at
-- which a target is kept in view.
local EASY_TURN, QUICK_TURN, WILD_TURN = 40, 120, 180
local LONGEST_LEG = 6 -- seconds, on average, where no time or speed is given
local SAMPLES = 16 -- of a leg that keeps one target in view

---@class (private) Key
---@field place vec3
---@field name string
---@field look? any
---@field roll? number
---@field fov? number
---@field at? number
---@field hold? number
---@field distance number along the path
---@field is_sharp boolean the path turns back here
---@field time number of arrival
---@field aim? fun(distance: number): vec3 the direction to look in

---@class (private) View
---@field time number
---@field key Key
---@field yaw number
---@field pitch number
---@field tracks? boolean the next has the same target, which is kept in view on the way

---@param key Key
---@return number
local function departure(key)
    return key.time + (key.hold or 0)
end

---@param a any
---@param b any
---@return boolean
local function is_same_look(a, b)
    return a == b or type(a) == "table" and type(b) == "table" and vec3(a) == vec3(b)
end

---Gives an aim to each key that has a view. One between two views has none, unless it is held.
---@param node Node
---@param keys Key[]
---@param path Path
---@param look any for the points that give none
local function aim_keys(node, keys, path, look)
    local last_given, before = 0, nil
    for i, key in ipairs(keys) do
        last_given = key.look and i or last_given
    end
    local forward, right = node.forward, node.right
    for i, key in ipairs(keys) do
        key.look = key.look or (i > 1 or core.functions.time() == 0) and look or nil
        if key.look then
            key.aim = moves.sight_along(node, key.look, path)
        elseif i == 1 then
            key.roll = key.roll or math.deg(math.atan(-right.y, node.up.y))
            key.aim = function()
                return forward
            end
        elseif before and (key.hold or key.roll or i > last_given) then
            key.look, key.aim, key.roll = before.look, before.aim, key.roll or before.roll
        end
        before = key.aim and key or before
    end
end

---How long each leg from `first` to `last` would take at a pace, and their sum.
---@param keys Key[]
---@param first integer
---@param last integer
---@param pace number
---@param turn_rate number
---@return number[] seconds
---@return number total
local function leg_times(keys, first, last, pace, turn_rate)
    local seconds, total = {}, 0
    for i = first + 1, last do
        local from, to = keys[i - 1], keys[i]
        local turn = from.aim and to.aim and from.aim(from.distance):angle(to.aim(to.distance)) or 0
        if to.distance > from.distance then
            seconds[i] = max((to.distance - from.distance) / pace, turn / turn_rate)
        else
            seconds[i] = (turn > 0.01 or to.fov or to.at) and max(1, turn / EASY_TURN) or 0
        end
        total = total + seconds[i]
    end
    return seconds, total
end

---Times the keys after `first`, up to `last`. Returns their pace.
---@param keys Key[]
---@param first integer
---@param last integer
---@param pace number
---@param turn_rate number
---@return number
local function time_section(keys, first, last, pace, turn_rate)
    local free = keys[last].at and keys[last].at - keys[first].time
    local length = keys[last].distance - keys[first].distance
    if free then
        for i = first, last - 1 do
            free = free - (keys[i].hold or 0)
        end
        if free <= 0 then
            local words = "%s is reached at %g s, but the times and holds before it run to %g s"
            core.fail(words:format(keys[last].name, keys[last].at, keys[last].at - free))
        end
        pace, turn_rate = length > 0 and length / free or pace, QUICK_TURN
    end
    local seconds, total = leg_times(keys, first, last, pace, turn_rate)
    for i = first + 1, last do
        keys[i].time = keys[i].at or departure(keys[i - 1]) + seconds[i] * (free and free / total or 1)
    end
    return pace
end

---@param keys Key[]
---@param options table
local function time_keys(keys, options)
    local final = keys[#keys]
    local pace = max(moves.strolling_speed(), final.distance / (LONGEST_LEG * #keys))
    if options.speed then
        pace = 1 / moves.time_for(options, 1)
    elseif options.time then
        local arrival = moves.time_for(options, 0) - (final.hold or 0)
        if final.at and abs(final.at - arrival) > 1e-6 then
            core.fail("the path's time disagrees with its last point's 'at'; leave one of them out")
        end
        final.at = arrival
    end
    keys[1].time = 0
    local first = 1
    for i = 2, #keys do
        if keys[i].at or i == #keys then
            local taken = time_section(keys, first, i, pace, options.speed and math.huge or EASY_TURN)
            first, pace = i, options.speed and pace or taken
        end
    end
end

---A curve through one number of the keys, which keeps still through each hold.
---@param keys Key[]
---@param field string
---@param eases boolean
---@return fun(time: number): number
local function curve_of(keys, field, eases)
    local times, values = {}, {}
    for _, key in ipairs(keys) do
        local value = key[field] or values[#values]
        times[#times + 1], values[#values + 1] = key.time, value
        if key.hold or key.is_sharp and field == "distance" then
            times[#times + 1], values[#values + 1] = departure(key), value
        end
    end
    return core.curve(times, values, eases)
end

---The views that keep a target in sight between two others, or none if that would whip the camera round.
---@param from View
---@param time number
---@param distance_at fun(time: number): number
---@return table[]?
local function views_tracking(from, time, distance_at)
    local between, before = {}, from
    for i = 1, SAMPLES do
        local view = { time = from.time + (time - from.time) * i / SAMPLES }
        view.yaw, view.pitch = moves.angles(from.key.aim(distance_at(view.time)), before.yaw, before.pitch)
        local turn = max(abs(view.yaw - before.yaw), abs(view.pitch - before.pitch))
        if turn > min(WILD_TURN * (view.time - before.time), 90) then
            return nil
        end
        between[i], before = view, view
    end
    return between
end

---@param keys Key[]
---@param distance_at fun(time: number): number
---@param heading number
---@return View[] views
---@return table[] samples those, and the ones between
local function plan_views(keys, distance_at, heading)
    local views, samples = {}, {}
    ---@param key Key
    ---@param time number
    local function add(key, time)
        local before = views[#views]
        if before and is_same_look(before.key.look, key.look) then
            local between = views_tracking(before, time, distance_at)
            before.tracks = between ~= nil
            table.move(between or {}, 1, between and SAMPLES - 1 or 0, #samples + 1, samples)
        end
        local near, view = samples[#samples] or { yaw = heading, pitch = 0 }, { time = time, key = key }
        view.yaw, view.pitch = moves.angles(key.aim(key.distance), near.yaw, near.pitch)
        view.roll = moves.nearest_turn(key.roll or 0, before and before.roll or 0)
        view.number = #views + 1
        views[#views + 1], samples[#samples + 1] = view, view
    end
    for _, key in ipairs(keys) do
        if key.aim then
            add(key, key.time)
        end
        if key.aim and key.hold then
            add(key, departure(key))
        end
    end
    return views, samples
end

---How far an aim now lies from some angles, as the x and y of a vector.
---@param key Key
---@param distance number
---@param yaw number
---@param pitch number
---@return vec3
local function drift(key, distance, yaw, pitch)
    local actual_yaw, actual_pitch = moves.angles(key.aim(distance), yaw, pitch)
    return vec3(actual_pitch - pitch, actual_yaw - yaw, 0)
end

---The view is planned for where the targets are now, and corrected for where they have since gone.
---@param node Node
---@param keys Key[]
---@param distance_at fun(time: number): number
---@return fun(time: number)
local function turner(node, keys, distance_at)
    local views, samples = plan_views(keys, distance_at, (moves.angles(node.forward, 0, 0)))
    local yaw_at, pitch_at = curve_of(samples, "yaw", true), curve_of(samples, "pitch", true)
    local roll_at, number_at = curve_of(views, "roll", true), curve_of(views, "number", true)
    return function(time)
        local number, yaw, pitch = math.floor(number_at(time)), yaw_at(time), pitch_at(time)
        local from, to = views[number], views[number + 1] or views[number]
        local share = to.time > from.time and max(0, min((time - from.time) / (to.time - from.time), 1)) or 0
        local change = drift(from.key, from.key.distance, from.yaw, from.pitch)
        change = change:lerp(drift(to.key, to.key.distance, to.yaw, to.pitch), smooth(share))
        if from.tracks then
            local weight = smooth(min(min(share, 1 - share) * SAMPLES, 1))
            change = change:lerp(drift(from.key, distance_at(time), yaw, pitch), weight)
        end
        node.world_rotation = change + { pitch, yaw, 0 }
        local roll = roll_at(time)
        if roll ~= 0 then
            node:look_along(node.forward, node.up:rotated(node.forward, roll))
        end
    end
end

---A held point is given twice, which lets the path turn sharply there.
---@param node Node
---@param keys Key[]
---@param options table
---@return Path
local function lay_path(node, keys, options)
    local points, numbers = { loop = options.loop, smooth = options.smooth }, {}
    for i, key in ipairs(keys) do
        points[#points + 1] = key.place
        numbers[i] = #points
        points[#points + 1] = key.hold and key.place or nil
    end
    if options.loop then
        local first = keys[1]
        ---@diagnostic disable-next-line: missing-fields
        keys[#keys + 1] = { name = "the loop's end", look = first.look, fov = first.fov }
        numbers[#keys] = #points + 1
    end
    local path, distances, are_sharp = core.route(points, node, true)
    for i, key in ipairs(keys) do
        key.distance, key.is_sharp = distances[numbers[i]], are_sharp[numbers[i]]
    end
    return path
end

---A monotone cubic is at most three times as steep as its chord.
---@param keys Key[]
---@return number
local function top_speed(keys)
    local speed = 0
    for i = 2, #keys do
        local length = keys[i].distance - keys[i - 1].distance
        speed = max(speed, 3 * length / max(keys[i].time - departure(keys[i - 1]), 1e-9))
    end
    return speed
end

---@param keys Key[]
---@param field string
---@return boolean
local function any_gives(keys, field)
    for _, key in ipairs(keys) do
        if key[field] then
            return true
        end
    end
    return false
end

---@param node Node
---@param keys Key[] the first is where it stands
---@param options table
function moves.follow_keys(node, keys, options)
    if options.ease and (any_gives(keys, "at") or any_gives(keys, "hold")) then
        core.fail("an easing would change the times that 'at' and 'hold' give; leave it out")
    end
    local is_there = core.functions.time() == 0 and not keys[2].at and keys[2].place == keys[1].place
    if keys[2].at == 0 or is_there and keys[3] then
        table.remove(keys, 1)
    end
    local has_views = any_gives(keys, "look") or any_gives(keys, "roll")
    local has_lens = any_gives(keys, "fov")
    keys[1].fov = keys[1].fov or has_lens and node.fov or nil
    local path = lay_path(node, keys, options)
    if has_views then
        aim_keys(node, keys, path, options.look)
        if options.loop then
            keys[#keys].look, keys[#keys].aim, keys[#keys].roll = keys[1].look, keys[1].aim, keys[1].roll
        end
        options.look = nil
    end
    time_keys(keys, options)

    local duration = departure(keys[#keys])
    local distance_at = curve_of(keys, "distance", not (options.loop or options.ease))
    local turn = has_views and turner(node, keys, distance_at)
    local fov_at = has_lens and curve_of(keys, "fov", true)
    ---@param progress number
    ---@return number
    local function time_at(progress)
        return (options.loop and progress % 1 or progress) * duration
    end
    options.time, options.speed = duration, nil
    moves.perform(node, options, {
        distance = path.length,
        travel = top_speed(keys) * duration,
        turns = has_views,
        path = path,
        distance_at = function(progress)
            return distance_at(time_at(progress))
        end,
        apply = function(progress)
            local time = time_at(progress)
            node.position = path:point(distance_at(time))
            if turn then
                turn(time)
            end
            if fov_at then
                node.fov = fov_at(time)
            end
        end,
    })
end
