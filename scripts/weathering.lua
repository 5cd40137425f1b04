-- Ages the showcase's buildings, and gives its sky some clouds.

-- No two stones or tiles are alike. These are the names of groups that `repeat` made.
local SPREADS = { stones = 0.16, tiles = 0.4, kerb = 0.15, sides = 0.15, ends = 0.15 }
for _, group in ipairs(scene:nodes "group") do
    local spread, colour = SPREADS[group.name], group.name == "tiles" and vec3(0.92, 0.76, 0.66) or vec3(1)
    for _, piece in ipairs(spread and group:children() or {}) do
        piece.tint = colour * (1 - spread * math.random(0, 4) / 4)
    end
end

---@param x number
---@param y number
---@return number share From 0 to 1
local function wisps(x, y)
    local sum = 0
    for octave = 1, 5 do
        sum = sum + diorama.noise(x * 2 ^ octave, y * 2 ^ octave, nil, octave) / 1.7 ^ octave
    end
    return sum / 1.33
end

-- Rain runs down from ledges, and damp rises from the ground. A stain is a dark sheet that fades away.
scene:get("stains").image = diorama.texture(512, 64, function(x, y)
    local reach = 1.6 * wisps(x / 24, y / 160) - 0.35
    local within = math.min(1, x / 8, (511 - x) / 8)
    return 0.1, 0.09, 0.07, within * diorama.ease("in", 1 - y / 64 / math.max(reach, 0.1))
end)

scene:get("clouds").image = diorama.texture(256, 256, function(x, y)
    local u, v = x / 128 - 1, y / 128 - 1
    local cloud = diorama.ease("smooth", 3 * wisps(3 * u + wisps(u, v), 4 * v + u) - 1.45)
    return 1, 1, 1, cloud * diorama.ease("smooth", 3 - 3 * math.sqrt(u * u + v * v))
end)
