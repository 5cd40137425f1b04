-- Makes models/keeper.scn walk. The pose follows from the distance covered, so the feet keep pace with
-- the ground at any speed.

local STRIDE = 1.15 -- metres for two steps

---@param limb Node
---@param swing number Degrees forward
---@param bend number Degrees at the knee or elbow
local function pose_limb(limb, swing, bend)
    limb.rotation = { swing, 0, limb.rotation.z }
    limb:get("joint").rotation = { bend, 0, 0 }
end

---@param keeper Node
---@param distance number Metres walked so far
---@param effort number From 0, standing, to 1, in full stride
return function(keeper, distance, effort)
    local phase = distance / STRIDE * 2 * math.pi
    local swing, lift = math.sin(phase) * effort, math.cos(phase) * effort
    -- A knee bends only while its leg swings forward.
    pose_limb(keeper:get "left_leg", 24 * swing + 10 * effort, -45 * math.max(0, lift) - 8 * effort)
    pose_limb(keeper:get "right_leg", -24 * swing + 10 * effort, -45 * math.max(0, -lift) - 8 * effort)
    pose_limb(keeper:get "left_arm", -25 * swing, 25)
    pose_limb(keeper:get "right_arm", 60, 35)
    keeper:get("body"):set { y = 0.76 - 0.04 * swing * swing, rotation = { -3 * effort, 4 * swing, 0 } }
    keeper:get("lantern").rotation = { 9 * lift, 0, 5 * swing }
    keeper:get("key").rotation = { 0, 0, distance * 150 }
end
