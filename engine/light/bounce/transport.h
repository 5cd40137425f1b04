/* transport.h: carrying light along the links, from surfel to surfel, until it has all been absorbed. */
#pragma once
#include "light/bounce/major_movers.h"

typedef struct dio_transport {
    size_t count; /* of the surfels */
    const dio_rgb *albedos;
    const dio_links *quick; /* one ray a cell, which is enough for light that has already been spread about */
    const dio_major_movers *majors;
    const dio_work *work;
} dio_transport;

/* Adds to a table of radiance all that the surfels and anchors go on to reflect. `first` is what the table
 * itself throws on the surfels. */
void dio_add_bounces(const dio_transport *transport, const dio_rgb *first, dio_rgb *radiance);
/* The irradiance that the quick links give from a table of radiance. */
void dio_gather_quickly(const dio_transport *transport, const dio_rgb *radiance, dio_rgb *irradiance);
