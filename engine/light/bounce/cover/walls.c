#include "light/bounce/cover/walls.h"

enum { ENCLOSING_RAYS = 12 };

/* Level rays climb a little, to clear steps too low to hold light back. */
#define LEVEL_SLOPE 0.06f

void dio_find_horizon(dio_horizon *h, const dio_tracer *tracer, vec3s origin, const dio_basis *basis,
                      uint64_t seed) {
    h->origin = origin;
    for (uint32_t i = 0; i < DIO_LEVEL_RAYS; i++) {
        vec2s around = dio_on_circle((uint32_t)(seed >> 32) + i * (UINT32_MAX / DIO_LEVEL_RAYS));
        h->directions[i] = glms_vec3_normalize(dio_from_basis(basis, around.x, around.y, LEVEL_SLOPE));
        if (!dio_trace_light(tracer, origin, h->directions[i], INFINITY, seed, &h->hits[i]))
            h->hits[i] = (dio_object_hit){0};
    }
}

bool dio_is_cut_off(const dio_surfel *surfel, vec3s offset, float margin) {
    for (int i = 0; i < surfel->wall_count; i++)
        if (glms_vec4_dot(surfel->walls[i], glms_vec4(offset, 1)) < margin)
            return true;
    return false;
}

/* `end` is measured from `origin`. The surfel's weight is whole again `ramp` from the wall. */
static void add_wall(dio_surfel *surfel, vec3s origin, vec3s end, vec3s normal, float ramp) {
    vec3s offset = glms_vec3_add(end, glms_vec3_sub(origin, surfel->position));
    surfel->walls[surfel->wall_count++] =
        glms_vec4_divs(glms_vec4(normal, -glms_vec3_dot(normal, offset)), ramp);
}

static vec3s end_of(const dio_horizon *h, int ray) {
    return glms_vec3_scale(h->directions[ray], h->hits[ray].distance);
}

static bool is_solid(const dio_object_hit *hit) {
    return hit->point.object && !dio_is_leafy(hit->point.object, hit->point.triangle);
}

/* A wall is wide, or is what two neighbouring rays agree on. A chair's leg or a leaf is not one. */
static bool is_wall(const dio_horizon *h, int ray, float radius) {
    vec3s normal = h->hits[ray].normal;
    for (int side = -1; side <= 1; side += 2) {
        int other = (ray + side + DIO_LEVEL_RAYS) % DIO_LEVEL_RAYS;
        if (is_solid(&h->hits[other]) && glms_vec3_dot(h->hits[other].normal, normal) > 0.8f &&
            fabsf(glms_vec3_dot(glms_vec3_sub(end_of(h, other), end_of(h, ray)), normal)) < 0.15f * radius)
            return true;
    }
    return dio_width_at(h->hits[ray].point) > radius;
}

float dio_cut_at_walls(dio_surfel *surfel, const dio_horizon *h, float radius) {
    for (;;) {
        int nearest = -1;
        for (int i = 0; i < DIO_LEVEL_RAYS; i++)
            if (is_solid(&h->hits[i]) &&
                h->hits[i].distance < (nearest < 0 ? 1.8f * radius : h->hits[nearest].distance) &&
                -glms_vec3_dot(end_of(h, i), h->hits[i].normal) < radius &&
                !dio_is_cut_off(surfel, end_of(h, i), 0.2f) && is_wall(h, i, radius))
                nearest = i;
        if (nearest < 0)
            return radius;
        if (surfel->wall_count == DIO_SURFEL_WALLS)
            return DIO_CLAMP(0.9f * h->hits[nearest].distance, 0.5f * radius, radius);
        add_wall(surfel, h->origin, end_of(h, nearest), h->hits[nearest].normal, 0.25f * radius);
    }
}

float dio_cut_at_sheets(dio_surfel *surfel, const dio_horizon *h, const dio_tracer *tracer, float radius,
                        float least_gap) {
    surfel->wall_count = 0;
    float kept = radius;
    for (uint32_t i = 0; i < ENCLOSING_RAYS; i++) {
        vec3s direction = dio_on_sphere(i, ENCLOSING_RAYS);
        dio_object_hit hit;
        if (!dio_trace_sheet(tracer, h->origin, direction, 1.3f * radius, 0.5f * radius, &hit))
            continue;
        vec3s end = glms_vec3_scale(direction, hit.distance);
        float gap = -glms_vec3_dot(end, hit.normal);
        if (gap < least_gap || gap > kept || dio_is_cut_off(surfel, end, 0.2f))
            continue;
        if (surfel->wall_count < DIO_SURFEL_WALLS)
            add_wall(surfel, h->origin, end, hit.normal, DIO_MIN(0.25f * radius, gap));
        else
            kept = DIO_MAX(gap, 0.5f * radius);
    }
    return dio_cut_at_walls(surfel, h, kept);
}

void dio_cut_at_ceiling(dio_surfel *surfel, const dio_tracer *tracer, vec3s origin, float thickness,
                        uint64_t seed) {
    dio_object_hit hit;
    if (!dio_trace_light(tracer, origin, surfel->normal, thickness, seed, &hit) ||
        glms_vec3_dot(hit.normal, surfel->normal) > -0.7f)
        return;
    if (surfel->wall_count < DIO_SURFEL_WALLS)
        add_wall(surfel, origin, glms_vec3_scale(surfel->normal, hit.distance), hit.normal,
                 hit.distance + 0.02f * thickness);
    else
        surfel->thinness = 1 / DIO_MAX(hit.distance, 0.1f * thickness);
}
