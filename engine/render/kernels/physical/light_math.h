/* light_math.h: amounts of light, the numbers that stand for them, and images that hold them. */
#pragma once
#include "render/kernels/simd/vmath.h"

INLINE vfloat mix(vfloat a, vfloat b, vfloat share) {
    return a + (b - a) * share;
}

INLINE vfloat peak_of(vtriple colour) {
    return max(max(colour.x, colour.y), colour.z);
}

INLINE vfloat mean_of(vtriple colour) {
    return (colour.x + colour.y + colour.z) * (1.0f / 3);
}

/* a + b x by */
INLINE vtriple add_scaled3(vtriple a, vtriple b, vfloat by) {
    return add3(a, scale3(b, by));
}

/* The first with its sign changed where the second's is negative. */
INLINE vfloat signed_by(vfloat value, vfloat sign) {
    return (vfloat)((vint)value ^ ((vint)sign & INT32_MIN));
}

/* Within 0.17%, and right at 0 and 1. Takes `value` in units of 1/`one`. */
INLINE vfloat linear_from_srgb(vfloat value, float one) {
    float unit = 1 / one, unit2 = unit * unit;
    vfloat square = value * value;
    vfloat curve = 0.00096378f + value * (0.03079794f * unit) +
                   square * (0.54372999f * unit2 + value * (0.56000598f * unit * unit2) -
                             square * (0.13549769f * unit2 * unit2));
    return pick(less(value, splat(0.04045f * one)), value * (unit / 12.92f), curve);
}

INLINE vtriple linear_colour(vtriple srgb, float one) {
    return (vtriple){linear_from_srgb(srgb.x, one), linear_from_srgb(srgb.y, one),
                     linear_from_srgb(srgb.z, one)};
}

/* From 0..1 to 0..255, within a tenth of a level. */
INLINE vfloat level_from_linear(vfloat light) {
    vfloat even = -10.22838f + light * (-357.72853f - light * 414.08882f),
           odd = 387.08389f + light * (518.11388f + light * 131.93042f);
    return pick(less(light, splat(0.0031308f)), light * (12.92f * 255), even + root(light) * odd);
}

/* Light, and the share of it that is backdrop: a background or fog, which the tone map leaves as typed. On a
 * transparent target it is the share that is clear. */
typedef struct vlight {
    vtriple colour;
    vfloat backdrop;
} vlight;

INLINE vlight pick_light(vmask mask, vlight a, vlight b) {
    return (vlight){pick3(mask, a.colour, b.colour), pick(mask, a.backdrop, b.backdrop)};
}

INLINE vlight mix_light(vlight a, vlight b, vfloat share) {
    return (vlight){mix3(a.colour, b.colour, share), mix(a.backdrop, b.backdrop, share)};
}

INLINE vlight gather_light(const float *floats, vint index) {
    vint values[4];
    gather_quads(floats, index, values);
    return (vlight){{(vfloat)values[0], (vfloat)values[1], (vfloat)values[2]}, (vfloat)values[3]};
}

/* The two texels around a place along one axis, and the second one's share. */
typedef struct texel_span {
    vint first, second;
    vfloat share;
} texel_span;

/* `at` counts texels from the edge of the image. */
INLINE texel_span clamped_texels(vfloat at, vint size) {
    at = min(max(at - 0.5f, splat(0)), to_float(size - 1));
    vint first = __builtin_convertvector(at, vint);
    return (texel_span){first, min_int(first + 1, size - 1), at - to_float(first)};
}

/* Texels are `step` floats apart; with three, the backdrop means nothing. */
INLINE vlight filter_light(const float *floats, int step, vint offset, vint width, texel_span x,
                           texel_span y) {
    vint upper = offset + y.first * width, lower = offset + y.second * width;
    return mix_light(mix_light(gather_light(floats, (upper + x.first) * step),
                               gather_light(floats, (upper + x.second) * step), x.share),
                     mix_light(gather_light(floats, (lower + x.first) * step),
                               gather_light(floats, (lower + x.second) * step), x.share),
                     y.share);
}
