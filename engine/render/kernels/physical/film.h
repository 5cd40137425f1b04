/* film.h: developing linear light into pixels: exposure, the tone map, sRGB and dither. */
#pragma once
#include "render/frame/pass.h"
#include "render/kernels/physical/light_math.h"

/* Khronos PBR Neutral, which gives 0 to 1. */
INLINE vtriple neutral_curve(vtriple colour) {
    const float knee = 0.76f, room = 1 - knee;
    vfloat least = min(min(min(colour.x, colour.y), colour.z), splat(0.08f));
    colour = subtract3(colour, same3(least - 6.25f * least * least));
    vfloat peak = peak_of(colour);
    vmask is_bright = less(splat(knee), peak);
    if (!any(is_bright))
        return colour;
    vfloat held = 1 - room * room / (peak + (room - knee)), saturation = 1 / (0.15f * (peak - held) + 1);
    return pick3(is_bright, mix3(same3(held), scale3(colour, held / peak), saturation), colour);
}

INLINE vfloat filmic_channel(vfloat x) {
    return (x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.432951f) + 0.238081f);
}

/* Stephen Hill's fit of ACES, brightened so that a middle grey stays about where it was. */
INLINE vtriple filmic_curve(vtriple colour) {
    static const float inward[3][4] = {
        {0.59719f, 0.35458f, 0.04823f}, {0.07600f, 0.90834f, 0.01566f}, {0.02840f, 0.13383f, 0.83777f}};
    static const float outward[3][4] = {
        {1.60475f, -0.53108f, -0.07367f}, {-0.10208f, 1.10813f, -0.00605f}, {-0.00327f, -0.07276f, 1.07602f}};
    colour = transform_direction(inward, scale3(clamp3(colour, 1e6f), splat(1.5f)));
    return transform_direction(
        outward, (vtriple){filmic_channel(colour.x), filmic_channel(colour.y), filmic_channel(colour.z)});
}

/* Under half a level, so that it leaves an exact level alone. Roberts's R2 sequence spreads it evenly. */
INLINE vfloat dither_at(vint x, vint y) {
    return to_float(x * (int32_t)0xc13fa9a9 + y * (int32_t)0x91e10da6) * (0.8f * 0x1p-32f);
}

/* Linear light that a screen can show. */
typedef struct vtone {
    vtriple colour;
    vfloat alpha, dither_share;
} vtone;

INLINE vtone map_tone(const dio_pass *pass, vlight light) {
    dio_tonemap tonemap = pass->frame->film.tonemap;
    bool is_transparent = pass->target->transparent;
    vtriple colour = scale3(light.colour, splat(pass->physical.exposure));
    vfloat alpha = splat(1), dither_share = splat(1);
    if (is_transparent) { /* added light needs some alpha to carry it */
        alpha = clamp(
            max(1 - light.backdrop, pick(less(splat(0.999f), light.backdrop), peak_of(colour), splat(0))), 0,
            1);
        colour = scale3(colour, 1 / max(alpha, splat(1e-6f)));
    }
    vtriple shown = tonemap == DIO_TONEMAP_NEUTRAL
                        ? neutral_curve(colour)
                        : clamp3(tonemap == DIO_TONEMAP_FILMIC ? filmic_curve(colour) : colour, 1);
    vmask has_backdrop = less(splat(0), light.backdrop);
    if (!is_transparent && any(has_backdrop)) {
        shown = pick3(has_backdrop, mix3(shown, clamp3(colour, 1), light.backdrop), shown);
        dither_share -= light.backdrop;
    }
    return (vtone){shown, alpha, dither_share};
}

/* Takes the pixels' places in the picture. */
INLINE vint encode_tone(const dio_pass *pass, const vtone *tone, vint x, vint y) {
    vfloat dither = dither_at(x, y) * tone->dither_share;
    vtriple levels = {level_from_linear(tone->colour.x) + dither, level_from_linear(tone->colour.y) + dither,
                      level_from_linear(tone->colour.z) + dither};
    if (!pass->target->transparent)
        return pack_opaque(levels);
    vint cover = round_int(tone->alpha * 255);
    return pack_colour(scale3(levels, to_float(cover) / 255), cover);
}

INLINE vint develop(const dio_pass *pass, vlight light, vint x, vint y) {
    vtone tone = map_tone(pass, light);
    return encode_tone(pass, &tone, x, y);
}
