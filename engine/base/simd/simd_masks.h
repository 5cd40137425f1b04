/* simd_masks.h: the part of the vector layer for sets whose masks are ordinary vectors. See simd.h. */
#pragma once

typedef vint vmask;

INLINE vmask less(vfloat a, vfloat b) {
    return a < b;
}

INLINE vmask less_int(vint a, vint b) {
    return a < b;
}

INLINE vmask equal_int(vint a, vint b) {
    return a == b;
}

INLINE vint even_bytes(vint a, vint b) {
    return (vint)(((vshort)a & 255) | (vshort)b << 8);
}

INLINE vint odd_bytes(vint a, vint b) {
    return (vint)((vshort)a >> 8 | ((vshort)b & 0xff00));
}
