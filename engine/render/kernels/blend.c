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

/* Moves each lane's fragment forward from the back of the stack until it is in order. Returns the
 * new back sheet. Clusters come nearest first, so most fragments are that at once. */
INLINE sheet insert(sheet *stack, size_t stride, int count, const sheet *added, vmask moving, vfloat slack) {
    const sheet nothing = {(vint)splat(-INFINITY), splat_int(0), splat_int(0), splat_int(UNIT_FACTORS)};
    sheet back = pick_sheet(moving, added, &nothing), *behind = &back;
    while (count--) {
        sheet *each = stack + count * stride;
        moving &= is_nearer((vfloat)added->depth, added->order, slack, (vfloat)each->depth, each->order);
        if (!any(moving))
            break;
        *behind = pick_sheet(moving, each, behind);
        *each = pick_sheet(moving, added, each);
        behind = each;
    }
    return back;
}

void add_to_sheets(dio_worker *w, const chunk *c) {
    size_t stride = sheet_stride(w);
    for (int i = 0, samples = w->samples; i < c->count; i++) {
        pixels p = samples > 1 ? pixels_of(c, i, false) : centres_of_span(c, i);
        vint colour = c->packed_colour[i] & 0xffffff, kept = c->packed_kept[i];
        sheet added = {(vint)plane_at(&p, &p.batch->depth), order_of(&p),
                       samples > 1 ? colour | c->covered[i] << 24 : colour, kept};
        vmask is_covered =
            samples > 1 ? ~equal_int(c->covered[i], splat_int(0)) : mask_from_bits(w->won[0][c->first + i]);
        vmask shows = is_covered & ~equal_int(colour | (kept ^ UNIT_FACTORS), splat_int(0));
        int span = span_number(w, spot_x(c->spots[i]), spot_y(c->spots[i])), count = w->sheet_counts[span];
        sheet *stack = w->sheets + span,
              back = insert(stack, stride, count, &added, shows, of_triangle(&p, p.batch->slack));
        vmask left_over = less(splat(-INFINITY), (vfloat)back.depth);
        if (count < MAX_SHEETS) {
            stack[count * stride] = back;
            w->sheet_counts[span] = (uint8_t)(count + any(left_over));
        } else {
            merge_behind(&stack[(count - 1) * stride], &back, left_over);
        }
    }
}

/* With one sample, a sheet's empty lanes change nothing and need no mask. */
INLINE void blend_sample(int32_t *colour_plane, const sheet *stack, size_t stride, int count, int sample,
                         int samples, bool keeps_alpha) {
    vint behind = load_int(colour_plane);
    vtriple colour = unpack_colour(behind);
    vfloat clearness = 255 - to_float(byte_of(behind, 3)), full = splat(255);
    while (count--) {
        const sheet *each = stack + count * stride;
        vmask covered =
            samples == 1 ? first_lanes(LANES) : ~equal_int(each->added & sample_bit(sample), splat_int(0));
        vtriple kept = unpack_factors(each->kept),
                blended = add3(unpack_colour(each->added), multiply3(kept, colour));
        blended = (vtriple){min(blended.x, full), min(blended.y, full), min(blended.z, full)};
        colour = samples == 1 ? blended : pick3(covered, blended, colour);
        if (keeps_alpha)
            clearness = pick(covered, min(clearness * kept.y, full), clearness);
    }
    /* Added light needs some alpha to carry it. */
    vfloat alpha = max(255 - clearness, max(colour.x, max(colour.y, colour.z)));
    store_int(colour_plane, pack_colour(colour, round_int(alpha)));
}

INLINE void blend_all(dio_worker *w, int samples) {
    size_t stride = sheet_stride(w);
    bool keeps_alpha = w->pass->target->transparent;
    for (int y = 0; y < w->height; y += SPAN_ROWS)
        for (int x = 0; x < w->width; x += BLOCK_SIZE) {
            int span = span_number(w, x, y), count = w->sheet_counts[span];
            for (int s = 0; count && s < samples; s++)
                blend_sample(pixel_at(w, x, y) + s * SAMPLE_WORDS + COLOUR_PLANE, w->sheets + span, stride,
                             count, s, samples, keeps_alpha);
            w->sheet_counts[span] = 0;
        }
}

void blend_sheets(dio_worker *w) {
    if (w->samples == 1)
        blend_all(w, 1);
    else
        blend_all(w, w->samples);
}
