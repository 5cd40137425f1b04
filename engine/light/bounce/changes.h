/* changes.h: how a frame differs from a snapshot. Main thread only. */
#pragma once
#include "light/bounce/snapshot.h"

/* All zero is ready for use. */
typedef struct dio_changes {
    dio_shape_library *library;
    dio_illumination lighting;
    dio_light_objects moving; /* whatever is not where the snapshot has it, in the order of drawing */
    DIO_ARRAY(const dio_light_object *) present;
    DIO_ARRAY(dio_obstacle_change) obstacles;
    /* Of each instance, when it was last found to be just as in the snapshot. */
    DIO_ARRAY(uint64_t) unchanged_stamps;
} dio_changes;

/* `taken` is the snapshot of this frame's scene, and `solved` a built one of equal hash, perhaps the same.
 * The state lasts until the next call. */
dio_light_state dio_changes_find(dio_changes *changes, const dio_snapshot *taken, const dio_snapshot *solved,
                                 const dio_frame *frame, dio_simd simd);
/* Call when `taken` is another than last time. */
void dio_changes_forget(dio_changes *changes);
void dio_changes_free(dio_changes *changes);
