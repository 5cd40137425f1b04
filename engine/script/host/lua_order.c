/* pairs, next and table.sort with one order in every run.
 *
 * Stock Lua's order follows hashes of addresses, and its sort picks pivots by the clock. Here keys come
 * as 1, 2, 3 and on; other numbers; strings; booleans; then everything else, oldest first. */
#include "base/sort.h"
#include "script/host/class.h"
#include "script/host/heap.h"
#include "script/host/limits.h"
#include "script/host/sandbox.h"

#include <string.h>

typedef enum { RANK_INDEX, RANK_NUMBER, RANK_STRING, RANK_BOOLEAN, RANK_OBJECT } key_rank;

typedef struct sort_key {
    key_rank rank;
    int slot;       /* where it stands in the unsorted list */
    double number;  /* of RANK_NUMBER */
    uint64_t whole; /* an integer, a string's length, a boolean or a serial */
    const char *text;
} sort_key;

static bool is_light_function(lua_State *L, int index) {
    if (!lua_iscfunction(L, index))
        return false;
    bool has_upvalue = lua_getupvalue(L, index, 1);
    lua_pop(L, has_upvalue);
    return !has_upvalue;
}

/* Addresses change from run to run, and this does not. */
static uint64_t serial_of(lua_State *L, int index) {
    if (lua_isuserdata(L, index))
        return ((const dio_lua_object *)lua_touserdata(L, index))->serial;
    if (is_light_function(L, index))
        return (uintptr_t)lua_topointer(L, index); /* code keeps its order wherever it is loaded */
    return dio_heap_serial(lua_topointer(L, index));
}

static sort_key key_at(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNUMBER: {
        lua_Integer whole = lua_tointeger(L, index);
        return whole > 0
                   ? (sort_key){RANK_INDEX, .whole = (uint64_t)whole}
                   : (sort_key){RANK_NUMBER, .number = lua_tonumber(L, index), .whole = (uint64_t)whole};
    }
    case LUA_TSTRING:
        return (sort_key){RANK_STRING, .whole = lua_rawlen(L, index), .text = lua_tostring(L, index)};
    case LUA_TBOOLEAN:
        return (sort_key){RANK_BOOLEAN, .whole = (uint64_t)lua_toboolean(L, index)};
    default:
        return (sort_key){RANK_OBJECT, .whole = serial_of(L, index)};
    }
}

static int compare_keys(const void *first, const void *second) {
    const sort_key *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    int order = a->text ? memcmp(a->text, b->text, DIO_MIN(a->whole, b->whole)) : 0;
    return order ? order : (a->whole > b->whole) - (a->whole < b->whole);
}

/* Replaces the list on top of the stack by a sorted one. */
static void sort_keys(lua_State *L, int count) {
    sort_key *keys = lua_newuserdatauv(L, (size_t)count * sizeof *keys, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, -2, i + 1);
        keys[i] = key_at(L, -1);
        keys[i].slot = i + 1;
        lua_pop(L, 1);
    }
    dio_stable_sort(keys, (size_t)count, sizeof *keys, compare_keys);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, -3, keys[i].slot);
        lua_rawseti(L, -2, i + 1);
    }
    lua_replace(L, -3);
    lua_pop(L, 1);
}

lua_Integer dio_lua_push_keys(lua_State *L, int table) {
    table = lua_absindex(L, table);
    dio_lua_reveal(L, table);
    lua_createtable(L, 8, 0);
    int count = 0;
    bool sorted = true;
    sort_key last = {0};
    for (lua_pushnil(L); lua_next(L, table);) {
        if (sorted) {
            sort_key key = key_at(L, -2);
            sorted = compare_keys(&last, &key) < 0;
            last = key;
        }
        lua_copy(L, -2, -1);
        lua_rawseti(L, -3, ++count);
    }
    if (!sorted)
        sort_keys(L, count);
    return count;
}

/* Pushes the first key after position `*at` of the list that still has a value, and that value. */
static bool push_entry_after(lua_State *L, int table, int keys, lua_Integer *at) {
    while (lua_rawgeti(L, keys, ++*at) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, table) != LUA_TNIL)
            return true;
        lua_pop(L, 2);
    }
    return false;
}

/* Upvalues: the table, its keys, and the position reached. */
static int step_pairs(lua_State *L) {
    dio_lua_reveal(L, lua_upvalueindex(1));
    lua_Integer at = lua_tointeger(L, lua_upvalueindex(3));
    if (!push_entry_after(L, lua_upvalueindex(1), lua_upvalueindex(2), &at))
        return 1;
    lua_pushinteger(L, at);
    lua_replace(L, lua_upvalueindex(3));
    return 2;
}

static int pairs(lua_State *L) {
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushvalue(L, 1);
    dio_lua_push_keys(L, 1);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, step_pairs, 3);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

/* Needs no sorted list, which `next(t) == nil` would only throw away. */
static int push_first_entry(lua_State *L) {
    lua_pushinteger(L, 1);
    if (lua_rawgeti(L, 1, 1) != LUA_TNIL)
        return 2;
    lua_settop(L, 1);
    lua_pushnil(L);
    sort_key least = {0};
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        sort_key key = key_at(L, -2);
        if (lua_isnil(L, 2) || compare_keys(&key, &least) < 0) {
            least = key;
            lua_copy(L, -2, 2);
        }
    }
    if (lua_isnil(L, 2))
        return 1;
    lua_pushvalue(L, 2);
    lua_rawget(L, 1);
    return 2;
}

/* How many keys of the list come no later than the one at `index`. */
static lua_Integer position_of(lua_State *L, int keys, int index) {
    sort_key wanted = key_at(L, index);
    lua_Integer low = 0, high = (lua_Integer)lua_rawlen(L, keys);
    while (low < high) {
        lua_Integer middle = (low + high + 1) / 2;
        lua_rawgeti(L, keys, middle);
        sort_key key = key_at(L, -1);
        lua_pop(L, 1);
        if (compare_keys(&key, &wanted) <= 0)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* The upvalue maps each table being traversed to its keys, which a fresh start forgets. */
static int next(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    dio_lua_reveal(L, 1);
    lua_settop(L, 2);
    lua_pushvalue(L, 1);
    if (lua_isnil(L, 2)) {
        lua_pushnil(L);
        lua_rawset(L, lua_upvalueindex(1));
        return push_first_entry(L);
    }
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL) {
        lua_copy(L, 1, 3);
        dio_lua_push_keys(L, 1);
        lua_pushvalue(L, -1);
        lua_insert(L, 3);
        lua_rawset(L, lua_upvalueindex(1));
    }
    lua_Integer at = position_of(L, 3, 2);
    return push_entry_after(L, 1, 3, &at) ? 2 : 1;
}

/* Whether the value on top goes strictly before the one under it. */
static bool overtakes(lua_State *L) {
    if (lua_isnil(L, 2))
        return lua_compare(L, -1, -2, LUA_OPLT);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -4);
    lua_call(L, 2, 1);
    bool before = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return before;
}

/* Merge sort, of the list at index 1 by the function at 2, with a spare list at 3. */
static void sort_range(lua_State *L, lua_Integer first, lua_Integer last) {
    if (first >= last)
        return;
    lua_Integer half = (last - first) / 2 + 1, left = 1, right = first + half;
    sort_range(L, first, right - 1);
    sort_range(L, right, last);
    for (lua_Integer i = 0; i < half; i++) {
        dio_lua_check_time(L);
        lua_geti(L, 1, first + i);
        lua_rawseti(L, 3, i + 1);
    }
    for (lua_Integer to = first; left <= half; to++) {
        dio_lua_check_time(L);
        lua_rawgeti(L, 3, left);
        bool from_right = right <= last && (lua_geti(L, 1, right), overtakes(L));
        if (!from_right)
            lua_settop(L, 4);
        lua_seti(L, 1, to);
        lua_settop(L, 3);
        ++*(from_right ? &right : &left);
    }
}

static int sort(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    if (!lua_isnoneornil(L, 2))
        luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_settop(L, 2);
    lua_newtable(L);
    sort_range(L, 1, luaL_len(L, 1));
    return 0;
}

void dio_lua_open_order(lua_State *L) {
    lua_register(L, "pairs", pairs);

    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_pushcclosure(L, next, 1);
    lua_setglobal(L, "next");

    lua_getglobal(L, "table");
    lua_pushcfunction(L, sort);
    lua_setfield(L, -2, "sort");
}
