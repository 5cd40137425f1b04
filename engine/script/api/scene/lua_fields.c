#include "script/api/assets/assets.h"
#include "script/api/scene/fields.h"
#include "script/api/scene/nodes.h"

#include <string.h>

static const char remedy[] = "set scene.lighting = \"physical\", or add 'lighting physical' to the scene";

/* A choice such as `wireframe`, whose first two words are "off" and "on". */
static bool is_switch(const dio_field_spec *spec) {
    return strcmp(spec->words[0], "off") == 0;
}

void dio_lua_push_field(lua_State *L, const dio_field_spec *spec, dio_field_value value) {
    switch (spec->kind) {
    case DIO_VALUE_FLAG:
        lua_pushboolean(L, value.flag);
        break;
    case DIO_VALUE_NUMBER:
        lua_pushnumber(L, value.number);
        break;
    case DIO_VALUE_PAIR:
        dio_lua_push_field_vec3(L, dio_vec3(value.pair.x, value.pair.y, 0), spec->name);
        break;
    case DIO_VALUE_COLOUR:
        dio_lua_push_field_vec3(L, value.colour, spec->name);
        break;
    case DIO_VALUE_CHOICE:
        if (is_switch(spec) && value.choice <= 1)
            lua_pushboolean(L, value.choice);
        else
            lua_pushstring(L, spec->words[value.choice]);
        break;
    case DIO_VALUE_TEXTURE:
        dio_lua_push_texture(L, value.texture);
        break;
    }
}

static int check_choice(lua_State *L, int index, const dio_field_spec *spec) {
    if (is_switch(spec) && lua_isboolean(L, index))
        return lua_toboolean(L, index);
    if (spec->numbered && lua_type(L, index) == LUA_TNUMBER)
        return dio_lua_check_integer(L, index, spec->name, 0, INT_MAX);
    return dio_lua_check_choice(L, index, spec->name, spec->words);
}

static bool means_none(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TSTRING ? strcmp(lua_tostring(L, index), "none") == 0
                                             : !lua_toboolean(L, index);
}

static dio_field_value check_value(lua_State *L, int index, const dio_field_spec *spec) {
    switch (spec->kind) {
    case DIO_VALUE_FLAG:
        return (dio_field_value){.flag = dio_lua_check_flag(L, index, spec->name)};
    case DIO_VALUE_NUMBER:
        return (dio_field_value){.number = (float)dio_lua_check_number(L, index, spec->name)};
    case DIO_VALUE_PAIR:
        return (dio_field_value){.pair = dio_lua_check_pair(L, index, spec->name)};
    case DIO_VALUE_COLOUR:
        return (dio_field_value){.colour = dio_lua_check_colour(L, index, spec->name, INFINITY)};
    case DIO_VALUE_CHOICE:
        return (dio_field_value){.choice = check_choice(L, index, spec)};
    default:
        return (dio_field_value){.texture = means_none(L, index) ? NULL : dio_lua_check_texture(L, index)};
    }
}

static void raise_any(lua_State *L, char *problem) {
    if (problem)
        dio_lua_raise_owned(L, problem);
}

dio_field_value dio_lua_check_field(lua_State *L, int index, const dio_field_spec *spec) {
    dio_field_value value = check_value(L, index, spec);
    raise_any(L, dio_field_check(spec, value));
    raise_any(L, dio_scene_check_field(dio_lua_scene(L), spec, value, remedy));
    return value;
}

void dio_lua_require_physical(lua_State *L, const char *what) {
    raise_any(L, dio_scene_check_physical(dio_lua_scene(L), what, remedy));
}

static dio_node holder_of(lua_State *L, const dio_lua_field *field) {
    if (field->which >= DIO_FIRST_SCENE_SETTING)
        return DIO_NO_NODE;
    return dio_lua_check_kind(L, field->which >= DIO_FIRST_CAMERA_SETTING ? DIO_NODE_CAMERA : DIO_NODE_LIGHT,
                              field->name);
}

void dio_lua_get_setting(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_field(L, &dio_settings[field->which],
                       dio_setting_get(dio_lua_scene(L), holder_of(L, field), field->which));
}

void dio_lua_set_setting(lua_State *L, const dio_lua_field *field) {
    holder_of(L, field);
    dio_field_value value = dio_lua_check_field(L, DIO_LUA_VALUE, &dio_settings[field->which]);
    /* The node is asked for afresh: reading a table can run a script. */
    dio_setting_set(dio_lua_scene(L), holder_of(L, field), field->which, value);
}
