/* Glass that bends or blurs what is behind it reads that from a picture drawn without it. A ray is bent
 * where it enters, and looked up where it would leave. */
#include "render/kernels/physical/points.h"
#include "render/kernels/physical/read_pyramid.h"

INLINE vtriple refract3(vtriple to_eye, vtriple normal, vfloat cosine, float ior) {
    vfloat inner = root(max(1 - (1 - cosine * cosine) / (ior * ior), splat(0)));
    return add_scaled3(scale3(to_eye, splat(-1 / ior)), normal, cosine / ior - inner);
}

/* Beer's law. */
INLINE vtriple attenuation_over(const dio_physical_surface *s, vfloat distance) {
    vtriple colour = linear_of(s->attenuation);
    vfloat channels[3] = {colour.x, colour.y, colour.z};
    for (int k = 0; k < 3; k++)
        channels[k] = power_of_2(
            clamp(logarithm2(max(channels[k], splat(1e-9f)), splat(1)) * distance / s->attenuation_distance,
                  -100, 0));
    return (vtriple){channels[0], channels[1], channels[2]};
}

/* A rounded solid of no given thickness is taken for a ball, which bends the ray again as it leaves. The
 * picture is then read as if it lay a little way behind. */
INLINE vtriple through_ball(const points *p, vtriple ray, vfloat diameter, int i) {
    vfloat cosine = -dot3(ray, p->base.normals[i]);
    vtriple leaving = add_scaled3(p->positions[i], ray, diameter * cosine);
    vtriple onward = add_scaled3(p->to_eyes[i], ray, -2 * dot3(p->to_eyes[i], ray));
    return add_scaled3(leaving, onward, diameter * 1.5f);
}

void add_refracted_light(points *p) {
    const dio_pass *pass = p->tile->pass;
    const dio_physical_surface *s = &p->surface->physical;
    /* Glass like the air blurs nothing. */
    float blur = (float)pass->view.height * 0.3f * DIO_MIN(2 * s->ior - 2, 1);
    bool may_be_round = p->has & HAS_NORMALS && !(p->surface->given & DIO_GIVEN(DIO_SURFACE_THICKNESS));
    for (int i = 0; i < p->count; i++) {
        vfloat thickness = input_of(p, INPUT_THICKNESS, i) * mapped(p, 1, MAP_THICKNESS, s->thickness_map, i);
        vtriple ray =
            refract3(p->to_eyes[i], p->base.normals[i], max(p->base.eye_cosines[i], splat(0)), s->ior);
        vtriple seen = add_scaled3(p->positions[i], ray, thickness);
        if (may_be_round)
            seen = pick3(less(splat(1e-10f), input_of(p, INPUT_CURVATURE, i)),
                         through_ball(p, ray, thickness, i), seen);
        vfloat roughness = mapped(p, s->rough, MAP_ROUGH, s->rough_map, i);
        vlight behind =
            read_pyramid(&pass->view, pass->physical.behind[p->glass_rank],
                         pass->physical.behind_rects[p->glass_rank], seen, roughness * roughness * blur);
        vtriple passed = p->transmitted[i];
        if (s->attenuation_distance > 0)
            passed = multiply3(passed, attenuation_over(s, thickness));
        p->light[i] = add3(p->light[i], multiply3(behind.colour, passed));
        p->backdrops[i] = behind.backdrop * mean_of(passed);
    }
}
