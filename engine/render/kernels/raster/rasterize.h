/* rasterize.h: drawing clusters into a tile.
 *
 * Each is transformed and culled; the triangles left are set up sixteen at a time and rasterized against
 * the z-buffer. Only if some pixel passes are they lit, and those pixels shaded into the c-buffer. */
#pragma once
#include "render/kernels/shade/shader.h"

/* Some of the span queue, and all that is needed to shade it later. */
typedef struct span_run {
    const dio_bin *bin;
    batch *batches;
    int triangle_count, number; /* of all the batches, and of the one that the spans are from */
    int first, end;
    bool holds_pieces;
} span_run;

typedef struct rasterizer {
    tile *tile;
    shader *shader;
    struct visibility *visibility; /* NULL under classic lighting */
    drawn_cluster drawn;
    const dio_cluster *next_cluster; /* to be prefetched, or NULL */
    DIO_ARRAY(span_run) deferred;
    int waiting_blocks;            /* in the boxes of their triangles */
    batch batch_room[4 * BATCHES]; /* those before the drawn cluster's belong to the deferred runs */
    span_queue spans;
    fragment_queue fragments;
} rasterizer;

void draw_cluster(rasterizer *r, const dio_bin *bin) KERNEL(draw_cluster);
/* Draws the triangles that are in the drawn cluster's batches. */
void draw_batches(rasterizer *r) KERNEL(draw_batches);
/* Call once every solid cluster of the tile has been drawn. */
void shade_deferred(rasterizer *r) KERNEL(shade_deferred);

INLINE void select_cluster(rasterizer *r, const dio_bin *bin, bool draws_edges) {
    drawn_cluster *d = &r->drawn;
    d->bin = bin;
    d->placement = &r->tile->pass->placements.items[bin->placement];
    d->group = &d->placement->clusters->groups.items[bin->group];
    d->cluster = bin->cluster;
    d->surface = &d->placement->surfaces[bin->surface];
    d->draws_edges = draws_edges;
    r->shader->is_prepared = r->shader->has_vertex_light = false;
}

INLINE void prefetch_next_cluster(rasterizer *r) {
    const dio_cluster *next = r->next_cluster;
    if (!next)
        return;
    prefetch(next->positions, 3 * sizeof(float) * dio_row_length(next->vertex_count));
    prefetch(next->corners, 3 * (size_t)dio_row_length(next->triangle_count));
    r->next_cluster = NULL;
}
