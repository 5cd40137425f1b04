/* tracer.h: rays among objects. Any number of threads may cast them at once. Directions are unit. */
#pragma once
#include "light/bounce/geometry/objects.h"
#include "light/bounce/geometry/sampling.h"

typedef struct dio_tracer {
    const dio_light_objects *settled;
    /* Or NULL if nothing has changed. For each settled object, how it is coloured now, or NULL if it has
     * gone.
     */
    const dio_light_object *const *present;
    const dio_light_objects *moving; /* or NULL */
    const dio_light_object *ignored; /* or NULL */
    bool meets_minor;
    dio_simd simd;
} dio_tracer;

/* NULL if it has gone. */
static inline const dio_light_object *dio_settled_object(const dio_tracer *tracer, size_t number) {
    return tracer->present ? tracer->present[number] : &tracer->settled->list.items[number];
}

static inline dio_tracer dio_without_movers(const dio_tracer *tracer) {
    dio_tracer settled = *tracer;
    settled.moving = NULL;
    return settled;
}

typedef struct dio_object_hit {
    dio_object_point point;
    float distance;
    vec3s normal;   /* unit, on the ray's side */
    bool is_buried; /* the ray was inside a closed shell */
    bool is_moving;
    bool is_back; /* its corners run clockwise */
} dio_object_hit;

/* The first surface that can be seen, whatever light it lets through. */
bool dio_trace_surface(const dio_tracer *tracer, vec3s origin, vec3s direction, float far,
                       dio_object_hit *hit);

/* The first of any kind, buried too. */
bool dio_trace_anything(const dio_tracer *tracer, vec3s origin, vec3s direction, dio_object_hit *hit);

/* The first triangle, buried too, that is wider than `least_width`. */
bool dio_trace_sheet(const dio_tracer *tracer, vec3s origin, vec3s direction, float far, float least_width,
                     dio_object_hit *hit);

/* The first surface that stops light, or is glass. Whether one that is partly clear does depends on the seed.
 */
bool dio_trace_light(const dio_tracer *tracer, vec3s origin, vec3s direction, float far, uint64_t seed,
                     dio_object_hit *hit);
/* What glass lets through at a hit. */
dio_rgb dio_glass_tint(dio_object_point point);

/* The share of light that gets from the far end to the origin. With `ends_at_lamp`, an emissive object around
 * that end lets it all out. */
dio_rgb dio_trace_shadow(const dio_tracer *tracer, vec3s origin, vec3s direction, float far,
                         bool ends_at_lamp);

/* Whether any light gets along that share of the offset. */
bool dio_is_in_sight(const dio_tracer *tracer, vec3s origin, vec3s offset, float share);

/* Marks as hollow each object that has the point inside a closed shell, but for `except`. */
void dio_mark_hollow_around(dio_light_objects *objects, vec3s point, const dio_light_object *except);
