/* facets.h: a mesh as things collide with it, in its own space.
 *
 * Most meshes are simply their polygons. A map's come with a solid of their own, which need not
 * match what is drawn. */
#pragma once
#include "asset/mesh/triangulate.h"
#include "rays/solid.h"

/* To the mesh's triangles, with their corners taken from `positions`. The hierarchy is left as it was. */
void dio_solid_set_facets(dio_solid *solid, const dio_mesh *mesh, const vec3s *positions,
                          const dio_triangle *triangles, size_t count);
/* The mesh's polygons, made on first use and again after a change. The mesh owns it. */
const dio_solid *dio_mesh_facets(dio_mesh *mesh);
/* The mesh's own solid if it has one, or else its polygons. */
const dio_solid *dio_mesh_solid(dio_mesh *mesh);
