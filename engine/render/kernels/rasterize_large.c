/* Rasterizing large triangles: one at a time, with pixels in the lanes.
 *
 * Coverage is exact. An edge's function is an integer, positive inside, and a sample that lies on
 * an edge belongs to the triangle whose top or left edge it is. */
#include "render/kernels/depth.h"

enum { TILE_MIDDLE = DIO_TILE_SIZE / 2 };

/* An edge of a large triangle, scaled so that it changes by whole steps from pixel to pixel. */
typedef struct edge {
    int32_t per_x, per_y;
    int32_t at_first_pixel[DIO_MAX_SAMPLES];
} edge;

INLINE edge large_edge(const batch *b, int triangle, int from, int samples) {
    int to = from == 2 ? 0 : from + 1, sign = b->area[triangle] < 0 ? -1 : 1;
    int64_t x = b->x[from][triangle], y = b->y[from][triangle];
    edge e = {.per_x = (int32_t)(y - b->y[to][triangle]) * sign,
              .per_y = (int32_t)(b->x[to][triangle] - x) * sign};
    bool is_top_left = 2 * e.per_x + (e.per_y > 0) > 0;
    int64_t middle = (int64_t)TILE_MIDDLE * DIO_SUBPIXELS;
    int64_t at_middle = e.per_x * (middle - x) + e.per_y * (middle - y) - !is_top_left;
    for (int s = 0; s < samples; s++) {
        dio_sample_offset offset = dio_sample_pattern(samples)[s];
        int64_t value =
            (at_middle + (int64_t)e.per_x * offset.x + (int64_t)e.per_y * offset.y) >> DIO_SUBPIXEL_BITS;
        /* An edge this far off has one sign all over the tile, and keeps it. */
        e.at_first_pixel[s] =
            (int32_t)DIO_CLAMP(value, -(1 << 30), 1 << 30) - (e.per_x + e.per_y) * TILE_MIDDLE;
    }
    return e;
}

/* Lists the spans that are not wholly outside an edge, testing a vector of spans at a time. */
INLINE int list_spans(const batch *b, int number, const edge edges[3], int samples, int32_t *list) {
    int triangle = number % BATCH;
    int left = b->left[triangle] & -BLOCK_SIZE, top = b->top[triangle] & -SPAN_ROWS;
    int right = b->right[triangle], bottom = b->bottom[triangle], count = 0;
    vint columns = span_columns() * BLOCK_SIZE, rows = span_rows() * SPAN_ROWS, best_corners[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        const edge *e = &edges[k];
        int32_t best = e->at_first_pixel[0];
        for (int s = 1; s < samples; s++)
            best = DIO_MAX(best, e->at_first_pixel[s]);
        best += DIO_MAX(e->per_x, 0) * (BLOCK_SIZE - 1) + DIO_MAX(e->per_y, 0) * (SPAN_ROWS - 1);
        best_corners[k] = best + columns * e->per_x + rows * e->per_y;
    }
    for (int y = top; y <= bottom; y += SPAN_ROWS * SPAN_ROWS)
        for (int x = left; x <= right; x += BLOCK_SIZE * BLOCK_SIZE) {
            vint signs = ((right - x) - columns) | ((bottom - y) - rows);
#pragma GCC unroll 3
            for (int k = 0; k < 3; k++)
                signs |= best_corners[k] + (edges[k].per_x * x + edges[k].per_y * y);
            count +=
                compress(list + count, ~negative(signs), (columns | rows << 8) + (x | y << 8 | number << 16));
        }
    return count;
}

/* What the pixel loop needs of a vector of spans, worked out for them all at once. */
typedef struct span_starts {
    int32_t offsets[LANES], edges[3][LANES];
    float block_depths[LANES];
} span_starts;

INLINE void start_spans(const batch *b, int triangle, const edge edges[3], int samples, vint spots,
                        span_starts *starts) {
    vint x = byte_of(spots, 0), y = byte_of(spots, 1);
    store_int(starts->offsets, offsets_of(spots, samples));
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        store_int(starts->edges[k], edges[k].at_first_pixel[0] + edges[k].per_x * x + edges[k].per_y * y);
    pixels blocks = {.batch = b,
                     .triangle = triangle,
                     .x = to_float(x) - b->origin_x[triangle],
                     .y = to_float(y & -BLOCK_SIZE) - b->origin_y[triangle]};
    store(starts->block_depths, plane_at(&blocks, &b->depth));
}

INLINE void rasterize_with(dio_worker *w, int number, int samples, bool writes_depth) {
    const batch *b = &w->batches[number / BATCH];
    int triangle = number % BATCH;
    const edge edges[3] = {large_edge(b, triangle, 0, samples), large_edge(b, triangle, 1, samples),
                           large_edge(b, triangle, 2, samples)};
    int32_t *blocks = w->blocks;
    int start = w->spans.count, end = start + list_spans(b, number, edges, samples, w->spans.spots + start);
    w->spans.count = end;
    vint across_span[3], order = splat_int(b->order[triangle]);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        across_span[k] = span_columns() * edges[k].per_x + span_rows() * edges[k].per_y;
    float slack = b->slack[triangle];
    const block_steps steps = steps_of(&b->depth, triangle);
    const pixels p = {.batch = b, .triangle = triangle};

    for (int first = start; first < end; first += LANES) {
        span_starts starts;
        start_spans(b, triangle, edges, samples, load_int(w->spans.spots + first), &starts);
        for (int i = 0, spans = DIO_MIN(end - first, LANES); i < spans; i++) {
            vfloat depth = stepped(&steps, starts.block_depths[i], starts.offsets[i]);
            for (int s = 0; s < samples; s++) {
                vint signs = splat_int(0);
#pragma GCC unroll 3
                for (int k = 0; k < 3; k++)
                    signs |= across_span[k] +
                             (starts.edges[k][i] + (edges[k].at_first_pixel[s] - edges[k].at_first_pixel[0]));
                w->won[s][first + i] = (int32_t)mask_bits(
                    test_depth(blocks + starts.offsets[i] + s * SAMPLE_WORDS, ~negative(signs),
                               depth_at_sample(&p, depth, samples, s), order, splat(slack), writes_depth));
            }
        }
    }
}

void rasterize_large(dio_worker *w, int number, bool writes_depth) {
    if (w->samples == 1 && writes_depth)
        rasterize_with(w, number, 1, true);
    else if (w->samples == 1)
        rasterize_with(w, number, 1, false);
    else
        rasterize_with(w, number, w->samples, writes_depth);
}
