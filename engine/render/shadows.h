/* shadows.h: choosing each light's shadow maps, and keeping them until something in them changes.
 *
 * A map is an ordinary pass that keeps only depth. Its view is a function of the frame alone, so
 * that a frame looks the same whichever frames were drawn before it. */
#pragma once
#include "render/pass.h"

typedef struct dio_shadows {
    DIO_ARRAY(struct dio_light_maps *) by_light; /* counting only those that cast */
    dio_sorter casters;
} dio_shadows;

/* Draws `pass`, whose view, instances and map have been set. */
typedef void dio_map_drawer(void *context);

/* Sets the `shadow` of each of `lights` that casts one into the camera's view. Uses the pass for
 * each map that is out of date. */
void dio_shadows_update(dio_shadows *shadows, dio_pass *pass, const dio_view *camera, dio_view_light *lights,
                        dio_map_drawer *draw, void *context);
void dio_shadows_free(dio_shadows *shadows);
