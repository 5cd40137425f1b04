/* math.h: cglm's value types (vec2s, vec3s, versors, mat4s) and the little it lacks.
 *
 * Matrices are column-major and act on column vectors. */
#pragma once
/* cglm's plain C is used everywhere. Its code for each instruction set rounds in a way of its own, and
 * with AVX it would lay out a struct that holds a matrix differently in the kernels. */
#define cglm_intrin_h /* as if its choice of set had been made */
#pragma push_macro("__SSE__")
#pragma push_macro("__SSE2__")
#pragma push_macro("__AVX__")
#pragma push_macro("__ARM_NEON_FP")
#undef __SSE__
#undef __SSE2__
#undef __AVX__
#undef __ARM_NEON_FP
#include <cglm/struct.h>
#pragma pop_macro("__ARM_NEON_FP")
#pragma pop_macro("__AVX__")
#pragma pop_macro("__SSE2__")
#pragma pop_macro("__SSE__")

#include <stdbool.h>
#include <stdint.h>

_Static_assert(_Alignof(mat4s) <= 16, "cglm must be included through this header");

#define DIO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DIO_MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIO_CLAMP(value, low, high) DIO_MIN(DIO_MAX(value, low), high)

static inline vec2s dio_vec2(float x, float y) {
    return (vec2s){{x, y}};
}

static inline vec3s dio_vec3(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

/* Axis-aligned. Empty when min exceeds max. */
typedef struct dio_box {
    vec3s min, max;
} dio_box;

#define DIO_EMPTY_BOX ((dio_box){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})

static inline bool dio_box_is_empty(dio_box box) {
    return !(box.min.x <= box.max.x);
}

static inline dio_box dio_box_join(dio_box a, dio_box b) {
    return (dio_box){glms_vec3_minv(a.min, b.min), glms_vec3_maxv(a.max, b.max)};
}

static inline dio_box dio_box_within(dio_box box, dio_box limits) {
    return (dio_box){glms_vec3_maxv(box.min, limits.min), glms_vec3_minv(box.max, limits.max)};
}

static inline dio_box dio_box_add(dio_box box, vec3s point) {
    return dio_box_join(box, (dio_box){point, point});
}

static inline vec3s dio_box_centre(dio_box box) {
    return glms_vec3_center(box.min, box.max);
}

/* Half the size along each axis. */
static inline vec3s dio_box_reach(dio_box box) {
    return glms_vec3_scale(glms_vec3_sub(box.max, box.min), 0.5f);
}

static inline int dio_box_longest_axis(dio_box box) {
    vec3s size = glms_vec3_sub(box.max, box.min);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

static inline vec3s dio_box_nearest(dio_box box, vec3s point) {
    return glms_vec3_minv(glms_vec3_maxv(point, box.min), box.max);
}

static inline bool dio_box_holds(dio_box outer, dio_box inner) {
    dio_box both = dio_box_join(outer, inner);
    return glms_vec3_eqv(both.min, outer.min) && glms_vec3_eqv(both.max, outer.max);
}

static inline bool dio_box_overlaps(dio_box a, dio_box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline dio_box dio_box_transform(dio_box box, mat4s matrix) {
    if (dio_box_is_empty(box))
        return box;
    vec4s low = matrix.col[3], high = low;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        vec4s from = glms_vec4_scale(matrix.col[axis], box.min.raw[axis]);
        vec4s to = glms_vec4_scale(matrix.col[axis], box.max.raw[axis]);
        low = glms_vec4_add(low, glms_vec4_minv(from, to));
        high = glms_vec4_add(high, glms_vec4_maxv(from, to));
    }
    return (dio_box){glms_vec3(low), glms_vec3(high)};
}
