/* srgb.h: between amounts of light and the numbers that a colour picker gives. */
#pragma once
#include "base/math.h"

static inline float dio_linear_from_srgb(float value) {
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static inline float dio_srgb_from_linear(float light) {
    return light <= 0.0031308f ? light * 12.92f : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
}

static inline vec3s dio_linear_colour(vec3s srgb) {
    return dio_vec3(dio_linear_from_srgb(srgb.x), dio_linear_from_srgb(srgb.y), dio_linear_from_srgb(srgb.z));
}

/* Clamps to 0..1, and keeps white exactly white. */
static inline vec3s dio_srgb_colour(vec3s linear) {
    for (int i = 0; i < 3; i++)
        linear.raw[i] = linear.raw[i] >= 1 ? 1 : dio_srgb_from_linear(fmaxf(linear.raw[i], 0));
    return linear;
}
