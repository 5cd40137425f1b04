/* neighbours.h: the surfels around each, on the same surface and the same side of every wall, and the
 * smoothing that they allow. */
#pragma once
#include "light/bounce/links.h"

enum { DIO_MOST_NEIGHBOURS = 11 };

typedef struct dio_neighbour {
    uint32_t surfel;
    /* Its weights in the neighbourhood's mean; in the plane that fits their values, where the surfel's own
     * patch is; and in that plane's slope along the surfel's basis. */
    float in_mean, in_fit;
    vec2s in_slope;
} dio_neighbour;

typedef struct dio_neighbourhood {
    int count;
    dio_neighbour members[DIO_MOST_NEIGHBOURS + 1]; /* the first is the surfel itself */
} dio_neighbourhood;

/* One for each surfel, for the caller to free. `discs` is a hierarchy over the surfels. */
dio_neighbourhood *dio_neighbourhoods_of(const dio_surfel_cover *cover, const dio_patch *patches,
                                         const dio_hierarchy *discs, const dio_work *work);

/* Smooths what was gathered as far as its noise calls for, and sets each light's irradiance, gradient and
 * tilt. Their exposures must be set already. `cut` is NULL, or has the surfels with more walls. */
void dio_denoise(const dio_surfel_cover *cover, const dio_surfel *cut, const dio_patch *patches,
                 const dio_neighbourhood *neighbourhoods, const dio_gathered *gathered,
                 dio_surfel_light *lights, const dio_work *work);

/* What was gathered, as it is. */
dio_surfel_light dio_light_gathered(const dio_gathered *gathered, float exposure);
