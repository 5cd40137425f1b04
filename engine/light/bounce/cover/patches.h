/* patches.h: the piece of surface that belongs to each surfel, as points from which its rays start. */
#pragma once
#include "light/bounce/cover/placement.h"

enum { DIO_PATCH_POINTS = 24 };

typedef struct dio_patch {
    vec3s points[DIO_PATCH_POINTS]; /* just above the surface; the first is the surfel's own place */
    int point_count;
    vec3s centroid;
    uint32_t object; /* among the settled, at the first point; or DIO_NO_ITEM */
} dio_patch;

/* One for each surfel, for the caller to free. */
dio_patch *dio_patches_of(const dio_surfel_cover *cover, const dio_tracer *tracer, const dio_work *work);

/* Sets each patch's mean albedo, and what it emits unless it is part of a lamp. */
void dio_colour_patches(const dio_surfel_cover *cover, const dio_patch *patches, const dio_tracer *tracer,
                        dio_rgb *albedos, dio_rgb *emissions, const dio_work *work);
