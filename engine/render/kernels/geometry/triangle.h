/* triangle.h: measuring triangles whose corners have been snapped to subpixels. */
#pragma once
#include "render/kernels/geometry/cluster.h"

typedef struct tile_limits {
    int right, bottom;
    int sample_reach; /* subpixels from a pixel's centre to its farthest sample */
} tile_limits;

INLINE tile_limits limits_of(const tile *t) {
    return (tile_limits){t->width - 1, t->height - 1, t->samples > 1 ? DIO_SUBPIXELS * 7 / 16 : 0};
}

typedef struct vbounds {
    vint left, top, right, bottom;
} vbounds;

INLINE vint least_of(const vint value[3]) {
    return min_int(min_int(value[0], value[1]), value[2]);
}

INLINE vint greatest_of(const vint value[3]) {
    return max_int(max_int(value[0], value[1]), value[2]);
}

/* The pixels of the tile that have a sample inside the triangle's box. */
INLINE vbounds bounds_of(const vint x[3], const vint y[3], const tile_limits *limits) {
    int round_up = DIO_SUBPIXELS - 1 - limits->sample_reach;
    return (vbounds){
        max_int((least_of(x) + round_up) >> DIO_SUBPIXEL_BITS, splat_int(0)),
        max_int((least_of(y) + round_up) >> DIO_SUBPIXEL_BITS, splat_int(0)),
        min_int((greatest_of(x) + limits->sample_reach) >> DIO_SUBPIXEL_BITS, splat_int(limits->right)),
        min_int((greatest_of(y) + limits->sample_reach) >> DIO_SUBPIXEL_BITS, splat_int(limits->bottom)),
    };
}

INLINE vmask holds_a_pixel(vbounds bounds) {
    return ~negative((bounds.right - bounds.left) | (bounds.bottom - bounds.top));
}

/* Twice the area, positive if clockwise on the screen. It may round to 0, but never to the wrong sign. */
INLINE vfloat rough_area(const vint x[3], const vint y[3]) {
    return to_float(x[1] - x[0]) * to_float(y[2] - y[0]) - to_float(x[2] - x[0]) * to_float(y[1] - y[0]);
}

/* Integers give the low 32 bits exactly, and the rough area is close enough to give the rest. */
INLINE vfloat exact_area(const vint x[3], const vint y[3]) {
    vfloat low = to_float((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]));
    return low + to_float(round_int((rough_area(x, y) - low) * 0x1p-32f)) * 0x1p32f;
}

/* An edge's function is per_x times the subpixels rightward from its start, plus per_y times those down. */
typedef struct vedge {
    vint x, y, per_x, per_y;
    vint unless_top_left; /* -1 or 0 */
} vedge;

INLINE vedge edge_of(const batch *b, int first, int from) {
    int to = (from + 1) % 3;
    vint winding = windings(b, first);
    vedge e = {.x = load_int(b->x[from] + first), .y = load_int(b->y[from] + first)};
    e.per_x = ((e.y - load_int(b->y[to] + first)) ^ winding) - winding;
    e.per_y = ((load_int(b->x[to] + first) - e.x) ^ winding) - winding;
    e.unless_top_left = (e.per_x + e.per_x - (-e.per_y >> 31) - 1) >> 31;
    return e;
}
