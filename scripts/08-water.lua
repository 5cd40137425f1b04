-- Tutorial 8: moves ten thousand vertices in every frame. Their normals follow by themselves.

---@param x number
---@param z number
---@param time number
---@return number
local function height(x, z, time)
    return 0.2 * math.sin(0.9 * x + 0.7 * z + 1.6 * time) + 0.12 * math.sin(2.1 * z - 0.8 * x + 2.3 * time)
        + 0.04 * math.sin(3.7 * x + 2.9 * z - 3 * time)
end

local sea, buoy = diorama.grid(100, 100, 40, 24), scene:get "buoy"
scene:add(sea, { colour = "#0a5a80", phong = true, specular = { 0.8, 0.8, 0.7 }, shininess = 90 })

function diorama.update(_, time)
    sea:deform(function(x, _, z) return x, height(x, z - 7, time), z - 7 end)

    -- The buoy rides the same function, and leans with its slope.
    local y = height(0, 0, time)
    buoy.y = y
    buoy.rotation = { (y - height(0, 1, time)) * 45, 0, (height(1, 0, time) - y) * 45 }
end
