/* batch.h: sixteen triangles side by side, a lane to each. */
#pragma once
#include "base/simd/simd.h"

enum { BATCH = 16 };

/* Something that varies linearly over the screen, for each triangle of a batch. The three rows
 * first hold its value at the three corners, and then: */
enum { AT_ORIGIN, PER_X, PER_Y };

typedef struct plane {
    float rows[3][BATCH];
} plane;

/* All but the two Qs are divided by distance, and multiplied back at each pixel. */
typedef enum {
    PLANE_Q,        /* 1/distance, or 1 in a parallel view */
    PLANE_AFFINE_Q, /* stands in for it in texture coordinates; 1 where they are not corrected */
    PLANE_COLOUR,
    PLANE_ALPHA = PLANE_COLOUR + 3,
    PLANE_ALBEDO, /* the colour before lighting, for lights that are added at each pixel */
    PLANE_NORMAL = PLANE_ALBEDO + 3,
    PLANE_HIGHLIGHT = PLANE_NORMAL + 3,
    PLANE_UV = PLANE_HIGHLIGHT + 3,
    PLANE_LIGHTMAP_UV = PLANE_UV + 2,
    PLANE_REFLECTION_UV = PLANE_LIGHTMAP_UV + 2,
    PLANE_RIPPLE = PLANE_REFLECTION_UV + 2,
    PLANE_GLOW_UV = PLANE_RIPPLE, /* layers have no glow */
    /* Nor have they lights. The first is from the eye, in the mesh's space. */
    PLANE_SIGHT = PLANE_NORMAL,
    PLANE_FOG_DEPTH = PLANE_ALBEDO,
    PLANE_LAYER_HIGHLIGHT,
    PLANE_COUNT = PLANE_RIPPLE + 2
} plane_name;

/* Positions count from the centre of the tile's first pixel. */
typedef struct batch {
    int32_t triangles[BATCH];         /* three vertex numbers and the triangle's own, a byte each */
    int32_t x[3][BATCH], y[3][BATCH]; /* subpixels */
    float q[3][BATCH];
    plane depth;
    float weights[3][3][BATCH]; /* of pieces: each corner as a mix of the original's three */

    int32_t left[BATCH], top[BATCH], right[BATCH], bottom[BATCH]; /* pixels it may cover, in the tile */
    float area[BATCH]; /* twice, in square subpixels; negative if counter-clockwise on the screen */
    int32_t order[BATCH];
    float nearest[BATCH]; /* beyond the depth of any of its samples, with slack and rounding */
    float slack[BATCH];   /* depths closer than this count as equal */
    float origin_x[BATCH], origin_y[BATCH];
    float slopes[2][2][BATCH]; /* of the second and third corners' shares, along x and along y */
    plane planes[PLANE_COUNT];

    unsigned large, small; /* a bit to each triangle that covers anything */
    bool is_lit;
} ALIGNED batch;

/* -1 where a triangle is counter-clockwise on the screen, else 0. */
INLINE vint windings(const batch *b, int first) {
    return load_int(b->area + first) >> 31;
}
