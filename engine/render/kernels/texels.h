/* texels.h: bilinear filtering in 16-bit integers, with 128 steps across a texel and 256 down. */
#pragma once
#include "render/kernels/shade.h"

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
    vshort a = (vshort)left, b = (vshort)right;
    return (texel_pair){(vint)((a & 255) | b << 8), (vint)(a >> 8 | (b & 0xff00))};
}

/* A place is a pair of coordinates in texels, u in the low half and v in the high, each with this
 * many bits of fraction. */
enum { PLACE_BITS = 12 };

/* Weights are negative, since a signed number reaches a whole unit only on that side. */
typedef struct weights {
    vshort across; /* the left texel's in the low byte */
    vshort second_row;
} weights;

INLINE weights weights_at(vuint places) {
    vshort fractions = ((vshort)places << 3) & (vshort)splat_int(0x7f807f00),
           rightward = low_halves(fractions);
    return (weights){128 + (rightward >> 8) - rightward, -high_halves(fractions)};
}

/* The rows may be exchanged, with their weights, and give the same result. */
INLINE vtexel filter_rows(texel_pair first, texel_pair second, weights by) {
    vshort first_row = 0x8000 - by.second_row;
    return (vtexel){
        (vuint)(high_product_signed(weigh_bytes(first.red_blue, by.across), first_row) +
                high_product_signed(weigh_bytes(second.red_blue, by.across), by.second_row)),
        (vuint)(high_product_signed(weigh_bytes(first.alpha_green, by.across), first_row) +
                high_product_signed(weigh_bytes(second.alpha_green, by.across), by.second_row)),
    };
}

/* From each lane's top left texel; only the fractions of the places are used. */
INLINE vtexel gather_and_filter(const dio_pixel *texels, vint index, vint stride, vuint places) {
    vint upper[4], lower[4];
    gather_quads(texels, index, upper);
    gather_quads(texels, index + stride, lower);
    return filter_rows(pair_up(upper[0], upper[1]), pair_up(lower[0], lower[1]), weights_at(places));
}

/* Every pixel needs two texels from an even row and two from an odd one, so a window too large for one
 * look-up is split that way. These are the weights with the odd row second. */
INLINE weights weights_by_parity(vuint places) {
    weights by = weights_at(places);
    by.second_row =
        (vshort)pick_int(negative((vint)places << 3), (vint)(0x8000 - by.second_row), (vint)by.second_row);
    return by;
}

/* Reads places that are under 7 on both axes. */
INLINE vtexel read_window(const dio_pixel *corner, size_t stride, vuint places) {
    vint column = (vint)places >> PLACE_BITS & 7;
#ifdef HAS_WINDOWS
    vwindow even = load_window(corner, 2 * stride), odd = load_window(corner + stride, 2 * stride);
    vint in_even = column | (vint)((places + (1u << 28)) >> 26 & 24),
         in_odd = column | (vint)(places >> 26 & 24);
    return filter_rows(pair_up(fetch_window(even, in_even), fetch_window(even, in_even + 1)),
                       pair_up(fetch_window(odd, in_odd), fetch_window(odd, in_odd + 1)),
                       weights_by_parity(places));
#else
    vint strides = splat_int((int32_t)stride);
    return gather_and_filter(corner, (vint)(places >> 28) * strides + column, strides, places);
#endif
}

#if LANES > 4
/* Looks up as many rows of four texels as a vector holds, pairing them up before they are spread out. */
INLINE texel_pair fetch_pair(const dio_pixel *first, size_t stride, vint index) {
    vint rows = load_spaced_quads((const int32_t *)first, stride);
    texel_pair all = pair_up(rows, next_lanes(rows));
    return (texel_pair){permute(all.red_blue, index), permute(all.alpha_green, index)};
}
#endif

/* The same for places under 3, as most are when a texture is magnified. */
INLINE vtexel read_small_window(const dio_pixel *corner, size_t stride, vuint places) {
#if LANES == 16
    vint upper = (vint)((places >> PLACE_BITS & 3) | (places >> 26 & ~3u));
    return filter_rows(fetch_pair(corner, stride, upper), fetch_pair(corner, stride, upper + 4),
                       weights_at(places));
#elif LANES == 8
    vuint column = places >> PLACE_BITS & 3;
    return filter_rows(fetch_pair(corner, 2 * stride, (vint)(column | ((places + (1u << 28)) >> 27 & 4))),
                       fetch_pair(corner + stride, 2 * stride, (vint)(column | (places >> 27 & 4))),
                       weights_by_parity(places));
#else
    return read_window(corner, stride, places);
#endif
}

INLINE vint paired(vint low, vint high) {
    return (low & 0xffff) | high << 16;
}

/* In 256ths of a texel from the first one's centre, or whole texels for the nearest filter. */
INLINE vint fixed_coordinate(const sampler *from, vfloat coordinate, vint size) {
    vfloat scale = to_float(size << 8), scaled = coordinate * scale;
    vint fixed = round_int(from->clamps ? min(max(scaled, splat(128)), scale - 128) : scaled);
    return from->filter == DIO_FILTER_NEAREST ? fixed & ~255 : fixed - 128;
}

/* The general way to read a texture, with every lane on its own. */
INLINE vtexel read_anywhere(const sampler *from, const vlevel *level, vint u, vint v) {
    vint index = index_of(from->texture, level, u >> 8, v >> 8);
    return gather_and_filter(from->texture->texels, index, level->stride, (vuint)paired(u << 4, v << 4));
}
