/* hierarchy.h: a tree of bounding boxes over numbered items: instances, triangles, brushes or surfels.
 *
 * A node has eight children and a leaf eight items, so that one vector tests them all. The same boxes
 * always give the same tree. All zero is an empty tree. */
#pragma once
#include "base/array.h"
#include "base/math.h"

enum {
    DIO_BRANCHING = 8,
    DIO_HIERARCHY_DEPTH = 32,
    /* No walk has more children waiting than this. */
    DIO_HIERARCHY_STACK = DIO_BRANCHING * DIO_HIERARCHY_DEPTH,
};

/* Fills the unused places of a leaf. */
#define DIO_NO_ITEM UINT32_MAX

/* Unused children come last, and have empty boxes. */
typedef struct dio_branch {
    float bounds[3][2][DIO_BRANCHING]; /* along each axis, the least and the greatest */
    int32_t children[DIO_BRANCHING];   /* a branch's number, or the complement of a leaf's; 0 if unused */
} dio_branch;

typedef struct dio_hierarchy {
    DIO_ARRAY(dio_branch) branches; /* the root comes first, and children after their parent */
    DIO_ARRAY(uint32_t) items; /* leaf by leaf, indices of the boxes given; the owner may renumber them */
    size_t count;              /* of the items, without the unused places */
    dio_box box;
} dio_hierarchy;

/* Replaces the tree, reusing its memory, in O(n log n). Empty boxes are left out. */
void dio_hierarchy_build(dio_hierarchy *hierarchy, const dio_box *boxes, size_t count);
/* Renews the boxes of a tree whose items have moved. */
void dio_hierarchy_refit(dio_hierarchy *hierarchy, dio_box (*box_of)(const void *context, uint32_t item),
                         const void *context);
/* Each leaf as a branch whose children are its items, for the caller to free. */
dio_branch *dio_hierarchy_leaves(const dio_hierarchy *hierarchy, const dio_box *boxes);
void dio_hierarchy_free(dio_hierarchy *hierarchy);

static inline size_t dio_leaf_count(const dio_hierarchy *hierarchy) {
    return hierarchy->items.count / DIO_BRANCHING;
}

static inline dio_box dio_child_box(const dio_branch *branch, int child) {
    dio_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min.raw[axis] = branch->bounds[axis][0][child];
        box.max.raw[axis] = branch->bounds[axis][1][child];
    }
    return box;
}

/* Loops with `item` pointing at each of a leaf's. */
#define DIO_EACH_ITEM(item, hierarchy, leaf)                                             \
    for (const uint32_t *item = (hierarchy)->items.items + (size_t)(leaf)*DIO_BRANCHING, \
                        *item##_end = item + DIO_BRANCHING;                              \
         item < item##_end && *item != DIO_NO_ITEM; item++)
