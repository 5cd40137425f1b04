/* sources.h: the light that comes to each patch straight from the lights, and from objects that are lamps.
 *
 * What each source gives is kept apart from its colour, so that dimming or switching one casts no rays. */
#pragma once
#include "light/bounce/lamp.h"

typedef struct dio_lit_patch {
    vec3s irradiance;
    uint32_t surfel;
    vec3s tilt;
    uint32_t lit_points; /* by a sun: a bit for each of the patch's */
} dio_lit_patch;

typedef struct dio_light_source {
    uint64_t key;
    dio_lamp *lamp; /* NULL for a light */
    dio_box box;
    float near, reach; /* past the first, a patch is soon taken to be hidden; past the second, it is dark */
    DIO_ARRAY(dio_lit_patch) lit;
    bool is_on;
} dio_light_source;

/* All zero is empty. */
typedef DIO_ARRAY(dio_light_source) dio_sources;

typedef struct dio_direct_light {
    dio_rgb irradiance;
    dio_rgb from_sun; /* the part that the brightest distant light gives, and the points on which it falls */
    uint32_t lit_points;
} dio_direct_light;

/* Adds the irradiance of the lights, which a picture works out for itself, and that of the lamps, which it
 * does not. Since the last call, nothing that casts a shadow may have changed outside the boxes. */
void dio_sources_shine(dio_sources *sources, const dio_link_world *world, const dio_boxes *changed,
                       const dio_illumination *lighting, dio_direct_light *from_lights,
                       dio_gathered *from_lamps, const dio_work *work);
/* What the lamps last shone would give at a point. */
dio_gathered dio_lamps_at(const dio_sources *sources, const dio_tracer *tracer, const vec3s *point,
                          vec3s normal);
/* The irradiance from the lights, at a point that stands for so much area. */
dio_rgb dio_lights_at(const dio_illumination *lighting, const dio_tracer *tracer, const vec3s *point,
                      vec3s normal, float area);
void dio_sources_free(dio_sources *sources);
