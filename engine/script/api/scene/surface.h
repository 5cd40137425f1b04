/* surface.h: the surface commands as fields, of nodes and of immediate mode. */
#pragma once
#include "asset/material/surface_fields.h"
#include "script/api/binding.h"

/* Gives the class a field for each surface command, whose `which` indexes dio_surface_fields. */
void dio_lua_add_surface_fields(lua_State *L, const dio_lua_class *class, dio_lua_field accessors);
void dio_lua_push_surface_field(lua_State *L, const dio_surface *surface, const dio_field_spec *spec);
/* Sets the command in a surface that retains its textures. */
void dio_lua_keep_surface_field(lua_State *L, int index, const dio_field_spec *spec, dio_surface *kept);
/* A node's surface fields. */
void dio_lua_get_node_surface(lua_State *L, const dio_lua_field *field);
void dio_lua_set_node_surface(lua_State *L, const dio_lua_field *field);
