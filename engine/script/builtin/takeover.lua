-- A script given with --script takes the camera from the scene's own by moving it. Their moves then go to a
-- stand-in, so that they take as long as ever, and all else that those scripts do happens on time.
---@type table, table
local core, globals = ...

local Node = core.members.Node
local PLACES = { move_to = true, follow = true, walk_to = true, orbit = true }

local taken, stand_in = nil, nil ---@type Node?, Node?
local left_at = {} -- the camera's fields, as the scene's moves would have left them
local taker = nil ---@type Job?
local is_sole = false -- it has turned the controls off, as a recording does, so nothing else may interfere

---@param camera Node
---@return table
local function pose_of(camera)
    return { position = camera.position, rotation = camera.rotation, fov = camera.fov }
end

---A camera that has not moved is left alone, so that it keeps its target.
---@param camera Node
---@param pose table
local function put_back(camera, pose)
    if camera.position ~= pose.position or camera.rotation ~= pose.rotation or camera.fov ~= pose.fov then
        camera:set(pose)
    end
end

---@param camera Node
local function take(camera)
    local pose = pose_of(camera)
    for _, motion in ipairs(core.motions_of(camera)) do
        if not motion.over and motion.job.origin == "scene" then
            motion.pose(motion.duration < math.huge and motion.duration or 0)
            core.mute(motion)
            motion.job.background = true
        end
    end
    taken, stand_in, left_at = camera, nil, pose_of(camera)
    left_at.parent = camera.parent
    put_back(camera, pose)
end

---What a move should act on.
---@param subject any
---@param places boolean the move says where the subject is to be
---@return any
local function subject_for(subject, places)
    local job = core.current_job()
    if not (job and job.origin and (taken or job.origin == "extra")) then
        return subject
    elseif core.class_of(subject) ~= "Node" or not subject.exists or subject.kind ~= "camera" then
        return subject
    elseif job.origin == "scene" then
        job.background = job.background or subject == taken or is_sole
        if subject == taken and not stand_in then
            local in_use = scene.camera
            stand_in = scene:add_camera(left_at)
            scene.camera = in_use -- the first that is added replaces one that the scene supplied
        end
        return subject == taken and stand_in or subject
    elseif places and subject == scene.camera then
        taker = job
        if subject ~= taken then
            take(subject)
        end
    end
    return subject
end

local look_at_once = Node.look_at

---Wraps the moves. It is put off until there is an extra script, since every move pays for it.
local function watch_moves()
    for _, name in ipairs { "move_to", "move_by", "turn", "turn_to", "follow", "walk_to", "orbit" } do
        local move = Node[name]
        Node[name] = function(node, ...)
            return move(subject_for(node, PLACES[name]), ...)
        end
    end
    function Node.look_at(node, ...)
        return look_at_once(subject_for(node, false), ...)
    end
    local tween, control = globals.tween, Node.control
    function globals.tween(object, goals, ...)
        return tween(subject_for(object, type(goals) == "table" and goals.position ~= nil), goals, ...)
    end
    function Node.control(camera, mode, ...)
        local job = core.current_job()
        if job and job.origin == "extra" then
            is_sole = mode == "none"
        elseif is_sole and taker and not taker.ended then
            return
        end
        return control(camera, mode, ...)
    end
end

local is_watching = false

---@param body function
---@param is_extra boolean
function core.start_file(body, is_extra)
    if is_extra and not is_watching then
        is_watching = true
        watch_moves()
    end
    local job = core.job_of(core.spawn(body))
    job.origin, job.is_main = is_extra and "extra" or "scene", true
end

---@param job Job
---@return boolean
local function is_of_tour(job)
    local moved = job.last_motion and job.last_motion.subject
    return job.is_main or core.class_of(moved) == "Node" and moved.exists and moved.kind == "camera"
end

---The viewer takes the camera, where it is. Callbacks, and tasks that move other things, go on.
function core.end_tour()
    core.spawn(function()
        core.cancel_where(is_of_tour)
        core.clear_titles()
        taker = nil
        scene.camera:control "walk"
    end)
end

---For --no-tour. The scripts that have been started run until they first wait, and so build their scene.
---@param keeps_view boolean a camera was asked for, so they may neither move it nor cut to another
function core.skip_tour(keeps_view)
    local camera = keeps_view and scene.camera or nil
    local pose = camera and pose_of(camera)
    core.spawn(function()
        core.cancel_where(function(job) return job.origin == "scene" end)
        core.clear_titles()
        core.clear_labels()
        if camera and pose and camera.exists then
            scene.camera = camera
            put_back(camera, pose)
        end
    end)
end

---At the end of a frame: undoes what assignments and cuts have done to the camera during a recording.
function core.keep_camera()
    if not (is_sole and taker and taken and taken.exists) then
        return
    end
    local motion = taker.motion or taker.ended and taker.last_motion
    if motion and motion.subject == taken then
        scene.camera = taken
        motion.pose(math.min(core.functions.time() - motion.start, motion.duration))
    end
    taker = not taker.ended and taker or nil
end
