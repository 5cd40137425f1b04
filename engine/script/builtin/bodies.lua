-- The callbacks of triggers and balls.
---@type table, table
local core, globals = ...

local Scene, Node = core.members.Scene, core.members.Node

-- From each node to its function.
for _, name in ipairs { "on_enter", "on_leave", "on_hit" } do
    core[name] = setmetatable({}, { __mode = "k" })
end

---Starts a task that does not keep a video going.
---@param callback function
---@return Task
function core.start_callback(callback, ...)
    local task = globals.spawn(callback, ...)
    task.background = true
    return task
end

local OF_THE_TRIGGER = { radius = true, size = true, on_enter = true, on_leave = true }

---@param scene Scene
---@param fields table
---@return Node
function Scene.add_trigger(scene, fields)
    if type(fields) ~= "table" then
        core.mismatch(fields, "the trigger's fields", "a table")
    end
    local of_trigger, of_node = {}, {}
    for key, value in pairs(fields) do
        if type(key) == "string" and not (OF_THE_TRIGGER[key] or Node[key]) then
            if core.nearest(OF_THE_TRIGGER, key) then
                core.unknown("option", key, OF_THE_TRIGGER)
            end
        end
        (OF_THE_TRIGGER[key] and of_trigger or of_node)[key] = value
    end
    local node = Scene.add_group(scene, of_node)
    Node.add_trigger(node, of_trigger)
    return node
end
