-- The `diorama` table, and the order of a frame.
---@type table, table
local core, globals = ...

local CALLBACKS = {
    "update",
    "draw",
    "keypressed",
    "keyreleased",
    "mousepressed",
    "mousereleased",
    "mousemoved",
    "wheelmoved",
    "gamepadpressed",
    "gamepadreleased",
    "gamepadaxis",
}

-- Functions, and callbacks, which are false until a script defines them.
local members = core.functions ---@type table<string, function|false>
local is_callback = {} ---@type table<string, true>
for _, name in ipairs(CALLBACKS) do
    members[name], is_callback[name] = false, true
end
core.members.diorama = members
local has_callbacks = false

globals.diorama = setmetatable({}, {
    __metatable = "diorama",
    __index = function(_, name)
        if members[name] == nil then
            core.unknown("function of diorama", name, members)
        end
        return members[name] or nil
    end,
    __newindex = function(_, name, callback)
        if name == "load" then
            core.fail("there is no diorama.load: a script's top level runs once the scene has loaded")
        elseif not is_callback[name] then
            core.unknown("callback", name, is_callback)
        elseif callback ~= nil and type(callback) ~= "function" then
            core.mismatch(callback, "diorama." .. name, "a function")
        elseif callback and core.is_method(callback) then
            core.fail(("write function diorama.%s(...), with a dot in place of the colon"):format(name))
        end
        members[name], has_callbacks = callback or false, true
    end,
})

---@return string[]
function members.api()
    local names = {}
    for name, value in pairs(globals) do
        if type(value) == "function" and (not _ENV[name] and name ~= "require" or name == "vec3") then
            names[#names + 1] = "Globals." .. name
        end
    end
    for class, class_members in pairs(core.members) do
        for name in pairs(class_members) do
            if type(name) == "string" then
                names[#names + 1] = class .. "." .. name
            end
        end
    end
    return names
end

local create, resume, status = coroutine.create, coroutine.resume, coroutine.status

-- In a coroutine, whose stack outlives an error and so can say where that was.
---@param callback function
local function call(callback, ...)
    local thread = create(callback)
    local succeeded, problem = resume(thread, ...)
    if not succeeded then
        core.abort(thread, problem)
    elseif status(thread) ~= "dead" then
        core.abort(thread, "update and draw cannot yield; start a task with spawn(function() ... end)")
    end
end

local events = {} ---@type table[]
local last_time = nil ---@type number?

---@param name string
function core.send(name, ...)
    events[#events + 1] = table.pack(name, ...)
end

---@param event table
local function deliver(event)
    local callback = members[event[1]]
    if callback then
        callback(table.unpack(event, 2, event.n))
    end
end

---Nothing is left that could call a global function with a callback's name, so it was meant as one.
local function warn_of_lost_callbacks()
    for _, name in ipairs(CALLBACKS) do
        local lost = rawget(globals, name)
        if type(lost) == "function" then
            core.warn(lost, ("this is never called; as a callback it is written diorama.%s"):format(name))
        end
    end
end

---@param time number
---@return boolean busy
---@return boolean active
---@return number end_time
---@return boolean ended no task or callback is left that could change anything
function core.advance(time)
    local is_first, dt = not last_time, time - (last_time or time)
    last_time = time
    core.begin_frame(time)
    for _, event in ipairs(events) do
        core.spawn_at(time, deliver, event).background = true
    end
    events = {}

    core.run_due()
    core.listen() -- to a scene's own sounds
    if members.update then
        core.begin_update()
        call(members.update, dt, time)
        core.end_update()
    end
    core.run_due() -- what those have just spawned
    core.keep_camera()

    local busy, any_task, end_time = core.task_status()
    if is_first and not (any_task or has_callbacks) then
        warn_of_lost_callbacks()
    end
    local active = any_task or (members.update or members.draw) and true
    return busy, active, end_time, not (any_task or has_callbacks)
end

local randomseed = math.randomseed

---@param is_shown boolean
function core.draw(is_shown)
    if members.draw then
        -- Its random numbers depend on the time alone, so drawing a paused frame again changes no other.
        local saved = core.random_state()
        randomseed(math.floor(math.min(members.time(), 1e12) * 1e6 + 0.5), 1)
        core.drawing = true
        call(members.draw, core.hud, core.gl)
        core.drawing = false
        core.random_state(saved)
    end
    if is_shown then
        core.draw_titles(core.hud)
    end
end
