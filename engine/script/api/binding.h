/* binding.h: what the files that bind the engine to Lua share.
 *
 * A binding reads its arguments, makes one call and pushes the result. Every check may raise an error,
 * which jumps out of the function, so hold no allocation across one. `what` names the value in the
 * message, as in "speed must be a number, not a string". */
#pragma once
#include "script/api/api.h"
#include "script/host/class.h"
#include "script/host/errors.h"
#include "script/host/sandbox.h"

#include <float.h>

/* Bindings read lists raw, starting with their length, so that is when a tweened one is brought up to date.
 */
static inline lua_Unsigned dio_lua_length(lua_State *L, int index) {
    if (lua_istable(L, index))
        dio_lua_reveal(L, index);
    return lua_rawlen(L, index);
}
#define lua_rawlen dio_lua_length

/* ---- Plain values (values/lua_values.c) ---- */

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
/* The colour that a callback returned from `index` on: r, g, b and perhaps a; a grey; or one colour. */
dio_pixel dio_lua_check_channels(lua_State *L, int index, const char *what);

/* The value must be nil, or a table with no key outside `names`, which end with NULL. */
void dio_lua_check_options(lua_State *L, int index, const char *const *names);
/* The same for a table that is also a list of this length. */
void dio_lua_check_list_options(lua_State *L, int index, lua_Integer length, const char *const *names);
/* Raises an error if the value is a table with more in it than a vector's numbers. */
void dio_lua_check_no_options(lua_State *L, int index, const char *what);
/* Pushes the option and returns true; or pushes nothing if it, or the whole table, is nil. */
bool dio_lua_option(lua_State *L, int index, const char *name);
double dio_lua_number_option(lua_State *L, int index, const char *name, double otherwise);
bool dio_lua_flag_option(lua_State *L, int index, const char *name, bool otherwise);

/* ---- Vectors (values/lua_vec3.c) ---- */

/* A vec3 or {x, y, z}. */
vec3s dio_lua_check_vec3(lua_State *L, int index, const char *what);
void dio_lua_push_vec3(lua_State *L, vec3s value);
/* For the value of a field. It is read-only, since writing to it could not reach the field, and the
 * error says so. `field` must be a constant. */
void dio_lua_push_field_vec3(lua_State *L, vec3s value, const char *field);
/* The same in doubles, for positions. `field` may be NULL. */
dio_dvec3 dio_lua_check_place(lua_State *L, int index, const char *what);
void dio_lua_push_place(lua_State *L, dio_dvec3 place, const char *field);
/* Pushes the place in the world that is this far from the floating origin. */
void dio_lua_push_offset(lua_State *L, vec3s offset, const char *field);
/* Three numbers from `index` on, or one vec3 there. */
vec3s dio_lua_check_xyz(lua_State *L, int index, const char *what);
dio_dvec3 dio_lua_check_place_xyz(lua_State *L, int index, const char *what);
/* {u, v}, or the x and y of a vec3. */
vec2s dio_lua_check_pair(lua_State *L, int index, const char *what);
/* A vec3, or one number for all three axes. */
vec3s dio_lua_check_scale(lua_State *L, int index);
