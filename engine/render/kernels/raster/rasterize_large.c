/* Rasterizing large triangles, with pixels in the lanes. A batch's edges are set up together, then the
 * spans of each triangle are listed, and then the whole list is tested.
 *
 * Coverage is exact. An edge's function is an integer, positive inside, and a sample that lies on
 * an edge belongs to the triangle whose top or left edge it is. */
#include "render/kernels/geometry/triangle.h"
#include "render/kernels/raster/depth.h"
#include "render/kernels/raster/queues.h"

enum { TILE_MIDDLE = DIO_TILE_SIZE / 2 };

/* In the spot of a span that an edge may cross. */
#define HAS_EDGE INT32_MIN

/* One edge of each triangle, scaled so that it changes by whole steps from pixel to pixel. */
typedef struct edges {
    int32_t per_x[BATCH], per_y[BATCH];
    int32_t at_first_pixel[BATCH];             /* of the tile, at its first sample */
    int32_t to_sample[DIO_MAX_SAMPLES][BATCH]; /* from that one */
    int32_t best_in_first_span[BATCH];         /* of the triangle's box */
    int32_t to_worst[BATCH];                   /* from the best sample of a span */
} ALIGNED edges;

/* The function `across` and `down` subpixels from the edge's start, rounded down to whole steps. That takes
 * more than 32 bits on the way, so the fractions are multiplied apart. */
INLINE vint edge_at(const vedge *e, vint across, vint down) {
    enum { BITS = DIO_SUBPIXEL_BITS, FRACTION = DIO_SUBPIXELS - 1, FAR_OFF = 1 << 30 };
    vint x = across & FRACTION, y = down & FRACTION;
    vint exact = e->per_x * (across >> BITS) + e->per_y * (down >> BITS) + (e->per_x >> BITS) * x +
                 (e->per_y >> BITS) * y +
                 (((e->per_x & FRACTION) * x + (e->per_y & FRACTION) * y + e->unless_top_left) >> BITS);
    vfloat rough = to_float(e->per_x) * to_float(across) + to_float(e->per_y) * to_float(down);
    /* An edge so far off has one sign all over the tile, and keeps it. */
    return pick_int(less(absolute(rough), splat((float)FAR_OFF * DIO_SUBPIXELS)), exact,
                    FAR_OFF ^ (vint)rough >> 31);
}

INLINE void set_up_edges(const batch *b, int first, int from, int samples, edges *to) {
    vedge e = edge_of(b, first, from);
    vint in_first = splat_int(0), best = in_first, worst = in_first;
#pragma GCC unroll 4
    for (int s = 0; s < samples; s++) {
        dio_sample_offset offset = dio_sample_pattern(samples)[s];
        vint value = edge_at(&e, TILE_MIDDLE * DIO_SUBPIXELS + offset.x - e.x,
                             TILE_MIDDLE * DIO_SUBPIXELS + offset.y - e.y);
        in_first = s ? in_first : value;
        store_int(to->to_sample[s] + first, value - in_first);
        best = max_int(best, value - in_first);
        worst = min_int(worst, value - in_first);
    }
    in_first -= (e.per_x + e.per_y) * TILE_MIDDLE;
    store_int(to->per_x + first, e.per_x);
    store_int(to->per_y + first, e.per_y);
    store_int(to->at_first_pixel + first, in_first);
    vint x = (load_int(b->left + first) & -BLOCK_SIZE) + (~e.per_x >> 31 & (BLOCK_SIZE - 1)),
         y = (load_int(b->top + first) & -SPAN_ROWS) + (~e.per_y >> 31 & (SPAN_ROWS - 1));
    store_int(to->best_in_first_span + first, in_first + best + e.per_x * x + e.per_y * y);
    store_int(to->to_worst + first, worst - best - max_int(e.per_x, -e.per_x) * (BLOCK_SIZE - 1) -
                                        max_int(e.per_y, -e.per_y) * (SPAN_ROWS - 1));
}

/* Each triangle's depth at the middle of the first span of its box, and the most by which a sample's may
 * differ from that at its own span's middle, with slack and rounding. */
typedef struct span_depths {
    float at_first_span[BATCH], reach[BATCH];
} ALIGNED span_depths;

INLINE void set_up_span_depths(const tile *t, const batch *b, int first, span_depths *to) {
    vtriple depth = load3(b->depth.rows[0] + first, BATCH);
    vfloat x = to_float(load_int(b->left + first) & -BLOCK_SIZE) + (BLOCK_SIZE - 1) / 2.0f -
               load(b->origin_x + first),
           y = to_float(load_int(b->top + first) & -SPAN_ROWS) + (SPAN_ROWS - 1) / 2.0f -
               load(b->origin_y + first);
    store(to->at_first_span + first, depth.x + x * depth.y + y * depth.z);
    vfloat reach = load(b->slack + first) + load(b->nearest + first) * 0x1p-16f +
                   absolute(depth.y) * (absolute(x) * 0x1p-16f + (BLOCK_SIZE / 2.0f + 0.01f)) +
                   absolute(depth.z) * (absolute(y) * 0x1p-16f + (SPAN_ROWS / 2.0f + 0.01f));
    store(to->reach + first, t->pass->frame->culling_off ? splat(INFINITY) : reach);
}

/* Lists the spans that are neither wholly outside an edge nor known to be hidden, and notes the depths of
 * those that it will cover. It tests a patch of them, a vector's worth, at a time. Patches go down one column
 * and up the next, so that the pixels of a chunk are close together. */
INLINE int list_spans(tile *t, const batch *b, int number, const edges sides[3], const span_depths *depths,
                      bool writes_depth, int32_t *list) {
    int triangle = number % BATCH, left = b->left[triangle] & -BLOCK_SIZE,
        top = b->top[triangle] & -SPAN_ROWS;
    int width = b->right[triangle] - left, height = b->bottom[triangle] - top, count = 0;
    vint columns = span_columns() * BLOCK_SIZE, rows = span_rows() * SPAN_ROWS, at[3], per_x[3], per_y[3];
    vint spots = (columns | rows << 8) + (left | top << 8 | number << 16);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        per_x[k] = splat_int(sides[k].per_x[triangle]);
        per_y[k] = splat_int(sides[k].per_y[triangle]);
        at[k] = sides[k].best_in_first_span[triangle] + columns * per_x[k] + rows * per_y[k];
        per_y[k] *= PATCH_HEIGHT;
    }
    float depth_per_x = b->depth.rows[PER_X][triangle], depth_per_y = b->depth.rows[PER_Y][triangle],
          *known = t->known_depths + span_index(left, top);
    vfloat depth =
        depths->at_first_span[triangle] + to_float(columns) * depth_per_x + to_float(rows) * depth_per_y;
    vint columns_left = width - columns, rows_left = height - rows;
    for (int x = 0, down = PATCH_HEIGHT; x <= width; x += PATCH_WIDTH, down = -down) {
        for (int y = PATCH_HEIGHT;; y += PATCH_HEIGHT) {
            vint beyond = columns_left | rows_left, worst = beyond | (at[0] + sides[0].to_worst[triangle]) |
                                                            (at[1] + sides[1].to_worst[triangle]) |
                                                            (at[2] + sides[2].to_worst[triangle]);
            vfloat old = (vfloat)load_spaced_quads((const int32_t *)known, TILE_BLOCKS_ACROSS);
            vmask is_left_out =
                negative(at[0] | at[1] | at[2] | beyond) | less(depth + depths->reach[triangle], old);
            count += compress(list + count, ~is_left_out, spots | (worst & HAS_EDGE));
            /* Ties may yet move a sample back a little. */
            vfloat farthest = (depth - depths->reach[triangle]) * (1 - 2 * LARGEST_SLACK);
            if (writes_depth)
                store_spaced_quads(known, TILE_BLOCKS_ACROSS, pick(negative(worst), old, max(farthest, old)));
            if (y > height)
                break;
            spots += down * 256;
            rows_left -= down;
            known += down * (TILE_BLOCKS_ACROSS / SPAN_ROWS);
            depth += depth_per_y * (float)down;
#pragma GCC unroll 3
            for (int k = 0; k < 3; k++)
                at[k] += per_y[k];
        }
        spots += PATCH_WIDTH;
        columns_left -= PATCH_WIDTH;
        known += PATCH_WIDTH / BLOCK_SIZE;
        depth += depth_per_x * PATCH_WIDTH;
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            at[k] += per_x[k] * PATCH_WIDTH;
            per_y[k] = -per_y[k];
        }
    }
    return count;
}

/* What the pixel loop needs of a vector of spans, worked out for them all at once. */
typedef struct span_starts {
    int32_t offsets[LANES], triangles[LANES], edges[3][LANES];
    float block_depths[LANES];
} span_starts;

INLINE void start_spans(const batch *b, const edges sides[3], int samples, vint spots, span_starts *starts) {
    vint x = byte_of(spots, 0), y = byte_of(spots, 1);
    pixels blocks = blocks_at(b, spots);
    store_int(starts->offsets, offsets_of(spots, samples));
    store_int(starts->triangles, blocks.triangles);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        store_int(starts->edges[k], fetch16_int(sides[k].at_first_pixel, blocks.triangles) +
                                        fetch16_int(sides[k].per_x, blocks.triangles) * x +
                                        fetch16_int(sides[k].per_y, blocks.triangles) * y);
    store(starts->block_depths, plane_at(&blocks, &b->depth));
}

/* A vector of spans inside one triangle. Most such spans win all their samples. */
INLINE void test_inner_spans(const tile *t, span_queue *queue, const batch *b, int first, int samples,
                             bool writes_depth) {
    vint spots = load_int(queue->spots + first);
    pixels p = {.batch = b, .triangle = spot_triangle(queue->spots[first]) % BATCH};
    p.x = to_float(spots & 0xfc) - b->origin_x[p.triangle];
    p.y = to_float(spots >> 8 & 0xfc) - b->origin_y[p.triangle];
    int32_t offsets[LANES], *blocks = t->blocks;
    float block_depths[LANES];
    spill(offsets, offsets_of(spots, samples));
    store(block_depths, plane_at(&p, &b->depth));
    block_steps steps = steps_of(&b->depth, p.triangle);
    vint order = order_of(&p);
    vfloat slack = of_triangle(&p, b->slack), to_samples[DIO_MAX_SAMPLES], to_farthest = splat(0);
#pragma GCC unroll 4
    for (int s = 0; s < samples; s++) {
        to_samples[s] = depth_at_sample(&p, splat(0), samples, s);
        to_farthest = min(to_farthest, to_samples[s]);
        store_int(queue->won[s] + first, splat_int((1 << LANES) - 1));
    }
    for (int i = 0; i < LANES; i++) {
        int32_t *sample = blocks + offsets[i];
        vfloat depth = stepped(&steps, block_depths[i], offsets[i]),
               old = (vfloat)load_int(sample + DEPTH_PLANE);
#pragma GCC unroll 4
        for (int s = 1; s < samples; s++)
            old = max(old, (vfloat)load_int(sample + s * SAMPLE_WORDS + DEPTH_PLANE));
        if (any(~less(old, (samples == 1 ? depth : depth + to_farthest) - slack))) {
            for (int s = 0; s < samples; s++, sample += SAMPLE_WORDS)
                queue->won[s][first + i] = (int32_t)mask_bits(test_depth(
                    sample, first_lanes(LANES), depth + to_samples[s], order, slack, writes_depth));
            continue;
        }
#pragma GCC unroll 4
        for (int s = 0; writes_depth && s < samples; s++, sample += SAMPLE_WORDS) {
            store_int(sample + DEPTH_PLANE, (vint)(samples == 1 ? depth : depth + to_samples[s]));
            store_int(sample + ORDER_PLANE, order);
        }
    }
}

INLINE void test_spans(const tile *t, span_queue *queue, const batch *b, const edges sides[3], int start,
                       int samples, bool writes_depth) {
    int32_t *blocks = t->blocks;
    pixels p = {.batch = b, .triangle = -1};
    vint across_span[DIO_MAX_SAMPLES][3], order = splat_int(0);
    vfloat slack = splat(0), to_samples[DIO_MAX_SAMPLES];
#pragma GCC unroll 4
    for (int s = 0; s < samples; s++) {
        across_span[s][0] = across_span[s][1] = across_span[s][2] = order;
        to_samples[s] = slack;
    }
    block_steps steps = {0};
    for (int first = start, end = queue->count; first < end; first += LANES) {
        int32_t inner = spot_triangle(queue->spots[first]);
        if (first + LANES <= end &&
            !any(~equal_int(load_int(queue->spots + first) >> 16, splat_int(inner)))) {
            test_inner_spans(t, queue, b, first, samples, writes_depth);
            continue;
        }
        span_starts starts;
        start_spans(b, sides, samples, load_int(queue->spots + first), &starts);
        for (int i = 0, spans = DIO_MIN(end - first, LANES); i < spans; i++) {
            if (starts.triangles[i] != p.triangle) {
                p.triangle = starts.triangles[i];
#pragma GCC unroll 3
                for (int k = 0; k < 3; k++)
                    across_span[0][k] = span_columns() * sides[k].per_x[p.triangle] +
                                        span_rows() * sides[k].per_y[p.triangle];
#pragma GCC unroll 4
                for (int s = 0; s < samples; s++) {
                    to_samples[s] = depth_at_sample(&p, splat(0), samples, s);
#pragma GCC unroll 3
                    for (int k = 0; s && k < 3; k++)
                        across_span[s][k] = across_span[0][k] + sides[k].to_sample[s][p.triangle];
                }
                order = order_of(&p);
                slack = of_triangle(&p, b->slack);
                steps = steps_of(&b->depth, p.triangle);
            }
            vfloat depth = stepped(&steps, starts.block_depths[i], starts.offsets[i]);
            int32_t *first_sample = blocks + starts.offsets[i];
            const vint at_start[3] = {splat_int(starts.edges[0][i]), splat_int(starts.edges[1][i]),
                                      splat_int(starts.edges[2][i])};
#pragma GCC unroll 4
            for (int s = 0; s < samples; s++) {
                vint signs = (across_span[s][0] + at_start[0]) | (across_span[s][1] + at_start[1]) |
                             (across_span[s][2] + at_start[2]);
                queue->won[s][first + i] = (int32_t)mask_bits(
                    test_depth(first_sample + s * SAMPLE_WORDS, ~negative(signs),
                               samples == 1 ? depth : depth + to_samples[s], order, slack, writes_depth));
            }
        }
    }
}

INLINE void rasterize_with(tile *t, const drawn_cluster *d, span_queue *queue, int number, int samples,
                           bool writes_depth) {
    const batch *b = &d->batches[number];
    unsigned chosen = b->large;
    edges sides[3];
    span_depths depths;
    for (int first = 0; first < BATCH && chosen >> first; first += LANES) {
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++)
            set_up_edges(b, first, k, samples, &sides[k]);
        set_up_span_depths(t, b, first, &depths);
    }
    int start = queue->count, end = start;
    EACH_BIT (triangle, chosen)
        end += list_spans(t, b, number * BATCH + (int)triangle, sides, &depths, writes_depth,
                          queue->spots + end);
    queue->count = end;
    test_spans(t, queue, b, sides, start, samples, writes_depth);
}

void rasterize_large(tile *t, const drawn_cluster *d, span_queue *queue, int number, bool writes_depth) {
    if (t->samples == 4 && writes_depth)
        rasterize_with(t, d, queue, number, 4, true);
    else if (t->samples == 4)
        rasterize_with(t, d, queue, number, 4, false);
    else if (t->samples > 1)
        rasterize_with(t, d, queue, number, t->samples, writes_depth);
    else if (writes_depth)
        rasterize_with(t, d, queue, number, 1, true);
    else
        rasterize_with(t, d, queue, number, 1, false);
}
