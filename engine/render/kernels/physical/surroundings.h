/* surroundings.h: reading a panorama, at up to CHUNK vectors of unit directions in world space. */
#pragma once
#include "render/kernels/physical/light_math.h"
#include "render/panorama.h"

void read_panorama_level(const dio_panorama *panorama, int number, const vtriple *directions, int count,
                         vtriple *radiance) KERNEL(read_panorama_level);
/* As dio_panorama_radiance. */
void read_panorama(const dio_panorama *panorama, const vtriple *directions, const vfloat *roughness,
                   int count, vtriple *radiance) KERNEL(read_panorama);
