/* deform.h: a pose applied one position at a time, for bounds, picking and export.
 *
 * Drawing does not come through here: the renderer's kernels do the same sums on vectors. */
#pragma once
#include "asset/animation/animation.h"

/* In both, `pose` may be NULL. */
vec3s dio_posed_position(const dio_mesh *mesh, const dio_pose *pose, uint32_t position);
/* A copy with its positions and normals posed, and with `surfaces` in place of its own. */
dio_mesh *dio_posed_mesh(const dio_mesh *mesh, const dio_pose *pose, const dio_surface *surfaces);
