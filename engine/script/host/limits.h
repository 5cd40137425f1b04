/* limits.h: the limits on a script's time and memory.
 *
 * All that the engine allocates while a script runs is counted (base/budget.h), and both limits are checked
 * between Lua's instructions. So a binding needs these only if one call can run long or take much. */
#pragma once
#include "script/host/host.h"

/* If a limit has been passed, stops the scripts with an error at the line that `culprit` is on. */
void dio_lua_enforce_limits(lua_State *L, lua_State *culprit);

/* For a loop in C whose length the script chooses. */
static inline void dio_lua_check_time(lua_State *L) {
    if (atomic_load_explicit(&dio_lua_context_of(L)->out_of_time, memory_order_relaxed))
        dio_lua_enforce_limits(L, L);
}

/* Stops the scripts unless there is room for about this much more. */
void dio_lua_check_room(lua_State *L, size_t bytes);

/* Bracket work that is not the script's, and that raises no error: its time does not count. */
void dio_lua_stop_clock(lua_State *L);
void dio_lua_start_clock(lua_State *L);
