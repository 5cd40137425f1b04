/* foliage.h: telling a mesh's leaves and petals from its other faces, when no image cuts them out. */
#pragma once
#include "light/bounce/geometry/shapes.h"

/* Sets `is_leaf` for the triangles of a shape that was made from this mesh. */
void dio_mark_leaves(dio_light_shape *shape, const dio_mesh *mesh);
