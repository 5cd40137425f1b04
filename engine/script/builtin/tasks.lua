-- The scheduler. Tasks wake at exact times, between frames too, and see the scene as it is at that
-- moment. So what happens depends on the time, and never on the frame rate.
---@type table, table
local core, globals = ...

local create, resume, yield = coroutine.create, coroutine.resume, coroutine.yield
local running, status, isyieldable = coroutine.running, coroutine.status, coroutine.isyieldable
local close_thread = coroutine.close
local min, max, any_next = math.min, math.max, core.any_next

-- Sums of short waits miss a frame's time by rounding.
local EPSILON = 1e-7

---@class (private) Job
---@field thread thread
---@field arguments table|false until it first runs
---@field wake number
---@field turn integer the earlier of two that wake together runs first
---@field parked boolean something will wake it
---@field ended boolean
---@field background boolean
---@field joined Job[] those that wait for its end
---@field awaited Job|false the one that it is waiting for
---@field motion Motion|false
---@field last_motion Motion|false
---@field origin "scene"|"extra"|false the kind of script that it comes from, unless a callback began it
---@field waited_zero boolean its last wait was for no time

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

local now, clock, end_time = 0.0, 0.0, 0.0 -- of the frame; of the running task; of the last task to end
local current = nil ---@type Job?
local alive = {} ---@type table<Job, true>
local queue, turns = {}, 0 ---@type Job[], integer
local pollers = {} ---@type Job[]

---- The queue: a binary heap ----

---@param a Job
---@param b Job
---@return boolean
local function earlier(a, b)
    return a.wake < b.wake or a.wake == b.wake and a.turn < b.turn
end

---@param job Job
---@param time number
local function schedule(job, time)
    turns = turns + 1
    job.wake, job.turn, job.parked = time, turns, true
    local at = #queue + 1
    while at > 1 and earlier(job, queue[at // 2]) do
        queue[at] = queue[at // 2]
        at = at // 2
    end
    queue[at] = job
end

---@return Job
local function take_first()
    local count = #queue - 1
    local first, last, at = queue[1], queue[count + 1], 1
    while 2 * at <= count do
        local child = 2 * at < count and earlier(queue[2 * at + 1], queue[2 * at]) and 2 * at + 1 or 2 * at
        if not earlier(queue[child], last) then
            break
        end
        queue[at] = queue[child]
        at = child
    end
    queue[at] = last
    queue[count + 1] = nil
    return first
end

---- Motions: all are posed for each frame, but between frames a node's only when it is looked at ----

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
    elseif core.class_of(motion.subject) == "Node" and not motion.subject.exists then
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
local function stop(motion)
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

---@param motion Motion
local function bound(motion)
    if motion.speed then
        core.add_drift(motion.node, motion.speed * frame_seconds, motion.turns)
    else
        table.insert(unbounded --[[@as Motion[] ]], motion)
    end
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

---@param node Node
function core.pose_node(node)
    pose_chain(node, true)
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
    return true
end

local FEW_TABLES = 16 -- cheaper to pose than to hide
local tables_posed_at = nil ---@type number?

---@param time number
local function set_clock(time)
    clock = time
    core.set_clock(clock, false)
    if time >= now - EPSILON then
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

---- Running ----

---@param job Job
local function finish(job)
    job.ended, alive[job] = true, nil
    if not job.background then
        end_time = clock
    end
    for _, waiter in ipairs(job.joined) do
        schedule(waiter, clock)
    end
end

---Runs the `<close>` handlers of a task that was cancelled.
---@param job Job
local function close(job)
    local closed, problem = close_thread(job.thread)
    if not closed then
        core.abort(job.thread, problem)
    end
end

---@param job Job
---@param deadline number
local function park_until_frame(job, deadline)
    if clock < now - EPSILON then
        schedule(job, min(deadline, now))
    else
        job.wake, job.parked = deadline, true
        pollers[#pollers + 1] = job
    end
end

local NO_ARGUMENTS = { n = 0 }

---@param job Job
local function run(job)
    if job.ended then
        return
    elseif job.wake ~= clock then
        set_clock(job.wake)
    end
    local arguments = job.arguments or NO_ARGUMENTS
    current, job.parked, job.arguments = job, false, false
    local succeeded, problem = resume(job.thread, table.unpack(arguments, 1, arguments.n))
    current = nil
    if not succeeded then
        core.abort(job.thread, problem)
    elseif job.ended then
        close(job)
    elseif status(job.thread) == "dead" then
        finish(job)
    elseif not job.parked then -- a bare coroutine.yield()
        park_until_frame(job, math.huge)
    end
end

local steps_to_pose = 0 -- it outlasts the motions, so that their ends are met in the same way

---Moves the bodies on, posing the motions for each step so that the two meet alike at any frame rate.
---@param time number
---@return number? contact_time when something happened on the way
local function simulate(time)
    while true do
        steps_to_pose = (motions[1] or linear_moves[1]) and 2 or steps_to_pose
        local start, stop_time = core.next_step(time)
        if not start or steps_to_pose == 0 then
            break
        end
        steps_to_pose = steps_to_pose - 1
        set_clock(max(start, clock))
        core.pose_all()
        local contact_time = core.simulate(min(stop_time, time), start)
        if contact_time then
            return contact_time
        end
    end
    if time < now - EPSILON and core.defer_bodies(time) then
        return nil
    end
    return core.simulate(time, time)
end

---Runs every task that is due, and leaves the scene posed at the frame's time.
function core.run_due()
    while true do
        local due = queue[1] and queue[1].wake <= now + EPSILON
        local contact_time = core.simulate and simulate(due and queue[1].wake or now)
        if contact_time then
            set_clock(contact_time)
            core.deliver_contacts()
        elseif due then
            run(take_first())
        else
            break
        end
    end
    set_clock(now)
end

---@param time number
function core.begin_frame(time)
    now, frame_seconds = time, time - now
    queries, unbounded, touched = 0, nil, {}
    for _, job in ipairs(pollers) do
        schedule(job, min(job.wake, now))
    end
    pollers = {}
    drop_finished(motions)
    drop_finished(eager)
    drop_finished(table_motions)
    core.drop_tweened_tables()
end

---@return boolean busy some task that counts is left
---@return boolean any
---@return number end_time
function core.task_status()
    for job in any_next, alive do
        if not job.background then
            return true, true, end_time
        end
    end
    return false, any_next(alive) ~= nil, end_time
end

---- Handles ----

local job_of = setmetatable({}, { __mode = "k" }) ---@type table<Task|userdata, Job>
local Task = { done = true, background = true }
core.members.Task = Task

---@param task Task
function Task.cancel(task)
    local job = job_of[task] or core.fail("this is a method of a Task: call it as task:cancel()")
    if job.ended then
        return
    elseif job.motion then
        pose { job.motion }
        stop(job.motion)
    end
    finish(job)
    if job.thread == running() then
        yield()
    elseif status(job.thread) == "suspended" then
        close(job)
    end
end

local handle = { __name = "Task", __metatable = "Task" }

function handle.__index(task, key)
    if key == "done" then
        return job_of[task].ended
    elseif key == "background" then
        return job_of[task].background
    end
    return Task[key] or core.unknown("member of a Task", key, Task)
end

function handle.__newindex(task, key, value)
    if key ~= "background" then
        core.fail("of a task, only 'background' can be set")
    end
    job_of[task].background = value and true or false
end

function handle.__tostring()
    return "Task"
end

---@param time number
---@param body function
---@return Task
function core.spawn_at(time, body, ...)
    if type(body) ~= "function" then
        core.fail("spawn takes a function, as in spawn(function() door:turn({0, 90, 0}, 2) end)")
    elseif core.drawing then
        core.fail("draw cannot start a task, since a paused window runs it again and again; use update")
    end
    ---@type Job
    local job = {
        thread = create(body),
        arguments = table.pack(...),
        wake = time,
        turn = 0,
        parked = false,
        ended = false,
        background = false,
        joined = {},
        awaited = false,
        motion = false,
        last_motion = false,
        origin = current and current.origin or false,
        waited_zero = false,
    }
    alive[job] = true
    schedule(job, time)
    local task = setmetatable({}, handle)
    job_of[task] = job
    return task
end

---@param body function
---@return Task
function core.spawn(body, ...)
    return core.spawn_at(clock, body, ...)
end

---@param task Task
---@return Job
function core.job_of(task)
    return job_of[task]
end

---@return Job?
function core.current_job()
    return current
end

---The task goes on, but neither a video nor a window's drawing is kept going for it.
---@param task Task
function core.unlist(task)
    job_of[task].background, alive[job_of[task]] = true, nil
end

---Waiting for the object is waiting for the task.
---@param object userdata
---@param task Task
function core.stand_for(object, task)
    job_of[object] = job_of[task]
end

---- Waiting ----

---@param name string
---@return Job
function core.need_task(name)
    if not (current and current.thread == running()) then
        core.fail(name .. " waits, which only a task can do; start one with spawn(function() ... end)")
    elseif not isyieldable() then
        core.fail(name .. " waits, which a function given to a call such as sort, gsub or deform cannot")
    end
    return current --[[@as Job]]
end

---@param job Job
---@param time number
local function sleep_until(job, time)
    schedule(job, time)
    yield()
end

---@param job Job
---@param task any
local function join(job, task)
    local other = job_of[task] or core.mismatch(task, "what is waited for", "seconds or a task")
    local link = other ---@type Job|false
    while other == job or job.joined[1] and link and not link.ended do
        if link == job then
            core.fail("a task cannot wait for itself, or for a task that is waiting for it")
        end
        link = link and link.awaited
    end
    if not other.ended then
        other.joined[#other.joined + 1], job.awaited, job.parked = job, other, true
        yield()
        job.awaited = false
    end
end

---@param ... number|Task
function globals.wait(...)
    local job, what = core.need_task("wait"), ...
    -- A lone wait(0) takes no time, but a loop of them is meant to run once a frame.
    local spinning = what == 0 and job.waited_zero
    job.waited_zero = what == 0
    if select("#", ...) == 0 or spinning then
        park_until_frame(job, math.huge)
        yield()
    elseif what == math.huge then
        sleep_until(job, math.huge)
    elseif type(what) == "number" then
        sleep_until(job, clock + core.number(what, "the time to wait", 0))
    else
        local tasks = table.pack(...)
        if type(what) == "table" and not job_of[what] then
            tasks = what
            for key in pairs(what) do
                if type(key) == "string" and key ~= "n" then
                    core.fail(("wait takes seconds or tasks, and has no option '%s'"):format(key))
                end
            end
        end
        for i = 1, tasks.n or #tasks do
            join(job, tasks[i])
        end
    end
end

---@param what number|fun(): any
---@return any
function globals.wait_until(what)
    local job = core.need_task("wait_until")
    if type(what) == "number" then
        return sleep_until(job, max(clock, core.number(what, "the time")))
    elseif type(what) ~= "function" then
        core.mismatch(what, "what is waited for", "a function or a time")
    end
    local result = what()
    while not result do
        park_until_frame(job, math.huge)
        yield()
        result = what()
    end
    return result
end

-- It looks again at each frame, since another task may change the speed meanwhile.
---@param node Node
function core.members.Node.wait_animation(node)
    local job = core.need_task("wait_animation")
    local ends = core.animation_end(node)
    while ends > clock + EPSILON do
        park_until_frame(job, ends)
        yield()
        if clock < ends - EPSILON and node.exists then
            ends = core.animation_end(node)
        end
    end
end

---Calls `pose_at` with the time elapsed whenever the subject may be seen, and waits until it is over.
---@param subject any
---@param duration number
---@param pose_at fun(elapsed: number)
---@param known? { linear: userdata?, keys: any[]?, speed: number?, turns: boolean? } as in a Motion
function core.animate(subject, duration, pose_at, known)
    local job, class = current, core.class_of(subject) ---@cast job Job
    known = known or NONE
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
    job.motion, job.last_motion, job.waited_zero = motion, motion, false
    sleep_until(job, clock + duration)
    if not motion.over then
        apply(motion, duration)
    end
    stop(motion)
    touched[#touched + 1] = unbounded and node or nil
end

globals.spawn = core.spawn

---@return number
function core.functions.time()
    return clock
end
