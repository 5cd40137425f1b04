/* sky.h: what is so far off that only the direction of a pixel matters. */
#pragma once
#include "render/kernels/shade/sample.h"

typedef struct sky {
    const tile *tile;
    float from_view[3][4]; /* turns directions only */
} sky;

/* Each takes up to a vector of spans. A missing face is black. */
void sample_sky_box(const sky *in, dio_texture *const faces[6], const int32_t *spots, int count,
                    vtexel *texels) KERNEL(sample_sky_box);
/* Quake III's dome, `height` above the eye. */
footprints find_clouds(const sky *in, float height, const int32_t *spots) KERNEL(find_clouds);

/* The way that the centres of the spots' blocks look, or places at an offset from those. */
INLINE vtriple ray_through_blocks(const tile *t, vint spots, float right, float down, float focal) {
    return view_ray(t, to_float(spots & 0xfc) + (1.5f + right), to_float(spots >> 8 & 0xfc) + (1.5f + down),
                    focal);
}
