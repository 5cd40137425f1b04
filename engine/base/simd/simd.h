/* simd.h: the vector layer that every kernel is written over.
 *
 * Vectors are as wide as the processor's, and arithmetic on them uses C's own operators. What
 * operators cannot say comes from one small header for each instruction set. Every operation is
 * exact or correctly rounded, so a lane's result never depends on the set:
 *
 *   less, less_int, equal_int   comparisons, giving a vmask; masks combine with & | ~
 *   negative                    the same with 0, for integers
 *   mask_bits, mask_from_bits   a mask as one bit a lane, and back
 *   pick_int(mask, a, b)        a where the mask is set, else b
 *   min, max (_int, _short...)  the float forms return b if either is not a number
 *   root, round_int             square root; nearest integer, ties to even
 *
 *   high_product, _signed       upper halves of 16-bit products
 *   rounded_product             of signed 16-bit values, over 32768
 *   weigh_bytes                 each pair of unsigned bytes, dotted with a pair of signed ones
 *   weigh_halves                the same for signed halves
 *
 *   even_bytes, odd_bytes       that byte of each half, from the two vectors in turn
 *   low_halves, high_halves     that half of each lane, in both its halves
 *   swapped_low_halves          the same, with its two bytes exchanged
 *   interleave_low, _high       the first or last two of every four lanes, from each vector in turn
 *   pack_bytes, pack_halves     four words, or two pairs of signed halves, as bytes held within 0 to 255
 *
 *   load_bytes, load_quads      widened bytes; four values from each of LANES/4 places
 *   fetch16_int, fetch64_int    look-ups in a table of that size
 *   fetch128_int                the same in a table of `count`; may read 48 entries past it
 *   gather_int                  loads from any offsets
 *   store_int_where             a masked store, which may rewrite the other lanes as they were
 *   compress(to, mask, v)       stores the chosen lanes side by side; may write a whole vector
 *   stream, end_streaming       an aligned store that may bypass the cache; a wait for all those */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Code over the eight children of a hierarchy's branch asks for no more lanes than that. */
#if defined(__AVX512F__) && !defined(AT_MOST_EIGHT_LANES)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

#define INLINE static inline __attribute__((always_inline))
#define ALIGNED __attribute__((aligned(64)))

/* Gives a function a name of its own in each instruction set's build. */
#define QUOTED(word) #word
#define SET_PREFIX(set) "dio_" QUOTED(set) "_"
#define KERNEL(name) __asm__(SET_PREFIX(DIO_KERNEL_SET) #name)

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
typedef uint16_t vshort __attribute__((vector_size(4 * LANES)));
typedef int16_t vsigned __attribute__((vector_size(4 * LANES)));

INLINE vfloat splat(float value) {
    return value - (vfloat){0};
}

INLINE vint splat_int(int32_t value) {
    return value + (vint){0};
}

INLINE vshort splat_short(int value) {
    return (uint16_t)value + (vshort){0};
}

INLINE vint load_int(const void *from) {
    vint value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* Through a typed pointer, so that the compiler knows that no pointer or size was overwritten. */
INLINE void store_int(int32_t *to, vint value) {
    typedef vint unaligned __attribute__((aligned(4)));
    *(unaligned *)to = value;
}

INLINE void store(float *to, vfloat value) {
    typedef vfloat unaligned __attribute__((aligned(4)));
    *(unaligned *)to = value;
}

#if LANES == 16
#include "base/simd/simd_avx512.h"
#elif LANES == 8
#include "base/simd/simd_avx2.h"
#elif defined(__aarch64__)
#include "base/simd/simd_neon.h"
#else
#include "base/simd/simd_base.h"
#endif

/* Loops with `lane` as the number of each set bit, lowest first. */
#define EACH_BIT(lane, bits)                                                                         \
    for (unsigned lane##_rest = (bits), lane; lane##_rest && (lane = __builtin_ctz(lane##_rest), 1); \
         lane##_rest &= lane##_rest - 1)

INLINE vint lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_int(numbers);
}

INLINE vmask first_lanes(int count) {
    return less_int(lane_numbers(), splat_int(count));
}

INLINE bool any(vmask mask) {
    return mask_bits(mask) != 0;
}

INLINE bool every(vmask mask) {
    return mask_bits(mask) == (1u << LANES) - 1;
}

/* Where either value is negative, or the limit or more. */
INLINE vmask reaches(vint a, vint b, int limit) {
    return negative(a | b | (limit - 1 - max_int(a, b)));
}

INLINE vfloat load(const float *from) {
    return (vfloat)load_int(from);
}

INLINE vfloat to_float(vint value) {
    return __builtin_convertvector(value, vfloat);
}

INLINE vfloat pick(vmask mask, vfloat a, vfloat b) {
    return (vfloat)pick_int(mask, (vint)a, (vint)b);
}

INLINE vfloat fetch16(const float *table, vint index) {
    return (vfloat)fetch16_int(table, index);
}

INLINE vfloat fetch64(const float *table, vint index) {
    return (vfloat)fetch64_int(table, index);
}

INLINE vfloat gather(const float *base, vint index) {
    return (vfloat)gather_int(base, index);
}

INLINE vfloat absolute(vfloat value) {
    return (vfloat)((vint)value & INT32_MAX);
}

/* Gives `low` for a value that is not a number. */
INLINE vfloat clamp(vfloat value, float low, float high) {
    return min(max(value, splat(low)), splat(high));
}

INLINE vint byte_of(vint word, int byte) {
    return (vint)((vuint)word >> 8 * byte) & 255;
}

/* Four values from each of LANES/4 evenly spaced places. */
INLINE vint load_spaced_quads(const int32_t *first, size_t stride) {
    const int32_t *from[LANES / 4];
#pragma GCC unroll 4
    for (int i = 0; i < LANES / 4; i++)
        from[i] = first + i * stride;
    return load_quads(from);
}

INLINE void store_spaced_quads(float *first, size_t stride, vfloat value) {
#pragma GCC unroll 4
    for (int i = 0; i < LANES / 4; i++)
        memcpy(first + i * stride, (const float *)&value + 4 * i, 4 * sizeof *first);
}

/* Makes the compiler read a vector's lanes back from memory, which is cheaper than extracting them. */
INLINE void spill(int32_t to[LANES], vint value) {
    store_int(to, value);
    __asm__("" : "+m"(*(int32_t(*)[LANES])to));
}

INLINE void prefetch(const void *start, size_t bytes) {
    for (size_t i = 0; i < bytes; i += 64) {
        __builtin_prefetch((const char *)start + i);
        __asm__ volatile(""); /* or gcc sees a loop that does nothing */
    }
}

/* The same for lines about to be written, which other cores may have read. */
INLINE void prefetch_to_write(void *start, size_t bytes) {
    for (size_t i = 0; i < bytes; i += 64) {
        __builtin_prefetch((char *)start + i, 1);
        __asm__ volatile("");
    }
}

INLINE int32_t greatest_lane(vint value) {
    int32_t lanes[LANES], greatest = INT32_MIN;
    store_int(lanes, value);
    for (int lane = 0; lane < LANES; lane++)
        greatest = lanes[lane] > greatest ? lanes[lane] : greatest;
    return greatest;
}

/* The four values from each lane's offset on. Plain loads and a transpose beat gather instructions. */
INLINE void gather_quads(const void *base, vint index, vint values[4]) {
    int32_t offsets[LANES];
    vint rows[4];
    spill(offsets, index);
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        const int32_t *from[LANES / 4];
#pragma GCC unroll 4
        for (int i = 0; i < LANES / 4; i++)
            from[i] = (const int32_t *)base + offsets[4 * i + row];
        rows[row] = load_quads(from);
    }
    vint low_even = interleave_low(rows[0], rows[2]), low_odd = interleave_low(rows[1], rows[3]);
    vint high_even = interleave_high(rows[0], rows[2]), high_odd = interleave_high(rows[1], rows[3]);
    values[0] = interleave_low(low_even, low_odd);
    values[1] = interleave_high(low_even, low_odd);
    values[2] = interleave_low(high_even, high_odd);
    values[3] = interleave_high(high_even, high_odd);
}

/* Lane by lane, so that the last of several with one offset remains. */
INLINE void scatter(int32_t *base, vint index, vint values) {
    int32_t offsets[LANES], words[LANES];
    spill(offsets, index);
    spill(words, values);
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++)
        base[offsets[lane]] = words[lane];
}
