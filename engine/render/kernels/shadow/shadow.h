/* shadow.h: how much of a light gets past its casters. */
#pragma once
#include "render/kernels/tile.h"

enum { MAX_SHADOW_VECTORS = 16 };

/* Takes vectors of points in view space, a bit for each in `chosen`, and the unit normals of their surface,
 * before any normal map. The light must have a shadow. Returns the bits of those that get any of the light,
 * and sets their shares of it. A lane's result never depends on the other lanes. */
unsigned transmit_light(const dio_view_light *light, const vtriple positions[], const vtriple normals[],
                        unsigned chosen, vtriple transmitted[]) KERNEL(transmit_light);
