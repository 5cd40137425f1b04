-- Fades and captions, which lie over everything else.
---@type table, table
local core, globals = ...

local overlay = { opacity = 0, colour = vec3(0) }
local shown = nil ---@type { text: string }?

---@param name string
---@param seconds number?
---@param from number
---@param to number
local function fade(name, seconds, from, to)
    core.need_task(name)
    local duration = core.number(seconds or 1, "the time", 0)
    core.animate(overlay, duration, function(elapsed)
        overlay.opacity = elapsed >= duration and to or from + (to - from) * elapsed / duration
    end)
end

---@param seconds? number
---@param colour? Colour
function globals.fade_out(seconds, colour)
    overlay.colour = colour and core.colour(colour, "the colour") or vec3(0)
    fade("fade_out", seconds, overlay.opacity, 1)
end

---@param seconds? number
---@param colour? Colour
function globals.fade_in(seconds, colour)
    overlay.colour = colour and core.colour(colour, "the colour") or overlay.colour
    fade("fade_in", seconds, overlay.opacity > 0 and overlay.opacity or 1, 0)
end

local wait = globals.wait

---@param text? any
---@param seconds? number
---@return Task?
function globals.caption(text, seconds)
    local mine = text ~= nil and text ~= "" and { text = tostring(text) } or nil
    shown = mine
    if seconds == nil then
        return nil
    end
    return core.spawn(function(duration)
        wait(duration)
        if shown == mine then
            shown = nil
        end
    end, core.number(seconds, "the time", 0))
end

---@param hud Hud
---@param text string
local function draw_caption(hud, text)
    local size = math.max(12, hud.height // 20)
    local margin = size // 2
    local style = { size = size, align = "centre", width = math.max(size, hud.width - 4 * margin) }
    local width, height = hud:measure(text, style)
    local middle, top = hud.width // 2, hud.height - height - 3 * margin
    local left = middle - width // 2
    hud:rect(left - margin, top - margin // 2, width + 2 * margin, height + margin, "#000000a0")
    hud:text(middle, top, text, style)
end

---@param hud Hud
function core.draw_titles(hud)
    if overlay.opacity > 0 then
        local r, g, b = overlay.colour:unpack()
        hud:fill { r, g, b, math.min(overlay.opacity, 1) }
    end
    if shown then
        draw_caption(hud, shown.text)
    end
end
