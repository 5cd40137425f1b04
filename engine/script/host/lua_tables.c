/* The library functions that loop as often as a script tells them to, even over nothing, in forms that
 * the time limit can stop. */
#include "script/host/limits.h"
#include "script/host/sandbox.h"

#include <lualib.h>

/* From the table at index 1, `first` to `last`. The ranges may overlap. */
static void copy_items(lua_State *L, lua_Integer first, lua_Integer last, int target, lua_Integer to) {
    bool backward = to > first && to <= last && lua_compare(L, 1, target, LUA_OPEQ);
    for (lua_Integer i = 0; i <= last - first; i++) {
        lua_Integer offset = backward ? last - first - i : i;
        dio_lua_check_time(L);
        lua_geti(L, 1, first + offset);
        lua_seti(L, target, to + offset);
    }
}

static lua_Integer check_length(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(L, 1);
    luaL_argcheck(L, length >= 0 && length < LUA_MAXINTEGER, 1, "length out of bounds");
    return length;
}

static int insert_item(lua_State *L) {
    lua_Integer length = check_length(L), at = length + 1;
    if (lua_gettop(L) == 3) {
        at = luaL_checkinteger(L, 2);
        luaL_argcheck(L, at >= 1 && at <= length + 1, 2, "position out of bounds");
        copy_items(L, at, length, 1, at + (at <= length));
    } else if (lua_gettop(L) != 2) {
        return luaL_error(L, "wrong number of arguments to 'insert'");
    }
    lua_seti(L, 1, at);
    return 0;
}

static int remove_item(lua_State *L) {
    lua_Integer length = check_length(L), at = luaL_optinteger(L, 2, length);
    luaL_argcheck(L, at == length || (at >= 1 && at <= length + 1), 2, "position out of bounds");
    lua_geti(L, 1, at);
    if (at < length)
        copy_items(L, at + 1, length, 1, at);
    lua_pushnil(L);
    lua_seti(L, 1, DIO_MAX(at, length));
    return 1;
}

static int move_items(lua_State *L) {
    int target = lua_isnoneornil(L, 5) ? 1 : 5;
    lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3), to = luaL_checkinteger(L, 4);
    if (!lua_isuserdata(L, 1)) /* a vec3 reads as a list */
        luaL_checktype(L, 1, LUA_TTABLE);
    if (!lua_isuserdata(L, target))
        luaL_checktype(L, target, LUA_TTABLE);
    if (first <= last) {
        luaL_argcheck(L, first > 0 || last < LUA_MAXINTEGER + first, 3, "too many elements to move");
        luaL_argcheck(L, to <= LUA_MAXINTEGER - (last - first), 4, "destination wrap around");
        copy_items(L, first, last, target, to);
    }
    lua_pushvalue(L, target);
    return 1;
}

/* The stock string.rep is the upvalue. The memory limit bounds it, unless the result is empty. */
static int repeat_text(lua_State *L) {
    size_t length, separator_length;
    luaL_checklstring(L, 1, &length);
    luaL_optlstring(L, 3, "", &separator_length);
    if (!length && !separator_length) {
        luaL_checkinteger(L, 2);
        lua_settop(L, 1);
        return 1;
    }
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

void dio_lua_open_tables(lua_State *L) {
    lua_getglobal(L, LUA_TABLIBNAME);
    luaL_setfuncs(
        L, (const luaL_Reg[]){{"insert", insert_item}, {"remove", remove_item}, {"move", move_items}, {0}},
        0);
    dio_lua_wrap(L, LUA_STRLIBNAME, "rep", repeat_text);
}
