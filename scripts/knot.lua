-- Builds a mesh: a tube swept along a trefoil knot.

local sin, cos = math.sin, math.cos
local RINGS, SIDES, THICKNESS = 120, 14, 0.15

---@param share number How far along the knot, from 0 to 1
---@return vec3
local function curve(share)
    local t = 2 * math.pi * share
    return vec3(sin(t) + 2 * sin(2 * t), cos(t) - 2 * cos(2 * t), -1.2 * sin(3 * t)) * 0.3
end

---@param ring integer
---@param side integer
---@return integer
local function vertex(ring, side)
    return ring % RINGS * SIDES + side % SIDES + 1
end

local positions, normals, faces = {}, {}, {}
for ring = 0, RINGS - 1 do
    local centre = curve(ring / RINGS)
    local along = curve((ring + 0.01) / RINGS) - centre
    local outward = along:cross({ 0, 0, 1 }):normalized()
    for side = 0, SIDES - 1 do
        local normal = outward:rotated(along, 360 * side / SIDES)
        local here = vertex(ring, side)
        positions[here], normals[here] = centre + normal * THICKNESS, normal
        faces[here] = { here, vertex(ring, side + 1), vertex(ring + 1, side + 1), vertex(ring + 1, side) }
    end
end
return diorama.mesh { positions = positions, normals = normals, faces = faces }
