/* map_point.h: points of a surface in a light's shadow maps, and the filters that read around them. */
#pragma once
#include "render/kernels/shadow/shadow.h"
#include "render/kernels/shadow/slopes.h"

/* In texels of depth: a caster is ignored unless it is this far off the receiver's plane... */
#define PLANE_TOLERANCE 0.2f
/* ...and a point this far behind every texel around it is in shadow, whatever their slopes. */
#define FAR_BEHIND 6.0f

/* The soft filter's faint tail reaches past the true penumbra, and could cross a wall. So this much shade is
 * complete. */
#define DARKEST_SHADE 0.97f

typedef struct map_point {
    vfloat x, y; /* texels' centres are at whole numbers */
    vint map;
    vfloat depth, slope_x, slope_y; /* the receiver's plane */
    vfloat unit;                    /* the depth that is as long as a texel is wide */
    vfloat tolerance;
    vfloat blur; /* times the depth to a caster, the radius of its penumbra in texels */
} map_point;

INLINE vfloat plane_tolerance(const dio_shadow *shadow, vfloat unit, vfloat slopes, vfloat depth) {
    return PLANE_TOLERANCE * (unit + slopes) + max(depth, splat(shadow->depth_origin)) * 0x1p-19f;
}

/* What is known of a whole chunk of points before any is looked up. */
typedef struct shadow_survey {
    bool is_dark;
    bool may_be_shaded, may_be_soft, may_be_tinted; /* by the hard filter, by the soft one, and by glass */
    unsigned maps;                                  /* a bit for each that they may lie in */
} shadow_survey;

/* Takes points in the light's space. It saves time, and never changes a result. */
shadow_survey survey_shadow(const dio_shadow *shadow, const vtriple points[], const vtriple normals[],
                            unsigned chosen) KERNEL(survey_shadow);

/* Adds the shade of casters whose penumbras are wider than a texel. If it `follows_light`, it moves the
 * points toward where the light comes through. */
void soften_shadows(const dio_shadow *shadow, map_point points[], unsigned chosen, bool follows_light,
                    vfloat shades[]) KERNEL(soften_shadows);

/* Turns a point and a direction so that the face of the cube which the point lies in is along +z. */
INLINE vint face_forward(vtriple *at, vtriple *with) {
    vfloat x = absolute(at->x), y = absolute(at->y), z = absolute(at->z);
    vmask along_x = less(max(y, z), x), along_y = ~along_x & less(z, y);
    vtriple a =
        pick3(along_x, (vtriple){at->y, at->z, at->x}, pick3(along_y, (vtriple){at->z, at->x, at->y}, *at));
    vtriple b = pick3(along_x, (vtriple){with->y, with->z, with->x},
                      pick3(along_y, (vtriple){with->z, with->x, with->y}, *with));
    vint sign = (vint)a.z & INT32_MIN;
    *at = (vtriple){(vfloat)((vint)a.x ^ sign), a.y, absolute(a.z)};
    *with = (vtriple){(vfloat)((vint)b.x ^ sign), b.y, (vfloat)((vint)b.z ^ sign)};
    return pick_int(along_x, splat_int(0), pick_int(along_y, splat_int(2), splat_int(4))) - (sign >> 31);
}

/* How far from its centre a nested map serves. */
INLINE float nested_reach(const dio_shadow *shadow, int map) {
    return ((float)shadow->size / 2 - (float)shadow->border) / shadow->focal[map];
}
