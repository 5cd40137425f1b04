/* slopes.h: a plane's slopes along x and y in one word, as the upper halves of two floats. */
#pragma once
#include "base/simd/simd.h"

INLINE vint packed_slopes(vfloat x, vfloat y) {
    return (vint)((((vuint)x + 0x8000) & 0xffff0000) | ((vuint)y + 0x8000) >> 16);
}

INLINE vfloat slope_x_of(vint slopes) {
    return (vfloat)(slopes & ~0xffff);
}

INLINE vfloat slope_y_of(vint slopes) {
    return (vfloat)((vuint)slopes << 16);
}
