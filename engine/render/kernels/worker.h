/* worker.h: what a worker holds while it draws a tile, and the stages that it calls.
 *
 * A tile goes through its clusters nearest first. Each is tested for occlusion, transformed and
 * culled; the triangles left are set up sixteen at a time and rasterized against the z-buffer.
 * Only if some pixel passes are they lit, and those pixels shaded into the c-buffer.
 *
 * Nothing that reaches the picture may depend on LANES. That is why a batch is sixteen triangles
 * and a block 4x4 pixels on every processor, with narrower vectors taking them in parts. */
#pragma once
#include "render/frame/pass.h"
#include "render/kernels/geometry/batch.h"
#include "render/kernels/geometry/clip.h"
#include "render/kernels/shade/paint.h"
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
    BATCHES = DIO_CLUSTER_TRIANGLES / BATCH,
    /* Enough for all the fragments of a cluster of small triangles, or for two tiles of spans. */
    QUEUE_LENGTH = DIO_CLUSTER_TRIANGLES * 64 + 2 * LANES,
};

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

/* A queue of covered places in the tile. A spot is x | y << 8 | triangle << 16, where triangles are
 * numbered through the batches. Each vector of spots is all of one batch. */
typedef struct spot_queue {
    int32_t spots[QUEUE_LENGTH];
    int count;
} spot_queue;

/* Some of the span queue, and all that is needed to shade it later. */
typedef struct span_run {
    const dio_bin *bin;
    batch *batches;
    int triangle_count, number; /* of all the batches, and of the one that the spans are from */
    int first, end;
    bool holds_pieces;
} span_run;

/* Samples that fragments will take unless they are contested. */
enum { MAX_CLAIMS = QUEUE_LENGTH * DIO_MAX_SAMPLES + 5 * BATCH };

enum { CLAIM_OFFSET, CLAIM_DEPTH, CLAIM_LEAST_DEPTH, CLAIM_ORDER, CLAIM_FRAGMENT, CLAIM_ROWS };

typedef struct claims {
    int32_t rows[CLAIM_ROWS][MAX_CLAIMS];
} claims;

/* Blended fragments wait in sheets, sorted at each pixel, until the tile is otherwise finished. */
enum { MAX_SHEETS = 32 };

typedef struct sheet {
    vint depth, order;
    vint added, kept; /* the pixel becomes added + kept x what is behind; added's top byte is the samples */
} sheet;

/* The plane that the blit reads, and clears again behind it. */
typedef struct cleared_plane {
    int32_t offset, value;
    int32_t size, samples; /* of the tiles */
} cleared_plane;

struct dio_worker {
    /* The cluster's vertices on the screen. */
    ALIGNED int32_t x[DIO_CLUSTER_VERTICES];
    int32_t y[DIO_CLUSTER_VERTICES];
    int32_t pairs[DIO_CLUSTER_VERTICES]; /* both in one word, for culling */
    float depth[DIO_CLUSTER_VERTICES];
    int32_t outcodes[DIO_CLUSTER_VERTICES];
    /* Its triangles that survived culling, in the form of batch.triangles. */
    int32_t whole[DIO_CLUSTER_TRIANGLES + BATCH], to_clip[DIO_CLUSTER_TRIANGLES + BATCH];
    batch batch_room[4 * BATCHES];
    batch *batches; /* the cluster's; those before them in the room are waiting to be shaded */
    DIO_ARRAY(span_run) deferred;
    int triangle_count;
    int small_columns, small_rows; /* of the largest box of a small triangle */
    bool holds_pieces;
    /* The light at each vertex, where all the triangles around it agree. */
    ALIGNED float vertex_light[3][DIO_CLUSTER_VERTICES];

    /* Large triangles are shaded a span at a time. Small ones are shaded as fragments, single
     * pixels gathered from the whole batch, whose spots have their samples in the top byte. */
    ALIGNED spot_queue spans;
    ALIGNED spot_queue fragments;
    ALIGNED int32_t candidates[QUEUE_LENGTH];   /* fragments, before the z-buffer has its say */
    int32_t won[DIO_MAX_SAMPLES][QUEUE_LENGTH]; /* of each span, a bit to each pixel */

    /* The tile. */
    const dio_pass *pass;
    dio_frame_stats *stats;
    dio_rect tile;
    int width, height, samples;
    int rows_prefetched;
    const dio_cluster *next_cluster; /* to be prefetched, or NULL */
    float frustum[DIO_FRUSTUM_PLANES][4];
    int32_t clear_colour;
    int32_t *blocks;
    int32_t row_offsets[DIO_TILE_SIZE], column_offsets[DIO_TILE_SIZE];
    cleared_plane left_clear;
    ALIGNED float known_depths[TILE_PIXELS / BLOCK_PIXELS + LANES]; /* no sample of the block is farther */
    int32_t *overlays; /* stars and the underlay, in rows of DIO_TILE_SIZE */
    sheet *sheets;     /* NULL until some are needed */
    uint8_t sheet_counts[TILE_PIXELS / LANES];
    dio_sorter bins;
    light_list lights;
    bool has_pixel_lights, blends_in_order;
    int wariness; /* for this many more clusters, fragments are expected to lose */

    /* The cluster. */
    const dio_bin *bin;
    const dio_placement *placement;
    const dio_cluster_group *group;
    const dio_cluster *cluster;
    const dio_surface *surface;
    bool draws_edges, has_paint, has_vertex_light;
    paint paint;
    claims claims; /* last, and mostly never touched */
};

/* A vertex is outside the tile's frustum plane of that number, or else: */
enum {
    OUTSIDE_ANY = (1 << DIO_FRUSTUM_PLANES) - 1,
    NEEDS_CLIPPING = 1 << DIO_FRUSTUM_PLANES,
    IS_REMOTE =
        NEEDS_CLIPPING << 1, /* it would make a poor origin for planes, so its triangles become pieces too */
};

/* Pixels from the picture's centre past which a vertex is remote. */
INLINE float remote_distance(const dio_view *view) {
    return (float)DIO_MAX(view->width, view->height) / 2 + 1024;
}

/* Before the tiles; see dio_kernels. */
void deform(const dio_instance *instance, dio_clusters *posed) KERNEL(deform);
void bake(const dio_placement *placement, const dio_view_light *lights, size_t light_count, int32_t *baked)
    KERNEL(bake);
void bin_run(dio_pass *pass, dio_run *run) KERNEL(bin_run);

/* A tile, in order. */
void draw_tile(dio_worker *w, const dio_pass *pass, dio_rect tile, dio_frame_stats *stats) KERNEL(draw_tile);
void draw_cluster(dio_worker *w, const dio_bin *bin) KERNEL(draw_cluster);
void shade_deferred(dio_worker *w) KERNEL(shade_deferred);
void paint_background(dio_worker *w) KERNEL(paint_background);
/* If it can, puts the worker's bins, which all blend, farthest first. */
bool order_panes(dio_worker *w) KERNEL(order_panes);
void blend_sheets(dio_worker *w) KERNEL(blend_sheets);
void blit(dio_worker *w) KERNEL(blit);
void blit_empty(const dio_worker *w) KERNEL(blit_empty);

/* A cluster's batches, in order. */
void draw_batches(dio_worker *w) KERNEL(draw_batches);
void measure_batches(dio_worker *w, bool allows_small) KERNEL(measure_batches);
/* Takes a bit for each batch. */
void set_up(dio_worker *w, unsigned numbers) KERNEL(set_up);
/* Queues the spans that a batch's chosen triangles touch, with the pixels won in each. Returns those of
 * the triangles that there was no room for. */
unsigned rasterize_large(dio_worker *w, int number, unsigned chosen, bool writes_depth)
    KERNEL(rasterize_large);
/* Queues every small triangle's winning fragments, and returns a bit for each batch that has any. */
unsigned rasterize_small(dio_worker *w, unsigned set_up_already) KERNEL(rasterize_small);
void choose_paint(dio_worker *w) KERNEL(choose_paint);
void light_batch(dio_worker *w, batch *b, int count) KERNEL(light_batch);
void shade_spans(dio_worker *w, int first, int end) KERNEL(shade_spans);
void shade_fragments(dio_worker *w) KERNEL(shade_fragments);

INLINE int spot_x(int32_t spot) {
    return spot & 255;
}

INLINE int spot_y(int32_t spot) {
    return spot >> 8 & 255;
}

INLINE int spot_triangle(int32_t spot) {
    return spot >> 16 & 255;
}

/* In the top byte of a fragment's spot, or of a sheet's `added`. */
INLINE int32_t sample_bit(int sample) {
    return (int32_t)(1u << (24 + sample));
}

/* A pixel's first sample; add a plane to reach its word. */
INLINE int32_t *pixel_at(const dio_worker *w, int x, int y) {
    return w->blocks + w->row_offsets[y] + w->column_offsets[x];
}

INLINE int32_t *pixel_of(const dio_worker *w, int32_t spot) {
    return pixel_at(w, spot_x(spot), spot_y(spot));
}

/* Where a vector of spots lie in `blocks`. */
INLINE vint offsets_of(vint spots, int samples) {
    vint blocks = (spots >> 10 & 63) * ROW_BLOCKS + (spots >> 2 & 63);
    return blocks * (SAMPLE_WORDS * samples) + ((spots >> 6 & 12) | (spots & 3));
}

/* Where each lane's pixel lies in a span. */
INLINE vint span_columns(void) {
    return lane_numbers() & (BLOCK_SIZE - 1);
}

INLINE vint span_rows(void) {
    return lane_numbers() / BLOCK_SIZE;
}

/* The way that places in the tile look, in view space, scaled so that z is 1. */
INLINE vtriple view_ray(const dio_worker *w, vfloat column, vfloat row, float focal) {
    const dio_view *view = &w->pass->view;
    float left = (float)w->tile.left + (float)(1 - view->width) / 2,
          top = (float)w->tile.top + (float)(1 - view->height) / 2;
    return (vtriple){(column + left) * (1 / focal), (row + top) * (1 / focal), splat(1)};
}

INLINE const dio_surface *surface_of(const dio_placement *placement, const dio_cluster_group *group) {
    return &placement->surfaces[group->surface];
}

INLINE void turn_to_cluster(dio_worker *w, const dio_bin *bin, bool draws_edges) {
    w->bin = bin;
    w->placement = &w->pass->placements.items[bin->placement];
    w->group = &w->placement->clusters->groups.items[bin->group];
    w->cluster = bin->cluster;
    w->surface = &w->placement->surfaces[bin->surface];
    w->draws_edges = draws_edges;
    w->has_paint = w->has_vertex_light = false;
}

INLINE void prefetch_next_cluster(dio_worker *w) {
    const dio_cluster *next = w->next_cluster;
    if (!next)
        return;
    prefetch(next->positions, 3 * sizeof(float) * dio_row_length(next->vertex_count));
    prefetch(next->corners, 3 * (size_t)dio_row_length(next->triangle_count));
    w->next_cluster = NULL;
}
