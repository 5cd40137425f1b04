/* vmath.h: three-component vectors, colours and the elementary functions, a lane at a time.
 *
 * The functions are polynomials of our own, good to far better than a colour's 1/255, because
 * libm's results vary with the processor. */
#pragma once
#include "base/simd/simd.h"

/* A point, a direction, or a colour's red, green and blue. */
typedef struct vtriple {
    vfloat x, y, z;
} vtriple;

INLINE vtriple splat3(const float value[3]) {
    return (vtriple){splat(value[0]), splat(value[1]), splat(value[2])};
}

INLINE vtriple same3(vfloat value) {
    return (vtriple){value, value, value};
}

INLINE vtriple load3(const float *rows, size_t length) {
    return (vtriple){load(rows), load(rows + length), load(rows + 2 * length)};
}

INLINE void store3(float *rows, size_t length, vtriple value) {
    store(rows, value.x);
    store(rows + length, value.y);
    store(rows + 2 * length, value.z);
}

INLINE vtriple fetch3(const float *rows, size_t length, vint index) {
    return (vtriple){fetch64(rows, index), fetch64(rows + length, index), fetch64(rows + 2 * length, index)};
}

INLINE vtriple add3(vtriple a, vtriple b) {
    return (vtriple){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE vtriple subtract3(vtriple a, vtriple b) {
    return (vtriple){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE vtriple multiply3(vtriple a, vtriple b) {
    return (vtriple){a.x * b.x, a.y * b.y, a.z * b.z};
}

INLINE vtriple scale3(vtriple a, vfloat by) {
    return multiply3(a, same3(by));
}

INLINE vtriple mix3(vtriple a, vtriple b, vfloat share) {
    return add3(a, scale3(subtract3(b, a), share));
}

INLINE vtriple pick3(vmask mask, vtriple a, vtriple b) {
    return (vtriple){pick(mask, a.x, b.x), pick(mask, a.y, b.y), pick(mask, a.z, b.z)};
}

INLINE vtriple clamp3(vtriple a, float high) {
    return (vtriple){clamp(a.x, 0, high), clamp(a.y, 0, high), clamp(a.z, 0, high)};
}

INLINE vfloat dot3(vtriple a, vtriple b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE vtriple cross3(vtriple a, vtriple b) {
    return (vtriple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Finite even for zero, so that a zero vector stays zero when made unit. */
INLINE vfloat inverse_root(vfloat value) {
    return 1 / root(max(value, splat(1e-36f)));
}

INLINE vtriple unit3(vtriple a) {
    return scale3(a, inverse_root(dot3(a, a)));
}

INLINE vtriple transform_direction(const float matrix[3][4], vtriple a) {
    return (vtriple){dot3(splat3(matrix[0]), a), dot3(splat3(matrix[1]), a), dot3(splat3(matrix[2]), a)};
}

INLINE vtriple transform_point(const float matrix[3][4], vtriple a) {
    return add3(transform_direction(matrix, a),
                (vtriple){splat(matrix[0][3]), splat(matrix[1][3]), splat(matrix[2][3])});
}

/* The direction `ray` after bouncing off a unit normal. */
INLINE vtriple mirror3(vtriple ray, vtriple normal) {
    return subtract3(ray, scale3(normal, 2 * dot3(ray, normal)));
}

/* A dio_pixel's channels, from 0 to 255. */
INLINE vtriple unpack_colour(vint pixel) {
    return (vtriple){to_float(byte_of(pixel, 2)), to_float(byte_of(pixel, 1)), to_float(byte_of(pixel, 0))};
}

/* Channels outside 0 to 255 are held at those. */
INLINE vint pack_colour(vtriple colour, vint alpha) {
    return pack_bytes(round_int(colour.z), round_int(colour.y), round_int(colour.x), alpha);
}

INLINE vint pack_opaque(vtriple colour) {
    return pack_colour(colour, splat_int(255));
}

/* Two 16-bit values to a lane. */
INLINE vint paired(vint low, vint high) {
    return (low & 0xffff) | high << 16;
}

/* A colour in 16-bit integers, which go twice as many to a vector as floats do. */
typedef struct vchannels {
    vshort red_blue, alpha_green;
} vchannels;

INLINE vchannels channels_of(vint pixel) {
    return (vchannels){(vshort)pixel & 255, (vshort)pixel >> 8};
}

/* Held within 0 to 32767, with an alpha of 0. */
INLINE vchannels channels_from(vtriple colour) {
    colour = clamp3(colour, INT16_MAX);
    return (vchannels){(vshort)(round_int(colour.z) | round_int(colour.x) << 16),
                       (vshort)round_int(colour.y)};
}

INLINE vtriple colour_from(vchannels colour) {
    vuint red_blue = (vuint)colour.red_blue;
    return (vtriple){to_float((vint)(red_blue >> 16)), to_float((vint)colour.alpha_green & 0xffff),
                     to_float((vint)(red_blue & 0xffff))};
}

INLINE vint pack_channels(vchannels colour) {
    return pack_halves(colour.red_blue, colour.alpha_green);
}

INLINE vint opaque_pixels(vchannels colour) {
    return pack_channels(colour) | (int32_t)0xff000000;
}

INLINE vchannels same_channels(vshort value) {
    return (vchannels){value, value};
}

INLINE vchannels add_channels(vchannels a, vchannels b) {
    return (vchannels){a.red_blue + b.red_blue, a.alpha_green + b.alpha_green};
}

INLINE vchannels subtract_channels(vchannels a, vchannels b) {
    return (vchannels){a.red_blue - b.red_blue, a.alpha_green - b.alpha_green};
}

INLINE vchannels at_most(vchannels a, int limit) {
    return (vchannels){min_short(a.red_blue, splat_short(limit)),
                       min_short(a.alpha_green, splat_short(limit))};
}

INLINE vchannels pick_channels(vmask mask, vchannels a, vchannels b) {
    return (vchannels){(vshort)pick_int(mask, (vint)a.red_blue, (vint)b.red_blue),
                       (vshort)pick_int(mask, (vint)a.alpha_green, (vint)b.alpha_green)};
}

INLINE vchannels shift_up(vchannels a, int bits) {
    return (vchannels){a.red_blue << bits, a.alpha_green << bits};
}

/* The products, over 32768. */
INLINE vchannels multiply_channels(vchannels a, vchannels b) {
    return (vchannels){rounded_product(a.red_blue, b.red_blue),
                       rounded_product(a.alpha_green, b.alpha_green)};
}

/* Three factors from 0 to almost 4, in 256ths. Red and blue have the low ten bits of the two halves,
 * as a pixel's bytes do, and green is in the two gaps. */
enum { UNIT_FACTORS = 256 << 16 | 256 | 256 >> 6 << 26 };

INLINE vint pack_steps(vchannels steps) {
    vint green = (vint)steps.alpha_green;
    return (vint)steps.red_blue | (green << 10 & 0xfc00) | (green << 20 & 0x3c000000);
}

INLINE vchannels unpack_steps(vint word) {
    return (vchannels){(vshort)word & 1023, (vshort)((word >> 10 & 63) | (word >> 20 & 0x3c0))};
}

INLINE vint pack_factors(vtriple factors) {
    return pack_steps(channels_from(clamp3(scale3(factors, splat(256)), 1023)));
}

INLINE vtriple unpack_factors(vint word) {
    return scale3(colour_from(unpack_steps(word)), splat(0x1p-8f));
}

/* From -0.5 to 0.5: how far a value is from the nearest whole number. */
INLINE vfloat remainder_of(vfloat value) {
    return value - to_float(round_int(value));
}

/* Of the quotient of two positive values, which need not be formed. The series in (m - 1)/(m + 1) keeps
 * its relative accuracy near 1. */
INLINE vfloat logarithm2(vfloat above, vfloat below) {
    vint exponent = ((vint)above - (vint)below + (1 << 22)) >> 23; /* leaves m between 2/3 and 3/2 */
    below = (vfloat)((vint)below + (exponent << 23));
    vfloat t = (above - below) / (above + below), t2 = t * t;
    return to_float(exponent) + t * (2.8853901f + t2 * (0.9617967f + t2 * 0.5895f));
}

/* For exponents from -126 to 126. */
INLINE vfloat power_of_2(vfloat exponent) {
    vint whole = round_int(exponent);
    vfloat f = exponent - to_float(whole);
    vfloat series = 1 + f * (0.6931472f + f * (0.2402265f + f * (0.0558f + f * 0.0097f)));
    return (vfloat)((vint)series + (whole << 23));
}

/* sin(2 pi turns), as a parabola and a correction. */
INLINE vfloat sine_of_turns(vfloat turns) {
    vfloat t = remainder_of(turns), parabola = 8 * t * (1 - 2 * absolute(t));
    return parabola * (0.775f + 0.225f * absolute(parabola));
}

/* Abramowitz and Stegun, 4.4.45. */
INLINE vfloat arc_cosine(vfloat cosine) {
    vfloat c = min(absolute(cosine), splat(1));
    vfloat angle = root(1 - c) * (1.5707288f + c * (-0.2121144f + c * (0.0742610f - c * 0.0187293f)));
    return pick(less(cosine, splat(0)), 3.14159265f - angle, angle);
}
