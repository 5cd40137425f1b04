/* normals.h: which way polygons face, smoothly or not.
 *
 * Normals are unit, and calculated ones belong to the side from which the corners run
 * counter-clockwise. A polygon with no area has the normal (0, 1, 0). */
#pragma once
#include "asset/mesh/mesh.h"

/* Adds a triangle's normal times its area. Doubles hold the square of any float, so a model may be
 * of any size. */
static inline void dio_add_triangle_area(vec3s a, vec3s b, vec3s c, double area[3]) {
    double ux = (double)b.x - a.x, uy = (double)b.y - a.y, uz = (double)b.z - a.z;
    double vx = (double)c.x - a.x, vy = (double)c.y - a.y, vz = (double)c.z - a.z;
    area[0] += (uy * vz - uz * vy) / 2;
    area[1] += (uz * vx - ux * vz) / 2;
    area[2] += (ux * vy - uy * vx) / 2;
}

/* The polygon's normal times its area. */
static inline void dio_polygon_area(const dio_mesh *mesh, const dio_polygon *polygon, double area[3]) {
    area[0] = area[1] = area[2] = 0;
    uint32_t first = polygon->first_corner;
    for (uint32_t corner = first + 2; corner < first + polygon->corner_count; corner++)
        dio_add_triangle_area(dio_corner_position(mesh, first), dio_corner_position(mesh, corner - 1),
                              dio_corner_position(mesh, corner), area);
}

/* The unit vector along another, or zero if that has no finite length. */
static inline vec3s dio_direction_of(const double vector[3]) {
    double square = vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
    if (!(square > 0 && square < INFINITY))
        return dio_vec3(0, 0, 0);
    double scale = 1 / sqrt(square);
    return dio_vec3((float)(vector[0] * scale), (float)(vector[1] * scale), (float)(vector[2] * scale));
}

static inline vec3s dio_unit_normal(vec3s normal) {
    vec3s unit = dio_direction_of((const double[]){normal.x, normal.y, normal.z});
    return glms_vec3_norm2(unit) > 0 ? unit : dio_vec3(0, 1, 0);
}

vec3s dio_polygon_normal(const dio_mesh *mesh, const dio_polygon *polygon);
/* Radians, up to pi, between the edges at the polygon's k-th corner, from 0, and at the next three. */
vec4s dio_corner_angles(const dio_mesh *mesh, const dio_polygon *polygon, uint32_t k);

/* Whether the mesh gives a normal of some length at each of the polygon's corners. */
bool dio_polygon_has_normals(const dio_mesh *mesh, const dio_polygon *polygon);

/* Both of these are for the side that shows where `winding` is ccw or cw.
 *
 * One normal a corner, for the caller to free: the mean of the polygons that meet there, weighted
 * by corner angle, leaving out those across an edge sharper than `crease` degrees. Neighbours count
 * whichever way they wind, and also where a seam repeats a position. The mesh's own are not read. */
vec3s *dio_mesh_smooth_normals(const dio_mesh *mesh, float crease);

/* One normal a corner as the mesh is lit, for the caller to free: its own, or smoothed by the
 * surface's crease, or the polygon's where the surface is not smooth. */
vec3s *dio_mesh_lit_normals(const dio_mesh *mesh);
