/* The house of `diorama new`, made ready to draw but not lit. A ratio of 1 is a tenth of a second. */
#include "base/clock.h"
#include "bench/generate.h"
#include "scene/instances/packet.h"

#include <err.h>
#include <string.h>

const char *make_house_template(const bench_job *job) {
    /* `new` will not write over what an earlier run left. */
    bench_command(job->folder, (const char *[]){"find", ".", "-name", "*.scn", "-delete", "-o", "-name",
                                                "*.lua", "-delete", NULL});
    bench_command(job->folder,
                  (const char *[]){bench_program("diorama"), "new", ".", "--template", "house", NULL});
    return NULL;
}

static void make_ready(dio_runtime *runtime) {
    bench_packet(runtime);
    dio_scene_end_frame(dio_runtime_scene(runtime));
}

/* Each edit changes the pitch of the roof, and the file's size too, in case the clock has not ticked. */
static double time_reload(const bench_job *job, void *runtime) {
    static int edits;
    char text[8192];
    FILE *file = fopen(bench_path(job, "shell.scn"), "r");
    if (!file)
        err(1, "shell.scn");
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    char *pitch = strstr(text, "let pitch 3");
    if (!pitch)
        errx(1, "the house has no pitch to edit");
    pitch[strlen("let pitch 3")] = (char)('0' + edits++ % 5);
    write_file(job, "shell.scn", "%s\n", text);

    dio_report report = {0};
    double start = dio_clock_seconds();
    bench_check(dio_runtime_reload(runtime, BENCH_FPS, &report), &report);
    make_ready(runtime);
    return bench_ms_since(start);
}

static bench_figures reload(const bench_job *job) {
    dio_runtime *runtime = bench_open(job, job->folder);
    make_ready(runtime);
    return (bench_figures){.ms = bench_median(job, time_reload, runtime)};
}

/* The first step, which plans the walk, and makes all that is met on the way ready for collisions. */
static double time_way(const bench_job *job, void *unused) {
    dio_report report = {0};
    dio_runtime *runtime =
        dio_runtime_open(&(dio_runtime_options){.file = bench_path(job, "way.scn"), .threads = 1}, &report);
    bench_check(runtime != NULL, &report);
    double start = dio_clock_seconds();
    bench_check(dio_runtime_advance(runtime, 0, &report), &report);
    double ms = bench_ms_since(start);
    dio_runtime_close(runtime);
    return ms;
}

static bench_figures find_way(const bench_job *job) {
    write_file(job, "way.scn",
               "let evening 0\nlet lamps 0\nlighting physical\nbounce 0\n"
               "include shell.scn\ninclude rooms.scn\ninclude garden.scn\nscript way.lua\nend\n");
    write_file(job, "way.lua",
               "scene.camera.position = scene:get 'kitchen'.world_position + { 0, 1.7, 0 }\n"
               "scene.camera:walk_to(scene:get 'bedroom')\n");
    return (bench_figures){.ms = bench_median(job, time_way, NULL)};
}

static bench_figures tenth_of_a_second(const bench_job *job) {
    return (bench_figures){.ms = 100};
}

static const bench_contest loads = {bench_load_folder, tenth_of_a_second, "a tenth of a second"};
static const bench_contest reloads = {reload, tenth_of_a_second, "a tenth of a second"};
static const bench_contest ways = {find_way, tenth_of_a_second, "a tenth of a second"};

const bench_row bench_house_rows[] = {
    {"house-load",
     "The furnished house loads, with the kit's maps",
     make_house_template,
     &loads,
     1,
     {.width = 320, .height = 200}},
    {"house-reload",
     "It reloads after an edit of one line",
     make_house_template,
     &reloads,
     1,
     {.width = 320, .height = 200}},
    {"house-way",
     "`walk_to` finds a way from the kitchen to a bedroom upstairs",
     make_house_template,
     &ways,
     1,
     {0}},
    {0},
};
