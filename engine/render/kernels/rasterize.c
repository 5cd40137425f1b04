/* Rasterizing: which samples a batch of triangles covers and wins in the z-buffer.
 *
 * Coverage is exact. An edge's function is an integer, positive inside; a sample that lies on an
 * edge belongs to the triangle whose top or left edge it is. Large triangles are taken one at a
 * time with pixels in the lanes, and small ones all together with triangles in the lanes. */
#include "render/kernels/depth.h"
#include "render/kernels/triangle.h"

enum {
    SMALL_SUBPIXELS = 7 * DIO_SUBPIXELS, /* a triangle narrower and shorter than this is small */
    PARTS = BATCH / LANES,
    TILE_MIDDLE = DIO_TILE_SIZE / 2,
};

typedef struct sizes {
    unsigned small, large; /* a bit to each triangle */
} sizes;

INLINE void set_up_depth(batch *b, int first, bool is_decal) {
    vfloat z0 = load(b->depth.rows[0] + first), z1 = load(b->depth.rows[1] + first),
           z2 = load(b->depth.rows[2] + first);
    fit_plane(b, &b->depth, first, z0, z1, z2);
    /* Snapping moves each of two triangles by up to half a subpixel; arithmetic adds a few last places. */
    vfloat nearest = max(max(z0, z1), z2);
    vfloat slope =
        absolute(load(b->depth.rows[PER_X] + first)) + absolute(load(b->depth.rows[PER_Y] + first));
    store(b->slack + first,
          min(slope * (1.0f / DIO_SUBPIXELS) + nearest * 0x1p-20f, nearest * LARGEST_SLACK));
    if (is_decal)
        store(b->depth.rows[AT_ORIGIN] + first,
              z0 + min(slope * 0.5f + nearest * 0x1p-14f, nearest * LARGEST_LIFT));
}

__attribute__((noinline)) static sizes set_up(dio_worker *w, const dio_surface *surface) {
    batch *b = &w->batch;
    tile_limits limits = limits_of(w);
    sizes found = {0};
    for (int i = 0; i < b->count; i += LANES) {
        const vint x[3] = {load_int(b->x[0] + i), load_int(b->x[1] + i), load_int(b->x[2] + i)};
        const vint y[3] = {load_int(b->y[0] + i), load_int(b->y[1] + i), load_int(b->y[2] + i)};
        vbounds bounds = bounds_of(x, y, &limits);
        vfloat area = exact_area(x, y), zero = splat(0);
        vmask drawn = first_lanes(b->count - i) & holds_a_pixel(bounds) & less(zero, absolute(area)) &
                      ~less(area * (float)w->bin->facing, zero);
        vmask is_small = less_int(max_int(greatest_of(x) - least_of(x), greatest_of(y) - least_of(y)),
                                  splat_int(SMALL_SUBPIXELS));
        found.small |= mask_bits(drawn & is_small) << i;
        found.large |= mask_bits(drawn & ~is_small) << i;

        store_int(b->left + i, bounds.left);
        store_int(b->top + i, bounds.top);
        store_int(b->right + i, bounds.right);
        store_int(b->bottom + i, bounds.bottom);
        store_int(b->winding + i, (vint)area >> 31);
        vint polygon = fetch128_int(w->cluster->polygons, w->cluster->triangle_count,
                                    byte_of(load_int(b->triangles + i), 3));
        store_int(b->order + i, polygon + (int32_t)w->placement->first_order);

        vfloat scale = DIO_SUBPIXELS / area;
        store(b->origin_x + i, to_float(x[0]) * (1.0f / DIO_SUBPIXELS));
        store(b->origin_y + i, to_float(y[0]) * (1.0f / DIO_SUBPIXELS));
        store(b->slopes[0][0] + i, to_float(y[2] - y[0]) * scale);
        store(b->slopes[0][1] + i, to_float(x[0] - x[2]) * scale);
        store(b->slopes[1][0] + i, to_float(y[0] - y[1]) * scale);
        store(b->slopes[1][1] + i, to_float(x[1] - x[0]) * scale);
        set_up_depth(b, i, surface->layers && surface->layers->is_decal);
    }
    return found;
}

/* An edge of a large triangle, scaled so that it changes by whole steps from pixel to pixel. */
typedef struct edge {
    int32_t per_x, per_y;
    int32_t at_first_pixel[DIO_MAX_SAMPLES];
} edge;

INLINE edge large_edge(const batch *b, int triangle, int from, int samples) {
    int to = from == 2 ? 0 : from + 1, sign = b->winding[triangle] | 1;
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
INLINE int list_spans(const batch *b, int triangle, const edge edges[3], int samples, int32_t *list) {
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
            count += compress(list + count, ~negative(signs),
                              (columns | rows << 8) + (x | y << 8 | triangle << 16));
        }
    return count;
}

/* What the pixel loop needs of a vector of spans, worked out for them all at once. */
typedef struct span_starts {
    int32_t offsets[LANES], edges[3][LANES];
    float x[LANES], y[LANES];
} span_starts;

INLINE void start_spans(const batch *b, int triangle, const edge edges[3], int samples, vint spots,
                        span_starts *starts) {
    vint x = byte_of(spots, 0), y = byte_of(spots, 1);
    store_int(starts->offsets, offsets_of(spots, samples));
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        store_int(starts->edges[k], edges[k].at_first_pixel[0] + edges[k].per_x * x + edges[k].per_y * y);
    store(starts->x, to_float(x) - b->origin_x[triangle]);
    store(starts->y, to_float(y) - b->origin_y[triangle]);
}

INLINE void rasterize_large(dio_worker *w, int triangle, int samples, bool writes_depth) {
    const batch *b = &w->batch;
    const edge edges[3] = {large_edge(b, triangle, 0, samples), large_edge(b, triangle, 1, samples),
                           large_edge(b, triangle, 2, samples)};
    int32_t *queue = w->spans.spots, *blocks = w->blocks;
    int kept = w->spans.count, count = list_spans(b, triangle, edges, samples, w->candidates);
    vint across_span[3], order = splat_int(b->order[triangle]);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        across_span[k] = span_columns() * edges[k].per_x + span_rows() * edges[k].per_y;
    float slack = b->slack[triangle], at_origin = b->depth.rows[AT_ORIGIN][triangle];
    float per_x = b->depth.rows[PER_X][triangle], per_y = b->depth.rows[PER_Y][triangle];

    for (int first = 0; first < count; first += LANES) {
        vint spots = load_int(w->candidates + first), any_won = splat_int(0);
        int32_t won[DIO_MAX_SAMPLES][LANES];
        span_starts starts;
        start_spans(b, triangle, edges, samples, spots, &starts);
        for (int i = 0, spans = DIO_MIN(count - first, LANES); i < spans; i++) {
            pixels p = span_pixels(triangle, starts.x[i], starts.y[i]);
            vfloat depth = at_origin + p.x * per_x + p.y * per_y;
            for (int s = 0; s < samples; s++) {
                vint signs = splat_int(0);
#pragma GCC unroll 3
                for (int k = 0; k < 3; k++)
                    signs |= across_span[k] +
                             (starts.edges[k][i] + (edges[k].at_first_pixel[s] - edges[k].at_first_pixel[0]));
                won[s][i] = (int32_t)mask_bits(
                    test_depth(blocks + starts.offsets[i] + s * SAMPLE_WORDS, ~negative(signs),
                               depth_at_sample(&p, b, depth, samples, s), order, splat(slack), writes_depth));
            }
        }
        for (int s = 0; s < samples; s++)
            any_won |= load_int(won[s]);
        vmask shows = first_lanes(count - first) & ~equal_int(any_won, splat_int(0));
        for (int s = 0; s < samples; s++)
            compress(w->won[s] + kept, shows, load_int(won[s]));
        kept += compress(queue + kept, shows, spots);
    }
    w->spans.count = kept;
}

/* The edges of small triangles, in subpixels, as they walk their boxes in step. */
typedef struct walkers {
    vint at_row[3], per_x[3], per_y[3];
    vint spot, last_column, last_row;
} walkers;

INLINE walkers start_walking(const batch *b, int first, vmask chosen) {
    vint left = load_int(b->left + first), top = load_int(b->top + first),
         winding = load_int(b->winding + first);
    walkers walk = {
        .spot = left | top << 8 | (lane_numbers() + first) << 16,
        .last_column = pick_int(chosen, load_int(b->right + first) - left, splat_int(-1)),
        .last_row = pick_int(chosen, load_int(b->bottom + first) - top, splat_int(-1)),
    };
#pragma GCC unroll 3
    for (int from = 0; from < 3; from++) {
        int to = (from + 1) % 3;
        vint x = load_int(b->x[from] + first), y = load_int(b->y[from] + first);
        vint per_x = ((y - load_int(b->y[to] + first)) ^ winding) - winding,
             per_y = ((load_int(b->x[to] + first) - x) ^ winding) - winding;
        vint unless_top_left = (per_x + per_x - (-per_y >> 31) - 1) >> 31;
        walk.at_row[from] =
            per_x * (left * DIO_SUBPIXELS - x) + per_y * (top * DIO_SUBPIXELS - y) + unless_top_left;
        walk.per_x[from] = per_x;
        walk.per_y[from] = per_y;
    }
    return walk;
}

INLINE bool any_reach(const walkers walks[PARTS], int place, bool down) {
    vmask reaches = first_lanes(0);
    for (int part = 0; part < PARTS; part++)
        reaches |= less_int(splat_int(place - 1), down ? walks[part].last_row : walks[part].last_column);
    return any(reaches);
}

/* Lists the pixels that small triangles cover, trying the same place in each one's box together. */
INLINE int list_fragments(const batch *b, unsigned chosen, int samples, int32_t *list) {
    walkers walks[PARTS];
    for (int part = 0; part < PARTS; part++)
        walks[part] = start_walking(b, part * LANES, mask_from_bits(chosen >> part * LANES));
    int count = 0, columns = 1;
    while (any_reach(walks, columns, false))
        columns++;
    for (int row = 0; any_reach(walks, row, true); row++)
        for (int column = 0; column < columns; column++)
            for (int part = 0; part < PARTS && chosen >> part * LANES; part++) {
                const walkers *walk = &walks[part];
                vint beyond = (walk->last_column - column) | (walk->last_row - row), covered = splat_int(0);
                for (int s = 0; s < samples; s++) {
                    dio_sample_offset offset = dio_sample_pattern(samples)[s];
                    vint signs = beyond;
#pragma GCC unroll 3
                    for (int k = 0; k < 3; k++)
                        signs |= walk->at_row[k] + walk->per_y[k] * (row * DIO_SUBPIXELS + offset.y) +
                                 walk->per_x[k] * (column * DIO_SUBPIXELS + offset.x);
                    covered |= ~(signs >> 31) & (int32_t)(1u << (24 + s));
                }
                count += compress(list + count, ~equal_int(covered, splat_int(0)),
                                  (walk->spot + (column | row << 8)) | covered);
            }
    return count;
}

/* Fragments may share a pixel, so they meet the z-buffer one by one, though without a branch. A
 * depth's bits compare as an integer does, as long as the new one is positive. Returns who won. */
INLINE vmask take_samples(int32_t *blocks, vint offsets, vfloat depth, vint order, vfloat slack) {
    int32_t places[LANES], depths[LANES], orders[LANES], bounds[2][LANES];
    spill(places, offsets);
    spill(depths, (vint)depth);
    spill(orders, order);
    spill(bounds[0], (vint)(depth + slack));
    spill(bounds[1], (vint)(depth - slack));
    unsigned bits = 0;
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        int32_t *sample = blocks + places[lane];
        bool wins = sample[DEPTH_PLANE] < bounds[orders[lane] < sample[ORDER_PLANE]][lane];
        int32_t *taken = blocks + (wins ? places[lane] : SPARE_WORD);
        taken[DEPTH_PLANE] = depths[lane];
        taken[ORDER_PLANE] = orders[lane];
        bits |= (unsigned)wins << lane;
    }

    return mask_from_bits(bits);
}

INLINE void rasterize_small(dio_worker *w, unsigned chosen, int samples) {
    const batch *b = &w->batch;
    int count = list_fragments(b, chosen, samples, w->candidates), kept = 0;
    for (int first = 0; first < count; first += LANES) {
        vint spots = pick_int(first_lanes(count - first), load_int(w->candidates + first), splat_int(0));
        vint offsets = offsets_of(spots, samples), won = splat_int(0);
        pixels p = scattered_pixels(b, spots);
        vfloat at_centre = plane_at(&p, &b->depth);
        for (int s = 0; s < samples; s++) {
            int32_t bit = (int32_t)(1u << (24 + s));
            vmask is_covered = ~equal_int(spots & bit, splat_int(0));
            vmask wins = take_samples(w->blocks + s * SAMPLE_WORDS,
                                      pick_int(is_covered, offsets, splat_int(SPARE_WORD)),
                                      max(depth_at_sample(&p, b, at_centre, samples, s), splat(0)),
                                      order_of(&p, b), of_triangle(&p, b->slack));
            won = pick_int(is_covered & wins, won | bit, won);
        }
        kept += compress(w->fragments.spots + kept, ~equal_int(won, splat_int(0)), (spots & 0xffffff) | won);
    }
    w->fragments.count = kept;
}

/* Lighting waits until now, when some pixel is known to need it. */
static void shade_queue(dio_worker *w, spot_queue *queue, bool is_painted) {
    if (queue->count && is_painted) {
        if (!w->has_paint)
            choose_paint(w);
        if (!w->batch.is_lit)
            light_batch(w);
        (queue == &w->spans ? shade_spans : shade_fragments)(w);
    }
    queue->count = 0;
}

INLINE void rasterize(dio_worker *w, int samples) {
    const dio_surface *surface = surface_of(w->placement, w->group);
    sizes found = set_up(w, surface);
    bool is_solid = !w->bin->blends && !surface_has_holes(surface), is_painted = w->pass->target || !is_solid;
    if (!is_solid)
        found = (sizes){.large = found.small | found.large};
    w->batch.is_lit = false;
    EACH_BIT (triangle, found.large) {
        rasterize_large(w, (int)triangle, samples, is_solid);
        if (w->spans.count > QUEUE_LENGTH / 8)
            shade_queue(w, &w->spans, is_painted);
    }
    shade_queue(w, &w->spans, is_painted);
    if (found.small) {
        rasterize_small(w, found.small, samples);
        shade_queue(w, &w->fragments, is_painted);
    }
    w->stats->triangles_set_up += (size_t)w->batch.count;
    w->stats->triangles_drawn += w->batch.is_lit ? (size_t)w->batch.count : 0;
}

void draw_batch(dio_worker *w) {
    if (w->samples == 1)
        rasterize(w, 1);
    else
        rasterize(w, w->samples);
}
