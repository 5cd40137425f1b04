/* The commonest surfaces have one colour to a triangle, and at most an image and a lightmap to multiply
 * it by. They are shaded in 16-bit integers, in one loop. */
#include "render/kernels/raster/cbuffer.h"

#define SHARE_ONE 16384 /* full opacity */

/* The triangles' colours, scaled to make up for the products that they will go through. */
INLINE vchannels tints_of(const batch *b, vint spots, unsigned features) {
    pixels p = {.scattered = true, .batch = b, .triangles = triangles_of(spots)};
    float scale = !(features & (SHADE_TEXTURE | SHADE_LIGHTMAP))          ? 1
                  : features & SHADE_TEXTURE && features & SHADE_LIGHTMAP ? 0x1p30f
                                                                          : 0x1p15f;
    return channels_from(scale3(colour_at(&p, PLANE_COLOUR, false, splat(1)), splat(scale)));
}

typedef struct flat_inputs {
    vtexel texels[CHUNK], lights[CHUNK];
    int32_t tints[2][CHUNK]; /* of spans */
} flat_inputs;

INLINE vchannels colour_of(bool scattered, const chunk *c, const flat_inputs *in, int i, unsigned features) {
    vchannels tint =
        scattered ? tints_of(c->batches[i], load_int(c->spots + i * LANES), features)
                  : (vchannels){(vshort)splat_int(in->tints[0][i]), (vshort)splat_int(in->tints[1][i])};
    if (features & SHADE_TEXTURE && features & SHADE_LIGHTMAP)
        return multiply_channels(tint, multiply_channels(in->texels[i], in->lights[i]));
    if (features & (SHADE_TEXTURE | SHADE_LIGHTMAP))
        return multiply_channels(tint, features & SHADE_TEXTURE ? in->texels[i] : in->lights[i]);
    return tint;
}

INLINE void write_opaque(bool scattered, const shader *sh, const chunk *c, const flat_inputs *in,
                         unsigned features, int samples) {
    for (int i = 0, count = c->count; i < count; i++)
        write_colours(scattered, sh->tile, c, i, samples,
                      opaque_pixels(colour_of(scattered, c, in, i, features)));
}

INLINE void write_see_through(const shader *sh, chunk *c, const flat_inputs *in, unsigned features,
                              bool directly) {
    const dio_surface *surface = sh->surface;
    float opacity = DIO_CLAMP(surface->opacity, 0, 1) * SHARE_ONE;
    vshort own_share = splat_short((int)(opacity + 0.5f)),
           per_alpha = splat_short((int)(opacity * (0x1p14f / TEXEL_ONE) + 0.5f)),
           hides = splat_short(surface->blend == DIO_BLEND_ADD ? 0 : 256 * 32768 / SHARE_ONE);
    for (int i = 0, count = c->count; i < count; i++) {
        vchannels colour = at_most(colour_of(false, c, in, i, features), 255);
        vshort share = features & SHADE_TEXTURE
                           ? high_product(high_halves(in->texels[i].alpha_green) << 2, per_alpha)
                           : own_share;

        vchannels added = multiply_channels(shift_up(colour, 1), same_channels(share)),
                  kept = same_channels(256 - rounded_product(share, hides));
        if (directly) {
            vint behind = load_int(sh->tile->blocks + c->offsets[i] + COLOUR_PLANE);
            write_colours(false, sh->tile, c, i, 1, blend_over(added, kept, behind, false));
        } else {
            c->packed_colour[i] = pack_channels(added);
            c->packed_kept[i] = pack_steps(kept);
        }
    }
}

INLINE void finish(shader *sh, chunk *c, const flat_inputs *in, unsigned features) {
    if (!(sh->features & SHADE_BLEND)) {
        if (sh->tile->samples == 1)
            FOR_EITHER_KIND(c, write_opaque, sh, c, in, features, 1);
        else if (sh->tile->samples == 4)
            FOR_EITHER_KIND(c, write_opaque, sh, c, in, features, 4);
        else
            FOR_EITHER_KIND(c, write_opaque, sh, c, in, features, sh->tile->samples);
    } else if (blends_directly(sh)) {
        write_see_through(sh, c, in, features, true);
    } else {
        write_see_through(sh, c, in, features, false);
        blend_chunk(sh, c);
    }
}

void shade_flat(shader *sh, chunk *c) {
    unsigned features = sh->features & (SHADE_TEXTURE | SHADE_LIGHTMAP);
    flat_inputs in;
    for (int first = 0; !c->scattered && first < c->count; first += LANES) {
        vchannels tints = tints_of(c->batches[0], load_int(c->spots + first), features);
        store_int(in.tints[0] + first, (vint)tints.red_blue);
        store_int(in.tints[1] + first, (vint)tints.alpha_green);
    }
    if (features & SHADE_TEXTURE)
        sample_image(sh, c, in.texels);
    if (features & SHADE_LIGHTMAP)
        sample_lightmap(sh, c, in.lights);

    if (features == 0)
        finish(sh, c, &in, 0);
    else if (features == SHADE_TEXTURE)
        finish(sh, c, &in, SHADE_TEXTURE);
    else if (features == SHADE_LIGHTMAP)
        finish(sh, c, &in, SHADE_LIGHTMAP);
    else
        finish(sh, c, &in, SHADE_TEXTURE | SHADE_LIGHTMAP);
}
