/* cuts.h: the settled surfels, as large moving objects part them. They were laid before a door was shut
 * across them, and would carry light under it. */
#pragma once
#include "light/bounce/cover/patches.h"

/* All zero while nothing large moves. */
typedef struct dio_cuts {
    dio_surfel *surfels;     /* copies, with more walls */
    uint32_t *hidden_points; /* a bit for each of a patch's that its first cannot see */
} dio_cuts;

/* In its spacings. A patch's points depend on nothing farther from the surfel. */
#define DIO_PATCH_REACH 1.2f

/* `moving` may be NULL. */
void dio_cuts_find(dio_cuts *cuts, const dio_surfel_cover *cover, const dio_patch *patches,
                   const dio_light_objects *moving, dio_simd simd, const dio_work *work);
/* A patch's points, with the first in the place of any that is hidden. They may be put in `room`. */
const vec3s *dio_open_points(const dio_cuts *cuts, const dio_patch *patches, size_t surfel,
                             vec3s room[DIO_PATCH_POINTS]);
void dio_cuts_free(dio_cuts *cuts);
