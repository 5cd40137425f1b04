/* occlusion.h: whether what is already drawn hides a cluster.
 *
 * The z-buffer is its own test: a cluster that shows is found out within a row or two, and one that
 * does not is far cheaper to rule out than to draw. */
#pragma once
#include "render/kernels/worker.h"

/* Whether every sample in a row of blocks is at least so near. A row that is stays so, and is not read
 * again for anything farther. */
INLINE bool row_hides(dio_worker *w, int left, int y, int count, vfloat nearest) {
    float *known = &w->known_depths[y / BLOCK_SIZE * TILE_BLOCKS_ACROSS + left / BLOCK_SIZE];
    vmask is_unknown = first_lanes(0);
    for (int i = 0; i < count; i += LANES)
        is_unknown |= first_lanes(count - i) & less(load(known + i), nearest);
    if (!any(is_unknown))
        return true;
    vfloat farthest = nearest;
    const int32_t *sample = pixel_at(w, left, y) + DEPTH_PLANE;
    for (int rest = count * w->samples; rest > 0; rest--, sample += SAMPLE_WORDS)
        for (int i = 0; i < BLOCK_PIXELS; i += LANES)
            farthest = min(farthest, (vfloat)load_int(sample + i));
    if (any(less(farthest, nearest)))
        return false;
    for (int i = 0; i < count; i += LANES)
        store(known + i, max(load(known + i), pick(first_lanes(count - i), nearest, splat(-INFINITY))));
    return true;
}

/* The same for the pixels of those blocks that are inside a rectangle. */
INLINE bool part_of_row_hides(const dio_worker *w, dio_rect part, int y, vfloat nearest) {
    vmask shows = first_lanes(0);
    for (int x = part.left & -BLOCK_SIZE; x <= part.right; x += BLOCK_SIZE)
#pragma GCC unroll 4
        for (int i = 0; i < BLOCK_PIXELS; i += LANES) {
            vint column = span_columns() + x, row = span_rows() + y + i / BLOCK_SIZE;
            vmask is_inside = ~negative((column - part.left) | (part.right - column) | (row - part.top) |
                                        (part.bottom - row));
            const int32_t *depths = pixel_at(w, x, y) + DEPTH_PLANE + i;
            for (int s = 0; s < w->samples; s++, depths += SAMPLE_WORDS)
                shows |= is_inside & less((vfloat)load_int(depths), nearest);
        }
    return !any(shows);
}

INLINE bool is_hidden(dio_worker *w, uint32_t bin) {
    int32_t low = w->pass->top_lefts.items[bin], high = w->pass->bottom_rights.items[bin];
    dio_rect part = {DIO_MAX((low & 0xffff) - w->tile.left, 0), DIO_MAX((low >> 16) - w->tile.top, 0),
                     DIO_MIN(high & 0xffff, w->tile.right) - w->tile.left,
                     DIO_MIN(high >> 16, w->tile.bottom) - w->tile.top};
    int left = part.left & -BLOCK_SIZE;
    vfloat nearest = splat(w->pass->bins.items[bin].nearest);
    for (int y = part.top & -BLOCK_SIZE; y <= part.bottom; y += BLOCK_SIZE)
        if (!row_hides(w, left, y, (part.right - left) / BLOCK_SIZE + 1, nearest) &&
            !part_of_row_hides(w, part, y, nearest))
            return false;
    return true;
}
