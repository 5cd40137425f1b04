#include "formats/common/pairs.h"

#include "asset/mesh/normals.h"
#include "base/hash.h"
#include "formats/common/distinct.h"
#include "formats/common/reading.h"

#include <string.h>

/* For each polygon, a number that it shares with those at the same positions, in whatever order. */
static uint32_t *number_outlines(const dio_mesh *mesh, size_t *outline_count) {
    size_t count = mesh->polygons.count;
    uint64_t *sums = DIO_NEW(uint64_t, count);
    for (size_t i = 0; i < count; i++)
        DIO_EACH_CORNER (corner, &mesh->polygons.items[i]) {
            vec3s position = glms_vec3_adds(dio_corner_position(mesh, corner), 0); /* no -0 */
            uint32_t bits[3];
            memcpy(bits, &position, sizeof bits);
            sums[i] += dio_hash_step(dio_hash_step(dio_hash_step(1, bits[0]), bits[1]), bits[2]);
        }
    uint32_t *outlines = dio_number_distinct(sums, count, sizeof *sums, outline_count);
    free(sums);
    return outlines;
}

void dio_mesh_side_pairs(dio_mesh *mesh) {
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
        dio_give_winding(&surface, DIO_WINDING_CCW);
        if (!sided[polygon->surface])
            sided[polygon->surface] = dio_mesh_add_surface(mesh, &surface);
        polygon->surface = sided[polygon->surface];
    }
    free(sided);
    free(seen);
    free(outlines);
}
