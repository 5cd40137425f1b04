/* The standard library, less whatever reaches outside or differs from run to run.
 * builtin/sandbox.lua finishes the job. */
#include "base/terminal.h"
#include "script/host/limits.h"
#include "script/host/sandbox.h"
#include "script/host/state.h"

#include <lualib.h>
#include <string.h>

static int print(lua_State *L) {
    FILE *output = dio_lua_setup(L)->output;
    for (int i = 1, count = lua_gettop(L); i <= count; i++) {
        size_t length;
        const char *text = luaL_tolstring(L, i, &length);
        if (i > 1)
            fputc('\t', output);
        dio_terminal_write(output, text, length);
        lua_pop(L, 1);
    }
    fputc('\n', output);
    fflush(output);
    return 0;
}

/* Calls the stock coroutine.resume or coroutine.close, having told the watchdog whom to interrupt. */
static int enter_coroutine(lua_State *L) {
    dio_script *script = dio_lua_script(L);
    luaL_checktype(L, 1, LUA_TTHREAD);
    lua_State *coroutine = lua_tothread(L, 1);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_rotate(L, 2, 2); /* index 1 keeps the coroutine alive */

    script->running = coroutine;
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    script->running = L;
    dio_lua_enforce_limits(L, coroutine);
    return status ? lua_error(L) : lua_gettop(L) - 1;
}

/* Calls the stock pcall or xpcall. lua_limits.c says why none may begin once the time is up. */
static int begin_protected_call(lua_State *L) {
    dio_lua_check_time(L);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

void dio_lua_reveal(lua_State *L, int table) {
    if (luaL_callmeta(L, table, "__reveal"))
        lua_pop(L, 1);
}

/* Calls a stock function that passes by a table's metamethods. */
static int access_raw(lua_State *L) {
    if (lua_istable(L, 1))
        dio_lua_reveal(L, 1);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

/* core.swap_metatable(table, metatable) returns the old one, even if that is protected. */
static int swap_metatable(lua_State *L) {
    if (!lua_getmetatable(L, 1))
        lua_pushnil(L);
    lua_pushvalue(L, 2);
    lua_setmetatable(L, 1);
    return 1;
}

void dio_lua_wrap(lua_State *L, const char *library, const char *name, lua_CFunction wrapper) {
    lua_getglobal(L, library);
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, wrapper, 1);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

/* core.random_state([saved]) gives the generator's state as a string, having first restored `saved`. */
static int random_state(lua_State *L) {
    void *state = lua_touserdata(L, lua_upvalueindex(1));
    size_t size = lua_rawlen(L, lua_upvalueindex(1));
    if (lua_rawlen(L, 1) == size)
        memcpy(state, lua_tostring(L, 1), size);
    lua_pushlstring(L, state, size);
    return 1;
}

static int has_stopped(lua_State *L) {
    lua_pushboolean(L, dio_script_is_over_limit(dio_lua_script(L)) || dio_lua_script(L)->failed);
    return 1;
}

void dio_lua_open_sandbox(lua_State *L) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},        {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string}, {LUA_MATHLIBNAME, luaopen_math},    {LUA_UTF8LIBNAME, luaopen_utf8},
    };
    for (size_t i = 0; i < DIO_COUNT(libraries); i++)
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
    lua_register(L, "print", print);
    dio_lua_wrap(L, LUA_COLIBNAME, "resume", enter_coroutine);
    dio_lua_wrap(L, LUA_COLIBNAME, "close", enter_coroutine);
    dio_lua_wrap(L, LUA_GNAME, "pcall", begin_protected_call);
    dio_lua_wrap(L, LUA_GNAME, "xpcall", begin_protected_call);
    static const char *const raw_functions[] = {"rawget", "rawset", "getmetatable", "setmetatable"};
    for (size_t i = 0; i < DIO_COUNT(raw_functions); i++)
        dio_lua_wrap(L, LUA_GNAME, raw_functions[i], access_raw);
    dio_lua_extend_core(
        L, (const luaL_Reg[]){{"has_stopped", has_stopped}, {"swap_metatable", swap_metatable}, {0}});

    lua_getglobal(L, "next");
    lua_setfield(L, DIO_LUA_CORE, "any_next");
    lua_getglobal(L, LUA_MATHLIBNAME);
    lua_getfield(L, -1, "random");
    lua_getupvalue(L, -1, 1);
    lua_pushcclosure(L, random_state, 1);
    lua_setfield(L, DIO_LUA_CORE, "random_state");
}
