-- The standard functions that a script gets in a changed form, and `require`.
---@type table, table
local core, globals = ...

globals.dofile, globals.loadfile, globals.warn = nil, nil, nil
rawset(string, "dump", nil)

-- Text only: crafted bytecode can corrupt the interpreter.
function globals.load(chunk, name, _, ...)
    if type(chunk) ~= "string" then
        return load(chunk, name, "t", ...)
    end
    local last = 0
    return load(function() -- in pieces, between which the time limit can stop it
        last = last + 4096
        return chunk:sub(last - 4095, last)
    end, name or chunk, "t", ...)
end

-- A finalizer runs at a moment that differs between runs, and where it cannot be interrupted.
function globals.setmetatable(object, metatable)
    if type(object) ~= "table" then
        core.mismatch(object, "what is given a metatable", "a table")
    elseif type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
        core.fail("scripts cannot have __gc finalizers")
    end
    return setmetatable(object, metatable)
end

-- A handler cannot be interrupted either while the limits are stopping a script, so it is skipped then.
function globals.xpcall(action, handler, ...)
    return xpcall(action, function(problem)
        if core.has_stopped() then
            return problem
        end
        return handler(problem)
    end, ...)
end

local create, resume, status, close = coroutine.create, coroutine.resume, coroutine.status, coroutine.close

---@param thread thread
---@param succeeded boolean
---@return any ...
local function results_or_error(thread, succeeded, ...)
    if succeeded then
        return ...
    end
    local problem = ...
    if status(thread) == "dead" then
        local closed, last_problem = close(thread) -- a __close may raise an error of its own
        if not closed then
            problem = last_problem
        end
    end
    error(problem, 0)
end

-- Built on resume, which the watchdog follows.
rawset(coroutine, "wrap", function(body)
    local thread = create(body)
    return function(...)
        return results_or_error(thread, resume(thread, ...))
    end
end)

local randomseed = math.randomseed
rawset(math, "randomseed", function(seed, ...)
    return randomseed(seed or 0, ...)
end)
randomseed(0)

local LOADING = {}
local modules = {} ---@type table<string, any>

---@param name string
---@return any
function globals.require(name)
    if type(name) ~= "string" then
        core.mismatch(name, "the module's name", "a string")
    end
    local file = name
    if not name:find("%.lua$") then
        local stem = name:find("[/\\]") and name or name:gsub("%.", "/")
        file = not core.find(stem .. ".lua") and core.find(stem .. "/init.lua") and stem .. "/init.lua"
            or stem .. ".lua"
    end
    local path = core.find(file)
    if modules[path] == LOADING then
        core.fail(("'%s' is required again before it has finished loading"):format(name))
    elseif modules[path] == nil then
        local chunk = core.compile(file)
        modules[path] = LOADING
        local _ <close> = setmetatable({}, {
            __close = function()
                if modules[path] == LOADING then
                    modules[path] = nil
                end
            end,
        })
        local module = chunk(name)
        modules[path] = module == nil or module
    end
    return modules[path]
end

local ABSENT = {
    os = "scripts cannot reach the system; diorama.time() is their clock",
    io = "scripts read files with diorama.read, and cannot write any",
    dofile = "use require",
    loadfile = "use require",
    package = "require looks in the project's files",
    love = "the callbacks are in the table named diorama",
    unpack = "it is table.unpack",
    sleep = "it is wait",
    camera = "the camera in use is scene.camera",
    hud = "it is given to the callback: function diorama.draw(hud, gl)",
    gl = "it is given to the callback: function diorama.draw(hud, gl)",
    debug = "scripts have no debug library",
}

---Adds advice to one of Lua's own messages about a name that holds nil.
---@param message string
---@return string
local function advise(message)
    local kind, name = message:match("a nil value %((%a+) '([%w_]+)'%)$")
    local match
    if kind == "global" and ABSENT[name] then
        return message .. "; " .. ABSENT[name]
    elseif kind == "global" then
        match = core.nearest(globals, name)
    elseif kind == "field" and message:find("attempt to call") then
        match = core.nearest(math, name) or core.nearest(table, name) or core.nearest(string, name)
    end
    return match and match ~= name and ("%s; did you mean '%s'?"):format(message, match) or message
end

---Stops every script, with an error at the line that the coroutine is on.
---@param thread thread
---@param problem any
function core.abort(thread, problem)
    if type(problem) == "table" and not getmetatable(problem) then
        problem = problem.message or "the script raised a table as its error"
    end
    local message = tostring(problem):gsub("^sandbox:%d+: ", "") -- the wrappers above are not the culprit
    core.stop(thread, advise(message))
end
