/* triangle_tree.h: triangles laid out in a hierarchy's leaves, for rays. */
#pragma once
#include "base/simd/instruction_set.h"
#include "rays/hierarchy.h"

/* A leaf's triangles, by corner and by axis. Unused places are zero. */
typedef struct dio_triangle_leaf {
    float corners[3][3][DIO_BRANCHING];
} dio_triangle_leaf;

/* All zero is an empty tree. */
typedef struct dio_triangle_tree {
    dio_hierarchy hierarchy;
    dio_triangle_leaf *leaves;
} dio_triangle_tree;

/* Takes three corners for each triangle. */
void dio_triangle_tree_build(dio_triangle_tree *tree, const vec3s *corners, size_t count);
void dio_triangle_tree_free(dio_triangle_tree *tree);

typedef struct dio_ray_hit {
    float distance; /* in lengths of the ray's direction */
    uint32_t triangle;
    float u, v;   /* the shares of its second and third corners */
    vec3s normal; /* of its counter-clockwise side; not unit */
} dio_ray_hit;

typedef struct dio_ray_query {
    vec3s origin, direction;
    float near, far;  /* only hits strictly between count */
    bool any_will_do; /* ends at the first hit that is found, which need not be the nearest */
    /* Or NULL. Whether a hit counts. Hits are offered in no particular order. */
    bool (*accepts)(void *context, const dio_ray_hit *hit);
    void *context;
} dio_ray_query;

/* Triangles are hit from both sides, and no ray slips between two that share an edge. The hit is written
 * only if there is one, and is the same for every instruction set. */
bool dio_triangle_tree_cast(const dio_triangle_tree *tree, const dio_ray_query *query, dio_simd simd,
                            dio_ray_hit *hit);
