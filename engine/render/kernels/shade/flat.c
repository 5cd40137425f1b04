/* The commonest surfaces have one colour to a triangle, and at most an image and a lightmap to multiply
 * it by. They are shaded in 16-bit integers, in one loop. */
#include "render/kernels/raster/cbuffer.h"

#define SHARE_ONE 16384 /* full opacity */

/* The triangles' colours, scaled to make up for the products that they will go through. */
INLINE vchannels tints_of(const batch *b, vint spots, unsigned features) {
    pixels p = {.scattered = true, .batch = b, .triangles = triangles_of(spots)};
    float scale = !(features & (PAINT_TEXTURE | PAINT_LIGHTMAP))          ? 1
                  : features & PAINT_TEXTURE && features & PAINT_LIGHTMAP ? 0x1p30f
                                                                          : 0x1p15f;
    return channels_from(scale3(colour_at(&p, PLANE_COLOUR, false, splat(1)), splat(scale)));
}

typedef struct ingredients {
    vtexel texels[CHUNK], lights[CHUNK];
    int32_t tints[2][CHUNK]; /* of spans */
} ingredients;

INLINE vchannels colour_of(bool scattered, const chunk *c, const ingredients *in, int i, unsigned features) {
    vchannels tint =
        scattered ? tints_of(c->batches[i], load_int(c->spots + i * LANES), features)
                  : (vchannels){(vshort)splat_int(in->tints[0][i]), (vshort)splat_int(in->tints[1][i])};
    if (features & PAINT_TEXTURE && features & PAINT_LIGHTMAP)
        return multiply_channels(tint, multiply_channels(in->texels[i], in->lights[i]));
    if (features & (PAINT_TEXTURE | PAINT_LIGHTMAP))
        return multiply_channels(tint, features & PAINT_TEXTURE ? in->texels[i] : in->lights[i]);
    return tint;
}

INLINE void write_opaque(bool scattered, const dio_worker *w, const chunk *c, const ingredients *in,
                         unsigned features, int samples) {
    for (int i = 0, count = c->count; i < count; i++)
        write_colours(scattered, w, c, i, samples, opaque_pixels(colour_of(scattered, c, in, i, features)));
}

INLINE void write_see_through(const dio_worker *w, chunk *c, const ingredients *in, unsigned features,
                              bool directly) {
    const dio_surface *surface = w->paint.surface;
    float opacity = DIO_CLAMP(surface->opacity, 0, 1) * SHARE_ONE;
    vshort own_share = splat_short((int)(opacity + 0.5f)),
           per_alpha = splat_short((int)(opacity * (0x1p14f / TEXEL_ONE) + 0.5f)),
           hides = splat_short(surface->blend == DIO_BLEND_ADD ? 0 : 256 * 32768 / SHARE_ONE);
    for (int i = 0, count = c->count; i < count; i++) {
        vchannels colour = at_most(colour_of(false, c, in, i, features), 255);
        vshort share = features & PAINT_TEXTURE
                           ? high_product(high_halves(in->texels[i].alpha_green) << 2, per_alpha)
                           : own_share;

        vchannels added = multiply_channels(shift_up(colour, 1), same_channels(share)),
                  kept = same_channels(256 - rounded_product(share, hides));
        if (directly) {
            vint behind = load_int(w->blocks + c->offsets[i] + COLOUR_PLANE);
            write_colours(false, w, c, i, 1, blend_over(added, kept, behind, false));
        } else {
            c->packed_colour[i] = pack_channels(added);
            c->packed_kept[i] = pack_steps(kept);
        }
    }
}

INLINE void finish(dio_worker *w, chunk *c, const ingredients *in, unsigned features) {
    if (!(w->paint.features & PAINT_BLEND)) {
        if (w->samples == 1)
            FOR_EITHER_KIND(c, write_opaque, w, c, in, features, 1);
        else
            FOR_EITHER_KIND(c, write_opaque, w, c, in, features, w->samples);
    } else if (blends_directly(w)) {
        write_see_through(w, c, in, features, true);
    } else {
        write_see_through(w, c, in, features, false);
        blend_chunk(w, c);
    }
}

void shade_flat(dio_worker *w, chunk *c) {
    unsigned features = w->paint.features & (PAINT_TEXTURE | PAINT_LIGHTMAP);
    ingredients in;
    for (int first = 0; !c->scattered && first < c->count; first += LANES) {
        vchannels tints = tints_of(c->batches[0], load_int(c->spots + first), features);
        store_int(in.tints[0] + first, (vint)tints.red_blue);
        store_int(in.tints[1] + first, (vint)tints.alpha_green);
    }
    if (features & PAINT_TEXTURE)
        sample_image(w, c, in.texels);
    if (features & PAINT_LIGHTMAP)
        sample_lightmap(w, c, in.lights);

    if (features == 0)
        finish(w, c, &in, 0);
    else if (features == PAINT_TEXTURE)
        finish(w, c, &in, PAINT_TEXTURE);
    else if (features == PAINT_LIGHTMAP)
        finish(w, c, &in, PAINT_LIGHTMAP);
    else
        finish(w, c, &in, PAINT_TEXTURE | PAINT_LIGHTMAP);
}
