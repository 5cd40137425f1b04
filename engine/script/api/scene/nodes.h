/* nodes.h: the scene and its nodes as Lua values. */
#pragma once
#include "script/api/binding.h"

extern const dio_lua_class dio_lua_scene_class, dio_lua_node_class;

/* A node that has not been removed. */
dio_node dio_lua_check_node(lua_State *L, int index);
/* One node is always the same Lua value. DIO_NO_NODE is nil. */
void dio_lua_push_node(lua_State *L, dio_node node);
/* A point in the world, or a node, which stands for where it is. */
dio_dvec3 dio_lua_check_point(lua_State *L, int index, const char *what);

/* By dio_node_kind, and then NULL. */
extern const char *const dio_lua_kind_names[];

bool dio_lua_is_node(lua_State *L, int index);
/* Raises an error unless the node at index 1 is of this kind, which `member` belongs to. */
dio_node dio_lua_check_kind(lua_State *L, dio_node_kind kind, const char *member);
void dio_lua_check_parenting(lua_State *L, dio_parenting outcome);
/* Pushes a node that was just made, and assigns it the table at `fields`. */
int dio_lua_push_new_node(lua_State *L, dio_node node, int fields);
/* These serve the scene, as DIO_NO_NODE, and nodes alike. */
int dio_lua_push_found(lua_State *L, dio_node scope, bool required);
int dio_lua_push_children(lua_State *L, dio_node parent);
int dio_lua_push_bounds(lua_State *L, dio_node node);
/* Pushes two corners, or nothing for an empty box, and returns how many. */
int dio_lua_push_box(lua_State *L, dio_box box, dio_dvec3 origin);
