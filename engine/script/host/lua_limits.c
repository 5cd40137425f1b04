/* Passing a limit arms a hook that raises an error at every instruction and call, so that no pcall can
 * carry on. Until then there is no hook, which would halve a script's speed.
 *
 * The watchdog arms it from its own thread, as Lua allows. It first sets `out_of_time`, after which no block
 * is reused and no pcall begins, so the coroutine that it found stays as lua_sethook expects it. */
#include "script/host/limits.h"

#include "script/host/errors.h"
#include "script/host/state.h"

static void hook(lua_State *L, lua_Debug *where) {
    dio_lua_enforce_limits(L, L);
    lua_sethook(L, NULL, 0, 0);
}

static void arm(lua_State *L) {
    if (L)
        lua_sethook(L, hook, LUA_MASKCOUNT | LUA_MASKCALL, 1);
}

/* ---- Time ---- */

static void interrupt(void *context, const char *name, double seconds_over) {
    enum { GRACE_SECONDS = 2 };
    dio_script *script = context;
    const dio_script_setup *setup = &script->context.setup;
    script->context.out_of_time = true;
    arm(script->running);
    if (seconds_over >= GRACE_SECONDS && setup->on_stuck)
        setup->on_stuck(name, setup->time_limit);
}

void dio_lua_stop_clock(lua_State *L) {
    dio_watchdog_set_rate(dio_lua_script(L)->watchdog, 0);
}

void dio_lua_start_clock(lua_State *L) {
    dio_watchdog_set_rate(dio_lua_script(L)->watchdog, 1);
}

/* ---- Memory ---- */

static bool fits(const dio_script_memory *memory, size_t engine_bytes, size_t more) {
    return more <= memory->budget.limit && memory->heap.bytes + engine_bytes <= memory->budget.limit - more;
}

/* Nothing can be collected in the middle of an allocation, so that is left to the hook. */
static void note_growth(void *context) {
    dio_script *script = context;
    dio_script_memory *memory = &script->memory;
    if (memory->budget.used > memory->next_collection || !fits(memory, memory->budget.used, 0)) {
        memory->collection_due = true;
        arm(script->running);
    }
}

static bool heap_may_grow(void *context, size_t bytes) {
    const dio_script_memory *memory = &((dio_script *)context)->memory;
    note_growth(context);
    return fits(memory, DIO_MIN(memory->budget.used, memory->used_after_collection), bytes);
}

/* Lua's collector would not hurry for the small handles that keep textures and meshes alive. */
static void collect(lua_State *L, size_t wanted) {
    enum { LEAST_GROWTH = 4 << 20 };
    dio_script_memory *memory = &dio_lua_script(L)->memory;
    lua_gc(L, LUA_GCCOLLECT);
    if (!fits(memory, memory->budget.used, wanted))
        lua_gc(L, LUA_GCCOLLECT); /* frees what the first one only finalized */
    size_t used = memory->budget.used;
    if (!fits(memory, used, wanted))
        memory->budget.refused = true;
    memory->used_after_collection = used;
    memory->next_collection = used + DIO_MAX(used + memory->heap.bytes, LEAST_GROWTH);
    memory->collection_due = false;
}

void dio_lua_check_room(lua_State *L, size_t bytes) {
    const dio_script_memory *memory = &dio_lua_script(L)->memory;
    if (!fits(memory, memory->budget.used, bytes))
        collect(L, bytes);
    dio_lua_enforce_limits(L, L);
}

/* Lua answers a refusal by collecting its garbage and asking again, so only a second one is final. */
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    dio_script *script = context;
    dio_script_memory *memory = &script->memory;
    bool out_of_time = script->context.out_of_time;
    if (!size) {
        if (block)
            dio_heap_free(&memory->heap, block, old_size, out_of_time);
        return NULL;
    }
    if (out_of_time)
        return NULL;
    void *resized =
        dio_heap_resize(&memory->heap, block, block ? old_size : 0, size, ++script->context.last_serial);
    if (!resized) {
        memory->refused_size = memory->refused_size ? memory->refused_size : size;
        arm(script->running);
    } else if (size == memory->refused_size) {
        memory->refused_size = 0;
    }
    return resized;
}

/* While memory is plentiful it may grow fourfold between collections, not twofold as is usual. */
void dio_lua_pace_collector(lua_State *L) {
    enum { PLENTIFUL_BELOW = 16 << 20 };
    lua_gc(L, LUA_GCSETPAUSE, dio_lua_script(L)->memory.heap.bytes < PLENTIFUL_BELOW ? 400 : 200);
}

/* ---- Both ---- */

bool dio_script_is_over_limit(const dio_script *script) {
    return script->context.out_of_time || script->memory.refused_size || script->memory.budget.refused;
}

void dio_lua_enforce_limits(lua_State *L, lua_State *culprit) {
    const dio_script *script = dio_lua_script(L);
    if (script->memory.collection_due && !script->failed && !dio_script_is_over_limit(script))
        collect(L, 0);
    if (!script->failed && !dio_script_is_over_limit(script))
        return;
    dio_lua_report_failure(culprit, NULL);
    arm(L);
    lua_pushnil(L);
    lua_error(L);
}

void dio_script_open_state(dio_script *script) {
    script->memory.heap = (dio_heap){.may_grow = heap_may_grow, .context = script};
    script->memory.budget = (dio_budget){.limit = SIZE_MAX / 2, .on_growth = note_growth, .context = script};
    script->watchdog = dio_watchdog_create(script->context.setup.time_limit, interrupt, script);
    script->running = script->state = lua_newstate(allocate, script);
    if (script->state)
        *(dio_lua_context **)lua_getextraspace(script->state) = &script->context;
}

void dio_script_close_state(dio_script *script) {
    dio_watchdog_destroy(script->watchdog);
    script->running = NULL;
    if (script->state)
        lua_close(script->state);
    dio_heap_clear(&script->memory.heap);
    dio_budget_close(&script->memory.budget);
}
