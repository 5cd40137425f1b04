/* illuminate.h: the light that falls on points of a surface, be they corners or pixels. */
#pragma once
#include "render/kernels/shadow.h"

typedef struct illumination {
    vtriple diffuse, highlight;
} illumination;

/* Unit, from a point in view space toward the eye. */
INLINE vtriple toward_eye(const dio_view *view, vtriple position) {
    return view->parallel ? (vtriple){splat(0), splat(0), splat(-1)} : scale3(unit3(position), splat(-1));
}

/* Blinn's (N.H)^shininess. It is 0 wherever it would be under 1/1024, which is most places. */
INLINE void add_highlight(illumination *sum, const dio_view_light *light, float shininess, vtriple normal,
                          vtriple halfway, vfloat strength) {
    vfloat along = dot3(normal, halfway), length_squared = dot3(halfway, halfway);
    float least_squared = 1 - 14 / shininess; /* 1 - x never exceeds e^-x, and e^-7 is under 1/1024 */
    vmask shines = less(splat(0), min(along, strength)) & less(least_squared * length_squared, along * along);
    if (!any(shines))
        return;
    vfloat exponent = shininess / 2 * logarithm2(along * along / length_squared);
    vfloat share = pick(shines, strength * power_of_2(clamp(exponent, -100, 0)), splat(0));
    sum->highlight = add3(sum->highlight, scale3(splat3(light->colour), share));
}

/* Points that a light can reach, and how. */
typedef struct lit_points {
    vtriple position, normal;
    vtriple to_eye;  /* needed only for highlights */
    float shininess; /* 0 for none */
    bool takes_shadows;
} lit_points;

INLINE void add_light_at(illumination *sum, const dio_view_light *light, const lit_points *at) {
    vtriple to_light = splat3(light->backward);
    vfloat strength = splat(1), zero = splat(0);
    if (light->kind != DIO_LIGHT_DISTANT) {
        vtriple offset = subtract3(splat3(light->position), at->position);
        vfloat distance_squared = dot3(offset, offset),
               fade = max(1 - distance_squared * light->inverse_range_squared, zero);
        if (!any(less(zero, fade)))
            return;
        strength = fade * fade;
        to_light = scale3(offset, inverse_root(distance_squared));
    }
    if (light->kind == DIO_LIGHT_SPOT) {
        vfloat t =
            clamp((dot3(to_light, splat3(light->backward)) - light->outer_cosine) * light->cone_scale, 0, 1);
        strength *= t * t * (3 - 2 * t);
    }
    vfloat cosine = dot3(at->normal, to_light),
           facing = light->kind == DIO_LIGHT_DIFFUSE ? splat(1) : max(cosine, zero);
    if (at->takes_shadows && light->shadow && any(less(zero, facing * strength)))
        strength *= unshadowed(light->shadow, at->position, at->normal);
    sum->diffuse = add3(sum->diffuse, scale3(splat3(light->colour), facing * strength));
    if (at->shininess > 0 && light->kind != DIO_LIGHT_DIFFUSE)
        add_highlight(sum, light, at->shininess, at->normal, add3(to_light, at->to_eye),
                      pick(less(zero, cosine), strength, zero));
}

INLINE float shininess_of(const dio_surface *surface) {
    vec3s specular = surface->specular;
    return specular.x > 0 || specular.y > 0 || specular.z > 0 ? DIO_MAX(surface->shininess, 1e-3f) : 0;
}

/* Where a sphere map shows what is mirrored at a point. */
INLINE void sphere_map(vtriple to_eye, vtriple normal, vfloat uv[2]) {
    vtriple ray = mirror3(scale3(to_eye, splat(-1)), normal);
    ray.z = 1 - ray.z;
    vfloat scale = 0.5f * inverse_root(dot3(ray, ray));
    uv[0] = 0.5f + ray.x * scale;
    uv[1] = 0.5f + ray.y * scale;
}
