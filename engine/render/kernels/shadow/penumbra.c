/* Soft shadows, with no noise and no search for casters.
 *
 * A caster's penumbra widens with its distance from the receiver. Each level of the map blurs only those
 * casters whose penumbra has about the radius of one of its squares, and passes over the rest, so a table's
 * leg is crisp at the floor and soft higher up. A caster between two levels is shared by both. What each
 * level lets through is weighed against what it blocks, so where it sees nothing lit, no light leaks.
 *
 * A point reads a window of 4x4 squares. What those do depends only on its plane, which is rounded so that
 * neighbours agree on it. So a window is worked out once, with its squares in the lanes. */
#include "render/kernels/shadow/map_point.h"

/* Lit ground that would have a penumbra of this many squares is in front of the casters, and does not count.
 */
#define IN_FRONT 0.25f

enum { KEY_SQUARE, KEY_DEPTH, KEY_SLOPES, KEY_TOLERANCE, KEY_WORDS };

enum { SIDE = 4, SQUARES = SIDE * SIDE, KEPT_WINDOWS = 16 };

typedef struct window {
    float lit[SQUARES];
    float counted[SQUARES]; /* lit, or blocked by a caster of this level */
    float own[SQUARES];     /* blocked, with each caster counting by this level's share of it */
    int32_t key[KEY_WORDS];
    float widest; /* penumbra that a finer level may find, in squares */
    bool has_own, is_umbra;
} ALIGNED window;

INLINE vfloat as_floats(int32_t bits) {
    return (vfloat)splat_int(bits);
}

static void fill_window(const dio_shadow *shadow, int level, float blur, window *w) {
    const dio_shadow_level *squares = &shadow->texels.levels[level - 1];
    int stride = dio_shadow_stride(shadow, level);
    float width = (float)(1 << level);
    vfloat zero = splat(0), one = splat(1),
           widest_allowed = splat(level == shadow->level_count ? 1 : INFINITY);
    vfloat slope_x = slope_x_of(splat_int(w->key[KEY_SLOPES])) * width,
           slope_y = slope_y_of(splat_int(w->key[KEY_SLOPES])) * width;
    vfloat spread = (absolute(slope_x) + absolute(slope_y)) * 0.5f,
           tolerance = spread + as_floats(w->key[KEY_TOLERANCE]) * width, widest = zero, finer = zero;
    vmask has_own = first_lanes(0), has_lit = has_own;
#pragma GCC unroll 4
    for (int row = 0; row < SIDE; row += SPAN_ROWS) {
        size_t first = (size_t)w->key[KEY_SQUARE] + (size_t)row * stride;
        vfloat near = (vfloat)load_spaced_quads((const int32_t *)squares->nearest + first, stride),
               far = (vfloat)load_spaced_quads((const int32_t *)squares->farthest + first, stride),
               mean = (vfloat)load_spaced_quads((const int32_t *)squares->mean + first, stride);
        vfloat rise =
            slope_x * (to_float(span_columns()) - 1.5f) + slope_y * (to_float(span_rows() + row) - 1.5f);
        vfloat plane = as_floats(w->key[KEY_DEPTH]) + rise;
        vmask has_caster = less(plane + tolerance, near), is_whole = less(plane + tolerance, far);
        /* A square with an edge in it holds the caster and what is behind, in shares that its mean gives. */
        vfloat behind = min(plane, far + spread),
               caster = pick(is_whole, min(mean, near), near - spread * 0.5f);
        vfloat covered =
            pick(has_caster, pick(is_whole, one, clamp((mean - behind) / (caster - behind), 0, 1)), zero);
        vfloat penumbra = min((caster - plane) * blur, widest_allowed),
               share = max(min(2 * penumbra - 1, 2 - penumbra), zero);
        vfloat lit = pick(less(splat(IN_FRONT), (far - plane) * blur), zero, 1 - covered);
        store(w->lit + row * SIDE, lit);
        store(w->counted + row * SIDE, lit + covered * min(32 * share, one));
        store(w->own + row * SIDE, covered * share);
        has_own |= less(zero, covered * share);
        has_lit |= less(zero, lit);
        widest = max((near - plane) * blur, widest);
        finer =
            max(pick(less(one, (far - plane - spread) * blur), zero, (near - plane + spread) * blur), finer);
    }
    float most = as_floats(greatest_lane((vint)widest))[0];
    w->widest = as_floats(greatest_lane((vint)finer))[0];
    w->has_own = any(has_own);
    /* Nothing is lit here, and no caster reaches on to the next level. */
    w->is_umbra = !any(has_lit) && most > 0.5f && DIO_MIN(most, widest_allowed[0]) <= 1;
}

/* Where points lie along one axis of a level, in squares. */
typedef struct place {
    vint first;        /* of the window */
    vfloat from_first; /* from 1 to 2 */
} place;

INLINE place place_along(vfloat texel, int level, int squares) {
    vfloat exact = (texel + 0.5f) * (1 / (float)(1 << level)) - 0.5f;
    vint first = round_int(clamp(exact, 1.001f, (float)squares - 2.001f) - 1.5f);
    return (place){first, exact - to_float(first)};
}

/* Of a cubic B-spline. None is quite 0, so that a square's being read is enough for it to count. */
INLINE void find_weights(place at, vfloat weights[SIDE]) {
    vfloat t = clamp(at.from_first - 1, 0, 1), u = 1 - t;
    weights[0] = u * u * u + 0x1p-12f;
    weights[1] = 4 + t * t * (3 * t - 6);
    weights[2] = 4 + u * u * (3 * u - 6);
    weights[3] = t * t * t + 0x1p-12f;
}

INLINE vfloat weighted_sum(const float values[SQUARES], const vfloat across[SIDE], const vfloat down[SIDE]) {
    vfloat rows[SIDE];
#pragma GCC unroll 4
    for (int i = 0; i < SIDE; i++, values += SIDE)
        rows[i] = down[i] * ((across[0] * values[0] + across[1] * values[1]) +
                             (across[2] * values[2] + across[3] * values[3]));
    return (rows[0] + rows[1]) + (rows[2] + rows[3]);
}

/* A vector of points on its way down the levels. */
typedef struct blurred {
    vint slopes;
    vfloat shade;
    vfloat widest; /* penumbra that may be left, in texels */
    vfloat x, y;   /* toward where the light comes through */
} blurred;

static void follow_light(const window *w, place x, place y, float width, vfloat own, blurred *b) {
    vfloat across[SIDE], down[SIDE], moved_across[SIDE], moved_down[SIDE];
    find_weights(x, across);
    find_weights(y, down);
    for (int i = 0; i < SIDE; i++) {
        moved_across[i] = across[i] * ((float)i - x.from_first);
        moved_down[i] = down[i] * ((float)i - y.from_first);
    }
    vfloat scale = 2 * width * own / max(weighted_sum(w->lit, across, down), splat(0x1p-30f));
    b->x += weighted_sum(w->lit, moved_across, down) * scale;
    b->y += weighted_sum(w->lit, across, moved_down) * scale;
}

/* What the points' windows depend on. Rounding takes under a third of the tolerance. */
typedef struct window_keys {
    place x, y;
    int32_t words[KEY_WORDS][LANES], slots[LANES];
} window_keys;

INLINE void find_keys(const dio_shadow *shadow, const map_point *p, const blurred *b, int level,
                      window_keys *keys) {
    int side = shadow->size >> level;
    float width = (float)(1 << level);
    place x = keys->x = place_along(p->x, level, side), y = keys->y = place_along(p->y, level, side);
    vfloat rise = (p->slope_x * (1.5f - x.from_first) + p->slope_y * (1.5f - y.from_first)) * width;
    vfloat large = (vfloat)((vint)p->tolerance & 0x7f800000) * (width * 0x1.8p22f);
    store_int(keys->words[KEY_SQUARE],
              (p->map * side + y.first) * dio_shadow_stride(shadow, level) + x.first);
    store_int(keys->words[KEY_DEPTH], (vint)(p->depth + rise + large - large));
    store_int(keys->words[KEY_SLOPES], b->slopes);
    store_int(keys->words[KEY_TOLERANCE], (vint)p->tolerance | 0x1fffff);
    store_int(keys->slots, (x.first & 3) | (y.first & 3) << 2);
}

INLINE void blur_at_level(const dio_shadow *shadow, const map_point *p, int level, const window_keys *keys,
                          unsigned left, bool follows_light, window *kept, blurred *b) {
    float width = (float)(1 << level);
    while (left) {
        int lane = __builtin_ctz(left);
        window *w = &kept[keys->slots[lane]];
        vint differences = splat_int(0);
        int32_t is_new = 0;
#pragma GCC unroll 4
        for (int i = 0; i < KEY_WORDS; i++) {
            differences |= load_int(keys->words[i]) ^ keys->words[i][lane];
            is_new |= w->key[i] ^ keys->words[i][lane];
            w->key[i] = keys->words[i][lane];
        }
        if (is_new)
            fill_window(shadow, level, p->blur[lane] / width, w);
        vmask shares = mask_from_bits(left) & equal_int(differences, splat_int(0));
        left &= ~mask_bits(shares);
        b->widest = pick(shares, splat(w->widest * width), b->widest);
        if (w->is_umbra) {
            b->shade = pick(shares, splat(1), b->shade);
        } else if (w->has_own) {
            vfloat across[SIDE], down[SIDE];
            find_weights(keys->x, across);
            find_weights(keys->y, down);
            vfloat own = pick(shares,
                              weighted_sum(w->own, across, down) /
                                  max(weighted_sum(w->counted, across, down), splat(0x1p-30f)),
                              splat(0));
            b->shade += own;
            if (follows_light)
                follow_light(w, keys->x, keys->y, width, own, b);
        }
    }
}

void soften_shadows(const dio_shadow *shadow, map_point points[], unsigned chosen, bool follows_light,
                    vfloat shades[]) {
    blurred all[CHUNK];
    EACH_BIT (i, chosen) {
        const map_point *p = &points[i];
        vint slopes = packed_slopes(p->slope_x, p->slope_y);
        all[i] = (blurred){slopes, shades[i], pick(less(splat(0), p->blur), splat(INFINITY), splat(0)),
                           splat(0), splat(0)};
    }
    for (int level = shadow->level_count; level > 0; level--) {
        window_keys keys[CHUNK];
        unsigned lanes[CHUNK], wanted = 0;
        EACH_BIT (i, chosen) {
            lanes[i] = mask_bits(less(all[i].shade, splat(DARKEST_SHADE)) &
                                 less(splat((float)(1 << level) / 2), all[i].widest));
            wanted |= (unsigned)(lanes[i] != 0) << i;
        }
        window kept[KEPT_WINDOWS];
        for (int i = 0; wanted && i < KEPT_WINDOWS; i++)
            memset(kept[i].key, -1, sizeof kept[i].key);
        EACH_BIT (i, wanted)
            find_keys(shadow, &points[i], &all[i], level, &keys[i]);
        EACH_BIT (i, wanted)
            blur_at_level(shadow, &points[i], level, &keys[i], lanes[i], follows_light, kept, &all[i]);
    }
    EACH_BIT (i, chosen) {
        map_point *p = &points[i];
        shades[i] = all[i].shade;
        p->x += all[i].x;
        p->y += all[i].y;
        p->depth += p->slope_x * all[i].x + p->slope_y * all[i].y;
    }
}
