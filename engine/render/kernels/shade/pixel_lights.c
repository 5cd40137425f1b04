/* Lighting at every pixel. Roots and quotients are slow to come, so the loops are cut short enough for
 * the processor to overlap several turns of each. */
#include "render/kernels/shade/illuminate.h"
#include "render/kernels/shadow/shadow.h"

INLINE void add_highlights(const dio_view_light *light, const surface_points *at, const incidence *in,
                           unsigned reached, float shininess, vtriple *restrict highlights) {
    specular_term terms[CHUNK];
    vfloat exponents[CHUNK];
    float least = least_specular(shininess);
    unsigned shining = 0;
    EACH_BIT (i, reached) {
        terms[i] = specular_of(light, &in[i], at->positions[i], at->to_eyes[i], at->eye_cosines[i], least);
        shining |= (unsigned)any(less(splat(0), terms[i].strength)) << i;
    }
    EACH_BIT (i, shining)
        exponents[i] = highlight_exponent(&terms[i], shininess);
    EACH_BIT (i, shining)
        add_highlight(&highlights[i], light, exponents[i], terms[i].strength);
}

/* `kind` is the light's, given apart so that it can be a constant. */
INLINE void add_light(dio_light_kind kind, const dio_view_light *given, const dio_surface *surface,
                      const surface_points *at, int count, vtriple *restrict diffuse,
                      vtriple *restrict highlights) {
    dio_view_light light = *given;
    light.kind = kind;
    separation separations[CHUNK];
    incidence in[CHUNK];
    unsigned reached = 0;
    for (int i = 0; i < count; i++) {
        separations[i] = separation_of(&light, at->positions[i], at->normals[i]);
        reached |= (unsigned)is_reached(&light, separations[i]) << i;
    }
    EACH_BIT (i, reached) {
        in[i] = incidence_of(&light, at->positions[i], separations[i]);
        if (kind == DIO_LIGHT_SPOT && !any(less(splat(0), in[i].strength)))
            reached &= ~(1u << i);
    }
    if (light.shadow && surface->receive) {
        vtriple transmitted[CHUNK]; /* grey, since classic glass tints nothing */
        reached = transmit_light(given, at->positions, at->normals, reached, transmitted);
        EACH_BIT (i, reached)
            in[i].strength *= transmitted[i].x;
    }
    EACH_BIT (i, reached)
        add_diffuse(&diffuse[i], &light, &in[i]);
    if (reached && shininess_of(surface) > 0 && kind != DIO_LIGHT_DIFFUSE)
        add_highlights(&light, at, in, reached, shininess_of(surface), highlights);
}

void light_pixels(const shader *sh, const surface_points *at, int count, vtriple diffuse[CHUNK],
                  vtriple highlights[CHUNK]) {
    for (int i = 0; i < count; i++)
        diffuse[i] = same3(splat(0));
    DIO_EACH (light, sh->pixel_lights)
        if ((*light)->kind == DIO_LIGHT_DISTANT)
            add_light(DIO_LIGHT_DISTANT, *light, sh->surface, at, count, diffuse, highlights);
        else if ((*light)->kind == DIO_LIGHT_OMNI)
            add_light(DIO_LIGHT_OMNI, *light, sh->surface, at, count, diffuse, highlights);
        else
            add_light((*light)->kind, *light, sh->surface, at, count, diffuse, highlights);
}
