/* Looking points up in a light's maps.
 *
 * A texel is a small piece of a plane. It shadows a point only if each is on the right side of the other's
 * plane: the texel above the receiver's, and the point behind the texel's. So a surface never shadows
 * itself, a lit corner stays clean, and no bias parts a shadow from its caster. */
#include "render/kernels/shadow/map_point.h"

/* In texels of depth. A caster that is farther from the point is not part of a corner. */
#define TALLEST_WALL 96.0f
/* Texels from a point to where a wall is looked for. A narrower one is drawn wider; see edge_on.c. */
#define WALL_PROBE 2.5f

/* Chooses the finest map that holds each point, and measures from its centre. Returns its focal length. */
INLINE vfloat choose_nested_map(const dio_shadow *shadow, unsigned maps, vtriple *at, vint *map) {
    vfloat focal = splat(shadow->focal[0]), x = at->x, y = at->y;
    EACH_BIT (i, maps & ~1u) {
        vfloat from_x = x - shadow->centre[i][0], from_y = y - shadow->centre[i][1];
        vmask inside = less(max(absolute(from_x), absolute(from_y)), splat(nested_reach(shadow, (int)i)));
        focal = pick(inside, splat(shadow->focal[i]), focal);
        at->x = pick(inside, from_x, at->x);
        at->y = pick(inside, from_y, at->y);
        *map = pick_int(inside, splat_int((int32_t)i), *map);
    }
    return focal;
}

INLINE map_point locate(dio_shadow_kind kind, const dio_shadow *shadow, unsigned maps, vtriple at,
                        vtriple normal) {
    map_point p = {.map = kind == DIO_SHADOW_CUBE ? face_forward(&at, &normal) : splat_int(0)};
    vfloat focal = splat(shadow->focal[0]), facing = normal.z, across = normal.x, down = normal.y;
    if (kind == DIO_SHADOW_NESTED) {
        focal = choose_nested_map(shadow, maps, &at, &p.map);
        /* A ground may run on past all the maps, and there nothing is nearer the light than it is. */
        vmask is_mapped =
            less(max(absolute(at.x), absolute(at.y)) * focal, splat((float)shadow->size / 2 - 2));
        p.depth = pick(is_mapped, shadow->depth_origin - at.z, splat(1e30f));
        p.unit = 1 / focal;
    } else {
        p.depth = 1 / at.z;
        p.unit = p.depth * (1 / shadow->focal[0]);
        at.x *= p.depth;
        at.y *= p.depth;
        facing += normal.x * at.x + normal.y * at.y;
        across -= normal.z * at.x;
        down -= normal.z * at.y;
    }
    /* Where the light grazes a smooth surface, its facets would shadow one another, so it is lifted. */
    vfloat cosine = absolute(facing), lift = max(1.5f - 4 * cosine, splat(0));
    float middle = (float)(shadow->size - 1) / 2;
    p.x = at.x * focal + across * lift + middle;
    p.y = at.y * focal + down * lift + middle;
    p.depth -= normal.z * lift * p.unit;

    vfloat scale = p.unit / (vfloat)((vint)max(cosine, splat(1 / 32.0f)) | ((vint)facing & INT32_MIN));
    p.slope_x = normal.x * scale;
    p.slope_y = normal.y * scale;
    p.tolerance = plane_tolerance(shadow, p.unit, absolute(p.slope_x) + absolute(p.slope_y), p.depth);
    p.blur = focal * shadow->softness;
    return p;
}

INLINE vmask may_be_in_penumbra(const dio_shadow *shadow, const map_point *p) {
    float last = (float)shadow->size - 1;
    vint column = round_int(clamp(p->x, 0, last)) >> shadow->cell_level,
         row = (round_int(clamp(p->y, 0, last)) + p->map * shadow->size) >> shadow->cell_level;
    vint cell = row * dio_cell_stride(shadow) + column;
    const dio_depth_ranges *ranges = &shadow->texels.penumbras;
    bool is_shared = !any(~equal_int(cell, splat_int(cell[0])));
    return less(is_shared ? splat(ranges->farthest[cell[0]]) : gather(ranges->farthest, cell), p->depth) &
           less(p->depth, is_shared ? splat(ranges->nearest[cell[0]]) : gather(ranges->nearest, cell));
}

/* A square two texels wide, which lies over 3x3 of them. */
typedef struct filter_square {
    int32_t left[LANES], top[LANES];
    vfloat x, y; /* of the middle texel, from the point */
} filter_square;

INLINE void place_square(const dio_shadow *shadow, const map_point *p, filter_square *square) {
    float last = (float)shadow->size - 2;
    vfloat x = clamp(p->x, 1, last), y = clamp(p->y, 1, last);
    vint column = round_int(x), row = round_int(y);
    store_int(square->left, column - 1);
    store_int(square->top, row - 1 + p->map * shadow->size);
    square->x = to_float(column) - x;
    square->y = to_float(row) - y;
}

INLINE vfloat weight_along(vfloat middle, int texel) {
    return texel == 0 ? 0.5f + middle : texel == 1 ? splat(1) : 0.5f - middle;
}

INLINE vfloat weight_of(const filter_square *square, int i) {
    return weight_along(square->x, i % 3) * weight_along(square->y, i / 3);
}

INLINE void read_square(const void *words, int stride, const filter_square *square, vint texels[3][4]) {
    const float *all = words;
    vint column = load_int(square->left), row = load_int(square->top);
#ifdef HAS_WINDOWS
    /* A span's four corners bound it, unless it straddles something. */
    const int32_t *x = square->left, *y = square->top;
    int left = DIO_MIN(DIO_MIN(x[0], x[3]), DIO_MIN(x[12], x[15])),
        top = DIO_MIN(DIO_MIN(y[0], y[3]), DIO_MIN(y[12], y[15]));
    const float *corner = all + (size_t)top * stride + left;
    vint first = (row - top) * 8 + (column - left);
    if (!any(reaches(column - left, 3 * (row - top), 6))) {
        vwindow window = load_window(corner, stride);
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++)
            texels[i / 3][i % 3] = fetch_window(window, first + (i / 3 * 8 + i % 3));
        return;
    }
    if (!any(reaches(column - left, row - top, 6))) {
        vwindow upper = load_window(corner, stride), lower = load_window(corner + (size_t)4 * stride, stride);
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++) {
            vint index = first + (i / 3 * 8 + i % 3);
            texels[i / 3][i % 3] = pick_int(less_int(row - top, splat_int(4 - i / 3)),
                                            fetch_window(upper, index), fetch_window(lower, index));
        }
        return;
    }
#endif
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        gather_quads(all + (size_t)i * stride, row * stride + column, texels[i]);
}

/* A map is far larger than the cache, so its rows are asked for well before they are read. */
INLINE void prefetch_square(const dio_shadow *shadow, const filter_square *square) {
    ptrdiff_t stride = dio_shadow_stride(shadow, 0);
    const float *first = shadow->texels.depths + square->top[0] * stride + square->left[0],
                *last = shadow->texels.depths + square->top[LANES - 1] * stride + square->left[LANES - 1];
#pragma GCC unroll 3
    for (ptrdiff_t row = 0; row < 3; row++) {
        __builtin_prefetch(first + row * stride + 1);
        __builtin_prefetch(last + row * stride + 1);
    }
}

/* Which of a square's depths are above the receiver's plane. Returns the lanes with any. */
INLINE vmask find_above(const map_point *p, const filter_square *square, vint depths[3][4], vmask above[9]) {
    vfloat middle = p->depth + p->tolerance + p->slope_x * square->x + p->slope_y * square->y;
    vmask some = first_lanes(0);
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        vfloat row = i < 3 ? middle - p->slope_y : i < 6 ? middle : middle + p->slope_y;
        vfloat limit = i % 3 == 0 ? row - p->slope_x : i % 3 == 1 ? row : row + p->slope_x;
        above[i] = less(limit, (vfloat)depths[i / 3][i % 3]);
        some |= above[i];
    }
    return some;
}

/* Takes the sum of some planes: their heights over the point, and how those change along x and y. A wall goes
 * on rising beyond the square, where the rounded edge of a rug or a cushion levels off. */
static vmask goes_on_rising(const dio_shadow *shadow, const map_point *p, vtriple planes, vfloat count) {
    float last = (float)shadow->size - 1;
    vfloat scale = WALL_PROBE * inverse_root(planes.y * planes.y + planes.z * planes.z);
    vint column = round_int(clamp(p->x + planes.y * scale, 0, last)),
         row = round_int(clamp(p->y + planes.z * scale, 0, last));
    vfloat x = to_float(column) - p->x, y = to_float(row) - p->y;
    vfloat depth =
        gather(shadow->texels.depths, (p->map * shadow->size + row) * dio_shadow_stride(shadow, 0) + column);
    return less(0.75f * (planes.x + planes.y * x + planes.z * y),
                (depth - p->depth - p->slope_x * x - p->slope_y * y) * count);
}

/* A texel that is above the receiver, but whose plane the point is in front of, is the lit wall of a corner:
 * it counts neither way. If half of the near casters are planes that meet the receiver within the square, the
 * lit texels lie beyond that wall, and none of them counts. */
static vfloat weigh_casters(const dio_shadow *shadow, const map_point *p, const filter_square *square,
                            vint depths[3][4], const vmask above[9]) {
    vint slopes[3][4];
    read_square(shadow->texels.slopes, dio_shadow_stride(shadow, 0), square, slopes);
    vfloat zero = splat(0), lit = zero, blocked = zero, walls = zero, others = zero,
           near_enough = p->depth + TALLEST_WALL * p->unit;
    vtriple planes = same3(zero);
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        int column = i % 3, row = i / 3;
        vfloat slope_x = slope_x_of(slopes[row][column]), slope_y = slope_y_of(slopes[row][column]);
        vfloat gap = (vfloat)depths[row][column] - p->depth - slope_x * (square->x + (float)(column - 1)) -
                     slope_y * (square->y + (float)(row - 1));
        vfloat reach = 1.5f * (absolute(slope_x - p->slope_x) + absolute(slope_y - p->slope_y));
        vmask is_near = less((vfloat)depths[row][column], near_enough),
              blocks = above[i] & (~is_near | less(zero, gap));
        vfloat weight = weight_of(square, i);
        lit += pick(above[i], zero, weight);
        blocked += pick(blocks, weight, zero);
        vmask is_wall = blocks & is_near & less(gap, reach);
        walls += pick(is_wall, splat(1), zero);
        others += pick(blocks & is_near & ~is_wall, splat(1), zero);
        planes =
            pick3(is_wall, add3(planes, (vtriple){gap, slope_x - p->slope_x, slope_y - p->slope_y}), planes);
    }
    /* A wall that the point is behind holds more than a corner of the square. */
    vmask is_walled = less(others, walls * 1.0625f) & less(splat(0.6f), blocked);
    if (any(is_walled))
        is_walled &= goes_on_rising(shadow, p, planes, walls);
    return pick(is_walled, zero, pick(less(zero, blocked), lit / (lit + blocked), splat(1)));
}

/* What weigh_casters comes to where none is near, which needs no slopes. */
INLINE vfloat weigh_far_casters(const filter_square *square, const vmask above[9]) {
    vfloat zero = splat(0), lit = zero, blocked = zero;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        lit += pick(above[i], zero, weight_of(square, i));
        blocked += pick(above[i], weight_of(square, i), zero);
    }
    return pick(less(zero, blocked), lit / (lit + blocked), splat(1));
}

/* The share of a point light that arrives. Sets `gap` unless all of it does. */
INLINE vfloat hard_shadow(const dio_shadow *shadow, const map_point *p, const filter_square *square,
                          vfloat *gap) {
    vint depths[3][4];
    vmask above[9];
    read_square(shadow->texels.depths, dio_shadow_stride(shadow, 0), square, depths);
    vmask has_caster = find_above(p, square, depths, above);
    if (!any(has_caster))
        return splat(1);
    vfloat farthest = (vfloat)depths[0][0];
#pragma GCC unroll 8
    for (int i = 1; i < 9; i++)
        farthest = min(farthest, (vfloat)depths[i / 3][i % 3]);
    vfloat lowest = splat(INFINITY);
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        lowest = min(lowest, pick(above[i], (vfloat)depths[i / 3][i % 3], lowest));
    *gap = lowest - p->depth;
    vmask is_dark = has_caster & less(p->depth + FAR_BEHIND * p->unit, farthest);
    if (!any(~is_dark))
        return splat(0);
    bool has_near = any(~is_dark & less(lowest, p->depth + TALLEST_WALL * p->unit));
    return pick(is_dark, splat(0),
                has_near ? weigh_casters(shadow, p, square, depths, above)
                         : weigh_far_casters(square, above));
}

/* Texels in which something solid hides the receiver do not count, so a window's frame has no pale fringe. */
static vtriple tint_at(const dio_shadow *shadow, const map_point *p, vfloat own_depth) {
    filter_square square;
    vint depths[3][4], tints[3][4];
    vmask has_glass[9], is_hidden[9];
    place_square(shadow, p, &square);
    read_square(shadow->texels.tint_depths, dio_shadow_stride(shadow, 0), &square, depths);
    find_above(p, &square, depths, has_glass);
    vmask is_tinted = first_lanes(0);
    for (int i = 0; i < 9; i++) {
        has_glass[i] &= less(max(own_depth, splat(0)), (vfloat)depths[i / 3][i % 3]);
        is_tinted |= has_glass[i];
    }
    vtriple sum = same3(splat(0)), white = same3(splat(1));
    if (!any(is_tinted))
        return white;
    read_square(shadow->texels.depths, dio_shadow_stride(shadow, 0), &square, depths);
    find_above(p, &square, depths, is_hidden);
    read_square(shadow->texels.tints, dio_shadow_stride(shadow, 0), &square, tints);
    vfloat total = splat(0);
    for (int i = 0; i < 9; i++) {
        vfloat weight = pick(is_hidden[i] & ~has_glass[i], splat(0), weight_of(&square, i) + 0x1p-12f);
        sum = add3(sum,
                   scale3(unpack_colour(pick_int(has_glass[i], tints[i / 3][i % 3], splat_int(-1))), weight));
        total += weight;
    }
    return pick3(is_tinted, scale3(sum, 1 / (255 * total)), white);
}

/* Leaves only the casters that are too close for a penumbra to the hard filter. */
static void soften(const dio_shadow *shadow, map_point points[], const vfloat gaps[], unsigned chosen,
                   shadow_survey survey, vfloat shares[]) {
    unsigned soft = 0;
    vfloat shades[CHUNK];
    EACH_BIT (i, chosen) {
        vmask is_soft = survey.may_be_soft ? may_be_in_penumbra(shadow, &points[i]) : first_lanes(0);
        points[i].blur = pick(is_soft, points[i].blur, splat(0));
        shades[i] = (1 - shares[i]) * clamp(2 - gaps[i] * points[i].blur, 0, 1);
        soft |= (unsigned)any(is_soft) << i;
    }
    if (soft)
        soften_shadows(shadow, points, soft, survey.may_be_tinted, shades);
    EACH_BIT (i, chosen)
        shares[i] =
            pick(less(shades[i], splat(DARKEST_SHADE)), 1 - shades[i] * (1 / DARKEST_SHADE), splat(0));
}

INLINE unsigned look_up(dio_shadow_kind kind, const dio_shadow *shadow, const vtriple *restrict at,
                        const vtriple *restrict normals, unsigned chosen, shadow_survey survey,
                        vtriple *restrict transmitted) {
    map_point points[CHUNK];
    filter_square squares[CHUNK];
    vfloat depths[CHUNK], gaps[CHUNK], shares[CHUNK];
    EACH_BIT (i, chosen) {
        points[i] =
            locate(kind, shadow, survey.maps, at[i], transform_direction(shadow->to_light, normals[i]));
        depths[i] = points[i].depth;
        gaps[i] = splat(0);
        shares[i] = splat(1);
    }
    unsigned shaded = survey.may_be_shaded ? chosen : 0, lit = 0;
    EACH_BIT (i, shaded) {
        place_square(shadow, &points[i], &squares[i]);
        prefetch_square(shadow, &squares[i]);
    }
    EACH_BIT (i, shaded)
        shares[i] = hard_shadow(shadow, &points[i], &squares[i], &gaps[i]);
    if (shadow->level_count)
        soften(shadow, points, gaps, chosen, survey, shares);
    EACH_BIT (i, chosen) {
        lit |= (unsigned)any(less(splat(0), shares[i])) << i;
        transmitted[i] = same3(shares[i]);
    }
    EACH_BIT (i, survey.may_be_tinted ? lit : 0)
        transmitted[i] = scale3(tint_at(shadow, &points[i], depths[i]), shares[i]);
    return lit;
}

unsigned transmit_light(const dio_view_light *light, const vtriple positions[], const vtriple normals[],
                        unsigned chosen, vtriple transmitted[]) {
    if (!chosen)
        return 0;
    const dio_shadow *shadow = light->shadow;
    vtriple at[CHUNK];
    float to_light[3][4];
    memcpy(to_light, shadow->to_light, sizeof to_light);
    EACH_BIT (i, chosen)
        at[i] = transform_point(to_light, positions[i]);
    shadow_survey survey = survey_shadow(shadow, at, normals, chosen);
    if (survey.is_dark)
        return 0;
    if (!survey.may_be_shaded && !survey.may_be_soft && !survey.may_be_tinted) {
        EACH_BIT (i, chosen)
            transmitted[i] = same3(splat(1));
        return chosen;
    }
    if (shadow->kind == DIO_SHADOW_NESTED)
        return look_up(DIO_SHADOW_NESTED, shadow, at, normals, chosen, survey, transmitted);
    return look_up(shadow->kind, shadow, at, normals, chosen, survey, transmitted);
}
