-- Keeps a moving node looking the way it should, with no jump at the start and no flip over a pole.
--
-- The view is carried along in fixed steps, and rolled back upright at a limited rate. Away from the
-- poles that limit is never reached, so the view is simply upright.
---@type table
local core = ...

local UP = vec3(0, 1, 0)
local STEP = 1 / 60
local ROLL_RATE = 120 -- degrees a second
local ROLL_PER_SWING = 3 -- enough to stay upright while circling with the view 70 degrees down
local NEARLY_UPRIGHT = 20 -- degrees; past this a pole has been crossed, and the view rights itself slowly

local abs, min, max, deg = math.abs, math.min, math.max, math.deg

---Degrees about `forward` from `up` to upright, or 0 when looking along the vertical.
---@param forward vec3
---@param up vec3
---@return number
local function roll_to_upright(forward, up)
    if abs(forward.y) > 1 - 1e-8 then
        return 0
    end
    return deg(math.atan(forward:cross(up).y, up.y))
end

---@param forward vec3
---@param up vec3
---@param wanted vec3? the new forward, if there is one
---@param most_swing number degrees
---@param most_roll number degrees, besides those that the swing earns
---@return vec3 forward
---@return vec3 up
local function follow(forward, up, wanted, most_swing, most_roll)
    local swing = wanted and min(forward:angle(wanted), most_swing) or 0
    if wanted and swing > 1e-9 then
        local axis = forward:cross(wanted)
        if swing > 1e-3 and axis:length() < 1e-6 then -- an about-turn
            axis = up
        end
        forward, up = forward:rotated(axis, swing), up:rotated(axis, swing)
    end
    local roll = roll_to_upright(forward, up)
    if abs(roll) < NEARLY_UPRIGHT then
        most_roll = most_roll + ROLL_PER_SWING * swing
    end
    return forward, up:rotated(forward, max(-most_roll, min(most_roll, roll)))
end

---Heading and elevation, in degrees. Along the vertical, the heading is the one that `up` implies.
---@param forward vec3
---@param up vec3
---@return number
---@return number
local function bearing(forward, up)
    local level = math.sqrt(forward.x ^ 2 + forward.z ^ 2)
    local along = level > 1e-4 and forward or up * -forward.y
    return deg(math.atan(-along.x, -along.z)), deg(math.atan(forward.y, level))
end

---A function that turns a direction by a share of what separates the node's view from `wanted`.
---It turns as a head does, about the vertical and then up or down, so that the horizon stays level.
---@param node Node
---@param wanted vec3
---@return fun(direction: vec3, share: number): vec3
local function offset_from(node, wanted)
    local heading, elevation = bearing(node.forward, node.up)
    local wanted_heading, wanted_elevation = bearing(wanted, node.up)
    local yaw, pitch = (heading - wanted_heading + 180) % 360 - 180, elevation - wanted_elevation
    local right = vec3(1, 0, 0):rotated(UP, wanted_heading)
    return function(direction, share)
        return direction:rotated(right, pitch * share):rotated(UP, yaw * share)
    end
end

---@class (private) GazePlan
---@field direction_at fun(elapsed: number): vec3 in the world; zero where there is none
---@field blend number seconds over which the present view gives way
---@field curve Curve how it does so
---@field swing_rate number the fastest that the view may turn, in degrees a second

---@param node Node
---@param plan GazePlan
---@return fun(elapsed: number) aim
function core.gaze(node, plan)
    ---@param elapsed number
    ---@return vec3?
    local function direction_at(elapsed)
        local direction = plan.direction_at(elapsed)
        return direction:length() > 1e-6 and direction:normalized() or nil
    end

    local forward, up, first = node.forward:normalized(), node.up:normalized(), direction_at(0)
    local offset = first and offset_from(node, first)
    local swing_rate, roll_rate, steps = plan.swing_rate, ROLL_RATE, 0
    if plan.blend > 0 then
        swing_rate = max(swing_rate, 720 / plan.blend)
        roll_rate = roll_rate + abs(roll_to_upright(forward, up)) / plan.blend
    else
        forward, up = follow(forward, up, first, 180, 180)
    end

    ---@param elapsed number
    ---@param dt number
    ---@return vec3 forward
    ---@return vec3 up
    local function view_at(elapsed, dt)
        local wanted = direction_at(elapsed)
        if wanted and offset and elapsed < plan.blend then
            wanted = offset(wanted, 1 - plan.curve(elapsed / plan.blend))
        end
        return follow(forward, up, wanted, swing_rate * dt + 0.01, roll_rate * dt)
    end

    return function(elapsed)
        while (steps + 1) * STEP <= elapsed do
            steps = steps + 1
            forward, up = view_at(steps * STEP, STEP)
        end
        node:look_along(view_at(elapsed, elapsed - steps * STEP))
    end
end
