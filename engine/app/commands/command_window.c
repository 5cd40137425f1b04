#include "app/playback.h"
#include "app/turning.h"
#include "app/window/window.h"
#include "base/clock.h"
#include "render/canvas/canvas.h"

enum { STAR_COUNT = 3000, CLICK_SLACK = 4 };

static const double seconds_between_looks = 0.1; /* at the files, for changes */
static const double seconds_between_figures = 0.5;
static const double most_ms_for_smoothing = 20;

/* Events */

static void act_on_key(dio_window *window, int key, bool is_repeat) {
    if (dio_runtime_input(window->runtime)->keys[DIO_KEY_LEFT_ALT]) /* as in Alt+Tab: the desktop's */
        return;
    key = key == DIO_KEY_KEYPAD_PLUS || key == '+' ? '=' : key == DIO_KEY_KEYPAD_MINUS ? '-' : key;
    const dio_action *action;
    for (int index = 0; (action = dio_window_action(window, index)); index++)
        if (action->key == key && (action->repeats || !is_repeat))
            dio_window_act(window, action);
}

/* Returns whether the scene should hear of it too. */
static bool use_mouse(dio_window *window, const dio_event *event, vec2s scene_point) {
    const dio_action *before = dio_window_pointed_action(window);
    window->pointer = event->position;
    const dio_action *pointed = dio_window_pointed_action(window);
    window->stale |= pointed != before;
    if (event->code != DIO_MOUSE_LEFT)
        return true;
    if (event->kind == DIO_EVENT_MOUSE_PRESSED && pointed) {
        dio_window_act(window, pointed);
        return false;
    }
    if (event->kind == DIO_EVENT_MOUSE_PRESSED) {
        window->pressed_at = event->position;
        return true;
    }
    bool was_held = dio_runtime_input(window->runtime)->mouse_buttons[DIO_MOUSE_LEFT];
    if (was_held && glms_vec2_distance(window->pressed_at, event->position) <= CLICK_SLACK) {
        if (window->was_walking && !window->captured)
            dio_window_capture(window, true);
        else
            dio_window_identify(window, scene_point);
    }
    return was_held;
}

static void use_input(dio_window *window, dio_event event) {
    bool is_move = event.kind == DIO_EVENT_MOUSE_MOVED;
    if (event.kind == DIO_EVENT_KEY_PRESSED)
        act_on_key(window, event.code, false);
    if (is_move || event.kind == DIO_EVENT_MOUSE_PRESSED || event.kind == DIO_EVENT_MOUSE_RELEASED) {
        dio_size turned = dio_upright_size(window->rotation, window->size);
        event.position = dio_upright_point(window->rotation, turned, event.position);
        event.amount = dio_upright_movement(window->rotation, event.amount);
        vec2s scene_point = glms_vec2_divs(event.position, (float)window->options.pixel_scale);
        if (!use_mouse(window, &event, scene_point))
            return;
        event.position = scene_point;
    }
    dio_input_feed(dio_runtime_input(window->runtime), event);
    window->stale |=
        dio_runtime_has_scripts(window->runtime) && !window->paused; /* a callback may change anything */
}

static void use_events(dio_window *window) {
    for (dio_screen_event event; dio_screen_next_event(window->screen, &event);)
        switch (event.kind) {
        case DIO_SCREEN_CLOSED:
            window->closing = true;
            break;
        case DIO_SCREEN_EXPOSED:
            window->stale = true;
            break;
        case DIO_SCREEN_INPUT:
            use_input(window, event.input);
            break;
        case DIO_SCREEN_KEY_REPEATED:
            act_on_key(window, event.input.code, true);
            break;
        case DIO_SCREEN_FILE_DROPPED:
            dio_window_open(window, event.path);
            break;
        }
}

/* Drawing */

static void add_stars(void *context, dio_frame *frame) {
    const dio_window *window = context;
    if (window->viewer.stars)
        frame->background.star_count = STAR_COUNT;
}

static void forget_frames(dio_window *window) {
    window->stages = (dio_stages){0};
    window->draw_ms = 0;
}

static void count_frame(dio_window *window, double ms, bool is_unlike_the_last) {
    if (is_unlike_the_last)
        forget_frames(window);
    dio_stages_add(&window->stages, window->runtime);
    window->draw_ms += ms;
    double now = dio_clock_seconds(), seconds = now - window->stages_since;
    if (!is_unlike_the_last && seconds < seconds_between_figures)
        return;
    char *rows = dio_stages_text(&window->stages);
    free(window->stages_text);
    window->stages_text =
        dio_format("%dx%d, aa %d, %.0f fps%s\n%-18s%7.2f ms\n%s", window->size.width, window->size.height,
                   window->easel.samples, window->stages.frames / seconds,
                   dio_screen_is_synced(window->screen) ? ", vsync" : "", "whole draw",
                   window->draw_ms / window->stages.frames, rows);
    free(rows);
    forget_frames(window);
    window->stages_since = now;
}

static void paint(dio_window *window, dio_image picture, int samples) {
    bool is_resized = picture.width != window->size.width || picture.height != window->size.height;
    bool is_unlike_the_last = is_resized || samples != window->easel.samples;
    if (is_resized)
        window->smooth_ms = 0;
    window->size = (dio_size){picture.width, picture.height};
    window->easel.samples = samples;

    dio_report report = {0};
    double started = dio_clock_seconds();
    dio_easel_draw(&window->easel, window->runtime, picture, NULL, &report);
    double ms = (dio_clock_seconds() - started) * 1000;
    if (samples == DIO_USUAL_SAMPLES)
        window->smooth_ms += (ms - window->smooth_ms) / 8;
    dio_window_report(window, &report);
    count_frame(window, ms, is_unlike_the_last);
    dio_window_draw_overlay(window, picture);
}

static void draw(dio_window *window, int samples) {
    dio_image picture = dio_screen_picture(window->screen);
    if (window->rotation) {
        dio_size size = dio_upright_size(window->rotation, (dio_size){picture.width, picture.height});
        dio_canvas_resize(&window->upright, size.width, size.height);
        paint(window, window->upright, samples);
        dio_turn_picture(window->upright, picture, window->rotation, 1, dio_runtime_pool(window->runtime));
    } else {
        paint(window, picture, samples);
    }
    dio_screen_show(window->screen);
    window->stale = false;
}

/* Unless told otherwise, a scene that is slow to draw goes without anti-aliasing until it is still. */
static int samples_for(const dio_window *window, bool is_still) {
    if (window->options.samples)
        return window->options.samples;
    return is_still || window->smooth_ms < most_ms_for_smoothing ? DIO_USUAL_SAMPLES : 1;
}

static void explain_if_empty(dio_window *window) {
    char *reason = dio_runtime_explain_empty(window->runtime);
    if (reason && !window->notice)
        dio_window_notify(window, "The picture is empty: %s", reason);
    free(reason);
}

/* The loop */

static bool is_lively(dio_window *window) {
    return dio_input_is_held(dio_runtime_input(window->runtime)) ||
           !(window->paused || dio_runtime_is_idle(window->runtime));
}

static void tick(dio_window *window, double *last_tick) {
    double now = dio_clock_seconds();
    dio_window_tick(window, fmin(now - *last_tick, DIO_LONGEST_STEP));
    *last_tick = now;
    if (window->notice && now > window->notice_until) {
        free(window->notice);
        window->notice = NULL;
        window->stale = true;
    }
}

/* Sleeps, and then catches up with the clock before any event that woke it is heard. */
static void rest(dio_window *window, double *last_tick) {
    dio_screen_wait(seconds_between_looks);
    tick(window, last_tick);
}

static void run(dio_window *window, double end_time) {
    draw(window, samples_for(window, true));
    explain_if_empty(window);
    double last_tick = dio_clock_seconds(), last_look = last_tick, last_change = last_tick;
    while (!window->closing && dio_runtime_time(window->runtime) < end_time) {
        use_events(window);
        if (last_tick - last_look >= seconds_between_looks / 2) {
            last_look = last_tick;
            if (dio_runtime_files_changed(window->runtime))
                dio_window_reload(window);
        }
        tick(window, &last_tick);

        bool is_seen = !dio_screen_is_unseen(window->screen), changed = window->stale && is_seen;
        last_change = changed ? last_tick : last_change;
        int samples = samples_for(window, last_tick - last_change > seconds_between_looks);
        if (changed || (is_seen && samples > window->easel.samples))
            draw(window, samples);
        if (changed || is_lively(window))
            dio_screen_pace(window->screen);
        else
            rest(window, &last_tick);
    }
}

static dio_exit close_window(dio_window *window) {
    if (window->is_recording)
        dio_window_stop_recording(window);
    dio_exit status = window->error || window->is_recording ? DIO_EXIT_FAILED : DIO_EXIT_OK;
    dio_screen_close(window->screen);
    dio_model_release(window->viewer.model);
    dio_runtime_close(window->runtime);
    dio_easel_free(&window->easel);
    dio_recording_free(&window->recording);
    free(window->upright.pixels);
    free(window->dropped_path);
    free(window->error);
    free(window->notice);
    free(window->stages_text);
    return status;
}

dio_exit dio_command_window(const dio_options *options, dio_report *report) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    dio_range frames = dio_playback_range(options);
    dio_runtime_options setup = dio_playback_options(options);
    dio_runtime *runtime = dio_playback_start(options, &setup, report);
    bool started =
        runtime && dio_playback_go(runtime, options, dio_playback_time_of(options, frames.first), report);
    dio_window window = {*options, .screen = started ? dio_screen_open(options, report) : NULL};
    if (!window.screen) {
        dio_runtime_close(runtime);
        return DIO_EXIT_FAILED;
    }
    window.rotation = options->rotation;
    window.options.rotation = 0;
    window.options.size = dio_upright_size(options->rotation, options->size);
    window.easel = dio_easel_create(&window.options, runtime, DIO_USUAL_SAMPLES);
    window.easel.draw.alter = add_stars;
    window.easel.draw.context = &window;
    dio_window_adopt(&window, runtime);
    dio_window_report(&window, report);
    run(&window, frames.end > 0 && options->time < 0 ? frames.end / options->fps : INFINITY);
    return close_window(&window);
}
