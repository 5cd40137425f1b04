/* bounce.h: a scene's bounced light, for any frame of it.
 *
 * The light is solved once, for a snapshot (bounce/snapshot.h), and then follows how each frame differs from
 * that. So it depends on the snapshot and the frame alone. docs/architecture.md has the method. Main thread
 * only. */
#pragma once
#include "light/bounce/snapshot.h"

/* Somewhere to keep solutions from one run to the next. Either function may be NULL. */
typedef struct dio_solution_store {
    /* Returns bytes for the caller to free, or NULL. */
    void *(*load)(void *context, uint64_t key, size_t *size);
    void (*save)(void *context, uint64_t key, const void *bytes, size_t size);
    void *context;
} dio_solution_store;

typedef struct dio_bounce_options {
    dio_pool *pool; /* or NULL */
    dio_simd simd;
    /* For a window: gives a rough solution at once, and refines it on threads of its own. */
    bool is_live;
    dio_solve_progress progress; /* unless it is live */
    dio_solution_store store;
} dio_bounce_options;

typedef struct dio_bounce dio_bounce;

dio_bounce *dio_bounce_create(dio_bounce_options options);
/* Accepts NULL. */
void dio_bounce_destroy(dio_bounce *bounce);

/* The snapshot is of the frame's scene, at this time or before. The result lasts until the next call, and is
 * NULL while a live one has nothing yet. */
const dio_bounced_light *dio_bounce_light(dio_bounce *bounce, dio_snapshot *snapshot, const dio_frame *frame);

/* The snapshot's final solution as a store would keep it, for the caller to free. */
void *dio_bounce_write(dio_bounce *bounce, dio_snapshot *snapshot, uint64_t *key, size_t *size);

/* Whether the last light was rough, and the same frame would now get a better one. */
bool dio_bounce_can_improve(const dio_bounce *bounce);
