/* visibility.h: a tile under physical lighting, which is rasterized first and shaded afterwards.
 *
 * The rasterizer leaves a triangle's id in the colour plane, and the triangle's set-up here. Each span is
 * then cut into patches, one for each triangle that shows in it. The patches' pixels, or points, are packed
 * together by surface and shaded once each. Last, every span gathers its points' light and is developed. */
#pragma once
#include "render/kernels/shade/shade.h"

/* An id is positive: a draw's number from 1, the triangle's island in its cluster, and its place in the draw.
 * The samples of a pixel that agree in the first two are shaded together. */
enum {
    PLACE_IN_DRAW_BITS = 7,
    DRAW_SHIFT = 2 * PLACE_IN_DRAW_BITS,
    MAX_DRAWS = (1 << (31 - DRAW_SHIFT)) - 1
};

enum { NONE = -1 };

/* What shading needs of a batch that won some sample. */
typedef struct kept_batch {
    int32_t triangles[BATCH], ids[BATCH];
    float origin_x[BATCH], origin_y[BATCH], slopes[2][2][BATCH], q[3][BATCH], area[BATCH];
    plane depth;
    int32_t first_patches[BATCH];
    unsigned shown;             /* a bit to each triangle that has any patch */
    float weights[3][3][BATCH]; /* only of pieces */
} kept_batch;

/* One cluster's whole triangles, or its pieces. */
typedef struct kept_draw {
    const dio_bin *bin;
    bool holds_pieces;
    unsigned shown; /* a bit to each batch that has any patch */
    int32_t batches[BATCHES];
} kept_draw;

/* The part of a span that is shaded as one triangle. */
typedef struct patch {
    int32_t samples[LANES]; /* a bit to each, for each pixel */
    float x, y;             /* of the span, in the tile */
    int32_t next;           /* of the same triangle */
    int32_t first_point;    /* in the tile's light */
    unsigned pixels;        /* a bit to each that has any samples */
    bool is_whole;          /* it has every sample of the span */
} patch;

/* A span of a blended triangle. */
typedef struct blended_patch {
    float depths[LANES];
    int32_t patch, order;
    int32_t next; /* of the same span */
    float slack;
    bool is_classic; /* then it was shaded already, to these: */
    int32_t added[LANES], kept[LANES];
} blended_patch;

typedef struct span_patches {
    int32_t first, count; /* of the opaque ones */
    int32_t first_blended, last_blended;
    bool has_bare_samples; /* which hold the background, or a colour from classic shading */
} span_patches;

/* The rows of shaded points. A point becomes its light + kept x what is behind it. */
enum { ROW_LIGHT, ROW_BACKDROP = 3, ROW_KEPT, LIGHT_ROWS = ROW_KEPT + 3 };

typedef struct visibility {
    const tile *tile;
    const light_list *lights;
    DIO_ARRAY(kept_draw) draws;
    DIO_ARRAY(kept_batch) batches;
    DIO_ARRAY(patch) patches;
    DIO_ARRAY(blended_patch) blended;
    bool has_draw; /* the last draw is the one that the rasterizer is making */
    size_t point_count;
    span_patches spans[TILE_SPANS];
    dio_sorter by_surface;
    DIO_ARRAY(float) light;
    size_t row_length; /* of that */
} visibility;

/* A tile, in order. */
void begin_visibility(visibility *v) KERNEL(begin_visibility);
void keep_spans(visibility *v, const drawn_cluster *d, int number, const span_queue *queue, int first,
                int end) KERNEL(keep_spans);
void keep_fragments(visibility *v, const drawn_cluster *d, unsigned numbers, const fragment_queue *queue)
    KERNEL(keep_fragments);
void find_patches(visibility *v) KERNEL(find_patches);
void keep_classic_chunk(visibility *v, const chunk *c) KERNEL(keep_classic_chunk);
void shade_patches(visibility *v) KERNEL(shade_patches);
/* Writes the tile's part of the picture, or of the pass's light. */
void resolve_light(const visibility *v) KERNEL(resolve_light);
void free_visibility(visibility *v) KERNEL(free_visibility);

/* The alpha of a cut-out surface at up to CHUNK whole spans of one batch. */
void find_alpha(const visibility *v, const kept_draw *draw, const kept_batch *b, const int32_t *spots,
                int count, vfloat alpha[CHUNK], vmask minified[CHUNK]) KERNEL(find_alpha);

/* The pixel for a tile that holds nothing but a plain background. */
int32_t developed_background(const dio_pass *pass) KERNEL(developed_background);

/* A map's layers and the two colours of a wireframe are drawn as typed, by classic shading. */
INLINE bool is_shaded_physically(const drawn_cluster *d) {
    dio_wireframe fixed_colour = d->draws_edges ? DIO_WIRE_OVER : DIO_WIRE_HIDDEN;
    return !d->surface->layers && d->surface->wireframe != fixed_colour;
}
