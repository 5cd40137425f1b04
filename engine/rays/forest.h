/* forest.h: hierarchies over boxes that keep being added.
 *
 * Each tree is over twice the size of the next, so there are few, and a box is built into a new one only
 * O(log n) times. All zero is an empty forest. */
#pragma once
#include "rays/hierarchy.h"

typedef struct dio_forest {
    DIO_ARRAY(dio_box) boxes;
    DIO_ARRAY(uint32_t) items;
    dio_hierarchy trees[32];
    size_t tree_count;
    size_t built; /* how many of the boxes the trees hold */
} dio_forest;

/* The box must not be empty. An item may be added again with another. */
void dio_forest_add(dio_forest *forest, uint32_t item, dio_box box);
/* Brings what has been added into the trees. */
void dio_forest_update(dio_forest *forest);
void dio_forest_clear(dio_forest *forest);
void dio_forest_free(dio_forest *forest);
