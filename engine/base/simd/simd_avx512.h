/* simd_avx512.h: the vector layer in 16 lanes. See simd.h. */
#pragma once
#include <immintrin.h>

typedef __mmask16 vmask;

INLINE vmask less(vfloat a, vfloat b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

INLINE vmask less_int(vint a, vint b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE vmask equal_int(vint a, vint b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE vmask negative(vint value) {
    return less_int(value, splat_int(0));
}

/* GCC 12 can spill a comparison as 16 bits and load it back as 32, unless the widening is kept apart. */
INLINE unsigned mask_bits(vmask mask) {
    __asm__("" : "+kr"(mask));
    return mask;
}

INLINE vmask mask_from_bits(unsigned bits) {
    return (vmask)bits;
}

INLINE vint pick_int(vmask mask, vint a, vint b) {
    return (vint)_mm512_mask_blend_epi32(mask, (__m512i)b, (__m512i)a);
}

INLINE vfloat min(vfloat a, vfloat b) {
    return _mm512_min_ps(a, b);
}

INLINE vfloat max(vfloat a, vfloat b) {
    return _mm512_max_ps(a, b);
}

INLINE vint min_int(vint a, vint b) {
    return (vint)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

INLINE vint max_int(vint a, vint b) {
    return (vint)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

INLINE vint min_uint(vint a, vint b) {
    return (vint)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

INLINE vshort min_short(vshort a, vshort b) {
    return (vshort)_mm512_min_epu16((__m512i)a, (__m512i)b);
}

INLINE vshort max_short(vshort a, vshort b) {
    return (vshort)_mm512_max_epu16((__m512i)a, (__m512i)b);
}

INLINE vfloat root(vfloat value) {
    return _mm512_sqrt_ps(value);
}

INLINE vint round_int(vfloat value) {
    return (vint)_mm512_cvtps_epi32(value);
}

INLINE vshort high_product(vshort a, vshort b) {
    return (vshort)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
}

INLINE vshort high_product_signed(vshort a, vshort b) {
    return (vshort)_mm512_mulhi_epi16((__m512i)a, (__m512i)b);
}

INLINE vshort rounded_product(vshort a, vshort b) {
    return (vshort)_mm512_mulhrs_epi16((__m512i)a, (__m512i)b);
}

INLINE vint weigh_halves(vshort pairs, vint weights) {
    return (vint)_mm512_madd_epi16((__m512i)pairs, (__m512i)weights);
}

INLINE vshort weigh_bytes(vint pairs, vshort weights) {
    return (vshort)_mm512_maddubs_epi16((__m512i)pairs, (__m512i)weights);
}

INLINE vint shuffle_bytes(vint value, int a, int b, int c, int d) {
    return (vint)_mm512_shuffle_epi8((__m512i)value, _mm512_set4_epi32(d, c, b, a));
}

INLINE vshort narrow_words(vint a, vint b) {
    return (vshort)_mm512_packs_epi32((__m512i)a, (__m512i)b);
}

INLINE vint narrow_halves(vshort a, vshort b) {
    return (vint)_mm512_packus_epi16((__m512i)a, (__m512i)b);
}

#include "base/simd/simd_shuffles.h"

INLINE vint even_bytes(vint a, vint b) {
    return (vint)_mm512_mask_shuffle_epi8((__m512i)a, 0xaaaaaaaaaaaaaaaa, (__m512i)b,
                                          _mm512_set4_epi32(0x0e0e0c0c, 0x0a0a0808, 0x06060404, 0x02020000));
}

INLINE vint odd_bytes(vint a, vint b) {
    return (vint)_mm512_mask_shuffle_epi8((__m512i)b, 0x5555555555555555, (__m512i)a,
                                          _mm512_set4_epi32(0x0f0f0d0d, 0x0b0b0909, 0x07070505, 0x03030101));
}

INLINE vint load_bytes(const uint8_t *from) {
    return (vint)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
}

INLINE vint load_quads(const int32_t *const from[LANES / 4]) {
    __m512i quads = _mm512_castsi128_si512(_mm_loadu_si128((const void *)from[0]));
    quads = _mm512_inserti32x4(quads, _mm_loadu_si128((const void *)from[1]), 1);
    quads = _mm512_inserti32x4(quads, _mm_loadu_si128((const void *)from[2]), 2);
    return (vint)_mm512_inserti32x4(quads, _mm_loadu_si128((const void *)from[3]), 3);
}

INLINE void store_int_where(int32_t *to, vmask mask, vint value) {
    _mm512_mask_storeu_epi32(to, mask, (__m512i)value);
}

/* In a register: the form that compresses straight to memory is microcoded on Zen 4. */
INLINE int compress(int32_t *to, vmask mask, vint value) {
    store_int(to, (vint)_mm512_mask_compress_epi32((__m512i)value, mask, (__m512i)value));
    return __builtin_popcount(mask);
}

INLINE vint fetch16_int(const void *table, vint index) {
    return (vint)_mm512_permutexvar_epi32((__m512i)index, _mm512_loadu_si512(table));
}

INLINE vint fetch32_int(const int32_t *table, vint index) {
    return (vint)_mm512_permutex2var_epi32(_mm512_loadu_si512(table), (__m512i)index,
                                           _mm512_loadu_si512(table + 16));
}

INLINE vint fetch64_int(const void *table, vint index) {
    vmask is_high = _mm512_test_epi32_mask((__m512i)index, _mm512_set1_epi32(32));
    return pick_int(is_high, fetch32_int((const int32_t *)table + 32, index), fetch32_int(table, index));
}

INLINE vint fetch128_int(const void *table, int count, vint index) {
    vint low = fetch64_int(table, index);
    if (count <= 64)
        return low;
    return pick_int(less_int(index, splat_int(64)), low, fetch64_int((const int32_t *)table + 64, index));
}

INLINE void stream(void *to, vint value) {
    _mm512_stream_si512(to, (__m512i)value);
}

INLINE void end_streaming(void) {
    _mm_sfence();
}

INLINE vint gather_int(const void *base, vint index) {
    return (vint)_mm512_i32gather_epi32((__m512i)index, base, 4);
}

INLINE vint interleave_low(vint a, vint b) {
    return (vint)_mm512_unpacklo_epi32((__m512i)a, (__m512i)b);
}

INLINE vint interleave_high(vint a, vint b) {
    return (vint)_mm512_unpackhi_epi32((__m512i)a, (__m512i)b);
}

/* Only this set has the registers to hold a patch of an image, and look it up without a gather. */
#define HAS_WINDOWS 1

/* Four rows of eight. */
typedef struct vwindow {
    __m512i upper, lower;
} vwindow;

INLINE __m512i load_two_rows(const int32_t *first, size_t stride) {
    return _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_si256((const void *)first)),
                              _mm256_loadu_si256((const void *)(first + stride)), 1);
}

INLINE vwindow load_window(const void *corner, size_t stride) {
    return (vwindow){load_two_rows(corner, stride),
                     load_two_rows((const int32_t *)corner + 2 * stride, stride)};
}

/* The index is 8 x row + column. */
INLINE vint fetch_window(vwindow window, vint index) {
    return (vint)_mm512_permutex2var_epi32(window.upper, (__m512i)index, window.lower);
}

INLINE vint permute(vint table, vint index) {
    return (vint)_mm512_permutexvar_epi32((__m512i)index, (__m512i)table);
}
