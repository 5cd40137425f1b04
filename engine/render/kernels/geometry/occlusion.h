/* occlusion.h: whether what is already drawn hides a cluster.
 *
 * The z-buffer is its own test: a cluster that shows is found out within a row or two, and one that
 * does not is far cheaper to rule out than to draw. */
#pragma once
#include "render/kernels/tile.h"

/* Whether every sample in a row of spans is at least so near. A row that is stays so, and is not read
 * again for anything farther. */
INLINE bool row_hides(tile *t, int left, int y, int count, vfloat nearest) {
    float *known = &t->known_depths[span_index(left, y)];
    vmask is_unknown = first_lanes(0);
    for (int i = 0; i < count; i += LANES)
        is_unknown |= first_lanes(count - i) & less(load(known + i), nearest);
    if (!any(is_unknown))
        return true;
    vfloat farthest = nearest;
    const int32_t *sample = pixel_at(t, left, y) + DEPTH_PLANE;
    for (int rest = count * t->samples; rest > 0; rest--, sample += SAMPLE_WORDS)
        farthest = min(farthest, (vfloat)load_int(sample));
    if (any(less(farthest, nearest)))
        return false;
    for (int i = 0; i < count; i += LANES)
        store(known + i, max(load(known + i), pick(first_lanes(count - i), nearest, splat(-INFINITY))));
    return true;
}

/* The same for the pixels of those spans that are inside a rectangle. */
INLINE bool part_of_row_hides(const tile *t, dio_rect part, int y, vfloat nearest) {
    vmask shows = first_lanes(0);
    for (int x = part.left & -BLOCK_SIZE; x <= part.right; x += BLOCK_SIZE) {
        vint column = span_columns() + x, row = span_rows() + y;
        vmask is_inside =
            ~negative((column - part.left) | (part.right - column) | (row - part.top) | (part.bottom - row));
        const int32_t *depths = pixel_at(t, x, y) + DEPTH_PLANE;
        for (int s = 0; s < t->samples; s++, depths += SAMPLE_WORDS)
            shows |= is_inside & less((vfloat)load_int(depths), nearest);
    }
    return !any(shows);
}

INLINE bool is_hidden(tile *t, uint32_t bin) {
    int32_t low = t->pass->top_lefts.items[bin], high = t->pass->bottom_rights.items[bin];
    dio_rect part = {DIO_MAX((low & 0xffff) - t->rect.left, 0), DIO_MAX((low >> 16) - t->rect.top, 0),
                     DIO_MIN(high & 0xffff, t->rect.right) - t->rect.left,
                     DIO_MIN(high >> 16, t->rect.bottom) - t->rect.top};
    int left = part.left & -BLOCK_SIZE;
    vfloat nearest = splat(t->pass->bins.items[bin].nearest);
    for (int y = part.top & -SPAN_ROWS; y <= part.bottom; y += SPAN_ROWS)
        if (!row_hides(t, left, y, (part.right - left) / BLOCK_SIZE + 1, nearest) &&
            !part_of_row_hides(t, part, y, nearest))
            return false;
    return true;
}
