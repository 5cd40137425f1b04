/* Walking a hierarchy with one ray or beam, and a branch's children or a leaf's triangles in the lanes. */
#define AT_MOST_EIGHT_LANES
#include "base/simd/simd.h"
#include "rays/kernels/ray_kernels.h"

/* The share of its size by which a triangle is widened, so that rounding opens no crack beside it. */
#define EDGE_MARGIN 2e-6f

typedef struct beam_lanes {
    vfloat ahead[3], behind[3], slowness[3];
    size_t first_rows[3]; /* of the bounds that are met first, as offsets in floats */
} beam_lanes;

INLINE beam_lanes spread(const float ahead[3], const float behind[3], const float slowness[3]) {
    beam_lanes beam;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        beam.ahead[axis] = splat(ahead[axis]);
        beam.behind[axis] = splat(behind[axis]);
        beam.slowness[axis] = splat(slowness[axis]);
        beam.first_rows[axis] = (size_t)(2 * axis + (slowness[axis] < 0)) * DIO_BRANCHING;
    }
    return beam;
}

/* Returns a bit for each child that the beam meets, and where it enters each. */
INLINE unsigned meet_children(const dio_branch *branch, const beam_lanes *beam, vfloat near, vfloat far,
                              float enters[DIO_BRANCHING]) {
    unsigned missed = 0;
#pragma GCC unroll 2
    for (int first = 0; first < DIO_BRANCHING; first += LANES) {
        const float *rows = (const float *)branch->bounds + first;
        vfloat in[3], out[3];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            size_t row = beam->first_rows[axis];
            in[axis] = (load(rows + row) - beam->ahead[axis]) * beam->slowness[axis];
            out[axis] = (load(rows + (row ^ DIO_BRANCHING)) - beam->behind[axis]) * beam->slowness[axis];
        }
        vfloat enter = max(max(in[0], in[1]), max(in[2], near));
        vfloat leave = min(min(out[0], out[1]), min(out[2], far));
        store(enters + first, enter);
        missed |= mask_bits(less(leave * 1.000001f, enter)) << first;
    }
    return missed ^ ((1u << DIO_BRANCHING) - 1);
}

/* Goes down from the nearest waiting child until it comes to a leaf. */
INLINE int32_t descend(const dio_branch *branches, const beam_lanes *beam, float near, float far,
                       dio_waiting_child *stack, int *depth) {
    int top = *depth;
    while (top > 0) {
        dio_waiting_child next = stack[--top];
        if (next.enter > far * 1.000001f)
            continue;
        for (int32_t child = next.child;;) {
            if (child < 0) {
                *depth = top;
                return ~child;
            }
            float enters[DIO_BRANCHING];
            const dio_branch *branch = &branches[child];
            unsigned met = meet_children(branch, beam, splat(near), splat(far), enters);
            if (!met)
                break;
            int lane = __builtin_ctz(met), bottom = top;
            child = branch->children[lane];
            if (!(met &= met - 1))
                continue;
            stack[top++] = (dio_waiting_child){child, enters[lane]};
            EACH_BIT (other, met) {
                int place = top++;
                for (; place > bottom && stack[place - 1].enter < enters[other]; place--)
                    stack[place] = stack[place - 1];
                stack[place] = (dio_waiting_child){branch->children[other], enters[other]};
            }
            child = stack[--top].child;
        }
    }
    *depth = 0;
    return -1;
}

static int32_t next_leaf(dio_search *search, float limit) {
    beam_lanes beam = spread(search->beam.ahead.raw, search->beam.behind.raw, search->beam.slowness.raw);
    return descend(search->branches, &beam, 0, limit, search->stack, &search->depth);
}

typedef struct crossings {
    float distances[DIO_BRANCHING], us[DIO_BRANCHING], vs[DIO_BRANCHING], sizes[DIO_BRANCHING];
} crossings;

INLINE void cross(const vfloat a[3], const vfloat b[3], vfloat product[3]) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

INLINE vfloat dot(const vfloat a[3], const vfloat b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Möller and Trumbore's test. Returns a bit for each triangle hit; `us` and `vs` are times `sizes`. */
INLINE unsigned cross_triangles(const dio_triangle_leaf *leaf, const vfloat origin[3],
                                const vfloat direction[3], float near, float far, crossings *found) {
    unsigned crossed = 0;
#pragma GCC unroll 2
    for (int first = 0; first < DIO_BRANCHING; first += LANES) {
        vfloat a[3], b[3], from[3], p[3], q[3];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            a[axis] = load(leaf->edges[0][axis] + first);
            b[axis] = load(leaf->edges[1][axis] + first);
            from[axis] = origin[axis] - load(leaf->corner[axis] + first);
        }
        cross(direction, b, p);
        cross(from, a, q);
        vfloat determinant = dot(a, p), size = absolute(determinant);
        vint sign = (vint)determinant & INT32_MIN;
        vfloat u = (vfloat)((vint)dot(from, p) ^ sign), v = (vfloat)((vint)dot(direction, q) ^ sign);
        vmask is_inside = less(size * -EDGE_MARGIN, min(min(u, v), size - u - v));
        if (!any(is_inside))
            continue;
        vfloat distance = dot(b, q) / determinant;
        store(found->distances + first, distance);
        store(found->us + first, u);
        store(found->vs + first, v);
        store(found->sizes + first, size);
        crossed |= mask_bits(is_inside & less(splat(near), distance) & less(distance, splat(far))) << first;
    }
    return crossed;
}

INLINE dio_ray_hit hit_from(const dio_triangle_tree *tree, int32_t number, unsigned lane,
                            const crossings *found) {
    const float(*edges)[3][DIO_BRANCHING] = tree->leaves[number].edges;
    float scale = 1 / found->sizes[lane];
    dio_ray_hit hit = {found->distances[lane],
                       tree->hierarchy.items.items[number * DIO_BRANCHING + lane],
                       found->us[lane] * scale,
                       found->vs[lane] * scale,
                       {{0}}};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        hit.normal.raw[axis] =
            edges[0][next][lane] * edges[1][last][lane] - edges[0][last][lane] * edges[1][next][lane];
    }
    return hit;
}

static bool cast(const dio_triangle_tree *tree, const dio_ray_query *query, dio_ray_hit *hit) {
    float slowness[3], far = query->far;
    vfloat direction[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float along = query->direction.raw[axis];
        slowness[axis] = fabsf(along) > 1e-30f ? 1 / along : 1e30f;
        direction[axis] = splat(along);
    }
    beam_lanes beam = spread(query->origin.raw, query->origin.raw, slowness);
    dio_waiting_child stack[DIO_HIERARCHY_STACK];
    stack[0] = (dio_waiting_child){0, 0};
    bool has_hit = false;
    for (int32_t leaf, depth = 1;
         (leaf = descend(tree->hierarchy.branches.items, &beam, query->near, far, stack, &depth)) >= 0;) {
        crossings found;
        EACH_BIT (lane,
                  cross_triangles(&tree->leaves[leaf], beam.ahead, direction, query->near, far, &found)) {
            if (!(found.distances[lane] < far))
                continue;
            dio_ray_hit offered = hit_from(tree, leaf, lane, &found);
            if (query->accepts && !query->accepts(query->context, &offered))
                continue;
            *hit = offered;
            if (query->any_will_do)
                return true;
            has_hit = true;
            far = offered.distance;
        }
    }
    return has_hit;
}

const dio_ray_kernels DIO_KERNEL_TABLE(ray_kernels) = {next_leaf, cast};
