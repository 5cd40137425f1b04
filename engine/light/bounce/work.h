/* work.h: long loops of the solver, shared among workers, which another thread can watch and call off. */
#pragma once
#include "base/pool.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct dio_work {
    dio_pool *pool;               /* or NULL */
    const atomic_bool *cancelled; /* or NULL. Once it is set, loops skip their turns and results are void. */
} dio_work;

static inline bool dio_work_is_cancelled(const dio_work *work) {
    return work->cancelled && *work->cancelled;
}

/* Calls `turn` once for every index below `count`, in no set order. */
void dio_work_each(const dio_work *work, size_t count, void (*turn)(void *context, size_t index),
                   void *context);
