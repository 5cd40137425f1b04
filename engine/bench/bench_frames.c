/* The sides that time frames: the engine, and llvmpipe drawing the same packets. */
#include "base/clock.h"
#include "bench/bench.h"
#include "bench/peer/peer.h"
#include "scene/instances/packet.h"

#include <err.h>
#include <malloc.h>

enum { WARM_UP_FRAMES = 2, TRIAL_FRAMES = 2 };

typedef struct player {
    dio_runtime *runtime;
    dio_target target;
    peer *gl; /* NULL when the engine draws */
    bool instanced;
    double serial_ms, total_ms;
    dio_report report;
} player;

static void draw(player *play) {
    if (!play->gl) {
        bench_check(dio_runtime_draw(play->runtime, &play->target, NULL, &play->report), &play->report);
        return;
    }
    dio_frame frame = bench_packet(play->runtime);
    peer_draw(play->gl, &frame, play->instanced);
    dio_scene_end_frame(dio_runtime_scene(play->runtime));
}

static double draw_again(player *play, int frames) {
    double start = dio_clock_seconds();
    for (int i = 0; i < frames; i++)
        draw(play);
    if (play->gl)
        peer_finish(play->gl);
    return bench_ms_since(start);
}

static double play_frames(const bench_job *job, void *context) {
    player *play = context;
    bench_check(dio_runtime_seek(play->runtime, 0, BENCH_FPS, &play->report), &play->report);
    draw_again(play, WARM_UP_FRAMES);
    const dio_pool *pool = dio_runtime_pool(play->runtime);
    double start = dio_clock_seconds(), shared_before = dio_pool_shared_ms(pool);
    for (int frame = 1; frame <= job->settings.frames; frame++) {
        bench_check(dio_runtime_advance(play->runtime, (double)frame / BENCH_FPS, &play->report),
                    &play->report);
        draw(play);
    }
    if (play->gl)
        peer_finish(play->gl);
    double ms = bench_ms_since(start);
    play->total_ms += ms;
    play->serial_ms += ms - (dio_pool_shared_ms(pool) - shared_before);
    return ms / job->settings.frames;
}

/* A map shows new surfaces all along its tour, so a first pass leaves every shader compiled. */
static bench_figures time_frames(const bench_job *job, player *play) {
    if (job->settings.map)
        play_frames(job, play);
    return (bench_figures){.ms = bench_median(job, play_frames, play), .drew = true};
}

/* The shared picture is left alone while timing, as its pages are slower to touch. */
static dio_image private_picture(dio_image like) {
    like.pixels = dio_allocate_aligned((size_t)like.stride * like.height * sizeof(dio_pixel));
    return like;
}

static bench_figures draw_file(const bench_job *job, const char *file) {
    player play = {.runtime = bench_open(job, bench_path(job, file)), .target = bench_target(job)};
    play.target.image = private_picture(job->picture);
    bench_figures figures = time_frames(job, &play);
    figures.mib = bench_memory("VmHWM");
    snprintf(figures.note, sizeof figures.note, "%.1f%% serial", 100 * play.serial_ms / play.total_ms);
    free(play.target.image.pixels);
    play.target.image = job->picture;
    draw(&play);
    dio_runtime_close(play.runtime);
    return figures;
}

bench_figures bench_draw(const bench_job *job) {
    return draw_file(job, "main.scn");
}

bench_figures bench_draw_other(const bench_job *job) {
    bench_figures figures = draw_file(job, "other.scn");
    return (bench_figures){.ms = figures.ms, .mib = figures.mib};
}

bench_figures bench_draw_plainly(const bench_job *job) {
    return (bench_figures){.ms = bench_draw(job).ms};
}

bench_figures bench_draw_on_one_thread(const bench_job *job) {
    bench_job alone = *job;
    alone.settings.threads = 1;
    return bench_draw_plainly(&alone);
}

/* Hands freed memory back, starts the peak afresh, and returns what is in use. */
static double settle_memory(void) {
    malloc_trim(0);
    FILE *control = fopen("/proc/self/clear_refs", "w");
    if (!control || fputs("5", control) < 0 || fclose(control))
        err(1, "/proc/self/clear_refs");
    return bench_memory("VmRSS");
}

static bool instancing_is_faster(player *play) {
    double best[2] = {INFINITY, INFINITY};
    for (int trial = 0; trial < 6; trial++) {
        play->instanced = trial % 2;
        double ms = draw_again(play, trial < 2 ? 1 : TRIAL_FRAMES);
        if (trial >= 2)
            best[trial % 2] = fmin(best[trial % 2], ms);
    }
    return best[1] < best[0];
}

/* Its memory leaves out the scene as the engine holds it, and the passing cost of uploading that. */
bench_figures bench_draw_with_llvmpipe(const bench_job *job) {
    const bench_settings *settings = &job->settings;
    player play = {.runtime = bench_open(job, job->folder)};
    size_t instances = bench_packet(play.runtime).instance_count;
    dio_scene_end_frame(dio_runtime_scene(play.runtime));
    double scene_mib = settle_memory();

    play.gl = peer_create(settings->width, settings->height, settings->samples, settings->threads);
    play.instanced = instancing_is_faster(&play) && instances > 1;
    settle_memory();
    bench_figures figures = time_frames(job, &play);
    figures.mib = bench_memory("VmHWM") - scene_mib;
    peer_read(play.gl, job->picture);
    peer_destroy(play.gl);
    dio_runtime_close(play.runtime);
    return figures;
}

bench_figures bench_name_llvmpipe(const bench_job *job) {
    peer *gl = peer_create(1, 1, 1, 1);
    bench_figures figures = {0};
    char *name = peer_name();
    snprintf(figures.note, sizeof figures.note, "%s", name);
    free(name);
    peer_destroy(gl);
    return figures;
}
