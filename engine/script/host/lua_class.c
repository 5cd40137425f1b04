/* Objects with a closed set of members. Each class has a table of them, in which a method is a function
 * and a field is a pointer to its dio_lua_field. */
#include "script/host/class.h"
#include "script/host/errors.h"
#include "script/host/sandbox.h"

#include <string.h>

#define MEMBERS lua_upvalueindex(1)

/* Pushes the member spelt with "colour" where the key has "color", or raises an error. */
static int find_respelt(lua_State *L) {
    const dio_lua_object *object = lua_touserdata(L, 1);
    const char *key = luaL_tolstring(L, 2, NULL);
    if (lua_type(L, 2) != LUA_TSTRING)
        dio_lua_error(L, "a %s has no [%s]: its fields have names", object->class->name, key);
    luaL_gsub(L, key, "color", "colour");
    int type = lua_rawget(L, MEMBERS);
    if (type != LUA_TNIL)
        return type;
    const char *match = dio_lua_nearest_key(L, MEMBERS, key);
    if (match)
        dio_lua_error(L, "a %s has no '%s'; did you mean '%s'?", object->class->name, key, match);
    dio_lua_error(L, "a %s has no '%s'%s", object->class->name, key,
                  object->class->advice ? object->class->advice : "");
}

static int find_member(lua_State *L) {
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, MEMBERS);
    return type == LUA_TNIL ? find_respelt(L) : type;
}

static int get_member(lua_State *L) {
    if (find_member(L) == LUA_TLIGHTUSERDATA) {
        const dio_lua_field *field = lua_touserdata(L, -1);
        field->get(L, field);
    }
    return 1;
}

int dio_lua_set_member(lua_State *L) {
    if (find_member(L) != LUA_TLIGHTUSERDATA)
        dio_lua_error(L, "'%s' is a method: call it with a colon, as in thing:%s(...)", lua_tostring(L, 2),
                      lua_tostring(L, 2));
    const dio_lua_field *field = lua_touserdata(L, -1);
    if (!field->set)
        dio_lua_error(L, "'%s' can be read but not set", field->name);
    field->set(L, field);
    return 0;
}

static int describe(lua_State *L) {
    lua_pushstring(L, ((const dio_lua_object *)lua_touserdata(L, 1))->class->name);
    return 1;
}

/* Its metamethods have the members, which are on top of the stack, as their upvalue. */
static void create_metatable(lua_State *L, const dio_lua_class *class) {
    static const luaL_Reg usual[] = {
        {"__index", get_member}, {"__newindex", dio_lua_set_member}, {"__tostring", describe}, {0}};
    lua_newtable(L);
    lua_pushvalue(L, -2);
    luaL_setfuncs(L, usual, 1);
    if (class->metamethods) {
        lua_pushvalue(L, -2);
        luaL_setfuncs(L, class->metamethods, 1);
    }
    lua_pushstring(L, class->name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, class->name);
    lua_setfield(L, -2, "__metatable");
    lua_rawsetp(L, LUA_REGISTRYINDEX, class);
}

void dio_lua_extend(lua_State *L, const dio_lua_class *class, const luaL_Reg *methods,
                    const dio_lua_field *fields) {
    dio_lua_push_core(L, "members");
    if (!luaL_getsubtable(L, -1, class->name))
        create_metatable(L, class);
    if (methods)
        luaL_setfuncs(L, methods, 0);
    for (; fields && fields->name; fields++) {
        lua_pushlightuserdata(L, (void *)fields);
        lua_setfield(L, -2, fields->name);
    }
    lua_pop(L, 2);
}

void *dio_lua_new(lua_State *L, const dio_lua_class *class, size_t size) {
    void *contents = dio_lua_new_bare(L, class, size, 1);
    lua_rawgetp(L, LUA_REGISTRYINDEX, class);
    lua_setmetatable(L, -2);
    return memset(contents, 0, size);
}

void dio_lua_refuse_object(lua_State *L, int index, const dio_lua_class *class) {
    if (index == 1)
        dio_lua_error(L, "this is a method of a %s: call it with a colon, as in thing:method(...)",
                      class->name);
    char wanted[64];
    snprintf(wanted, sizeof wanted, "a %s", class->name);
    dio_lua_mismatch(L, index, "the value", wanted);
}

void dio_lua_assign(lua_State *L, int object, int fields) {
    if (lua_isnoneornil(L, fields))
        return;
    if (!lua_istable(L, fields))
        dio_lua_mismatch(L, fields, "the fields", "a table");
    object = lua_absindex(L, object);
    /* Directions and places in the world mean nothing until the parent is known. */
    if (lua_getfield(L, fields, "parent") != LUA_TNIL) {
        lua_pushvalue(L, -1);
        lua_setfield(L, object, "parent");
    }
    lua_Integer count = dio_lua_push_keys(L, fields);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, i);
        lua_pushvalue(L, -1);
        lua_rawget(L, fields);
        lua_settable(L, object);
    }
    lua_pop(L, 2);
}

/* core.class_of(value) */
static int class_of(lua_State *L) {
    const dio_lua_object *object = lua_touserdata(L, 1);
    lua_pushstring(L, object ? object->class->name : NULL);
    return 1;
}

void dio_lua_open_classes(lua_State *L) {
    dio_lua_extend_core(L, (const luaL_Reg[]){{"class_of", class_of}, {0}});
}
