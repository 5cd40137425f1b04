/* The house of `diorama new`, made ready to draw but not lit. A ratio of 1 is a tenth of a second. */
#include "base/clock.h"
#include "bench/generate.h"
#include "scene/packet.h"

#include <err.h>
#include <string.h>

static const char *make_house(const bench_job *job) {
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

static bench_figures tenth_of_a_second(const bench_job *job) {
    return (bench_figures){.ms = 100};
}

static const bench_contest loads = {bench_load_folder, tenth_of_a_second, "a tenth of a second"};
static const bench_contest reloads = {reload, tenth_of_a_second, "a tenth of a second"};

const bench_row bench_house_rows[] = {
    {"house-load",
     "The furnished house loads, with the kit's maps",
     make_house,
     &loads,
     1,
     {.width = 320, .height = 200}},
    {"house-reload",
     "It reloads after an edit of one line",
     make_house,
     &reloads,
     1,
     {.width = 320, .height = 200}},
    {0},
};
