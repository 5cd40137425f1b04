#include "app/output/file_names.h"
#include "app/output/stills.h"
#include "app/picture_transform.h"
#include "app/playback.h"
#include "app/window/window.h"
#include "base/terminal.h"
#include "files/output.h"
#include "physics/collision.h"
#include "render/canvas/canvas.h"
#include "scene/rotation.h"

#include <string.h>

static void toggle_help(dio_window *window, int amount) {
    window->shows_help = !window->shows_help;
    dio_window_capture(window, false);
}

static void toggle_profile(dio_window *window, int amount) {
    window->shows_profile = !window->shows_profile;
}

static void toggle_fullscreen(dio_window *window, int amount) {
    dio_os_window_toggle_fullscreen(window->os_window);
}

static void leave(dio_window *window, int amount) {
    if (window->captured)
        dio_window_capture(window, false);
    else if (window->shows_help)
        window->shows_help = false;
    else
        window->closing = true;
}

/* The camera */

static void next_controls(dio_window *window, int amount) {
    int modes = window->viewer.model ? DIO_CONTROL_SIX : DIO_CONTROL_WALK;
    int mode = ((int)dio_window_controls(window)->mode - 1 + amount + modes) % modes + 1;
    *dio_runtime_controls(window->runtime) = dio_window_controls_for(window, (dio_control_mode)mode);
    dio_window_notify(window, "Controls: %s", dio_control_names[mode]);
}

/* Frees the line. */
static void print_and_copy(dio_window *window, char *line) {
    puts(line);
    dio_os_window_copy_text(line);
    dio_window_notify(window, "%s\n(printed, and copied to the clipboard)", line);
    free(line);
}

static void print_camera(dio_window *window, int amount) {
    dio_camera view = dio_playback_view(window->runtime);
    char *position = dio_point_text(dio_offset_by(view.origin, view.position), window->orbit.distance, " ");
    char *forward = dio_point_text(dio_widen(view.forward), 0.1f, " "),
         *up = dio_point_text(dio_widen(view.up), 0.1f, " ");
    print_and_copy(window,
                   dio_format("camera %s  %s  %s  %g", position, forward, up, (double)view.view_angle));
    free(position);
    free(forward);
    free(up);
}

/* It looks at what is in the middle of the picture. */
static void print_point(dio_window *window, int amount) {
    dio_camera view = dio_playback_view(window->runtime);
    float scale = window->orbit.distance, roll = roundf(10 * dio_view_angles(view.forward, view.up).z) / 10;
    dio_hit hit;
    bool sees = dio_scene_pick(dio_runtime_scene(window->runtime), dio_vec2(1, 1), 2, 2, &hit);
    dio_dvec3 place = dio_offset_by(view.origin, view.position);
    vec3s sight = glms_vec3_scale(view.forward, sees ? fmaxf(hit.fraction, scale / 10) : scale);
    char *position = dio_point_text(place, scale, ", "),
         *look = dio_point_text(dio_offset_by(place, sight), scale, ", ");
    char *lean = roll != 0 ? dio_format(", roll = %g", roll) : dio_string_copy("");
    print_and_copy(window,
                   dio_format("{%s, look = {%s}%s, fov = %g},", position, look, lean, view.view_angle));
    free(position);
    free(look);
    free(lean);
}

static void freeze_culling(dio_window *window, int amount) {
    window->culling_view = dio_playback_view(window->runtime);
    window->viewport.draw.culling_camera =
        window->viewport.draw.culling_camera ? NULL : &window->culling_view;
}

static void toggle_culling(dio_window *window, int amount) {
    window->viewport.draw.culling_off = !window->viewport.draw.culling_off;
}

static void next_samples(dio_window *window, int amount) {
    int *samples = &window->options.samples;
    *samples = *samples ? *samples * 2 % (2 * DIO_MAX_SAMPLES) : 1;
    if (*samples)
        dio_window_notify(window, "Anti-aliasing: %d", *samples);
    else
        dio_window_notify(window, "Anti-aliasing: automatic");
}

/* Time */

/* The clock runs on after a tour has ended; stepping and scrubbing start from the tour's end. */
static double tour_time(dio_window *window) {
    double now = dio_runtime_time(window->runtime);
    bool is_over =
        !window->paused && dio_runtime_is_idle(window->runtime) && dio_runtime_end_time(window->runtime) > 0;
    return is_over ? fmin(now, dio_runtime_end_time(window->runtime)) : now;
}

static void toggle_pause(dio_window *window, int amount) {
    window->paused = !window->paused;
}

static void step(dio_window *window, int frames) {
    double fps = window->options.fps, frame = round(tour_time(window) * fps) + frames;
    window->paused = true;
    dio_window_seek(window, fmax(frame, 0) / fps);
}

static void scrub(dio_window *window, int seconds) {
    dio_window_seek(window, fmax(tour_time(window) + seconds, 0));
    dio_window_notify(window, "%.1f s", dio_runtime_time(window->runtime));
}

static void restart(dio_window *window, int amount) {
    window->steered = false;
    dio_window_seek(window, 0);
}

/* Saving */

static void take_screenshot(dio_window *window, int amount) {
    dio_report report = {0};
    dio_image picture = dio_canvas_create(window->size.width, window->size.height);
    char *name = dio_name_unused("screenshot-%d.png");
    window->viewport.samples = window->options.samples ? window->options.samples : DIO_DEFAULT_SAMPLES;
    dio_viewport_draw(&window->viewport, window->runtime, picture, NULL, &report);
    if (dio_still_save(name, picture, (dio_still_kind){0}, dio_runtime_pool(window->runtime), &report))
        dio_window_notify(window, "Saved %s", name);
    dio_window_report_briefly(window, &report);
    free(name);
    free(picture.pixels);
}

/* A recording that cannot be saved goes on, so that it is not lost. */
void dio_window_stop_recording(dio_window *window) {
    dio_report report = {0};
    char *name = dio_name_unused("tour-%d.lua"), *tour = dio_recording_tour(&window->recording);
    if (dio_output_save(name, tour, strlen(tour), &report)) {
        dio_window_notify(window, "Saved %s: play it with --script %s", name, name);
        printf("saved %s\n", name);
        dio_recording_free(&window->recording);
        window->recording = (dio_recording){0};
        window->is_recording = false;
    }
    dio_window_report_briefly(window, &report);
    free(name);
    free(tour);
}

static void toggle_recording(dio_window *window, int amount) {
    if (window->is_recording)
        dio_window_stop_recording(window);
    else
        window->is_recording = true;
}

#define F(number) (DIO_KEY_F1 + (number)-1)

static const dio_action common_actions[] = {
    {F(1), "Show or hide this menu", .run = toggle_help},
    {F(2), "Print the view as a camera line", .run = print_camera},
    {F(3), "Counts and times", .run = toggle_profile},
    {F(4), "Print the view as a path point", .run = print_point},
    {F(5), "Start again", .run = restart},
    {F(6), "Freeze the culling camera", .run = freeze_culling},
    {F(7), "Culling on or off", .run = toggle_culling},
    {F(8), "Anti-aliasing", .run = next_samples},
    {F(9), "Record a tour, or save it", .run = toggle_recording},
    {F(10), "Grid, marks and measuring", .run = dio_window_toggle_guides},
    {F(11), "Full screen", .run = toggle_fullscreen},
    {F(12), "Screenshot", .run = take_screenshot},
    {DIO_KEY_TAB, "Next controls", next_controls, .amount = 1},
    {'t', "Edit the line of what was clicked", dio_window_edit_clicked, .amount = 1},
    {'p', "Pause or play", .run = toggle_pause},
    {',', "Back a frame", step, -1, true},
    {'.', "On a frame", step, 1, true},
    {'[', "Back a second", scrub, -1, true},
    {']', "On a second", scrub, 1, true},
    {DIO_KEY_ESCAPE, "Free the mouse, close this, quit", .run = leave},
};

static const dio_action packed_actions[] = {
    {DIO_KEY_RETURN, "Leave the tour, and walk", .run = dio_window_walk},
    {DIO_KEY_PAGE_DOWN, "Next scene (Shift: back)", dio_window_next_scene, .amount = 1},
};

const dio_action *dio_window_action(const dio_window *window, int index) {
    int packed = window->options.is_packed ? (int)DIO_COUNT(packed_actions) : 0;
    if (index < packed)
        return &packed_actions[index];
    index -= packed;
    int common = (int)DIO_COUNT(common_actions);
    if (index < common)
        return &common_actions[index];
    return window->viewer.model && dio_viewer_actions[index - common].label
               ? &dio_viewer_actions[index - common]
               : NULL;
}

void dio_window_act(dio_window *window, const dio_action *action) {
    bool reversed =
        dio_input_shift(dio_runtime_input(window->runtime)) && action->key != '=' && action->key != '-';
    action->run(window, reversed ? -action->amount : action->amount);
    window->stale = true;
}
