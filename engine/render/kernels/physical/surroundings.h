/* surroundings.h: reading a panorama, at up to CHUNK vectors of directions in world space, of any length. */
#pragma once
#include "render/kernels/physical/light_math.h"
#include "render/kernels/shade/shade.h"
#include "render/panorama.h"

/* From 0 to `size` across the folded octahedron. */
INLINE vuv octahedral_place(vtriple direction, float size) {
    float half = size / 2;
    vfloat scale = half / (absolute(direction.x) + absolute(direction.y) + absolute(direction.z) + 1e-30f);
    vfloat fold = min(direction.y, splat(0));
    return (vuv){half + (direction.x - signed_by(fold, direction.x)) * scale,
                 half + (direction.z - signed_by(fold, direction.z)) * scale};
}

void read_panorama_level(const dio_panorama *panorama, int number, const vtriple *directions, int count,
                         vtriple *radiance) KERNEL(read_panorama_level);
/* As dio_panorama_radiance. */
void read_panorama(const dio_panorama *panorama, const vtriple *directions, const vfloat *roughness,
                   int count, vtriple *radiance) KERNEL(read_panorama);
