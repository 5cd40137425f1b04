/* Today's program beside the first release, on that release's own showcase. */
#include "bench/bench.h"

#include <sys/wait.h>
#include <unistd.h>

#define RELEASE "dbda4b8"

static const double tour_seconds = 41.4;

static bool succeeds(const char *folder, const char *script) {
    int status;
    const char *arguments[] = {"sh", "-c", script, "sh", bench_program(".."), NULL};
    return waitpid(bench_spawn(folder, arguments), &status, 0) > 0 && status == 0;
}

static const char *make_release(const bench_job *job) {
    if (access(bench_path(job, "release/build/diorama"), X_OK) == 0)
        return NULL;
    if (!succeeds(job->folder, "git -C \"$1\" archive " RELEASE " >release.tar"))
        return "git, and a clone whose history has commit " RELEASE;
    bench_command(job->folder,
                  (const char *[]){"sh", "-c",
                                   "mkdir -p release && tar xf release.tar -C release && release/dev build",
                                   NULL});
    return NULL;
}

/* The whole tour, once, with as many frames to a second as a run has. */
static bench_figures tour(const bench_job *job, const char *program) {
    const bench_settings *settings = &job->settings;
    int frames = (int)(tour_seconds * settings->frames);
    /* clang-format off */
    const char *arguments[] = {
        program, "bench", "release/scenes/showcase.scn",
        "--fps", bench_text("%d", settings->frames), "--frames", bench_text("%d", frames),
        "--size", bench_text("%dx%d", settings->width, settings->height), "--aa", bench_text("%d", settings->samples),
        "--threads", bench_text("%d", settings->threads), "--simd", bench_simd_names[settings->simd], NULL};
    /* clang-format on */
    return (bench_figures){.ms = bench_command(job->folder, arguments) / frames};
}

static bench_figures tour_today(const bench_job *job) {
    return tour(job, bench_program("diorama"));
}

static bench_figures tour_as_released(const bench_job *job) {
    return tour(job, "release/build/diorama");
}

static const bench_contest release = {tour_today, tour_as_released, "version 1.0.0"};

/* clang-format off */
const bench_row bench_release_rows[] = {
    {"showcase", "The whole tour of 1.0.0's showcase, at 1280x720 with 4 samples", make_release, &release, 2,
     {.width = 1280, .height = 720, .samples = 4}},
    {0},
};
/* clang-format on */
