/* simd_neon.h: the vector layer in 4 lanes, for 64-bit Arm. See simd.h. */
#pragma once
#include <arm_neon.h>

#include "base/simd/simd_four.h"

INLINE unsigned mask_bits(vmask mask) {
    return vaddvq_u32((uint32x4_t)(mask & (vint){1, 2, 4, 8}));
}

INLINE vint pick_int(vmask mask, vint a, vint b) {
    return vbslq_s32((uint32x4_t)mask, a, b);
}

/* Arm's own minimum and maximum differ from x86's for zeros, and for what is not a number. */
INLINE vfloat min(vfloat a, vfloat b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

INLINE vfloat max(vfloat a, vfloat b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

INLINE vint min_int(vint a, vint b) {
    return vminq_s32(a, b);
}

INLINE vint max_int(vint a, vint b) {
    return vmaxq_s32(a, b);
}

INLINE vint min_uint(vint a, vint b) {
    return (vint)vminq_u32((uint32x4_t)a, (uint32x4_t)b);
}

INLINE vshort min_short(vshort a, vshort b) {
    return vminq_u16(a, b);
}

INLINE vshort max_short(vshort a, vshort b) {
    return vmaxq_u16(a, b);
}

INLINE vfloat root(vfloat value) {
    return vsqrtq_f32(value);
}

/* Out of range it gives INT32_MIN, as x86 does. */
INLINE vint round_int(vfloat value) {
    return vbslq_s32(vcaltq_f32(value, splat(0x1p31f)), vcvtnq_s32_f32(value), splat_int(INT32_MIN));
}

INLINE vshort high_product(vshort a, vshort b) {
    return vuzp2q_u16((uint16x8_t)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                      (uint16x8_t)vmull_high_u16(a, b));
}

INLINE int32x4x2_t signed_products(vsigned a, vsigned b) {
    return (int32x4x2_t){{vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)}};
}

INLINE vshort high_product_signed(vshort a, vshort b) {
    int32x4x2_t products = signed_products((vsigned)a, (vsigned)b);
    return vuzp2q_u16((uint16x8_t)products.val[0], (uint16x8_t)products.val[1]);
}

INLINE vshort rounded_product(vshort a, vshort b) {
    return (vshort)vqrdmulhq_s16((vsigned)a, (vsigned)b);
}

INLINE vint weigh_halves(vshort pairs, vint weights) {
    int32x4x2_t products = signed_products((vsigned)pairs, (vsigned)weights);
    return vpaddq_s32(products.val[0], products.val[1]);
}

INLINE vshort weigh_bytes(vint pairs, vshort weights) {
    vshort first = ((vshort)pairs & 255) * (vshort)((vsigned)(weights << 8) >> 8);
    return vmlaq_u16(first, (vshort)pairs >> 8, (vshort)((vsigned)weights >> 8));
}

INLINE vint shuffle_bytes(vint value, int a, int b, int c, int d) {
    return (vint)vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)(vint){a, b, c, d});
}

INLINE vshort narrow_words(vint a, vint b) {
    return (vshort)vqmovn_high_s32(vqmovn_s32(a), b);
}

INLINE vint narrow_halves(vshort a, vshort b) {
    return (vint)vqmovun_high_s16(vqmovun_s16((vsigned)a), (vsigned)b);
}

#include "base/simd/simd_shuffles.h"

INLINE vint load_bytes(const uint8_t *from) {
    uint32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return (vint)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes))));
}

INLINE void store_int_where(int32_t *to, vmask mask, vint value) {
    store_int(to, pick_int(mask, value, load_int(to)));
}

INLINE vint fetch16_int(const void *table, vint index) {
    return (vint)vqtbl4q_u8(vld1q_u8_x4(table), (uint8x16_t)((vuint)index * 0x04040404 + 0x03020100));
}
