/* sheets.h: blending in the right order, whatever the order of drawing.
 *
 * No sorting of triangles is right for glass inside glass or panes that cross, so fragments are
 * sorted instead. Each span has a stack of sheets, and each pixel keeps its fragments in them
 * nearest first. Past MAX_SHEETS the farthest two are merged. */
#pragma once
#include "render/kernels/shade.h"

/* A sheet's rows, in registers. */
typedef struct vsheet {
    vfloat depth;
    vint order, added, kept, samples;
} vsheet;

enum { SHEET_STRIDE = TILE_PIXELS / LANES + 1 };

INLINE int span_number(int x, int y) {
    return y / SPAN_ROWS * (DIO_TILE_SIZE / BLOCK_SIZE) + x / BLOCK_SIZE;
}

INLINE void store_sheet(sheet *to, const vsheet *value) {
    store(to->depth, value->depth);
    store_int(to->order, value->order);
    store_int(to->added, value->added);
    store_int(to->kept, value->kept);
    store_int(to->samples, value->samples);
}

INLINE vint exchange(int32_t *row, vmask where, vint value) {
    vint old = load_int(row);
    store_int(row, pick_int(where, value, old));
    return pick_int(where, old, value);
}

INLINE void exchange_sheet(sheet *with, vmask where, vsheet *carried) {
    vfloat old_depth = load(with->depth);
    store(with->depth, pick(where, carried->depth, old_depth));
    carried->depth = pick(where, old_depth, carried->depth);
    carried->order = exchange(with->order, where, carried->order);
    carried->added = exchange(with->added, where, carried->added);
    carried->kept = exchange(with->kept, where, carried->kept);
    carried->samples = exchange(with->samples, where, carried->samples);
}

INLINE void merge_behind(sheet *front, const vsheet *behind, vmask where) {
    vtriple kept = unpack_factors(load_int(front->kept));
    vtriple added =
        add3(unpack_colour(load_int(front->added)), multiply3(kept, unpack_colour(behind->added)));
    store_int_where(front->added, where, pack_colour(clamp3(added, 255), splat_int(0)));
    store_int_where(front->kept, where, pack_factors(multiply3(kept, unpack_factors(behind->kept))));
}

/* `covered` has a bit for each sample, and is 0 in lanes with no fragment. */
INLINE void add_to_sheets(dio_worker *w, int32_t spot, const pixels *p, const fragment *f, vint covered) {
    const batch *b = &w->batch;
    vfloat slack = of_triangle(p, b->slack), nothing = splat(-INFINITY);
    vsheet carried = {pick(less_int(splat_int(0), covered), plane_at(p, &b->depth), nothing), order_of(p, b),
                      pack_colour(f->added, splat_int(0)), pack_factors(f->kept), covered};
    int span = span_number(spot_x(spot), spot_y(spot)), count = w->sheet_counts[span];
    sheet *stack = w->sheets + span;
    vmask displaced = first_lanes(0);
    for (int i = 0; i < count; i++) {
        sheet *each = stack + i * SHEET_STRIDE;
        displaced |= is_nearer(carried.depth, carried.order, slack, load(each->depth), load_int(each->order));
        if (any(displaced))
            exchange_sheet(each, displaced, &carried);
    }
    vmask left_over = less(nothing, carried.depth);
    if (!any(left_over))
        return;
    if (count == MAX_SHEETS) {
        merge_behind(stack + (count - 1) * SHEET_STRIDE, &carried, left_over);
        return;
    }
    store_sheet(stack + count * SHEET_STRIDE, &carried);
    w->sheet_counts[span]++;
}
