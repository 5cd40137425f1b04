#include "app/playback.h"
#include "app/result.h"
#include "base/clock.h"

/* Callbacks have no end of their own, so they are given at least this long to go wrong. */
static const double shortest_run = 5;

/* Calls the draw callbacks about once a second, which finds their mistakes at little cost. */
static bool play_frame(dio_runtime *runtime, const dio_options *options, int frame, dio_report *report) {
    return dio_playback_go(runtime, options, dio_playback_time_of(options, frame), report) &&
           (frame % dio_playback_frames_in(options, 1) != 0 || dio_runtime_draw(runtime, NULL, NULL, report));
}

static bool play_to_end(dio_runtime *runtime, const dio_options *options, dio_report *report) {
    double started = dio_clock_seconds();
    for (int frame = 0; play_frame(runtime, options, frame, report); frame++)
        if (dio_runtime_is_idle(runtime) || dio_playback_seems_endless(runtime, started) ||
            (dio_runtime_tasks_ended(runtime) && dio_runtime_time(runtime) >= shortest_run))
            return true;
    return false;
}

static bool play(dio_runtime *runtime, const dio_options *options, dio_report *report) {
    dio_range frames = dio_playback_range(options);
    if (frames.end == 0)
        return play_to_end(runtime, options, report);
    for (int frame = frames.first; frame < frames.end; frame++)
        if (!play_frame(runtime, options, frame, report))
            return false;
    return true;
}

static void tell_length(dio_runtime *runtime, const dio_options *options) {
    bool ended = dio_runtime_tasks_ended(runtime);
    double seconds = ended ? dio_runtime_end_time(runtime) : dio_runtime_time(runtime);
    int frames = dio_playback_frames_in(options, seconds);
    if (options->json)
        dio_result_add(json_pack("{sb sf si}", "ended", ended, "seconds", seconds, "frames", frames));
    else if (!ended)
        printf("%s: the script is still going after %g s\n", options->input, seconds);
    else if (seconds > 0)
        printf("%s: the script ends after %g s, which is %d frames at %g a second\n", options->input, seconds,
               frames, options->fps);
}

dio_exit dio_command_check(const dio_options *options, dio_report *report) {
    bool runs = options->run || dio_playback_range(options).end > 0;
    dio_runtime_options setup = dio_playback_options(options);
    setup.compile_only = !runs;
    dio_runtime *runtime = dio_runtime_open(&setup, report);
    if (runtime && runs && dio_runtime_advance(runtime, 0, report) && play(runtime, options, report))
        tell_length(runtime, options);
    dio_runtime_close(runtime);
    if (dio_command_is_stopped(options, report))
        return DIO_EXIT_FAILED;
    if (!options->json)
        printf("%s: no errors, %zu warning%s\n", options->input, report->warnings,
               report->warnings == 1 ? "" : "s");
    return DIO_EXIT_OK;
}
