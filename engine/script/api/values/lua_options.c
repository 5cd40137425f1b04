/* Tables of options, in which no key is ever ignored. */
#include "script/api/binding.h"
#include "script/host/sandbox.h"

#include <string.h>

void dio_lua_check_list_options(lua_State *L, int index, lua_Integer length, const char *const *names) {
    lua_Integer count = dio_lua_push_keys(L, index);
    for (lua_Integer i = 1; i <= count; i++) {
        if (lua_rawgeti(L, -1, i) == LUA_TSTRING)
            dio_lua_check_choice(L, -1, "option", names);
        else if (!length)
            dio_lua_error(L, "options go by name, as in { %s = ... }", names[0]);
        else if (i > length || lua_tointeger(L, -1) != i)
            dio_lua_error(L, "the list has a gap before [%s]", luaL_tolstring(L, -1, NULL));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static bool is_option_name(lua_State *L, int index, bool has_named_parts) {
    if (lua_type(L, index) != LUA_TSTRING)
        return false;
    return !has_named_parts || lua_rawlen(L, index) != 1 || !strchr("xyz", *lua_tostring(L, index));
}

void dio_lua_check_no_options(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index))
        return;
    index = lua_absindex(L, index);
    bool has_named_parts = !lua_rawlen(L, index);
    const char *first = NULL; /* in byte order, so that every run says the same */
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        if (is_option_name(L, -2, has_named_parts) && (!first || strcmp(lua_tostring(L, -2), first) < 0))
            first = lua_tostring(L, -2);
    if (first)
        dio_lua_error(L, "%s holds only its numbers, so '%s' cannot go inside its braces", what, first);
}

/* core.no_options(vector, what) */
static int no_options(lua_State *L) {
    dio_lua_check_no_options(L, 1, lua_tostring(L, 2));
    return 0;
}

/* core.options(table, name...) */
static int options(lua_State *L) {
    const char *names[16] = {0};
    for (int i = 0; i + 1 < (int)DIO_COUNT(names); i++)
        names[i] = lua_tostring(L, i + 2);
    dio_lua_check_options(L, 1, names);
    return 0;
}

void dio_lua_open_options(lua_State *L) {
    dio_lua_extend_core(L, (const luaL_Reg[]){{"options", options}, {"no_options", no_options}, {0}});
}
