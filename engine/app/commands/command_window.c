#include "app/commands/commands.h"
#include "app/picture_transform.h"
#include "app/playback.h"
#include "app/window/window.h"
#include "base/clock.h"
#include "platform/console.h"
#include "platform/libc.h"

static const double file_poll_seconds = 0.1;

static void explain_if_empty(dio_window *window) {
    char *reason = dio_runtime_explain_empty(window->runtime);
    if (reason && !window->notice)
        dio_window_notify(window, "The picture is empty: %s", reason);
    free(reason);
}

static bool needs_frames(dio_window *window) {
    return dio_input_is_held(dio_runtime_input(window->runtime)) ||
           !(window->paused || dio_runtime_is_idle(window->runtime));
}

static void tick(dio_window *window, double *last_tick) {
    double now = dio_clock_seconds();
    dio_window_tick(window, fmin(now - *last_tick, DIO_LONGEST_STEP));
    *last_tick = now;
    dio_speaker_follow(window->speaker, dio_runtime_soundtrack(window->runtime),
                       dio_runtime_time(window->runtime), window->draw_ms / 1000, window->paused);
    if (window->notice && now > window->notice_until) {
        free(window->notice);
        window->notice = NULL;
        window->stale = true;
    }
}

/* Sleeps, and then catches up with the clock before the event that woke it is handled. */
static void idle(dio_window *window, double *last_tick) {
    dio_os_window_wait(file_poll_seconds);
    tick(window, last_tick);
}

static void run(dio_window *window, double end_time) {
    dio_window_draw(window, true);
    explain_if_empty(window);
    double last_tick = dio_clock_seconds(), last_poll = last_tick, last_change = last_tick;
    while (!window->closing && dio_runtime_time(window->runtime) < end_time) {
        dio_window_handle_events(window);
        if (last_tick - last_poll >= file_poll_seconds / 2) {
            last_poll = last_tick;
            if (dio_runtime_files_changed(window->runtime))
                dio_window_reload(window);
        }
        tick(window, &last_tick);
        window->stale |= dio_runtime_can_improve(window->runtime);

        bool is_seen = !dio_os_window_is_hidden(window->os_window), changed = window->stale && is_seen;
        last_change = changed ? last_tick : last_change;
        bool is_still = last_tick - last_change > file_poll_seconds;
        if (changed || (is_seen && is_still && window->is_rough))
            dio_window_draw(window, is_still);
        if (changed || needs_frames(window))
            dio_os_window_pace(window->os_window);
        else
            idle(window, &last_tick);
    }
}

static dio_exit close_window(dio_window *window) {
    if (window->is_recording)
        dio_window_stop_recording(window);
    dio_exit status = window->error || window->is_recording ? DIO_EXIT_FAILED : DIO_EXIT_OK;
    dio_speaker_destroy(window->speaker);
    dio_os_window_close(window->os_window);
    dio_model_release(window->viewer.model);
    free(window->viewer.list);
    dio_runtime_close(window->runtime);
    dio_viewport_free(&window->viewport);
    dio_recording_free(&window->recording);
    DIO_FREE(window->guides.tracks);
    free(window->clicked[0].file);
    free(window->clicked[1].file);
    free(window->upright.pixels);
    free(window->dropped_path);
    free(window->scene_name);
    free(window->error);
    free(window->notice);
    free(window->profile_text);
    return status;
}

dio_exit dio_command_window(const dio_options *options, dio_report *report) {
    dio_console_leave();
    dio_flush_every_line(stdout);
    dio_range frames = dio_playback_range(options);
    dio_runtime_options setup = dio_playback_options(options);
    dio_runtime *runtime = dio_playback_start(options, &setup, report);
    bool started =
        runtime && dio_playback_seek(runtime, options, dio_playback_time_of(options, frames.first), report);
    dio_window window = {*options, .os_window = started ? dio_os_window_open(options, report) : NULL};
    if (!window.os_window) {
        dio_runtime_close(runtime);
        return DIO_EXIT_FAILED;
    }
    window.speaker = dio_speaker_create();
    window.rotation = options->rotation;
    window.options.rotation = 0;
    window.options.size = dio_upright_size(options->rotation, options->size);
    window.viewport = dio_viewport_create(&window.options, runtime, DIO_DEFAULT_SAMPLES);
    dio_window_set_runtime(&window, runtime);
    dio_window_report(&window, report);
    run(&window, frames.end > 0 && options->time < 0 ? frames.end / options->fps : INFINITY);
    return close_window(&window);
}
