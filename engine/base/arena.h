/* arena.h: memory and references that all end together, such as a loader's working data.
 *
 * All zero is an empty arena. One thread at a time. Each block is an allocation of its own, so arrays can
 * grow in place and the sanitizers see every overrun. Like memory.h, nothing here returns NULL. */
#pragma once
#include "base/array.h"
#include "base/names.h"

typedef struct dio_arena_cleanup {
    void (*run)(void *item);
    void *item;
} dio_arena_cleanup;

typedef struct dio_arena {
    DIO_ARRAY(void *) blocks;
    DIO_ARRAY(dio_arena_cleanup) cleanups;
} dio_arena;

/* Runs the cleanups, last first, then frees every block. The arena is left empty. */
void dio_arena_clear(dio_arena *arena);

/* Zeroed. */
void *dio_arena_allocate(dio_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define DIO_ARENA_NEW(arena, type, count) ((type *)dio_arena_allocate(arena, count, sizeof(type)))
char *dio_arena_string(dio_arena *arena, const char *text) __attribute__((returns_nonnull));
char *dio_arena_format(dio_arena *arena, const char *format, ...) DIO_PRINTF(2, 3);
dio_names *dio_arena_names(dio_arena *arena);

/* Takes over a block that would be released with free(), and returns it. Accepts NULL. */
void *dio_arena_adopt(dio_arena *arena, void *block);
/* Has `run` called on the item when the arena is cleared, and returns the item. */
void *dio_arena_defer(dio_arena *arena, void (*run)(void *item), void *item);

/* array.h's macros, for an array that only ever grows through them and is never given to DIO_FREE. */
void *dio_arena_grow(dio_arena *arena, void *items, size_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));
#define DIO_ARENA_RESERVE(arena, array, wanted)                                                   \
    ((size_t)(wanted) > (array).capacity                                                          \
         ? (void)((array).items = dio_arena_grow(arena, (array).items, &(array).capacity, wanted, \
                                                 sizeof *(array).items))                          \
         : (void)0)
#define DIO_ARENA_RESIZE(arena, array, size) \
    (DIO_ARENA_RESERVE(arena, array, size), (void)((array).count = (size)))
#define DIO_ARENA_PUSH(arena, array, ...)                                                              \
    (DIO_ARENA_RESERVE(arena, array, (array).count + 1), (array).items[(array).count] = (__VA_ARGS__), \
     (void)(array).count++)
