/* bvh.h: a hierarchy of bounding boxes over numbered items: instances, triangles or brushes.
 *
 * The same boxes always give the same tree. All zero is an empty tree. */
#pragma once
#include "base/array.h"
#include "base/math.h"

/* No path from the root is longer, so a walk can use a fixed stack. */
enum { DIO_BVH_DEPTH = 64 };

typedef struct dio_bvh_node {
    dio_box box;
    uint32_t first; /* a leaf's place in `items`, or the first of a branch's two adjacent children */
    uint32_t count; /* items in a leaf; 0 in a branch */
} dio_bvh_node;

typedef struct dio_bvh {
    DIO_ARRAY(dio_bvh_node) nodes; /* the root comes first, and children after their parent */
    DIO_ARRAY(uint32_t) items;     /* indices of the boxes given, which the owner may renumber */
} dio_bvh;

/* Replaces the tree, reusing its memory, in O(n log n). Empty boxes are left out. */
void dio_bvh_build(dio_bvh *bvh, const dio_box *boxes, size_t count);
void dio_bvh_free(dio_bvh *bvh);
