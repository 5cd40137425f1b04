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

INLINE vtriple filter_level(const dio_panorama *panorama, vuv place, vint width, vint height, vint offset) {
    vfloat past = place.u * to_float(width) + 0.5f;
    vint next = __builtin_convertvector(past, vint);
    texel_span x = {min_uint(next - 1, width - 1), min_uint(next, next - width), past - to_float(next)};
    return filter_light(panorama->texels, 3, offset, width, x,
                        clamped_texels(place.v * to_float(height), height))
        .colour;
}

void read_panorama_level(const dio_panorama *panorama, int number, const vtriple *directions, int count,
                         vtriple *radiance) {
    dio_panorama_level level = panorama->levels[number];
    vuv places[CHUNK];
    for (int i = 0; i < count; i++)
        places[i] = place_of(panorama, directions[i]);
    for (int i = 0; i < count; i++)
        radiance[i] = scale3(filter_level(panorama, places[i], splat_int(level.width),
                                          splat_int(level.height), splat_int(level.offset)),
                             splat(panorama->strength));
}

void read_panorama(const dio_panorama *panorama, const vtriple *directions, const vfloat *roughness,
                   int count, vtriple *radiance) {
    int32_t widths[16], heights[16], offsets[16];
    for (int i = 0; i < 16; i++) {
        dio_panorama_level level = panorama->levels[DIO_MIN(i, DIO_PANORAMA_LEVELS - 1)];
        widths[i] = level.width;
        heights[i] = level.height;
        offsets[i] = level.offset;
    }
    vuv places[CHUNK];
    for (int i = 0; i < count; i++)
        places[i] = place_of(panorama, directions[i]);
    for (int i = 0; i < count; i++) {
        vfloat exact = clamp(roughness[i], 0, 1) * (DIO_PANORAMA_LEVELS - 1);
        exact = min(exact, exact * exact);
        /* The blurriest levels are so alike that they need mixing only where they meet. */
        vfloat nearest = to_float(round_int(exact)), off = exact - nearest;
        exact = pick(less(exact, splat(4)), exact,
                     nearest + signed_by(max(absolute(off) * 6 - 2.5f, splat(0)), off));
        vint level = __builtin_convertvector(exact, vint);
        vfloat share = exact - to_float(level);
        vtriple light = filter_level(panorama, places[i], fetch16_int(widths, level),
                                     fetch16_int(heights, level), fetch16_int(offsets, level));
        level += 1;
        if (any(less(splat(0), share)))
            light = mix3(light,
                         filter_level(panorama, places[i], fetch16_int(widths, level),
                                      fetch16_int(heights, level), fetch16_int(offsets, level)),
                         share);
        radiance[i] = scale3(light, splat(panorama->strength));
    }
}
