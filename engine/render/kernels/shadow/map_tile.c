/* A tile of a shadow map, on its way from the z-buffer into the map. The order plane holds each texel's
 * slopes. Once those are stored it holds the depth of glass, whose tint is in the colour plane. */
#include "render/kernels/shadow/map_tile.h"

#include "render/kernels/output/output.h"

enum { HALF_TILE = DIO_TILE_SIZE / 2 };

static size_t first_texel(const tile *t, int level) {
    const dio_shadow_map *map = t->pass->shadow_map;
    return dio_shadow_index(map->shadow, level, map->number, t->rect.left >> level, t->rect.top >> level);
}

static word_image whole_map(const tile *t, void *words) {
    const dio_shadow_map *map = t->pass->shadow_map;
    return (word_image){(int32_t *)words + dio_shadow_index(map->shadow, 0, map->number, 0, 0),
                        dio_shadow_stride(map->shadow, 0), false};
}

typedef enum { NEAREST, FARTHEST, MEAN } reduction;

INLINE vfloat combine(reduction how, vfloat a, vfloat b) {
    return how == NEAREST ? max(a, b) : how == FARTHEST ? min(a, b) : (a + b) * 0.5f;
}

/* A vector of squares, from two rows of twice as many. Where nothing is, the depth counts as 0. */
INLINE vfloat halve(reduction how, const float *from, size_t stride) {
    vint parts[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const int32_t *first = (const int32_t *)from + 4 * i;
        parts[i] = (vint)combine(how, max((vfloat)load_spaced_quads(first, 8), splat(0)),
                                 max((vfloat)load_spaced_quads(first + stride, 8), splat(0)));
    }
    vint low = interleave_low(parts[0], parts[1]), high = interleave_high(parts[0], parts[1]);
    return combine(how, (vfloat)interleave_low(low, high), (vfloat)interleave_high(low, high));
}

INLINE void store_levels(const tile *t, reduction how) {
    const dio_shadow *shadow = t->pass->shadow_map->shadow;
    float squares[HALF_TILE * HALF_TILE]; /* each level overwrites the one before */
    const float *from = shadow->texels.depths + first_texel(t, 0);
    size_t stride = (size_t)dio_shadow_stride(shadow, 0);
    for (int level = 1; level <= shadow->level_count; level++, from = squares, stride = HALF_TILE) {
        const dio_shadow_level *all = &shadow->texels.levels[level - 1];
        float *to = (how == NEAREST    ? all->nearest
                     : how == FARTHEST ? all->farthest
                                       : all->mean) +
                    first_texel(t, level);
        for (int y = 0, width = t->width >> level; y < t->height >> level;
             y++, to += dio_shadow_stride(shadow, level)) {
            for (int x = 0; x < width; x += LANES)
                store(squares + y * HALF_TILE + x, halve(how, from + 2 * (y * stride + x), stride));
            memcpy(to, squares + y * HALF_TILE, sizeof *to * width);
        }
    }
}

void store_map_depths(const tile *t, bool is_empty) {
    const dio_shadow_texels *texels = &t->pass->shadow_map->shadow->texels;
    if (is_empty)
        fill_tile(t, whole_map(t, texels->depths), (vint)splat(-INFINITY));
    else
        blit_plane(t, DEPTH_PLANE, whole_map(t, texels->depths));
    store_levels(t, NEAREST);
    store_levels(t, FARTHEST);
    store_levels(t, MEAN);
}

void store_map_slopes(const tile *t) {
    word_image slopes = whole_map(t, t->pass->shadow_map->shadow->texels.slopes);
    slopes.streams = true; /* few will be read */
    blit_plane(t, ORDER_PLANE, slopes);
    end_streaming();
}

void begin_map_tints(const tile *t) {
    clear_plane(t, ORDER_PLANE, 0, t->width, t->height);
    clear_plane(t, COLOUR_PLANE, -1, t->width, t->height);
}

static float nearest_tint(const tile *t) {
    vint nearest = splat_int(0);
    for (int y = 0; y < t->height; y += SPAN_ROWS)
        for (int x = 0; x < t->width; x += BLOCK_SIZE)
            nearest = max_int(nearest, load_int(pixel_at(t, x, y) + ORDER_PLANE));
    return ((vfloat)splat_int(greatest_lane(nearest)))[0];
}

/* Memory that glass never reached is left untouched. */
void store_map_tints(const tile *t, bool may_have_any) {
    dio_shadow_map *map = t->pass->shadow_map;
    const dio_shadow_texels *texels = &map->shadow->texels;
    float *kept = &map->tile_tint_depths[t->rect.top / t->pass->tile_size][t->rect.left / t->pass->tile_size],
          nearest = may_have_any ? nearest_tint(t) : 0;
    if (nearest > 0) {
        blit_plane(t, ORDER_PLANE, whole_map(t, texels->tint_depths));
        blit_plane(t, COLOUR_PLANE, whole_map(t, texels->tints));
    } else if (*kept > 0) {
        fill_tile(t, whole_map(t, texels->tint_depths), splat_int(0));
    }
    *kept = nearest;
}
