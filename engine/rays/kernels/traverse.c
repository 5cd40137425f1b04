/* Walking a hierarchy with one ray or beam, and a branch's children or a leaf's triangles in the lanes. */
#define AT_MOST_EIGHT_LANES
#include "base/simd/simd.h"
#include "rays/kernels/ray_kernels.h"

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
    float errors[DIO_BRANCHING]; /* that rounding may have left in the distances */
} crossings;

/* Takes the ray to the third axis: the one that it runs most along. */
typedef struct shear {
    size_t axes[3];
    vfloat origin[3], slopes[2], slowness;
} shear;

INLINE shear shear_for(const dio_ray_query *query, const float slowness[3]) {
    const float *direction = query->direction.raw;
    size_t most = fabsf(direction[1]) > fabsf(direction[0]);
    most = fabsf(direction[2]) > fabsf(direction[most]) ? 2 : most;
    shear s = {.axes = {most == 2 ? 0 : most + 1, most ? most - 1 : 2, most},
               .slowness = splat(slowness[most])};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        s.origin[i] = splat(query->origin.raw[s.axes[i]]);
    s.slopes[0] = splat(direction[s.axes[0]] * slowness[most]);
    s.slopes[1] = splat(direction[s.axes[1]] * slowness[most]);
    return s;
}

/* The test of Woop, Benthin and Wald (2013): two triangles get exactly opposite values for the edge that they
 * share. Returns a bit for each triangle that may be hit; `us` and `vs` are times `sizes`. */
INLINE unsigned cross_triangles(const dio_triangle_leaf *leaf, const shear *s, float near, float far,
                                crossings *found) {
    unsigned crossed = 0;
#pragma GCC unroll 2
    for (int first = 0; first < DIO_BRANCHING; first += LANES) {
        vfloat x[3], y[3], z[3];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            z[k] = load(leaf->corners[k][s->axes[2]] + first) - s->origin[2];
            x[k] = load(leaf->corners[k][s->axes[0]] + first) - s->origin[0] - s->slopes[0] * z[k];
            y[k] = load(leaf->corners[k][s->axes[1]] + first) - s->origin[1] - s->slopes[1] * z[k];
        }
        vfloat w = x[1] * y[2] - y[1] * x[2], u = x[2] * y[0] - y[2] * x[0], v = x[0] * y[1] - y[0] * x[1];
        vmask is_inside = less(min(min(u, v), w), splat(0)) ^ less(splat(0), max(max(u, v), w));
        if (!any(is_inside))
            continue;
        vfloat size = w + u + v, distance = (w * z[0] + u * z[1] + v * z[2]) * s->slowness / size;
        vfloat error = (absolute(z[0]) + absolute(z[1]) + absolute(z[2])) * absolute(s->slowness) * 4e-6f;
        store(found->distances + first, distance);
        store(found->errors + first, error);
        store(found->us + first, u);
        store(found->vs + first, v);
        store(found->sizes + first, size);
        vmask is_in_range = less(splat(near), distance + error) & less(distance - error, splat(far));
        crossed |= mask_bits(is_inside & is_in_range) << first;
    }
    return crossed;
}

/* In doubles, or a ray that leaves a ground which runs to the horizon would often meet it again. */
static float distance_to_plane(const dio_triangle_leaf *leaf, unsigned lane, const dio_ray_query *query) {
    double a[3], b[3], height = 0, descent = 0;
    for (int axis = 0; axis < 3; axis++) {
        a[axis] = (double)leaf->corners[1][axis][lane] - leaf->corners[0][axis][lane];
        b[axis] = (double)leaf->corners[2][axis][lane] - leaf->corners[0][axis][lane];
    }
    for (int axis = 0; axis < 3; axis++) {
        double normal = a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
        height += normal * ((double)leaf->corners[0][axis][lane] - query->origin.raw[axis]);
        descent += normal * query->direction.raw[axis];
    }
    return (float)(height / descent);
}

INLINE dio_ray_hit hit_from(const dio_triangle_tree *tree, int32_t number, unsigned lane,
                            const crossings *found) {
    const float(*corners)[3][DIO_BRANCHING] = tree->leaves[number].corners;
    float scale = 1 / found->sizes[lane], a[3], b[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        a[axis] = corners[1][axis][lane] - corners[0][axis][lane];
        b[axis] = corners[2][axis][lane] - corners[0][axis][lane];
    }
    return (dio_ray_hit){
        found->distances[lane], tree->hierarchy.items.items[number * DIO_BRANCHING + lane],
        found->us[lane] * scale, found->vs[lane] * scale,
        dio_vec3(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])};
}

static bool cast(const dio_triangle_tree *tree, const dio_ray_query *query, dio_ray_hit *hit) {
    float slowness[3], far = query->far;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float along = query->direction.raw[axis];
        slowness[axis] = fabsf(along) > 1e-30f ? 1 / along : 1e30f;
    }
    beam_lanes beam = spread(query->origin.raw, query->origin.raw, slowness);
    const shear sheared = shear_for(query, slowness);
    dio_waiting_child stack[DIO_HIERARCHY_STACK];
    stack[0] = (dio_waiting_child){0, 0};
    bool has_hit = false;
    for (int32_t leaf, depth = 1;
         (leaf = descend(tree->hierarchy.branches.items, &beam, query->near, far, stack, &depth)) >= 0;) {
        crossings found;
        EACH_BIT (lane, cross_triangles(&tree->leaves[leaf], &sheared, query->near, far, &found)) {
            if (found.errors[lane] > 0.01f * found.distances[lane])
                found.distances[lane] = distance_to_plane(&tree->leaves[leaf], lane, query);
            if (!(query->near < found.distances[lane] && found.distances[lane] < far))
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
