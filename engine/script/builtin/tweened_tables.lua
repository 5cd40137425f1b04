-- A task that wakes between frames must see every tweened table or vec3 as it is then. Updating them
-- all at each wake would cost the square of their number. So between frames their tweened fields are
-- taken out, and the first use of a table puts them back, up to date.
---@type table
local core = ...

local any_next, swap_metatable = core.any_next, core.swap_metatable

---@class (private) TweenedTable
---@field motions Motion[]
---@field values table<any, any> those taken out
---@field metatable table|nil its own, while it is hidden
---@field is_hidden boolean

local records = setmetatable({}, { __mode = "k" }) ---@type table<table, TweenedTable>
local shown = {} ---@type table[] those with a record that are not hidden
local hidden = {} ---@type table[] those hidden since the last frame, some of them revealed again

---@param object table
local function reveal(object)
    local record = records[object]
    if type(object) == "table" then
        swap_metatable(object, record.metatable)
    else
        core.hide_vec3(object, false)
    end
    record.is_hidden, shown[#shown + 1] = false, object
    for key, value in any_next, record.values do
        record.values[key] = nil
        rawset(object, key, value)
    end
    core.pose(record.motions)
end

core.reveal = reveal

-- `__reveal` is for pairs, rawget and the like: see dio_lua_reveal.
local TRAPS = { __reveal = reveal }

function TRAPS.__index(object, key)
    reveal(object)
    return object[key]
end

function TRAPS.__newindex(object, key, value)
    reveal(object)
    object[key] = value
end

function TRAPS.__len(object)
    reveal(object)
    return #object
end

---The traps, with the table's other metamethods.
---@param own table?
---@return table
local function traps_over(own)
    if not own then
        return TRAPS
    end
    local traps = {}
    for key, value in any_next, own do
        traps[key] = value
    end
    for key, trap in any_next, TRAPS do
        traps[key] = trap
    end
    traps.__gc = nil
    return traps
end

---@param object table
---@param record TweenedTable
local function hide(object, record)
    record.is_hidden, hidden[#hidden + 1] = true, object
    if type(object) ~= "table" then
        return core.hide_vec3(object, true)
    end
    for _, motion in ipairs(record.motions) do
        for _, key in ipairs(motion.keys or {}) do
            if record.values[key] == nil then
                record.values[key] = rawget(object, key)
                rawset(object, key, nil)
            end
        end
    end
    record.metatable = swap_metatable(object, nil)
    swap_metatable(object, traps_over(record.metatable))
end

function core.hide_tweened_tables()
    core.drop_tweened_tables()
    for i = 1, #shown do
        hide(shown[i], records[shown[i]])
        shown[i] = nil
    end
end

function core.reveal_tweened_tables()
    for i = 1, #hidden do
        local record = records[hidden[i]]
        if record and record.is_hidden then
            reveal(hidden[i])
        end
        hidden[i] = nil
    end
end

---Takes on a motion, unless a trap could miss a use of its fields: one that is not the table's own
---may stand for anything.
---@param motion Motion
---@return boolean
function core.add_tweened_table(motion)
    local object = motion.subject
    local is_vec3 = core.class_of(object) == "vec3"
    if not (motion.keys and (is_vec3 or type(object) == "table")) then
        return false
    end
    for _, key in ipairs(motion.keys) do
        if not is_vec3 and (type(key) == "string" and key:find "^__" or rawget(object, key) == nil) then
            return false
        end
    end
    if not records[object] then
        records[object] = { motions = {}, values = {}, is_hidden = false }
        shown[#shown + 1] = object
    end
    core.drop_finished(records[object].motions)
    table.insert(records[object].motions, motion)
    return true
end

---Forgets the tables whose tweens are over.
function core.drop_tweened_tables()
    local kept = 0
    for i = 1, #shown do
        local object = shown[i]
        local motions = records[object].motions
        shown[i] = nil
        core.drop_finished(motions)
        if motions[1] then
            kept = kept + 1
            shown[kept] = object
        else
            records[object] = nil
        end
    end
end
