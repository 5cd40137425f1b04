/* posed_solid.h: a skinned or morphed mesh as things collide with it. */
#pragma once
#include "asset/animation/deform.h"
#include "asset/mesh/facets.h"

typedef struct dio_posed_solid dio_posed_solid;

/* The mesh's polygons in a pose, which `stamp` stands for. They are kept in `cache`, which starts as NULL
 * and is for one mesh, until the next call with it. */
const dio_solid *dio_posed_facets(dio_posed_solid **cache, const dio_mesh *mesh, const dio_pose *pose,
                                  uint64_t stamp);
/* Accepts NULL. */
void dio_posed_solid_destroy(dio_posed_solid *posed);
