/* place.h: readying the instances that a view has seen.
 *
 * Besides its matrices, an instance may need its pose worked out or fixed lights baked into it.
 * Both are kept until its stamp changes. Those instances, and any that several runs share, are placed
 * early, in a phase of their own. The rest are placed by the worker that is about to bin them, which
 * saves moving them from one core's cache to another's. */
#pragma once
#include "render/frame/pass.h"

typedef struct dio_instance_caches {
    DIO_ARRAY(struct dio_instance_cache *) by_instance;
    DIO_ARRAY(dio_view_light) fixed_lights; /* in world space */
    uint64_t fixed_lights_hash;
} dio_instance_caches;

/* Call once a frame, before any pass. */
void dio_instance_caches_update(dio_instance_caches *caches, const dio_frame *frame);
void dio_instance_caches_free(dio_instance_caches *caches);

/* Turns the pass's `seen` into placements and runs, and readies their textures. Quick, and serial. */
void dio_list_placements(dio_pass *pass, dio_instance_caches *caches);
/* Fills in one of them. Workers may do different ones at once. */
void dio_place_instance(dio_pass *pass, const dio_instance_caches *caches, size_t index);
/* Fills in those of a run that were not placed early. */
void dio_place_run(dio_pass *pass, const dio_instance_caches *caches, const dio_run *run);

/* For each of a map's cluster groups, a bit for each cluster that the eye might see; or NULL if any might. */
const uint16_t *dio_potentially_visible(const dio_instance *instance, vec3s eye);

/* Sets the matrices, eye and flags from the placement's instance. */
void dio_place_in_view(dio_placement *placement, const dio_view *view);
