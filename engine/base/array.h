/* array.h: growable arrays of any type. All zero is an empty array.
 *
 * Growing may move the items. The macros evaluate their array argument more than once. */
#pragma once
#include "base/memory.h"

#define DIO_ARRAY(type)         \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Returns items with room for at least `wanted`, doubling so that pushes cost O(1). */
void *dio_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));

#define DIO_RESERVE(array, wanted)                                                                     \
    ((size_t)(wanted) > (array).capacity                                                               \
         ? (void)((array).items =                                                                      \
                      dio_array_grow((array).items, &(array).capacity, wanted, sizeof *(array).items)) \
         : (void)0)
/* New items are not initialised. */
#define DIO_RESIZE(array, size) (DIO_RESERVE(array, size), (void)((array).count = (size)))
#define DIO_PUSH(array, ...)                                                              \
    (DIO_RESERVE(array, (array).count + 1), (array).items[(array).count] = (__VA_ARGS__), \
     (void)(array).count++)
#define DIO_LAST(array) ((array).items[(array).count - 1])
#define DIO_FREE(array) \
    (free((array).items), (array).items = NULL, (void)((array).count = (array).capacity = 0))
/* Loops with `item` pointing at each element. The array must not grow meanwhile. */
#define DIO_EACH(item, array)                                                                            \
    for (__typeof__(*(array).items) *item = (array).items; item && item < (array).items + (array).count; \
         item++)
