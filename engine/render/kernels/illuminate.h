/* illuminate.h: the light that falls on points of a surface, be they corners or pixels. */
#pragma once
#include "render/kernels/shade.h"

typedef struct incidence {
    vtriple to_light; /* unit */
    vfloat strength;  /* what is left after range, cone and shadow */
} incidence;

/* Unit, from a point in view space toward the eye. */
INLINE vtriple toward_eye(const dio_view *view, vtriple position) {
    return view->parallel ? (vtriple){splat(0), splat(0), splat(-1)}
                          : scale3(position, -inverse_root(dot3(position, position)));
}

/* False, with `in` unset, if the light is out of range of every lane. */
INLINE bool light_arrives(const dio_view_light *light, vtriple position, incidence *in) {
    if (light->kind == DIO_LIGHT_DISTANT) {
        *in = (incidence){splat3(light->backward), splat(1)};
        return true;
    }
    vtriple offset = subtract3(splat3(light->position), position);
    vfloat distance_squared = dot3(offset, offset),
           fade = max(1 - distance_squared * light->inverse_range_squared, splat(0));
    if (!any(less(splat(0), fade)))
        return false;
    *in = (incidence){scale3(offset, inverse_root(distance_squared)), fade * fade};
    if (light->kind == DIO_LIGHT_SPOT) {
        vfloat t = clamp(
            (dot3(in->to_light, splat3(light->backward)) - light->outer_cosine) * light->cone_scale, 0, 1);
        in->strength *= t * t * (3 - 2 * t);
    }
    return true;
}

INLINE vfloat diffuse_share(const dio_view_light *light, const incidence *in, vtriple normal) {
    return light->kind == DIO_LIGHT_DIFFUSE ? in->strength
                                            : in->strength * max(dot3(normal, in->to_light), splat(0));
}

INLINE void add_diffuse(vtriple *sum, const dio_view_light *light, const incidence *in, vtriple normal) {
    *sum = add3(*sum, scale3(splat3(light->colour), diffuse_share(light, in, normal)));
}

/* Blinn's (N.H)^shininess. It is 0 wherever it would be under 1/1024, which is most places. */
INLINE void add_highlight(vtriple *sum, const dio_view_light *light, const incidence *in, vtriple normal,
                          vtriple to_eye, float shininess) {
    vtriple halfway = add3(in->to_light, to_eye);
    vfloat along = dot3(normal, halfway), length_squared = dot3(halfway, halfway);
    float least_squared = 1 - 14 / shininess; /* 1 - x never exceeds e^-x, and e^-7 is under 1/1024 */
    vmask shines = less(splat(0), min(along, dot3(normal, in->to_light))) &
                   less(least_squared * length_squared, along * along);
    if (light->kind == DIO_LIGHT_DIFFUSE || !any(shines))
        return;
    vfloat exponent = shininess / 2 * logarithm2(along * along / length_squared);
    vfloat share = pick(shines, in->strength * power_of_2(clamp(exponent, -60, 0)), splat(0));
    *sum = add3(*sum, scale3(splat3(light->colour), share));
}

/* 0 for a surface with no highlights. */
INLINE float shininess_of(const dio_surface *surface) {
    vec3s specular = surface->specular;
    return specular.x > 0 || specular.y > 0 || specular.z > 0 ? DIO_MAX(surface->shininess, 1e-3f) : 0;
}

/* Where a sphere map shows what is mirrored at a point. */
INLINE vuv sphere_map(vtriple to_eye, vtriple normal) {
    vtriple ray = mirror3(scale3(to_eye, splat(-1)), normal);
    ray.z = 1 - ray.z;
    vfloat scale = 0.5f * inverse_root(dot3(ray, ray));
    return (vuv){0.5f + ray.x * scale, 0.5f + ray.y * scale};
}

/* A chunk's pixels in view space. */
typedef struct surface_points {
    vtriple positions[CHUNK], normals[CHUNK], to_eyes[CHUNK];
} surface_points;

/* The share of the light that no caster keeps from each point. */
void look_up_shadow(const dio_view_light *light, const surface_points *at, int count,
                    vfloat unshadowed[CHUNK]) KERNEL(look_up_shadow);
