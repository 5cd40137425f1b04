/* Most chunks of points are wholly lit or wholly in shadow. That is found by reading the rectangle of the map
 * that holds them, a row at a time, which costs far less than a look-up for each. Every bound here has a
 * margin over the filters' own tests, so the picture is the same however the points were chunked. */
#include "render/kernels/shadow/map_point.h"

#include <float.h>

enum { MOST_READS_PER_VECTOR = 14, FEWEST_VECTORS = 4 };

/* The chunk in one map. */
typedef struct chunk_bounds {
    int map;
    float left, top, right, bottom;
    float nearest, farthest; /* depths */
    float unit;              /* the greatest of its points' */
    float behind;            /* any texel nearer than this hides them all */
    float focal;
    /* If it is flat: no point is behind this plane, and all of them slope as it does. */
    bool is_flat;
    float at_origin, slope_x, slope_y, tolerance;
    float thickness; /* the greatest height of a point above it */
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
    float thickness;         /* how much more that is for the foremost */
    bool has_one_normal;
} point_cloud;

INLINE point_cloud measure(const dio_shadow *shadow, const vtriple points[], const vtriple normals[],
                           unsigned chosen) {
    const vtriple *first = &normals[__builtin_ctz(chosen)];
    vtriple seen = {splat(first->x[0]), splat(first->y[0]), splat(first->z[0])},
            normal = transform_direction(shadow->to_light, seen);
    vtriple low = same3(splat(INFINITY)), high = same3(splat(-INFINITY));
    vfloat offset = low.x, foremost = high.x, alike = low.x;
    EACH_BIT (i, chosen) {
        vtriple at = points[i];
        low = (vtriple){min(at.x, low.x), min(at.y, low.y), min(at.z, low.z)};
        high = (vtriple){max(at.x, high.x), max(at.y, high.y), max(at.z, high.z)};
        offset = min(dot3(at, normal), offset);
        foremost = max(dot3(at, normal), foremost);
        alike = min(dot3(normals[i], seen), alike);
    }
    float a[4], b[4], c[4];
    least_lanes(-foremost, -foremost, -foremost, -foremost, c);
    least_lanes(low.x, low.y, low.z, offset, a);
    least_lanes(-high.x, -high.y, -high.z, alike, b);
    return (point_cloud){
        {a[0], a[1], a[2]}, {-b[0], -b[1], -b[2]}, {normal.x[0], normal.y[0], normal.z[0]}, a[3],
        -c[0] - a[3],       b[3] > 0.9999f};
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

    const float *n = c->normal;
    b->is_flat = c->has_one_normal && n[2] < -1 / 16.0f;
    b->slope_x = n[0] / n[2] * b->unit;
    b->slope_y = n[1] / n[2] * b->unit;
    b->at_origin = shadow->depth_origin - (c->offset - n[0] * x - n[1] * y) / n[2];
    b->tolerance = b->unit;
    b->thickness = c->thickness / -n[2];
    return true;
}

/* As face_forward does to points. */
INLINE int turn_to_face(point_cloud *c) {
    int axis = 2;
    for (int i = 0; i < 2; i++)
        axis = fabsf(c->low[i] + c->high[i]) > fabsf(c->low[axis] + c->high[axis]) ? i : axis;
    bool is_backward = c->low[axis] + c->high[axis] < 0;
    point_cloud old = *c;
    for (int i = 0; i < 3; i++) {
        int from = (axis + 1 + i) % 3;
        bool flips = is_backward && i != 1;
        c->low[i] = flips ? -old.high[from] : old.low[from];
        c->high[i] = flips ? -old.low[from] : old.high[from];
        c->normal[i] = flips ? -old.normal[from] : old.normal[from];
    }
    return 2 * axis + is_backward;
}

INLINE bool bound_in_perspective(const dio_shadow *shadow, point_cloud c, chunk_bounds *b) {
    b->map = shadow->kind == DIO_SHADOW_CUBE ? turn_to_face(&c) : 0;
    float widest = DIO_MAX(DIO_MAX(-c.low[0], c.high[0]), DIO_MAX(-c.low[1], c.high[1]));
    if (!(c.low[2] > (shadow->kind == DIO_SHADOW_CUBE ? widest : 0)))
        return false;
    b->focal = shadow->focal[0];
    b->nearest = 1 / c.low[2];
    b->farthest = 1 / c.high[2];
    b->unit = b->nearest / b->focal;
    float near = b->focal * b->nearest, far = b->focal * b->farthest;
    b->left = DIO_MIN(c.low[0] * near, c.low[0] * far);
    b->right = DIO_MAX(c.high[0] * near, c.high[0] * far);
    b->top = DIO_MIN(c.low[1] * near, c.low[1] * far);
    b->bottom = DIO_MAX(c.high[1] * near, c.high[1] * far);

    b->is_flat = c.has_one_normal && c.offset < -c.high[2] / 16;
    b->slope_x = c.normal[0] / (c.offset * b->focal);
    b->slope_y = c.normal[1] / (c.offset * b->focal);
    b->at_origin = c.normal[2] / c.offset;
    b->tolerance = b->farthest / b->focal;
    b->thickness = c.thickness / -c.offset * b->nearest;
    return true;
}

/* The squares of one level that the filters may read. */
INLINE dio_rect squares_read(const dio_shadow *shadow, const chunk_bounds *b, int level) {
    /* A point may be lifted by two texels and a half. A hard filter reads 1.5 farther; a soft one, 2 squares.
     */
    float scale = 1 / (float)(1 << level), margin = level ? 2.5f * scale + 2 : 4;
    float middle = (float)(shadow->size >> level) / 2 - 0.5f, last = (float)(shadow->size >> level) - 1;
    return (dio_rect){(int)DIO_CLAMP(b->left * scale + middle - margin + 1, 0, last - 3),
                      (int)DIO_CLAMP(b->top * scale + middle - margin + 1, 0, last - 3),
                      (int)DIO_CLAMP(b->right * scale + middle + margin, 3, last),
                      (int)DIO_CLAMP(b->bottom * scale + middle + margin, 3, last)};
}

INLINE int reads_in(dio_rect rect) {
    return ((rect.right - rect.left) / LANES + 1) * (rect.bottom - rect.top + 1);
}

/* What the squares of one level hold. */
typedef struct depth_range {
    float nearest, farthest;
    float over_plane;   /* the greatest height of a depth above the chunk's plane */
    float under_plane;  /* and the least */
    float lowest_above; /* of the casters in the squares that rise above that plane */
} depth_range;

INLINE depth_range read_squares(const dio_shadow *shadow, const chunk_bounds *b, int level, dio_rect rect) {
    const dio_shadow_level *squares = &shadow->texels.levels[level - 1];
    int side = shadow->size >> level, stride = dio_shadow_stride(shadow, level);
    float width = (float)(1 << level), middle = (float)side / 2 - 0.5f;
    vfloat highest = splat(INFINITY), near = -highest, far = highest, over = near, lowest = highest,
           under = highest, per_row = splat(b->slope_y * width),
           allowed = splat(((fabsf(b->slope_x) + fabsf(b->slope_y)) * 0.5f + b->tolerance) * width);
    for (int x = rect.left; x <= rect.right; x += LANES) {
        vfloat column_near = -highest, column_far = highest, column_over = -highest, column_lowest = highest,
               column_under = highest;
        vfloat plane = b->at_origin + (to_float(lane_numbers() + x) - middle) * (b->slope_x * width) +
                       ((float)rect.top - middle) * per_row;
        size_t index = dio_shadow_index(shadow, level, b->map, x, rect.top);
        for (int y = rect.top; y <= rect.bottom; y++, index += stride, plane += per_row) {
            vfloat top = load(squares->nearest + index), bottom = load(squares->farthest + index);
            vfloat caster = pick(less(plane, bottom), load(squares->mean + index), top);
            column_near = max(column_near, top);
            column_far = min(column_far, bottom);
            column_over = max(column_over, top - plane);
            column_under = min(column_under, bottom - plane);
            column_lowest = min(column_lowest, pick(less(top - plane, allowed), highest, caster));
        }
        vmask inside = first_lanes(rect.right + 1 - x);
        near = pick(inside, max(near, column_near), near);
        far = pick(inside, min(far, column_far), far);
        over = pick(inside, max(over, column_over), over);
        under = pick(inside, min(under, column_under), under);
        lowest = pick(inside, min(lowest, column_lowest), lowest);
    }
    float least[4], also[4];
    least_lanes(-near, far, -over, lowest, least);
    least_lanes(under, under, under, under, also);
    return (depth_range){-least[0], least[1], -least[2], also[0], least[3]};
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

/* From the coarsest level down, since what one holds bounds those under it. Returns whether the points
 * are dark if their own texels all hide them. */
static bool survey_levels(const dio_shadow *shadow, const chunk_bounds *b, int most_reads,
                          shadow_survey *survey) {
    float slopes = fabsf(b->slope_x) + fabsf(b->slope_y), blur = b->focal * shadow->softness;
    float slack = 2 * b->unit + b->tolerance, tallest = INFINITY, over_plane = INFINITY;
    bool trusts_plane = b->is_flat && (slopes + b->unit) * blur < IN_FRONT;
    for (int level = shadow->level_count; level > 0 && !survey->is_dark; level--) {
        float width = (float)(1 << level), to_squares = blur / width;
        if (DIO_MIN(tallest, over_plane + slopes * (3 * width + 3) + slack) * to_squares < 0.5f) {
            survey->levels &= ~(1u << level);
            continue;
        }
        dio_rect rect = squares_read(shadow, b, level);
        if (reads_in(rect) > most_reads)
            break;
        depth_range range = read_squares(shadow, b, level, rect);
        tallest = range.nearest - b->farthest + slack;
        float widest = tallest * to_squares, narrowest = (range.farthest - b->nearest - slack) * to_squares;
        float lowest = 0;
        if (trusts_plane) {
            over_plane = DIO_MIN(over_plane, range.over_plane + slopes * width / 2);
            lowest = (range.lowest_above - slopes * width / 2 - b->nearest - slack) * to_squares;
        }
        bool is_last = level == shadow->level_count;
        if (widest < 0.5f || lowest > (is_last ? FLT_MAX : 2))
            survey->levels &= ~(1u << level);
        /* With nothing lit, the coarsest level that has a caster for a point finds it dark. */
        bool covers_plane = b->is_flat && range.farthest > b->behind &&
                            range.under_plane > (2.5f * slopes + 2 * b->unit) * width + b->thickness +
                                                    b->tolerance * 3 * width;
        if (widest < 1 || is_last) {
            survey->is_dark = covers_plane || (level > 1 && narrowest > IN_FRONT);
            if (level == 1 && narrowest > IN_FRONT)
                return true;
        }
    }
    return !shadow->level_count || tallest * blur < 1;
}

/* The widest filter in use may move a point's look-up of its tint. */
static bool may_be_tinted(const dio_shadow *shadow, const chunk_bounds *b, dio_rect rect, unsigned levels) {
    const dio_shadow_map *map = &shadow->maps[b->map];
    int margin = levels > 1 ? 8 << (31 - __builtin_clz(levels)) : 0, last = shadow->size - 1;
    bool has_any = false;
    for (int y = DIO_MAX(rect.top - margin, 0) >> map->tile_bits;
         y <= DIO_MIN(rect.bottom + margin, last) >> map->tile_bits; y++)
        for (int x = DIO_MAX(rect.left - margin, 0) >> map->tile_bits;
             x <= DIO_MIN(rect.right + margin, last) >> map->tile_bits; x++)
            has_any |= map->tile_has_tints[y][x];
    if (!has_any || margin || reads_in(rect) > MOST_READS_PER_VECTOR * MAX_SHADOW_VECTORS)
        return has_any;
    const float *row = shadow->texels.tint_depths + dio_shadow_index(shadow, 0, b->map, 0, rect.top);
    vfloat nearest = splat(0);
    for (int y = rect.top; y <= rect.bottom; y++, row += dio_shadow_stride(shadow, 0))
        for (int x = rect.left; x <= rect.right; x += LANES)
            nearest = max(nearest, load(row + x));
    return any(less(splat(0), nearest));
}

static void survey_texels(const dio_shadow *shadow, const chunk_bounds *b, dio_rect rect, bool texels_decide,
                          shadow_survey *survey) {
    size_t middle =
        dio_shadow_index(shadow, 0, b->map, (rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2);
    if (shadow->texels.depths[middle] > b->behind)
        survey->is_dark = texels_decide && holds_throughout(shadow, b, rect, true, b->behind);
    else if (b->is_flat && holds_throughout(shadow, b, rect, false, 0))
        survey->levels &= ~1u;
}

shadow_survey survey_shadow(const dio_shadow *shadow, const vtriple points[], const vtriple normals[],
                            unsigned chosen) {
    shadow_survey survey = {.may_be_tinted = shadow->texels.tints,
                            .levels = (2u << shadow->level_count) - 1,
                            .maps = (1u << shadow->map_count) - 1};
    if (!shadow->level_count && __builtin_popcount(chosen) < FEWEST_VECTORS)
        return survey;
    point_cloud cloud = measure(shadow, points, normals, chosen);
    chunk_bounds b;
    if (!(shadow->kind == DIO_SHADOW_NESTED ? bound_in_nested(shadow, &cloud, &b)
                                            : bound_in_perspective(shadow, cloud, &b)))
        return survey;
    survey.maps = 1u << b.map;
    float half = (float)shadow->size / 2 - 2;
    if (!(b.left > -half && b.top > -half && b.right < half && b.bottom < half && b.left <= b.right &&
          b.top <= b.bottom))
        return survey;
    b.tolerance = plane_tolerance(shadow, splat(b.tolerance), splat(fabsf(b.slope_x) + fabsf(b.slope_y)),
                                  splat(b.farthest))[0] /
                  2;

    b.behind = b.nearest + (FAR_BEHIND + 2) * b.unit + 4 * b.tolerance;
    int most_reads = MOST_READS_PER_VECTOR * __builtin_popcount(chosen);
    bool texels_decide = survey_levels(shadow, &b, 2 * most_reads, &survey);
    dio_rect rect = squares_read(shadow, &b, 0);
    if (!survey.is_dark && reads_in(rect) <= most_reads)
        survey_texels(shadow, &b, rect, texels_decide, &survey);
    if (!survey.is_dark && survey.may_be_tinted)
        survey.may_be_tinted = may_be_tinted(shadow, &b, rect, survey.levels);
    return survey;
}
