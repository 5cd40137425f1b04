-- The moves under way. All are posed for each frame, but between frames a node's only when it is looked at.
---@type table
local core = ...

local min, max = math.min, math.max

---@class (private) Motion
---@field job Job
---@field subject any
---@field start number
---@field duration number
---@field pose fun(elapsed: number)
---@field posed_at number|false
---@field over boolean
---@field keys any[]|false the fields that a tween sets
---@field linear userdata|false poses it for each frame
---@field node Node|false it is posed whenever this is looked at
---@field speed number|false the most at which it moves that node, unless it reshapes it
---@field turns boolean
---@field centre Node|false it is carried along with this, on top of its speed

---@alias MotionFacts { linear: userdata?, keys: any[]?, speed: number?, turns: boolean?, centre: Node? }

local Motions, clock = {}, 0.0
core.motions = Motions

local NONE = {}
local motions = {} ---@type Motion[] all but those of the next two lists
local table_motions = {} ---@type Motion[] see tweened_tables.lua
local linear_moves = {} ---@type userdata[]
local eager = {} ---@type Motion[] those of `motions` that have no node, and are posed at every wake
local motions_of = setmetatable({}, { __mode = "k" }) ---@type table<Node, Motion[]>

---@param motion Motion
---@param elapsed number
local function apply(motion, elapsed)
    motion.posed_at = clock
    local succeeded, problem = pcall(motion.pose, elapsed)
    if succeeded then
        return
    end
    local node = motion.node
    if node and not (node.exists and (node == motion.subject or node.ball)) then
        motion.over = true
    else
        core.abort(motion.job.thread, problem)
    end
end

---@param list Motion[]
---@return boolean any_was_behind
local function pose(list)
    local any = false
    for i = 1, #list do
        local motion = list[i]
        if not motion.over and motion.posed_at ~= clock then
            any = true
            apply(motion, max(0, min(clock - motion.start, motion.duration)))
        end
    end
    return any
end

---@param list Motion[]
local function drop_finished(list)
    local kept = 0
    for i = 1, #list do
        local motion = list[i]
        list[i] = nil
        if not motion.over then
            kept = kept + 1
            list[kept] = motion
        end
    end
end

core.pose, core.drop_finished = pose, drop_finished

---@param motion Motion
function Motions.stop(motion)
    motion.over, motion.job.motion = true, false
    if motion.linear then
        core.stop_linear(motion.linear)
    end
end

---It goes on taking its time, but moves nothing.
---@param motion Motion
function core.mute(motion)
    motion.pose = function() end
    if motion.linear then
        core.stop_linear(motion.linear)
    end
end

---@param node Node
---@return Motion[]
function core.motions_of(node)
    return motions_of[node] or NONE
end

local all_posed_at = nil ---@type number?

function core.pose_all()
    if all_posed_at ~= clock then
        all_posed_at = clock
        core.pose_linear_moves(linear_moves)
        pose(motions)
    end
end

---- Queries between frames: motions say how far they can go, and are posed if they are in the way ----

local FEW_QUERIES = 4 -- in a frame; it is cheaper to pose everything for these
local queries, frame_seconds = 0, 0.0
local unbounded = nil ---@type Motion[]? once the others have been bounded in this frame
local touched = {} ---@type Node[] a script may have put them elsewhere since they were posed

---A node that others orbit. They drift as far as it does.
---@class (private) Centre
---@field node Node
---@field place vec3 when its first satellite was bounded
---@field slack number how far from there they allow for
---@field satellites Motion[]
---@field is_restless boolean

---@param node Node
---@return vec3
local function place_of(node)
    core.show_body(node)
    return node.world_position --[[@as vec3]]
end

local any_centres = false
local centres_under = {} ---@type table<Node, Centre[]> the node itself, first, and those that hang from it
local restless = {} ---@type Centre[] looked at for each query, since they may have moved

---@param node Node
local function stir(node)
    for _, centre in ipairs(centres_under[node] or NONE) do
        if not centre.is_restless then
            centre.is_restless, restless[#restless + 1] = true, centre
        end
    end
end

---@param node Node
---@return Centre
local function centre_at(node)
    local centre = centres_under[node] and centres_under[node][1]
    if centre and centre.node == node then
        return centre
    end
    centre = { node = node, place = place_of(node), slack = 0, satellites = {}, is_restless = false }
    local link = node ---@type Node?
    while link do
        centres_under[link] = centres_under[link] or {}
        table.insert(centres_under[link], link == node and 1 or #centres_under[link] + 1, centre)
        link = core.parent_of(link)
    end
    any_centres = true
    stir(node)
    return centre
end

---@param motion Motion
local function bound(motion)
    if not motion.speed then
        return table.insert(unbounded --[[@as Motion[] ]], motion)
    end
    local distance = motion.speed * frame_seconds
    if motion.centre and motion.centre.exists then
        local centre = centre_at(motion.centre)
        table.insert(centre.satellites, motion)
        distance = distance + 2 * centre.slack * core.stretch_of(motion.node)
    end
    core.add_drift(motion.node, distance, motion.turns)
end

---@param node Node?
---@param is_touched boolean
---@return boolean moved
local function pose_chain(node, is_touched)
    if not node then
        return false
    end
    local moved, own = pose_chain(core.parent_of(node), is_touched), motions_of[node]
    if own and is_touched and unbounded then
        touched[#touched + 1] = node
    end
    return own and pose(own) or moved
end

---For a move that only reads the node.
---@param node Node
function core.catch_up(node)
    pose_chain(node, false)
end

---For a script, which may go on to change it.
---@param node Node
function core.pose_node(node)
    pose_chain(node, true)
    if any_centres then
        stir(node)
    end
end

---@param node Node?
---@return boolean
local function moves_by_itself(node)
    if not node then
        return false
    end
    local own = motions_of[node] or NONE
    drop_finished(own)
    return own[1] ~= nil or node.ball ~= nil or moves_by_itself(core.parent_of(node))
end

local function follow_centres()
    local centres = restless
    restless = {}
    for _, centre in ipairs(centres) do
        pose_chain(centre.node, false)
        local distance = centre.node.exists and place_of(centre.node):distance(centre.place) or 0
        if distance > centre.slack then -- twice as much, so that this is seldom needed
            for _, motion in ipairs(centre.satellites) do
                core.add_drift(motion.node, 4 * distance * core.stretch_of(motion.node), true)
            end
            centre.slack = 2 * distance
        end
        centre.is_restless = centre.node.exists and moves_by_itself(centre.node)
        restless[#restless + 1] = centre.is_restless and centre or nil
    end
end

---@param nodes Node[]
---@return boolean moved
function core.pose_nodes(nodes)
    local moved = false
    for _, node in ipairs(nodes) do
        moved = pose_chain(node, false) or moved
    end
    return moved
end

local touched_at = nil ---@type number?

---@return boolean bounded or else the caller should pose them all
function core.bound_motions()
    queries = queries + 1
    if queries <= FEW_QUERIES then
        return false
    elseif not unbounded then
        core.pose_all()
        unbounded = {}
        for _, own in pairs(motions_of) do
            for _, motion in ipairs(own) do
                if not motion.over and motion.speed then
                    bound(motion)
                end
            end
        end
        for _, motion in ipairs(motions) do
            unbounded[#unbounded + 1] = motion.node and not motion.speed and motion or nil
        end
        touched_at = clock
    end
    if touched_at ~= clock then
        local nodes = touched
        touched, touched_at = {}, clock
        core.pose_nodes(nodes)
    end
    pose(unbounded)
    if restless[1] then
        follow_centres()
    end
    return true
end

---- For the scheduler ----

local FEW_TABLES = 16 -- cheaper to pose than to hide
local tables_posed_at = nil ---@type number?

---@param time number
---@param is_frame boolean
function Motions.set_clock(time, is_frame)
    clock = time
    core.set_clock(clock, false)
    if is_frame then
        core.pose_all()
        if tables_posed_at ~= clock then
            tables_posed_at = clock
            core.reveal_tweened_tables()
            pose(table_motions)
        end
        return
    elseif table_motions[FEW_TABLES] then
        core.hide_tweened_tables()
    else
        pose(table_motions)
    end
    if motions[1] or linear_moves[1] then
        pose(eager)
        core.set_clock(clock, true)
    end
end

---@param seconds number since the last
function Motions.begin_frame(seconds)
    frame_seconds, queries, unbounded, touched = seconds, 0, nil, {}
    if any_centres then
        any_centres, centres_under, restless = false, {}, {}
    end
    drop_finished(motions)
    drop_finished(eager)
    drop_finished(table_motions)
    core.drop_tweened_tables()
end

---@return boolean
function Motions.any()
    return (motions[1] or linear_moves[1]) ~= nil
end

---@param job Job
---@param subject any
---@param duration number
---@param pose_at fun(elapsed: number)
---@param known? MotionFacts
---@return Motion
function Motions.start(job, subject, duration, pose_at, known)
    known = known or NONE
    local class = core.class_of(subject)
    local linear, node = known.linear, class == "Node" and subject or class == "Ball" and subject.node
    ---@type Motion
    local motion = {
        job = job,
        subject = subject,
        start = clock,
        duration = duration,
        pose = pose_at,
        posed_at = clock,
        over = false,
        linear = linear or false,
        keys = known.keys or false,
        node = node,
        speed = class == "Ball" and 0 or known.speed or false,
        turns = known.turns or false,
        centre = known.centre or false,
    }
    pose_at(0)
    if node then
        local peers = motions_of[node] or {}
        drop_finished(peers)
        motions_of[node], peers[#peers + 1] = peers, motion
        if unbounded then
            bound(motion)
        end
        local list = linear and linear_moves or motions
        list[#list + 1] = linear or motion
    elseif core.add_tweened_table(motion) then
        table_motions[#table_motions + 1] = motion
    else
        motions[#motions + 1], eager[#eager + 1] = motion, motion
    end
    return motion
end

---@param motion Motion
function Motions.finish(motion)
    if not motion.over then
        apply(motion, motion.duration)
    end
    Motions.stop(motion)
    touched[#touched + 1] = unbounded and motion.node or nil
end
