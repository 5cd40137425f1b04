/* The limits on time and memory.
 *
 * Passing one arms a hook that raises an error at every instruction, so that no pcall can carry on.
 * Until then there is no hook, which would halve a script's speed. */
#include "script/host/class.h"
#include "script/host/errors.h"
#include "script/host/limits.h"
#include "script/host/state.h"

/* Precedes each block. Addresses change from run to run, and this does not. */
typedef uint64_t serial_number;

static void stop_hook(lua_State *L, lua_Debug *where) {
    dio_lua_enforce_limits(L, L);
    lua_sethook(L, NULL, 0, 0);
}

static void arm(lua_State *L) {
    lua_sethook(L, stop_hook, LUA_MASKCOUNT, 1);
}

void dio_lua_interrupt(void *context) {
    dio_script *script = context;
    script->overrun = DIO_OUT_OF_TIME;
    arm(script->running);
}

void dio_lua_enforce_limits(lua_State *L, lua_State *culprit) {
    dio_script *script = dio_lua_script(L);
    if (!script->overrun && !script->failed)
        return;
    dio_lua_report_failure(culprit, NULL);
    arm(L);
    lua_pushnil(L);
    lua_error(L);
}

static bool has_room(const dio_script *script, size_t bytes) {
    return bytes <= script->context.setup.memory_limit &&
           script->memory <= script->context.setup.memory_limit - bytes;
}

/* Lua answers a refusal by collecting its garbage and asking again, so only a second one is final. */
static void *refuse(dio_script *script, size_t size) {
    if (!script->overrun) {
        script->overrun = DIO_OUT_OF_MEMORY;
        script->refused_size = size;
    }
    arm(script->running);
    return NULL;
}

/* The collector frees short-lived vectors by the thousand, a pattern at which malloc is slow. So small
 * blocks are kept for reuse, in a list for each size, linked through their headers. */
static serial_number *take_spare(dio_script *script, size_t size) {
    void **spare = script->spare_blocks[size];
    script->spare_blocks[size] = *spare;
    script->spare_count--;
    return (serial_number *)spare;
}

static void keep_spare(dio_script *script, void *header, size_t size) {
    *(void **)header = script->spare_blocks[size];
    script->spare_blocks[size] = header;
    script->spare_count++;
}

void dio_lua_free_spares(dio_script *script) {
    for (size_t size = 0; size < DIO_COUNT(script->spare_blocks); size++)
        while (script->spare_blocks[size])
            free(take_spare(script, size));
}

static void *hand_out(dio_script *script, serial_number *header, size_t growth) {
    script->memory += growth;
    *header = ++script->context.last_serial;
    return header + 1;
}

/* Out of line, so that the calls which spares answer save no registers. */
__attribute__((noinline)) static void *use_heap(dio_script *script, serial_number *header, size_t old_size,
                                                size_t size) {
    if (!size) {
        script->memory -= old_size;
        free(header);
        return NULL;
    }
    if (size > old_size && !has_room(script, size - old_size))
        return refuse(script, size);
    header = realloc(header, sizeof *header + size);
    if (!header)
        return refuse(script, size);
    if (script->overrun == DIO_OUT_OF_MEMORY && size == script->refused_size)
        script->overrun = DIO_WITHIN_LIMITS;
    return hand_out(script, header, size - old_size);
}

void *dio_lua_allocate(void *context, void *block, size_t old_size, size_t size) {
    enum { MOST_SPARES = 200000 };
    dio_script *script = context;
    if (!block) { /* `old_size` is then a type tag */
        if (!size)
            return NULL;
        bool has_spare = size < DIO_COUNT(script->spare_blocks) && script->spare_blocks[size];
        return has_spare && !script->overrun && has_room(script, size)
                   ? hand_out(script, take_spare(script, size), size)
                   : use_heap(script, NULL, 0, size);
    }
    serial_number *header = (serial_number *)block - 1;
    if (size || old_size >= DIO_COUNT(script->spare_blocks) || script->spare_count == MOST_SPARES)
        return use_heap(script, header, old_size, size);
    script->memory -= old_size;
    keep_spare(script, header, old_size);
    return NULL;
}

/* While memory is plentiful it may grow fourfold between collections, not twofold as is usual. */
void dio_lua_pace_collector(lua_State *L) {
    enum { PLENTIFUL_BELOW = 16 << 20 };
    lua_gc(L, LUA_GCSETPAUSE, dio_lua_script(L)->memory < PLENTIFUL_BELOW ? 400 : 200);
}

static bool is_light_function(lua_State *L, int index) {
    if (!lua_iscfunction(L, index))
        return false;
    bool has_upvalue = lua_getupvalue(L, index, 1);
    lua_pop(L, has_upvalue);
    return !has_upvalue;
}

uint64_t dio_lua_serial(lua_State *L, int index) {
    if (lua_isuserdata(L, index))
        return ((const dio_lua_object *)lua_touserdata(L, index))->serial;
    if (is_light_function(L, index))
        return (uintptr_t)lua_topointer(L, index); /* code keeps its order wherever it is loaded */
    const void *block =
        lua_isthread(L, index) ? lua_getextraspace(lua_tothread(L, index)) : lua_topointer(L, index);
    return ((const serial_number *)block)[-1];
}

void dio_lua_charge(lua_State *L, size_t bytes) {
    dio_script *script = dio_lua_script(L);
    /* Twice, since a texture's last user may itself be waiting for its finalizer. */
    for (int round = 0; round < 2 && !has_room(script, bytes); round++)
        lua_gc(L, LUA_GCCOLLECT);
    if (!has_room(script, bytes)) {
        refuse(script, 0);
        dio_lua_enforce_limits(L, L);
    }
    script->memory += bytes;
    /* The collector would not otherwise hurry for a few small handles. */
    if (bytes >= 1024)
        lua_gc(L, LUA_GCSTEP, (int)DIO_MIN(bytes / 1024, INT_MAX));
}

void dio_lua_refund(lua_State *L, size_t bytes) {
    dio_lua_script(L)->memory -= bytes;
}

bool dio_lua_let_go(lua_State *L, size_t charge, bool still_used) {
    if (charge && still_used && !dio_lua_script(L)->closing) {
        lua_getmetatable(L, 1);
        lua_setmetatable(L, 1);
        return false;
    }
    dio_lua_refund(L, charge);
    return true;
}
