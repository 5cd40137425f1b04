/* importance.h: how many rays each cell of each surfel deserves.
 *
 * Nearly all the noise in a room comes from the few cells that hold a window or a patch of sun. One ray a
 * cell, pooled over a few dozen neighbours, is enough to find those. */
#pragma once
#include "light/bounce/cover/neighbours.h"

typedef struct dio_importance {
    float cells[DIO_CELLS]; /* the spread of the light in each, over the surfel's irradiance */
} dio_importance;

/* Raises each surfel's importance to `weight` times what one ray a cell shows of this light. */
void dio_importance_add(dio_importance *importance, const dio_surfel_cover *cover,
                        const dio_neighbourhood *neighbourhoods, const dio_links *quick,
                        const dio_rgb *radiance, float weight, const dio_work *work);

/* For the caller to free. They come to no more than `most_rays`, or else to the least that there can be. */
dio_ray_counts *dio_allot_rays(const dio_importance *importance, const dio_surfel_cover *cover, float effort,
                               size_t most_rays);
