/* limits.h: the limits on a script's time and memory. */
#pragma once
#include "script/host/host.h"

/* Here and in dio_lua_interrupt, `context` is the dio_script. */
void *dio_lua_allocate(void *context, void *block, size_t old_size, size_t size);
void dio_lua_free_spares(dio_script *script);
void dio_lua_pace_collector(lua_State *L);
/* Numbers tables, closures, coroutines and objects in the order of their making. */
uint64_t dio_lua_serial(lua_State *L, int index);
void dio_lua_interrupt(void *context);
/* If a limit has been passed, stops the scripts with an error at the line that `culprit` is on. */
void dio_lua_enforce_limits(lua_State *L, lua_State *culprit);
/* Counts memory that the engine is about to hold for the script against its limit, and gives it back. */
void dio_lua_charge(lua_State *L, size_t bytes);
void dio_lua_refund(lua_State *L, size_t bytes);
/* For the __gc of an object that was charged for. While the engine still uses what it stands for, this
 * keeps the object, and its charge, for another cycle and returns false. */
bool dio_lua_let_go(lua_State *L, size_t charge, bool still_used);
