/* shadows.h: drawing each light's shadow maps, and keeping them until something in them changes.
 *
 * A map is an ordinary pass that keeps only depth. Even then, a tile of it is drawn again only if
 * the clusters in that tile have changed. */
#pragma once
#include "render/frame/pass.h"
#include "render/shadow/shadow_plan.h"

typedef struct dio_shadows {
    DIO_ARRAY(struct dio_light_maps *) by_light; /* counting only those that cast */
    dio_casters casters;
} dio_shadows;

/* Draws the pass, whose view, instances and map have been set. */
typedef void dio_map_drawer(void *context);

/* Sets the `shadow` of each of `lights` that casts one into the camera's view. Uses the pass for
 * each map that is out of date. */
void dio_shadows_update(dio_shadows *shadows, dio_pass *pass, const dio_camera *camera, const dio_view *view,
                        dio_view_light *lights, dio_map_drawer *draw, void *context);
void dio_shadows_free(dio_shadows *shadows);
