#include "input/input.h"

#include <string.h>

const char *const dio_pad_button_names[] = {
    "a",
    "b",
    "x",
    "y",
    "back",
    "guide",
    "start",
    "leftstick",
    "rightstick",
    "leftshoulder",
    "rightshoulder",
    "dpup",
    "dpdown",
    "dpleft",
    "dpright",
    NULL,
};
const char *const dio_pad_axis_names[] = {
    "leftx", "lefty", "rightx", "righty", "triggerleft", "triggerright", NULL,
};

/* Each of these keys is named by its character, here followed by the zero that ends a string. */
static const char printing_keys[][2] = {
    "a", "b", "c", "d", "e", "f",  "g", "h", "i", "j", "k", "l",  "m", "n", "o", "p",
    "q", "r", "s", "t", "u", "v",  "w", "x", "y", "z", "0", "1",  "2", "3", "4", "5",
    "6", "7", "8", "9", "!", "\"", "#", "$", "%", "&", "'", "(",  ")", "*", "+", ",",
    "-", ".", "/", ":", ";", "<",  "=", ">", "?", "@", "[", "\\", "]", "^", "_", "`",
};

/* From DIO_KEY_RETURN on. */
static const char *const special_keys[] = {
    "return", "escape", "backspace", "tab",    "up",      "down",   "left",   "right", "home",
    "end",    "pageup", "pagedown",  "insert", "delete",  "lshift", "rshift", "lctrl", "rctrl",
    "lalt",   "ralt",   "kp+",       "kp-",    "kpenter", "kp0",    "kp1",    "kp2",   "kp3",
    "kp4",    "kp5",    "kp6",       "kp7",    "kp8",     "kp9",    "f1",     "f2",    "f3",
    "f4",     "f5",     "f6",        "f7",     "f8",      "f9",     "f10",    "f11",   "f12",
};
_Static_assert(DIO_COUNT(special_keys) == DIO_KEY_COUNT - DIO_KEY_RETURN, "every key needs a name");

const char *dio_key_name(dio_key key) {
    if (key >= DIO_KEY_RETURN)
        return special_keys[key - DIO_KEY_RETURN];
    for (size_t i = 0; i < DIO_COUNT(printing_keys); i++)
        if (printing_keys[i][0] == (char)key)
            return printing_keys[i];
    return key == DIO_KEY_SPACE ? "space" : NULL;
}

dio_key dio_key_named(const char *name) {
    if (name[0] > ' ' && !name[1])
        return dio_key_name((dio_key)name[0]) ? (dio_key)name[0] : DIO_KEY_NONE;
    for (size_t i = 0; i < DIO_COUNT(special_keys); i++)
        if (strcmp(special_keys[i], name) == 0)
            return (dio_key)(DIO_KEY_RETURN + i);
    return strcmp(name, "space") == 0 ? DIO_KEY_SPACE : DIO_KEY_NONE;
}

void dio_input_feed(dio_input *input, dio_event event) {
    switch (event.kind) {
    case DIO_EVENT_KEY_PRESSED:
    case DIO_EVENT_KEY_RELEASED:
        input->keys[event.code] = input->places[dio_event_place(&event)] =
            event.kind == DIO_EVENT_KEY_PRESSED;
        break;
    case DIO_EVENT_MOUSE_PRESSED:
    case DIO_EVENT_MOUSE_RELEASED:
        input->mouse_buttons[event.code] = event.kind == DIO_EVENT_MOUSE_PRESSED;
        input->mouse = event.position;
        break;
    case DIO_EVENT_MOUSE_MOVED:
        input->mouse = event.position;
        input->mouse_motion = glms_vec2_add(input->mouse_motion, event.amount);
        for (int button = DIO_MOUSE_LEFT; button < DIO_MOUSE_COUNT; button++)
            if (input->mouse_buttons[button])
                input->drags[button] = glms_vec2_add(input->drags[button], event.amount);
        break;
    case DIO_EVENT_WHEEL_MOVED:
        input->wheel = glms_vec2_add(input->wheel, event.amount);
        break;
    case DIO_EVENT_PAD_PRESSED:
    case DIO_EVENT_PAD_RELEASED:
        input->pad_buttons[event.code] = event.kind == DIO_EVENT_PAD_PRESSED;
        break;
    case DIO_EVENT_PAD_MOVED:
        input->pad_axes[event.code] = event.amount.x;
        break;
    }
    DIO_PUSH(input->events, event);
}

void dio_input_next_frame(dio_input *input) {
    input->mouse_motion = input->wheel = dio_vec2(0, 0);
    memset(input->drags, 0, sizeof input->drags);
    input->events.count = 0;
}

void dio_input_free(dio_input *input) {
    DIO_FREE(input->events);
}

bool dio_input_pressed(const dio_input *input, dio_key place) {
    DIO_EACH (event, input->events)
        if (event->kind == DIO_EVENT_KEY_PRESSED && dio_event_place(event) == place)
            return true;
    return false;
}

float dio_input_axis(const dio_input *input, dio_key negative, dio_key positive) {
    return (float)(input->places[positive] - input->places[negative]);
}

bool dio_input_shift(const dio_input *input) {
    return input->keys[DIO_KEY_LEFT_SHIFT] || input->keys[DIO_KEY_RIGHT_SHIFT];
}

bool dio_input_is_held(const dio_input *input) {
    for (int axis = 0; axis < DIO_AXIS_COUNT; axis++)
        if (input->pad_axes[axis] != 0)
            return true;
    return memchr(input->places, true, sizeof input->places) ||
           memchr(input->pad_buttons, true, sizeof input->pad_buttons);
}
