/* illuminate.h: the light that falls on points of a surface, be they corners or pixels. */
#pragma once
#include "render/kernels/shade.h"

typedef struct incidence {
    vtriple offset;        /* to the light */
    vfloat inverse_length; /* of that */
    vfloat cosine;         /* between it and the normal */
    vfloat strength;       /* what is left after range, cone and shadow */
} incidence;

/* Unit, from a point in view space toward the eye. */
INLINE vtriple toward_eye(const dio_view *view, vtriple position) {
    return view->parallel ? (vtriple){splat(0), splat(0), splat(-1)}
                          : scale3(position, -inverse_root(dot3(position, position)));
}

/* False, with `in` unset, if every lane is out of a lamp's range or turned away from it. */
INLINE bool light_arrives(const dio_view_light *light, vtriple position, vtriple normal, incidence *in) {
    if (light->kind == DIO_LIGHT_DISTANT) {
        *in = (incidence){splat3(light->backward), splat(1), dot3(normal, splat3(light->backward)), splat(1)};
        return true;
    }
    vtriple offset = subtract3(splat3(light->position), position);
    vfloat squared = dot3(offset, offset), height = dot3(normal, offset),
           fade = max(1 - squared * light->inverse_range_squared, splat(0));
    if (!any(less(splat(0), light->kind == DIO_LIGHT_DIFFUSE ? fade : min(fade, height))))
        return false;
    vfloat inverse_length = inverse_root(squared);
    *in = (incidence){offset, inverse_length, height * inverse_length, fade * fade};
    if (light->kind == DIO_LIGHT_SPOT) {
        vfloat t = clamp((dot3(offset, splat3(light->backward)) * inverse_length - light->outer_cosine) *
                             light->cone_scale,
                         0, 1);
        in->strength *= t * t * (3 - 2 * t);
    }
    return true;
}

INLINE vfloat diffuse_share(const dio_view_light *light, const incidence *in) {
    return light->kind == DIO_LIGHT_DIFFUSE ? in->strength : in->strength * max(in->cosine, splat(0));
}

INLINE void add_diffuse(vtriple *sum, const dio_view_light *light, const incidence *in) {
    *sum = add3(*sum, scale3(splat3(light->colour), diffuse_share(light, in)));
}

/* The square of Blinn's N.H, or 0 where the highlight would be under 1/1024, which is most places.
 * H is the sum of two unit vectors, so it need not be formed. */
INLINE vfloat highlight_base(const incidence *in, vtriple to_eye, vfloat eye_cosine, float shininess) {
    vfloat along = in->cosine + eye_cosine,
           length_squared = 2 + 2 * (dot3(in->offset, to_eye) * in->inverse_length);
    vfloat base = along * along / length_squared;
    /* 1 - x never exceeds e^-x, and e^-7 is under 1/1024. */
    vmask shines = less(splat(0), min(along, in->cosine)) & less(splat(DIO_MAX(1 - 14 / shininess, 0)), base);
    return pick(shines, base, splat(0));
}

INLINE void add_highlight(vtriple *sum, const dio_view_light *light, vfloat base, vfloat strength,
                          float shininess) {
    vfloat power = power_of_2(clamp(shininess / 2 * logarithm2(base), -60, 0));
    *sum = add3(*sum, scale3(splat3(light->colour), pick(less(splat(0), base), strength * power, splat(0))));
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

/* The share of the light that no caster keeps from each point. */
void look_up_shadow(const dio_view_light *light, const surface_points *at, int count,
                    vfloat unshadowed[CHUNK]) KERNEL(look_up_shadow);
