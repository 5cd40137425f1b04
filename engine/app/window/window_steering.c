#include "app/playback.h"
#include "app/window/window.h"
#include "physics/collision.h"
#include "scene/camera/view.h"

void dio_window_set_view(dio_window *window, const dio_camera *view) {
    dio_scene *scene = dio_runtime_scene(window->runtime);
    dio_node_set_view(scene, dio_scene_camera(scene), view);
}

bool dio_window_has_own_camera(dio_window *window) {
    return dio_scene_census(dio_runtime_scene(window->runtime)).cameras > 0;
}

/* A scene that chose no controls gets orbit. A script that chose "none" also set a distance. */
dio_controls *dio_window_controls(dio_window *window) {
    dio_controls *own = dio_runtime_controls(window->runtime);
    return own->mode != DIO_CONTROL_NONE || (own->distance > 0 && !window->paused) ? own : &window->orbit;
}

dio_controls dio_window_controls_for(dio_window *window, dio_control_mode mode) {
    dio_scene *scene = dio_runtime_scene(window->runtime);
    dio_camera view = dio_playback_view(window->runtime);
    dio_controls controls = dio_controls_for(mode, &view, dio_node_bounds(scene, DIO_NO_NODE));
    dio_hit hit;
    /* A camera that someone placed may be indoors, where the middle of everything means little. */
    if (dio_window_has_own_camera(window) && dio_scene_pick(scene, dio_vec2(1, 1), 2, 2, &hit))
        controls.distance = glms_vec3_distance(hit.position, view.position);
    return controls;
}

static void use_step_options(const dio_options *options, dio_controls *controls) {
    if (options->turn_step > 0)
        controls->turn_step = (float)options->turn_step;
    if (options->zoom_step > 0)
        controls->zoom_step = (float)options->zoom_step / 100;
}

/* The keys are left to a running script, which may have its own use for them. */
static bool steer_orbit(dio_window *window, float seconds) {
    const dio_input *all = dio_runtime_input(window->runtime);
    dio_input mouse = {.wheel = all->wheel};
    for (int button = 0; button < DIO_MOUSE_COUNT; button++)
        mouse.drags[button] = all->drags[button];
    const dio_input *input = dio_runtime_has_scripts(window->runtime) && !window->paused ? &mouse : all;

    dio_camera view = dio_playback_view(window->runtime), trial_view = view;
    dio_controls trial = window->orbit;
    if (!dio_controls_steer(&trial, input, seconds, &trial_view))
        return false;
    if (!window->steered)
        window->orbit = dio_window_controls_for(window, DIO_CONTROL_ORBIT);
    use_step_options(&window->options, &window->orbit);
    dio_controls_steer(&window->orbit, input, seconds, &view);
    dio_window_set_view(window, &view);
    return true;
}

bool dio_window_steer(dio_window *window, float seconds) {
    dio_controls *controls = dio_window_controls(window);
    if (controls == &window->orbit)
        return steer_orbit(window, seconds);
    use_step_options(&window->options, controls);
    return dio_runtime_steer(window->runtime, seconds);
}

void dio_window_capture(dio_window *window, bool captured) {
    if (captured != window->captured)
        dio_os_window_capture_mouse(window->os_window, captured);
    window->captured = captured;
}
