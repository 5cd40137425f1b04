/* The keyboard, mouse and gamepad: events for callbacks, and what is held down now. */
#include "base/nearest.h"
#include "script/api/binding.h"

static int push_pair(lua_State *L, vec2s pair) {
    lua_pushnumber(L, pair.x);
    lua_pushnumber(L, pair.y);
    return 2;
}

static void push_arguments(lua_State *L, const dio_event *event) {
    switch (event->kind) {
    case DIO_EVENT_KEY_PRESSED:
    case DIO_EVENT_KEY_RELEASED:
        lua_pushstring(L, dio_key_name((dio_key)event->code));
        lua_pushstring(L, dio_key_name(dio_event_place(event)));
        break;
    case DIO_EVENT_MOUSE_PRESSED:
    case DIO_EVENT_MOUSE_RELEASED:
        push_pair(L, event->position);
        lua_pushinteger(L, event->code);
        break;
    case DIO_EVENT_MOUSE_MOVED:
        push_pair(L, event->position);
        push_pair(L, event->amount);
        break;
    case DIO_EVENT_WHEEL_MOVED:
        push_pair(L, event->amount);
        break;
    case DIO_EVENT_PAD_PRESSED:
    case DIO_EVENT_PAD_RELEASED:
        lua_pushstring(L, dio_pad_button_names[event->code]);
        break;
    case DIO_EVENT_PAD_MOVED:
        lua_pushstring(L, dio_pad_axis_names[event->code]);
        lua_pushnumber(L, event->amount.x);
        break;
    }
}

int dio_lua_push_event(lua_State *L, const dio_event *event) {
    static const char *const callbacks[] = {
        [DIO_EVENT_KEY_PRESSED] = "keypressed",     [DIO_EVENT_KEY_RELEASED] = "keyreleased",
        [DIO_EVENT_MOUSE_PRESSED] = "mousepressed", [DIO_EVENT_MOUSE_RELEASED] = "mousereleased",
        [DIO_EVENT_MOUSE_MOVED] = "mousemoved",     [DIO_EVENT_WHEEL_MOVED] = "wheelmoved",
        [DIO_EVENT_PAD_PRESSED] = "gamepadpressed", [DIO_EVENT_PAD_RELEASED] = "gamepadreleased",
        [DIO_EVENT_PAD_MOVED] = "gamepadaxis"};
    int top = lua_gettop(L);
    lua_pushstring(L, callbacks[event->kind]);
    push_arguments(L, event);
    return lua_gettop(L) - top;
}

static dio_key check_key(lua_State *L, int index) {
    dio_nearest nearest = {.word = dio_lua_check_string(L, index, "the key")};
    dio_key key = dio_key_named(nearest.word);
    if (key != DIO_KEY_NONE)
        return key;
    for (key = DIO_KEY_SPACE; key < DIO_KEY_COUNT; key++)
        if (dio_key_name(key))
            dio_nearest_offer(&nearest, dio_key_name(key));
    dio_lua_unknown(L, "key", nearest.word, nearest.match);
}

static int push_any_held(lua_State *L, const bool *held) {
    bool down = false;
    for (int i = 1; i <= DIO_MAX(lua_gettop(L), 1); i++)
        down |= held[check_key(L, i)];
    lua_pushboolean(L, down);
    return 1;
}

static int push_axis(lua_State *L, const bool *held) {
    dio_key negative = check_key(L, 1), positive = check_key(L, 2);
    lua_pushinteger(L, held[positive] - held[negative]);
    return 1;
}

static int key_down(lua_State *L) {
    return push_any_held(L, dio_lua_setup(L)->input->keys);
}

static int key_axis(lua_State *L) {
    return push_axis(L, dio_lua_setup(L)->input->keys);
}

static int place_down(lua_State *L) {
    return push_any_held(L, dio_lua_setup(L)->input->places);
}

static int place_axis(lua_State *L) {
    return push_axis(L, dio_lua_setup(L)->input->places);
}

static int mouse(lua_State *L) {
    return push_pair(L, dio_lua_setup(L)->input->mouse);
}

static int mouse_down(lua_State *L) {
    int button = lua_isnoneornil(L, 1)
                     ? DIO_MOUSE_LEFT
                     : dio_lua_check_integer(L, 1, "the button", DIO_MOUSE_LEFT, DIO_MOUSE_COUNT - 1);
    lua_pushboolean(L, dio_lua_setup(L)->input->mouse_buttons[button]);
    return 1;
}

static int gamepad_down(lua_State *L) {
    lua_pushboolean(
        L, dio_lua_setup(L)->input->pad_buttons[dio_lua_check_choice(L, 1, "button", dio_pad_button_names)]);
    return 1;
}

static int gamepad_value(lua_State *L) {
    lua_pushnumber(L,
                   dio_lua_setup(L)->input->pad_axes[dio_lua_check_choice(L, 1, "axis", dio_pad_axis_names)]);
    return 1;
}

void dio_lua_open_input(lua_State *L) {
    static const luaL_Reg functions[] = {{"key_down", key_down},
                                         {"key_axis", key_axis},
                                         {"place_down", place_down},
                                         {"place_axis", place_axis},
                                         {"mouse", mouse},
                                         {"mouse_down", mouse_down},
                                         {"gamepad_down", gamepad_down},
                                         {"gamepad_value", gamepad_value},
                                         {0}};
    dio_lua_extend_diorama(L, functions);
}
