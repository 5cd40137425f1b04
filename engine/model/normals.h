/* normals.h: which way polygons face, smoothly or not, and how an image lies flat on one.
 *
 * Normals are unit, and calculated ones belong to the side from which the corners run
 * counter-clockwise. A polygon with no area has the normal (0, 1, 0). */
#pragma once
#include "model/mesh.h"

vec3s dio_polygon_normal(const dio_mesh *mesh, const dio_polygon *polygon);

/* One normal a corner, for the caller to free: the mean of the polygons that meet there, weighted
 * by corner angle, leaving out those across an edge sharper than `crease` degrees. Neighbours count
 * whichever way they wind, and also where a seam repeats a position. The mesh's own are not read. */
vec3s *dio_mesh_smooth_normals(const dio_mesh *mesh, float crease);

/* One normal a corner as the mesh is lit, for the caller to free: its own, or smoothed by the
 * surface's crease, or the polygon's where the surface is not smooth. */
vec3s *dio_mesh_lit_normals(const dio_mesh *mesh);

/* Texture coordinates for a polygon that has none: once a unit, and upright on walls. */
vec2s dio_flat_uv(vec3s position, vec3s normal);
