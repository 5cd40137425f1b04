/* Blending in the right order, whatever the order of drawing.
 *
 * No sorting of triangles is right for glass inside glass or panes that cross, so fragments are
 * sorted instead. Each span has a stack of sheets, and each pixel keeps its fragments in them
 * nearest first. Past MAX_SHEETS the farthest two are merged. A tile whose clusters are known to be
 * in order (panes.c) skips the sheets, and gets the same bytes. */
#include "render/kernels/raster/cbuffer.h"

INLINE int span_number(const dio_worker *w, int x, int y) {
    return y / SPAN_ROWS * (w->pass->tile_size / BLOCK_SIZE) + x / BLOCK_SIZE;
}

/* From one of a stack's sheets to the next. */
INLINE size_t sheet_stride(const dio_worker *w) {
    return (size_t)w->pass->tile_size * w->pass->tile_size / LANES + 1;
}

INLINE sheet pick_sheet(vmask mask, const sheet *a, const sheet *b) {
    return (sheet){pick_int(mask, a->depth, b->depth), pick_int(mask, a->order, b->order),
                   pick_int(mask, a->added, b->added), pick_int(mask, a->kept, b->kept)};
}

INLINE void merge_behind(sheet *front, const sheet *behind, vmask where) {
    vtriple kept = unpack_factors(front->kept);
    vtriple added = add3(unpack_colour(front->added), multiply3(kept, unpack_colour(behind->added)));
    front->added = pick_int(where, pack_colour(added, byte_of(front->added, 3)), front->added);
    front->kept = pick_int(where, pack_factors(multiply3(kept, unpack_factors(behind->kept))), front->kept);
}

/* Takes the first two as a sheet holds them. */
INLINE vint blend_packed(vint added, vint kept, vint behind, bool keeps_alpha) {
    return blend_over(channels_of(added), unpack_steps(kept), behind, keeps_alpha);
}

/* Moves each lane's fragment forward from the back of the stack until it is in order. */
static void move_forward(sheet *back, size_t stride, int count, vmask moving, vfloat slack) {
    const sheet added = *back;
    for (sheet *each = back - stride; count--; each -= stride) {
        moving &= is_nearer((vfloat)added.depth, added.order, slack, (vfloat)each->depth, each->order);
        if (!any(moving))
            break;
        each[stride] = pick_sheet(moving, each, each + stride);
        *each = pick_sheet(moving, &added, each);
    }
}

static void add_to_sheets(dio_worker *w, const chunk *c) {
    size_t stride = sheet_stride(w);
    for (int i = 0, samples = w->samples; i < c->count; i++) {
        pixels p = samples > 1 ? pixels_of(c, i, false) : centres_of_span(c, i);
        vint colour = c->packed_colour[i] & 0xffffff, kept = c->packed_kept[i];
        vint covered = samples > 1 ? c->covered[i] << 24
                                   : pick_int(mask_from_bits(w->won[0][c->first + i]),
                                              splat_int(sample_bit(0)), splat_int(0));
        vmask shows =
            ~(equal_int(covered, splat_int(0)) | equal_int(colour | (kept ^ UNIT_FACTORS), splat_int(0)));
        int span = span_number(w, spot_x(c->spots[i]), spot_y(c->spots[i])), count = w->sheet_counts[span];
        sheet *back = w->sheets + span + count * stride;
        *back = (sheet){(vint)pick(shows, plane_at(&p, &p.batch->depth), splat(-INFINITY)), order_of(&p),
                        colour | covered, kept};
        move_forward(back, stride, count, shows, of_triangle(&p, p.batch->slack));
        vmask is_used = less(splat(-INFINITY), (vfloat)back->depth);
        if (count < MAX_SHEETS)
            w->sheet_counts[span] = (uint8_t)(count + any(is_used));
        else
            merge_behind(back - stride, back, is_used);
    }
}

INLINE void blend_at_once(const dio_worker *w, const chunk *c, int samples, bool keeps_alpha) {
    for (int i = 0, count = c->count; i < count; i++) {
        int32_t *colour = w->blocks + c->offsets[i] + COLOUR_PLANE;
        for (int s = 0; s < samples; s++, colour += SAMPLE_WORDS)
            store_int_where(
                colour, mask_from_bits(w->won[s][c->first + i]),
                blend_packed(c->packed_colour[i], c->packed_kept[i], load_int(colour), keeps_alpha));
    }
}

void blend_chunk(dio_worker *w, const chunk *c) {
    if (!w->blends_in_order)
        add_to_sheets(w, c);
    else if (blends_directly(w))
        blend_at_once(w, c, 1, false);
    else
        blend_at_once(w, c, w->samples, w->pass->target->transparent);
}

static void blend_stack(int32_t *colour, const sheet *stack, size_t stride, int count, int sample,
                        bool keeps_alpha) {
    vint behind = load_int(colour);
    while (count--) {
        const sheet *each = stack + count * stride;
        behind = pick_int(equal_int(each->added & sample_bit(sample), splat_int(0)), behind,
                          blend_packed(each->added, each->kept, behind, keeps_alpha));
    }
    store_int(colour, behind);
}

void blend_sheets(dio_worker *w) {
    size_t stride = sheet_stride(w);
    for (int y = 0; y < w->height; y += SPAN_ROWS)
        for (int x = 0; x < w->width; x += BLOCK_SIZE) {
            int span = span_number(w, x, y), count = w->sheet_counts[span];
            for (int s = 0; count && s < w->samples; s++)
                blend_stack(pixel_at(w, x, y) + s * SAMPLE_WORDS + COLOUR_PLANE, w->sheets + span, stride,
                            count, s, w->pass->target->transparent);
            w->sheet_counts[span] = 0;
        }
}
