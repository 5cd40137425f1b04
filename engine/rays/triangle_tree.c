#include "rays/triangle_tree.h"

#include "rays/kernels/ray_kernels.h"

#include <string.h>

/* With room for rounding. */
static dio_box padded_bounds(const vec3s corners[3]) {
    dio_box box = dio_box_add(dio_box_add((dio_box){corners[0], corners[0]}, corners[1]), corners[2]);
    float margin = 4e-7f * glms_vec3_max(glms_vec3_maxv(glms_vec3_negate(box.min), box.max));
    return (dio_box){glms_vec3_subs(box.min, margin), glms_vec3_adds(box.max, margin)};
}

static void store_triangle(dio_triangle_leaf *leaf, size_t place, const vec3s corners[3]) {
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++)
            leaf->corners[k][axis][place] = corners[k].raw[axis];
}

void dio_triangle_tree_build(dio_triangle_tree *tree, const vec3s *corners, size_t count) {
    dio_box *boxes = DIO_NEW(dio_box, count);
    for (size_t i = 0; i < count; i++)
        boxes[i] = padded_bounds(corners + 3 * i);
    dio_hierarchy_build(&tree->hierarchy, boxes, count);
    free(boxes);

    size_t bytes = dio_leaf_count(&tree->hierarchy) * sizeof *tree->leaves;
    free(tree->leaves);
    tree->leaves = memset(dio_allocate_aligned(bytes), 0, bytes);
    for (size_t i = 0; i < tree->hierarchy.items.count; i++) {
        size_t triangle = tree->hierarchy.items.items[i];
        if (triangle != DIO_NO_ITEM)
            store_triangle(&tree->leaves[i / DIO_BRANCHING], i % DIO_BRANCHING, corners + 3 * triangle);
    }
}

void dio_triangle_tree_free(dio_triangle_tree *tree) {
    dio_hierarchy_free(&tree->hierarchy);
    free(tree->leaves);
    tree->leaves = NULL;
}

bool dio_triangle_tree_cast(const dio_triangle_tree *tree, const dio_ray_query *query, dio_simd simd,
                            dio_ray_hit *hit) {
    return tree->hierarchy.count && dio_ray_kernels_for(simd)->cast(tree, query, hit);
}
