/* rest_shape.h: the shape from which a deforming mesh's structure is read.
 *
 * Triangulation, creases and flat texture coordinates are settled once, so that moving positions is
 * cheap. They are read from the positions as they were after the first move, not as they happen to
 * be when first drawn, so that a frame looks the same whether or not earlier ones were drawn. */
#pragma once
#include "asset/mesh/mesh.h"

typedef struct dio_rest_shape {
    vec3s *positions;
    uint32_t *welds; /* as dio_mesh_weld gives them */
    float slack;     /* how far welded positions may drift apart */
} dio_rest_shape;

/* Takes the positions as the rest shape, and returns true, if there is none yet or a seam has opened. */
bool dio_rest_shape_renew(dio_mesh *mesh);
void dio_rest_shape_drop(dio_mesh *mesh);
