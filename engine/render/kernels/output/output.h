/* output.h: the last steps of a tile, which need only its buffers. */
#pragma once
#include "render/kernels/tile.h"

/* Fills the samples whose colour is still 0. `overlays` is scratch memory for TILE_PIXELS. */
void draw_background(const tile *t, int32_t *overlays) KERNEL(draw_background);

/* As large as the view's window. */
typedef struct word_image {
    void *words;
    int stride;
    bool streams; /* it is better written straight to memory */
} word_image;

/* These write the tile's part of one. */
void blit_plane(const tile *t, int plane_offset, word_image image) KERNEL(blit_plane);
void fill_tile(const tile *t, word_image image, vint value) KERNEL(fill_tile);
void blit(const tile *t) KERNEL(blit);
/* Its part that writes the target's depth. */
void blit_distances(const tile *t) KERNEL(blit_distances);
/* For a tile with nothing in it, whose buffers were never cleared. */
void blit_empty(const tile *t) KERNEL(blit_empty);
