-- Playing sounds. Loudness is noted by a task that wakes at a rate of its own, so that a fade or a
-- passing sound is the same at any frame rate.
---@type table, table
local core, globals = ...

local Sound, Voice = core.members.Sound, core.members.Voice
local time, wait, wait_until = core.functions.time, globals.wait, globals.wait_until
local RATE = core.LEVELS_PER_SECOND

local is_listening = false

local function listen()
    local step = math.ceil(time() * RATE)
    while core.is_sounding() do
        wait_until(step / RATE)
        core.note_levels()
        step = step + 1
    end
    is_listening = false
end

---Call when a sound may have started.
function core.listen()
    if not is_listening and core.is_sounding() then
        core.unlist(core.spawn(listen))
        is_listening = true
    end
end

local tasks = setmetatable({}, { __mode = "k" }) ---@type table<Voice, Task>

---@param sound Sound
---@param options? SoundOptions
---@return Voice
function Sound.play(sound, options)
    if core.drawing then
        core.fail("draw cannot play a sound, since a paused window runs it again and again; use update")
    end
    local voice, loops, is_background = core.start_voice(sound, options)
    local task = core.spawn(wait, loops and math.huge or sound.duration)
    if is_background then
        core.unlist(task)
    end
    tasks[voice] = task
    core.stand_for(voice, task)
    core.listen()
    return voice
end

---@param voice Voice
function Voice.stop(voice)
    core.stop_voice(voice)
    tasks[voice]:cancel()
end
