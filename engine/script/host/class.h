/* class.h: the engine's objects as Lua values, each with a closed set of methods and fields. */
#pragma once
#include "script/host/host.h"

/* A class is known by this constant's address. */
typedef struct dio_lua_class {
    const char *name;            /* as in the definitions: "Node" */
    const luaL_Reg *metamethods; /* or NULL */
    const char *advice;          /* or NULL; follows the error for a member that is like none of its own */
} dio_lua_class;

/* The object is at index 1. `get` pushes one value; `set`, NULL if read-only, finds the new one at 3. */
typedef struct dio_lua_field {
    const char *name;
    void (*get)(lua_State *L, const struct dio_lua_field *field);
    void (*set)(lua_State *L, const struct dio_lua_field *field);
    int which; /* for fields that share their functions */
} dio_lua_field;

enum { DIO_LUA_VALUE = 3 };

/* Adds members to a class. Each list may be NULL, and ends with a NULL name; `fields` is not copied.
 * Any other member is an error that offers the nearest. */
void dio_lua_extend(lua_State *L, const dio_lua_class *class, const luaL_Reg *methods,
                    const dio_lua_field *fields);

/* Pushes a new object with one user value, and returns its zeroed contents. */
void *dio_lua_new(lua_State *L, const dio_lua_class *class, size_t size);

/* How every such object begins. Scripts can reach no other userdata. */
typedef struct dio_lua_object {
    const dio_lua_class *class;
    uint64_t serial;
} dio_lua_object;

/* The contents, or NULL if the value is not of the class. */
static inline void *dio_lua_test(lua_State *L, int index, const dio_lua_class *class) {
    dio_lua_object *object = lua_touserdata(L, index);
    return object && object->class == class ? object + 1 : NULL;
}

_Noreturn void dio_lua_refuse_object(lua_State *L, int index, const dio_lua_class *class);

static inline void *dio_lua_check(lua_State *L, int index, const dio_lua_class *class) {
    void *contents = dio_lua_test(L, index, class);
    if (!contents)
        dio_lua_refuse_object(L, index, class);
    return contents;
}

/* As dio_lua_new, but not zeroed, and left for the caller to give its metatable. */
static inline void *dio_lua_new_bare(lua_State *L, const dio_lua_class *class, size_t size, int user_values) {
    dio_lua_object *object = lua_newuserdatauv(L, sizeof *object + size, user_values);
    *object = (dio_lua_object){class, dio_lua_context_of(L)->last_serial};
    return object + 1;
}

/* The __newindex of a class whose own has nothing better to do. */
int dio_lua_set_member(lua_State *L);
/* Assigns each field of the table at `fields`, which may be nil, to the object. */
void dio_lua_assign(lua_State *L, int object, int fields);

void dio_lua_open_classes(lua_State *L);
