/* major_movers.h: the few moving objects that are large enough to light a room, as a sunlit door does. Rays
 * end on their anchors as they would on surfels. */
#pragma once
#include "light/bounce/cuts.h"
#include "light/bounce/sources.h"

enum { DIO_ANCHOR_RAYS_IN_A_CELL = 3, DIO_ANCHOR_RAYS = DIO_ANCHOR_RAYS_IN_A_CELL * DIO_CELLS };

typedef struct dio_major_mover {
    uint64_t form_hash;
    dio_anchors anchors;
    vec3s points[DIO_MOST_ANCHORS], normals[DIO_MOST_ANCHORS]; /* just above the surface */
    float rows[6][DIO_MOST_ANCHORS];                           /* the same, to search in vectors */
    dio_rgb albedos[DIO_MOST_ANCHORS], emissions[DIO_MOST_ANCHORS];
    dio_link links[DIO_MOST_ANCHORS][DIO_ANCHOR_RAYS];
} dio_major_mover;

/* All zero is empty. Anchors are numbered from DIO_TARGET_ANCHORS, with DIO_MOST_ANCHORS to each mover. */
typedef struct dio_major_movers {
    dio_major_mover *list;
    size_t count;
    dio_cuts cuts;
} dio_major_movers;

/* Places the anchors, casts their rays and finds the cuts. They must be the world's own. */
void dio_major_movers_place(dio_major_movers *majors, const dio_link_world *world, const dio_work *work);
/* Sets the anchors' radiance to what they emit, and reflect of the sources last shone. */
void dio_major_movers_shine(const dio_link_world *world, const dio_sources *sources,
                            const dio_illumination *lighting, dio_rgb *radiance, const dio_work *work);
/* The target for a point just short of a hit; DIO_NO_ITEM if no anchor can stand for it. */
uint32_t dio_anchor_under(const dio_link_world *world, const dio_object_hit *hit, vec3s point);
void dio_major_movers_free(dio_major_movers *majors);
