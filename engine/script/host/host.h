/* host.h: what every binding may know of the script that calls it.
 *
 * Mechanism is C, and policy is the Lua in builtin/. The two meet in `core`, a table that scripts
 * cannot reach: C adds primitives to it, and the built-in Lua adds the hooks that C calls. */
#pragma once
#include "script/script.h"

#include <lauxlib.h>
#include <stdatomic.h>

typedef struct dio_lua_context {
    dio_script_setup setup;
    dio_report *report;      /* of the call under way, or NULL */
    double clock;            /* the running task's own, which may lie between two frames */
    bool poses_stale;        /* it does, so moves must catch up before a node is read */
    bool drawing;            /* inside diorama.draw */
    bool discarding;         /* the frame is skipped, so nobody will see what is drawn */
    atomic_bool out_of_time; /* set by the watchdog */
    uint64_t last_serial;    /* objects are numbered in the order of their making */

    /* Short cuts for what scripts do by the thousand. */
    int vec3_metatable;       /* a reference in the registry */
    const void *position_key; /* the one string "position" */
} dio_lua_context;

static inline dio_lua_context *dio_lua_context_of(lua_State *L) {
    return *(dio_lua_context **)lua_getextraspace(L);
}

static inline const dio_script_setup *dio_lua_setup(lua_State *L) {
    return &dio_lua_context_of(L)->setup;
}

static inline dio_scene *dio_lua_scene(lua_State *L) {
    return dio_lua_setup(L)->scene;
}

static inline double dio_lua_time(lua_State *L) {
    return dio_lua_context_of(L)->clock;
}

/* Brings every move under way to the running task's time. Call before asking about the scene as a whole. */
void dio_lua_pose_all(lua_State *L);
/* Call before asking what the camera sees. Not while drawing, since a frame may be left undrawn. */
void dio_lua_update_origin(lua_State *L);

/* Where each dio_lua_open function finds `core` on the stack. */
enum { DIO_LUA_CORE = 1 };

void dio_lua_extend_core(lua_State *L, const luaL_Reg *functions);
void dio_lua_push_core(lua_State *L, const char *name);
/* Adds functions to the `diorama` table. */
void dio_lua_extend_diorama(lua_State *L, const luaL_Reg *functions);
