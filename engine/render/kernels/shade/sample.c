/* Sampling a texture for a chunk.
 *
 * A block's footprint, its place in the texture and how that changes from pixel to pixel, is worked
 * out for a vector of spots at a time. It chooses the mip level. At that level a span nearly always
 * lies within 8x8 texels, its window, where coordinates fit in 16 bits and need no wrapping. */
#include "render/kernels/shade/texels.h"

/* A span is read from a window only if 1/distance changes by less than this share between its centre
 * and its corners. One term of the series for the division then leaves under 1/80 of a pixel. */
#define LARGEST_BEND 0.0625f
/* Most change by less than this, where ignoring it is as accurate. */
#define SLIGHT_BEND 0.006f

INLINE vuv uv_at(const sampler *from, const pixels *p, vfloat over_q) {
    const plane *u = &p->batch->planes[from->uv];
    return (vuv){plane_at(p, u) * over_q, plane_at(p, u + 1) * over_q};
}

INLINE vuv step_along(const sampler *from, const pixels *p, int row, vuv at, vfloat over_q, vfloat bend) {
    const plane *u = &p->batch->planes[from->uv], *v = u + 1;
    return transformed(from,
                       (vuv){of_triangle(p, u->rows[row]) * over_q - at.u * bend,
                             of_triangle(p, v->rows[row]) * over_q - at.v * bend},
                       0);
}

INLINE vfloat squared_in_texels(const dio_texture *texture, vuv step) {
    vfloat across = step.u * (float)texture->levels[0].width,
           down = step.v * (float)texture->levels[0].height;
    return across * across + down * down;
}

INLINE footprints footprints_of(const batch *b, const sampler *from, vint spots) {
    pixels p = blocks_at(b, spots);
    p.x += 1.5f;
    p.y += 1.5f;
    const plane *q = &b->planes[from->q];
    vfloat q_x = of_triangle(&p, q->rows[PER_X]), q_y = of_triangle(&p, q->rows[PER_Y]);
    /* The centre may be outside the triangle, even past its horizon. */
    vfloat over_q = 1 / max(plane_at(&p, q), absolute(q_x) + absolute(q_y));
    vuv at = uv_at(from, &p, over_q);
    footprints f = {.centre = transformed(from, at, 1), .bend_x = q_x * over_q, .bend_y = q_y * over_q};
    f.per_x = step_along(from, &p, PER_X, at, over_q, f.bend_x);
    f.per_y = step_along(from, &p, PER_Y, at, over_q, f.bend_y);
    f.texels_squared = splat(1);
    if (!from->has_one_level)
        f.texels_squared =
            clamp(max(squared_in_texels(from->texture, f.per_x), squared_in_texels(from->texture, f.per_y)),
                  1, 0x1p40f);
    return f;
}

INLINE vlevel levels_of(const dio_texture *texture, vint number) {
    vint level[4];
    _Static_assert(sizeof *texture->levels == sizeof(int32_t[4]), "a level is read as four words");
    gather_quads(texture->levels, min_int(number, splat_int(texture->level_count - 1)) * 4, level);
    return (vlevel){level[0], level[1], level[2], level[3]};
}

/* A vector of spans' windows. Pairs hold u in the low half and v in the high, and steps are of half a pixel.
 */
typedef struct windows {
    int32_t corners[LANES], strides[LANES];
    int32_t next_corners[LANES]; /* roughly, in the next column of patches */
    int32_t centres[LANES], per_x[LANES], per_y[LANES];
    int32_t bend_x[LANES], bend_y[LANES]; /* in 65536ths, in both halves */
    /* A bit for each that four rows would do for, each that 4x4 texels would, and each with a bend. */
    unsigned low, small, bent;
} windows;

typedef struct window_axis {
    vint first, centre, per_x, per_y;
    vmask fits, is_small;
} window_axis;

INLINE window_axis window_along(const sampler *from, int axis, vint size, vfloat centre, vfloat per_x,
                                vfloat per_y, vint spots) {
    vfloat scale = to_float(size), at = centre * scale - (from->filter == DIO_FILTER_NEAREST ? 0 : 0.5f);
    vfloat reach = (absolute(per_x) + absolute(per_y)) * scale * (1.5f * (1 + LARGEST_BEND)) + 0.01f;
    vint first = round_int(at - reach - 0.5f);
    vfloat within = at - to_float(first), half_step = scale * (1 << (PLACE_BITS - 1));
    vmask fits = less(within + reach, splat(7)) & ~less(within, reach);
    if (from->wrap[axis] != DIO_WRAP_REPEAT)
        fits &= ~negative(first) & less(at + reach, scale - 1);
    vfloat farthest = within + reach;
    vint skipped = splat_int(0);
    if (SPAN_ROWS < BLOCK_SIZE) { /* part of a block needs only part of its window */
        float rows_spared = (float)(BLOCK_SIZE - SPAN_ROWS) / 2;
        vfloat middle = within + (to_float(spots >> 8 & (BLOCK_SIZE - 1)) - rows_spared) * per_y * scale;
        reach -= absolute(per_y) * scale * rows_spared;
        skipped = round_int(middle - reach - 0.5f);
        farthest = middle + reach - to_float(skipped);
    }
    /* The 8 rounds a coordinate to 256ths when its last four bits are dropped. */
    return (window_axis){first + skipped,
                         round_int(within * (1 << PLACE_BITS)) + 8 - (skipped << PLACE_BITS),
                         round_int(per_x * half_step),
                         round_int(per_y * half_step),
                         fits,
                         less(farthest, splat(3))};
}

/* Returns a bit for each span that has one. */
INLINE unsigned find_windows(const sampler *from, const footprints *f, const vlevel *levels, vint spots,
                             windows *found) {
    window_axis u = window_along(from, 0, levels->width, f->centre.u, f->per_x.u, f->per_y.u, spots);
    window_axis v = window_along(from, 1, levels->height, f->centre.v, f->per_x.v, f->per_y.v, spots);
    vfloat bend = 1.5f * (absolute(f->bend_x) + absolute(f->bend_y));
    vmask is_bent = less(splat(SLIGHT_BEND), bend);
    vint corners = index_of(from->texture, levels, u.first, v.first);
    store_int(found->corners, corners);
    store_int(found->next_corners, corners + (u.per_x * (2 * PATCH_WIDTH) >> PLACE_BITS) +
                                       (v.per_x * (2 * PATCH_WIDTH) >> PLACE_BITS) * levels->stride);
    store_int(found->strides, levels->stride);
    store_int(found->centres, paired(u.centre, v.centre));
    store_int(found->per_x, paired(u.per_x, v.per_x));
    store_int(found->per_y, paired(u.per_y, v.per_y));
    found->small = mask_bits(u.is_small & v.is_small);
    found->low = mask_bits(v.is_small);
    found->bent = mask_bits(is_bent);
    if (found->bent) {
        vfloat scale = pick(is_bent, splat(32768), splat(0));
        store_int(found->bend_x, (vint)low_halves((vshort)round_int(f->bend_x * scale)));
        store_int(found->bend_y, (vint)low_halves((vshort)round_int(f->bend_y * scale)));
    }
    return mask_bits(u.fits & v.fits & less(bend, splat(LARGEST_BEND)));
}

/* Each pixel's pair of coordinates in the window. */
INLINE vshort places_in_window(const windows *in, size_t i, int32_t spot, bool is_bent) {
    vint first_row = splat_int(SPAN_ROWS < BLOCK_SIZE ? spot_y(spot) % BLOCK_SIZE : 0);
    vshort across = low_halves((vshort)span_columns()) * 2 - 3,
           down = low_halves((vshort)(span_rows() + first_row)) * 2 - 3;
    vshort straight = across * (vshort)splat_int(in->per_x[i]) + down * (vshort)splat_int(in->per_y[i]);
    if (!is_bent)
        return (vshort)splat_int(in->centres[i]) + straight;
    vshort bend = across * (vshort)splat_int(in->bend_x[i]) + down * (vshort)splat_int(in->bend_y[i]);
    return (vshort)splat_int(in->centres[i]) + straight - high_product_signed(straight, bend);
}

typedef vtexel window_reader(const dio_pixel *corner, size_t stride, vuint places, weights by);

/* At the `given` places, or if that is NULL at those of unbent footprints. */
INLINE void read_each(window_reader *read, const sampler *from, const windows *in, unsigned chosen,
                      const int32_t *spots, const vuint *given, vtexel *restrict texels) {
    const dio_pixel *all = from->texture->texels;
    vshort precision = precision_of(from);
    EACH_BIT (i, chosen) {
        vuint places = given ? given[i] : (vuint)places_in_window(in, i, spots[i], false);
        texels[i] = read(all + in->corners[i], in->strides[i], places, weights_at(places, precision));
    }
}

INLINE void read_windows(const sampler *from, const windows *in, unsigned chosen, const int32_t *spots,
                         const vuint *given, vtexel *texels) {
    if (!(chosen & ~in->small))
        read_each(read_small_window, from, in, chosen, spots, given, texels);
    else if (!(chosen & ~in->low))
        read_each(read_low_window, from, in, chosen, spots, given, texels);
    else
        read_each(read_window, from, in, chosen, spots, given, texels);
}

/* Returns a bit for each of the chosen spans that it could not read. */
INLINE unsigned read_by_footprints(const sampler *from, const footprints *f, const vlevel *levels,
                                   const int32_t *spots, unsigned chosen, vtexel *texels) {
    windows found;
    unsigned windowed = chosen & find_windows(from, f, levels, load_int(spots), &found);
    EACH_BIT (i, windowed) {
        const dio_pixel *ahead = from->texture->texels + found.next_corners[i] + 2;
#pragma GCC unroll 3
        for (ptrdiff_t row = 0; row < 3; row++)
            __builtin_prefetch(ahead + row * found.strides[i]);
    }
    if (windowed & found.bent) {
        vuint places[LANES];
        EACH_BIT (i, windowed)
            places[i] = (vuint)places_in_window(&found, i, spots[i], true);
        read_windows(from, &found, windowed, spots, places, texels);
    } else {
        read_windows(from, &found, windowed, spots, NULL, texels);
    }
    return chosen & ~windowed;
}

INLINE int least_corner(const vint *span) {
    return DIO_MIN(DIO_MIN((*span)[0], (*span)[BLOCK_SIZE - 1]),
                   DIO_MIN((*span)[LANES - BLOCK_SIZE], (*span)[LANES - 1]));
}

INLINE vlevel level_of_span(const vlevel *levels, size_t i) {
    return (vlevel){splat_int(levels->width[i]), splat_int(levels->height[i]), splat_int(levels->stride[i]),
                    splat_int(levels->offset[i])};
}

/* Spans whose coordinates follow no plane mostly lie in windows all the same. */
static void read_by_coordinates(const sampler *from, const vlevel *levels, const vuv *uvs, unsigned chosen,
                                vtexel *texels) {
    vint u[LANES], v[LANES];
    int32_t lefts[LANES] = {0}, tops[LANES] = {0};
    EACH_BIT (i, chosen) {
        u[i] = fixed_coordinate(from, 0, uvs[i].u, splat_int(levels->width[i]));
        v[i] = fixed_coordinate(from, 1, uvs[i].v, splat_int(levels->height[i]));
    }
    EACH_BIT (i, chosen) {
        lefts[i] = least_corner(&u[i]) & ~255;
        tops[i] = least_corner(&v[i]) & ~255;
    }
    windows found = {.small = chosen};
    store_int(found.corners, index_of(from->texture, levels, load_int(lefts) >> 8, load_int(tops) >> 8));
    store_int(found.strides, levels->stride);
    vuint places[LANES];
    unsigned missed = 0;
    EACH_BIT (i, chosen) {
        vint across = u[i] - lefts[i], down = v[i] - tops[i];
        places[i] = (vuint)(across << 4 | down << 20);
        missed |= (unsigned)any(reaches(across, down, 7 * 256)) << i;
        found.small &= ~((unsigned)any(reaches(across, down, 3 * 256)) << i);
    }
    read_windows(from, &found, chosen & ~missed, NULL, places, texels);
    EACH_BIT (i, missed) {
        vlevel level = level_of_span(levels, i);
        texels[i] = read_anywhere(from, &level, u[i], v[i]);
    }
}

INLINE vuv exact_uv(const sampler *from, const pixels *p) {
    return transformed(from, uv_at(from, p, 1 / plane_at(p, &p->batch->planes[from->q])), 1);
}

/* Where a span's pixels are shaded. */
INLINE vuv uv_of_span(const chunk *c, int i, const sampler *from) {
    pixels p = centres_of_span(c, i);
    if (c->samples == 4)
        p = inside_triangle(p, samples_covered(false, c, i, 4), 4);
    else if (c->samples > 1)
        p = inside_triangle(p, samples_covered(false, c, i, c->samples), c->samples);
    return exact_uv(from, &p);
}

INLINE vtexel read_at(const sampler *from, const vlevel *level, vuv uv) {
    return read_anywhere(from, level, fixed_coordinate(from, 0, uv.u, level->width),
                         fixed_coordinate(from, 1, uv.v, level->height));
}

/* A window is read at pixels' centres. Where a triangle covers only some samples that may be past its edge,
 * and in the next picture of an atlas; so those pixels are read again, at a covered sample. */
static void reread_edges(const chunk *c, int at, const sampler *from, const vlevel *levels, unsigned chosen,
                         vtexel *texels) {
    vint some = splat_int(0), all = splat_int(-1);
    for (int s = 0; s < c->samples; s++) {
        some |= load_int(c->spans->won[s] + c->first + at);
        all &= load_int(c->spans->won[s] + c->first + at);
    }
    chosen &= mask_bits(~equal_int(some, all));
    if (!chosen)
        return;
    vuv uvs[LANES];
    vtexel inside[LANES];
    EACH_BIT (i, chosen)
        uvs[i] = uv_of_span(c, at + (int)i, from);
    read_by_coordinates(from, levels, uvs, chosen, inside);
    EACH_BIT (i, chosen) {
        vmask is_whole = mask_from_bits(all[i]);
        texels[i] =
            (vtexel){(vshort)pick_int(is_whole, (vint)texels[i].red_blue, (vint)inside[i].red_blue),
                     (vshort)pick_int(is_whole, (vint)texels[i].alpha_green, (vint)inside[i].alpha_green)};
    }
}

/* Reads the chunk's vector `at` of fragments; or of its spans from there on, which have a lane each, the
 * chosen. */
static void read_level(const chunk *c, int at, const sampler *from, const footprints *f, vint numbers,
                       const vuv *given, unsigned chosen, vtexel *texels) {
    vlevel levels = levels_of(from->texture, numbers);
    if (c->scattered) {
        pixels p = pixels_of(c, at, true);
        *texels = read_at(from, &levels, given ? given[at] : exact_uv(from, &p));
        return;
    }
    unsigned unread = chosen;
    vuv exact[LANES];
    if (!given) {
        unread = read_by_footprints(from, f, &levels, c->spots + at, chosen, texels);
        if (c->samples > 1 && !from->is_tiled)
            reread_edges(c, at, from, &levels, chosen & ~unread, texels);
        EACH_BIT (i, unread)
            exact[i] = uv_of_span(c, at + (int)i, from);
    }
    if (unread)
        read_by_coordinates(from, &levels, given ? given + at : exact, unread, texels);
}

/* The level with about one texel to a pixel: half a float's exponent is the logarithm of its root. */
INLINE vint level_number(vfloat texels_squared, bool rounds_down) {
    return (((vint)texels_squared >> 23) - 127 + !rounds_down) >> 1;
}

/* The anisotropic filter takes up to 2 to this power of taps. */
enum { MOST_DOUBLINGS = 4 };

INLINE vshort mean_of_taps(vshort quarter_sums, vint doublings) {
    vint low = (vint)quarter_sums & 0xffff, high = (vint)((vuint)quarter_sums >> 16);
    return (vshort)((low << 2) >> doublings | (high << 2) >> doublings << 16);
}

/* The mean of 2 to the power `doublings` taps, spread along a line through each pixel. */
static vtexel read_along(const sampler *from, const vlevel *level, vuv centre, vuv line, vint doublings) {
    vint count = splat_int(1) << doublings;
    vfloat spacing = 1 / to_float(count);
    vtexel sum = {0};
    vmask takes;
    for (int tap = 0; any(takes = less_int(splat_int(tap), count)); tap++) {
        vfloat offset = ((float)tap + 0.5f) * spacing - 0.5f;
        vtexel texel = read_at(from, level, (vuv){centre.u + line.u * offset, centre.v + line.v * offset});
        sum.red_blue += (vshort)pick_int(takes, (vint)(texel.red_blue >> 2), splat_int(0));
        sum.alpha_green += (vshort)pick_int(takes, (vint)(texel.alpha_green >> 2), splat_int(0));
    }
    return (vtexel){mean_of_taps(sum.red_blue, doublings), mean_of_taps(sum.alpha_green, doublings)};
}

/* The footprint's width chooses the level, and taps cover its length. */
static void read_anisotropic(const chunk *c, int at, const sampler *from, const footprints *f,
                             unsigned chosen, vtexel *texels) {
    const dio_texture *texture = from->texture;
    vmask is_along_y = less(squared_in_texels(texture, f->per_x), squared_in_texels(texture, f->per_y));
    vuv line = {pick(is_along_y, f->per_y.u, f->per_x.u), pick(is_along_y, f->per_y.v, f->per_x.v)};
    vfloat area = (f->per_x.u * f->per_y.v - f->per_x.v * f->per_y.u) *
                  ((float)texture->levels[0].width * (float)texture->levels[0].height);
    vint coarse = level_number(f->texels_squared, false);
    vint fine = level_number(clamp(area * area / f->texels_squared, 1, 0x1p40f), false);
    vint numbers = min_int(max_int(fine, coarse - MOST_DOUBLINGS), coarse), doublings = coarse - numbers;
    vlevel levels = levels_of(texture, numbers);
    if (c->scattered) {
        pixels p = pixels_of(c, at, true);
        *texels = read_along(from, &levels, exact_uv(from, &p), line, doublings);
        return;
    }
    unsigned single = chosen & mask_bits(equal_int(doublings, splat_int(0)));
    if (single)
        read_level(c, at, from, f, numbers, NULL, single, texels);
    EACH_BIT (i, chosen & ~single) {
        vlevel level = level_of_span(&levels, i);
        texels[i] = read_along(from, &level, uv_of_span(c, at + (int)i, from),
                               (vuv){splat(line.u[i]), splat(line.v[i])}, splat_int(doublings[i]));
    }
}

/* Moves a 16-bit value toward another by 65536ths. */
INLINE vshort mix_words(vshort from, vshort to, vshort share) {
    return from - high_product(from, share) + high_product(to, share);
}

static void mix_in_next_level(const chunk *c, int at, const sampler *from, const footprints *f, vint numbers,
                              const vuv *given, unsigned chosen, vtexel *texels) {
    vtexel next[LANES];
    read_level(c, at, from, f, numbers + 1, given, chosen, next);
    vint shares = (vint)low_halves((vshort)round_int(
        clamp(logarithm2(f->texels_squared, splat(1)) * 0.5f - to_float(numbers), 0, 1) * 65535));
    for (int i = 0; i < (c->scattered ? 1 : DIO_MIN(c->count - at, LANES)); i++) {
        vshort share = (vshort)(c->scattered ? shares : splat_int(shares[i]));
        texels[i] = (vtexel){mix_words(texels[i].red_blue, next[i].red_blue, share),
                             mix_words(texels[i].alpha_green, next[i].alpha_green, share)};
    }
}

static void divide_by_alpha(vtexel *texels, int count) {
    for (int i = 0; i < count; i++) {
        vfloat scale = TEXEL_ONE / max(texel_alpha(texels[i]), splat(1));
        vtexel straight = channels_from(clamp3(scale3(colour_from(texels[i]), scale), TEXEL_ONE));
        texels[i] = (vtexel){straight.red_blue,
                             (vshort)((vint)straight.alpha_green | ((vint)texels[i].alpha_green & ~0xffff))};
    }
}

void sample_chunk(const chunk *c, const sampler *from, const vuv *given, vtexel texels[CHUNK]) {
    bool is_trilinear = from->filter == DIO_FILTER_TRILINEAR;
    for (int first = 0; first < c->spot_count; first += LANES) {
        int at = c->scattered ? first / LANES : first;
        unsigned all = mask_bits(first_lanes(c->spot_count - first));
        footprints f = footprints_of(c->batches[c->scattered ? at : 0], from, load_int(c->spots + first));
        vint numbers = level_number(f.texels_squared, is_trilinear);
        if (from->filter == DIO_FILTER_ANISOTROPIC)
            read_anisotropic(c, at, from, &f, all, texels + at);
        else
            read_level(c, at, from, &f, numbers, given, all, texels + at);
        if (is_trilinear)
            mix_in_next_level(c, at, from, &f, numbers, given, all, texels + at);
    }
    if (from->texture->style.alpha == DIO_ALPHA_PREMULTIPLIED)
        divide_by_alpha(texels, c->count);
}

void find_minified(const chunk *c, const sampler *from, bool minified[CHUNK]) {
    for (int first = 0; first < c->count; first += LANES) {
        vint numbers = level_number(
            footprints_of(c->batches[0], from, load_int(c->spots + first)).texels_squared, false);
        for (int i = 0; i < DIO_MIN(c->count - first, LANES); i++)
            minified[first + i] = numbers[i] > 0;
    }
}

unsigned sample_footprints(const sampler *from, int level, const footprints *f, const int32_t *spots,
                           unsigned chosen, vtexel *texels) {
    vlevel levels = levels_of(from->texture, splat_int(level));
    return read_by_footprints(from, f, &levels, spots, chosen, texels);
}

void sample_coordinates(const sampler *from, int level, const vuv *uvs, unsigned chosen, vtexel *texels) {
    vlevel levels = levels_of(from->texture, splat_int(level));
    read_by_coordinates(from, &levels, uvs, chosen, texels);
}

void sample_unbent(const sampler *from, int level, const footprints *f, const int32_t *spots, int count,
                   vtexel *texels) {
    footprints moved = {.centre = transformed(from, f->centre, 1),
                        .per_x = transformed(from, f->per_x, 0),
                        .per_y = transformed(from, f->per_y, 0)};
    unsigned unread = sample_footprints(from, level, &moved, spots, mask_bits(first_lanes(count)), texels);
    vuv uvs[LANES];
    EACH_BIT (i, unread)
        uvs[i] = across_footprint(&moved, (int)i, spots[i]);
    if (unread)
        sample_coordinates(from, level, uvs, unread, texels);
}
