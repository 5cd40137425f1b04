#include "rays/forest.h"

void dio_forest_add(dio_forest *forest, uint32_t item, dio_box box) {
    DIO_PUSH(forest->boxes, box);
    DIO_PUSH(forest->items, item);
}

void dio_forest_update(dio_forest *forest) {
    size_t first = forest->built, end = forest->boxes.count;
    if (first == end)
        return;
    while (forest->tree_count && forest->trees[forest->tree_count - 1].count <= 2 * (end - first))
        first -= forest->trees[--forest->tree_count].count;
    dio_hierarchy *tree = &forest->trees[forest->tree_count++];
    dio_hierarchy_build(tree, forest->boxes.items + first, end - first);
    DIO_EACH (item, tree->items)
        if (*item != DIO_NO_ITEM)
            *item = forest->items.items[first + *item];
    forest->built = end;
}

void dio_forest_clear(dio_forest *forest) {
    forest->boxes.count = forest->items.count = forest->tree_count = forest->built = 0;
}

void dio_forest_free(dio_forest *forest) {
    for (size_t i = 0; i < DIO_COUNT(forest->trees); i++)
        dio_hierarchy_free(&forest->trees[i]);
    DIO_FREE(forest->boxes);
    DIO_FREE(forest->items);
}
