/* binding.h: what the files that bind the engine to Lua share.
 *
 * A binding reads its arguments, makes one call and pushes the result. Every check may raise an error,
 * which jumps out of the function, so hold no allocation across one. `what` names the value in the
 * message, as in "speed must be a number, not a string". */
#pragma once
#include "script/script.h"

#include <float.h>
#include <lauxlib.h>

/* ---- The host (script.c) ---- */

const dio_script_setup *dio_lua_setup(lua_State *L);
dio_scene *dio_lua_scene(lua_State *L);
/* The running task's own clock, which may lie between two frames. */
double dio_lua_time(lua_State *L);

/* Brings every move under way to the running task's time. Call before asking about the scene as a whole. */
void dio_lua_pose_all(lua_State *L);

/* ---- Errors (lua_errors.c) ---- */

/* Raises an error at the line of the user's script that is running. */
_Noreturn void dio_lua_error(lua_State *L, const char *format, ...) DIO_PRINTF(2, 3);
/* Raises "no `what` named 'word'", offering `match` unless that is NULL. */
_Noreturn void dio_lua_unknown(lua_State *L, const char *what, const char *word, const char *match);
/* Raises "`what` must be `wanted`, not" the type of the value at `index`. */
_Noreturn void dio_lua_mismatch(lua_State *L, int index, const char *what, const char *wanted);

/* ---- Plain values (lua_values.c) ---- */

_Noreturn void dio_lua_refuse_number(lua_State *L, int index, const char *what);

/* Finite, even as a float. */
static inline double dio_lua_check_number(lua_State *L, int index, const char *what) {
    int is_number;
    double number = lua_tonumberx(L, index, &is_number);
    if (!is_number || !(fabs(number) <= FLT_MAX))
        dio_lua_refuse_number(L, index, what);
    return number;
}

double dio_lua_check_range(lua_State *L, int index, const char *what, double low, double high);
double dio_lua_check_positive(lua_State *L, int index, const char *what);
int dio_lua_check_integer(lua_State *L, int index, const char *what, int low, int high);
/* true or false; 1 or 0 as in a scene file. */
bool dio_lua_check_flag(lua_State *L, int index, const char *what);
const char *dio_lua_check_string(lua_State *L, int index, const char *what);
/* The position of a string among `words`, which end with NULL. */
int dio_lua_check_choice(lua_State *L, int index, const char *what, const char *const *words);
/* A vec3, {r, g, b} or "#rrggbb", from 0 up to `most`. */
vec3s dio_lua_check_colour(lua_State *L, int index, const char *what, double most);
/* A colour that may have an alpha: {r, g, b, a} or "#rrggbbaa". */
dio_pixel dio_lua_check_pixel(lua_State *L, int index, const char *what);

/* The value must be nil, or a table with no string key outside `names`, which end with NULL. */
void dio_lua_check_options(lua_State *L, int index, const char *const *names);
/* Pushes the option and returns true; or pushes nothing if it, or the whole table, is nil. */
bool dio_lua_option(lua_State *L, int index, const char *name);
double dio_lua_number_option(lua_State *L, int index, const char *name, double otherwise);
bool dio_lua_flag_option(lua_State *L, int index, const char *name, bool otherwise);

/* ---- Vectors (lua_vec3.c) ---- */

/* A vec3 or {x, y, z}. */
vec3s dio_lua_check_vec3(lua_State *L, int index, const char *what);
void dio_lua_push_vec3(lua_State *L, vec3s value);
/* For the value of a field. It is read-only, since writing to it could not reach the field, and the
 * error says so. `field` must be a constant. */
void dio_lua_push_field_vec3(lua_State *L, vec3s value, const char *field);

/* ---- Classes (lua_class.c) ---- */

/* A class is known by this constant's address. */
typedef struct dio_lua_class {
    const char *name;            /* as in the definitions: "Node" */
    const luaL_Reg *metamethods; /* or NULL */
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
/* Adds functions to the `diorama` table. */
void dio_lua_extend_diorama(lua_State *L, const luaL_Reg *functions);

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

/* ---- Nodes (lua_node.c) ---- */

extern const dio_lua_class dio_lua_scene_class, dio_lua_node_class;

/* A node that has not been removed. */
dio_node dio_lua_check_node(lua_State *L, int index);
/* One node is always the same Lua value. DIO_NO_NODE is nil. */
void dio_lua_push_node(lua_State *L, dio_node node);
/* A point in the world, or a node, which stands for where it is. */
vec3s dio_lua_check_point(lua_State *L, int index, const char *what);
