/* illuminate.h: the light that falls on points of a surface, be they corners or pixels. */
#pragma once
#include "render/kernels/shade/shade.h"

typedef struct separation {
    vfloat squared; /* of the distance to the light */
    vfloat height;  /* of the light over the surface */
} separation;

typedef struct incidence {
    vfloat inverse_length; /* of the offset to the light */
    vfloat cosine;         /* between that and the normal */
    vfloat strength;       /* what is left after range, cone and shadow */
} incidence;

/* Unit, from a point in view space toward the eye. */
INLINE vtriple toward_eye(const dio_view *view, vtriple position) {
    return view->parallel ? (vtriple){splat(0), splat(0), splat(-1)}
                          : scale3(position, -inverse_root(dot3(position, position)));
}

INLINE vtriple offset_to(const dio_view_light *light, vtriple position) {
    return light->kind == DIO_LIGHT_DISTANT ? splat3(light->backward)
                                            : subtract3(splat3(light->position), position);
}

INLINE separation separation_of(const dio_view_light *light, vtriple position, vtriple normal) {
    vtriple offset = offset_to(light, position);
    return (separation){dot3(offset, offset), dot3(normal, offset)};
}

INLINE vfloat fade_of(const dio_view_light *light, separation to) {
    return 1 - to.squared * light->inverse_range_squared;
}

/* False if every lane is out of the light's range or turned away from it. */
INLINE bool is_reached(const dio_view_light *light, separation to) {
    vfloat fade = fade_of(light, to);
    return any(less(splat(0), light->kind == DIO_LIGHT_DIFFUSE ? fade : min(fade, to.height)));
}

INLINE incidence incidence_of(const dio_view_light *light, vtriple position, separation to) {
    if (light->kind == DIO_LIGHT_DISTANT)
        return (incidence){splat(1), to.height, splat(1)};
    vfloat inverse_length = inverse_root(to.squared), fade = max(fade_of(light, to), splat(0));
    incidence in = {inverse_length, to.height * inverse_length, fade * fade};
    if (light->kind == DIO_LIGHT_SPOT) {
        vfloat t = clamp((dot3(offset_to(light, position), splat3(light->backward)) * inverse_length -
                          light->outer_cosine) *
                             light->cone_scale,
                         0, 1);
        in.strength *= t * t * (3 - 2 * t);
    }
    return in;
}

/* The last three in one. Leaves `in` unset if it returns false. */
INLINE bool light_arrives(const dio_view_light *light, vtriple position, vtriple normal, incidence *in) {
    separation to = separation_of(light, position, normal);
    if (!is_reached(light, to))
        return false;
    *in = incidence_of(light, position, to);
    return true;
}

INLINE vfloat diffuse_share(const dio_view_light *light, const incidence *in) {
    return light->kind == DIO_LIGHT_DIFFUSE ? in->strength : in->strength * max(in->cosine, splat(0));
}

INLINE void add_diffuse(vtriple *sum, const dio_view_light *light, const incidence *in) {
    *sum = add3(*sum, scale3(splat3(light->colour), diffuse_share(light, in)));
}

/* The square of Blinn's N.H as a fraction. H is the sum of two unit vectors, so it need not be formed. */
typedef struct specular_term {
    vfloat above, below;
    vfloat strength; /* 0 where the highlight would be too faint to count, which is most places */
} specular_term;

/* Under this, a specular_term gives less than 1/1024. */
INLINE float least_specular(float shininess) {
    return power_of_2(splat(DIO_MAX(-20 / shininess, -60)))[0];
}

INLINE specular_term specular_of(const dio_view_light *light, const incidence *in, vtriple position,
                                 vtriple to_eye, vfloat eye_cosine, float least) {
    vfloat along = in->cosine + eye_cosine, above = along * along,
           below = 2 + dot3(offset_to(light, position), to_eye) * (in->inverse_length + in->inverse_length);
    vmask shines = less(splat(0), min(min(along, in->cosine), min(below, above - below * least)));
    return (specular_term){above, below, pick(shines, in->strength, splat(0))};
}

INLINE vfloat highlight_exponent(const specular_term *g, float shininess) {
    return clamp(shininess / 2 * logarithm2(g->above, g->below), -60, 0);
}

INLINE void add_highlight(vtriple *sum, const dio_view_light *light, vfloat exponent, vfloat strength) {
    *sum = add3(*sum, scale3(splat3(light->colour), strength * power_of_2(exponent)));
}

/* 0 for a surface with no highlights. */
INLINE float shininess_of(const dio_surface *surface) {
    vec3s specular = surface->specular;
    return specular.x > 0 || specular.y > 0 || specular.z > 0 ? DIO_MAX(surface->shininess, 1e-3f) : 0;
}

/* Where a sphere map shows what is mirrored at a point. */
INLINE vuv sphere_map(vtriple to_eye, vtriple normal, vfloat eye_cosine) {
    vtriple ray = subtract3(scale3(normal, eye_cosine + eye_cosine), to_eye);
    vfloat scale = inverse_root(
        max(8 - 8 * ray.z, splat(1e-5f))); /* half over the length of the ray plus a unit toward the eye */
    return (vuv){0.5f + ray.x * scale, 0.5f + ray.y * scale};
}

/* A chunk's pixels in view space. */
typedef struct surface_points {
    vtriple positions[CHUNK], normals[CHUNK], to_eyes[CHUNK];
    vfloat eye_cosines[CHUNK]; /* with the normals */
} surface_points;

/* Sets `diffuse`, and adds to `highlights` if the surface has any. */
void light_pixels(const shader *sh, const surface_points *at, int count, vtriple diffuse[CHUNK],
                  vtriple highlights[CHUNK]) KERNEL(light_pixels);
