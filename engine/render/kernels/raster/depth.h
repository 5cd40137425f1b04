/* depth.h: a triangle's depth at a pixel, and the z-buffer's test.
 *
 * Two polygons in one plane differ in depth by their rounding alone. So depths within a triangle's
 * slack are a tie, which goes to the polygon later in the scene: a rug laid on a floor shows
 * whole, whichever of them is drawn first.
 *
 * The hidden sides of two boxes that touch come as close to their fronts, along the seam. So the low
 * bits of an order say which axes the polygon's normal is near, and only those that share one can tie. */
#pragma once
#include "render/kernels/geometry/cluster.h"

/* The share of its depth that a triangle's slack never exceeds. */
#define LARGEST_SLACK 0x1p-9f

enum { AXIS_BITS = 3, ANY_AXIS = 7 };

/* Pixels being worked on: a span of one triangle, or fragments that each have their own. The choice
 * is a constant wherever this is used, so one body compiles to both. */
typedef struct pixels {
    bool scattered;
    const batch *batch;
    int triangle; /* in the batch */
    vint triangles;

    vfloat x, y; /* from the triangle's origin */
} pixels;

INLINE vfloat of_triangle(const pixels *p, const float row[BATCH]) {
    return p->scattered ? fetch16(row, p->triangles) : splat(row[p->triangle]);
}

INLINE vint order_of(const pixels *p) {
    return p->scattered ? fetch16_int(p->batch->order, p->triangles)
                        : splat_int(p->batch->order[p->triangle]);
}

INLINE const batch *batch_of(const drawn_cluster *d, int32_t spot) {
    return &d->batches[spot_triangle(spot) / BATCH];
}

/* Given its first pixel's place from the triangle's origin. */
INLINE pixels span_pixels(const batch *b, int triangle, float x, float y) {
    return (pixels){
        .batch = b, .triangle = triangle, .x = x + to_float(span_columns()), .y = y + to_float(span_rows())};
}

INLINE vint triangles_of(vint spots) {
    return spots >> 16 & (BATCH - 1);
}

INLINE pixels pixels_at(const batch *b, vint spots) {
    pixels p = {.scattered = true, .batch = b, .triangles = triangles_of(spots)};
    p.x = to_float(byte_of(spots, 0)) - of_triangle(&p, b->origin_x);
    p.y = to_float(byte_of(spots, 1)) - of_triangle(&p, b->origin_y);
    return p;
}

INLINE pixels scattered_pixels(const drawn_cluster *d, const int32_t spots[LANES]) {
    return pixels_at(batch_of(d, spots[0]), load_int(spots));
}

INLINE vfloat plane_at(const pixels *p, const plane *of) {
    return of_triangle(p, of->rows[AT_ORIGIN]) + p->x * of_triangle(p, of->rows[PER_X]) +
           p->y * of_triangle(p, of->rows[PER_Y]);
}

/* How a plane changes from a block's first pixel to each of its sixteen. Along a run of one triangle's
 * spans, that leaves one addition for each. */
typedef struct block_steps {
    vfloat spans[BLOCK_PIXELS / LANES];
} block_steps;

INLINE block_steps steps_of(const plane *of, int triangle) {
    block_steps steps;
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK_PIXELS / LANES; i++)
        steps.spans[i] = to_float(span_columns()) * of->rows[PER_X][triangle] +
                         to_float(span_rows() + i * SPAN_ROWS) * of->rows[PER_Y][triangle];
    return steps;
}

/* `offset` is the span's, in the tile's blocks. */
INLINE vfloat stepped(const block_steps *steps, float at_block, int32_t offset) {
    return at_block + steps->spans[(unsigned)offset % BLOCK_PIXELS / LANES];
}

/* The first pixels of the blocks that a vector of spots lie in. */
INLINE pixels blocks_at(const batch *b, vint spots) {
    return pixels_at(b, spots & ~0x303);
}

INLINE vfloat depth_at_sample(const pixels *p, vfloat at_centre, int samples, int sample) {
    const batch *b = p->batch;
    if (samples == 1)
        return at_centre;
    dio_sample_offset offset = dio_sample_pattern(samples)[sample];
    return at_centre + ((float)offset.x / DIO_SUBPIXELS * of_triangle(p, b->depth.rows[PER_X]) +
                        (float)offset.y / DIO_SUBPIXELS * of_triangle(p, b->depth.rows[PER_Y]));
}

INLINE vmask is_nearer(vfloat depth, vint order, vfloat slack, vfloat old_depth, vint old_order) {
    vfloat favour = pick(less_int(order, old_order), -slack, slack);
    return less(old_depth,
                pick(equal_int(order & ANY_AXIS & old_order, splat_int(0)), depth, depth + favour));
}

/* Returns the lanes of `covered` that pass at one sample of a span, taking them if it `writes`. */
INLINE vmask test_depth(int32_t *sample, vmask covered, vfloat depth, vint order, vfloat slack, bool writes) {
    vfloat old_depth = (vfloat)load_int(sample + DEPTH_PLANE);
    vmask won = covered & less(old_depth, depth - slack),
          might_win = covered & less(old_depth, depth + slack);
    if (__builtin_expect(any(won ^ might_win), 0))
        won = covered & is_nearer(depth, order, slack, old_depth, load_int(sample + ORDER_PLANE));
    if (writes) {
        store_int_where(sample + DEPTH_PLANE, won, (vint)depth);
        store_int_where(sample + ORDER_PLANE, won, order);
    }
    return won;
}

INLINE vmask is_held_by(const int32_t *sample, int32_t order) {
    return equal_int(load_int(sample + ORDER_PLANE), splat_int(order));
}

/* Turns corner values into a plane, for the triangles from `first`. */
INLINE void fit_plane(const batch *b, plane *to, int first, vfloat a0, vfloat a1, vfloat a2) {
    vfloat to_second = a1 - a0, to_third = a2 - a0;
    store(to->rows[AT_ORIGIN] + first, a0);
    store(to->rows[PER_X] + first,
          to_second * load(b->slopes[0][0] + first) + to_third * load(b->slopes[1][0] + first));
    store(to->rows[PER_Y] + first,
          to_second * load(b->slopes[0][1] + first) + to_third * load(b->slopes[1][1] + first));
}
