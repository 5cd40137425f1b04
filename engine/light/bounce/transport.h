/* transport.h: carrying light along the links, from surfel to surfel, until it has all been absorbed. */
#pragma once
#include "light/bounce/links.h"

typedef struct dio_transport {
    size_t count; /* of the surfels */
    const dio_rgb *albedos;
    const dio_links *quick; /* one ray a cell, which is enough for light that has already been spread about */
    const dio_work *work;
} dio_transport;

/* Adds to a table of radiance all that the surfels go on to reflect, once `first` has fallen on them. */
void dio_add_bounces(const dio_transport *transport, const dio_rgb *first, dio_rgb *radiance);
/* The irradiance that the quick links give from a table of radiance. */
void dio_gather_quickly(const dio_transport *transport, const dio_rgb *radiance, dio_rgb *irradiance);
