/* sandbox.h: the standard library as scripts get it: confined, and the same in every run. */
#pragma once
#include "script/host/host.h"

/* Pushes a list of the table's keys, in the order of `pairs`, and returns their count. */
lua_Integer dio_lua_push_keys(lua_State *L, int table);

void dio_lua_open_sandbox(lua_State *L), dio_lua_open_order(lua_State *L);
