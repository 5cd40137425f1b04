-- Paints the kit's maps. Run by itself, it lists them. This makes one:
--     diorama render maps.lua --set map=brick_normal --size 1024x1024 --script-time 100 -o brick_normal.jpg

local abs, floor, min, max, sqrt = math.abs, math.floor, math.min, math.max, math.sqrt
local sin, cos, pi, random = math.sin, math.cos, math.pi, math.random

---A point's sRGB colour, its height in metres and its roughness or alpha. The map runs from 0 to 1 both ways.
---@alias Painter fun(u: number, v: number): number, number, number, number, number?
---@alias Noise fun(u: number, v: number): number

---@type table<string, { metres: number, size: integer, kind: string, prepare: fun(): Painter }>
local maps = {}

---@param name string
---@param metres number What the maps span: the material's `tile`
---@param sizes table<string, integer> Pixels across each map: colour, normal, rough or cutout
---@param prepare fun(): Painter
local function define(name, metres, sizes, prepare)
    for kind, size in pairs(sizes) do
        local whole = (kind == "colour" or kind == "cutout") and name or name .. "_" .. kind
        maps[whole] = { metres = metres, size = size, kind = kind, prepare = prepare }
    end
end

---Rises smoothly from 0 to 1 as x goes from `low` to `high`.
---@param low number
---@param high number
---@param x number
---@return number
local function ramp(low, high, x)
    local t = (x - low) / (high - low)
    return t <= 0 and 0 or t >= 1 and 1 or t * t * (3 - 2 * t)
end

---@param low number
---@param high number
---@return number
local function between(low, high)
    return low + (high - low) * random()
end

---Noise from -1 to 1 that tiles, with so many bumps across and down.
---@param across integer
---@param down? integer
---@return Noise
local function noise(across, down)
    down = down or across
    local values, stride = {}, across + 1
    for y = 0, down do
        for x = 0, across do
            values[y * stride + x + 1] = values[y % down * stride + x % across + 1] or between(-1, 1)
        end
    end
    return function(u, v)
        local x, y = u * across % across, v * down % down
        local s, t = x % 1, y % 1
        local i = (y - t) * stride + x - s + 1
        local a, b, c, d = values[i], values[i + 1] or 0, values[i + stride] or 0, values[i + stride + 1] or 0
        s, t = s * s * (3 - 2 * s), t * t * (3 - 2 * t)
        return a + (b - a) * s + (c - a + (a - b - c + d) * s) * t
    end
end

---Three octaves, each askew to the last, so that no grid shows.
---@param across integer
---@param down? integer
---@return Noise
local function clouds(across, down)
    down = down or across
    local coarse, middle, fine = noise(across, down), noise(across * 2 + 1, down * 2 + 1),
        noise(across * 5, down * 5)
    return function(u, v)
        local detail = fine(u, v)
        local shift = middle(u + detail * 0.03 / across, v)
        return 0.6 * coarse(u + shift * 0.3 / across, v + detail * 0.1 / down) + 0.4 * shift + 0.25 * detail
    end
end

---Rows of blocks, each with a table of its own from `make`. The function that is returned gives a
---point's block, and its distances from that block's left and top and from its nearest edge.
---@param rows integer
---@param joints fun(row: integer): number[] Where a row's blocks begin, in order and within one repeat
---@param make fun(): table
---@return fun(u: number, v: number): table, number, number, number
local function courses(rows, joints, make)
    local laid = {}
    for row = 0, rows - 1 do
        local starts, blocks = joints(row), {}
        for i, start in ipairs(starts) do
            blocks[i] = make()
            blocks[i].start, blocks[i].length = start, (starts[i + 1] or starts[1] + 1) - start
            blocks[i].u, blocks[i].v = random(), random()
        end
        laid[row] = blocks
    end
    return function(u, v)
        local y = v * rows % rows
        local blocks = laid[floor(y) % rows]
        y = y % 1 / rows
        for i = 1, #blocks do
            local block = blocks[i]
            local x = (u - block.start) % 1
            if x < block.length or i == #blocks then
                return block, x, y, min(x, block.length - x, y, 1 / rows - y)
            end
        end
        error "a row has no blocks"
    end
end

---Joints for so many blocks a row, with every other row shifted by half a block.
---@param count integer
---@param waver number By how much of a block a joint may be off
---@return fun(row: integer): number[]
local function bond(count, waver)
    return function(row)
        local starts = {}
        for i = 1, count do
            starts[i] = (i - 1 + row % 2 / 2 + between(-waver, waver)) / count
        end
        return starts
    end
end

---A canvas that wraps round, on which the highest of what is stamped shows.
---@param size integer
---@param ground number[] Red, green, blue, height and alpha
---@return fun(x: number, y: number, r: number, g: number, b: number, height: number) stamp
---@return Painter
local function heap(size, ground)
    local points = {}
    return function(x, y, r, g, b, height)
        local i = floor(y) % size * size + floor(x) % size + 1
        if not points[i] or points[i][4] < height then
            points[i] = { r, g, b, height, 1 }
        end
    end, function(u, v)
        local point = points[floor(v * size) % size * size + floor(u * size) % size + 1] or ground
        return point[1], point[2], point[3], point[4], point[5]
    end
end

-- Masonry --------------------------------------------------------------------------------------------

define("brick", 1.8, { colour = 1024, normal = 768 }, function()
    local at = courses(24, bond(8, 0.015), function()
        local fired = random() ^ 2.2
        return {
            r = 0.6 - 0.12 * fired, g = between(0.385, 0.41) - 0.06 * fired, b = 0.305 - 0.025 * fired,
            light = between(0.93, 1.06), scorch = random() ^ 2, proud = between(-1, 1), tilt = between(-1, 1),
        }
    end)
    local patches, mottle, creases, chips, sand =
        clouds(14, 22), noise(150), noise(60, 330), clouds(55), noise(640)
    return function(u, v)
        local brick, x, _, edge = at(u, v)
        local patch, spot, grit, chip = patches(u + brick.u, v + brick.v), mottle(u, v), sand(u, v),
            chips(u, v)
        local inset = edge * 1800 - 4.6 + 1.5 * chip - 3 * ramp(0.55, 0.9, -chip) -- millimetres
        local face = ramp(-0.8, 0.8, inset)
        local pit = ramp(0.95, 1.35, creases(u + brick.u, v) + 0.45 * grit + 0.2 * spot)
        local scorch, bloom = brick.scorch * ramp(-0.1, 0.7, patch), ramp(0.3, 0.9, 0.3 * spot - patch)
        local light = brick.light * (1 + 0.07 * grit + 0.04 * spot + 0.05 * chip - 0.33 * pit) * face
        local mortar = (0.66 + 0.07 * grit + 0.04 * chip) * (1 - 0.3 * ramp(-3, 0, inset)) * (1 - face)
        local height = 4 * ramp(-2, 3.5, inset)
            + face * (0.7 * brick.proud + 9 * brick.tilt * x + 0.5 * chip - 1.2 * pit)
        return (brick.r - 0.13 * scorch + 0.04 * bloom) * light + mortar,
            (brick.g - 0.06 * scorch + 0.08 * bloom) * light + mortar * 0.955,
            (brick.b - 0.025 * scorch + 0.08 * bloom) * light + mortar * 0.88,
            (height + 0.3 * grit + 0.3 * spot) / 1000
    end
end)

---Limestone that has stood out of doors. The function that is returned takes a point and the stone that it
---is on, and gives its colour and its height in metres.
---@param metres number
---@return fun(u: number, v: number, stone: table): number, number, number, number
local function limestone(metres)
    local function per_metre(across, down) return floor(across * metres), floor((down or across) * metres) end
    local damp, runs, patches = clouds(per_metre(0.8)), clouds(per_metre(7, 0.7)), clouds(per_metre(3.5))
    local beds, mottle, pores = clouds(per_metre(3, 16)), clouds(per_metre(15)), noise(per_metre(48, 75))
    local crust, sand = clouds(per_metre(32)), noise(per_metre(140))
    return function(u, v, stone)
        local x, y = u + stone.u, v + stone.v
        local patch, bed, spot, grit = patches(x, y), beds(x, y), mottle(x, y), sand(u, v)
        local flake = crust(x, y)
        local worn = ramp(0.15, 0.35, patch + 0.5 * spot + 0.3 * flake + 0.5 * stone.soft - 0.2)
        local pit = ramp(0.95, 1.4, pores(x, y) + 0.3 * bed + 0.3 * worn + 0.2 * grit)
        local grime = ramp(-0.15, 1, damp(u, v) + 0.35 * runs(u, v) + 0.35 * spot + 0.4 * flake)
        local warmth = (stone.warmth + 0.45 * patch + 0.2 * bed) * (1 - 0.6 * grime)
        local grey = 0.79 * stone.light * (1 - 0.2 * grime - 0.3 * pit - 0.04 * worn)
            + 0.025 * bed + 0.025 * spot + 0.035 * flake + 0.03 * grit
        return grey, grey * (0.945 - 0.04 * warmth), grey * (0.845 - 0.095 * warmth),
            0.0015 * patch + 0.0006 * bed + (0.0006 + 0.0018 * worn) * spot - 0.002 * worn - 0.003 * pit
                + 0.0007 * flake + 0.0003 * grit
    end
end

---@return table
local function block()
    return {
        light = 1.05 - 0.17 * random() ^ 2, warmth = random() ^ 1.5, soft = random(), proud = random(),
        tilt = between(-1, 1),
    }
end

define("stone", 4.8, { colour = 1280, normal = 1024 }, function()
    local at, face_at, chips = courses(17, bond(9, 0.3), block), limestone(4.8), clouds(60)
    return function(u, v)
        local stone, x, _, edge = at(u, v + 0.008 * sin(6 * pi * v) + 0.006 * sin(14 * pi * v))
        local r, g, b, height = face_at(u, v, stone)
        local chip = chips(u, v)
        local inset = edge * 4800 - 4 + 3 * chip - 12 * ramp(0.35, 0.9, -chip) -- millimetres
        local face = ramp(-2, 3, inset)
        local mortar = (0.58 + 0.08 * chip) * (1 - face)
        return r * face + mortar, g * face + mortar * 0.93, b * face + mortar * 0.8,
            0.006 * ramp(-3, 14, inset) + face * (height + 0.003 * stone.proud + 0.03 * stone.tilt * x)
    end
end)

define("limestone", 2, { colour = 512, normal = 512 }, function()
    local face_at, stone = limestone(2), { u = 0, v = 0, light = 1.04, warmth = 0.3, soft = 0.2 }
    return function(u, v) return face_at(u, v, stone) end
end)

define("plaster", 0.7, { normal = 256 }, function()
    local trowel, stipple = clouds(5), clouds(36)
    return function(u, v) return 1, 1, 1, 0.0005 * trowel(u, v) + 0.00009 * stipple(u, v) end
end)

define("concrete", 2, { colour = 512, normal = 512 }, function()
    local stains, blotches, runs, pores, sand = clouds(5), clouds(28), noise(50, 4), noise(230), noise(400)
    return function(u, v)
        local blotch, grit = blotches(u, v), sand(u, v)
        local pore = ramp(1.1, 1.35, pores(u, v) + 0.4 * grit + 0.3 * blotch)
        local grey = 0.61 + 0.025 * stains(u, v) + 0.025 * blotch + 0.008 * runs(u, v) + 0.022 * grit
            - 0.2 * pore
        return grey, grey * 0.99, grey * 0.955, 0.0005 * blotch + 0.00025 * grit - 0.002 * pore
    end
end)

define("paving", 2.4, { colour = 512, normal = 512 }, function()
    local at = courses(5, bond(3, 0.2), function()
        return { light = between(0.92, 1.06), warmth = random() }
    end)
    local layers, mottle, sand = clouds(5, 9), clouds(36), noise(420)
    return function(u, v)
        local flag, _, _, edge = at(u, v)
        local layer, spot, grit = layers(u + flag.u, v + flag.v), mottle(u, v), sand(u, v)
        local face = ramp(2.5, 8, edge * 2400 + 2 * spot)
        local cleft = floor(layer * 4) + ramp(0.8, 1, layer * 4 % 1)
        local grey = (0.66 * flag.light + 0.009 * cleft + 0.03 * spot) * face + 0.36 * (1 - face)
            + 0.03 * grit
        local warmth = 0.5 * flag.warmth + 0.3 * layer
        return grey, grey * (0.965 - 0.03 * warmth), grey * (0.9 - 0.08 * warmth),
            0.005 * face + 0.0008 * cleft + 0.0005 * spot + 0.0003 * grit
    end
end)

define("slate", 2, { colour = 512, normal = 512 }, function()
    local at = courses(12, bond(8, 0.02), function()
        return { light = between(0.84, 1.16), hue = between(-1, 1), lift = random(), short = random() }
    end)
    local layers, flakes, sand = clouds(22, 8), noise(130), noise(380)
    return function(u, v)
        local slate, x, y = at(u, v)
        local layer, flake = layers(u + slate.u, v + slate.v), flakes(u, v)
        local side, foot = min(x, slate.length - x) * 2000, (1 / 12 - y) * 2000 - 5 * slate.short + 2 * flake
        local face = ramp(0.5, 4.5, side) * ramp(3, 9, foot)
        local weathered = 0.05 * ramp(26, 8, foot) + 0.1 * ramp(1.1, 1.4, layer + 0.7 * flake)
        local grey = (0.32 * slate.light + 0.03 * layer + 0.015 * sand(u, v) + weathered)
            * (0.35 + 0.65 * face)
        return grey * (0.96 + 0.02 * slate.hue), grey, grey * (1.08 + 0.015 * slate.hue),
            face * y * 12 * (0.005 + 0.003 * slate.lift) + 0.0008 * layer + 0.012 * slate.hue * x
    end
end)

define("tile", 1.2, { colour = 512, normal = 512, rough = 512 }, function()
    local at = courses(12, bond(6, 0), function()
        return { light = between(0.975, 1), tilt = between(-1, 1), lean = between(-1, 1) }
    end)
    local ripples, sand = noise(26), noise(400)
    return function(u, v)
        local tile, x, y, edge = at(u, v)
        local face, ripple = ramp(0.6, 2.6, edge * 1200), ripples(u + tile.u, v + tile.v)
        local grey = (0.92 * tile.light + 0.005 * ripple) * face + (0.64 + 0.04 * sand(u, v)) * (1 - face)
        return grey, grey * 0.995, grey * 0.975,
            0.0014 * ramp(0, 6, edge * 1200)
                + face * (0.00022 * ripple + 0.006 * tile.tilt * x + 0.01 * tile.lean * y),
            0.85 - 0.75 * face
    end
end)

define("marble", 1.3, { colour = 512 }, function()
    local drift, folds, fade, specks = clouds(3), clouds(13), clouds(4), noise(200)
    return function(u, v)
        local bend, fold, strength = drift(u, v), folds(u, v), fade(u, v)
        local vein = abs(sin(pi * (2 * u + 3 * v + 0.4 * bend + 0.07 * fold)))
        local thread = abs(sin(pi * (5 * u - 2 * v + 0.8 * strength + 0.16 * fold)))
        local dark = (0.11 * ramp(0.08, 0, vein) + (0.08 + 0.06 * fold) * ramp(0.6, 0, vein))
                * ramp(-0.5, 0.6, strength)
            + 0.09 * ramp(0.11, 0, thread) * ramp(-0.3, 0.5, bend)
        local grey = 0.9 - dark + 0.016 * fold + 0.006 * specks(u, v)
        return grey, grey * 0.995, grey * 0.98 + 0.05 * dark, 0
    end
end)

-- Wood -----------------------------------------------------------------------------------------------

---@return table
local function plank()
    return {
        light = between(0.9, 1.07), red = between(-1, 1), heart = between(-0.6, 1.6),
        depth = between(0.015, 0.07), slant = between(-0.035, 0.035), rings = between(130, 240),
    }
end

---A plank is a slice through a trunk's rings, a little askew to them. The function that is returned says how
---dark the grain is, from about 0 to 1, given a point's metres along the plank and across it.
---@param metres number
---@param width number Of a plank
---@return fun(board: table, x: number, y: number): number
local function grain(metres, width)
    local wander, years = noise(floor(3 * metres), floor(14 * metres)), noise(64, 1)
    local streaks, pores = noise(floor(2 * metres), floor(55 * metres)),
        noise(floor(36 * metres), floor(380 * metres))
    return function(board, x, y)
        local u, v = x / metres + board.u, y / metres + board.v
        local across, deep = y - board.heart * width, board.depth + board.slant * x
        local age = (sqrt(across * across + deep * deep) + 0.0045 * wander(u, v)) * board.rings
        local season, pore = years(age / 170, 0), pores(u, v)
        local ring = (age + 0.8 * season) % 1
        local late = ramp(0.3, 0.85, ring) * ramp(1, 0.85, ring)
        return 0.3 + late * (0.33 + 0.3 * pore) + 0.17 * pore + 0.2 * streaks(u, v) + 0.17 * season
    end
end

---@param board table
---@param dark number
---@return number, number, number
local function oak_colour(board, dark)
    local light = board.light
    return (0.76 - 0.17 * dark) * light, (0.63 - 0.008 * board.red - 0.18 * dark) * light,
        (0.485 - 0.015 * board.red - 0.18 * dark) * light
end

define("oak", 2.4, { colour = 1024, normal = 512, rough = 512 }, function()
    local at = courses(15, function(row)
        local start = row * 0.382 + between(-0.06, 0.06)
        return { start, start + between(0.38, 0.62) }
    end, plank)
    local dark_at, wear = grain(2.4, 0.16), clouds(7)
    return function(u, v)
        local board, x, y, edge = at(u, v)
        local dark, face = dark_at(board, x * 2.4, y * 2.4), ramp(0, 2.6, edge * 2400)
        local r, g, b = oak_colour(board, dark + 1.1 * (1 - face))
        local cup = (y * 15 - 0.5) ^ 2
        return r, g, b, 0.0008 * ramp(0, 6, edge * 2400) - 0.00008 * dark + 0.0005 * cup * board.red,
            0.33 + 0.12 * dark + 0.04 * wear(u, v) + 0.025 * board.red + 0.3 * (1 - face)
    end
end)

define("wood", 1, { colour = 512 }, function()
    local at = courses(8, function() return { 0 } end, plank)
    local dark_at = grain(1, 0.125)
    return function(u, v)
        local board, x, y = at(u, v)
        local dark, seam = dark_at(board, x, y), ramp(0.7, 1, x)
        dark = dark + (dark_at(board, x - 1, y) - dark) * seam -- so that it has no joints
        local r, g, b = oak_colour({ light = 0.7 + 0.28 * board.light, red = board.red }, dark)
        return r, g, b, 0
    end
end)

define("bark", 0.6, { colour = 256, normal = 256 }, function()
    local furrows, scales, moss = clouds(13, 2), clouds(20, 14), noise(4)
    return function(u, v)
        local ridge, scale = ramp(0, 0.4, abs(furrows(u, v))), scales(u, v)
        local grey = 0.22 + 0.2 * ridge + 0.06 * scale
        return grey, grey * (0.9 + 0.03 * moss(u, v)), grey * 0.76, 0.007 * ridge + 0.002 * scale
    end
end)

-- The garden -----------------------------------------------------------------------------------------

define("grass", 1.3, { colour = 512, normal = 512 }, function()
    local stamp, paint = heap(512, { 0.2, 0.22, 0.1, 0, 1 })
    local tufts, lean = noise(22), noise(13)
    for _ = 1, 60000 do
        local x, y = between(0, 512), between(0, 512)
        local tuft, angle = tufts(x / 512, y / 512), 3 * lean(x / 512, y / 512) + between(-2, 2)
        local dry = random() < 0.07 - 0.05 * tuft and between(0.5, 1) or 0.25 * random()
        local length, light, curl = random(6, 15), between(0.78, 1.18), between(-0.06, 0.06)
        for step = 1, length do
            local share = step / length
            local shade = light * (0.68 + 0.4 * share)
            x, y, angle = x + cos(angle), y + sin(angle), angle + curl
            stamp(x, y, (0.39 + 0.26 * dry) * shade, (0.485 + 0.1 * dry) * shade, (0.24 + 0.12 * dry) * shade,
                0.002 * share * light * (1 + 0.3 * tuft))
        end
    end
    return paint
end)

define("gravel", 0.7, { colour = 256, normal = 256 }, function()
    local stamp, paint = heap(256, { 0.25, 0.22, 0.18, 0, 1 })
    for _ = 1, 4200 do
        local x, y, angle, base = between(0, 256), between(0, 256), between(0, pi), 0.004 * random()
        local long, short, grey, warmth = between(2.6, 5.5), between(2, 3.4), between(0.48, 0.78), random()
        for j = -6, 6 do
            for i = -6, 6 do
                local rest = 1 - ((i * cos(angle) + j * sin(angle)) / long) ^ 2
                    - ((j * cos(angle) - i * sin(angle)) / short) ^ 2
                if rest > 0 then
                    local light = grey * (0.62 + 0.25 * sqrt(rest) + 40 * base)
                    stamp(x + i, y + j, light, light * (0.98 - 0.07 * warmth), light * (0.95 - 0.2 * warmth),
                        base + 0.004 * sqrt(rest))
                end
            end
        end
    end
    return paint
end)

-- A spray of leaves, on a twig that grows from the middle of the foot.
define("leaves", 1, { cutout = 256 }, function()
    local stamp, paint = heap(256, { 0.3, 0.42, 0.17, 0, 0 })
    local function leaf(x, y, angle)
        local length, light, yellow, level = between(15, 22), between(0.8, 1.2), random(), between(1, 2)
        local width = length * between(0.2, 0.32)
        for along = 0, length, 0.5 do
            local reach = width * sin(pi * (along / length) ^ 0.8)
            for across = -reach, reach, 0.5 do
                local shade = light * (abs(across) < 0.4 and 1.15 or across < 0 and 0.92 or 1.03)
                local px, py = x + along * cos(angle) - across * sin(angle),
                    y + along * sin(angle) + across * cos(angle)
                stamp(px, py, (0.35 + 0.11 * yellow) * shade, (0.48 + 0.05 * yellow) * shade, 0.24 * shade,
                    level)
            end
        end
    end
    local function twig(x, y, angle, length, is_main)
        local side, curl = 1, between(-0.003, 0.003)
        for step = 1, length do
            x, y, angle = x + cos(angle), y + sin(angle), angle + curl
            if min(x, y, 256 - x) < 26 or y > 228 and not is_main then
                break
            end
            stamp(x, y, 0.3, 0.25, 0.17, 0.5)
            if is_main and step % 17 == 0 and step > 30 then
                side = -side
                twig(x, y, angle + side * between(0.7, 1.2), floor(between(0.4, 0.6) * (length - step)) + 25,
                    false)
            elseif step % 6 == 0 and (not is_main or step > 150) then
                side = -side
                leaf(x, y, angle + side * between(0.5, 1.3))
            end
        end
        leaf(x, y, angle)
    end
    twig(128, 255, -pi / 2, 225, true)
    return paint
end)

define("water", 2, { normal = 256 }, function()
    local swell, ripples = clouds(4, 6), noise(19, 27)
    return function(u, v)
        local height = swell(u, v)
        return 1, 1, 1, 0.008 * height + 0.0015 * ripples(u + 0.02 * height, v + 0.03 * height)
    end
end)

-- Furnishings ----------------------------------------------------------------------------------------

define("fabric", 0.2, { colour = 256, normal = 256 }, function()
    local warp, weft, fluff = noise(64, 7), noise(7, 64), noise(170)
    return function(u, v)
        local x, y = u * 64, v * 64
        local warp_is_over = (floor(x) + floor(y)) % 2 == 0
        local slub = warp_is_over and warp(floor(x) / 64, v) or weft(u, floor(y) / 64)
        local across, along = sin(pi * ((warp_is_over and x or y) % 1)),
            sin(pi * ((warp_is_over and y or x) % 1))
        local height = across * (0.6 + 0.4 * along) * (1 + 0.25 * slub)
        local grey = 0.82 + 0.11 * height + 0.03 * slub + 0.03 * fluff(u, v)
        return grey, grey, grey, 0.0005 * height
    end
end)

define("steel", 0.3, { rough = 256 }, function()
    local brushing, smudges = noise(3, 200), clouds(3)
    return function(u, v) return 1, 1, 1, 0, 0.34 + 0.07 * brushing(u, v) + 0.025 * smudges(u, v) end
end)

-- Drawing one ----------------------------------------------------------------------------------------

---@param x number
---@return number
local function clamped(x)
    return min(max(x, 0), 1)
end

---@param map table
---@return fun(x: integer, y: integer): ...
local function pixels_of(map)
    math.randomseed(1)
    local paint, size, heights = map.prepare(), map.size, {}
    local function height_at(x, y)
        local i = y % size * size + x % size + 1
        heights[i] = heights[i] or select(4, paint((x % size + 0.5) / size, (y % size + 0.5) / size))
        return heights[i] * size / map.metres / 2
    end
    return function(x, y)
        if map.kind == "normal" then
            local right, up = height_at(x - 1, y) - height_at(x + 1, y),
                height_at(x, y + 1) - height_at(x, y - 1)
            local half = 0.5 / sqrt(right * right + up * up + 1)
            return 0.5 + right * half, 0.5 + up * half, 0.5 + half
        end
        local r, g, b, _, last = paint((x + 0.5) / size, (y + 0.5) / size)
        if map.kind == "rough" then
            return clamped(last --[[@as number]])
        end
        return clamped(r), clamped(g), clamped(b), map.kind == "cutout" and last or 1
    end
end

local chosen = maps[diorama.settings.map or ""]
if chosen then
    local texture = diorama.texture(chosen.size, chosen.size, pixels_of(chosen))
    function diorama.draw(hud) hud:image(texture, 0, 0) end
else
    for name, map in pairs(maps) do
        print(name, map.size, map.kind)
    end
end
