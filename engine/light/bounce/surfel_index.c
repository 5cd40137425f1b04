#include "light/bounce/surfel_index.h"

#include <string.h>

/* In spacings. No point that is covered lies farther from its nearest surfel. */
#define SEARCHED_REACH 1.2f

dio_box dio_surfel_box(const dio_surfel *surfel, float radius) {
    float height = DIO_LOOSE_HEIGHT / surfel->thinness;
    vec3s reach;
    for (int axis = 0; axis < 3; axis++) {
        float along = fabsf(surfel->normal.raw[axis]);
        reach.raw[axis] = DIO_MIN(radius * sqrtf(DIO_MAX(1 - along * along, 0)) + height * along, radius) * 1.001f;
    }
    return (dio_box){glms_vec3_sub(surfel->position, reach), glms_vec3_add(surfel->position, reach)};
}

static void store_surfel(dio_surfel_leaf *leaf, size_t lane, const dio_surfel *surfel) {
    for (int axis = 0; axis < 3; axis++) {
        leaf->position[axis][lane] = surfel->position.raw[axis];
        leaf->normal[axis][lane] = surfel->normal.raw[axis];
    }
    leaf->falloff[lane] = surfel->falloff;
    leaf->thinness[lane] = surfel->thinness;
    leaf->wall_count = DIO_MAX(leaf->wall_count, surfel->wall_count);
    for (int i = 0; i < DIO_SURFEL_WALLS; i++)
        for (int k = 0; k < 4; k++)
            leaf->walls[i][k][lane] = i < surfel->wall_count ? surfel->walls[i].raw[k] : (float)(k == 3);
}

void dio_surfel_index_build(dio_surfel_index *index, const dio_surfel *surfels, size_t count, dio_simd simd) {
    dio_box *boxes = DIO_NEW(dio_box, count);
    for (size_t i = 0; i < count; i++)
        boxes[i] = dio_surfel_box(&surfels[i], SEARCHED_REACH * dio_surfel_spacing(&surfels[i]));
    dio_hierarchy_build(&index->hierarchy, boxes, count);
    free(boxes);

    size_t bytes = dio_leaf_count(&index->hierarchy) * sizeof *index->leaves;
    free(index->leaves);
    index->leaves = memset(dio_allocate_aligned(bytes), 0, bytes);
    index->kernels = dio_surfel_kernels_for(simd);
    DIO_RESIZE(index->places, count);
    for (uint32_t place = 0; place < index->hierarchy.items.count; place++) {
        uint32_t surfel = index->hierarchy.items.items[place];
        if (surfel == DIO_NO_ITEM)
            continue;
        index->places.items[surfel] = place;
        store_surfel(&index->leaves[place / DIO_BRANCHING], place % DIO_BRANCHING, &surfels[surfel]);
    }
}

void dio_surfel_index_set_standing(dio_surfel_index *index, uint32_t surfel, dio_surfel_standing standing) {
    uint32_t place = index->places.items[surfel];
    index->leaves[place / DIO_BRANCHING].standing[place % DIO_BRANCHING] = standing;
}

void dio_surfel_index_free(dio_surfel_index *index) {
    dio_hierarchy_free(&index->hierarchy);
    free(index->leaves);
    DIO_FREE(index->places);
    index->leaves = NULL;
}

uint32_t dio_surfel_under(const dio_surfel_index *index, vec3s point, vec3s normal) {
    uint32_t found = dio_nearest_surfel(index, point, normal, DIO_SURFEL_EXPOSED).surfel;
    if (found == DIO_NO_ITEM)
        found = dio_nearest_surfel(index, point, normal, DIO_SURFEL_BURIED).surfel;
    return found != DIO_NO_ITEM
               ? found
               : index->kernels->nearest(index, point, normal, DIO_SURFEL_EXPOSED, true).surfel;
}
