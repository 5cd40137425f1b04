/* Soft shadows, with no noise and no search for casters.
 *
 * A caster's penumbra widens with its distance from the receiver. Each level of the map blurs only those
 * casters whose penumbra has about the radius of one of its squares, and passes over the rest, so a table's
 * leg is crisp at the floor and soft higher up. A caster between two levels is shared by both. What each
 * level lets through is weighed against what it blocks, so where it sees nothing lit, no light leaks. */
#include "render/kernels/shadow/map_point.h"

/* The four squares along one axis that a cubic B-spline reads. */
typedef struct spline {
    vint first;
    vfloat weights[4], offsets[4]; /* offsets are in texels from the point */
} spline;

INLINE spline spline_along(vfloat texel, int level, int squares) {
    float width = (float)(1 << level);
    vfloat exact = (texel + 0.5f) * (1 / width) - 0.5f, at = clamp(exact, 1.001f, (float)squares - 2.001f);
    spline s = {.first = round_int(at - 1.5f)};
    vfloat t = at - to_float(s.first) - 1, u = 1 - t;
    /* No weight is quite 0, so that a square's being read is enough for it to count. */
    s.weights[0] = u * u * u + 0x1p-12f;
    s.weights[1] = 4 + t * t * (3 * t - 6);
    s.weights[2] = 4 + u * u * (3 * u - 6);
    s.weights[3] = t * t * t + 0x1p-12f;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        s.offsets[i] = (to_float(s.first + i) - exact) * width;
    return s;
}

typedef struct level_sums {
    vfloat lit, blocked;
    vfloat own; /* as `blocked`, but each caster counts by this level's share of it */
    vfloat lit_x, lit_y;
    vfloat widest; /* penumbra, in squares */
} level_sums;

/* Squares are often so wide that all the lanes read the same ones. */
INLINE void read_row(const float *row, vint first, bool is_shared, vint values[4]) {
    if (!is_shared) {
        gather_quads(row, first, values);
        return;
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        values[i] = (vint)splat(row[first[0] + i]);
}

/* Returns false, and sets nothing, if no lane has a caster for this level. */
INLINE bool sum_level(const dio_shadow *shadow, const map_point *p, int level, level_sums *sums) {
    const dio_shadow_level *squares = &shadow->texels.levels[level - 1];
    int side = shadow->size >> level, stride = dio_shadow_stride(shadow, level);
    float width = (float)(1 << level), widest_allowed = level == shadow->level_count ? 1 : INFINITY;
    spline x = spline_along(p->x, level, side), y = spline_along(p->y, level, side);
    vint first = (p->map * side + y.first) * stride + x.first, nearest[4][4];
    vfloat zero = splat(0), blur = p->blur * (1 / width), top = splat(-INFINITY);
    bool is_shared = !any(~equal_int(first, splat_int(first[0])));
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        read_row(squares->nearest + row * stride, first, is_shared, nearest[row]);
        top = max(max(top, max((vfloat)nearest[row][0], (vfloat)nearest[row][1])),
                  max((vfloat)nearest[row][2], (vfloat)nearest[row][3]));
    }
    level_sums s = {.widest = min((top - p->depth) * blur, splat(widest_allowed))};
    if (!any(less(splat(0.5f), s.widest)))
        return false;

    vfloat spread = (absolute(p->slope_x) + absolute(p->slope_y)) * (width / 2),
           tolerance = spread + p->tolerance * width;
    vfloat in_front = p->depth + IN_FRONT / blur, lit_columns[4] = {zero, zero, zero, zero};
    for (int row = 0; row < 4; row++) {
        vint farthest[4], means[4];
        read_row(squares->farthest + row * stride, first, is_shared, farthest);
        read_row(squares->mean + row * stride, first, is_shared, means);
        vfloat along_row = p->depth + p->slope_y * y.offsets[row], lit_in_row = zero, blocked = zero,
               own = zero;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            vfloat near = (vfloat)nearest[row][i], far = (vfloat)farthest[i];
            vfloat plane = along_row + p->slope_x * x.offsets[i], limit = plane + tolerance, covered = zero;
            vmask has_caster = less(limit, near);
            if (any(has_caster)) {
                /* A square with an edge in it holds the caster and what is behind, in shares that its mean
                 * gives. */
                vfloat behind = min(plane, far + spread), mean = (vfloat)means[i];
                vmask is_whole = less(limit, far);
                vfloat caster = pick(is_whole, min(mean, near), near - spread * 0.5f);
                covered = pick(is_whole, splat(1), clamp((mean - behind) / (caster - behind), 0, 1));
                covered = pick(has_caster, covered * x.weights[i], zero);
                vfloat penumbra = min((caster - p->depth) * blur, splat(widest_allowed));
                vfloat share = max(min(2 * penumbra - 1, 2 - penumbra), zero);
                blocked += covered * min(32 * share, splat(1));
                own += covered * share;
            }
            vfloat lit = pick(less(in_front, far), zero, x.weights[i] - covered);
            lit_in_row += lit;
            lit_columns[i] += lit * y.weights[row];
        }
        s.lit_y += lit_in_row * y.weights[row] * y.offsets[row];
        s.blocked += blocked * y.weights[row];
        s.own += own * y.weights[row];
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        s.lit += lit_columns[i];
        s.lit_x += lit_columns[i] * x.offsets[i];
    }
    *sums = s;
    return true;
}

vfloat soften_shadow(const dio_shadow *shadow, map_point *p, vfloat hard, vfloat gap, unsigned levels) {
    vfloat zero = splat(0), one = splat(1), tiny = splat(0x1p-30f), x = zero, y = zero;
    vfloat shade = (1 - hard) * clamp(2 - gap * p->blur, 0, 1);
    for (int level = shadow->level_count; level > 0; level--) {
        level_sums s;
        if (!any(less(shade, one)))
            return zero;
        if (!(levels >> level & 1) || !sum_level(shadow, p, level, &s))
            continue;
        vfloat lit = max(s.lit, tiny), own = s.own / (lit + s.blocked);
        /* Nothing is lit here, and no caster reaches on to the next level. */
        vmask is_umbra = ~less(zero, s.lit) & less(splat(0.5f), s.widest) & ~less(one, s.widest);
        shade += pick(is_umbra, one, own);
        x += s.lit_x * (2 * own / lit);
        y += s.lit_y * (2 * own / lit);
    }
    p->x += x;
    p->y += y;
    p->depth += p->slope_x * x + p->slope_y * y;
    /* The spline's faint tail reaches past the true penumbra, and could cross a wall. */
    return clamp(1 - shade * 1.03125f, 0, 1);
}
