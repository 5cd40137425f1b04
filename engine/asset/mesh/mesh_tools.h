/* mesh_tools.h: whole-mesh edits, the same for a model of any format.
 *
 * Each tells the mesh that it has changed. Meshes are shared, so edit a copy of one that is. */
#pragma once
#include "asset/mesh/mesh.h"

static inline bool dio_is_identity(mat4s matrix) {
    const mat4s identity = glms_mat4_identity();
    for (int i = 0; i < 4; i++)
        if (!glms_vec4_eqv(matrix.col[i], identity.col[i]))
            return false;
    return true;
}

/* A new mesh with one reference, sharing only textures and layers. */
dio_mesh *dio_mesh_copy(const dio_mesh *mesh);
/* Adds a transformed copy of `part` with its surfaces. Neither keeps its skin or morphs. */
void dio_mesh_append(dio_mesh *mesh, const dio_mesh *part, mat4s matrix);
/* Moves positions, normals and morphs. A mirroring matrix also reverses the corners, so that
 * nothing turns inside out. */
void dio_mesh_transform(dio_mesh *mesh, mat4s matrix);

/* Replaces the normals by angle-weighted ones, and makes every surface use them. */
void dio_mesh_recalculate_normals(dio_mesh *mesh, float crease);
/* Negates the normals that the mesh is lit with. It shows where `winding` is ccw or cw. */
void dio_mesh_flip_normals(dio_mesh *mesh);
/* Runs each polygon's corners the other way. Supplied normals stay as they are. */
void dio_mesh_reverse_winding(dio_mesh *mesh);
/* For formats that know one winding: turns the polygons whose outside, or whose one visible side,
 * is the clockwise one. */
void dio_mesh_wind_counter_clockwise(dio_mesh *mesh);

/* Matrices for dio_mesh_transform, from the bounds of a mesh or of a whole model. The first moves
 * the middle to the origin; the second also scales evenly so that the longest side is `size`. */
mat4s dio_centring_matrix(dio_box bounds);
mat4s dio_fitting_matrix(dio_box bounds, float size);
