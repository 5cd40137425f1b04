/* state.h: the whole of a dio_script, for the host's own files. Bindings see only its context. */
#pragma once
#include "base/budget.h"
#include "script/host/heap.h"
#include "script/host/host.h"
#include "script/host/watchdog.h"

typedef struct dio_script_source {
    const dio_file *file;
    char *text;
} dio_script_source;

typedef struct dio_script_memory {
    dio_heap heap;     /* Lua's own */
    dio_budget budget; /* the engine's, on the script's behalf */
    /* Part of the engine's share may be garbage, which only a full collection gives back. */
    size_t used_after_collection, next_collection;
    bool collection_due;
    size_t refused_size; /* of a block that Lua asked for in vain, or 0 */
} dio_script_memory;

typedef struct dio_script_picture {
    dio_camera view;
    int width, height;
} dio_script_picture;

struct dio_script {
    dio_lua_context context;
    lua_State *state;
    lua_State *_Atomic running; /* the coroutine to interrupt */
    dio_watchdog *watchdog;
    dio_script_memory memory;
    DIO_ARRAY(dio_script_source) sources;
    DIO_ARRAY(dio_event) events;

    bool has_drawn; /* since the last advance */
    dio_script_picture drawn_for;

    bool failed;
    bool busy, active, has_ended;
    double end_time;
};

static inline dio_script *dio_lua_script(lua_State *L) {
    return (dio_script *)dio_lua_context_of(L);
}

/* ---- lua_limits.c ---- */

/* Makes the Lua state, and starts the watchdog. Either is left NULL if the system has no room for it. */
void dio_script_open_state(dio_script *script);
void dio_script_close_state(dio_script *script);
bool dio_script_is_over_limit(const dio_script *script);
void dio_lua_pace_collector(lua_State *L);

/* Pushes the core, which is new. */
void dio_lua_create_core(lua_State *L);
/* Calls a hook of the built-in Lua with the values on top of the stack. */
void dio_lua_call_core(lua_State *L, const char *name, int argument_count, int result_count);
