/* bodies.h: what the bindings for collisions, bodies and maps ask of each other. */
#pragma once
#include "physics/physics.h"
#include "script/api/scene/nodes.h"

/* From the options `radius` or `size` of the table at `index`. With neither, it is a point. */
dio_collider dio_lua_check_collider(lua_State *L, int index);

/* Makes a node a trigger, with the `on_enter` and `on_leave` of the table at `handlers`. */
void dio_lua_set_trigger(lua_State *L, const dio_trigger *trigger, int handlers);

/* The rest of camera:control("walk"), once the mode is set: assigns the table at `fields` to the walker,
 * and sets every map going. */
void dio_lua_start_walking(lua_State *L, int fields);

static inline dio_physics *dio_lua_physics(lua_State *L) {
    return dio_lua_setup(L)->physics;
}

/* No length, speed or acceleration may be greater, so that their products stay within a float. */
#define DIO_MAX_MAGNITUDE 1e9

vec3s dio_lua_check_magnitude(lua_State *L, vec3s value, const char *what);
