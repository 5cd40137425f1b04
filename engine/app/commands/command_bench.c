#include "app/commands/commands.h"
#include "app/commands/result.h"
#include "app/playback.h"
#include "app/profile.h"
#include "app/viewport.h"
#include "base/clock.h"
#include "platform/machine.h"
#include "render/canvas/canvas.h"

enum { DEFAULT_FRAMES = 60, WARM_UP_DRAWS = 2 };

typedef struct timing {
    double total_ms, best_ms, worst_ms;
    dio_profile profile;
} timing;

static bool time_frames(dio_runtime *runtime, dio_viewport *viewport, dio_image picture, timing *result,
                        dio_report *report) {
    const dio_options *options = viewport->options;
    dio_range frames = dio_playback_range(options);
    if (frames.end == 0 || options->time >= 0)
        frames = (dio_range){0, DEFAULT_FRAMES};
    if (!dio_playback_seek(runtime, options, dio_playback_time_of(options, frames.first), report))
        return false;
    for (int i = 0; i < WARM_UP_DRAWS; i++)
        if (!dio_viewport_draw(viewport, runtime, picture, NULL, report))
            return false;

    double before = dio_clock_seconds();
    for (int frame = frames.first; frame < frames.end; frame++) {
        if (!dio_playback_seek(runtime, options, dio_playback_time_of(options, frame), report) ||
            !dio_viewport_draw(viewport, runtime, picture, NULL, report))
            return false;
        dio_profile_add(&result->profile, runtime);
        double after = dio_clock_seconds(), ms = (after - before) * 1000;
        result->total_ms += ms;
        result->best_ms = fmin(result->best_ms, ms);
        result->worst_ms = fmax(result->worst_ms, ms);
        before = after;
    }
    return true;
}

static double peak_megabytes(void) {
    return (double)dio_peak_memory_bytes() / (1 << 20);
}

static void print_results(dio_runtime *runtime, const dio_viewport *viewport, const timing *result) {
    static const char *const simd_names[] = {
        [DIO_SIMD_AVX512] = "avx512", [DIO_SIMD_AVX2] = "avx2", [DIO_SIMD_BASE] = "base"};
    const dio_options *options = viewport->options;
    const char *simd = simd_names[options->simd == DIO_SIMD_AUTO ? (int)dio_simd_best() : options->simd];
    int frames = result->profile.frames, threads = dio_pool_workers(dio_runtime_pool(runtime));
    double mean_ms = result->total_ms / frames, load_ms = dio_runtime_statistics(runtime).load_ms;
    if (!options->json) {
        char *profile = dio_profile_text(&result->profile);
        printf("%.3f ms a frame (%.1f fps); best %.3f, worst %.3f\n", mean_ms, 1000 / mean_ms,
               result->best_ms, result->worst_ms);
        printf("%d frames of %dx%d, --aa %d --threads %d --simd %s\n", frames, options->size.width,
               options->size.height, viewport->samples, threads, simd);
        printf("loaded in %.1f ms; %.0f MiB at most\n\n%s", load_ms, peak_megabytes(), profile);
        free(profile);
        return;
    }
    json_t *times = json_object(), *counts = json_object();
    for (int row = 0; row < DIO_PROFILE_ROWS; row++)
        json_object_set_new(row < DIO_PROFILE_TIMES ? times : counts, dio_profile_row_names[row],
                            json_real(dio_profile_mean(&result->profile, row)));
    dio_result_add(json_pack("{sf sf sf sf sf}", "ms_per_frame", mean_ms, "best_ms", result->best_ms,
                             "worst_ms", result->worst_ms, "load_ms", load_ms, "peak_mib", peak_megabytes()));
    dio_result_add(json_pack("{si si si si si ss so so}", "frames", frames, "width", options->size.width,
                             "height", options->size.height, "aa", viewport->samples, "threads", threads,
                             "simd", simd, "stages_ms", times, "counts", counts));
}

dio_exit dio_command_bench(const dio_options *options, dio_report *report) {
    dio_runtime_options setup = dio_playback_options(options);
    dio_runtime *runtime = dio_playback_start(options, &setup, report);
    if (!runtime)
        return DIO_EXIT_FAILED;
    dio_viewport viewport = dio_viewport_create(options, runtime, 1);
    dio_image picture = dio_canvas_create(options->size.width, options->size.height);
    timing result = {.best_ms = INFINITY};
    bool is_good = time_frames(runtime, &viewport, picture, &result, report);
    if (is_good)
        print_results(runtime, &viewport, &result);
    free(picture.pixels);
    dio_viewport_free(&viewport);
    dio_runtime_close(runtime);
    return is_good ? DIO_EXIT_OK : DIO_EXIT_FAILED;
}
