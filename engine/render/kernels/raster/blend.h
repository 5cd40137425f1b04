/* blend.h: putting a tile's blended surfaces in order. */
#pragma once
#include "render/kernels/tile.h"

/* Blended fragments wait in a stack of slots, sorted at each pixel, until the tile is otherwise finished. */
enum { MAX_SLOTS = 32 };

typedef struct blend_slot {
    vint depth, order;
    vint added, kept; /* the pixel becomes added + kept x what is behind; added's top byte is the samples */
} blend_slot;

typedef struct blend_buffer {
    bool is_in_order;  /* the clusters come farthest first, so they need no slots */
    blend_slot *slots; /* NULL until some are needed */
    uint8_t slot_counts[TILE_SPANS];
    struct visibility *visibility; /* under physical lighting, which takes the fragments instead */
} blend_buffer;

/* If it can, puts the bins, which all blend, farthest first. */
bool order_panes(const tile *t, dio_sorter *bins) KERNEL(order_panes);
/* Blends all that waits into the c-buffer, and leaves the slots empty. */
void blend_slots(const tile *t, blend_buffer *buffer) KERNEL(blend_slots);
