/* surroundings.h: reading a panorama, at up to CHUNK vectors of directions in world space, of any length. */
#pragma once
#include "render/kernels/physical/light_math.h"
#include "render/kernels/shade/shade.h"
#include "render/panorama.h"

/* From 0 to 1 across the folded octahedron. */
INLINE vuv octahedral_place(vtriple direction) {
    vfloat scale = 1 / (absolute(direction.x) + absolute(direction.y) + absolute(direction.z) + 1e-30f);
    vfloat x = direction.x * scale, z = direction.z * scale;
    vmask is_below = less(direction.y, splat(0));
    return (vuv){pick(is_below, signed_by(1 - absolute(z), x), x) * 0.5f + 0.5f,
                 pick(is_below, signed_by(1 - absolute(x), z), z) * 0.5f + 0.5f};
}

void read_panorama_level(const dio_panorama *panorama, int number, const vtriple *directions, int count,
                         vtriple *radiance) KERNEL(read_panorama_level);
/* As dio_panorama_radiance. */
void read_panorama(const dio_panorama *panorama, const vtriple *directions, const vfloat *roughness,
                   int count, vtriple *radiance) KERNEL(read_panorama);
