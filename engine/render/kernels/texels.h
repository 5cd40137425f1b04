/* texels.h: bilinear filtering, in 16-bit integers with 256 steps between texels. */
#pragma once
#include "render/kernels/shade.h"

/* A mip level for each lane. */
typedef struct vlevel {
    vint width, height, stride, offset;
} vlevel;

INLINE vlevel level_in_every_lane(int width, int height, int stride, int offset) {
    return (vlevel){splat_int(width), splat_int(height), splat_int(stride), splat_int(offset)};
}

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

INLINE vshort in_both_halves(vint value) {
    return (vshort)(value | value << 16);
}

/* Moves a 16-bit value toward another by 65536ths. */
INLINE vuint mix_words(vshort from, vshort to, vshort share) {
    return (vuint)(from - high_product(from, share) + high_product(to, share));
}

/* Two rows of two texels, given 65536ths across and the second row's share in 256ths. The rows may
 * come in either order, and give the same result. */
INLINE vtexel filter_taps(const vint first[2], const vint second[2], vshort across, vshort share) {
    vshort rest = 256 - share, red_blue[2], alpha_green[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        vshort a = (vshort)first[i], b = (vshort)second[i];
        red_blue[i] = (a & 255) * rest + (b & 255) * share;
        alpha_green[i] = (a >> 8) * rest + (b >> 8) * share;
    }
    return (vtexel){mix_words(red_blue[0], red_blue[1], across),
                    mix_words(alpha_green[0], alpha_green[1], across)};
}

/* From each lane's top left texel. */
INLINE vtexel gather_and_filter(const dio_pixel *texels, vint index, vint stride, vshort across,
                                vshort down) {
    vint upper[4], lower[4];
    gather_quads(texels, index, upper);
    gather_quads(texels, index + stride, lower);
    return filter_taps(upper, lower, across, down);
}

/* In 256ths of a texel from the first one's centre, or whole texels for the nearest filter. */
INLINE vint fixed_coordinate(const sampler *from, vfloat coordinate, vint size) {
    vfloat scale = to_float(size << 8), scaled = coordinate * scale;
    vint fixed = round_int(from->clamps ? min(max(scaled, splat(128)), scale - 128) : scaled);
    return from->filter == DIO_FILTER_NEAREST ? fixed & ~255 : fixed - 128;
}

/* The general way to read a texture, with every lane on its own. */
INLINE vtexel read_anywhere(const sampler *from, const vlevel *level, vuv uv) {
    vint u = fixed_coordinate(from, uv.u, level->width), v = fixed_coordinate(from, uv.v, level->height);
    vint index = index_of(from->texture, level, u >> 8, v >> 8);
    return gather_and_filter(from->texture->texels, index, level->stride, in_both_halves(u & 255) << 8,
                             in_both_halves(v & 255));
}
