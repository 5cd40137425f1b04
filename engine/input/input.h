/* input.h: the keyboard, mouse and gamepad as a scene sees them, whatever window they came from.
 *
 * The window feeds events in, a frame reads them and the state that they add up to, and then
 * dio_input_next_frame starts afresh. All zero is nothing pressed. Names follow LÖVE's. */
#pragma once
#include "base/array.h"
#include "base/math.h"

/* A key that prints an ASCII character is that character, unshifted: 'w', '1', '[', ' '. A place on the
 * keyboard is named by the key that a US layout has there, so a French 'z' is at the place 'w'. */
typedef enum {
    DIO_KEY_NONE,
    DIO_KEY_SPACE = ' ',
    DIO_KEY_RETURN = 128,
    DIO_KEY_ESCAPE,
    DIO_KEY_BACKSPACE,
    DIO_KEY_TAB,
    DIO_KEY_UP,
    DIO_KEY_DOWN,
    DIO_KEY_LEFT,
    DIO_KEY_RIGHT,
    DIO_KEY_HOME,
    DIO_KEY_END,
    DIO_KEY_PAGE_UP,
    DIO_KEY_PAGE_DOWN,
    DIO_KEY_INSERT,
    DIO_KEY_DELETE,
    DIO_KEY_LEFT_SHIFT,
    DIO_KEY_RIGHT_SHIFT,
    DIO_KEY_LEFT_CTRL,
    DIO_KEY_RIGHT_CTRL,
    DIO_KEY_LEFT_ALT,
    DIO_KEY_RIGHT_ALT,
    DIO_KEY_KEYPAD_PLUS,
    DIO_KEY_KEYPAD_MINUS,
    DIO_KEY_KEYPAD_ENTER,
    DIO_KEY_KEYPAD_0,                   /* and the nine that follow */
    DIO_KEY_F1 = DIO_KEY_KEYPAD_0 + 10, /* and the eleven that follow */
    DIO_KEY_COUNT = DIO_KEY_F1 + 12,
} dio_key;

typedef enum { DIO_MOUSE_LEFT = 1, DIO_MOUSE_RIGHT, DIO_MOUSE_MIDDLE, DIO_MOUSE_COUNT } dio_mouse_button;

typedef enum {
    DIO_PAD_A,
    DIO_PAD_B,
    DIO_PAD_X,
    DIO_PAD_Y,
    DIO_PAD_BACK,
    DIO_PAD_GUIDE,
    DIO_PAD_START,
    DIO_PAD_LEFT_STICK,
    DIO_PAD_RIGHT_STICK,
    DIO_PAD_LEFT_SHOULDER,
    DIO_PAD_RIGHT_SHOULDER,
    DIO_PAD_UP,
    DIO_PAD_DOWN,
    DIO_PAD_LEFT,
    DIO_PAD_RIGHT,
    DIO_PAD_BUTTON_COUNT,
} dio_pad_button;

/* Sticks run from -1 to 1, right and down being positive, and rest at exactly 0. Triggers run from 0 to 1. */
typedef enum {
    DIO_AXIS_LEFT_X,
    DIO_AXIS_LEFT_Y,
    DIO_AXIS_RIGHT_X,
    DIO_AXIS_RIGHT_Y,
    DIO_AXIS_LEFT_TRIGGER,
    DIO_AXIS_RIGHT_TRIGGER,
    DIO_AXIS_COUNT,
} dio_pad_axis;

typedef enum {
    DIO_EVENT_KEY_PRESSED, /* once for each press: a held key does not repeat */
    DIO_EVENT_KEY_RELEASED,
    DIO_EVENT_MOUSE_PRESSED,
    DIO_EVENT_MOUSE_RELEASED,
    DIO_EVENT_MOUSE_MOVED,
    DIO_EVENT_WHEEL_MOVED,
    DIO_EVENT_PAD_PRESSED,
    DIO_EVENT_PAD_RELEASED,
    DIO_EVENT_PAD_MOVED,
} dio_event_kind;

typedef struct dio_event {
    dio_event_kind kind;
    int code;       /* the key, button or axis */
    vec2s position; /* of the mouse, in the picture's pixels */
    /* The mouse's movement in screen points; the wheel's notches, y away from the user; an axis's value in x.
     */
    vec2s amount;
    dio_key place; /* of a key; DIO_KEY_NONE if that is the same as its code */
} dio_event;

static inline dio_key dio_event_place(const dio_event *event) {
    return event->place ? event->place : (dio_key)event->code;
}

typedef struct dio_input {
    bool keys[DIO_KEY_COUNT], places[DIO_KEY_COUNT];
    bool mouse_buttons[DIO_MOUSE_COUNT], pad_buttons[DIO_PAD_BUTTON_COUNT];
    float pad_axes[DIO_AXIS_COUNT];
    vec2s mouse;         /* in the picture's pixels */
    bool mouse_captured; /* the pointer is hidden and held by the window, for looking around */

    /* Since the last frame: */
    vec2s mouse_motion, wheel;
    vec2s drags[DIO_MOUSE_COUNT]; /* the part of the motion made with each button down */
    DIO_ARRAY(dio_event) events;
} dio_input;

/* Queues the event and brings the state up to date. */
void dio_input_feed(dio_input *input, dio_event event);
/* Forgets the events and the motion, and keeps what is held. */
void dio_input_next_frame(dio_input *input);
void dio_input_free(dio_input *input);

/* Whether the key at this place went down since the last frame, even if it is up again. */
bool dio_input_pressed(const dio_input *input, dio_key place);
/* -1, 0 or 1, from the keys at a pair of opposed places. */
float dio_input_axis(const dio_input *input, dio_key negative, dio_key positive);
bool dio_input_shift(const dio_input *input);
/* Whether any key, or any of the gamepad's buttons or axes, is away from rest. */
bool dio_input_is_held(const dio_input *input);

/* "a", "space", "left", "lshift", "f1", "kp0". NULL for a number below DIO_KEY_COUNT that is no key. */
const char *dio_key_name(dio_key key);
/* DIO_KEY_NONE if there is none. */
dio_key dio_key_named(const char *name);

/* Both end with NULL: "a", "leftshoulder", "dpup"; "leftx", "triggerright". */
extern const char *const dio_pad_button_names[DIO_PAD_BUTTON_COUNT + 1];
extern const char *const dio_pad_axis_names[DIO_AXIS_COUNT + 1];
