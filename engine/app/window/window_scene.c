#include "app/playback.h"
#include "app/window/window.h"
#include "base/clock.h"
#include "base/terminal.h"
#include "files/path.h"
#include "platform/libc.h"

#include <ctype.h>

enum { MOST_STEPS_REPLAYED = 2000, GREETING_SECONDS = 4 };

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

typedef struct scene_list {
    char *text;
    dio_words paths;
    int shown;
} scene_list;

static scene_list read_scene_list(dio_window *window) {
    dio_files *files = dio_runtime_files(window->runtime);
    const dio_file *file = window->options.is_packed ? dio_files_find(files, NULL, DIO_SCENE_LIST) : NULL;
    const dio_file *shown =
        file && window->options.scene ? dio_files_find(files, NULL, window->options.scene) : NULL;
    dio_report ignored = {0};
    scene_list scenes = {.text = file ? dio_files_read_text(files, file, NULL, &ignored) : NULL};
    dio_report_clear(&ignored);
    for (char *rest = scenes.text; rest && *rest;) {
        const char *path = dio_strsep(&rest, "\n");
        scenes.shown = shown && strcmp(path, shown->path) == 0 ? (int)scenes.paths.count : scenes.shown;
        DIO_PUSH(scenes.paths, path);
    }
    return scenes;
}

static void free_scene_list(scene_list *scenes) {
    free(scenes->text);
    DIO_FREE(scenes->paths);
}

/* A script that has turned the controls off wants the keys for itself. */
static bool may_offer_walk(dio_window *window) {
    return !is_walking(window) && dio_window_controls(window)->mode != DIO_CONTROL_NONE;
}

/* Whoever is given a packed program has no manual. */
static void greet(dio_window *window) {
    scene_list scenes = read_scene_list(window);
    char *others = scenes.paths.count > 1 ? dio_format("Page Down: next scene (%d of %zu)\n",
                                                       scenes.shown + 1, scenes.paths.count)
                                          : dio_string_copy("");
    dio_window_notify(window, "%s%sF1: keys", may_offer_walk(window) ? "Enter: walk about\n" : "", others);
    window->notice_until += GREETING_SECONDS;
    free(others);
    free_scene_list(&scenes);
}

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
    const dio_options *options = &window->options;
    dio_terminal_print(dio_memory_stream_open(&title), "%s - Diorama (F1 for keys)",
                       options->scene       ? options->scene
                       : options->is_packed ? dio_path_leaf(options->input)
                                            : options->input);
    dio_os_window_set_title(window->os_window, dio_memory_stream_close(&title));
    free(title.data);
    if (window->options.is_packed)
        greet(window);
}

/* `name` is one that the options point to. It takes the place of `*owned`, or else is freed. */
static void open_with(dio_window *window, dio_options options, char *name, char **owned) {
    options.camera = options.animation = NULL; /* those were about the first file */
    options.scripts.count = 0;
    dio_report report = {0};
    dio_runtime_options setup = dio_playback_options(&options);
    dio_runtime *runtime = dio_playback_start(&options, &setup, &report);
    if (runtime) {
        window->options = options;
        dio_window_set_runtime(window, runtime);
        free(*owned);
        *owned = name;
    } else {
        free(name);
    }
    dio_window_report_briefly(window, &report);
}

void dio_window_open(dio_window *window, char *path) {
    dio_options options = window->options;
    options.input = path;
    options.root = options.scene = NULL;
    open_with(window, options, path, &window->dropped_path);
}

void dio_window_next_scene(dio_window *window, int places) {
    scene_list scenes = read_scene_list(window);
    int count = (int)scenes.paths.count;
    if (count > 1) {
        dio_options options = window->options;
        char *path = dio_string_copy(scenes.paths.items[(scenes.shown + places + count) % count]);
        options.scene = path;
        open_with(window, options, path, &window->scene_name);
    } else {
        dio_window_notify(window, "There is no other scene to open");
    }
    free_scene_list(&scenes);
}

static int letter_at(dio_key place) {
    return toupper((int)dio_os_window_key_at(place));
}

void dio_window_walk(dio_window *window, int amount) {
    if (!may_offer_walk(window))
        return;
    dio_report report = {0};
    if (dio_window_controls(window) != &window->orbit || !dio_runtime_end_tour(window->runtime, &report))
        *dio_runtime_controls(window->runtime) = dio_window_controls_for(window, DIO_CONTROL_WALK);
    window->paused = false;
    dio_window_notify(window, "Walk with %c%c%c%c and the mouse. F5: start again", letter_at('w'),
                      letter_at('a'), letter_at('s'), letter_at('d'));
    dio_window_report(window, &report);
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
