/* tile.h: the tile that a worker is drawing, and the layout of its z-buffer and c-buffer.
 *
 * Nothing that reaches the picture may depend on LANES. That is why a block is 4x4 pixels on every
 * processor, with narrower vectors taking it in parts. */
#pragma once
#include "render/frame/pass.h"
#include "render/kernels/simd/vmath.h"

enum {
    BLOCK_SIZE = 4,
    BLOCK_PIXELS = BLOCK_SIZE * BLOCK_SIZE,
    /* A span is the part of a block that one vector holds: four pixels by this many. */
    SPAN_ROWS = LANES / BLOCK_SIZE,
    TILE_PIXELS = DIO_TILE_SIZE * DIO_TILE_SIZE,
    TILE_BLOCKS_ACROSS = DIO_TILE_SIZE / BLOCK_SIZE,
    /* One more than a tile needs, so that a column of blocks is spread over the cache's sets. */
    ROW_BLOCKS = TILE_BLOCKS_ACROSS + 1,
    TILE_BLOCKS = ROW_BLOCKS * DIO_TILE_SIZE / BLOCK_SIZE,
    TILE_SPANS = TILE_PIXELS / LANES,
};

/* The most vectors that are shaded together. Narrower ones need more to repay what each stage costs to start.
 */
enum { CHUNK = LANES == 8 ? 32 : 16 };

/* A block is three planes of sixteen words, and is followed by the same for each further sample.
 * The order plane says which polygon holds a pixel, to settle ties in depth. */
enum {
    DEPTH_PLANE = 0,
    ORDER_PLANE = BLOCK_PIXELS,
    COLOUR_PLANE = 2 * BLOCK_PIXELS,
    SAMPLE_WORDS = 3 * BLOCK_PIXELS
};

/* A block past all the others takes the writes of lanes that have nothing to write. */
enum { SPARE_WORD = TILE_BLOCKS * SAMPLE_WORDS * DIO_MAX_SAMPLES };

/* The blit clears the plane that it reads, which spares the next tile from doing so if it wants the same. */
typedef struct cleared_plane {
    int32_t offset, value;
    int32_t size, samples; /* of the tiles */
} cleared_plane;

typedef struct tile {
    const dio_pass *pass;
    dio_frame_stats *stats;
    dio_rect rect;
    int width, height, samples;
    float frustum[DIO_FRUSTUM_PLANES][4];
    int32_t clear_colour;
    int32_t *blocks;
    int32_t row_offsets[DIO_TILE_SIZE], column_offsets[DIO_TILE_SIZE];
    cleared_plane left_clear;
    /* By span_index, with spare rows. No sample of the span is farther. */
    ALIGNED float known_depths[TILE_SPANS + SPAN_ROWS * TILE_BLOCKS_ACROSS];
} tile;

/* A spot is a place in the tile and the triangle that covers it: x | y << 8 | triangle << 16. */
INLINE int spot_x(int32_t spot) {
    return spot & 255;
}

INLINE int spot_y(int32_t spot) {
    return spot >> 8 & 255;
}

INLINE int spot_triangle(int32_t spot) {
    return spot >> 16 & 255;
}

/* The top byte of a fragment's spot, or of a blended colour, has a bit for each sample that it covers. */
INLINE int32_t sample_bit(int sample) {
    return (int32_t)(1u << (24 + sample));
}

/* A pixel's first sample; add a plane to reach its word. */
INLINE int32_t *pixel_at(const tile *t, int x, int y) {
    return t->blocks + t->row_offsets[y] + t->column_offsets[x];
}

INLINE int32_t *pixel_of(const tile *t, int32_t spot) {
    return pixel_at(t, spot_x(spot), spot_y(spot));
}

static inline void clear_plane(const tile *t, int plane_offset, int32_t value, int width, int height) {
    int row_words = (width + BLOCK_SIZE - 1) / BLOCK_SIZE * t->samples * SAMPLE_WORDS;
    for (int y = 0; y < height; y += BLOCK_SIZE)
#pragma GCC unroll 4
        for (int32_t *sample = pixel_at(t, 0, y) + plane_offset, *end = sample + row_words; sample < end;
             sample += SAMPLE_WORDS)
#pragma GCC unroll 4
            for (int i = 0; i < BLOCK_PIXELS; i += LANES)
                store_int(sample + i, splat_int(value));
}

/* Where a vector of spots lie in `blocks`. */
INLINE vint offsets_of(vint spots, int samples) {
    vint blocks = (spots >> 10 & 63) * ROW_BLOCKS + (spots >> 2 & 63);
    return blocks * (SAMPLE_WORDS * samples) + ((spots >> 6 & 12) | (spots & 3));
}

INLINE int span_index(int x, int y) {
    return y / SPAN_ROWS * TILE_BLOCKS_ACROSS + x / BLOCK_SIZE;
}

/* Where each lane's pixel lies in a span. */
INLINE vint span_columns(void) {
    return lane_numbers() & (BLOCK_SIZE - 1);
}

INLINE vint span_rows(void) {
    return lane_numbers() / BLOCK_SIZE;
}

/* The way that places in the tile look, in view space, scaled so that z is 1. */
INLINE vtriple view_ray(const tile *t, vfloat column, vfloat row, float focal) {
    const dio_view *view = &t->pass->view;
    float left = (float)t->rect.left + (float)(1 - view->width) / 2,
          top = (float)t->rect.top + (float)(1 - view->height) / 2;
    return (vtriple){(column + left) * (1 / focal), (row + top) * (1 / focal), splat(1)};
}
