#include "formats/pairs.h"

#include "base/names.h"
#include "formats/reading.h"
#include "model/normals.h"

#include <meshoptimizer.h>

/* For each polygon, a number that it shares with those at the same positions, in whatever order. */
static uint32_t *number_outlines(const dio_mesh *mesh, size_t *outline_count) {
    uint64_t *marks = DIO_NEW(uint64_t, mesh->positions.count),
             *sums = DIO_NEW(uint64_t, mesh->polygons.count);
    for (size_t i = 0; i < mesh->positions.count; i++) {
        vec3s position = glms_vec3_adds(mesh->positions.items[i], 0);
        uint64_t hash = dio_hash_bytes(&position, sizeof position);
        marks[i] = hash * hash * 0x9e3779b97f4a7c15u ^ hash;
    }
    size_t count = mesh->polygons.count;
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < mesh->polygons.items[i].corner_count; k++)
            sums[i] += marks[mesh->corners.items[mesh->polygons.items[i].first_corner + k]];
    uint32_t *outlines = DIO_NEW(uint32_t, count);
    *outline_count =
        count ? meshopt_generateVertexRemap(outlines, NULL, count, sums, count, sizeof *sums) : 0;
    free(marks);
    free(sums);
    return outlines;
}

void dio_mesh_side_pairs(dio_mesh *mesh, dio_winding winding) {
    size_t outline_count;
    uint32_t *outlines = number_outlines(mesh, &outline_count);
    struct outline {
        const dio_polygon *first;
        bool paired;
    } *seen = DIO_NEW(struct outline, outline_count);
    DIO_EACH (polygon, mesh->polygons) {
        struct outline *outline = &seen[outlines[polygon - mesh->polygons.items]];
        if (!outline->first)
            outline->first = polygon;
        else if (polygon->corner_count >= 3)
            outline->paired |= glms_vec3_dot(dio_polygon_normal(mesh, polygon),
                                             dio_polygon_normal(mesh, outline->first)) < 0;
    }

    uint32_t *sided = DIO_NEW(uint32_t, mesh->surfaces.count); /* 0 until the copy is made */
    DIO_EACH (polygon, mesh->polygons) {
        dio_surface surface = mesh->surfaces.items[polygon->surface];
        if (!seen[outlines[polygon - mesh->polygons.items]].paired || surface.winding != DIO_WINDING_AUTO)
            continue;
        dio_give_winding(&surface, winding);
        if (!sided[polygon->surface])
            sided[polygon->surface] = dio_mesh_add_surface(mesh, &surface);
        polygon->surface = sided[polygon->surface];
    }
    free(sided);
    free(seen);
    free(outlines);
}
