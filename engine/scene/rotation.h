/* rotation.h: the engine's angles (degrees about X, then Z, then Y), as quaternions and back. */
#pragma once
#include "base/math.h"

#define DIO_UP dio_vec3(0, 1, 0)
#define DIO_FORWARD dio_vec3(0, 0, -1)

versors dio_rotation_from_angles(vec3s degrees);
/* X and Y come out within 180 of zero, and Z within 90. */
vec3s dio_rotation_angles(versors rotation);

/* Turns -Z to `direction` (a zero one gives no turn) and +Y as near to `up` as it can. Neither need be
 * unit. If they are parallel, or `up` is zero, another up is chosen, always the same one. */
versors dio_rotation_looking(vec3s direction, vec3s up);
/* In degrees: how far a view looks up, how far it has turned left from -Z, and how far it leans right. */
vec3s dio_view_angles(vec3s forward, vec3s up);
/* The rotation in a matrix that may also scale, shear or mirror: where it takes -Z, and roughly +Y. */
versors dio_rotation_of(mat4s matrix);

/* The same rotation as dio_rotation_from_angles, but exact at whole quarter turns, so that walls meet. */
mat4s dio_rotation_matrix(vec3s degrees);
