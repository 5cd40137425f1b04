/* Blending in the right order, whatever the order of drawing.
 *
 * No sorting of triangles is right for glass inside glass or panes that cross, so fragments are
 * sorted instead. Each span has a stack of sheets, and each pixel keeps its fragments in them
 * nearest first. Past MAX_SHEETS the farthest two are merged. */
#include "render/kernels/shade.h"

INLINE int span_number(const dio_worker *w, int x, int y) {
    return y / SPAN_ROWS * (w->pass->tile_size / BLOCK_SIZE) + x / BLOCK_SIZE;
}

/* From one of a stack's sheets to the next. */
INLINE size_t sheet_stride(const dio_worker *w) {
    return (size_t)w->pass->tile_size * w->pass->tile_size / LANES + 1;
}

INLINE vint exchange(vint *row, vmask where, vint value) {
    vint old = *row;
    *row = pick_int(where, value, old);
    return pick_int(where, old, value);
}

INLINE void exchange_sheet(sheet *with, vmask where, sheet *carried) {
    carried->depth = exchange(&with->depth, where, carried->depth);
    carried->order = exchange(&with->order, where, carried->order);
    carried->added = exchange(&with->added, where, carried->added);
    carried->kept = exchange(&with->kept, where, carried->kept);
}

INLINE void merge_behind(sheet *front, const sheet *behind, vmask where) {
    vtriple kept = unpack_factors(front->kept);
    vtriple added = add3(unpack_colour(front->added), multiply3(kept, unpack_colour(behind->added)));
    front->added = pick_int(where, pack_colour(added, byte_of(front->added, 3)), front->added);
    front->kept = pick_int(where, pack_factors(multiply3(kept, unpack_factors(behind->kept))), front->kept);
}

/* The new fragments, with no depth in lanes that have none or would change nothing. */
INLINE sheet sheet_of(const dio_worker *w, const chunk *c, int i, const pixels *p) {
    vint covered = w->samples > 1
                       ? c->covered[i]
                       : pick_int(mask_from_bits(w->won[0][c->first + i]), splat_int(1), splat_int(0));
    vint added = pack_opaque(c->colour[i]) & 0xffffff, kept = pack_factors(c->kept[i]);
    vmask is_absent =
        equal_int(covered, splat_int(0)) | equal_int(added | (kept ^ UNIT_FACTORS), splat_int(0));
    return (sheet){(vint)pick(is_absent, splat(-INFINITY), plane_at(p, &p->batch->depth)), order_of(p),
                   added | covered << 24, kept};
}

void add_to_sheets(dio_worker *w, const chunk *c) {
    size_t stride = sheet_stride(w);
    for (int i = 0; i < c->count; i++) {
        pixels p = pixels_of(c, i, false);
        sheet carried = sheet_of(w, c, i, &p);
        vfloat slack = of_triangle(&p, p.batch->slack);
        int span = span_number(w, spot_x(c->spots[i]), spot_y(c->spots[i])), count = w->sheet_counts[span];
        sheet *each = w->sheets + span, *end = each + count * stride;
        vmask displaced = first_lanes(0);
        for (; each < end; each += stride) {
            displaced |=
                is_nearer((vfloat)carried.depth, carried.order, slack, (vfloat)each->depth, each->order);
            if (any(displaced))
                exchange_sheet(each, displaced, &carried);
        }
        vmask left_over = less(splat(-INFINITY), (vfloat)carried.depth);
        if (any(left_over) && count == MAX_SHEETS) {
            merge_behind(end - stride, &carried, left_over);
        } else if (any(left_over)) {
            *end = carried;
            w->sheet_counts[span]++;
        }
    }
}

INLINE void blend_sample(int32_t *colour_plane, const sheet *stack, size_t stride, int count, int sample,
                         bool keeps_alpha) {
    vint behind = load_int(colour_plane);
    vtriple colour = unpack_colour(behind);
    vfloat clearness = 255 - to_float(byte_of(behind, 3)), full = splat(255);
    while (count--) {
        const sheet *each = stack + count * stride;
        vmask covered = ~equal_int(each->added & (int32_t)(1u << (24 + sample)), splat_int(0));
        vtriple kept = unpack_factors(each->kept),
                blended = add3(unpack_colour(each->added), multiply3(kept, colour));
        colour = pick3(covered, (vtriple){min(blended.x, full), min(blended.y, full), min(blended.z, full)},
                       colour);
        if (keeps_alpha)
            clearness = pick(covered, min(clearness * kept.y, full), clearness);
    }
    /* Added light needs some alpha to carry it. */
    vfloat alpha = max(255 - clearness, max(colour.x, max(colour.y, colour.z)));
    store_int(colour_plane, pack_colour(colour, round_int(alpha)));
}

void blend_sheets(dio_worker *w) {
    size_t stride = sheet_stride(w);
    bool keeps_alpha = w->pass->target->transparent;
    for (int y = 0; y < w->height; y += SPAN_ROWS)
        for (int x = 0; x < w->width; x += BLOCK_SIZE) {
            int span = span_number(w, x, y), count = w->sheet_counts[span];
            for (int s = 0; count && s < w->samples; s++)
                blend_sample(pixel_at(w, x, y) + s * SAMPLE_WORDS + COLOUR_PLANE, w->sheets + span, stride,
                             count, s, keeps_alpha);
            w->sheet_counts[span] = 0;
        }
}
