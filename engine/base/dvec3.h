/* dvec3.h: places in doubles, and the transforms that carry them.
 *
 * A float 5,000 km out moves in steps of half a metre. So a far place is kept as a base in doubles, and
 * floats measure only from there. Near the origin the base is zero, and the arithmetic is all in floats. */
#pragma once
#include "base/math.h"

/* Up to here, floats are half a thousandth of a unit apart at most. */
enum { DIO_NEAR = 4096 };

typedef union dio_dvec3 {
    double raw[3];
    struct {
        double x, y, z;
    };
} dio_dvec3;

#define DIO_DVEC3_ZERO ((dio_dvec3){{0, 0, 0}})

static inline dio_dvec3 dio_widen(vec3s v) {
    return (dio_dvec3){{v.x, v.y, v.z}};
}

static inline vec3s dio_narrow(dio_dvec3 v) {
    return dio_vec3((float)v.x, (float)v.y, (float)v.z);
}

/* To the nearest floats. Without `volatile`, GCC 12 vectorises the two conversions and then drops both. */
static inline dio_dvec3 dio_dvec3_rounded(dio_dvec3 v) {
    volatile float x = (float)v.x, y = (float)v.y, z = (float)v.z;
    return (dio_dvec3){{x, y, z}};
}

static inline dio_dvec3 dio_dvec3_add(dio_dvec3 a, dio_dvec3 b) {
    return (dio_dvec3){{a.x + b.x, a.y + b.y, a.z + b.z}};
}

static inline dio_dvec3 dio_dvec3_sub(dio_dvec3 a, dio_dvec3 b) {
    return (dio_dvec3){{a.x - b.x, a.y - b.y, a.z - b.z}};
}

static inline bool dio_dvec3_equals(dio_dvec3 a, dio_dvec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Along the longest axis. */
static inline double dio_dvec3_extent(dio_dvec3 v) {
    return DIO_MAX(DIO_MAX(fabs(v.x), fabs(v.y)), fabs(v.z));
}

static inline bool dio_is_far(dio_dvec3 v) {
    return dio_dvec3_extent(v) > DIO_NEAR;
}

/* A place as it is stored: rounded to floats if it is near, where those are what it is worked with in. */
static inline dio_dvec3 dio_dvec3_stored(dio_dvec3 v) {
    return dio_is_far(v) ? v : dio_dvec3_rounded(v);
}

/* The way from `origin` to a place, and back. */
static inline vec3s dio_offset_from(dio_dvec3 origin, dio_dvec3 place) {
    return dio_narrow(dio_dvec3_sub(place, origin));
}

static inline dio_dvec3 dio_offset_by(dio_dvec3 origin, vec3s offset) {
    return dio_dvec3_add(origin, dio_widen(offset));
}

/* What narrowing loses. */
static inline vec3s dio_residue(dio_dvec3 v) {
    return dio_offset_from(dio_dvec3_rounded(v), v);
}

static inline dio_dvec3 dio_dvec3_turn(mat3s linear, dio_dvec3 v) {
    dio_dvec3 turned;
    for (int i = 0; i < 3; i++)
        turned.raw[i] = linear.raw[0][i] * v.x + linear.raw[1][i] * v.y + linear.raw[2][i] * v.z;
    return turned;
}

/* Takes a point p to base + matrix x p. */
typedef struct dio_transform {
    mat4s matrix;
    dio_dvec3 base;
} dio_transform;

#define DIO_NO_TRANSFORM ((dio_transform){.matrix = GLMS_MAT4_IDENTITY_INIT})

/* Moves it along its own axes, in doubles. */
static inline void dio_transform_shift(dio_transform *transform, dio_dvec3 offset) {
    transform->base =
        dio_dvec3_add(transform->base, dio_dvec3_turn(glms_mat4_pick3(transform->matrix), offset));
}

/* Where it takes the point 0. */
static inline dio_dvec3 dio_transform_place(const dio_transform *transform) {
    return dio_offset_by(transform->base, glms_vec3(transform->matrix.col[3]));
}

static inline dio_dvec3 dio_transform_point(dio_transform transform, dio_dvec3 point) {
    if (!dio_is_far(point))
        return dio_offset_by(transform.base, glms_mat4_mulv3(transform.matrix, dio_narrow(point), 1));
    dio_transform_shift(&transform, point);
    return dio_transform_place(&transform);
}

/* The point that it takes to this one. Fails if it is scaled flat. */
bool dio_transform_undo(const dio_transform *transform, dio_dvec3 point, dio_dvec3 *before);

/* The same transform, into a space that is measured from `origin`. */
static inline mat4s dio_transform_matrix(const dio_transform *transform, dio_dvec3 origin) {
    mat4s matrix = transform->matrix;
    matrix.col[3] = glms_vec4(dio_offset_from(origin, dio_transform_place(transform)), 1);
    return matrix;
}

/* Where to measure these points from: zero, unless they lie far off for their spread. */
dio_dvec3 dio_origin_among(const dio_dvec3 *points, size_t count);
