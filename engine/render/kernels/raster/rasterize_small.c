/* Rasterizing small triangles: a batch at a time, with triangles in the lanes.
 *
 * A triangle of a pixel or two would leave most of a span's lanes idle. Instead the batch's covered
 * pixels are packed together as fragments, whichever triangles they belong to. Coverage follows the
 * same rule as for large triangles. */
#include "render/kernels/geometry/triangle.h"
#include "render/kernels/raster/depth.h"

enum { PARTS = BATCH / LANES, WARY_CLUSTERS = 6 };

/* A vector of triangles walking their boxes in step. Edge functions are in square subpixels. */
typedef struct walkers {
    vint at_row[3], per_x[3], per_y[3];
    vint spot, last_column, last_row;
} walkers;

INLINE walkers start_walking(const batch *b, int first, int first_number) {
    vint left = load_int(b->left + first), top = load_int(b->top + first);
    walkers walk = {
        .spot = left | top << 8 | (lane_numbers() + first_number) << 16,
        .last_column = load_int(b->right + first) - left,
        .last_row =
            pick_int(mask_from_bits(b->small >> first), load_int(b->bottom + first) - top, splat_int(-1)),
    };
#pragma GCC unroll 3
    for (int from = 0; from < 3; from++) {
        vedge e = edge_of(b, first, from);
        walk.at_row[from] = e.per_x * (left * DIO_SUBPIXELS - e.x) + e.per_y * (top * DIO_SUBPIXELS - e.y) +
                            e.unless_top_left;
        walk.per_x[from] = e.per_x;
        walk.per_y[from] = e.per_y;
    }
    return walk;
}

/* Lists those of the walkers' present pixels that are covered. `beyond` is negative past a box. */
INLINE int list_covered(const walkers *walk, const vint edges[3], vint beyond, vint spots, int samples,
                        int32_t *list) {
    if (samples == 1)
        return compress(list, less_int(splat_int(-1), edges[0] | edges[1] | edges[2] | beyond), spots);
    vint covered = splat_int(0);
    for (int s = 0; s < samples; s++) {
        dio_sample_offset offset = dio_sample_pattern(samples)[s];
        vint signs = beyond;
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++)
            signs |= edges[k] + walk->per_x[k] * offset.x + walk->per_y[k] * offset.y;
        covered |= ~(signs >> 31) & sample_bit(s);
    }
    return compress(list, ~equal_int(covered, splat_int(0)), spots | covered);
}

/* Every vector of a queue is of one batch, so each batch's last is filled out with empty spots. */
INLINE int pad(int32_t *list, int count) {
    store_int(list + count, splat_int(0));
    return (count + LANES - 1) & -LANES;
}

INLINE int list_fragments(const dio_worker *w, int first_number, int samples, int32_t *list) {
    const batch *b = &w->batches[first_number / BATCH];
    walkers walks[PARTS];
    int count = 0, columns = w->small_columns, rows = w->small_rows;
#pragma GCC unroll 4
    for (int part = 0; part < PARTS; part++)
        walks[part] = start_walking(b, part * LANES, first_number + part * LANES);
    for (int row = 0; row < rows; row++) {
        vint edges[PARTS][3], beyond[PARTS], spots[PARTS];
#pragma GCC unroll 4
        for (int part = 0; part < PARTS; part++) {
            walkers *walk = &walks[part];
            beyond[part] = walk->last_column | (walk->last_row - row) >> 31;
            spots[part] = walk->spot + (row << 8 | (samples == 1 ? sample_bit(0) : 0));
#pragma GCC unroll 3
            for (int k = 0; k < 3; k++) {
                edges[part][k] = walk->at_row[k];
                walk->at_row[k] += walk->per_y[k] * DIO_SUBPIXELS;
            }
        }
        for (int column = 0; column < columns; column++)
#pragma GCC unroll 4
            for (int part = 0; part < PARTS; part++) {
                count +=
                    list_covered(&walks[part], edges[part], beyond[part], spots[part], samples, list + count);
                beyond[part] -= 1;
                spots[part] += 1;
#pragma GCC unroll 3
                for (int k = 0; k < 3; k++)
                    edges[part][k] += walks[part].per_x[k] * DIO_SUBPIXELS;
            }
    }
    return pad(list, count);
}

/* Queues the candidates that their triangle's nearest point would win, which in a crowded scene is
 * few. Returns a bit for each batch that has any. */
INLINE unsigned queue_hopefuls(dio_worker *w, int count, int samples) {
    for (int first = 0; first < count; first += LANES) {
        vint spots = load_int(w->candidates + first), offsets = offsets_of(spots, samples);
        vfloat nearest = fetch16(batch_of(w, w->candidates[first])->nearest, triangles_of(spots));
        for (int s = 0; s < samples; s++, offsets += SAMPLE_WORDS)
            spots = pick_int(less((vfloat)gather_int(w->blocks + DEPTH_PLANE, offsets), nearest), spots,
                             spots & ~sample_bit(s));
        store_int(w->candidates + first, spots);
    }
    int32_t *queue = w->fragments.spots;
    int kept = 0;
    unsigned batches = 0;
    for (int first = 0, previous = 0; first < count; first += LANES) {
        vint spots = load_int(w->candidates + first);
        int number = spot_triangle(w->candidates[first]) / BATCH,
            rounding = number == previous ? 0 : LANES - 1;
        kept = (kept + rounding) & ~rounding;
        int found = compress(queue + kept, ~equal_int(byte_of(spots, 3), splat_int(0)), spots);
        kept += found;
        pad(queue, kept);
        batches |= (unsigned)(found > 0) << number;
        previous = number;
    }
    w->fragments.count = kept;
    return batches;
}

/* Lists each queued sample as a claim on the z-buffer. */
INLINE int list_claims(dio_worker *w, int samples) {
    claims *list = &w->claims;
    int listed = 0;
    for (int first = 0, count = w->fragments.count; first < count; first += LANES) {
        vint spots = load_int(w->fragments.spots + first), offsets = offsets_of(spots, samples);
        pixels p = scattered_pixels(w, w->fragments.spots + first);
        vfloat at_centre = plane_at(&p, &p.batch->depth), slack = of_triangle(&p, p.batch->slack);
        for (int s = 0; s < samples; s++, offsets += SAMPLE_WORDS) {
            vfloat depth = depth_at_sample(&p, at_centre, samples, s);
            vmask is_claimed = ~equal_int(spots & sample_bit(s), splat_int(0));
            /* With one sample the queue is packed already. */
            const vint rows[CLAIM_ROWS] = {offsets, (vint)depth, (vint)(depth - slack), order_of(&p),
                                           lane_numbers() + first};
#pragma GCC unroll 5
            for (int row = 0; row < CLAIM_ROWS; row++)
                if (samples == 1)
                    store_int(list->rows[row] + listed, rows[row]);
                else
                    compress(list->rows[row] + listed, is_claimed, rows[row]);
            listed += __builtin_popcount(mask_bits(is_claimed));
        }
    }
    return listed;
}

INLINE float as_float(int32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A claim has met a tie, or another fragment has taken its sample. Strikes it out if it loses. */
static bool wins_contest(dio_worker *w, int claim) {
    const claims *list = &w->claims;
    const int32_t *sample = w->blocks + list->rows[CLAIM_OFFSET][claim];
    int32_t *spot = &w->fragments.spots[list->rows[CLAIM_FRAGMENT][claim]];
    float slack = w->batches[spot_triangle(*spot) / BATCH].slack[spot_triangle(*spot) % BATCH];
    if (any(is_nearer(splat(as_float(list->rows[CLAIM_DEPTH][claim])),
                      splat_int(list->rows[CLAIM_ORDER][claim]), splat(slack),
                      splat(as_float(sample[DEPTH_PLANE])), splat_int(sample[ORDER_PLANE]))))
        return true;
    *spot &= ~sample_bit(list->rows[CLAIM_OFFSET][claim] / SAMPLE_WORDS % w->samples);
    return false;
}

/* Fragments may share a pixel, so they take the z-buffer one by one. Returns how many lost. */
static int grant_claims(dio_worker *w, int count) {
    const claims *list = &w->claims;
    int32_t *blocks = w->blocks;
    int lost = 0;
    for (int i = 0; i < count; i++) {
        int32_t *sample = blocks + list->rows[CLAIM_OFFSET][i];
        if (__builtin_expect(as_float(sample[DEPTH_PLANE]) < as_float(list->rows[CLAIM_LEAST_DEPTH][i]), 1) ||
            wins_contest(w, i)) {
            sample[DEPTH_PLANE] = list->rows[CLAIM_DEPTH][i];
            sample[ORDER_PLANE] = list->rows[CLAIM_ORDER][i];
        } else {
            lost++;
        }
    }
    return lost;
}

/* Looking at the z-buffer first changes no pixel, and pays only where fragments have begun to lose. */
INLINE unsigned rasterize_with(dio_worker *w, int samples, unsigned set_up_already) {
    int32_t *list = w->wariness ? w->candidates : w->fragments.spots;
    int count = 0;
    unsigned batches = 0;
    for (int number = 0; number * BATCH < w->triangle_count; number++) {
        int found = w->batches[number].small ? list_fragments(w, number * BATCH, samples, list + count) : 0;
        batches |= (unsigned)(found > 0) << number;
        count += found;
    }
    w->fragments.count = count;
    if (w->wariness) {
        batches = queue_hopefuls(w, count, samples);
        w->wariness = w->fragments.count < count / 2 ? WARY_CLUSTERS : w->wariness - 1;
    }
    if (!batches)
        return 0;
    set_up(w, batches & ~set_up_already);
    int claimed = list_claims(w, samples), lost = grant_claims(w, claimed);
    if (lost > 2)
        w->wariness = WARY_CLUSTERS;
    return lost < claimed ? batches : 0;
}

unsigned rasterize_small(dio_worker *w, unsigned set_up_already) {
    return w->samples == 1 ? rasterize_with(w, 1, set_up_already)
                           : rasterize_with(w, w->samples, set_up_already);
}
