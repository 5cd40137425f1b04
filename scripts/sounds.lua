-- The showcase's sounds, each a function of the time.

local sin, exp, TURN = math.sin, math.exp, 2 * math.pi

---Something struck or plucked: sine waves that die away, the higher ones first.
---@param hertz number
---@param seconds number
---@param partials number[] As multiples of the pitch
---@return Sound
local function struck(hertz, seconds, partials)
    return diorama.sound(seconds, function(t)
        local sum = 0
        for n, partial in ipairs(partials) do
            sum = sum + sin(TURN * hertz * partial * t) * exp(-2 * (n + 1) * t / seconds) / n
        end
        return 0.2 * sum * math.min(1, 300 * t) * (1 - t / seconds)
    end)
end

local notes = {}

return {
    bell = function() return struck(294, 5, { 0.5, 1, 1.19, 1.5, 2, 2.66, 3.01 }) end,

    ---@param semitones integer Above the D below middle C
    harp = function(semitones)
        notes[semitones] = notes[semitones] or struck(147 * 2 ^ (semitones / 12), 2.5, { 1, 2, 3, 4 })
        return notes[semitones]
    end,

    -- A run of falling whistles
    bird = diorama.sound(0.9, function(t)
        local note, within = t // 0.15, t % 0.15
        local phase = (4300 - 130 * note) * within - 5000 * within ^ 2
        return 0.08 * sin(TURN * phase + 1.5 * sin(TURN * 70 * t)) * sin(TURN * within / 0.3) ^ 6
    end),

    -- Three quick pulses, and a rest
    cricket = diorama.sound(0.45, function(t)
        return t < 0.12 and 0.03 * sin(TURN * 4400 * t) * sin(TURN * t / 0.08) ^ 4 or 0
    end),
}
