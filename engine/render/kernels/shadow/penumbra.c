/* Soft shadows, with no noise and no search for casters.
 *
 * A caster's penumbra widens with its distance from the receiver. Each level of the map blurs only those
 * casters whose penumbra suits the width of its squares, and passes over the rest, so a table's leg is crisp
 * at the floor and soft higher up. A caster between two levels is shared by both. What each level lets
 * through is weighed against what it blocks, so where it sees nothing lit, no light leaks. */
#include "render/kernels/shadow/map_point.h"

#define NO_LIGHT (-100.0f) /* as a logarithm */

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

/* Returns false, and sets nothing, if no lane has a caster for this level. */
INLINE bool sum_level(const dio_shadow *shadow, const map_point *p, int level, level_sums *sums) {
    const dio_shadow_level *squares = &shadow->texels.levels[level - 1];
    int side = shadow->size >> level;
    float width = (float)(1 << level), widest_allowed = level == shadow->level_count ? 1 : INFINITY;
    spline x = spline_along(p->x, level, side), y = spline_along(p->y, level, side);
    vint first = (p->map * side + y.first) * side + x.first, nearest[4][4];
    vfloat zero = splat(0), blur = p->blur * (1 / width), top = splat(-INFINITY);
    for (int row = 0; row < 4; row++) {
        gather_quads(squares->nearest + row * side, first, nearest[row]);
        top = max(max(top, max((vfloat)nearest[row][0], (vfloat)nearest[row][1])),
                  max((vfloat)nearest[row][2], (vfloat)nearest[row][3]));
    }
    level_sums s = {.widest = min((top - p->depth) * blur, splat(widest_allowed))};
    if (!any(less(splat(0.5f), s.widest)))
        return false;

    vfloat spread = (absolute(p->slope_x) + absolute(p->slope_y)) * (width / 2),
           tolerance = spread + p->tolerance * width;
    for (int row = 0; row < 4; row++) {
        vint farthest[4], means[4];
        gather_quads(squares->farthest + row * side, first, farthest);
        gather_quads(squares->mean + row * side, first, means);
        vfloat along_row = p->depth + p->slope_y * y.offsets[row];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            vfloat near = (vfloat)nearest[row][i], far = (vfloat)farthest[i];
            vfloat plane = along_row + p->slope_x * x.offsets[i], limit = plane + tolerance;
            /* A square with an edge in it holds the caster and what is behind, in shares that its mean gives.
             */
            vfloat behind = min(plane, far + spread);
            vfloat covered =
                pick(less(limit, far), splat(1), clamp(((vfloat)means[i] - behind) / (near - behind), 0, 1));
            covered = pick(less(limit, near), covered, zero);
            vfloat penumbra = min((near - p->depth) * blur, splat(widest_allowed));
            vfloat share = max(min(2 * penumbra - 1, 2 - penumbra), zero),
                   weight = x.weights[i] * y.weights[row];
            /* Lit ground that is as near to the light as the casters are lies in front of them. */
            vfloat lit = pick(less(splat(0.5f), (far - p->depth) * blur), zero, weight * (1 - covered));
            s.lit += lit;
            s.lit_x += lit * x.offsets[i];
            s.lit_y += lit * y.offsets[row];
            s.blocked += weight * covered * min(4 * share, splat(1));
            s.own += weight * covered * share;
        }
    }
    *sums = s;
    return true;
}

/* The levels' results are multiplied, each raised to the power of its share, so this sums logarithms. */
vfloat soften_shadow(const dio_shadow *shadow, map_point *p, vfloat hard, vfloat gap, unsigned levels) {
    vfloat zero = splat(0), tiny = splat(0x1p-30f), share = finer_share(gap * p->blur), x = zero, y = zero;
    vfloat sum = pick(less(zero, hard), share * logarithm2(max(hard, tiny), splat(1)),
                      pick(less(zero, share), splat(NO_LIGHT), zero));
    EACH_BIT (level, levels & ~1u) {
        level_sums s;
        if (!any(less(splat(NO_LIGHT), sum)))
            return zero;
        if (!sum_level(shadow, p, (int)level, &s))
            continue;
        vfloat lit = max(s.lit, tiny), own = s.own / max(s.blocked, tiny);
        vmask is_umbra = ~less(zero, s.lit) & less(splat(0.5f), s.widest) & less(s.widest, splat(2));
        sum += pick(is_umbra, splat(NO_LIGHT), own * logarithm2(lit, lit + s.blocked));
        vfloat pull = 2 * s.own / (lit * (lit + s.blocked));
        x += s.lit_x * pull;
        y += s.lit_y * pull;
    }
    p->x += x;
    p->y += y;
    p->depth += p->slope_x * x + p->slope_y * y;
    /* The spline's faint tail reaches past the true penumbra, and could cross a wall. */
    return clamp(power_of_2(clamp(sum, NO_LIGHT, 0)) * 1.03125f - 0.03125f, 0, 1);
}
