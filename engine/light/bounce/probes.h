/* probes.h: the pictures that reflections are taken from. Each texel keeps what its ray ended on, so new
 * light costs no rays here either. */
#pragma once
#include "light/bounce/probe_sites.h"

typedef struct dio_probe_texel {
    /* Of a surfel's irradiance or an anchor's radiance; or, for DIO_TARGET_DARK, all its light. */
    vec3s factor;
    uint32_t target : 31; /* 0 for the sky */
    uint32_t met_a_mover : 1;
} dio_probe_texel;

/* All zero is empty. */
typedef struct dio_probes {
    dio_probe_sites sites;
    dio_probe_texel *seen;
    dio_rgb *texels;
    DIO_ARRAY(dio_room_probe) pictures;
} dio_probes;

/* Casts the rays: all of them, or those that a change within the boxes may concern. */
void dio_probes_trace(dio_probes *probes, const dio_link_world *world, const dio_boxes *changed,
                      const dio_work *work);
/* Takes all the irradiance on each surfel, and the radiance of each link's target. */
void dio_probes_paint(dio_probes *probes, const dio_rgb *irradiances, const dio_rgb *radiance,
                      const dio_work *work);
/* Sets each light's openness, from how much less it gets than its probe or the sky would give. */
void dio_set_openness(const dio_probes *probes, const dio_illumination *lighting, const dio_surfel *surfels,
                      dio_surfel_light *lights, size_t count, const dio_work *work);
void dio_probes_free(dio_probes *probes);
