-- Paints every texture in assets/. Run by itself, it lists them, and shows the n-th at second n.
-- The low rate spares painting all the frames before it:
--     diorama render scripts/textures.lua --time 1 --fps 0.01 --size 256x256 -o paving.png
-- `./dev redraw` does that for them all.

local abs, floor, min, max = math.abs, math.floor, math.min, math.max
local sin, cos, pi = math.sin, math.cos, math.pi

---@alias Pattern fun(u: number, v: number): vec3 The colour at a point, from (0, 0) at the top left to (1, 1)

---@type { name: string, width: integer, height: integer, paint: Pattern }[]
local textures = {}

---@param name string
---@param width integer
---@param height integer
---@param paint Pattern
local function define(name, width, height, paint)
    textures[#textures + 1] = { name = name, width = width, height = height, paint = paint }
    print(#textures, name, width .. "x" .. height)
end

---Rises smoothly from 0 to 1 as x goes from `low` to `high`.
---@param low number
---@param high number
---@param x number
---@return number
local function ramp(low, high, x)
    return diorama.ease("smooth", (x - low) / (high - low))
end

---Four octaves of noise, from 0 to 1, that tile with the image.
---@param u number
---@param v number
---@param bumps integer How many there are across the image in the coarsest octave
---@return number
local function grain(u, v, bumps)
    local sum = 0
    for octave = 0, 3 do
        local period = bumps << octave
        sum = sum + diorama.noise(u * period, v * period, period, octave) / (1 << octave)
    end
    return sum / 1.875
end

---A number from 0 to 1 that is always the same for the same two whole numbers.
---@param a number
---@param b number
---@return number
local function chance(a, b)
    return sin(a * 12.9898 + b * 78.233 + 1) * 437.585 % 1
end

---@param u number
---@param v number
---@return number distance From the middle of the image, where 1 is the middle of an edge
local function from_middle(u, v)
    return vec3(2 * u - 1, 2 * v - 1, 0):length()
end

-- Building materials ---------------------------------------------------------------------------------

---Courses of blocks, each of its own shade, with a light upper edge and a dark lower one.
---@param columns integer
---@param rows integer
---@param dark vec3
---@param light vec3
---@param mortar vec3
---@return Pattern
local function masonry(columns, rows, dark, light, mortar)
    return function(u, v)
        local row = floor(v * rows)
        local x, y = u * columns + row % 2 / 2 + chance(row, 7) * 0.2, v * rows
        local across, down = (0.5 - abs(x % 1 - 0.5)) / columns, (0.5 - abs(y % 1 - 0.5)) / rows
        local edge = min(across, down) + (grain(u, v, 16) - 0.5) * 0.008
        local block = dark:lerp(light, 0.6 * chance(floor(x) % columns, row) + 0.4 * grain(u, v, 4))
        local bevel = (1 - ramp(0.004, 0.016, edge)) * (y % 1 < 0.5 and 0.07 or -0.1)
        return mortar:lerp(block * (0.86 + 0.28 * grain(u, v, 16) + bevel), ramp(0, 0.006, edge))
    end
end

local MORTAR = vec3(0.33, 0.3, 0.25)
define("paving", 256, 256, masonry(3, 4, vec3(0.55, 0.5, 0.45), vec3(0.84, 0.78, 0.66), MORTAR))
define("brick", 256, 256, masonry(4, 12, vec3(0.48, 0.3, 0.22), vec3(0.78, 0.56, 0.4), MORTAR))

---@param colour vec3
---@return Pattern
local function plaster(colour)
    return function(u, v) return colour * (0.8 + 0.14 * grain(u, v, 4) + 0.14 * grain(u, v, 16)) end
end

define("plaster", 128, 128, plaster(vec3(0.95, 0.92, 0.84)))

define("marble", 256, 256, function(u, v)
    local a, b = (u + v) * 2, (u - v) * 2
    local vein = 1 - ramp(0, 0.05, abs(grain(u, v, 4) - 0.5))
    local pale = ramp(-0.04, 0.04, sin(a * pi) * sin(b * pi))
    return vec3(0.17, 0.19, 0.22):lerp(vec3(0.62, 0.58, 0.52), pale):lerp(vec3(0.4), vein * 0.25)
end)

define("door", 128, 128, function(u, v)
    local plank, x = floor(u * 5), u * 5 % 1
    local fibre = diorama.noise(u * 64, v * 2, 64) * 0.3 + chance(plank, 3) * 0.2
    local wood = vec3(0.12, 0.36, 0.42) * (0.75 + fibre) * (0.45 + 0.55 * ramp(0, 0.1, min(x, 1 - x)))
    local stud = ramp(0.14, 0.08, vec3(x - 0.5, v * 5 - 2.5, 0):length())
    local strap = vec3(0.14, 0.12, 0.11):lerp(vec3(0.95, 0.7, 0.3), stud)
    return wood:lerp(strap, ramp(0.05, 0.04, abs(v - 0.5)))
end)

---A scatter of oval leaves on black, which `blend key` turns to holes.
---@param palette vec3[]
---@param radius number Leaves thin out and end this far from the middle
---@return Pattern
local function foliage(palette, radius)
    local cells = 12
    return function(u, v)
        for layer = 0, 2 do
            local x, y = (u * cells + layer * 0.37) % cells, (v * cells + layer * 0.61) % cells
            local pick = chance(floor(x) + layer * cells, floor(y))
            local at = vec3(x % 1 - 0.5, y % 1 - 0.5, 0):rotated({ 0, 0, 1 }, pick * 3600)
            local reach = from_middle(u + (0.5 - x % 1) / cells, v + (0.5 - y % 1) / cells) / radius
            if (at.x / 0.48) ^ 2 + (at.y / 0.28) ^ 2 < 1 and reach < 1 - 0.6 * (pick * 50 % 1) then
                return palette[floor(pick * #palette) + 1] * (1 - 0.2 * layer + 0.3 * at.x)
            end
        end
        return vec3()
    end
end

local LEAF, SHOOT = vec3(0.16, 0.33, 0.14), vec3(0.34, 0.5, 0.18)
local PETALS = { vec3(0.92, 0.18, 0.5), vec3(1, 0.45, 0.66), vec3(0.76, 0.12, 0.46), SHOOT, LEAF }
define("blossom", 128, 128, foliage(PETALS, 1))

define("moon", 128, 128, function(u, v)
    local shade = 0.4 + 0.3 * grain(u, v, 4)
    for n = 1, 14 do
        local offset = vec3((u - chance(n, 1)) % 1 - 0.5, (v - chance(n, 2)) % 1 - 0.5, 0) * (n + 6)
        -- A crater is dark on the side toward the sun, and bright on the other.
        shade = shade + 0.25 * offset.x * ramp(1.1, 0.8, offset:length())
    end
    return vec3(shade, shade, shade * 1.05)
end)

-- Glass and light ------------------------------------------------------------------------------------

local RUBY, AMBER, GOLD = vec3(0.92, 0.17, 0.18), vec3(1, 0.62, 0.18), vec3(1, 0.92, 0.6)
local COBALT, AZURE, JADE = vec3(0.2, 0.36, 0.92), vec3(0.42, 0.72, 1), vec3(0.25, 0.75, 0.48)

---Leaded glass, cut into small pieces that each have a shade of their own. The lead is black, which
---`blend key` and `blend add` both leave out.
---@param colour vec3
---@param lead number The distance to the nearest strip of lead in the design, in widths of a strip
---@param x number In pieces
---@param y number
---@return vec3
local function leaded(colour, lead, x, y)
    local nearest, second, piece = math.huge, math.huge, 0
    for i = floor(x) - 1, floor(x) + 1 do
        for j = floor(y) - 1, floor(y) + 1 do
            local distance = ((i + chance(i, j) - x) ^ 2 + (j + chance(j, i) - y) ^ 2) ^ 0.5
            second = min(second, max(nearest, distance))
            if distance < nearest then nearest, piece = distance, chance(i + j, i + colour.r) end
        end
    end
    lead = min(lead, (second - nearest) * 11)
    local shade = 0.58 + 0.14 * ramp(0, 3, lead) + 0.2 * (piece * 7 % 1) + 0.08 * diorama.noise(x * 3, y * 9)
    return colour:lerp(vec3(0.95, 0.95, 0.85), 0.55 * piece ^ 3) * (ramp(0.3, 0.9, lead) * shade)
end

---Circles of glass laid one over another, the first on top.
---@param circles [number, number, number, vec3][] The x, y, radius and colour of each
---@param x number
---@param y number
---@return vec3? colour Of the top circle at the point, if there is one
---@return number edge The distance to the nearest rim that shows
local function roundels(circles, x, y)
    local edge = math.huge
    for _, circle in ipairs(circles) do
        local outside = vec3(x - circle[1], y - circle[2], 0):length() - circle[3]
        edge = min(edge, abs(outside))
        if outside < 0 then return circle[4], edge end
    end
    return nil, edge
end

local ROSE = {
    { 0, 0, 0.09, GOLD }, { 0.13, 0, 0.07, AMBER }, { 0, 0, 0.24, RUBY }, { 0.74, 0, 0.06, GOLD },
    { 0.74, 0, 0.12, RUBY }, { 0.74, 0, 0.17, AMBER }, { 0.5, 0, 0.05, GOLD }, { 0.33, 0, 0.06, JADE },
    { 0.5, 0, 0.115, AZURE }, { 0.85, 0.228, 0.055, JADE }, { 0, 0, 0.6, COBALT }, { 0, 0, 0.94, COBALT },
    { 0, 0, 1, GOLD },
}

define("rose", 384, 384, function(u, v)
    -- One twenty-fourth of the window is drawn, and mirrored round as in a kaleidoscope.
    local radius, angle = from_middle(u, v), abs(math.atan(v - 0.5, u - 0.5) % (pi / 6) - pi / 12)
    local colour, edge = roundels(ROSE, radius * cos(angle), radius * sin(angle))
    local spoke = colour == COBALT and (pi / 12 - angle) * radius or 1
    return leaded(colour or vec3(), min(edge, spoke) / 0.012, u * 20, v * 20)
end)

local LANCET = {
    { 0, 0, 0.07, GOLD }, { 0.13, 0, 0.09, RUBY }, { 0, 0.13, 0.09, RUBY }, { 0, 0, 0.27, GOLD },
    { 0, 0, 0.34, AMBER }, { 0, 0.5, 0.11, JADE },
}

define("lancet", 256, 640, function(u, v)
    local x, y = abs(u - 0.5), v * 2.5
    local rim = 0.5 - vec3(x, max(0.5 - y, y - 2.5, 0), 0):length()
    local border = min(rim, 2.5 - y)
    if border < 0.09 then
        local lead = min(border, 0.09 - border, (0.5 - abs(y * 4 % 1 - 0.5)) / 4)
        return leaded(y * 2 % 1 < 0.5 and RUBY or GOLD, lead / 0.011, u * 11, y * 11)
    end
    local colour, edge = roundels(LANCET, x, abs((y - 0.1) % 0.78 - 0.39) * 1.1)
    if not colour then
        local a, b = (x + y) * 5, (x - y) * 5
        colour = chance(floor(a), floor(b)) < 0.4 and AZURE or COBALT
        edge = min(edge, (0.5 - max(abs(a % 1 - 0.5), abs(b % 1 - 0.5))) / 5)
    end
    return leaded(colour, min(edge, border - 0.09) / 0.011, u * 11, y * 11)
end)

define("glow", 64, 64, function(u, v)
    return vec3(max(0, 1 - from_middle(u, v)) ^ 2.5)
end)

-- The evening sky ------------------------------------------------------------------------------------

local SUN = vec3(-0.7, 0.3, 0.55):normalized()

---The sky's lower half mirrors the upper, since it is only ever seen in water.
---@param direction vec3
---@return vec3
local function sky(direction)
    local ray = vec3(direction.x, abs(direction.y), direction.z):normalized()
    local colour = vec3(1, 0.76, 0.56):lerp(vec3(0.56, 0.62, 0.8), ramp(0, 0.42, ray.y))
    colour = colour:lerp(vec3(0.17, 0.31, 0.62), ramp(0.2, 0.8, ray.y))
    local x, z = ray.x / (ray.y + 0.15) / 24, ray.z / (ray.y + 0.15) / 14
    local cloud = grain(x + 0.31, z + 0.12, 24)
    local lit = ramp(-0.08, 0.08, cloud - grain(x + 0.305, z + 0.125, 24))
    local vapour = vec3(0.72, 0.6, 0.68):lerp(vec3(1, 0.84, 0.7), lit)
    colour = colour:lerp(vapour, ramp(0.48, 0.72, cloud) * ramp(0.57, 0.42, ray.y))
    return colour + vec3(0.5, 0.35, 0.15) * max(0, ray:dot(SUN)) ^ 12 * ramp(0.57, 0.3, ray.y)
end

-- What a mirror ball in the court would show: sky, a band of arches, and the ground.
define("mirror_ball", 128, 128, function(u, v)
    local normal = vec3(2 * u - 1, 1 - 2 * v, max(0, 1 - from_middle(u, v) ^ 2) ^ 0.5)
    local ray = normal * (2 * normal.z) - vec3(0, 0, 1)
    local arch = ramp(0.02, -0.02, ray.y + 0.1 - 0.25 * abs(sin(math.atan(ray.x, ray.z) * 5)) ^ 0.5)
    local wall = vec3(1, 0.78, 0.5):lerp(vec3(0.1, 0.07, 0.08), arch)
    local ground = vec3(0.04, 0.12, 0.16):lerp(vec3(0.5, 0.62, 0.7), ramp(-0.3, -1, ray.y))
    return ground:lerp(wall, ramp(-0.25, -0.2, ray.y)):lerp(sky(ray) * 1.3, ramp(0.24, 0.28, ray.y))
end)

function diorama.draw(hud)
    local chosen = textures[max(1, floor(diorama.time() + 0.5))] or textures[1]
    local width, height = chosen.width, chosen.height
    -- Fewer shades make a smaller file, and only smooth gradients miss them.
    local levels = chosen.name == "glow" and 255 or 51
    hud:image(diorama.texture(width, height, function(x, y)
        local colour = chosen.paint((x + 0.5) / width, (y + 0.5) / height) * levels
        return floor(colour.r + 0.5) / levels, floor(colour.g + 0.5) / levels, floor(colour.b + 0.5) / levels
    end), 0, 0)
end
