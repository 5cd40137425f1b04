/* The counted blocks of every budget are in one table, since free() is given only an address.
 * It uses open addressing with linear probing, and is kept at most half full. */
#include "base/budget.h"

#include <pthread.h>
#include <stdint.h>

#undef free /* the table's own memory is not counted */

typedef struct entry {
    const void *block; /* NULL in an unused entry */
    dio_budget *budget;
    size_t bytes;
} entry;

/* What malloc and this table spend on each block. */
enum { OVERHEAD = 16 + 2 * sizeof(entry) };

static _Thread_local dio_budget *in_use;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static entry *entries;
static size_t capacity;
static atomic_size_t count;

dio_budget *dio_budget_use(dio_budget *budget) {
    dio_budget *before = in_use;
    in_use = budget;
    return before;
}

dio_budget *dio_budget_in_use(void) {
    return in_use;
}

static size_t hash_of(const void *block) {
    return (size_t)((uintptr_t)block * 0x9e3779b97f4a7c15u >> 32);
}

/* The entry that holds the block, or the unused one where it belongs. */
static entry *probe(const void *block) {
    for (size_t at = hash_of(block);; at++) {
        entry *found = &entries[at & (capacity - 1)];
        if (!found->block || found->block == block)
            return found;
    }
}

static const entry *find(const void *block) {
    const entry *found = count ? probe(block) : NULL;
    return found && found->block ? found : NULL;
}

static bool grow(void) {
    size_t old_capacity = capacity, wanted = capacity ? capacity * 2 : 256;
    entry *old = entries, *larger = calloc(wanted, sizeof *larger);
    if (!larger)
        return false;
    entries = larger;
    capacity = wanted;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].block)
            *probe(old[i].block) = old[i];
    free(old);
    return true;
}

/* Closes the gap, so that no later entry is cut off from where its probe starts. */
static void remove_at(size_t gap) {
    entries[gap].budget->used -= entries[gap].bytes;
    size_t mask = capacity - 1;
    for (size_t at = (gap + 1) & mask; entries[at].block; at = (at + 1) & mask) {
        if (((at - hash_of(entries[at].block)) & mask) >= ((at - gap) & mask)) {
            entries[gap] = entries[at];
            gap = at;
        }
    }
    entries[gap].block = NULL;
    count--;
}

void dio_budget_count(dio_budget *budget, const void *block, size_t bytes) {
    pthread_mutex_lock(&lock);
    if (count * 2 < capacity || grow()) {
        entry *found = probe(block);
        if (found->block) /* a library freed the last block at this address */
            found->budget->used -= found->bytes;
        else
            count++;
        *found = (entry){block, budget, bytes + OVERHEAD};
        budget->used += bytes + OVERHEAD;
    } else {
        budget->refused = true;
    }
    if (budget == in_use)
        budget->on_growth(budget->context);
    pthread_mutex_unlock(&lock);
}

dio_budget *dio_budget_forget(const void *block) {
    if (!block || !count)
        return NULL;
    pthread_mutex_lock(&lock);
    const entry *found = find(block);
    dio_budget *budget = found ? found->budget : NULL;
    if (budget)
        remove_at((size_t)(found - entries));
    pthread_mutex_unlock(&lock);
    return budget;
}

void dio_budget_close(dio_budget *budget) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < capacity; i++)
        while (entries[i].block && entries[i].budget == budget)
            remove_at(i);
    if (!count) {
        free(entries);
        entries = NULL;
        capacity = 0;
    }
    pthread_mutex_unlock(&lock);
}

dio_budget *dio_budget_of(const void *block) {
    if (!block || !count)
        return NULL;
    pthread_mutex_lock(&lock);
    const entry *found = find(block);
    dio_budget *budget = found ? found->budget : NULL;
    pthread_mutex_unlock(&lock);
    return budget;
}

bool dio_budget_allows(dio_budget *budget, size_t bytes) {
    /* Up to a limit's worth of what is used may be garbage. */
    if (!budget || (bytes <= budget->limit && (budget->used + bytes) / 2 <= budget->limit))
        return true;
    budget->refused = true;
    return false;
}

bool dio_budget_is_overrun(const dio_budget *budget) {
    enum { SLACK = 32 << 20 }; /* so that under a tiny limit, a small job still ends in an ordinary error */
    return budget && budget->used / 4 > budget->limit + SLACK;
}

bool dio_budget_check(size_t bytes, dio_place place, dio_report *report) {
    return dio_budget_allows(in_use, bytes) ||
           dio_error(report, place, "this needs more memory than the script may use");
}
