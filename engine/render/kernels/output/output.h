/* output.h: the last steps of a tile, which need only its buffers. */
#pragma once
#include "render/kernels/tile.h"

/* Fills the samples whose colour is still 0. `overlays` is scratch memory for TILE_PIXELS. */
void draw_background(const tile *t, int32_t *overlays) KERNEL(draw_background);
void blit(const tile *t) KERNEL(blit);
/* Its part that writes the target's depth. */
void blit_distances(const tile *t) KERNEL(blit_distances);
/* For a tile with nothing in it, whose buffers were never cleared. */
void blit_empty(const tile *t) KERNEL(blit_empty);
