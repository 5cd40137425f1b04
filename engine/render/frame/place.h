/* place.h: readying the instances that a view has seen.
 *
 * Besides its matrices, an instance may need its pose worked out or fixed lights baked into it.
 * Both are kept until its stamp changes. Those instances, and any that several runs share, are placed
 * early, in a phase of their own. The rest are placed by the worker that is about to bin them, which
 * saves moving them from one core's cache to another's. */
#pragma once
#include "render/frame/pass.h"

typedef struct dio_keepsakes {
    DIO_ARRAY(struct dio_keepsake *) by_instance;
    DIO_ARRAY(dio_view_light) fixed_lights; /* in world space */
    uint64_t fixed_lights_hash;
} dio_keepsakes;

/* Call once a frame, before any pass. */
void dio_keepsakes_update(dio_keepsakes *keepsakes, const dio_frame *frame);
void dio_keepsakes_free(dio_keepsakes *keepsakes);

/* Turns the pass's `seen` into placements and runs, and readies their textures. Quick, and serial. */
void dio_list_placements(dio_pass *pass, dio_keepsakes *keepsakes);
/* Fills in one of them. Workers may do different ones at once. */
void dio_place(dio_pass *pass, const dio_keepsakes *keepsakes, size_t index);
/* Fills in those of a run that were not placed early. */
void dio_place_run(dio_pass *pass, const dio_keepsakes *keepsakes, const dio_run *run);

/* Sets the matrices, eye and flags from the placement's instance. */
void dio_place_in_view(dio_placement *placement, const dio_view *view);
