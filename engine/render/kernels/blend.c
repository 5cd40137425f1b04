/* Lays a tile's sheets over its c-buffer, farthest first. */
#include "render/kernels/sheets.h"

static void blend_sample(int32_t *colour_plane, const sheet *stack, int count, int sample, bool keeps_alpha) {
    vint behind = load_int(colour_plane);
    vtriple colour = unpack_colour(behind);
    vfloat clearness = 255 - to_float(byte_of(behind, 3)), full = splat(255);
    while (count--) {
        const sheet *each = stack + count * SHEET_STRIDE;
        vmask covered = less_int(splat_int(0), load_int(each->samples) & 1 << sample);
        vtriple kept = unpack_factors(load_int(each->kept));
        vtriple blended = add3(unpack_colour(load_int(each->added)), multiply3(kept, colour));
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
    for (int y = 0; y < w->height; y += SPAN_ROWS)
        for (int x = 0; x < w->width; x += BLOCK_SIZE) {
            int span = span_number(x, y), count = w->sheet_counts[span];
            for (int s = 0; count && s < w->samples; s++)
                blend_sample(pixel_at(w, x, y) + s * SAMPLE_WORDS + COLOUR_PLANE, w->sheets + span, count, s,
                             w->pass->target->transparent);
            w->sheet_counts[span] = 0;
        }
}
