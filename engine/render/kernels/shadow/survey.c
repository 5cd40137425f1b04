/* Most chunks of points are wholly lit or wholly in shadow. That is found by reading the rectangle of the map
 * that holds them, a row at a time, which costs far less than a look-up for each. Every bound here has a
 * margin over the filters' own tests, so the picture is the same however the points were chunked. */
#include "render/kernels/shadow/map_point.h"

enum { MOST_READS_PER_VECTOR = 14, FEWEST_VECTORS = 4 };

/* The chunk in one map. */
typedef struct chunk_bounds {
    int map;
    float left, top, right, bottom;
    float nearest, farthest; /* depths */
    float unit;              /* the greatest of its points' */
    float slack;             /* by which lifting and rounding may change a depth */
    float behind;            /* any texel nearer than this hides them all */
    float focal;
    /* If it is flat: no point is behind this plane, and all of them slope as it does. */
    bool is_flat;
    float at_origin, slope_x, slope_y, tolerance;
} chunk_bounds;

/* The least lane of each of four vectors. */
INLINE void least_lanes(vfloat a, vfloat b, vfloat c, vfloat d, float least[4]) {
    vint ac = (vint)min((vfloat)interleave_low((vint)a, (vint)c), (vfloat)interleave_high((vint)a, (vint)c));
    vint bd = (vint)min((vfloat)interleave_low((vint)b, (vint)d), (vfloat)interleave_high((vint)b, (vint)d));
    float quads[LANES];
    store(quads, min((vfloat)interleave_low(ac, bd), (vfloat)interleave_high(ac, bd)));
    memcpy(least, quads, 4 * sizeof *least);
    for (int i = 4; i < LANES; i++)
        least[i % 4] = quads[i] < least[i % 4] ? quads[i] : least[i % 4];
}

/* A box round the points, and how well they keep to the plane of the first. */
typedef struct point_cloud {
    float low[3], high[3];
    float normal[3], offset; /* normal . point, for the point that is farthest behind */
    bool has_one_normal;
} point_cloud;

INLINE void include_points(vtriple *low, vtriple *high, vtriple at) {
    *low = (vtriple){min(at.x, low->x), min(at.y, low->y), min(at.z, low->z)};
    *high = (vtriple){max(at.x, high->x), max(at.y, high->y), max(at.z, high->z)};
}

INLINE point_cloud measure(const dio_shadow *shadow, const vtriple points[], const vtriple normals[],
                           unsigned chosen) {
    const vtriple *first = &normals[__builtin_ctz(chosen)];
    vtriple seen = {splat(first->x[0]), splat(first->y[0]), splat(first->z[0])},
            normal = transform_direction(shadow->to_light, seen);
    vtriple low = same3(splat(INFINITY)), high = same3(splat(-INFINITY));
    vfloat offset = low.x, alike = low.x;
    EACH_BIT (i, chosen) {
        include_points(&low, &high, points[i]);
        offset = min(dot3(points[i], normal), offset);
        alike = min(dot3(normals[i], seen), alike);
    }
    float a[4], b[4];
    least_lanes(low.x, low.y, low.z, offset, a);
    least_lanes(-high.x, -high.y, -high.z, alike, b);
    return (point_cloud){{a[0], a[1], a[2]},
                         {-b[0], -b[1], -b[2]},
                         {normal.x[0], normal.y[0], normal.z[0]},
                         a[3],
                         b[3] > 0.9999f};
}

/* Each of these returns false if the points may lie in several maps. */
INLINE bool bound_in_nested(const dio_shadow *shadow, const point_cloud *c, chunk_bounds *b) {
    float x = 0, y = 0;
    for (b->map = shadow->map_count - 1; b->map > 0; b->map--) {
        const float *centre = shadow->centre[b->map];
        float reach = nested_reach(shadow, b->map);
        float least = DIO_MIN(c->low[0] - centre[0], c->low[1] - centre[1]),
              most = DIO_MAX(c->high[0] - centre[0], c->high[1] - centre[1]);
        if (least > -reach && most < reach) {
            x = centre[0];
            y = centre[1];
            break;
        }
        if (DIO_MAX(c->low[0] - centre[0], c->low[1] - centre[1]) < reach &&
            DIO_MIN(c->high[0] - centre[0], c->high[1] - centre[1]) > -reach)
            return false;
    }
    b->focal = shadow->focal[b->map];
    b->unit = 1 / b->focal;
    b->left = (c->low[0] - x) * b->focal;
    b->right = (c->high[0] - x) * b->focal;
    b->top = (c->low[1] - y) * b->focal;
    b->bottom = (c->high[1] - y) * b->focal;
    b->nearest = shadow->depth_origin - c->low[2];
    b->farthest = shadow->depth_origin - c->high[2];
    return true;
}

/* As face_forward does to points. */
INLINE void turn_to_face(int face, const float low[3], const float high[3], float new_low[3],
                         float new_high[3]) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        int from = (face / 2 + 1 + i) % 3;
        bool flips = face % 2 && i != 1;
        new_low[i] = flips ? -high[from] : low[from];
        new_high[i] = flips ? -low[from] : high[from];
    }
}

INLINE bool bound_in_perspective(const dio_shadow *shadow, const point_cloud *c, chunk_bounds *b) {
    int axis = 2;
    for (int i = 0; i < 2; i++)
        axis = fabsf(c->low[i] + c->high[i]) > fabsf(c->low[axis] + c->high[axis]) ? i : axis;
    bool is_cube = shadow->kind == DIO_SHADOW_CUBE;
    b->map = is_cube ? 2 * axis + (c->low[axis] + c->high[axis] < 0) : 0;
    float low[3], high[3];
    turn_to_face(is_cube ? b->map : DIO_FACE_ALONG_Z, c->low, c->high, low, high);
    if (!(low[2] > (is_cube ? DIO_MAX(DIO_MAX(-low[0], high[0]), DIO_MAX(-low[1], high[1])) : 0)))
        return false;
    b->focal = shadow->focal[0];
    b->nearest = 1 / low[2];
    b->farthest = 1 / high[2];
    b->unit = b->nearest * (1 / b->focal);
    float near = b->focal * b->nearest, far = b->focal * b->farthest;
    b->left = DIO_MIN(low[0] * near, low[0] * far);
    b->right = DIO_MAX(high[0] * near, high[0] * far);
    b->top = DIO_MIN(low[1] * near, low[1] * far);
    b->bottom = DIO_MAX(high[1] * near, high[1] * far);
    return true;
}

INLINE void find_plane(const dio_shadow *shadow, const point_cloud *c, chunk_bounds *b) {
    float n[3], least_unit = b->unit;
    turn_to_face(shadow->kind == DIO_SHADOW_CUBE ? b->map : DIO_FACE_ALONG_Z, c->normal, c->normal, n, n);
    if (shadow->kind == DIO_SHADOW_NESTED) {
        const float *centre = shadow->centre[b->map];
        b->is_flat = c->has_one_normal && n[2] < -1 / 16.0f;
        b->slope_x = n[0] / n[2] * b->unit;
        b->slope_y = n[1] / n[2] * b->unit;
        b->at_origin = shadow->depth_origin - (c->offset - n[0] * centre[0] - n[1] * centre[1]) / n[2];
    } else {
        b->is_flat = c->has_one_normal && c->offset * b->farthest < -1 / 16.0f;
        b->slope_x = n[0] / (c->offset * b->focal);
        b->slope_y = n[1] / (c->offset * b->focal);
        b->at_origin = n[2] / c->offset;
        least_unit = b->farthest / b->focal;
    }
    b->tolerance = plane_tolerance(shadow, splat(least_unit), splat(fabsf(b->slope_x) + fabsf(b->slope_y)),
                                   splat(b->farthest))[0] /
                   2;
}

/* The texels that the hard filter may read. It lifts a point by up to 2.5, and reads 1.5 farther. */
INLINE dio_rect texels_read(const dio_shadow *shadow, const chunk_bounds *b) {
    float middle = (float)shadow->size / 2 - 0.5f, last = (float)shadow->size - 1;
    return (dio_rect){
        (int)DIO_CLAMP(b->left + middle - 3, 0, last - 3), (int)DIO_CLAMP(b->top + middle - 3, 0, last - 3),
        (int)DIO_CLAMP(b->right + middle + 4, 3, last), (int)DIO_CLAMP(b->bottom + middle + 4, 3, last)};
}

INLINE int reads_in(dio_rect rect) {
    return ((rect.right - rect.left) / LANES + 1) * (rect.bottom - rect.top + 1);
}

/* Whether every texel of the rectangle is nearer than a depth, or else no nearer than the chunk's plane. */
INLINE bool holds_throughout(const dio_shadow *shadow, const chunk_bounds *b, dio_rect rect,
                             bool wants_nearer, float depth) {
    int stride = dio_shadow_stride(shadow, 0);
    float middle = (float)shadow->size / 2 - 0.5f;
    const float *row = shadow->texels.depths + dio_shadow_index(shadow, 0, b->map, 0, rect.top);
    vfloat first = b->at_origin + (to_float(lane_numbers() + rect.left) - middle) * b->slope_x +
                   ((float)rect.top - middle) * b->slope_y;
    vfloat worst = splat(wants_nearer ? INFINITY : -INFINITY);
    /* Reading a few texels past the rectangle can only make it fail. */
    for (int y = 0; y <= rect.bottom - rect.top; y++, row += stride) {
        vfloat rise = splat((float)y * b->slope_y);
        for (int x = rect.left; x <= rect.right; x += LANES, rise += LANES * b->slope_x)
            worst = wants_nearer ? min(worst, load(row + x)) : max(worst, load(row + x) - rise);
        if (any(~(wants_nearer ? less(splat(depth), worst) : less(worst - first, splat(b->tolerance)))))
            return false;
    }
    return true;
}

static bool may_be_soft(const dio_shadow *shadow, const chunk_bounds *b, dio_rect texels) {
    int level = shadow->cell_level, left = texels.left >> level, right = texels.right >> level;
    vmask meets = first_lanes(0);
    for (int y = texels.top >> level; y <= texels.bottom >> level && !any(meets); y++)
        for (int x = left; x <= right; x += LANES) {
            size_t cell = dio_cell_index(shadow, b->map, x, y);
            meets |= first_lanes(right + 1 - x) &
                     less(load(shadow->texels.penumbras.farthest + cell), splat(b->nearest + b->slack)) &
                     less(splat(b->farthest - b->slack), load(shadow->texels.penumbras.nearest + cell));
        }
    return any(meets);
}

/* From a few squares of a soft light's pyramid. */
INLINE bool squares_hide(const dio_shadow *shadow, const chunk_bounds *b, dio_rect texels, int level) {
    int right = texels.right >> level;
    vmask shows = first_lanes(0);
    for (int x = texels.left >> level; x <= right; x += LANES) {
        vfloat farthest = splat(INFINITY);
        for (int y = texels.top >> level; y <= texels.bottom >> level; y++)
            farthest = min(farthest, load(shadow->texels.levels[level - 1].farthest +
                                          dio_shadow_index(shadow, level, b->map, x, y)));
        shows |= first_lanes(right + 1 - x) & ~less(splat(b->behind), farthest);
    }
    return !any(shows);
}

/* The soft filter may move a point's look-up of its tint by some of its widest squares. */
static bool may_be_tinted(const dio_shadow *shadow, const chunk_bounds *b, dio_rect rect, bool is_soft) {
    const dio_shadow_map *map = &shadow->maps[b->map];
    int margin = is_soft ? 8 << shadow->level_count : 0, last = shadow->size - 1;
    float depth = DIO_MAX(b->farthest - b->slack, 0);
    bool has_any = false;
    for (int y = DIO_MAX(rect.top - margin, 0) >> map->tile_bits;
         y <= DIO_MIN(rect.bottom + margin, last) >> map->tile_bits; y++)
        for (int x = DIO_MAX(rect.left - margin, 0) >> map->tile_bits;
             x <= DIO_MIN(rect.right + margin, last) >> map->tile_bits; x++)
            has_any |= map->tile_tint_depths[y][x] > depth;
    if (!has_any || margin || reads_in(rect) > MOST_READS_PER_VECTOR * CHUNK)
        return has_any;
    const float *row = shadow->texels.tint_depths + dio_shadow_index(shadow, 0, b->map, 0, rect.top);
    vfloat nearest = splat(0);
    for (int y = rect.top; y <= rect.bottom; y++, row += dio_shadow_stride(shadow, 0))
        for (int x = rect.left; x <= rect.right; x += LANES)
            nearest = max(nearest, load(row + x));
    return any(less(splat(depth), nearest));
}

static void survey_texels(const dio_shadow *shadow, const chunk_bounds *b, dio_rect rect,
                          shadow_survey *survey) {
    size_t middle =
        dio_shadow_index(shadow, 0, b->map, (rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2);
    if (shadow->texels.depths[middle] > b->behind)
        survey->is_dark = !survey->may_be_soft && holds_throughout(shadow, b, rect, true, b->behind);
    else if (b->is_flat && holds_throughout(shadow, b, rect, false, 0))
        survey->may_be_shaded = false;
}

/* False unless the points are all well inside one map. */
INLINE bool bound(const dio_shadow *shadow, const point_cloud *cloud, chunk_bounds *b) {
    float half = (float)shadow->size / 2 - 2;
    if (!(shadow->kind == DIO_SHADOW_NESTED ? bound_in_nested(shadow, cloud, b)
                                            : bound_in_perspective(shadow, cloud, b)) ||
        !(b->left > -half && b->top > -half && b->right < half && b->bottom < half && b->left <= b->right &&
          b->top <= b->bottom))
        return false;
    b->slack = 2 * b->unit + DIO_MAX(b->nearest, shadow->depth_origin) * 0x1p-19f;
    b->behind = b->nearest + FAR_BEHIND * b->unit + b->slack;
    return true;
}

dio_box box_round(const vtriple points[], int count) {
    vtriple low = points[0], high = low;
    for (int i = 1; i < count; i++)
        include_points(&low, &high, points[i]);
    float least[4], most[4];
    least_lanes(low.x, low.y, low.z, low.z, least);
    least_lanes(-high.x, -high.y, -high.z, -high.z, most);
    return (dio_box){{{least[0], least[1], least[2]}}, {{-most[0], -most[1], -most[2]}}};
}

bool is_in_umbra(const dio_shadow *shadow, dio_box box) {
    if (!shadow->level_count)
        return false;
    point_cloud cloud;
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        const float *to_light = shadow->to_light[row];
        float low = to_light[3], high = low, rounding = fabsf(low);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            float a = to_light[i] * box.min.raw[i], b = to_light[i] * box.max.raw[i];
            low += DIO_MIN(a, b);
            high += DIO_MAX(a, b);
            rounding += fabsf(a);
        }
        cloud.low[row] = low - rounding * 0x1p-20f;
        cloud.high[row] = high + rounding * 0x1p-20f;
    }
    chunk_bounds b;
    if (!bound(shadow, &cloud, &b))
        return false;
    dio_rect rect = texels_read(shadow, &b);
    /* A coarse level is likely to be in the cache, and mostly enough. */
    int extent = DIO_MAX(rect.right - rect.left, rect.bottom - rect.top),
        fine = DIO_CLAMP(30 - __builtin_clz((unsigned)extent), 1, shadow->level_count),
        coarse = DIO_MAX(fine, shadow->level_count - 1);
    return (squares_hide(shadow, &b, rect, coarse) || squares_hide(shadow, &b, rect, fine)) &&
           !may_be_soft(shadow, &b, rect);
}

shadow_survey survey_shadow(const dio_shadow *shadow, const vtriple points[], const vtriple normals[],
                            unsigned chosen) {
    shadow_survey survey = {.may_be_shaded = true,
                            .may_be_soft = shadow->level_count,
                            .may_be_tinted = shadow->texels.tints,
                            .maps = (1u << shadow->map_count) - 1};
    if (!shadow->level_count && __builtin_popcount(chosen) < FEWEST_VECTORS)
        return survey;
    point_cloud cloud = measure(shadow, points, normals, chosen);
    chunk_bounds b;
    if (!bound(shadow, &cloud, &b))
        return survey;
    find_plane(shadow, &cloud, &b);
    survey.maps = 1u << b.map;
    dio_rect rect = texels_read(shadow, &b);
    survey.may_be_soft = survey.may_be_soft && may_be_soft(shadow, &b, rect);
    if (reads_in(rect) <= MOST_READS_PER_VECTOR * __builtin_popcount(chosen))
        survey_texels(shadow, &b, rect, &survey);
    if (!survey.is_dark && survey.may_be_tinted)
        survey.may_be_tinted = may_be_tinted(shadow, &b, rect, survey.may_be_soft);
    return survey;
}
