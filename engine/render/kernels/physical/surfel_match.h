/* surfel_match.h: how well points lie on surfels, from 0 to 1. Either may be the one in the lanes. */
#pragma once
#include "render/bounced_light.h"
#include "render/kernels/simd/vmath.h"

/* The cosine between two normals at which they no longer match at all. */
#define LEAST_FACING 0.3f
/* A surfel keeps this much of its weight right up to a wall. */
#define WEIGHT_AT_WALL 0.03f

/* Lowers `clearance` for one more wall. Offsets are from the surfels to the points. */
INLINE vfloat clear_of_wall(vfloat clearance, vtriple wall_normal, vfloat wall_offset, vtriple offset) {
    vfloat side = dot3(wall_normal, offset) + wall_offset;
    return pick(less(side, splat(0)), splat(0), min(clearance, side + WEIGHT_AT_WALL));
}

INLINE vfloat clear_of_walls(const dio_surfel *surfel, vtriple offset) {
    vfloat clearance = splat(1);
    for (int i = 0; i < surfel->wall_count; i++)
        clearance = clear_of_wall(clearance, splat3(surfel->walls[i].raw), splat(surfel->walls[i].w), offset);
    return clearance;
}

INLINE vfloat surface_match(vtriple surfel_normal, vfloat thinness, vtriple offset, vtriple normal) {
    vfloat facing = max((dot3(surfel_normal, normal) - LEAST_FACING) * (1 / (1 - LEAST_FACING)), splat(0));
    vfloat height = dot3(offset, surfel_normal) * thinness;
    vfloat both = facing * max(1 - height * height, splat(0));
    return both * both;
}

/* For a point that no surfel matches, such as one on a small detail: any will do whose plane it is near. */
INLINE vfloat loose_match(vtriple surfel_normal, vfloat thinness, vtriple offset, vtriple normal) {
    vfloat facing = dot3(surfel_normal, normal) + 1.1f, height = dot3(offset, surfel_normal) * thinness;
    return facing * facing * max(min(1 + height, 1 - height * (1.0f / DIO_LOOSE_HEIGHT)), splat(0)) * 0.2f;
}

INLINE vfloat radial_weight(vfloat falloff, vtriple offset) {
    vfloat inside = max(1 - dot3(offset, offset) * falloff, splat(0));
    return inside * inside;
}
