/* Where a soft light's map can give a penumbra at all.
 *
 * Light from the rim of a lamp gets behind a caster only where the map's depth jumps: at a silhouette. A
 * point that is out of reach of every silhouette is wholly lit or wholly dark, and needs only the hard
 * filter. */
#include "render/kernels/kernels.h"
#include "render/kernels/simd/vmath.h"

#define LEAST_JUMP 0.75f  /* as the radius of its penumbra, in texels */
#define FILTER_REACH 1.5f /* in such radii */

/* Both rows must be followed by a readable texel, which is not used past the map's side. */
INLINE void note_jumps(const float *row, const float *next, vmask has_right, float least, vfloat *near,
                       vfloat *far) {
    vfloat own = load(row), right = pick(has_right, load(row + 1), own), below = load(next);
    vfloat high = max(max(own, right), below), low = max(min(min(own, right), below), splat(0));
    vmask jumps = less(low + least, high);
    *near = pick(jumps, max(*near, high), *near);
    *far = pick(jumps, min(*far, low), *far);
}

static void find_in_tile(const dio_shadow_map *map, int left, int top) {
    const dio_shadow *shadow = map->shadow;
    int size = shadow->size, level = shadow->cell_level, width = 1 << level,
        stride = dio_shadow_stride(shadow, 0), side = DIO_MIN(1 << map->tile_bits, size - left);
    float least = LEAST_JUMP / (shadow->focal[map->number] * shadow->softness);
    for (int y = top; y < DIO_MIN(top + (1 << map->tile_bits), size); y += width) {
        float nears[DIO_TILE_SIZE], fars[DIO_TILE_SIZE];
        for (int x = 0; x < side; x += LANES) {
            const float *row = shadow->texels.depths + dio_shadow_index(shadow, 0, map->number, left + x, y);
            vfloat near = splat(0), far = splat(INFINITY);
            vmask has_right = first_lanes(size - 1 - left - x);
            for (int i = 0; i < width; i++, row += stride)
                note_jumps(row, y + i + 1 < size ? row + stride : row, has_right, least, &near, &far);
            store(nears + x, near);
            store(fars + x, far);
        }
        size_t cell = dio_cell_index(shadow, map->number, left >> level, y >> level);
        for (int x = 0; x < side; x += width, cell++) {
            float near = 0, far = INFINITY;
            for (int i = x; i < x + width; i++) {
                near = DIO_MAX(near, nears[i]);
                far = DIO_MIN(far, fars[i]);
            }
            shadow->texels.silhouettes.nearest[cell] = near;
            shadow->texels.silhouettes.farthest[cell] = far;
        }
    }
}

/* Whether any tile of a rectangle of them, which may pass the map's sides, has just been drawn. */
static bool has_new_tile(const dio_shadow_map *map, dio_rect tiles) {
    int last = (map->shadow->size - 1) >> map->tile_bits;
    bool has_any = false;
    for (int y = DIO_MAX(tiles.top, 0); y <= DIO_MIN(tiles.bottom, last); y++)
        for (int x = DIO_MAX(tiles.left, 0); x <= DIO_MIN(tiles.right, last); x++)
            has_any |= map->tile_is_new[y][x];
    return has_any;
}

void find_silhouettes(const dio_shadow_map *map, int row) {
    for (int column = 0; column << map->tile_bits < map->shadow->size; column++)
        if (has_new_tile(map, (dio_rect){column, row, column + 1, row + 1}))
            find_in_tile(map, column << map->tile_bits, row << map->tile_bits);
}

/* Widens the ranges of the cells within `part` by what one cell's silhouette may shade. The filters count
 * ground that is somewhat in front of a point as lit, so that starts well behind the far side. */
static void spread(const dio_shadow_map *map, int from_x, int from_y, float near, float far, dio_rect part,
                   int most_cells) {
    const dio_shadow *shadow = map->shadow;
    float blur = shadow->focal[map->number] * shadow->softness, deepest = DIO_MAX(2 * far - near, 0),
          per_cell = (float)(1 << shadow->cell_level) / (FILTER_REACH * blur);
    int reach = (int)DIO_MIN((near - deepest) / per_cell + 1, (float)most_cells);
    int left = DIO_MAX(from_x - reach, part.left), right = DIO_MIN(from_x + reach, part.right);
    for (int y = DIO_MAX(from_y - reach, part.top); y <= DIO_MIN(from_y + reach, part.bottom); y++) {
        size_t row = dio_cell_index(shadow, map->number, 0, y);
        float down = DIO_MAX(fabsf((float)(y - from_y)) - 1, 0);
        for (int x = left; x <= right; x += LANES) {
            vint columns = lane_numbers() + x;
            vfloat across = max(absolute(to_float(columns - from_x)) - 1, splat(0)),
                   highest = near - max(root(across * across + down * down) * per_cell, splat(1 / blur));
            vmask is_reached = first_lanes(right + 1 - x) & less(splat(deepest), highest);
            float *nearest = shadow->texels.penumbras.nearest + row + x,
                  *farthest = shadow->texels.penumbras.farthest + row + x;
            store(nearest, pick(is_reached, max(load(nearest), highest), load(nearest)));
            store(farthest, pick(is_reached, min(load(farthest), splat(deepest)), load(farthest)));
        }
    }
}

static void spread_into(const dio_shadow_map *map, dio_rect part, int most_cells) {
    const dio_shadow *shadow = map->shadow;
    int level = shadow->cell_level, last = (shadow->size >> level) - 1;
    for (int y = part.top; y <= part.bottom; y++)
        for (int x = part.left; x <= part.right; x++) {
            size_t cell = dio_cell_index(shadow, map->number, x, y);
            shadow->texels.penumbras.nearest[cell] = -INFINITY;
            shadow->texels.penumbras.farthest[cell] = INFINITY;
        }
    int right = DIO_MIN(part.right + most_cells, last);
    for (int y = DIO_MAX(part.top - most_cells, 0); y <= DIO_MIN(part.bottom + most_cells, last); y++) {
        size_t row = dio_cell_index(shadow, map->number, 0, y);
        const float *nears = shadow->texels.silhouettes.nearest + row,
                    *fars = shadow->texels.silhouettes.farthest + row;
        for (int x = DIO_MAX(part.left - most_cells, 0); x <= right; x++)
            if (nears[x] > 0)
                spread(map, x, y, nears[x], fars[x], part, most_cells);
    }
}

void spread_penumbras(const dio_shadow_map *map, int row) {
    const dio_shadow *shadow = map->shadow;
    int last = (shadow->size >> shadow->cell_level) - 1, bits = map->tile_bits - shadow->cell_level;
    int most_cells = (2 << (shadow->level_count - shadow->cell_level)) + 1, tiles = (most_cells >> bits) + 1;
    dio_rect part = {last + 1, row << bits, -1, DIO_MIN(((row + 1) << bits) - 1, last)};
    for (int column = 0; column << bits <= last; column++)
        if (has_new_tile(map, (dio_rect){column - tiles, row - tiles, column + tiles + 1, row + tiles + 1})) {
            part.left = DIO_MIN(part.left, column << bits);
            part.right = DIO_MIN(((column + 1) << bits) - 1, last);
        }
    if (part.left <= part.right)
        spread_into(map, part, most_cells);
}
