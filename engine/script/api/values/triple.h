/* triple.h: vectors as scripts hold them, in doubles. */
#pragma once
#include "script/api/binding.h"

typedef struct triple {
    double at[3];
} triple;

/* A vec3 or {x, y, z}. */
triple dio_lua_check_triple(lua_State *L, int index);

static inline triple mix(triple a, double of_a, triple b, double of_b) {
    for (int i = 0; i < 3; i++)
        a.at[i] = a.at[i] * of_a + b.at[i] * of_b;
    return a;
}

static inline double dot(triple a, triple b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline triple cross(triple a, triple b) {
    return (triple){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double length(triple a) {
    return sqrt(dot(a, a));
}

static inline triple unit(triple a) {
    double size = length(a);
    for (int i = 0; i < 3 && size > 0; i++)
        a.at[i] /= size;
    return a;
}

static inline double degrees_between(triple a, triple b) {
    return atan2(length(cross(a, b)), dot(a, b)) * 180 / M_PI;
}

/* Rodrigues' formula. The axis need not be unit. */
static inline triple rotated(triple a, triple axis, double degrees) {
    double angle = degrees * M_PI / 180;
    axis = unit(axis);
    triple swung = mix(a, cos(angle), cross(axis, a), sin(angle));
    return mix(swung, 1, axis, dot(axis, a) * (1 - cos(angle)));
}
