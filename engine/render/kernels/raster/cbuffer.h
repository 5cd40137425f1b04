/* cbuffer.h: putting shaded pixels into the c-buffer. */
#pragma once
#include "render/kernels/shade/shade.h"

INLINE void write_colours(bool scattered, const tile *t, const chunk *c, int i, int samples, vint colours) {
    if (!scattered) {
        int32_t *sample = t->blocks + c->offsets[i],
                order = c->batches[0]->order[spot_triangle(c->spots[i]) % BATCH];
#pragma GCC unroll 4
        for (int s = 0; s < samples; s++, sample += SAMPLE_WORDS) {
            vmask won = mask_from_bits(c->spans->won[s][c->first + i]);
            store_int_where(sample + COLOUR_PLANE, samples == 1 ? won : won & is_held_by(sample, order),
                            colours);
        }
        return;
    }
    vint spots = load_int(c->spots + i * LANES), present = byte_of(spots, 3);
    for (int s = 0; s < samples; s++)
        scatter(t->blocks + COLOUR_PLANE + s * SAMPLE_WORDS,
                pick_int(equal_int(present & 1 << s, splat_int(0)), splat_int(SPARE_WORD),
                         offsets_of(spots, samples)),
                colours);
}

/* added + kept x behind. `kept` is in 256ths, and neither alpha counts. */
INLINE vint blend_over(vchannels added, vchannels kept, vint behind, bool keeps_alpha) {
    vint colour =
        pack_channels(add_channels(added, multiply_channels(shift_up(channels_of(behind), 7), kept)));
    if (!keeps_alpha)
        return colour | (int32_t)DIO_BLACK;
    /* Added light needs some alpha to carry it. */
    vint clearness = ((255 - byte_of(behind, 3)) * ((vint)kept.alpha_green & 0xffff) + 128) >> 8;
    vint alpha = max_int(max_int(255 - clearness, byte_of(colour, 0)),
                         max_int(byte_of(colour, 1), byte_of(colour, 2)));
    return (colour & 0xffffff) | alpha << 24;
}

/* Whether a span can be blended as it is shaded, with no help from blend_chunk. */
INLINE bool blends_directly(const shader *sh) {
    return sh->blending->is_in_order && sh->tile->samples == 1 && !sh->tile->pass->target->transparent;
}
