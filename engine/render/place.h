/* place.h: readying the instances that a view has seen.
 *
 * Besides its matrices, an instance may need its pose worked out or fixed lights baked into it.
 * Both are kept until its stamp changes. */
#pragma once
#include "render/pass.h"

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

/* Sets the matrices, eye and flags from the placement's instance. */
void dio_place_in_view(dio_placement *placement, const dio_view *view);
