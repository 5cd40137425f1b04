/* triangulate.h: cuts polygons into triangles, for drawing, collision, picking and writing.
 *
 * A polygon of n corners always gives n - 2 triangles that wind as it does. They cover it exactly
 * if it is simple, concave or not; one that crosses itself or has no area still gives n - 2. */
#pragma once
#include "asset/mesh/mesh.h"

typedef struct dio_triangle {
    uint32_t corners[3]; /* indices into the mesh's per-corner arrays, so not yet positions */
    uint32_t polygon;
} dio_triangle;

/* Writes corner_count - 2 triangles, or none for a line or a point, and returns how many. Any thread. */
size_t dio_polygon_triangulate(const dio_mesh *mesh, uint32_t polygon, dio_triangle *triangles);

/* Those of every polygon in order, dio_mesh_triangle_count in all, for the caller to free. */
dio_triangle *dio_mesh_triangulate(const dio_mesh *mesh);
