/* simd_base.h: the vector layer in 4 lanes, for any processor. See simd.h. */
#pragma once

#include "base/simd/simd_four.h"

INLINE vint pick_int(vmask mask, vint a, vint b) {
    return (a & mask) | (b & ~mask);
}

INLINE vint min_int(vint a, vint b) {
    return pick_int(a < b, a, b);
}

INLINE vint max_int(vint a, vint b) {
    return pick_int(a > b, a, b);
}

INLINE vint min_uint(vint a, vint b) {
    return pick_int((vuint)a < (vuint)b, a, b);
}

INLINE vshort min_short(vshort a, vshort b) {
    return (vshort)pick_int((vint)(a < b), (vint)a, (vint)b);
}

INLINE vshort max_short(vshort a, vshort b) {
    return a ^ b ^ min_short(a, b);
}

#ifdef __SSE2__
#include <emmintrin.h>

INLINE unsigned mask_bits(vmask mask) {
    return (unsigned)_mm_movemask_ps((__m128)mask);
}

INLINE vfloat min(vfloat a, vfloat b) {
    return _mm_min_ps(a, b);
}

INLINE vfloat max(vfloat a, vfloat b) {
    return _mm_max_ps(a, b);
}

INLINE vfloat root(vfloat value) {
    return _mm_sqrt_ps(value);
}

INLINE vint round_int(vfloat value) {
    return (vint)_mm_cvtps_epi32(value);
}

INLINE vshort high_product(vshort a, vshort b) {
    return (vshort)_mm_mulhi_epu16((__m128i)a, (__m128i)b);
}

INLINE vshort high_product_signed(vshort a, vshort b) {
    return (vshort)_mm_mulhi_epi16((__m128i)a, (__m128i)b);
}

INLINE vint pack_bytes(vint lowest, vint second, vint third, vint highest) {
    __m128i planar = _mm_packus_epi16(_mm_packs_epi32((__m128i)lowest, (__m128i)third),
                                      _mm_packs_epi32((__m128i)second, (__m128i)highest));
    __m128i pairs = _mm_unpacklo_epi8(planar, _mm_srli_si128(planar, 8));
    return (vint)_mm_unpacklo_epi16(pairs, _mm_srli_si128(pairs, 8));
}
#else
INLINE unsigned mask_bits(vmask mask) {
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}

INLINE vfloat min(vfloat a, vfloat b) {
    return (vfloat)pick_int(a < b, (vint)a, (vint)b);
}

INLINE vfloat max(vfloat a, vfloat b) {
    return (vfloat)pick_int(a > b, (vint)a, (vint)b);
}

INLINE vfloat root(vfloat value) {
    for (int i = 0; i < LANES; i++)
        value[i] = __builtin_sqrtf(value[i]);
    return value;
}

/* Out of range it gives INT32_MIN, as x86 does. */
INLINE vint round_int(vfloat value) {
    vint rounded = {0};
    for (int i = 0; i < LANES; i++)
        rounded[i] = __builtin_fabsf(value[i]) < 0x1p31f ? (int32_t)__builtin_rintf(value[i]) : INT32_MIN;
    return rounded;
}

INLINE vshort high_product(vshort a, vshort b) {
    for (int i = 0; i < 2 * LANES; i++)
        a[i] = (uint16_t)((uint32_t)a[i] * b[i] >> 16);
    return a;
}

INLINE vshort high_product_signed(vshort a, vshort b) {
    for (int i = 0; i < 2 * LANES; i++)
        a[i] = (uint16_t)((int16_t)a[i] * (int16_t)b[i] >> 16);
    return a;
}

INLINE vint to_byte(vint value) {
    return min_int(max_int(value, splat_int(0)), splat_int(255));
}

INLINE vint pack_bytes(vint lowest, vint second, vint third, vint highest) {
    return to_byte(lowest) | to_byte(second) << 8 | to_byte(third) << 16 | to_byte(highest) << 24;
}
#endif

INLINE vshort rounded_product(vshort a, vshort b) {
    return (high_product_signed(a, b) << 1) + (((a * b >> 14) + 1) >> 1);
}

INLINE vshort held_to_byte(vshort value) {
    return min_short(value & ~(vshort)((vsigned)value >> 15), splat_short(255));
}

INLINE vint pack_halves(vshort even, vshort odd) {
    return (vint)(held_to_byte(even) | held_to_byte(odd) << 8);
}

INLINE vint weigh_halves(vshort pairs, vint weights) {
    return ((vint)pairs << 16 >> 16) * (weights << 16 >> 16) + ((vint)pairs >> 16) * (weights >> 16);
}

INLINE vshort weigh_bytes(vint pairs, vshort weights) {
    return ((vshort)pairs & 255) * (vshort)((vsigned)(weights << 8) >> 8) +
           ((vshort)pairs >> 8) * (vshort)((vsigned)weights >> 8);
}

INLINE vshort low_halves(vshort value) {
    return (vshort)(((vuint)value & 0xffff) | (vuint)value << 16);
}

INLINE vshort high_halves(vshort value) {
    return (vshort)(((vuint)value & 0xffff0000) | (vuint)value >> 16);
}

INLINE vshort swapped_low_halves(vshort value) {
    return low_halves(value << 8 | value >> 8);
}

INLINE vint load_bytes(const uint8_t *from) {
    return (vint){from[0], from[1], from[2], from[3]};
}

INLINE void store_int_where(int32_t *to, vmask mask, vint value) {
    store_int(to, pick_int(mask, value, load_int(to)));
}

INLINE vint fetch16_int(const void *table, vint index) {
    return gather_int(table, index);
}
