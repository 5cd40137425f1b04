/* simd_four.h: the part of the vector layer that the sets of 4 lanes share. See simd.h. */
#pragma once

#include "base/simd/simd_masks.h"

INLINE vmask mask_from_bits(unsigned bits) {
    const vint each = {1, 2, 4, 8};
    return (each & (int32_t)bits) == each;
}

INLINE vmask negative(vint value) {
    return less_int(value, splat_int(0));
}

INLINE vint load_quads(const int32_t *const from[LANES / 4]) {
    return load_int(from[0]);
}

INLINE int compress(int32_t *to, vmask mask, vint value) {
    int count = 0;
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        to[count] = value[i];
        count -= mask[i];
    }
    return count;
}

INLINE void stream(void *to, vint value) {
    memcpy(to, &value, sizeof value);
}

INLINE void end_streaming(void) {}

INLINE vint gather_int(const void *base, vint index) {
    typedef int32_t word __attribute__((may_alias));
    const word *words = base;
    return (vint){words[index[0]], words[index[1]], words[index[2]], words[index[3]]};
}

INLINE vint fetch64_int(const void *table, vint index) {
    return gather_int(table, index);
}

INLINE vint fetch128_int(const void *table, int count, vint index) {
    return gather_int(table, index);
}

INLINE vint interleave_low(vint a, vint b) {
    return (vint){a[0], b[0], a[1], b[1]};
}

INLINE vint interleave_high(vint a, vint b) {
    return (vint){a[2], b[2], a[3], b[3]};
}
