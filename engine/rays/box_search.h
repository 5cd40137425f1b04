/* box_search.h: the leaves of a hierarchy that a moving box meets, the nearer ones first.
 *
 *     dio_box_search search;
 *     dio_box_search_begin(&search, bvh, dio_beam_of(from, path, reach));
 *     for (const dio_bvh_node *leaf; (leaf = dio_box_search_next(&search, limit));) ... */
#pragma once
#include "rays/bvh.h"

/* A box's path, in the form that makes testing it against other boxes cheap. */
typedef struct dio_beam {
    vec3s low, high; /* the box's corners at the start */
    vec3s slowness;  /* 1 / path */
} dio_beam;

static inline dio_beam dio_beam_of(vec3s from, vec3s path, vec3s reach) {
    /* A little more than was asked for, so that rounding loses nothing that only just touches. */
    reach = glms_vec3_adds(reach, 1e-6f * glms_vec3_max(glms_vec3_abs(from)) + 1e-20f);
    dio_beam beam = {glms_vec3_sub(from, reach), glms_vec3_add(from, reach), {{0}}};
    for (int axis = 0; axis < 3; axis++)
        beam.slowness.raw[axis] = fabsf(path.raw[axis]) > 1e-30f ? 1 / path.raw[axis] : 1e30f;
    return beam;
}

/* How far along its path the beam first meets the box, or INFINITY if not within `limit`. */
static inline float dio_beam_meets(const dio_beam *beam, const dio_box *box, float limit) {
    float enter = 0, leave = limit;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float a = (box->min.raw[axis] - beam->high.raw[axis]) * beam->slowness.raw[axis];
        float b = (box->max.raw[axis] - beam->low.raw[axis]) * beam->slowness.raw[axis];
        float first = DIO_MIN(a, b), last = DIO_MAX(b, a);
        enter = DIO_MAX(enter, first);
        leave = DIO_MIN(leave, last);
    }
    return enter <= leave * 1.000001f ? enter : INFINITY;
}

typedef struct dio_box_search {
    const dio_bvh_node *nodes;
    dio_beam beam;
    int depth;
    struct {
        uint32_t node;
        float enter;
    } stack[DIO_BVH_DEPTH + 1];
} dio_box_search;

static inline void dio_box_search_begin(dio_box_search *search, const dio_bvh *bvh, dio_beam beam) {
    search->beam = beam;
    search->depth = bvh && bvh->nodes.count > 0;
    search->nodes = search->depth ? bvh->nodes.items : NULL;
    search->stack[0].node = 0;
    search->stack[0].enter = 0;
}

/* NULL when there are no more. The limit must be finite, and may shrink from call to call. */
static inline const dio_bvh_node *dio_box_search_next(dio_box_search *search, float limit) {
    while (search->depth > 0) {
        search->depth--;
        float enter = search->stack[search->depth].enter;
        const dio_bvh_node *node = search->nodes + search->stack[search->depth].node;
        while (enter <= limit * 1.000001f) {
            if (node->count > 0)
                return node;
            for (const dio_bvh_node *child = search->nodes + node->first;
                 child < search->nodes + node->first + 2; child++)
                if (child->count == 0) /* a large hierarchy is far bigger than the cache */
                    __builtin_prefetch(search->nodes + child->first);
            float left = dio_beam_meets(&search->beam, &search->nodes[node->first].box, limit);
            float right = dio_beam_meets(&search->beam, &search->nodes[node->first + 1].box, limit);
            bool right_first = right < left;
            search->stack[search->depth].node = node->first + !right_first;
            search->stack[search->depth].enter = DIO_MAX(right, left);
            search->depth += DIO_MAX(right, left) < INFINITY;
            enter = DIO_MIN(right, left);
            node = search->nodes + node->first + right_first;
        }
    }
    return NULL;
}
