#include "render/kernels/physical/surroundings.h"

#include "render/kernels/shade/shade.h"

/* Both polynomials are right to a hundredth of a texel of the largest image. */
INLINE vuv place_of(const dio_panorama *panorama, vtriple direction) {
    vfloat x = absolute(direction.x), z = absolute(direction.z);
    vfloat t = min(x, z) / max(max(x, z), splat(1e-20f)), t2 = t * t, t4 = t2 * t2;
    vfloat turns = t * (0.15915132f - 0.05293854f * t2 +
                        t4 * (0.03080274f - 0.01852940f * t2 + t4 * (0.00837857f - 0.00186494f * t2)));
    turns = pick(less(z, x), 0.25f - turns, turns);
    turns = signed_by(pick(less(splat(0), direction.z), 0.5f - turns, turns), direction.x);

    vfloat y = min(absolute(direction.y), splat(1)), y2 = y * y;
    vfloat from_pole =
        root(1 - y) * (0.49999979f - 0.06829091f * y +
                       y2 * (0.02806446f - 0.01461577f * y + y2 * (0.00655981f - 0.00156175f * y)));
    return (vuv){clamp(remainder_of(turns + panorama->turns) + 0.5f, 0, 1),
                 0.5f - signed_by(0.5f - from_pole, direction.y)};
}

INLINE texel_span wrapped_texels(vfloat at, vint size) {
    vfloat past = at + 0.5f;
    vint next = __builtin_convertvector(past, vint);
    return (texel_span){min_uint(next - 1, size - 1), min_uint(next, next - size), past - to_float(next)};
}

static vtriple filter_sharp_level(const dio_panorama *panorama, vuv place) {
    vint width = splat_int(panorama->levels->width), height = splat_int(panorama->levels->height);
    vlight light = filter_light(panorama->texels, 3, splat_int(0), width,
                                wrapped_texels(place.u * to_float(width), width),
                                clamped_texels(place.v * to_float(height), height));
    return scale3(light.colour, splat(panorama->strength));
}

enum { PAIR_WORDS = sizeof(dio_texel_pair) / sizeof(int32_t), WHOLE_WEIGHT = 1 << 14 };

INLINE vtriple mix_pairs(const dio_panorama *panorama, vint index, vint across, vfloat share) {
    vint words[PAIR_WORDS];
    gather_quads(panorama->pairs, index * PAIR_WORDS, words);
    return scale3((vtriple){to_float(weigh_halves((vshort)words[0], across)),
                            to_float(weigh_halves((vshort)words[1], across)),
                            to_float(weigh_halves((vshort)words[2], across))},
                  (vfloat)words[3] * share);
}

/* Such a level is twice as wide as it is high. Returns `share` of it. */
INLINE vtriple filter_blurred_level(const dio_panorama *panorama, vuv place, vint width, vint first_pair,
                                    vfloat share) {
    texel_span x = wrapped_texels(place.u * to_float(width), width),
               y = clamped_texels(place.v * to_float(width >> 1), width >> 1);
    vint right = round_int(x.share * WHOLE_WEIGHT), across = (WHOLE_WEIGHT - right) | right << 16;
    vint column = first_pair + x.first;
    share *= panorama->strength / WHOLE_WEIGHT;
    return add3(
        mix_pairs(panorama, column + weigh_halves((vshort)y.first, width), across, share - share * y.share),
        mix_pairs(panorama, column + weigh_halves((vshort)y.second, width), across, share * y.share));
}

void read_panorama_level(const dio_panorama *panorama, int number, const vtriple *directions, int count,
                         vtriple *radiance) {
    vint width = splat_int(panorama->levels[number].width),
         first_pair = splat_int(panorama->levels[number].offset - panorama->levels[1].offset);
    vuv places[CHUNK];
    for (int i = 0; i < count; i++)
        places[i] = place_of(panorama, directions[i]);
    for (int i = 0; i < count; i++)
        radiance[i] = number ? filter_blurred_level(panorama, places[i], width, first_pair, splat(1))
                             : filter_sharp_level(panorama, places[i]);
}

/* The blurriest levels are so alike that they need mixing only where they meet. */
INLINE vfloat level_for_roughness(vfloat roughness) {
    vfloat exact = clamp(roughness, 0, 1) * (DIO_PANORAMA_LEVELS - 1), nearest = to_float(round_int(exact));
    vfloat off = exact - nearest;
    return pick(less(exact, splat(4)), min(exact, exact * exact),
                nearest + signed_by(max(absolute(off) * 6 - 2.5f, splat(0)), off));
}

void read_panorama(const dio_panorama *panorama, const vtriple *directions, const vfloat *roughness,
                   int count, vtriple *radiance) {
    int32_t widths[16], first_pairs[16];
    for (int i = 0; i < 16; i++) {
        dio_panorama_level level = panorama->levels[DIO_CLAMP(i, 1, DIO_PANORAMA_LEVELS - 1)];
        widths[i] = level.width;
        first_pairs[i] = level.offset - panorama->levels[1].offset;
    }
    vuv places[CHUNK];
    vint levels[CHUNK];
    vfloat shares[CHUNK]; /* of the next level */
    unsigned mixed = 0, sharp = 0;
    for (int i = 0; i < count; i++)
        places[i] = place_of(panorama, directions[i]);
    for (int i = 0; i < count; i++) {
        vfloat exact = level_for_roughness(roughness[i]);
        levels[i] = __builtin_convertvector(exact, vint);
        shares[i] = exact - to_float(levels[i]);
        mixed |= (unsigned)any(less(splat(0), shares[i])) << i;
        sharp |= (unsigned)any(less(exact, splat(1))) << i;
    }
    for (int i = 0; i < count; i++)
        radiance[i] = filter_blurred_level(panorama, places[i], fetch16_int(widths, levels[i]),
                                           fetch16_int(first_pairs, levels[i]), 1 - shares[i]);
    EACH_BIT (i, sharp)
        radiance[i] = pick3(equal_int(levels[i], splat_int(0)),
                            scale3(filter_sharp_level(panorama, places[i]), 1 - shares[i]), radiance[i]);
    EACH_BIT (i, mixed)
        radiance[i] =
            add3(radiance[i], filter_blurred_level(panorama, places[i], fetch16_int(widths, levels[i] + 1),
                                                   fetch16_int(first_pairs, levels[i] + 1), shares[i]));
}
