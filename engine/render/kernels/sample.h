/* sample.h: reading textures.
 *
 * A mip level is chosen once for each block, for a vector of queued spots at a time, before any of
 * them is shaded. Filtering is in 16-bit integers with 256 steps between texels. */
#pragma once
#include "render/kernels/depth.h"

/* The value of a channel at full brightness: 255, with eight bits of fraction. */
#define TEXEL_ONE 65280.0f

typedef struct vtexel {
    vtriple colour;
    vfloat alpha;
} vtexel;

typedef struct vlevel {
    vint width, height, stride, offset;
} vlevel;

/* Where in a texture each of a vector of spots will read. */
typedef struct footprint {
    const dio_texture *texture;
    bool clamps;
    dio_filter filter;
    struct footprint_level {
        vlevel level;
        vint left, top; /* of the 8x8 texels that a span should stay within */
    } levels[2];
    vfloat second_share; /* for trilinear filtering */
} footprint;

/* Texture coordinates at the centres of blocks, and their change from pixel to pixel. */
typedef struct block_uvs {
    vfloat at[2], per_x[2], per_y[2];
} block_uvs;

INLINE block_uvs uvs_of_blocks(const batch *b, vint spots, plane_name uv, plane_name q_name) {
    pixels p = scattered_pixels(b, spots & ~0x303);
    move_to(&p, b, p.column + 1.5f, p.row + 1.5f);
    const plane *q = &b->planes[q_name];
    vfloat q_here = plane_at(&p, q);
    /* The centre may be outside the triangle, even past its horizon. */
    if (q_name == PLANE_Q)
        q_here = max(q_here,
                     min(min(of_triangle(&p, b->q[0]), of_triangle(&p, b->q[1])), of_triangle(&p, b->q[2])));
    vfloat distance = 1 / q_here;
    block_uvs uvs;
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        const plane *over_distance = &b->planes[uv + axis];
        uvs.at[axis] = plane_at(&p, over_distance) * distance;
        uvs.per_x[axis] =
            (of_triangle(&p, over_distance->rows[PER_X]) - uvs.at[axis] * of_triangle(&p, q->rows[PER_X])) *
            distance;
        uvs.per_y[axis] =
            (of_triangle(&p, over_distance->rows[PER_Y]) - uvs.at[axis] * of_triangle(&p, q->rows[PER_Y])) *
            distance;
    }
    return uvs;
}

/* A coordinate in 256ths of a texel from the first texel's centre (or edge), brought inside the level. */
INLINE vint texel_coordinate(vfloat coordinate, vint size, bool clamps, int32_t from_centre) {
    vint span = size << 8;
    if (clamps)
        return min_int(
            max_int(round_int(clamp(coordinate, 0, 1) * to_float(span)) - from_centre, splat_int(0)),
            span - 256);
    vint fixed = round_int(remainder_of(coordinate) * to_float(span)) - from_centre;
    return min_uint(min_uint(fixed, fixed + span), span - 1);
}

INLINE vint window_start(vfloat centre, vint size, bool clamps) {
    vint start = (texel_coordinate(centre, size, clamps, 128) >> 8) - 3;
    return max_int(clamps ? start : min_uint(start, start + size), splat_int(0));
}

INLINE void choose_level(footprint *f, int which, vint number, const block_uvs *uvs, bool has_windows) {
    const dio_texture_level *table = f->texture->levels;
    vint entry = min_int(max_int(number, splat_int(0)), splat_int(f->texture->level_count - 1)) * 4;
    vlevel level = {fetch64_int(table, entry), fetch64_int(table, entry + 1), fetch64_int(table, entry + 2),
                    fetch64_int(table, entry + 3)};
    f->levels[which].level = level;
    if (has_windows) {
        f->levels[which].left = window_start(uvs->at[0], level.width, f->clamps);
        f->levels[which].top = window_start(uvs->at[1], level.height, f->clamps);
    }
}

/* The level is log2 of the longer screen derivative, in texels; always 0 if not `mipmapped`. */
INLINE void find_footprint(footprint *f, const dio_texture *texture, bool clamps, dio_filter filter,
                           bool mipmapped, const block_uvs *uvs, bool scattered) {
    f->texture = texture;
    f->clamps = clamps;
    f->filter = filter;
    float width = (float)texture->levels[0].width, height = (float)texture->levels[0].height;
    vfloat ux = uvs->per_x[0] * width, vx = uvs->per_x[1] * height, uy = uvs->per_y[0] * width,
           vy = uvs->per_y[1] * height;
    vfloat squared = mipmapped ? clamp(max(ux * ux + vx * vx, uy * uy + vy * vy), 1, 0x1p40f) : splat(1);
    vint exponent = ((vint)squared >> 23) - 127;
    bool has_windows = LANES == BLOCK_PIXELS && !scattered;
    choose_level(f, 0, (exponent + (filter != DIO_FILTER_TRILINEAR)) >> 1, uvs, has_windows);
    if (filter == DIO_FILTER_TRILINEAR) {
        choose_level(f, 1, (exponent >> 1) + 1, uvs, has_windows);
        f->second_share = logarithm2(squared) * 0.5f - to_float(exponent >> 1);
    }
}

/* Two texels mixed by 256ths, as red and blue in one vector and alpha and green in another. */
INLINE void mix_across(vint left, vint right, vshort share, vshort mixed[2]) {
    vshort a = (vshort)left, b = (vshort)right;
    mixed[0] = (a << 8) + ((b & 255) - (a & 255)) * share;
    mixed[1] = (a & 0xff00) + ((b >> 8) - (a >> 8)) * share;
}

/* `taps` are the top left, top right, bottom left and bottom right texels. */
INLINE vtexel filter_taps(const vint taps[4], vint u, vint v) {
    vint across = u & 255, down = v & 255;
    vshort across_share = (vshort)(across | across << 16), down_share = (vshort)(down << 8 | down << 24),
           top[2], bottom[2];
    mix_across(taps[0], taps[1], across_share, top);
    mix_across(taps[2], taps[3], across_share, bottom);
    vuint red_blue = (vuint)(top[0] - high_product(top[0], down_share) + high_product(bottom[0], down_share));
    vuint alpha_green =
        (vuint)(top[1] - high_product(top[1], down_share) + high_product(bottom[1], down_share));
    return (vtexel){{to_float((vint)(red_blue >> 16)), to_float((vint)(alpha_green & 0xffff)),
                     to_float((vint)(red_blue & 0xffff))},
                    to_float((vint)(alpha_green >> 16))};
}

INLINE void gather_taps(const dio_texture *texture, const vlevel *level, vint u, vint v, vint taps[4]) {
    vint index = level->offset + (v >> 8) * level->stride + (u >> 8);
    gather_pairs(texture->texels, index, taps);
    gather_pairs(texture->texels, index + level->stride, taps + 2);
}

/* Reads the texels from registers if the span's all lie within its window. */
INLINE bool window_taps(const dio_texture *texture, const struct footprint_level *at, int spot,
                        const vlevel *level, vint u, vint v, vint taps[4]) {
#ifdef HAS_WINDOWS
    int left = at->left[spot], top = at->top[spot], stride = at->level.stride[spot];
    vint column = (u >> 8) - left, row = (v >> 8) - top;
    column = min_uint(column, column + level->width);
    row = min_uint(row, row + level->height);
    if (any(less_int(splat_int(6), max_int(column, row))))
        return false;
    vwindow window =
        load_window(texture->texels + at->level.offset[spot] + (size_t)top * stride + left, stride);
    vint index = row * 8 + column;
    taps[0] = fetch_window(&window, index);
    taps[1] = fetch_window(&window, index + 1);
    taps[2] = fetch_window(&window, index + 8);
    taps[3] = fetch_window(&window, index + 9);
    return true;
#else
    return false;
#endif
}

INLINE vtexel sample_level(const footprint *f, int which, const pixels *p, int spot, vfloat u, vfloat v) {
    const struct footprint_level *at = &f->levels[which];
    vlevel level = at->level;
    if (!p->scattered)
        level = (vlevel){splat_int(at->level.width[spot]), splat_int(at->level.height[spot]),
                         splat_int(at->level.stride[spot]), splat_int(at->level.offset[spot])};
    bool is_nearest = f->filter == DIO_FILTER_NEAREST;
    int32_t from_centre = is_nearest ? 0 : 128, precision = is_nearest ? ~255 : ~0;
    vint column = texel_coordinate(u, level.width, f->clamps, from_centre) & precision;
    vint row = texel_coordinate(v, level.height, f->clamps, from_centre) & precision, taps[4];
    if (p->scattered || !window_taps(f->texture, at, spot, &level, column, row, taps))
        gather_taps(f->texture, &level, column, row, taps);
    return filter_taps(taps, column, row);
}

/* `spot` says which of the footprint's lanes a span is. */
INLINE vtexel sample(const footprint *f, const pixels *p, int spot, vfloat u, vfloat v,
                     bool may_be_trilinear) {
    vtexel texel = sample_level(f, 0, p, spot, u, v);
    if (!may_be_trilinear || f->filter != DIO_FILTER_TRILINEAR)
        return texel;
    vtexel second = sample_level(f, 1, p, spot, u, v);
    vfloat share = p->scattered ? f->second_share : splat(f->second_share[spot]);
    return (vtexel){mix3(texel.colour, second.colour, share),
                    texel.alpha + (second.alpha - texel.alpha) * share};
}

/* Bilinear in one level, for images that lie on no triangle. */
INLINE vtexel sample_directly(const dio_texture *texture, int level_number, bool clamps, vfloat u, vfloat v) {
    const dio_texture_level *chosen = &texture->levels[level_number];
    vlevel level = {splat_int(chosen->width), splat_int(chosen->height), splat_int(chosen->stride),
                    splat_int(chosen->offset)};
    vint column = texel_coordinate(u, level.width, clamps, 128),
         row = texel_coordinate(v, level.height, clamps, 128), taps[4];
    gather_taps(texture, &level, column, row, taps);
    return filter_taps(taps, column, row);
}

/* The way each pixel looks, in view space, scaled so that z is 1. */
INLINE vtriple view_ray(const dio_worker *w, vfloat column, vfloat row, float focal) {
    const dio_view *view = &w->pass->view;
    float left = (float)w->tile.left + (float)(1 - view->width) / 2,
          top = (float)w->tile.top + (float)(1 - view->height) / 2;
    return (vtriple){(column + left) * (1 / focal), (row + top) * (1 / focal), splat(1)};
}

/* Even a parallel view sees its sky in perspective. */
INLINE float sky_focal(const dio_view *view) {
    return view->parallel ? (float)view->height : view->focal;
}

/* Colours up to TEXEL_ONE. A missing face is black. */
vtriple sample_sky_box(dio_texture *const faces[6], const vtriple *direction, float focal)
    KERNEL(sample_sky_box);
