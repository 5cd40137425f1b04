/* texels.h: bilinear filtering in 16-bit integers, with 128 steps across a texel and 256 down. */
#pragma once
#include "render/kernels/shade/sample.h"

/* A mip level for each lane. */
typedef struct vlevel {
    vint width, height, stride, offset;
} vlevel;

INLINE vint wrapped(vint texel, vint size, const dio_texture *texture) {
    int width = texture->levels[0].width, height = texture->levels[0].height;
    if (!(width & (width - 1)) && !(height & (height - 1)))
        return texel & (size - 1);
    vint rest = texel - round_int(to_float(texel) / to_float(size)) * size;
    return min_uint(min_uint(rest, rest + size), size - 1);
}

INLINE vint index_of(const dio_texture *texture, const vlevel *level, vint column, vint row) {
    return level->offset + wrapped(row, level->height, texture) * level->stride +
           wrapped(column, level->width, texture);
}

/* Two neighbouring texels with like channels side by side. */
typedef struct texel_pair {
    vint red_blue, alpha_green;
} texel_pair;

INLINE texel_pair pair_up(vint left, vint right) {
    return (texel_pair){even_bytes(left, right), odd_bytes(left, right)};
}

/* A place is a pair of coordinates in texels, u in the low half and v in the high, each with this
 * many bits of fraction. */
enum { PLACE_BITS = 12 };

/* The bits of a place's fractions that count, once moved to the top of their halves. */
INLINE vshort precision_of(const sampler *from) {
    return (vshort)splat_int(from->filter == DIO_FILTER_NEAREST ? 0 : 0x7f807f00);
}

/* Weights are negative, since a signed number reaches a whole unit only on that side. */
typedef struct weights {
    vshort across; /* the left texel's in the low byte */
    vshort first_row;
} weights;

/* A fraction with its sign bit set is its own complement, negated. For the pair across, 0x8080 + f
 * times -255 has that in its low byte and -f in its high one. */
INLINE weights weights_at(vuint places, vshort precision) {
    vshort complements = ((vshort)places << 3 & precision) | (vshort)splat_int((int32_t)0x80008080);
    return (weights){swapped_low_halves(complements) * (uint16_t)-255, high_halves(complements)};
}

/* The rows may be exchanged, with their weights, and give the same result. */
INLINE vtexel filter_rows(texel_pair first, texel_pair second, weights by) {
    vshort second_row = 0x8000 - by.first_row;
    return (vtexel){
        high_product_signed(weigh_bytes(first.red_blue, by.across), by.first_row) +
            high_product_signed(weigh_bytes(second.red_blue, by.across), second_row),
        high_product_signed(weigh_bytes(first.alpha_green, by.across), by.first_row) +
            high_product_signed(weigh_bytes(second.alpha_green, by.across), second_row),
    };
}

/* From each lane's top left texel. */
INLINE vtexel gather_and_filter(const dio_pixel *texels, vint index, vint stride, weights by) {
    vint upper[4], lower[4];
    gather_quads(texels, index, upper);
    gather_quads(texels, index + stride, lower);
    return filter_rows(pair_up(upper[0], upper[1]), pair_up(lower[0], lower[1]), by);
}

/* Every pixel needs two texels from an even row and two from an odd one, so a window too large for one
 * look-up is split that way. These are the weights with the even row first. */
INLINE weights by_parity(weights by, vuint places) {
    by.first_row =
        (vshort)pick_int(negative((vint)places << 3), (vint)(0x8000 - by.first_row), (vint)by.first_row);
    return by;
}

#if LANES > 4
/* Where the places' top left texels are in a table that holds every row, or every other. */
INLINE vint index_in_rows(vuint places, int row_length, int row_step) {
    vshort whole = (vshort)places >> PLACE_BITS & (vshort)splat_int(-row_step * 0x10000 | 0xffff);
    return weigh_halves(whole, splat_int(row_length / row_step << 16 | 1));
}

/* Looks up as many rows of four texels as a vector holds, pairing them up before they are spread out. */
INLINE texel_pair fetch_pair(const dio_pixel *first, size_t stride, vint index) {
    vint rows = load_spaced_quads((const int32_t *)first, stride);
    return (texel_pair){permute(even_bytes_with_next(rows), index),
                        permute(odd_bytes_with_next(rows), index)};
}
#endif

/* Reads places that are under 7 on both axes. */
INLINE vtexel read_window(const dio_pixel *corner, size_t stride, vuint places, weights by) {
#ifdef HAS_WINDOWS
    vwindow even = load_window(corner, 2 * stride), odd = load_window(corner + stride, 2 * stride);
    vint in_odd = index_in_rows(places, 8, 2),
         in_even = pick_int(negative((vint)places << 3), in_odd + 8, in_odd);
    return filter_rows(pair_up(fetch_window(even, in_even), fetch_window(even, in_even + 1)),
                       pair_up(fetch_window(odd, in_odd), fetch_window(odd, in_odd + 1)),
                       by_parity(by, places));
#else
    vint strides = splat_int((int32_t)stride);
    return gather_and_filter(corner, (vint)(places >> 28) * strides + ((vint)places >> PLACE_BITS & 7),
                             strides, by);
#endif
}

#if LANES == 8
/* From a row of eight texels, or from the next for places that are at least `from_row` down. */
INLINE texel_pair fetch_either(const dio_pixel *first, size_t stride, vuint places, int from_row) {
    vint column = (vint)places >> PLACE_BITS, one = load_int(first), other = load_int(first + stride);
    vmask is_first = less_int((vint)places, splat_int(from_row << (16 + PLACE_BITS)));
    return pair_up(pick_int(is_first, permute(one, column), permute(other, column)),
                   pick_int(is_first, permute(one, column + 1), permute(other, column + 1)));
}
#endif

/* The same for places under 3 down, as on a wall seen from the side. */
INLINE vtexel read_low_window(const dio_pixel *corner, size_t stride, vuint places, weights by) {
#ifdef HAS_WINDOWS
    vwindow rows = load_window(corner, stride);
    vint at = index_in_rows(places, 8, 1);
    return filter_rows(pair_up(fetch_window(rows, at), fetch_window(rows, at + 1)),
                       pair_up(fetch_window(rows, at + 8), fetch_window(rows, at + 9)), by);
#elif LANES == 8
    return filter_rows(fetch_either(corner, 2 * stride, places, 1),
                       fetch_either(corner + stride, 2 * stride, places, 2), by_parity(by, places));
#else
    return read_window(corner, stride, places, by);
#endif
}

/* The same for places under 3, as most are when a texture is magnified. */
INLINE vtexel read_small_window(const dio_pixel *corner, size_t stride, vuint places, weights by) {
#if LANES == 16
    vint upper = index_in_rows(places, 4, 1);
    return filter_rows(fetch_pair(corner, stride, upper), fetch_pair(corner, stride, upper + 4), by);
#elif LANES == 8
    vint in_odd = index_in_rows(places, 4, 2), in_even = in_odd + (vint)(places >> 26 & 4);
    return filter_rows(fetch_pair(corner, 2 * stride, in_even),
                       fetch_pair(corner + stride, 2 * stride, in_odd), by_parity(by, places));
#else
    return read_window(corner, stride, places, by);
#endif
}

/* In 256ths of a texel from the first one's centre, or whole texels for the nearest filter. */
INLINE vint fixed_coordinate(const sampler *from, int axis, vfloat coordinate, vint size) {
    if (from->wrap[axis] == DIO_WRAP_MIRROR)
        coordinate = absolute(coordinate - 2 * to_float(round_int(coordinate * 0.5f)));
    vfloat scale = to_float(size << 8), scaled = coordinate * scale;
    vint fixed =
        round_int(from->wrap[axis] != DIO_WRAP_REPEAT ? min(max(scaled, splat(128)), scale - 128) : scaled);
    return from->filter == DIO_FILTER_NEAREST ? fixed & ~255 : fixed - 128;
}

/* The general way to read a texture, with every lane on its own. */
INLINE vtexel read_anywhere(const sampler *from, const vlevel *level, vint u, vint v) {
    vint index = index_of(from->texture, level, u >> 8, v >> 8);
    return gather_and_filter(from->texture->texels, index, level->stride,
                             weights_at((vuint)paired(u << 4, v << 4), precision_of(from)));
}
