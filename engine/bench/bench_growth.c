/* Jobs at one and at ten times their size. A ratio of 1 is time that grows with the job, and 0.1 is time
 * that grows with its square. */
#include "base/clock.h"
#include "bench/generate.h"

enum { GROWTH = 10 };

/* The row's `line` is a script that does a job of size N, which is the row's `count` at first. */
static const char *make_script(const bench_job *job) {
    const bench_settings *settings = &job->settings;
    write_file(job, "small.lua", "local N = %d\n%s\n", settings->count, settings->line);
    write_file(job, "large.lua", "local N = %d\n%s\n", settings->count * GROWTH, settings->line);
    return NULL;
}

static const char *make_script_and_figure(const bench_job *job) {
    write_walking_figure(job);
    return make_script(job);
}

/* A winding wall, with an arch for every ten points that spans several of them. */
static void write_wall(const bench_job *job, const char *name, int points) {
    FILE *file = open_file(job, name);
    fputs("object wall\n", file);
    for (int i = 0; i < points; i++)
        fprintf(file, "path %g %g\n", i * 0.3, sin(i * 0.1));
    for (int i = 0; i < points / 10; i++)
        fprintf(file, "opening %d 0.5 1.5 1.5 arch\n", 3 * i);
    fputs("end\n", file);
    close_file(file);
}

static const char *make_wall(const bench_job *job) {
    write_wall(job, "small.scn", job->settings.count);
    write_wall(job, "large.scn", job->settings.count * GROWTH);
    return NULL;
}

/* The same as make_script, for a scene. */
static const char *make_scene(const bench_job *job) {
    const bench_settings *settings = &job->settings;
    write_file(job, "small.scn", "let N %d\n%s\nend\n", settings->count, settings->line);
    write_file(job, "large.scn", "let N %d\n%s\nend\n", settings->count * GROWTH, settings->line);
    return NULL;
}

/* Loads the file, runs it for the frames, and draws the last. */
static double time_file(const bench_job *job, void *file) {
    double start = dio_clock_seconds();
    dio_runtime *runtime = bench_open(job, bench_path(job, file));
    dio_report report = {0};
    for (int frame = 1; frame <= job->settings.frames; frame++)
        bench_check(dio_runtime_advance(runtime, (double)frame / BENCH_FPS, &report), &report);
    dio_target target = bench_target(job);
    bench_check(dio_runtime_draw(runtime, &target, NULL, &report), &report);
    double ms = bench_ms_since(start);
    dio_runtime_close(runtime);
    return ms;
}

/* A row's `subject` is the extension of the two files that its maker writes, if that is not "lua". */
static bench_figures measure(const bench_job *job, const char *name, int times) {
    const char *file = bench_text("%s.%s", name, job->settings.subject ? job->settings.subject : "lua");
    double ms = bench_median(job, time_file, (void *)file);
    return (bench_figures){.ms = ms * times, .mib = bench_memory("VmHWM")};
}

static bench_figures run_large(const bench_job *job) {
    return measure(job, "large", 1);
}

static bench_figures run_small(const bench_job *job) {
    return measure(job, "small", GROWTH);
}

static const bench_contest tenths = {run_large, run_small, "10 x a tenth of it"};

#define SCRIPT(size, text)                                           \
    make_script, &tenths, 0.6, {                                     \
        .width = 320, .height = 200, .count = (size), .line = (text) \
    }

/* clang-format off */
const bench_row bench_growth_rows[] = {
    {"grow-get", "`node:get` finds each of 20,000 children", SCRIPT(2000,
        "local group = scene:add_group()\n"
        "for i = 1, N do scene:add('box', { name = 'n' .. i, parent = group, x = 2 * i }) end\n"
        "for i = 1, N do group:get('n' .. i) end")},

    {"grow-triggers", "2,000 balls fall into 2,000 triggers", SCRIPT(200,
        "scene:add('plane', { scale = 2000 })\n"
        "local side = math.ceil(math.sqrt(N))\n"
        "for i = 1, N do\n"
        "    local x, z = i % side * 3, i // side * 3\n"
        "    scene:add_trigger { position = { x, 0, z }, radius = 1, on_enter = function() end }\n"
        "    scene:add('sphere', { position = { x, 2, z } }):add_ball()\n"
        "end")},

    {"grow-pushes", "2,000 moving boxes push 2,000 balls", SCRIPT(200,
        "scene:add('plane', { scale = 2000 })\n"
        "for i = 1, N do\n"
        "    local x, z = i % 50 * 4, i // 50 * 4\n"
        "    scene:add('sphere', { position = { x, 0.5, z } }):add_ball()\n"
        "    local box = scene:add('box', { position = { x - 1.2, 0.5, z } })\n"
        "    spawn(function() box:move_by({ 1, 0, 0 }, 1) end)\n"
        "end")},

    {"grow-figures", "20 rays a frame at each of 200 walking figures", make_script_and_figure, &tenths, 0.6,
        {.width = 320, .height = 200, .count = 20, .line =
        "for i = 1, N do scene:add('figure.gltf', { x = 2 * i }):play 'walk' end\n"
        "function diorama.update()\n"
        "    for i = 0, 20 * N - 1 do scene:raycast({ 2 + i % N * 2, 0.5 + i // N / 20, 3 }, { 0, 0, -1 }) end\n"
        "end"}},

    {"grow-heap", "3,000 balls start at one spot", SCRIPT(300,
        "scene:add('plane', { scale = 200 })\n"
        "for i = 1, N do scene:add('sphere', { y = 2 }):add_ball() end")},

    {"grow-tweens", "6,000 tweens of tables start at different moments", SCRIPT(600,
        "for i = 1, N do spawn(function() wait(math.random()) tween({ v = 0 }, { v = 1 }, 1) end) end")},

    {"grow-lists", "3,000 tweens each of lists, vectors and balls start at different moments", SCRIPT(300,
        "for i = 1, N do\n"
        "    local ball = scene:add_group { x = 2 * i }:add_ball()\n"
        "    spawn(function() wait(math.random()) tween({ 0 }, { 1 }, 1) end)\n"
        "    spawn(function() wait(math.random()) tween(vec3(), { x = 1 }, 1) end)\n"
        "    spawn(function() wait(math.random()) tween(ball, { bounce = 1 }, 1) end)\n"
        "end")},

    {"grow-rays", "3,000 boxes cast rays and move, each at its own moments", SCRIPT(300,
        "scene:add('plane', { scale = 1e5 })\n"
        "for i = 1, N do\n"
        "    local box = scene:add('box', { x = 2 * i, y = 2 })\n"
        "    spawn(function()\n"
        "        wait(math.random())\n"
        "        for _ = 1, 3 do scene:raycast(box, { 0, -1, 0 }) box:move_by({ 0, 0, 1 }, 0.3) end\n"
        "    end)\n"
        "end")},

    {"grow-fades", "6,000 boxes start to fade at different moments", SCRIPT(600,
        "for i = 1, N do\n"
        "    local box = scene:add('box', { x = i })\n"
        "    spawn(function() wait(math.random()) tween(box, { opacity = 0 }, 1) end)\n"
        "end")},

    {"grow-removed", "5,000 resized copies of a model are made and removed", SCRIPT(500,
        "for i = 1, N do\n"
        "    local node = scene:add('sphere')\n"
        "    node:adjust { scale = 1 + i / N }\n"
        "    node:remove()\n"
        "end")},

    {"grow-shadows", "1,000 lamps cast shadows", SCRIPT(100,
        "local side = math.ceil(math.sqrt(N))\n"
        "scene:add('plane', { scale = 16 * side })\n"
        "for i = 1, N do\n"
        "    local x, z = (i % side - side / 2) * 8, (i // side - side / 2) * 8\n"
        "    scene:add('box', { position = { x + 2, 0.5, z } })\n"
        "    scene:add_light('omni', { position = { x, 3, z }, range = 8, shadow = true })\n"
        "end")},

    {"grow-wall", "A wall of 10,000 points has 1,000 arches", make_wall, &tenths, 0.6,
        {.width = 320, .height = 200, .count = 1000, .subject = "scn"}},

    {"grow-repeat", "`repeat` makes 1,000,000 boxes", make_scene, &tenths, 0.6,
        {.width = 320, .height = 200, .count = 100, .subject = "scn", .line =
        "object box\nrepeat 1000  2 0 0\nrepeat N  0 0 2"}},

    {0},
};
/* clang-format on */
