/* budget.h: counting the memory that one party, such as a script, causes the engine to hold.
 *
 * While a thread uses a budget, all that it and the pool's workers take from memory.h is counted, until it
 * is freed, whenever and on whichever thread that is. */
#pragma once
#include "base/report.h"

#include <stdatomic.h>

typedef struct dio_budget {
    size_t limit;
    atomic_size_t used;
    atomic_bool refused; /* by dio_budget_allows */
    /* Called after each allocation, by one thread at a time. It must not allocate or free. */
    void (*on_growth)(void *context);
    void *context;
} dio_budget;

/* Makes it this thread's budget, and returns the one before. NULL is none. */
dio_budget *dio_budget_use(dio_budget *budget);
dio_budget *dio_budget_in_use(void);
/* Stops counting the blocks that outlive it. */
void dio_budget_close(dio_budget *budget);

/* The budget that counts the block, or NULL: the one to use for what is later derived from the block. */
dio_budget *dio_budget_of(const void *block);

/* False, which the budget notes, if that much more would be too much even were its owner to collect its
 * garbage. NULL allows anything. */
bool dio_budget_allows(dio_budget *budget, size_t bytes);
/* The same for this thread's budget, as an error. For a loader, before it takes much memory. */
bool dio_budget_check(size_t bytes, dio_place place, dio_report *report);

/* So far past its limit that the work in hand cannot be left to finish, and is abandoned. Accepts NULL. */
bool dio_budget_is_overrun(const dio_budget *budget);

/* For memory.c. Forgetting returns the budget that counted the block, or NULL. */
void dio_budget_count(dio_budget *budget, const void *block, size_t bytes);
dio_budget *dio_budget_forget(const void *block);
