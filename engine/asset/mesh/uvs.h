/* uvs.h: texture coordinates for polygons that have none, and the measurements behind `tile`. */
#pragma once
#include "asset/mesh/shells.h"
#include "asset/mesh/triangulate.h"

/* One a corner, for the caller to free: the mesh's own, or else the image laid flat, once a unit,
 * upright on walls, from the top left of all that its surface so covers. It reads the right way
 * round from the side that shows, or where both do, from the default camera's side. */
vec2s *dio_mesh_drawn_uvs(const dio_mesh *mesh);
/* The same, given each surface's winding, and each polygon's dio_sides if any winding is auto. */
vec2s *dio_lay_uvs(const dio_mesh *mesh, const dio_winding *windings, const uint8_t *sides);

/* How far one unit of u, and of v, runs along each axis: the root mean square over a chart. */
typedef struct dio_span {
    vec3s u, v;
} dio_span;

/* A chart is a piece of one surface within which the texture coordinates have no seam. */
typedef struct dio_charts {
    uint32_t *charts; /* one a polygon: its place in `spans` */
    DIO_ARRAY(dio_span) spans;
} dio_charts;

dio_charts dio_charts_measure(const dio_topology *topology, const vec2s *uvs);
void dio_charts_free(dio_charts *charts);
