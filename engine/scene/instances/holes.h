/* holes.h: where a polygon is not drawn, because its image is cut away or wholly clear. */
#pragma once
#include "scene/scene.h"

/* The point is on a polygon of the instance in a slot, in its mesh's space and as it is posed. */
bool dio_scene_has_hole(dio_scene *scene, uint32_t slot, uint32_t polygon, vec3s point);
