#include "app/picture_transform.h"
#include "app/window/window.h"

enum { CLICK_SLACK = 4 }; /* pixels that the pointer may move during a click */

static const dio_action *action_of(const dio_window *window, int key) {
    key = key == DIO_KEY_KEYPAD_PLUS || key == '+' ? '=' : key == DIO_KEY_KEYPAD_MINUS ? '-' : key;
    key = key == DIO_KEY_KEYPAD_ENTER ? DIO_KEY_RETURN : key;
    const dio_action *action;
    for (int index = 0; (action = dio_window_action(window, index)); index++)
        if (action->key == key)
            return action;
    return NULL;
}

static bool is_letter(int key) {
    return key >= 'a' && key <= 'z';
}

/* Shortcuts go by letter. Many layouts have [ ] or . only with Shift or AltGr, so those also go by place. */
static void act_on_key(dio_window *window, const dio_event *event, bool is_repeat) {
    dio_key place = dio_event_place(event);
    if (dio_runtime_input(window->runtime)->keys[DIO_KEY_LEFT_ALT] || /* as in Alt+Tab: the desktop's */
        dio_controls_use_place(dio_window_controls(window)->mode, place))
        return;
    const dio_action *action = action_of(window, event->code);
    if (!action && !is_letter(event->code) && !is_letter((int)place))
        action = action_of(window, (int)place);
    if (action && (action->repeats || !is_repeat))
        dio_window_act(window, action);
}

/* Returns whether the event should also go to the scene. */
static bool handle_mouse(dio_window *window, const dio_event *event, vec2s scene_point) {
    const dio_action *before = dio_window_pointed_action(window);
    window->pointer = event->position;
    const dio_action *pointed = dio_window_pointed_action(window);
    window->stale |= pointed != before || window->guides.are_shown;
    if (!pointed && dio_timeline_handle(window, event))
        return false;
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
        if (window->was_walking && !window->captured && !window->guides.are_shown) {
            dio_window_capture(window, true);
        } else {
            dio_window_identify(window, scene_point);
            dio_window_measure(window);
        }
    }
    return was_held;
}

static void handle_input(dio_window *window, dio_event event) {
    bool is_move = event.kind == DIO_EVENT_MOUSE_MOVED;
    if (event.kind == DIO_EVENT_KEY_PRESSED)
        act_on_key(window, &event, false);
    if (is_move || event.kind == DIO_EVENT_MOUSE_PRESSED || event.kind == DIO_EVENT_MOUSE_RELEASED) {
        dio_size turned = dio_upright_size(window->rotation, window->size);
        event.position = dio_upright_point(window->rotation, turned, event.position);
        event.amount = dio_upright_movement(window->rotation, event.amount);
        vec2s scene_point = glms_vec2_divs(event.position, (float)window->options.pixel_scale);
        if (!handle_mouse(window, &event, scene_point))
            return;
        event.position = scene_point;
    }
    dio_input_feed(dio_runtime_input(window->runtime), event);
    window->stale |=
        dio_runtime_has_scripts(window->runtime) && !window->paused; /* a callback may change anything */
}

void dio_window_handle_events(dio_window *window) {
    for (dio_os_window_event event; dio_os_window_next_event(window->os_window, &event);)
        switch (event.kind) {
        case DIO_OS_WINDOW_CLOSED:
            window->closing = true;
            break;
        case DIO_OS_WINDOW_EXPOSED:
            window->stale = true;
            break;
        case DIO_OS_WINDOW_INPUT:
            handle_input(window, event.input);
            break;
        case DIO_OS_WINDOW_KEY_REPEATED:
            act_on_key(window, &event.input, true);
            break;
        case DIO_OS_WINDOW_FILE_DROPPED:
            dio_window_open(window, event.path);
            break;
        }
    dio_timeline_seek(window);
}
