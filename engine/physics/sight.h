/* sight.h: whether a point can be seen, as a share that changes smoothly as it passes behind an edge. */
#pragma once
#include "physics/collision.h"

/* 1 if nothing opaque is in the way but `subject`, which may be DIO_NO_NODE, and the nodes under it.
 * It falls to 0 as the point goes `fading_angle` behind an edge; that is in halves of the view's height.
 * What a section cuts away hides nothing. The obstacles must be those drawn in the frame that has been begun.
 */
float dio_sight_share(const dio_obstacles *drawn, const dio_camera *view, vec3s point, dio_node subject,
                      float fading_angle);
