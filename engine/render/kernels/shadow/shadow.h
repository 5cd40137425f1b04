/* shadow.h: how much of a light gets past its casters. */
#pragma once
#include "render/kernels/tile.h"

/* Whether no light gets into a box in view space. It saves time, and never changes a result. */
bool is_in_umbra(const dio_shadow *shadow, dio_box box) KERNEL(is_in_umbra);
/* Of one or more vectors of points. */
dio_box box_round(const vtriple points[], int count) KERNEL(box_round);

/* Takes vectors of points in view space, a bit for each in `chosen`, and the unit normals of their surface,
 * before any normal map. The light must have a shadow. Returns the bits of those that get any of the light,
 * and sets their shares of it. A lane's result never depends on the other lanes. */
unsigned transmit_light(const dio_view_light *light, const vtriple positions[], const vtriple normals[],
                        unsigned chosen, vtriple transmitted[]) KERNEL(transmit_light);
