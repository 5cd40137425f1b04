-- The scheduler. Tasks wake at exact times, between frames too, and see the scene as it is at that
-- moment. So what happens depends on the time, and never on the frame rate.
---@type table, table
local core, globals = ...

local create, resume, yield = coroutine.create, coroutine.resume, coroutine.yield
local running, status, isyieldable = coroutine.running, coroutine.status, coroutine.isyieldable
local close_thread = coroutine.close
local min, max, any_next, motions = math.min, math.max, core.any_next, core.motions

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
---@field is_main boolean? it is the top level of a script
---@field waited_zero boolean its last wait was for no time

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

---- Running ----

---@param time number
local function set_clock(time)
    clock = time
    motions.set_clock(time, time >= now - EPSILON)
end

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
        steps_to_pose = motions.any() and 2 or steps_to_pose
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
    motions.begin_frame(time - now)
    now = time
    for _, job in ipairs(pollers) do
        schedule(job, min(job.wake, now))
    end
    pollers = {}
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

---@param job Job
local function cancel(job)
    if job.ended then
        return
    elseif job.motion then
        core.pose { job.motion }
        motions.stop(job.motion)
    end
    finish(job)
    if job.thread == running() then
        yield()
    elseif status(job.thread) == "suspended" then
        close(job)
    end
end

---@param task Task
function Task.cancel(task)
    cancel(job_of[task] or core.fail("this is a method of a Task: call it as task:cancel()"))
end

---@param is_chosen fun(job: Job): any
function core.cancel_where(is_chosen)
    local chosen = {}
    for job in any_next, alive do
        chosen[#chosen + 1] = is_chosen(job) and job or nil
    end
    table.sort(chosen, function(a, b) return a.turn < b.turn end)
    for _, job in ipairs(chosen) do
        cancel(job)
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
---@param known? MotionFacts
function core.animate(subject, duration, pose_at, known)
    local job = current --[[@as Job]]
    local motion = motions.start(job, subject, duration, pose_at, known)
    job.motion, job.last_motion, job.waited_zero = motion, motion, false
    sleep_until(job, clock + duration)
    motions.finish(motion)
end

globals.spawn = core.spawn

---@return number
function core.functions.time()
    return clock
end
