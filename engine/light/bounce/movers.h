/* movers.h: the light on moving objects, gathered afresh for each frame from the settled ones, and the
 * contact shadows of the minor ones. Main thread only. */
#pragma once
#include "light/bounce/anchors.h"
#include "light/bounce/solution.h"

/* All zero is empty. */
typedef struct dio_movers_light {
    DIO_ARRAY(dio_anchors) anchors; /* for each instance */
    DIO_ARRAY(int32_t) mover_of_instance;
    DIO_ARRAY(dio_lit_mover) movers;
    DIO_ARRAY(dio_surfel) surfels;
    DIO_ARRAY(dio_surfel_light) lights;
    DIO_ARRAY(dio_occluder) occluders;
    dio_hierarchy hierarchy;
    uint64_t key;
} dio_movers_light;

/* Fills in the movers' part of `light`. The solution must have followed the state. */
void dio_light_movers(dio_movers_light *all, const dio_solution *solution, const dio_light_state *state,
                      const dio_frame *frame, const dio_work *work, dio_bounced_light *light);
void dio_movers_light_free(dio_movers_light *all);
