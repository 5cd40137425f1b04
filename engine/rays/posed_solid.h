/* posed_solid.h: a skinned or morphed mesh as things collide with it. */
#pragma once
#include "asset/animation/deform.h"
#include "rays/solid.h"

typedef struct dio_posed_solid dio_posed_solid;

/* The mesh's polygons in a pose, which `stamp` stands for. The mesh owns them, until the next call. */
const dio_solid *dio_posed_facets(dio_mesh *mesh, const dio_pose *pose, uint64_t stamp);
/* Accepts NULL. */
void dio_posed_solid_destroy(dio_posed_solid *posed);
