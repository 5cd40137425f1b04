-- Named curves from (0, 0) to (1, 1). Each family is given by its "in" form.
---@type table
local core = ...

---@alias Curve fun(t: number): number

---Four parabolas: a fall, and three hops that each take half as long as the last.
---@type Curve
local function bounce(t)
    local span, left = 8 / 11, 1 + 4 / 11 - t -- the first hop is seen from its top
    for _ = 1, 3 do
        if left <= span then
            break
        end
        left, span = left - span, span / 2
    end
    return (11 / 4) ^ 2 * left * (span - left)
end

---@type table<string, Curve>
local FAMILIES = {
    [""] = function(t)
        return t * t
    end,
    cubic_ = function(t)
        return t * t * t
    end,
    sine_ = function(t)
        return 1 - math.cos(t * math.pi / 2)
    end,
    expo_ = function(t)
        return (2 ^ (10 * t) - 1) / 1023
    end,
    back_ = function(t)
        return t * t * (2.7 * t - 1.7)
    end,
    elastic_ = function(t)
        return (2 ^ (10 * t) - 1) / 1023 * math.cos((1 - t) * math.pi * 20 / 3)
    end,
    bounce_ = bounce,
}

local names = { "linear", "smooth" }

---@type table<string, Curve>
local curves = {
    linear = function(t)
        return t
    end,
    smooth = function(t)
        return t * t * (3 - 2 * t)
    end,
}

for prefix, curve in pairs(FAMILIES) do
    curves[prefix .. "in"] = curve
    curves[prefix .. "out"] = function(t)
        return 1 - curve(1 - t)
    end
    curves[prefix .. "in_out"] = function(t)
        return t < 0.5 and curve(2 * t) / 2 or 1 - curve(2 - 2 * t) / 2
    end
    table.move({ prefix .. "in", prefix .. "out", prefix .. "in_out" }, 1, 3, #names + 1, names)
end

---Other libraries write "easeInOutQuad" or "ease-in-out" for what is "in_out" here.
---@param easing any
---@return Curve
local function refuse(easing)
    local words = tostring(easing):gsub("(%l)(%u)", "%1_%2"):lower():gsub("[- ]", "_")
    words = words:gsub("^ease_", ""):gsub("_?quad_?", "")
    local guess = curves[words] and words or words:gsub("^(.*)_(%a+)$", "%2_%1")
    if curves[guess] then
        core.fail(("no easing named '%s'; did you mean '%s'?"):format(easing, guess))
    end
    return core.choice(easing, "easing", names)
end

---@param easing? string|Curve
---@return Curve
function core.easing(easing)
    if type(easing) == "function" then
        return function(t)
            return core.number(easing(t), "what an easing gives")
        end
    end
    return curves[easing or "linear"] or refuse(easing)
end

---@param easing string
---@param t number
---@return number
function core.functions.ease(easing, t)
    local curve = core.easing(easing)
    t = core.number(t, "the share")
    return t <= 0 and 0.0 or t >= 1 and 1.0 or curve(t)
end
