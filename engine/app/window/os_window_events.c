#include "app/window/os_window_sdl.h"
#include "platform/disk.h"

enum { POLL_MS = 16 };
static const float dead_zone = 0.15f;

_Static_assert((int)DIO_PAD_RIGHT == SDL_CONTROLLER_BUTTON_DPAD_RIGHT &&
                   (int)DIO_AXIS_COUNT == SDL_CONTROLLER_AXIS_MAX,
               "gamepads are numbered as in SDL");

/* In the order of dio_key, from DIO_KEY_RETURN to DIO_KEY_KEYPAD_0. */
static const SDL_Keycode special_keys[] = {
    SDLK_RETURN, SDLK_ESCAPE, SDLK_BACKSPACE, SDLK_TAB,      SDLK_UP,       SDLK_DOWN,
    SDLK_LEFT,   SDLK_RIGHT,  SDLK_HOME,      SDLK_END,      SDLK_PAGEUP,   SDLK_PAGEDOWN,
    SDLK_INSERT, SDLK_DELETE, SDLK_LSHIFT,    SDLK_RSHIFT,   SDLK_LCTRL,    SDLK_RCTRL,
    SDLK_LALT,   SDLK_RALT,   SDLK_KP_PLUS,   SDLK_KP_MINUS, SDLK_KP_ENTER, SDLK_KP_0,
};
_Static_assert(DIO_COUNT(special_keys) == DIO_KEY_KEYPAD_0 - DIO_KEY_RETURN + 1, "every key needs a code");

/* The printing keys of a US layout, in the order of SDL's scancodes from SDL_SCANCODE_A. */
static const char us_layout[] = "abcdefghijklmnopqrstuvwxyz1234567890\0\0\0\0 -=[]\\\\;'`,./";
_Static_assert(sizeof us_layout == SDL_SCANCODE_SLASH - SDL_SCANCODE_A + 2, "a key for each scancode");

static dio_key key_of(SDL_Keycode code) {
    for (size_t i = 0; i < DIO_COUNT(special_keys); i++)
        if (special_keys[i] == code)
            return (dio_key)(DIO_KEY_RETURN + i);
    if (code >= SDLK_KP_1 && code <= SDLK_KP_9)
        return (dio_key)(DIO_KEY_KEYPAD_0 + 1 + code - SDLK_KP_1);
    if (code >= SDLK_F1 && code <= SDLK_F12)
        return (dio_key)(DIO_KEY_F1 + code - SDLK_F1);
    return code < DIO_KEY_RETURN && dio_key_name((dio_key)code) ? (dio_key)code : DIO_KEY_NONE;
}

/* A key of another alphabet has no name of its own, and takes that of its place. */
static void translate_key(SDL_Keysym from, dio_event *to) {
    dio_key key = key_of(from.sym);
    bool has_place =
        key < DIO_KEY_RETURN && from.scancode >= SDL_SCANCODE_A && from.scancode <= SDL_SCANCODE_SLASH;
    to->place = has_place ? (dio_key)us_layout[from.scancode - SDL_SCANCODE_A] : DIO_KEY_NONE;
    to->code = (int)(key ? key : to->place);
}

dio_key dio_os_window_key_at(dio_key place) {
    dio_key key = key_of(sdl.SDL_GetKeyFromScancode((SDL_Scancode)(SDL_SCANCODE_A + place - 'a')));
    return key && key < DIO_KEY_RETURN ? key : place;
}

static int button_of(int button) {
    return button == SDL_BUTTON_LEFT     ? DIO_MOUSE_LEFT
           : button == SDL_BUTTON_RIGHT  ? DIO_MOUSE_RIGHT
           : button == SDL_BUTTON_MIDDLE ? DIO_MOUSE_MIDDLE
                                         : 0;
}

/* A captured mouse points at the middle. */
static vec2s position_of(dio_os_window *os_window, int x, int y) {
    int points_across, points_down;
    sdl.SDL_GetWindowSize(os_window->window, &points_across, &points_down);
    dio_size size = dio_os_window_size(os_window);
    float width = (float)size.width, height = (float)size.height;
    if (os_window->is_captured)
        return dio_vec2(width / 2, height / 2);
    return dio_vec2(((float)x + 0.5f) * width / (float)points_across,
                    ((float)y + 0.5f) * height / (float)points_down);
}

static float axis_of(int value) {
    float share = fminf(fabsf((float)value / SDL_JOYSTICK_AXIS_MAX), 1);
    return share > dead_zone ? copysignf((share - dead_zone) / (1 - dead_zone), (float)value) : 0;
}

static bool translate_input(dio_os_window *os_window, const SDL_Event *from, dio_event *to) {
    switch (from->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        to->kind = from->type == SDL_KEYDOWN ? DIO_EVENT_KEY_PRESSED : DIO_EVENT_KEY_RELEASED;
        translate_key(from->key.keysym, to);
        return to->code != DIO_KEY_NONE;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        to->kind = from->type == SDL_MOUSEBUTTONDOWN ? DIO_EVENT_MOUSE_PRESSED : DIO_EVENT_MOUSE_RELEASED;
        to->code = button_of(from->button.button);
        to->position = position_of(os_window, from->button.x, from->button.y);
        return to->code != 0;
    case SDL_MOUSEMOTION:
        *to = (dio_event){DIO_EVENT_MOUSE_MOVED,
                          .position = position_of(os_window, from->motion.x, from->motion.y),
                          .amount = dio_vec2((float)from->motion.xrel, (float)from->motion.yrel)};
        return true;
    case SDL_MOUSEWHEEL:
        *to = (dio_event){DIO_EVENT_WHEEL_MOVED,
                          .amount = dio_vec2(from->wheel.preciseX, from->wheel.preciseY)};
        return true;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        to->kind = from->type == SDL_CONTROLLERBUTTONDOWN ? DIO_EVENT_PAD_PRESSED : DIO_EVENT_PAD_RELEASED;
        to->code = from->cbutton.button;
        return to->code < DIO_PAD_BUTTON_COUNT;
    case SDL_CONTROLLERAXISMOTION:
        *to = (dio_event){DIO_EVENT_PAD_MOVED, from->caxis.axis,
                          .amount = dio_vec2(axis_of(from->caxis.value), 0)};
        return true;
    default:
        return false;
    }
}

static bool translate(dio_os_window *os_window, const SDL_Event *from, dio_os_window_event *to) {
    *to = (dio_os_window_event){.kind = DIO_OS_WINDOW_INPUT};
    switch (from->type) {
    case SDL_QUIT:
        to->kind = DIO_OS_WINDOW_CLOSED;
        return true;
    case SDL_WINDOWEVENT:
        to->kind = DIO_OS_WINDOW_EXPOSED;
        return from->window.event == SDL_WINDOWEVENT_EXPOSED ||
               from->window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
    case SDL_DROPFILE:
        dio_disk_tidy_path(from->drop.file);
        *to = (dio_os_window_event){DIO_OS_WINDOW_FILE_DROPPED, .path = dio_string_copy(from->drop.file)};
        sdl.SDL_free(from->drop.file);
        return true;
    case SDL_DROPTEXT:
        sdl.SDL_free(from->drop.file);
        return false;
    case SDL_CONTROLLERDEVICEADDED:
        sdl.SDL_GameControllerOpen(from->cdevice.which);
        return false;
    case SDL_CONTROLLERDEVICEREMOVED:
        sdl.SDL_GameControllerClose(sdl.SDL_GameControllerFromInstanceID(from->cdevice.which));
        return false;
    default:
        if (from->type == SDL_KEYDOWN && from->key.repeat)
            to->kind = DIO_OS_WINDOW_KEY_REPEATED;
        return translate_input(os_window, from, &to->input);
    }
}

/* SDL_WaitEventTimeout wakes a thousand times a second once a gamepad is plugged in, and on X11
 * its wake-up message can outlive the window, which ends the program with an error. */
void dio_os_window_wait(double seconds) {
    for (int polls = (int)(seconds * 1000 / POLL_MS); polls > 0 && !sdl.SDL_PollEvent(NULL); polls--)
        sdl.SDL_Delay(POLL_MS);
}

bool dio_os_window_next_event(dio_os_window *os_window, dio_os_window_event *event) {
    for (SDL_Event from; sdl.SDL_PollEvent(&from);)
        if (translate(os_window, &from, event))
            return true;
    return false;
}
