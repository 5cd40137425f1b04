/* A thin film's colours, after Belcour and Barla 2017: the first two orders of its interference, seen through
 * Gaussian fits of the eye's sensitivity. */
#include "render/kernels/physical/points.h"

/* One of those fits, for a difference of path in nanometres and a shift of phase in turns. */
INLINE vfloat sensitivity(vfloat path, vfloat shift, float height, float turns_per_nanometre,
                          float variance) {
    return height * sine_of_turns(path * turns_per_nanometre + shift + 0.25f) *
           power_of_2(max(path * path * (-variance * 5.6955e-17f), splat(-100)));
}

INLINE vtriple interference(vfloat path, vtriple shift) {
    vtriple xyz = {sensitivity(path, shift.x, 0.84659f, 1.6810e-3f, 4.3278e9f) +
                       sensitivity(path, shift.x, 0.15386f, 2.2399e-3f, 4.5282e9f),
                   sensitivity(path, shift.y, 1.00022f, 1.7953e-3f, 9.3046e9f),
                   sensitivity(path, shift.z, 1.00112f, 2.2084e-3f, 6.6121e9f)};
    static const float to_rgb[3][4] = {{3.2404542f, -1.5371385f, -0.4985314f},
                                       {-0.9692660f, 1.8760108f, 0.0415560f},
                                       {0.0556434f, -0.2040259f, 1.0572252f}};
    return transform_direction(to_rgb, xyz);
}

INLINE vfloat fresnel_between(vfloat ior, float outer_ior, vfloat cosine) {
    vfloat ratio = (ior - outer_ior) / (ior + outer_ior);
    return mix(ratio * ratio, splat(1), fifth_power(1 - cosine));
}

static vtriple film_reflectance(vtriple base, vfloat thickness, float ior, vfloat cosine) {
    vfloat inner_cosine = root(1 - (1 - cosine * cosine) / (ior * ior)),
           path = 2 * ior * thickness * inner_cosine;
    vfloat top = fresnel_between(splat(ior), 1, cosine), passed = 1 - top;
    vfloat channels[3] = {base.x, base.y, base.z}, shifts[3], steady[3], amplitudes[3], ratios[3];
    for (int k = 0; k < 3; k++) {
        vfloat amplitude = root(clamp(channels[k], 0, 0.9999f)), base_ior = (1 + amplitude) / (1 - amplitude);
        vfloat bottom = fresnel_between(base_ior, ior, inner_cosine),
               both = clamp(top * bottom, 1e-5f, 0.9999f);
        vfloat inside = passed * passed * bottom / (1 - both);
        shifts[k] = pick(less(base_ior, splat(ior)), splat(1), splat(0.5f));
        steady[k] = top + inside;
        amplitudes[k] = 2 * (inside - passed);
        ratios[k] = root(both);
    }
    vtriple sum = {steady[0], steady[1], steady[2]},
            amplitude = {amplitudes[0], amplitudes[1], amplitudes[2]};
    for (int order = 1; order <= 2; order++) {
        amplitude = multiply3(amplitude, (vtriple){ratios[0], ratios[1], ratios[2]});
        vtriple shift = scale3((vtriple){shifts[0], shifts[1], shifts[2]}, splat((float)order));
        sum = add3(sum, multiply3(amplitude, interference(path * (float)order, shift)));
    }
    return sum;
}

void add_iridescence(const points *p, vtriple face_on[CHUNK]) {
    const dio_physical_surface *s = &p->surface->physical;
    for (int i = 0; i < p->count; i++) {
        vfloat thickness = s->film.x + mapped(p, s->film.y - s->film.x, MAP_FILM, s->film_map, i);
        vfloat cosine = clamp(p->base.eye_cosines[i], 0.01f, 1), grazing = fifth_power(1 - cosine);
        vtriple seen = film_reflectance(face_on[i], thickness, s->iridescence_ior, cosine);
        /* The reflectance face on from which Schlick's formula gives that. */
        vtriple fitted = clamp3(scale3(subtract3(seen, same3(grazing)), 1 / (1 - grazing)), 1);
        vfloat share = mapped(p, s->iridescence, MAP_IRIDESCENCE, s->iridescence_map, i);
        face_on[i] = mix3(face_on[i], fitted, share * clamp(thickness * (1.0f / 30), 0, 1));
    }
}
