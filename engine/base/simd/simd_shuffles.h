/* simd_shuffles.h: the part of the vector layer for sets that can shuffle bytes. See simd.h.
 *
 * A pattern is four words that name the source of each of sixteen bytes, and repeats along the vector. */
#pragma once

INLINE vshort low_halves(vshort value) {
    return (vshort)shuffle_bytes((vint)value, 0x01000100, 0x05040504, 0x09080908, 0x0d0c0d0c);
}

INLINE vshort high_halves(vshort value) {
    return (vshort)shuffle_bytes((vint)value, 0x03020302, 0x07060706, 0x0b0a0b0a, 0x0f0e0f0e);
}

INLINE vshort swapped_low_halves(vshort value) {
    return (vshort)shuffle_bytes((vint)value, 0x00010001, 0x04050405, 0x08090809, 0x0c0d0c0d);
}

INLINE vint pack_bytes(vint lowest, vint second, vint third, vint highest) {
    return shuffle_bytes(narrow_halves(narrow_words(lowest, second), narrow_words(third, highest)),
                         0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703);
}

INLINE vint pack_halves(vshort even, vshort odd) {
    return shuffle_bytes(narrow_halves(even, odd), 0x09010800, 0x0b030a02, 0x0d050c04, 0x0f070e06);
}

/* These two are even_bytes and odd_bytes of each lane and the next, for three of every four lanes. */
INLINE vint even_bytes_with_next(vint value) {
    return shuffle_bytes(value, 0x06020400, 0x0a060804, 0x0e0a0c08, 0);
}

INLINE vint odd_bytes_with_next(vint value) {
    return shuffle_bytes(value, 0x07030501, 0x0b070905, 0x0f0b0d09, 0);
}
