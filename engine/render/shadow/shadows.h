/* shadows.h: drawing each light's shadow maps, and keeping them until something in them changes.
 *
 * A map is an ordinary pass that keeps only depth and its slopes. Even then, a tile of it is drawn again only
 * if the clusters in that tile have changed. What a view's maps hold depends on the frame alone, so the
 * store may drop any that are idle. */
#pragma once
#include "render/frame/pass.h"
#include "render/shadow/shadow_plan.h"

typedef struct dio_shadows {
    DIO_ARRAY(struct dio_light_maps *) store;
    DIO_ARRAY(dio_shadow_need) needs; /* of the view in hand */
    dio_casters casters;
    uint64_t turn; /* counts views */
} dio_shadows;

/* Draws the pass, whose view, instances and map have been set. */
typedef void dio_map_drawer(void *context);

/* Call once a frame, before any view. */
void dio_shadows_begin_frame(dio_shadows *shadows, const dio_frame *frame);
/* Sets the `shadow` of each of `lights` that casts one into the view, and uses the pass for each map that is
 * out of date. The maps are fitted to `camera`. Views that give the same `camera_number` share them. */
void dio_shadows_update(dio_shadows *shadows, dio_pass *pass, const dio_camera *camera, size_t camera_number,
                        const dio_view *view, dio_view_light *lights, dio_map_drawer *draw, void *context);
void dio_shadows_free(dio_shadows *shadows);
