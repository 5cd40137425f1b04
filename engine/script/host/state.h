/* state.h: the whole of a dio_script, for the host's own files. Bindings see only its context. */
#pragma once
#include "script/host/host.h"
#include "script/host/watchdog.h"

#include <signal.h>

typedef struct dio_script_source {
    const dio_file *file;
    char *text;
} dio_script_source;

typedef enum { DIO_WITHIN_LIMITS, DIO_OUT_OF_TIME, DIO_OUT_OF_MEMORY } dio_overrun;

struct dio_script {
    dio_lua_context context;
    lua_State *state;
    lua_State *volatile running; /* the coroutine to interrupt */
    DIO_ARRAY(dio_script_source) sources;
    DIO_ARRAY(dio_event) events;

    dio_watchdog *watchdog;
    volatile sig_atomic_t overrun;
    size_t memory, refused_size; /* bytes held, meshes, textures and nodes included */
    void *spare_blocks[128];     /* by size */
    size_t spare_count;

    bool failed, closing;
    bool busy, active;
    double end_time;
};

static inline dio_script *dio_lua_script(lua_State *L) {
    return (dio_script *)dio_lua_context_of(L);
}
