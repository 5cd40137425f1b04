/* fields.h: the rows of the engine's tables of fields, as Lua fields. */
#pragma once
#include "scene/settings.h"
#include "script/api/binding.h"

void dio_lua_push_field(lua_State *L, const dio_field_spec *spec, dio_field_value value);
/* A value that the field and the scene's lighting allow. A texture is borrowed. */
dio_field_value dio_lua_check_field(lua_State *L, int index, const dio_field_spec *spec);
/* Raises an error unless the scene's lighting is physical. */
void dio_lua_require_physical(lua_State *L, const char *what);

/* For a field whose `which` is a dio_setting, of the scene or of the node at index 1. */
void dio_lua_get_setting(lua_State *L, const dio_lua_field *field);
void dio_lua_set_setting(lua_State *L, const dio_lua_field *field);
#define DIO_LUA_SETTING(name, id) \
    { name, dio_lua_get_setting, dio_lua_set_setting, DIO_SET_##id }
