#include "script/host/heap.h"
#include "platform/libc.h"

#include <stdlib.h>
#include <string.h>

/* Slots grow in fine steps up to one coarse step, and then in coarse ones. */
enum { PAGE_BYTES = 32768, FINE = 16, COARSE = 256, FINE_CLASSES = COARSE / FINE };

/* Precedes each small block. */
typedef union slot {
    uint64_t serial;
    union slot *next_free;
} slot;

enum { LARGEST_SMALL = (DIO_HEAP_SIZE_CLASSES - FINE_CLASSES + 1) * COARSE - (int)sizeof(slot) };

typedef struct dio_heap_page {
    struct dio_heap_page *next, **link; /* in the list of open pages; `link` points to this page */
    slot *first_free;
    uint32_t slot_bytes, used;
} page;

static size_t class_of(size_t size) {
    size_t last_byte = sizeof(slot) + size - 1;
    return last_byte < COARSE ? last_byte / FINE : FINE_CLASSES - 1 + last_byte / COARSE;
}

static page *page_of(const void *address) {
    return (page *)((char *)address - (uintptr_t)address % PAGE_BYTES);
}

static slot *slot_at(page *owner, size_t index) {
    return (slot *)((char *)(owner + 1) + index * owner->slot_bytes);
}

static void link_page(page *opened, page **list) {
    opened->next = *list;
    opened->link = list;
    if (*list)
        (*list)->link = &opened->next;
    *list = opened;
}

static void unlink_page(page *closed) {
    *closed->link = closed->next;
    if (closed->next)
        closed->next->link = closed->link;
}

__attribute__((noinline)) static bool add_page(dio_heap *heap, size_t size_class) {
    page *added =
        heap->may_grow(heap->context, PAGE_BYTES) ? dio_aligned_alloc(PAGE_BYTES, PAGE_BYTES) : NULL;
    if (!added)
        return false;
    size_t slot_bytes =
        size_class < FINE_CLASSES ? (size_class + 1) * FINE : (size_class - FINE_CLASSES + 2) * COARSE;
    *added = (page){.slot_bytes = (uint32_t)slot_bytes};
    for (size_t i = (PAGE_BYTES - sizeof *added) / slot_bytes; i-- > 0;) {
        slot_at(added, i)->next_free = added->first_free;
        added->first_free = slot_at(added, i);
    }
    link_page(added, &heap->open_pages[size_class]);
    heap->bytes += PAGE_BYTES;
    return true;
}

static void remove_page(dio_heap *heap, page *empty) {
    unlink_page(empty);
    dio_aligned_free(empty);
    heap->bytes -= PAGE_BYTES;
}

static void *allocate_small(dio_heap *heap, size_t size, uint64_t serial) {
    size_t size_class = class_of(size);
    if (!heap->open_pages[size_class] && !add_page(heap, size_class))
        return NULL;
    page *owner = heap->open_pages[size_class];
    slot *taken = owner->first_free;
    owner->first_free = taken->next_free;
    owner->used++;
    if (!owner->first_free)
        unlink_page(owner);
    taken->serial = serial;
    return taken + 1;
}

static void *resize_large(dio_heap *heap, void *block, size_t old_size, size_t size) {
    if (size > old_size && !heap->may_grow(heap->context, size - old_size))
        return NULL;
    block = realloc(block, size);
    if (block)
        heap->bytes += size - old_size;
    return block;
}

void *dio_heap_resize(dio_heap *heap, void *block, size_t old_size, size_t size, uint64_t serial) {
    if (size > LARGEST_SMALL && old_size > LARGEST_SMALL)
        return resize_large(heap, block, old_size, size);
    void *moved =
        size > LARGEST_SMALL ? resize_large(heap, NULL, 0, size) : allocate_small(heap, size, serial);
    if (moved && block) {
        memcpy(moved, block, size < old_size ? size : old_size);
        dio_heap_free(heap, block, old_size, false);
    }
    return moved;
}

void dio_heap_free(dio_heap *heap, void *block, size_t size, bool keep_page) {
    if (size > LARGEST_SMALL) {
        heap->bytes -= size;
        free(block);
        return;
    }
    page *owner = page_of(block);
    if (!owner->first_free)
        link_page(owner, &heap->open_pages[class_of(size)]);
    slot *freed = (slot *)block - 1;
    freed->next_free = owner->first_free;
    owner->first_free = freed;
    /* The last open page stays, or one block made and freed in a loop would make a page each time. */
    if (--owner->used == 0 && !keep_page && (owner->next || heap->open_pages[class_of(size)] != owner))
        remove_page(heap, owner);
}

void dio_heap_clear(dio_heap *heap) {
    for (size_t size_class = 0; size_class < DIO_HEAP_SIZE_CLASSES; size_class++)
        for (page *empty = heap->open_pages[size_class], *next; empty; empty = next) {
            next = empty->next;
            remove_page(heap, empty);
        }
}

uint64_t dio_heap_serial(const void *address) {
    page *owner = page_of(address);
    return slot_at(owner, (size_t)((const char *)address - (char *)(owner + 1)) / owner->slot_bytes)->serial;
}
