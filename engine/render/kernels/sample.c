/* Reading textures. A mip level is chosen once for each block, and filtering is in 16-bit integers
 * with 256 steps between texels. */
#include "render/kernels/shade.h"

/* A mip level for each lane. */
typedef struct vlevel {
    vint width, height, stride, offset;
} vlevel;

/* What a filter does to a coordinate, which is counted in 256ths of a texel. */
typedef struct reading {
    bool clamps, is_power_of_two;
    int32_t from_centre, precision;
} reading;

static reading reading_of(const dio_texture *texture, bool clamps, dio_filter filter) {
    int width = texture->levels[0].width, height = texture->levels[0].height;
    bool is_nearest = filter == DIO_FILTER_NEAREST;
    return (reading){clamps, !(width & (width - 1)) && !(height & (height - 1)), is_nearest ? 0 : 128,
                     is_nearest ? ~255 : ~0};
}

/* `scale` is 256 times the level's size. */
INLINE vint fixed_coordinate(vfloat coordinate, vfloat scale, bool clamps) {
    vfloat scaled = coordinate * scale;
    return round_int(clamps ? min(max(scaled, splat(128)), scale - 128) : scaled);
}

INLINE vint wrapped(vint texel, vint size, const reading *how) {
    if (how->clamps)
        return texel;
    if (how->is_power_of_two)
        return texel & (size - 1);
    vint rest = texel - round_int(to_float(texel) / to_float(size)) * size;
    return min_uint(min_uint(rest, rest + size), size - 1);
}

/* Moves a 16-bit value toward another by 65536ths. */
INLINE vuint mix_words(vshort from, vshort to, vshort share) {
    return (vuint)(from - high_product(from, share) + high_product(to, share));
}

/* Two rows of two texels. The rows may come in either order, and give the same result. */
INLINE vtexel filter_taps(const vint first[2], const vint second[2], vint across, vint second_share) {
    vshort share = (vshort)(second_share | second_share << 16), rest = 256 - share, red_blue[2],
           alpha_green[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        vshort a = (vshort)first[i], b = (vshort)second[i];
        red_blue[i] = (a & 255) * rest + (b & 255) * share;
        alpha_green[i] = (a >> 8) * rest + (b >> 8) * share;
    }
    vshort rightward = (vshort)((across << 8 & 0xff00) | across << 24);
    return (vtexel){mix_words(red_blue[0], red_blue[1], rightward),
                    mix_words(alpha_green[0], alpha_green[1], rightward)};
}

INLINE vtexel gather_texels(const dio_texture *texture, const vlevel *level, const reading *how, vuv uv) {
    vint u = (fixed_coordinate(uv.u, to_float(level->width << 8), how->clamps) - how->from_centre) &
             how->precision;
    vint v = (fixed_coordinate(uv.v, to_float(level->height << 8), how->clamps) - how->from_centre) &
             how->precision;
    vint index = level->offset + wrapped(v >> 8, level->height, how) * level->stride +
                 wrapped(u >> 8, level->width, how);
    vint upper[4], lower[4];
    gather_quads(texture->texels, index, upper);
    gather_quads(texture->texels, index + level->stride, lower);
    return filter_taps(upper, lower, u, v & 255);
}

INLINE vlevel levels_of(const dio_texture *texture, vint number) {
    const dio_texture_level *table = texture->levels;
    vint entry = min_int(number, splat_int(texture->level_count - 1)) * 4;
    return (vlevel){fetch64_int(table, entry), fetch64_int(table, entry + 1), fetch64_int(table, entry + 2),
                    fetch64_int(table, entry + 3)};
}

INLINE vlevel level_in_lane(const vlevel *levels, int lane) {
    return (vlevel){splat_int(levels->width[lane]), splat_int(levels->height[lane]),
                    splat_int(levels->stride[lane]), splat_int(levels->offset[lane])};
}

INLINE void gather_span(const dio_texture *texture, const vlevel *levels, int lane, const reading *how,
                        const vuv *uv, vtexel *texel) {
    vlevel level = level_in_lane(levels, lane);
    *texel = gather_texels(texture, &level, how, *uv);
}

#ifdef HAS_WINDOWS
/* At the right mip level a span nearly always reads from the 8x8 texels around its centre. Those are
 * loaded as even rows and odd rows, since every pixel needs two texels from one of each. */
INLINE void read_windows(bool clamps, const dio_texture *texture, const vlevel *levels, const reading *how,
                         vuv centres, int count, const vuv *uvs, vtexel *texels) {
    vfloat across = to_float(levels->width << 8), down = to_float(levels->height << 8);
    vint left = ((fixed_coordinate(centres.u, across, clamps) - how->from_centre) >> 8) - 3;
    vint top = ((fixed_coordinate(centres.v, down, clamps) - how->from_centre) >> 8) - 3;
    if (clamps) {
        left = max_int(left, splat_int(0));
        top = max_int(top, splat_int(0));
    }
    vint corners = levels->offset + wrapped(top, levels->height, how) * levels->stride +
                   wrapped(left, levels->width, how);
    vint first_u = (left << 8) + how->from_centre, first_v = (top << 8) + how->from_centre,
         precision = splat_int(how->precision);
    const dio_pixel *all = texture->texels;
    unsigned missed = 0;
    for (int i = 0; i < count; i++) {
        vint u = (fixed_coordinate(uvs[i].u, splat(across[i]), clamps) - first_u[i]) & precision;
        vint v = (fixed_coordinate(uvs[i].v, splat(down[i]), clamps) - first_v[i]) & precision;
        missed |= (unsigned)any(reaches(u, v, 7 * 256)) << i;
        size_t stride = levels->stride[i];
        vwindow even = load_window(all + corners[i], 2 * stride),
                odd = load_window(all + corners[i] + stride, 2 * stride);
        vint column = u >> 8, in_even = column | ((v + 256) >> 6 & 24), in_odd = column | (v >> 6 & 24),
             in_pair = v & 511;
        const vint from_even[2] = {fetch_window(even, in_even), fetch_window(even, in_even + 1)};
        const vint from_odd[2] = {fetch_window(odd, in_odd), fetch_window(odd, in_odd + 1)};
        texels[i] = filter_taps(from_even, from_odd, u, min_int(in_pair, 512 - in_pair));
    }
    EACH_BIT (i, missed)
        gather_span(texture, levels, (int)i, how, &uvs[i], &texels[i]);
}
#endif

/* Where a vector of spots' blocks lie in a texture. */
typedef struct footprints {
    vuv centres;
    vfloat texels_squared; /* to a pixel, along the screen's x or y, whichever is more; at least 1 */
} footprints;

INLINE vuv transformed(const sampler *from, vuv uv, float is_point) {
    vtriple given = {uv.u, uv.v, splat(is_point)};
    return from->transform
               ? (vuv){dot3(splat3(from->transform[0]), given), dot3(splat3(from->transform[1]), given)}
               : uv;
}

INLINE footprints footprints_of(const batch *b, const sampler *from, vint spots) {
    pixels p = pixels_at(b, spots & ~0x303);
    p.x += 1.5f;
    p.y += 1.5f;
    const plane *q = &b->planes[from->q], *u = &b->planes[from->uv], *v = u + 1;
    vfloat q_here = plane_at(&p, q);
    /* The centre may be outside the triangle, even past its horizon. */
    if (from->q == PLANE_Q)
        q_here = max(q_here,
                     min(min(of_triangle(&p, b->q[0]), of_triangle(&p, b->q[1])), of_triangle(&p, b->q[2])));
    vfloat over_q = 1 / q_here, longest = splat(1);
    vuv at = {plane_at(&p, u) * over_q, plane_at(&p, v) * over_q};
    for (int row = PER_X; row <= PER_Y && !from->has_one_level; row++) {
        vfloat q_step = of_triangle(&p, q->rows[row]);
        vuv step = transformed(from,
                               (vuv){of_triangle(&p, u->rows[row]) - at.u * q_step,
                                     of_triangle(&p, v->rows[row]) - at.v * q_step},
                               0);
        vfloat across = step.u * (over_q * (float)from->texture->levels[0].width),
               down = step.v * (over_q * (float)from->texture->levels[0].height);
        longest = max(across * across + down * down, longest);
    }
    return (footprints){transformed(from, at, 1), min(longest, splat(0x1p40f))};
}

/* Reads one vector of fragments, or `count` spans that have a lane of `numbers` each. */
static void read_level(const chunk *c, const sampler *from, const footprints *f, vint numbers, int count,
                       const vuv *uvs, vtexel *texels) {
    const dio_texture *texture = from->texture;
    reading how = reading_of(texture, from->clamps, from->filter);
    vlevel levels = levels_of(texture, numbers);
    if (c->scattered) {
        *texels = gather_texels(texture, &levels, &how, *uvs);
        return;
    }
#ifdef HAS_WINDOWS
    if (how.clamps)
        read_windows(true, texture, &levels, &how, f->centres, count, uvs, texels);
    else
        read_windows(false, texture, &levels, &how, f->centres, count, uvs, texels);
#else
    for (int i = 0; i < count; i++)
        gather_span(texture, &levels, i, &how, &uvs[i], &texels[i]);
#endif
}

static void mix_in_next_level(const chunk *c, const sampler *from, const footprints *f, vint numbers,
                              int count, const vuv *uvs, vtexel *texels) {
    vtexel next[LANES];
    read_level(c, from, f, numbers + 1, count, uvs, next);
    vint shares =
        round_int(clamp(logarithm2(f->texels_squared) * 0.5f - to_float(numbers), 0, 1) * 65535) * 0x10001;
    for (int i = 0; i < count; i++) {
        vshort share = (vshort)(c->scattered ? shares : splat_int(shares[i]));
        texels[i] = (vtexel){mix_words((vshort)texels[i].red_blue, (vshort)next[i].red_blue, share),
                             mix_words((vshort)texels[i].alpha_green, (vshort)next[i].alpha_green, share)};
    }
}

void sample_chunk(const chunk *c, const sampler *from, const vuv uvs[CHUNK], vtexel texels[CHUNK]) {
    bool is_trilinear = from->filter == DIO_FILTER_TRILINEAR;
    for (int first = 0; first < c->spot_count; first += LANES) {
        footprints f =
            footprints_of(c->batches[c->scattered ? first / LANES : 0], from, load_int(c->spots + first));
        /* Half a float's exponent is the logarithm of its root, rounded down. */
        vint numbers = (((vint)f.texels_squared >> 23) - 127 + !is_trilinear) >> 1;
        int at = c->scattered ? first / LANES : first,
            count = c->scattered ? 1 : DIO_MIN(c->count - first, LANES);
        read_level(c, from, &f, numbers, count, uvs + at, texels + at);
        if (is_trilinear)
            mix_in_next_level(c, from, &f, numbers, count, uvs + at, texels + at);
    }
}

vtexel sample_directly(const dio_texture *texture, int level, bool clamps, vfloat u, vfloat v) {
    const dio_texture_level *chosen = &texture->levels[level];
    vlevel same = {splat_int(chosen->width), splat_int(chosen->height), splat_int(chosen->stride),
                   splat_int(chosen->offset)};
    reading how = reading_of(texture, clamps, DIO_FILTER_BILINEAR);
    return gather_texels(texture, &same, &how, (vuv){u, v});
}
