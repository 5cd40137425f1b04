/* Rasterizing small triangles: a batch at a time, with triangles in the lanes.
 *
 * A triangle of a pixel or two would leave most of a span's lanes idle. Instead the batch's covered
 * pixels are packed together as fragments, whichever triangles they belong to. Coverage follows the
 * same rule as for large triangles. */
#include "render/kernels/geometry/triangle.h"
#include "render/kernels/raster/depth.h"
#include "render/kernels/raster/queues.h"

enum { PARTS = BATCH / LANES, EARLY_TEST_CLUSTERS = 6 };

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
        return compress(list, ~negative(edges[0] | edges[1] | edges[2] | beyond), spots);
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

INLINE int list_fragments(const drawn_cluster *d, int first_number, int samples, int32_t *list) {
    const batch *b = &d->batches[first_number / BATCH];
    walkers walks[PARTS];
    int count = 0, columns = d->small_columns, rows = d->small_rows;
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
INLINE unsigned queue_unoccluded(const tile *t, const drawn_cluster *d, fragment_queue *queue, int count,
                                 int samples) {
    for (int first = 0; first < count; first += LANES) {
        vint spots = load_int(queue->candidates + first), offsets = offsets_of(spots, samples);
        vfloat nearest = fetch16(batch_of(d, queue->candidates[first])->nearest, triangles_of(spots));
        for (int s = 0; s < samples; s++, offsets += SAMPLE_WORDS)
            spots = pick_int(less((vfloat)gather_int(t->blocks + DEPTH_PLANE, offsets), nearest), spots,
                             spots & ~sample_bit(s));
        store_int(queue->candidates + first, spots);
    }
    int32_t *list = queue->spots;
    int kept = 0;
    unsigned batches = 0;
    for (int first = 0, previous = 0; first < count; first += LANES) {
        vint spots = load_int(queue->candidates + first);
        int number = spot_triangle(queue->candidates[first]) / BATCH,
            rounding = number == previous ? 0 : LANES - 1;
        kept = (kept + rounding) & ~rounding;
        int found = compress(list + kept, ~equal_int(byte_of(spots, 3), splat_int(0)), spots);
        kept += found;
        pad(list, kept);
        batches |= (unsigned)(found > 0) << number;
        previous = number;
    }
    queue->count = kept;
    return batches;
}

/* Lists each queued sample as a write to the z-buffer. */
INLINE int list_writes(const drawn_cluster *d, fragment_queue *queue, int samples) {
    depth_writes *list = &queue->writes;
    int listed = 0;
    for (int first = 0, count = queue->count; first < count; first += LANES) {
        vint spots = load_int(queue->spots + first), offsets = offsets_of(spots, samples);
        pixels p = scattered_pixels(d, queue->spots + first);
        vfloat at_centre = plane_at(&p, &p.batch->depth), slack = of_triangle(&p, p.batch->slack);
        for (int s = 0; s < samples; s++, offsets += SAMPLE_WORDS) {
            vfloat depth = depth_at_sample(&p, at_centre, samples, s);
            vmask is_covered = ~equal_int(spots & sample_bit(s), splat_int(0));
            /* With one sample the queue is packed already. */
            const vint rows[WRITE_ROWS] = {offsets, (vint)depth, (vint)(depth - slack), order_of(&p),
                                           lane_numbers() + first};
#pragma GCC unroll 5
            for (int row = 0; row < WRITE_ROWS; row++)
                if (samples == 1)
                    store_int(list->rows[row] + listed, rows[row]);
                else
                    compress(list->rows[row] + listed, is_covered, rows[row]);
            listed += __builtin_popcount(mask_bits(is_covered));
        }
    }
    return listed;
}

INLINE float as_float(int32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* For a write that ties, or whose sample another fragment has taken. If it fails, its fragment loses that
 * sample. */
static bool passes_full_test(const tile *t, const drawn_cluster *d, fragment_queue *queue, int write) {
    const depth_writes *list = &queue->writes;
    const int32_t *sample = t->blocks + list->rows[WRITE_OFFSET][write];
    int32_t *spot = &queue->spots[list->rows[WRITE_FRAGMENT][write]];
    float slack = d->batches[spot_triangle(*spot) / BATCH].slack[spot_triangle(*spot) % BATCH];
    if (any(is_nearer(splat(as_float(list->rows[WRITE_DEPTH][write])),
                      splat_int(list->rows[WRITE_ORDER][write]), splat(slack),
                      splat(as_float(sample[DEPTH_PLANE])), splat_int(sample[ORDER_PLANE]))))
        return true;
    *spot &= ~sample_bit(list->rows[WRITE_OFFSET][write] / SAMPLE_WORDS % t->samples);
    return false;
}

/* Fragments may share a pixel, so they take the z-buffer one by one. Returns how many lost. */
static int commit_writes(const tile *t, const drawn_cluster *d, fragment_queue *queue, int count) {
    const depth_writes *list = &queue->writes;
    int32_t *blocks = t->blocks;
    int lost = 0;
    for (int i = 0; i < count; i++) {
        int32_t *sample = blocks + list->rows[WRITE_OFFSET][i];
        if (__builtin_expect(as_float(sample[DEPTH_PLANE]) < as_float(list->rows[WRITE_LEAST_DEPTH][i]), 1) ||
            passes_full_test(t, d, queue, i)) {
            sample[DEPTH_PLANE] = list->rows[WRITE_DEPTH][i];
            sample[ORDER_PLANE] = list->rows[WRITE_ORDER][i];
        } else {
            lost++;
        }
    }
    return lost;
}

/* Looking at the z-buffer first changes no pixel, and pays only where fragments have begun to lose. */
INLINE unsigned rasterize_with(const tile *t, const drawn_cluster *d, fragment_queue *queue, int samples,
                               unsigned set_up_already) {
    int32_t *list = queue->early_tests_left ? queue->candidates : queue->spots;
    int count = 0;
    unsigned batches = 0;
    for (int number = 0; number * BATCH < d->triangle_count; number++) {
        int found = d->batches[number].small ? list_fragments(d, number * BATCH, samples, list + count) : 0;
        batches |= (unsigned)(found > 0) << number;
        count += found;
    }
    queue->count = count;
    if (queue->early_tests_left) {
        batches = queue_unoccluded(t, d, queue, count, samples);
        queue->early_tests_left =
            queue->count < count / 2 ? EARLY_TEST_CLUSTERS : queue->early_tests_left - 1;
    }
    if (!batches)
        return 0;
    set_up(t, d, batches & ~set_up_already);
    int listed = list_writes(d, queue, samples), lost = commit_writes(t, d, queue, listed);
    if (lost > 2)
        queue->early_tests_left = EARLY_TEST_CLUSTERS;
    return lost < listed ? batches : 0;
}

unsigned rasterize_small(const tile *t, const drawn_cluster *d, fragment_queue *queue,
                         unsigned set_up_already) {
    return t->samples == 1 ? rasterize_with(t, d, queue, 1, set_up_already)
                           : rasterize_with(t, d, queue, t->samples, set_up_already);
}
