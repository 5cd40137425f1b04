/* output.h: the last steps of a tile, which need only its buffers. */
#pragma once
#include "render/kernels/tile.h"

/* Fills the samples whose colour is still 0. `overlays` is scratch memory for TILE_PIXELS. */
void draw_background(const tile *t, int32_t *overlays) KERNEL(draw_background);
/* These write the tile's part of an image of words, which is as large as the view. */
void blit_plane(const tile *t, int plane_offset, void *words) KERNEL(blit_plane);
void fill_tile(const tile *t, void *words, vint value) KERNEL(fill_tile);
void blit(const tile *t) KERNEL(blit);
/* Its part that writes the target's depth. */
void blit_distances(const tile *t) KERNEL(blit_distances);
/* For a tile with nothing in it, whose buffers were never cleared. */
void blit_empty(const tile *t) KERNEL(blit_empty);
