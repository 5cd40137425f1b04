/* search.h: the leaves of a hierarchy that a moving box meets, the nearer ones first.
 *
 *     dio_search search;
 *     dio_search_begin(&search, hierarchy, dio_beam_of(from, path, reach));
 *     for (int32_t leaf; (leaf = dio_search_next(&search, limit)) >= 0;) ... */
#pragma once
#include "rays/hierarchy.h"

/* A box's path, in the form that makes testing it against other boxes cheap. */
typedef struct dio_beam {
    vec3s ahead, behind; /* the corners that lead and trail, at the start */
    vec3s slowness;      /* 1 / path */
} dio_beam;

dio_beam dio_beam_of(vec3s from, vec3s path, vec3s reach);
/* One that stays where the box is. Search it with a limit of 1. */
dio_beam dio_beam_at(dio_box box);

/* How far along its path the beam first meets the box, or INFINITY if not within `limit`. */
static inline float dio_beam_meets(const dio_beam *beam, const dio_box *box, float limit) {
    float enter = 0, leave = limit;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float slowness = beam->slowness.raw[axis], least = box->min.raw[axis], most = box->max.raw[axis];
        float first = ((slowness < 0 ? most : least) - beam->ahead.raw[axis]) * slowness;
        float last = ((slowness < 0 ? least : most) - beam->behind.raw[axis]) * slowness;
        enter = DIO_MAX(enter, first);
        leave = DIO_MIN(leave, last);
    }
    return enter <= leave * 1.000001f ? enter : INFINITY;
}

/* A child that a search has yet to enter. */
typedef struct dio_waiting_child {
    int32_t child;
    float enter;
} dio_waiting_child;

typedef struct dio_search {
    const dio_branch *branches;
    dio_beam beam;
    int depth;
    dio_waiting_child stack[DIO_HIERARCHY_STACK];
} dio_search;

/* The hierarchy may be NULL. */
static inline void dio_search_begin(dio_search *search, const dio_hierarchy *hierarchy, dio_beam beam) {
    search->beam = beam;
    search->depth = hierarchy && hierarchy->count > 0;
    search->branches = search->depth ? hierarchy->branches.items : NULL;
    search->stack[0] = (dio_waiting_child){0, 0};
}

/* Negative when there are no more. The limit must be finite, and may shrink from call to call. */
int32_t dio_search_next(dio_search *search, float limit);
