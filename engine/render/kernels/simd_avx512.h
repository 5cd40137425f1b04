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
INLINE unsigned mask_bits(vmask mask) {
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
INLINE vfloat root(vfloat value) {
    return _mm512_sqrt_ps(value);
}
INLINE vint round_int(vfloat value) {
    return (vint)_mm512_cvtps_epi32(value);
}
INLINE vshort high_product(vshort a, vshort b) {
    return (vshort)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
}
INLINE vint load_bytes(const uint8_t *from) {
    return (vint)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
}

INLINE vint load_quads(const int32_t *from, size_t stride) {
    __m512i quads = _mm512_castsi128_si512(_mm_loadu_si128((const void *)from));
    quads = _mm512_inserti32x4(quads, _mm_loadu_si128((const void *)(from + stride)), 1);
    quads = _mm512_inserti32x4(quads, _mm_loadu_si128((const void *)(from + 2 * stride)), 2);
    return (vint)_mm512_inserti32x4(quads, _mm_loadu_si128((const void *)(from + 3 * stride)), 3);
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

INLINE vint permute64(const __m512i table[4], vint index) {
    __m512i low = _mm512_permutex2var_epi32(table[0], (__m512i)index, table[1]);
    __m512i high = _mm512_permutex2var_epi32(table[2], (__m512i)index, table[3]);
    return pick_int(_mm512_test_epi32_mask((__m512i)index, _mm512_set1_epi32(32)), (vint)high, (vint)low);
}

INLINE vint fetch64_int(const void *table, vint index) {
    const int32_t *entries = table;
    const __m512i quarters[4] = {_mm512_loadu_si512(entries), _mm512_loadu_si512(entries + 16),
                                 _mm512_loadu_si512(entries + 32), _mm512_loadu_si512(entries + 48)};
    return permute64(quarters, index);
}

INLINE vint fetch128_int(const void *table, int count, vint index) {
    vint low = fetch64_int(table, index);
    if (count <= 64)
        return low;
    return pick_int(less_int(index, splat_int(64)), low, fetch64_int((const int32_t *)table + 64, index));
}

INLINE vint gather_int(const void *base, vint index) {
    return (vint)_mm512_i32gather_epi32((__m512i)index, base, 4);
}

INLINE void gather_pairs(const void *base, vint index, vint pair[2]) {
    const __m512i evens = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    __m512i low = _mm512_i32gather_epi64(_mm512_castsi512_si256((__m512i)index), base, 4);
    __m512i high = _mm512_i32gather_epi64(_mm512_extracti64x4_epi64((__m512i)index, 1), base, 4);
    pair[0] = (vint)_mm512_permutex2var_epi32(low, evens, high);
    pair[1] = (vint)_mm512_permutex2var_epi32(low, (__m512i)((vint)evens + 1), high);
}

/* Only this set has the registers to hold 8x8 values of an image, and look them up without a gather. */
#define HAS_WINDOWS 1

typedef struct vwindow {
    __m512i row_pairs[4];
} vwindow;

INLINE vwindow load_window(const void *corner, size_t stride) {
    vwindow window;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        const int32_t *row = (const int32_t *)corner + 2 * i * stride;
        window.row_pairs[i] =
            _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_si256((const void *)row)),
                               _mm256_loadu_si256((const void *)(row + stride)), 1);
    }
    return window;
}

/* The index is 8 x row + column. */
INLINE vint fetch_window(const vwindow *window, vint index) {
    return permute64(window->row_pairs, index);
}
