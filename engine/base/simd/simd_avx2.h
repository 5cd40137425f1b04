/* simd_avx2.h: the vector layer in 8 lanes. See simd.h. */
#pragma once
#include <immintrin.h>

#include "base/simd/simd_masks.h"

INLINE unsigned mask_bits(vmask mask) {
    return (unsigned)_mm256_movemask_ps((__m256)mask);
}

/* Only the sign of each of a mask's lanes counts. */
INLINE vmask negative(vint value) {
    return value;
}

INLINE vmask mask_from_bits(unsigned bits) {
    return (vint)((bits + (vuint){0}) << (vuint){31, 30, 29, 28, 27, 26, 25, 24});
}

/* Given the intrinsic, GCC first compares the mask with zero. */
INLINE vint pick_int(vmask mask, vint a, vint b) {
    vint picked;
    __asm__("vblendvps %3, %1, %2, %0" : "=x"(picked) : "x"(a), "x"(b), "x"(mask));
    return picked;
}

INLINE vfloat min(vfloat a, vfloat b) {
    return _mm256_min_ps(a, b);
}

INLINE vfloat max(vfloat a, vfloat b) {
    return _mm256_max_ps(a, b);
}

INLINE vint min_int(vint a, vint b) {
    return (vint)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

INLINE vint max_int(vint a, vint b) {
    return (vint)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

INLINE vint min_uint(vint a, vint b) {
    return (vint)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

INLINE vshort min_short(vshort a, vshort b) {
    return (vshort)_mm256_min_epu16((__m256i)a, (__m256i)b);
}

INLINE vshort max_short(vshort a, vshort b) {
    return (vshort)_mm256_max_epu16((__m256i)a, (__m256i)b);
}

INLINE vfloat root(vfloat value) {
    return _mm256_sqrt_ps(value);
}

INLINE vint round_int(vfloat value) {
    return (vint)_mm256_cvtps_epi32(value);
}

INLINE vshort high_product(vshort a, vshort b) {
    return (vshort)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

INLINE vshort high_product_signed(vshort a, vshort b) {
    return (vshort)_mm256_mulhi_epi16((__m256i)a, (__m256i)b);
}

INLINE vshort rounded_product(vshort a, vshort b) {
    return (vshort)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
}

INLINE vint weigh_halves(vshort pairs, vint weights) {
    return (vint)_mm256_madd_epi16((__m256i)pairs, (__m256i)weights);
}

INLINE vshort weigh_bytes(vint pairs, vshort weights) {
    return (vshort)_mm256_maddubs_epi16((__m256i)pairs, (__m256i)weights);
}

INLINE vint shuffle_bytes(vint value, int a, int b, int c, int d) {
    return (vint)_mm256_shuffle_epi8((__m256i)value, _mm256_setr_epi32(a, b, c, d, a, b, c, d));
}

INLINE vshort narrow_words(vint a, vint b) {
    return (vshort)_mm256_packs_epi32((__m256i)a, (__m256i)b);
}

INLINE vint narrow_halves(vshort a, vshort b) {
    return (vint)_mm256_packus_epi16((__m256i)a, (__m256i)b);
}

#include "base/simd/simd_shuffles.h"

INLINE vint load_bytes(const uint8_t *from) {
    return (vint)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
}

INLINE vint load_quads(const int32_t *const from[LANES / 4]) {
    return (vint)_mm256_loadu2_m128i((const void *)from[1], (const void *)from[0]);
}

INLINE void store_int_where(int32_t *to, vmask mask, vint value) {
    store_int(to, pick_int(mask, value, load_int(to)));
}

INLINE int compress(int32_t *to, vmask mask, vint value) {
    /* Each set bit keeps its own four-bit lane number. */
    unsigned bits = mask_bits(mask), lanes = _pext_u32(0x76543210, _pdep_u32(bits, 0x11111111) * 15);
    vint order = splat_int((int32_t)lanes) >> (vint){0, 4, 8, 12, 16, 20, 24, 28};
    store_int(to, (vint)_mm256_permutevar8x32_epi32((__m256i)value, (__m256i)order));
    return __builtin_popcount(bits);
}

INLINE vint permute(vint table, vint index) {
    return (vint)_mm256_permutevar8x32_epi32((__m256i)table, (__m256i)index);
}

INLINE vint fetch16_int(const void *table, vint index) {
    __m256i low = _mm256_permutevar8x32_epi32((__m256i)load_int(table), (__m256i)index);
    __m256i high = _mm256_permutevar8x32_epi32((__m256i)load_int((const int32_t *)table + 8), (__m256i)index);
    return pick_int(index << 28, (vint)high, (vint)low);
}

INLINE void stream(void *to, vint value) {
    _mm256_stream_si256(to, (__m256i)value);
}

INLINE void end_streaming(void) {
    _mm_sfence();
}

INLINE vint gather_int(const void *base, vint index) {
    return (vint)_mm256_i32gather_epi32(base, (__m256i)index, 4);
}

INLINE vint fetch64_int(const void *table, vint index) {
    return gather_int(table, index);
}

INLINE vint fetch128_int(const void *table, int count, vint index) {
    return gather_int(table, index);
}

INLINE vint interleave_low(vint a, vint b) {
    return (vint)_mm256_unpacklo_epi32((__m256i)a, (__m256i)b);
}

INLINE vint interleave_high(vint a, vint b) {
    return (vint)_mm256_unpackhi_epi32((__m256i)a, (__m256i)b);
}
