-- What a film has besides its pictures: fades, captions, title cards and labels.
---@type table, table
local core, globals = ...

local wait, time, scene = globals.wait, core.functions.time, globals.scene

---- Fades ----

local overlay = { opacity = 0, colour = vec3(0) }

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

---@class Interval
---@field start number
---@field finish number

---@param share number
---@return number
local function smooth(share)
    share = math.max(0, math.min(share, 1))
    return share * share * (3 - 2 * share)
end

local crossing = nil ---@type { start: number, finish: number, camera: Node }?

---@param camera Node
---@param seconds? number
function globals.cross_fade(camera, seconds)
    core.need_task("cross_fade")
    local duration, earlier = core.number(seconds or 1, "the time", 0), scene.camera
    scene.camera = camera
    crossing = { start = time(), finish = time() + duration, camera = earlier }
    wait(duration)
end

---How strongly something shows that fades in and out. What is there from the film's start does not fade in.
---@param interval Interval
---@param fade_time number
---@return number
local function presence(interval, fade_time)
    local start, finish, now = interval.start, interval.finish, time()
    if now >= finish then
        return 0
    end
    fade_time = math.min(fade_time, (finish - start) / 3)
    return smooth(math.min(start > 0 and now - start or fade_time, finish - now) / fade_time)
end

---- Captions ----

local shown = nil ---@type { text: string, font: userdata? }?

---@param text? any
---@param seconds? number
---@return Task?
function globals.caption(text, seconds)
    local mine = text ~= nil and text ~= "" and { text = tostring(text) } or nil
    shown = mine
    if mine then
        mine.font = scene.lighting == "physical" and core.font("sans") or nil
        core.hud:measure(mine.text, { font = mine.font }) -- a missing letter is this line's
    end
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
---@param font userdata?
local function draw_caption(hud, text, font)
    local size = math.max(12, hud.height // 20)
    local margin = size // 2
    local room = math.max(size, hud.width - 4 * margin)
    local style = { size = size, align = "centre", width = room, font = font }
    local width, height = hud:measure(text, style)
    local middle, top = hud.width // 2, hud.height - height - 3 * margin
    local left = middle - width // 2
    hud:rect(left - margin, top - margin // 2, width + 2 * margin, height + margin, "#000000a0")
    hud:text(middle, top, text, style)
end

---- Title cards ----

local TITLE_FADE = 0.8

---@class Card: Interval
---@field text string
---@field subtitle string?
---@field font userdata
---@field colour number[]
---@field background number[]

local cards = {} ---@type Card[]

---@param text any
---@param seconds? number
---@param style? TitleStyle
---@return Task
function globals.title(text, seconds, style)
    if type(seconds) == "table" and style == nil then
        seconds, style = nil, seconds
    end
    core.options(style, "subtitle", "font", "colour", "background")
    local given = style or {} ---@type table
    local duration = core.number(seconds or 4, "the time", 0)
    ---@type Card
    local card = {
        start = time(),
        finish = time() + duration,
        text = tostring(text or core.mismatch(text, "the text", "a string")),
        subtitle = given.subtitle and tostring(given.subtitle),
        font = core.font(given.font or "sans"),
        colour = { core.channels(given.colour or given.color or "#ffffff", "colour") },
        background = { core.channels(given.background or "#0b0d1099", "background") },
    }
    core.hud:measure(card.text .. "\n" .. (card.subtitle or ""), { font = card.font })
    local task = core.spawn(wait, duration)
    for i = #cards, 1, -1 do
        if cards[i].finish <= card.start then
            table.remove(cards, i)
        end
    end
    cards[#cards + 1] = card
    return task
end

---@param colour number[]
---@param opacity number
---@return number[]
local function faded(colour, opacity)
    return { colour[1], colour[2], colour[3], colour[4] * opacity }
end

---@param hud Hud
---@param card Card
---@param opacity number
local function draw_card(hud, card, opacity)
    hud:fill(faded(card.background, opacity))
    local unit = math.min(hud.height, hud.width * 0.75) / 100
    ---@type table
    local style = { font = card.font, size = 11 * unit, align = "centre", width = hud.width * 0.84 }
    local small = math.max(4.4 * unit, 10)
    local _, height = hud:measure(card.text, style)
    local middle, top = hud.width / 2, (hud.height - height - (card.subtitle and 2 * small or 0)) // 2
    style.colour = faded(card.colour, opacity)
    hud:text(middle, top, card.text, style)
    if card.subtitle then
        local rule = math.floor(top + height + small / 2) + 0.5
        style.size, style.colour = small, faded(card.colour, 0.85 * opacity)
        hud:line(middle - small, rule, middle + small, rule, { width = unit / 7, colour = style.colour })
        hud:text(middle, math.floor(rule + small * 0.7), card.subtitle, style)
    end
end

---- Labels ----

local LABEL_FADE = 0.35

---@class ShownLabel: Interval
---@field label userdata
---@field key Node|string

local labels = {} ---@type ShownLabel[]
local label_at = {} ---@type table<Node|string, ShownLabel>
local next_pruning = 64

local function prune_labels()
    local kept = {}
    for _, entry in ipairs(labels) do
        if entry.finish > time() then
            kept[#kept + 1] = entry
        elseif label_at[entry.key] == entry then
            label_at[entry.key] = nil
        end
    end
    labels, next_pruning = kept, 2 * #kept + 64
end

---@param place Node|Vector
---@param text? any
---@param seconds? number
---@param style? LabelStyle
---@return Task?
function globals.label(place, text, seconds, style)
    if type(seconds) == "table" and style == nil then
        seconds, style = nil, seconds
    end
    local label = core.new_label(place, text == nil and "" or text, style)
    local duration = seconds and core.number(seconds, "the time", 0)
    local task = core.spawn(wait, duration or LABEL_FADE) -- a window draws only while something is going on
    task.background = not duration

    local key = core.class_of(place) == "Node" and place or ("%a %a %a"):format(vec3(place):unpack())
    local start, earlier = time(), label_at[key]
    if earlier then
        earlier.finish = math.min(earlier.finish, start + (earlier.start < start and LABEL_FADE or 0))
    end
    if #labels >= next_pruning then
        prune_labels()
    end
    if text ~= nil and text ~= "" then
        label_at[key] = { label = label, key = key, start = start, finish = start + (duration or math.huge) }
        labels[#labels + 1] = label_at[key]
    end
    return duration and task
end

function core.clear_labels()
    labels, label_at = {}, {}
end

function core.clear_titles()
    overlay.opacity, crossing, shown, cards = 0, nil, nil, {}
end

---@param hud Hud
function core.draw_titles(hud)
    if crossing and time() < crossing.finish and crossing.camera.exists then
        local left = (crossing.finish - time()) / (crossing.finish - crossing.start)
        core.show_camera(crossing.camera, smooth(left))
    end
    local uncovered = 1.0 -- labels give way to a title
    for _, card in ipairs(cards) do
        uncovered = uncovered * (1 - presence(card, TITLE_FADE))
    end
    for _, entry in ipairs(labels) do
        local opacity = uncovered * presence(entry, LABEL_FADE)
        if opacity > 0 then
            core.show_label(entry.label, opacity)
        end
    end
    if overlay.opacity > 0 then
        local r, g, b = overlay.colour:unpack()
        hud:fill { r, g, b, math.min(overlay.opacity, 1) }
    end
    for _, card in ipairs(cards) do
        local opacity = presence(card, TITLE_FADE)
        if opacity > 0 then
            draw_card(hud, card, opacity)
        end
    end
    if shown then
        draw_caption(hud, shown.text, shown.font)
    end
end
