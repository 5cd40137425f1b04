-- Plants the showcase's garden. A plant is a mesh of single leaves, which grow in tufts.

local random, sin, cos, pi = math.random, math.sin, math.cos, math.pi
local UP, SHADE = vec3(0, 1, 0), vec3(0.12, 0.16, 0.08)
local GREENS = { vec3(0.31, 0.38, 0.2), vec3(0.39, 0.45, 0.22), vec3(0.25, 0.33, 0.19) }

---@class Species
---@field length number Of a leaf
---@field width number
---@field upright number How strongly the leaves point up
---@field radius number Of a tuft
---@field leaves integer In a tuft
---@field colours vec3[] Each tuft takes one

---@type table<string, Species>
local SPECIES = {
    box = { length = 0.04, width = 0.024, upright = 0.5, radius = 0.06, leaves = 16, colours = GREENS },
    broad = { length = 0.08, width = 0.045, upright = -0.3, radius = 0.16, leaves = 34, colours = GREENS },
    cypress = { length = 0.2, width = 0.06, upright = 2, radius = 0.2, leaves = 26,
        colours = { vec3(0.2, 0.26, 0.16), vec3(0.28, 0.33, 0.18) } },
    blossom = { length = 0.05, width = 0.04, upright = 0, radius = 0.13, leaves = 44,
        colours = { vec3(0.7, 0.26, 0.47), vec3(0.8, 0.38, 0.56), vec3(0.6, 0.2, 0.4) } },
    stalks = { length = 0.2, width = 0.01, upright = 2, radius = 0.08, leaves = 22,
        colours = { vec3(0.44, 0.5, 0.37), vec3(0.36, 0.43, 0.3) } },
    lavender = { length = 0.06, width = 0.013, upright = 4, radius = 0.1, leaves = 12,
        colours = { vec3(0.44, 0.38, 0.58), vec3(0.54, 0.48, 0.66) } },
    lily = { length = 0.075, width = 0.03, upright = 1.1, radius = 0.01, leaves = 40,
        colours = { vec3(0.86) } },
}

---@return vec3 direction Any, of length 1
local function anywhere()
    return vec3(random() - 0.5, random() - 0.5, random() - 0.5):normalized()
end

---@param name string A species
---@param tufts integer
---@param place fun(): vec3 Gives the middle of a tuft
---@return Mesh
local function plant(name, tufts, place)
    local species, positions, colours, quads = SPECIES[name], {}, {}, {}
    for _ = 1, tufts do
        local middle, colour = place(), species.colours[random(#species.colours)]
        for _ = 1, species.leaves do
            local outward, depth = anywhere(), random() ^ 0.5
            local along = (outward + anywhere() + UP * species.upright):normalized() * species.length
            local across = along:cross(anywhere() + outward + UP):normalized() * species.width / 2
            local stem = middle + outward * species.radius * depth
            local widest, shade = stem + along * 0.45, colour * (0.6 + 0.55 * depth * random() ^ 0.3)
            for _, corner in ipairs { stem, widest + across, stem + along, widest - across } do
                local n = #quads + 1
                positions[n], colours[n], quads[n] = corner, shade, n
            end
        end
    end
    return diorama.mesh { positions = positions, colours = colours, quads = quads }
end

local garden = scene:add_group { rough = 0.55, solid = false }

---@param what Mesh|string
---@param position Vector
---@param fields? table
---@return Node
local function add(what, position, fields)
    return scene:add(what, fields):set { parent = garden, position = position }
end

---@param scale number
---@return table
local function turned(scale)
    return { scale = scale, rotation = { 0, 360 * random(), 0 } }
end

-- Clipped box and lavender, along each side of the pool
local hedge = plant("box", 800, function()
    local turn = (random() - 0.5) * pi * 1.25
    local x, y = sin(turn), cos(turn)
    local reach = (0.2 + 0.05 * random() ^ 3) / (x ^ 4 + y ^ 4) ^ 0.25
    return vec3(x * reach, 0.2 + y * reach, 1.5 * random())
end)
local stalks = plant("stalks", 60, function() return anywhere() * 0.3 + UP * 0.22 end)
local spikes = plant("lavender", 55, function()
    return (anywhere() + UP * 0.9):normalized() * 0.45 + UP * 0.22
end)
for side = -1, 1, 2 do
    add(hedge, { 3.2 * side, 0, 3.6 }):replicate(7, { 0, 0, 1.5 })
    add(hedge, { 3.2 * side - 0.2, 0, 14 }, { rotation = { 0, 90, 0 }, scale = { 1, 1, 0.27 } })
    add("box", { 3.2 * side, 0.18, 8.85 }, { scale = { 0.34, 0.38, 10.3 }, colour = SHADE })
    for z = 2.8, 15.4, 0.8 do
        add(spikes, vec3()).parent =
            add(stalks, { (3.9 + 0.3 * random()) * side, 0, z }, turned(0.7 + 0.55 * random()))
    end
end

-- Cypresses, beyond the walls
local cypress = plant("cypress", 620, function()
    local share = random() ^ 0.8
    local radius = sin(pi * share ^ 0.6) ^ 0.8 * (0.6 + 0.45 * random())
    return vec3(radius, 11 * share, 0):rotated(UP, 360 * random())
end)
for _, at in ipairs { { -5.3, -13, 1.35 }, { -7.2, -11.5, 1.1 }, { -9.6, -14, 1.25 }, { 11, -3, 1 } } do
    local tree = add(cypress, { at[1], 0, at[2] }, turned(at[3]))
    local core = { 0.3, 0, 0.6, 3.5, 0.4, 7.5, 0, 10.3 }
    scene:add("lathe", { parent = tree, outline = core, sides = 8, colour = SHADE })
end

-- Orange trees, in the tubs
local crown = plant("broad", 100, function() return anywhere() * 0.5 * random() ^ 0.4 end)
for _, tub in ipairs(scene:get("tubs"):children()) do
    local middle = tub.world_position + UP * 1.75
    add(crown, middle, turned(1))
    add("tube", middle, { path = { 0, -1.3, 0, 0.02, -0.7, 0.01, -0.02, 0, 0 }, radius = 0.03 }):use "bark"
    for _ = 1, 18 do
        add("sphere", middle + anywhere() * 0.58, { scale = 0.07, colour = "#e88a20" })
    end
end

-- Bougainvillea climbs the stone, and spills along the eaves.
for _, points in ipairs {
    { { 4.62, 2, 8.02 }, { 4.55, 3.1, 8.1 }, { 4.35, 3.55, 7 }, { 4.35, 3.5, 4.6 } },
    { { 4.6, 2.6, 8 }, { 4.35, 3.5, 8.7 }, { 4.4, 3.6, 10 } },
    { { -3.9, 1.2, 0.1 }, { -4, 3, 0.2 }, { -3.9, 4.7, 0.2 }, { -5.4, 5.3, 0.3 } },
} do
    local stem = diorama.path(points)
    local function place()
        local point = stem:point(stem.length * random() ^ 0.7)
        return point + anywhere() * 0.42 * random() - UP * 0.9 * random() ^ 5
    end
    add(plant("broad", math.floor(stem.length * 24), place), vec3())
    add(plant("blossom", math.floor(stem.length * 19), place), vec3())
    table.insert(points, 1, { points[1][1], 0, points[1][3] + 0.1 })
    add("tube", vec3(), { path = points, smooth = true, radius = 0.035, taper = 0.3 }):use "bark"
end

-- Water lilies
local pad = { { 0, 0 } }
for turn = 0.15, 6.2, 0.4 do
    pad[#pad + 1] = { sin(turn), cos(turn) }
end
local flowers = plant("lily", 2, function() return vec3(0.5 * random() - 0.25, 0.015, random() - 0.5) end)
for _, raft in ipairs { vec3(-1.2, 0.03, 10.6), vec3(1.25, 0.03, 8.6), vec3(-1.3, 0.03, 5.2) } do
    add(flowers, raft, turned(1))
    for n = 1, 16 do
        local offset = vec3(0.12 * n ^ 0.5, n / 4000, 0):rotated(UP, 137.5 * n) * vec3(1, 1, 1.6)
        local colour = GREENS[random(3)] + vec3(0.06, 0.04, 0)
        add("extrude", raft + offset, { outline = pad, height = 0.03, colour = colour })
            :set(turned(0.06 + 0.08 * random()))
    end
end
