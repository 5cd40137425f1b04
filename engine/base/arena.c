#include "base/arena.h"

/* Stands before the items of a growing array, so that its entry can follow it when it moves. */
typedef union array_header {
    size_t block;
    max_align_t alignment;
} array_header;

void dio_arena_clear(dio_arena *arena) {
    for (size_t i = arena->cleanups.count; i--;)
        arena->cleanups.items[i].run(arena->cleanups.items[i].item);
    DIO_EACH (block, arena->blocks)
        free(*block);
    DIO_FREE(arena->cleanups);
    DIO_FREE(arena->blocks);
}

void *dio_arena_adopt(dio_arena *arena, void *block) {
    DIO_PUSH(arena->blocks, block);
    return block;
}

void *dio_arena_defer(dio_arena *arena, void (*run)(void *item), void *item) {
    DIO_PUSH(arena->cleanups, (dio_arena_cleanup){run, item});
    return item;
}

void *dio_arena_allocate(dio_arena *arena, size_t count, size_t size) {
    return dio_arena_adopt(arena, dio_allocate(count, size));
}

char *dio_arena_string(dio_arena *arena, const char *text) {
    return dio_arena_adopt(arena, dio_string_copy(text));
}

char *dio_arena_format(dio_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = dio_vformat(format, arguments);
    va_end(arguments);
    return dio_arena_adopt(arena, text);
}

static void free_names(void *names) {
    dio_names_free(names);
}

dio_names *dio_arena_names(dio_arena *arena) {
    return dio_arena_defer(arena, free_names, DIO_ARENA_NEW(arena, dio_names, 1));
}

void *dio_arena_grow(dio_arena *arena, void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t block = items ? ((array_header *)items)[-1].block : arena->blocks.count;
    if (!items)
        dio_arena_adopt(arena, NULL);
    *capacity = wanted > *capacity * 2 ? wanted : *capacity * 2;
    size_t header_items = (sizeof(array_header) + item_size - 1) / item_size;
    array_header *header = dio_reallocate(arena->blocks.items[block], *capacity + header_items, item_size);
    arena->blocks.items[block] = header;
    header->block = block;
    return header + 1;
}
