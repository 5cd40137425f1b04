/* sandbox.h: the standard library as scripts get it: confined, and the same in every run. */
#pragma once
#include "script/host/host.h"

/* Pushes a list of the table's keys, in the order of `pairs`, and returns their count. */
lua_Integer dio_lua_push_keys(lua_State *L, int table);

/* Call before reading a table's named fields raw: builtin/tweened_tables.lua may have taken some out. */
void dio_lua_reveal(lua_State *L, int table);

/* Replaces a function of a standard library by `wrapper`, which has the stock one as its upvalue. */
void dio_lua_wrap(lua_State *L, const char *library, const char *name, lua_CFunction wrapper);

void dio_lua_open_sandbox(lua_State *L), dio_lua_open_tables(lua_State *L),
    dio_lua_open_patterns(lua_State *L), dio_lua_open_order(lua_State *L);
