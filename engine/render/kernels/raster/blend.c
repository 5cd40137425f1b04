/* Blending in the right order, whatever the order of drawing.
 *
 * No sorting of triangles is right for glass inside glass or panes that cross, so fragments are
 * sorted instead. Each span has a stack of slots, and each pixel keeps its fragments in them
 * nearest first. Past MAX_SLOTS the farthest two are merged. A tile whose clusters are known to be
 * in order (panes.c) skips the slots, and gets the same bytes. */
#include "render/kernels/physical/visibility.h"
#include "render/kernels/raster/cbuffer.h"

INLINE int span_number(const tile *t, int x, int y) {
    return y / SPAN_ROWS * (t->pass->tile_size / BLOCK_SIZE) + x / BLOCK_SIZE;
}

/* From one of a stack's slots to the next. */
INLINE size_t slot_stride(const tile *t) {
    return (size_t)t->pass->tile_size * t->pass->tile_size / LANES + 1;
}

INLINE blend_slot pick_slot(vmask mask, const blend_slot *a, const blend_slot *b) {
    return (blend_slot){pick_int(mask, a->depth, b->depth), pick_int(mask, a->order, b->order),
                        pick_int(mask, a->added, b->added), pick_int(mask, a->kept, b->kept)};
}

INLINE void merge_behind(blend_slot *front, const blend_slot *behind, vmask where) {
    vtriple kept = unpack_factors(front->kept);
    vtriple added = add3(unpack_colour(front->added), multiply3(kept, unpack_colour(behind->added)));
    front->added = pick_int(where, pack_colour(added, byte_of(front->added, 3)), front->added);
    front->kept = pick_int(where, pack_factors(multiply3(kept, unpack_factors(behind->kept))), front->kept);
}

/* Takes the first two as a slot holds them. */
INLINE vint blend_packed(vint added, vint kept, vint behind, bool keeps_alpha) {
    return blend_over(channels_of(added), unpack_steps(kept), behind, keeps_alpha);
}

/* Moves each lane's fragment forward from the back of the stack until it is in order. */
static void move_forward(blend_slot *back, size_t stride, int count, vmask moving, vfloat slack) {
    const blend_slot added = *back;
    for (blend_slot *each = back - stride; count--; each -= stride) {
        moving &= is_nearer((vfloat)added.depth, added.order, slack, (vfloat)each->depth, each->order);
        if (!any(moving))
            break;
        each[stride] = pick_slot(moving, each, each + stride);
        *each = pick_slot(moving, &added, each);
    }
}

static void add_to_slots(const tile *t, blend_buffer *buffer, const chunk *c) {
    size_t stride = slot_stride(t);
    for (int i = 0, samples = t->samples; i < c->count; i++) {
        pixels p = samples > 1 ? pixels_of(c, i, false) : centres_of_span(c, i);
        vint colour = c->packed_colour[i] & 0xffffff, kept = c->packed_kept[i];
        vint covered = samples > 1 ? c->covered[i] << 24
                                   : pick_int(mask_from_bits(c->spans->won[0][c->first + i]),
                                              splat_int(sample_bit(0)), splat_int(0));
        vmask shows =
            ~(equal_int(covered, splat_int(0)) | equal_int(colour | (kept ^ UNIT_FACTORS), splat_int(0)));
        int span = span_number(t, spot_x(c->spots[i]), spot_y(c->spots[i])),
            count = buffer->slot_counts[span];
        blend_slot *back = buffer->slots + span + count * stride;
        *back = (blend_slot){(vint)pick(shows, plane_at(&p, &p.batch->depth), splat(-INFINITY)), order_of(&p),
                             colour | covered, kept};
        move_forward(back, stride, count, shows, of_triangle(&p, p.batch->slack));
        vmask is_used = less(splat(-INFINITY), (vfloat)back->depth);
        if (count < MAX_SLOTS)
            buffer->slot_counts[span] = (uint8_t)(count + any(is_used));
        else
            merge_behind(back - stride, back, is_used);
    }
}

INLINE void blend_at_once(const tile *t, const chunk *c, int samples, bool keeps_alpha) {
    for (int i = 0, count = c->count; i < count; i++) {
        int32_t *colour = t->blocks + c->offsets[i] + COLOUR_PLANE;
        for (int s = 0; s < samples; s++, colour += SAMPLE_WORDS)
            store_int_where(
                colour, mask_from_bits(c->spans->won[s][c->first + i]),
                blend_packed(c->packed_colour[i], c->packed_kept[i], load_int(colour), keeps_alpha));
    }
}

void blend_chunk(const shader *sh, const chunk *c) {
    const tile *t = sh->tile;
    if (sh->blending->visibility)
        keep_classic_chunk(sh->blending->visibility, c);
    else if (!sh->blending->is_in_order)
        add_to_slots(t, sh->blending, c);
    else if (blends_directly(sh))
        blend_at_once(t, c, 1, false);
    else
        blend_at_once(t, c, t->samples, t->pass->target->transparent);
}

static void blend_stack(int32_t *colour, const blend_slot *stack, size_t stride, int count, int sample,
                        bool keeps_alpha) {
    vint behind = load_int(colour);
    while (count--) {
        const blend_slot *each = stack + count * stride;
        behind = pick_int(equal_int(each->added & sample_bit(sample), splat_int(0)), behind,
                          blend_packed(each->added, each->kept, behind, keeps_alpha));
    }
    store_int(colour, behind);
}

void blend_slots(const tile *t, blend_buffer *buffer) {
    size_t stride = slot_stride(t);
    for (int y = 0; y < t->height; y += SPAN_ROWS)
        for (int x = 0; x < t->width; x += BLOCK_SIZE) {
            int span = span_number(t, x, y), count = buffer->slot_counts[span];
            for (int s = 0; count && s < t->samples; s++)
                blend_stack(pixel_at(t, x, y) + s * SAMPLE_WORDS + COLOUR_PLANE, buffer->slots + span, stride,
                            count, s, t->pass->target->transparent);
            buffer->slot_counts[span] = 0;
        }
}
