-- Assertions for the scripts in this folder. A failure is an error at the line that asked.
local expect = {}

function expect.equal(actual, wanted)
    if actual ~= wanted then
        error(("expected %s, got %s"):format(tostring(wanted), tostring(actual)), 2)
    end
end

function expect.near(actual, wanted, tolerance)
    local gap = type(actual) == "number" and math.abs(actual - wanted) or vec3(actual):distance(wanted)
    if gap ~= gap or gap > (tolerance or 1e-4) then
        wanted = type(wanted) == "table" and vec3(wanted) or wanted
        error(("expected %s, got %s"):format(tostring(wanted), tostring(actual)), 2)
    end
end

-- The message must hold `part`, and name the line on which `action` starts.
function expect.error(part, action)
    local here = select(2, pcall(error, "", 3)):match("[^/]*$") -- Lua shortens a long path
    local succeeded, message = pcall(action)
    if succeeded or not message:find(part, 1, true) or not message:find(here, 1, true) then
        error(("expected an error here with [%s], got [%s]"):format(part, message), 2)
    end
end

-- Runs `move` as a task, and returns what `look` gives every `step` seconds until it ends.
function expect.samples(step, move, look)
    local task, seen = spawn(move), {}
    wait(0)
    while not task.done do
        seen[#seen + 1] = look()
        wait(step)
    end
    return seen
end

return expect
