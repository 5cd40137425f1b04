#include "render/kernels/physical/surroundings.h"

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

INLINE vtriple filter_sharp_level(const dio_panorama *panorama, vuv place) {
    vint width = splat_int(panorama->levels->width), height = splat_int(panorama->levels->height);
    vlight light = filter_light(panorama->texels, 3, splat_int(0), width,
                                wrapped_texels(place.u * to_float(width), width),
                                clamped_texels(place.v * to_float(height), height));
    return scale3(light.colour, splat(panorama->strength));
}

static void read_sharp_level(const dio_panorama *panorama, const vtriple *directions, unsigned vectors,
                             vtriple *radiance) {
    vtriple units[CHUNK];
    vuv places[CHUNK];
    EACH_BIT (i, vectors)
        units[i] = unit3(directions[i]);
    EACH_BIT (i, vectors)
        places[i] = place_of(panorama, units[i]);
    EACH_BIT (i, vectors)
        radiance[i] = filter_sharp_level(panorama, places[i]);
}

enum { CELL_BITS = 7, CELL_STEPS = 1 << CELL_BITS };

/* In steps of a grid of one cell, and always inside it. */
INLINE void find_places(const dio_panorama *panorama, const vtriple *directions, int count, vuv *places) {
    vtriple turned[CHUNK];
    if (panorama->turns != 0) {
        vfloat sine = sine_of_turns(splat(panorama->turns)),
               cosine = sine_of_turns(splat(panorama->turns + 0.25f));
        for (int i = 0; i < count; i++) {
            vtriple d = directions[i];
            turned[i] = (vtriple){d.x * cosine - d.z * sine, d.y, d.z * cosine + d.x * sine};
        }
        directions = turned;
    }
    for (int i = 0; i < count; i++) {
        vuv place = octahedral_place((vtriple){directions[i].x, directions[i].z, directions[i].y},
                                     0.99999f * CELL_STEPS);
        places[i] = (vuv){max(place.u, splat(0)), max(place.v, splat(0))};
    }
}

/* Both pairs of weights are negative, since a signed byte reaches a whole unit only on that side. */
typedef struct cell_tap {
    vint index, down;
    vshort across;
} cell_tap;

INLINE cell_tap tap_at(vuv place, vint grid) {
    enum { CELL_WORDS = sizeof(dio_panorama_cell) / sizeof(int32_t) };
    vint side = grid & 255;
    vshort at = (vshort)(__builtin_convertvector(place.u * to_float(side), vint) |
                         __builtin_convertvector(place.v * to_float(side), vint) << 16);
    vshort within = at & (CELL_STEPS - 1);
    return (cell_tap){
        ((grid >> 8) + weigh_halves(at >> CELL_BITS, side << 16 | 1)) * CELL_WORDS,
        (vint)(high_halves(within) * (vshort)splat_int(-0xffff) + (vshort)splat_int(0x10000 - CELL_STEPS)),
        low_halves(within) * (uint16_t)-255 + CELL_STEPS};
}

INLINE vtriple read_cells(const dio_panorama *panorama, const cell_tap *at, vfloat scale) {
    vint words[4];
    gather_quads(panorama->cells, at->index, words);
    return scale3((vtriple){to_float(weigh_halves(weigh_bytes(words[0], at->across), at->down)),
                            to_float(weigh_halves(weigh_bytes(words[1], at->across), at->down)),
                            to_float(weigh_halves(weigh_bytes(words[2], at->across), at->down))},
                  (vfloat)words[3] * scale);
}

void read_panorama_level(const dio_panorama *panorama, int number, const vtriple *directions, int count,
                         vtriple *radiance) {
    if (!number) {
        read_sharp_level(panorama, directions, (unsigned)((1ull << count) - 1), radiance);
        return;
    }
    vuv places[CHUNK];
    cell_tap taps[CHUNK];
    vfloat unit = splat(panorama->strength / (CELL_STEPS * CELL_STEPS));
    find_places(panorama, directions, count, places);
    for (int i = 0; i < count; i++)
        taps[i] = tap_at(places[i], splat_int(panorama->grids[number]));
    for (int i = 0; i < count; i++)
        radiance[i] = read_cells(panorama, &taps[i], unit);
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
    vuv places[CHUNK];
    vint levels[CHUNK];
    vfloat shares[CHUNK]; /* of the next level */
    unsigned mixed = 0, sharp = 0;
    vfloat least = splat(1), unit = splat(panorama->strength / (CELL_STEPS * CELL_STEPS));
    find_places(panorama, directions, count, places);
    for (int i = 0; i < count; i++) {
        vfloat exact = level_for_roughness(roughness[i]);
        levels[i] = __builtin_convertvector(exact, vint);
        shares[i] = exact - to_float(levels[i]);
        mixed |= (unsigned)any(less(splat(0), shares[i])) << i;
        least = min(least, exact);
    }
    for (int i = 0; any(less(least, splat(1))) && i < count; i++)
        sharp |= (unsigned)any(equal_int(levels[i], splat_int(0))) << i;
    cell_tap taps[CHUNK];
    for (int i = 0; i < count; i++)
        taps[i] = tap_at(places[i], fetch16_int(panorama->grids, levels[i]));
    for (int i = 0; i < count; i++)
        radiance[i] = read_cells(panorama, &taps[i], (1 - shares[i]) * unit);
    if (sharp) {
        vtriple mirrored[CHUNK];
        read_sharp_level(panorama, directions, sharp, mirrored);
        EACH_BIT (i, sharp)
            radiance[i] =
                pick3(equal_int(levels[i], splat_int(0)), scale3(mirrored[i], 1 - shares[i]), radiance[i]);
    }
    EACH_BIT (i, mixed)
        taps[i] = tap_at(places[i], fetch16_int(panorama->grids, levels[i] + 1));
    EACH_BIT (i, mixed)
        radiance[i] = add3(radiance[i], read_cells(panorama, &taps[i], shares[i] * unit));
}
