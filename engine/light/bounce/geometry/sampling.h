/* sampling.h: seeded numbers and evenly spread directions, the same on every machine. */
#pragma once
#include "base/hash.h"
#include "base/math.h"

/* 2^32 over the golden ratio. Its multiples are as evenly spread as any can be. */
#define DIO_GOLDEN_STEP 0x9e3779b9u

/* Red, green and blue light, and a fourth number that fills the vector. */
typedef float dio_rgb __attribute__((vector_size(16), aligned(4)));

static inline dio_rgb dio_rgb_of(vec3s colour) {
    return (dio_rgb){colour.x, colour.y, colour.z, 0};
}

static inline vec3s dio_rgb_colour(dio_rgb light) {
    return dio_vec3(light[0], light[1], light[2]);
}

/* The three count nearly alike, so that noise in a blue light is not overlooked. */
static inline float dio_rgb_brightness(dio_rgb light) {
    return 0.3f * light[0] + 0.45f * light[1] + 0.25f * light[2];
}

static inline uint64_t dio_seed(uint64_t a, uint64_t b) {
    return dio_hash_step(dio_hash_step(a + 0x2545f4914f6cdd1du, b), a);
}

/* From 0 up to 1. */
static inline float dio_fraction(uint32_t bits) {
    return (float)(bits >> 8) * 0x1p-24f;
}

/* The cosine and sine of 2^-32 turns. */
static inline vec2s dio_on_circle(uint32_t angle) {
    static const float quarters[5] = {0, 1, 0, -1, 0};
    uint32_t quarter = (angle + (1u << 29)) >> 30;
    float x = (float)(int32_t)(angle - (quarter << 30)) * (GLM_PIf * 0x1p-31f), x2 = x * x;
    float sine = x * (1 - x2 * (1 / 6.0f - x2 * (1 / 120.0f - x2 * (1 / 5040.0f))));
    float cosine = 1 - x2 * (0.5f - x2 * (1 / 24.0f - x2 * (1 / 720.0f)));
    float whole_sine = quarters[quarter], whole_cosine = quarters[quarter + 1];
    return dio_vec2(cosine * whole_cosine - sine * whole_sine, sine * whole_cosine + cosine * whole_sine);
}

typedef struct dio_basis {
    vec3s across, along, normal;
} dio_basis;

/* Nearly equal normals get nearly equal bases, but for those along one direction that no builder favours. */
static inline dio_basis dio_basis_of(vec3s normal) {
    vec3s across = glms_vec3_cross(normal, dio_vec3(0.37f, 0.56f, 0.74f));
    if (glms_vec3_norm2(across) < 1e-4f)
        across = glms_vec3_cross(normal, dio_vec3(1, 0, 0));
    across = glms_vec3_normalize(across);
    return (dio_basis){across, glms_vec3_cross(normal, across), normal};
}

static inline vec3s dio_from_basis(const dio_basis *basis, float x, float y, float z) {
    vec3s sum;
    for (int i = 0; i < 3; i++)
        sum.raw[i] = basis->across.raw[i] * x + basis->along.raw[i] * y + basis->normal.raw[i] * z;
    return sum;
}

/* The point of the unit disc that has `share` of its area nearer the middle. */
static inline vec3s dio_on_disc(const dio_basis *basis, float share, uint32_t angle) {
    vec2s around = glms_vec2_scale(dio_on_circle(angle), sqrtf(share));
    return dio_from_basis(basis, around.x, around.y, 0);
}

/* That point raised to the hemisphere. Even points give directions as dense as their cosines. */
static inline vec3s dio_on_hemisphere(const dio_basis *basis, float share, uint32_t angle) {
    vec2s around = glms_vec2_scale(dio_on_circle(angle), sqrtf(share));
    return dio_from_basis(basis, around.x, around.y, sqrtf(1 - share));
}

/* One of `count` directions in a spiral over the whole sphere. */
static inline vec3s dio_on_sphere(uint32_t number, uint32_t count) {
    float y = 1 - (2 * (float)number + 1) / (float)count;
    vec2s around = glms_vec2_scale(dio_on_circle(number * DIO_GOLDEN_STEP), sqrtf(1 - y * y));
    return dio_vec3(around.x, y, around.y);
}

/* The sphere as a square from -1 to 1: an octahedron about Y, with its lower half folded out. */
static inline vec2s dio_octahedral_point(vec3s direction) {
    float scale = 1 / (fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z));
    float x = direction.x * scale, z = direction.z * scale;
    return direction.y >= 0 ? dio_vec2(x, z)
                            : dio_vec2(copysignf(1 - fabsf(z), x), copysignf(1 - fabsf(x), z));
}

/* The unit direction of a place in such a square of `side` texels. */
static inline vec3s dio_octahedral_direction(float column, float row, int side) {
    float x = 2 * column / (float)side - 1, z = 2 * row / (float)side - 1, y = 1 - fabsf(x) - fabsf(z);
    return glms_vec3_normalize(y >= 0 ? dio_vec3(x, y, z)
                                      : dio_vec3(copysignf(1 - fabsf(z), x), y, copysignf(1 - fabsf(x), z)));
}

/* The value that `share` of them lie below. Sorts them; there must be some. */
float dio_quantile(float *values, size_t count, float share);

static inline float dio_distance_to_box(vec3s point, dio_box box) {
    return glms_vec3_distance(point, dio_box_nearest(box, point));
}

static inline vec3s dio_step_along(vec3s from, vec3s direction, float distance) {
    return glms_vec3_add(from, glms_vec3_scale(direction, distance));
}
