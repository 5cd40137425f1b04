#include "app/playback.h"
#include "app/window/window.h"
#include "base/clock.h"
#include "base/terminal.h"
#include "platform/libc.h"

enum { MOST_STEPS_REPLAYED = 2000 };

static bool is_walking(dio_window *window) {
    return dio_window_controls(window)->mode == DIO_CONTROL_WALK;
}

static void advance(dio_window *window, double seconds) {
    dio_report report = {0};
    dio_camera before = dio_playback_view(window->runtime);
    window->stale |= !dio_runtime_is_idle(window->runtime);
    dio_runtime_advance(window->runtime, dio_runtime_time(window->runtime) + seconds, &report);
    dio_window_report(window, &report);
    dio_camera after = dio_playback_view(window->runtime);
    if (!dio_controls_same_view(&before, &after)) {
        window->stale = true;
        window->steered = false;
        window->scene_view = after;
    }
}

static void walk_while_paused(dio_window *window, float seconds) {
    dio_camera before = dio_playback_view(window->runtime);
    dio_runtime_walk_paused(window->runtime, seconds);
    dio_camera after = dio_playback_view(window->runtime);
    if (!dio_controls_same_view(&before, &after))
        window->steered = window->stale = true;
}

void dio_window_tick(dio_window *window, double seconds) {
    dio_runtime_input(window->runtime)->mouse_captured = window->captured;
    if (dio_window_steer(window, (float)seconds))
        window->steered = window->stale = true;
    if (window->paused)
        walk_while_paused(window, (float)seconds);
    else
        advance(window, seconds);

    if (is_walking(window) != window->was_walking) {
        window->was_walking = !window->was_walking;
        dio_window_capture(window, window->was_walking);
    }
    if (window->is_recording) {
        dio_camera view = dio_playback_view(window->runtime);
        dio_recording_add(&window->recording, dio_clock_seconds(), &view);
    }
}

/* New scenes */

static void reset_for_scene(dio_window *window) {
    free(window->error);
    window->error = NULL;
    window->stale = true;
    window->quality = (dio_quality){0};
    window->scene_view = dio_playback_view(window->runtime);
    dio_viewer_attach(window);
}

void dio_window_set_runtime(dio_window *window, dio_runtime *runtime) {
    dio_runtime_close(window->runtime);
    window->runtime = runtime;
    window->guides.has_tracks = false;
    window->guides.tracks.count = 0;
    dio_model_release(window->viewer.model);
    free(window->viewer.list);
    window->viewer =
        (dio_viewer){.stars = window->viewer.stars && !dio_node_is_none(dio_runtime_subject(runtime))};
    window->paused = window->steered = false;
    window->timeline = (dio_timeline){0};
    window->viewport.draw.culling_camera = NULL;
    reset_for_scene(window);
    window->orbit = dio_controls_for(DIO_CONTROL_ORBIT, &window->scene_view,
                                     dio_node_bounds(dio_runtime_scene(runtime), DIO_NO_NODE));

    dio_memory_stream title;
    dio_terminal_print(dio_memory_stream_open(&title), "%s - Diorama (F1 for keys)", window->options.input);
    dio_os_window_set_title(window->os_window, dio_memory_stream_close(&title));
    free(title.data);
}

void dio_window_open(dio_window *window, char *path) {
    dio_options options = window->options;
    options.input = path;
    options.root = options.camera = options.animation = NULL; /* those were about the first file */
    options.scripts.count = 0;
    dio_report report = {0};
    dio_runtime_options setup = dio_playback_options(&options);
    dio_runtime *runtime = dio_playback_start(&options, &setup, &report);
    if (runtime) {
        window->options = options;
        dio_window_set_runtime(window, runtime);
        free(window->dropped_path);
        window->dropped_path = path;
    } else {
        free(path);
    }
    dio_window_report_briefly(window, &report);
}

/* The user's view outlasts an edit, unless it was the camera that was edited. */
static bool keeps_view(dio_window *window, const dio_camera *old_scene_view) {
    if (is_walking(window))
        return true;
    if (!dio_window_has_own_camera(window))
        return window->steered || !dio_runtime_has_scripts(window->runtime);
    return window->steered && dio_controls_same_view(old_scene_view, &window->scene_view);
}

/* A scene that has long been open is played back in longer steps, as on a slow machine. Paused, it is
 * played at the rate of a video, since that frame is being studied. */
static double replay_fps(const dio_window *window, double time) {
    double fps = window->options.fps;
    return window->paused ? fps : fmin(fps, fmax(MOST_STEPS_REPLAYED / fmax(time, 1), 1 / DIO_LONGEST_STEP));
}

void dio_window_reload(dio_window *window) {
    window->guides.has_tracks = false;
    dio_camera view = dio_playback_view(window->runtime), old_scene_view = window->scene_view;
    dio_report report = {0};
    if (dio_runtime_reload(window->runtime, replay_fps(window, dio_runtime_time(window->runtime)), &report)) {
        reset_for_scene(window);
        window->timeline.is_measured = false;
        window->steered = keeps_view(window, &old_scene_view);
        if (window->steered)
            dio_window_set_view(window, &view);
        dio_window_notify(window, "Reloaded in %.0f ms", dio_runtime_statistics(window->runtime).load_ms);
    }
    dio_window_report(window, &report);
}

void dio_window_seek(dio_window *window, double time) {
    dio_camera view = dio_playback_view(window->runtime), old_scene_view = window->scene_view;
    bool goes_back = time < dio_runtime_time(window->runtime);
    dio_report report = {0};
    if (dio_runtime_seek(window->runtime, time, replay_fps(window, time), &report) && goes_back) {
        reset_for_scene(window);
        window->steered &= dio_controls_same_view(&old_scene_view, &window->scene_view);
        if (window->steered)
            dio_window_set_view(window, &view);
    } else {
        dio_camera now = dio_playback_view(window->runtime);
        window->steered &= dio_controls_same_view(&view, &now);
        window->scene_view = window->steered ? old_scene_view : now;
    }
    window->stale = true;
    dio_window_report(window, &report);
}
