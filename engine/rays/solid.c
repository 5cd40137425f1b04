#include "rays/solid.h"

/* So that the facets of one leaf lie together in memory. */
static void order_facets(dio_solid *solid) {
    dio_facet *ordered = dio_reallocate(NULL, solid->facets.count + 1, sizeof *ordered);
    size_t count = 0;
    DIO_EACH (item, solid->hierarchy.items)
        if (*item != DIO_NO_ITEM && *item >= solid->brushes.count) {
            ordered[count] = solid->facets.items[*item - solid->brushes.count];
            *item = (uint32_t)(solid->brushes.count + count++);
        }
    free(solid->facets.items);
    solid->facets.items = ordered;
    solid->facets.count = solid->facets.capacity = count;
}

void dio_solid_finish(dio_solid *solid) {
    size_t count = solid->brushes.count + solid->facets.count;
    dio_box *boxes = DIO_NEW(dio_box, count), *box = boxes;
    DIO_EACH (brush, solid->brushes)
        *box++ = brush->box;
    DIO_EACH (facet, solid->facets)
        *box++ = dio_facet_bounds(facet);
    dio_hierarchy_build(&solid->hierarchy, boxes, count);
    free(boxes);
    order_facets(solid);
}

void dio_box_planes(dio_box box, dio_plane planes[6]) {
    for (int i = 0; i < 6; i++) {
        int axis = i / 2;
        planes[i] = (dio_plane){.distance = i % 2 ? box.max.raw[axis] : -box.min.raw[axis]};
        planes[i].normal.raw[axis] = i % 2 ? 1 : -1;
    }
}

dio_solid *dio_solid_box(dio_box box, unsigned contents) {
    dio_solid *solid = DIO_NEW(dio_solid, 1);
    DIO_RESIZE(solid->planes, 6);
    dio_box_planes(box, solid->planes.items);
    DIO_PUSH(solid->brushes, (dio_brush){box, 0, 6, contents});
    dio_solid_finish(solid);
    return solid;
}

void dio_solid_destroy(dio_solid *solid) {
    if (!solid)
        return;
    DIO_FREE(solid->planes);
    DIO_FREE(solid->brushes);
    DIO_FREE(solid->facets);
    dio_hierarchy_free(&solid->hierarchy);
    free(solid);
}

dio_box dio_solid_bounds(const dio_solid *solid) {
    return solid && solid->hierarchy.count ? solid->hierarchy.box : DIO_EMPTY_BOX;
}
