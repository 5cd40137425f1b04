/* heap.h: the memory of one Lua state.
 *
 * The collector frees small blocks by the thousand, at which malloc is slow, so they come from pages of
 * equal slots. That also lets any address inside such a block lead to its serial number. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DIO_HEAP_SIZE_CLASSES = 36 };

/* Starts zeroed, but for the last two members. */
typedef struct dio_heap {
    struct dio_heap_page *open_pages[DIO_HEAP_SIZE_CLASSES]; /* those with a free slot */
    size_t bytes;
    bool (*may_grow)(void *context, size_t bytes);
    void *context;
} dio_heap;

/* As realloc, to a size above 0. `old_size` is 0 if there is no block. */
void *dio_heap_resize(dio_heap *heap, void *block, size_t old_size, size_t size, uint64_t serial);
/* With `keep_page`, a small block stays readable until the next allocation. */
void dio_heap_free(dio_heap *heap, void *block, size_t size, bool keep_page);
/* Once every block has been freed. */
void dio_heap_clear(dio_heap *heap);

/* Of the small block that holds the address. Tables, closures and coroutines are all small. */
uint64_t dio_heap_serial(const void *address);
