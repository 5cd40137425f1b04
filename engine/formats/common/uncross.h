/* uncross.h: gives a meaning to polygons whose edges cross one another. */
#pragma once
#include "asset/mesh/mesh.h"

/* Puts corners at each crossing, and walks the same edges in an order that turns aside there. What
 * lies inside an odd number of the outline's loops is then the polygon. Returns the first that crossed, or
 * DIO_NONE. Polygons that are not flat, or have more than 200 corners, are left alone. */
ptrdiff_t dio_mesh_uncross(dio_mesh *mesh);
