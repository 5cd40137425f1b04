/* sample.h: reading textures. */
#pragma once
#include "render/kernels/shade/shade.h"

/* A texture, and the planes by which its mip level is chosen. */
typedef struct sampler {
    const dio_texture *texture;
    uint8_t wrap[2]; /* a dio_wrap for each axis */
    bool has_one_level;
    bool is_tiled; /* so no part of an atlas */
    dio_filter filter;
    plane_name uv, q;
    const float (*transform)[3]; /* of those planes' coordinates, or NULL */
} sampler;

#define CLAMPED \
    { DIO_WRAP_CLAMP, DIO_WRAP_CLAMP }

/* For a vector of spans, where each one's block lies in a texture. */
typedef struct footprints {
    vuv centre, per_x, per_y;
    vfloat bend_x, bend_y; /* the change in 1/distance from pixel to pixel, as a share of it */
    vfloat texels_squared; /* of level 0 to a pixel, along x or y, whichever is more; at least 1 */
} footprints;

/* At the `given` coordinates, or if that is NULL at the sampler's planes'. */
void sample_chunk(const chunk *c, const sampler *from, const vuv *given, vtexel texels[CHUNK])
    KERNEL(sample_chunk);

/* For each span, whether a pixel covers more than about one texel. */
void find_minified(const chunk *c, const sampler *from, bool minified[CHUNK]) KERNEL(find_minified);

/* The rest are for images that lie on no triangle, and take up to a vector of spans. */

/* Returns a bit for each of the chosen spans that is too spread out, or too near an edge, to read so. */
unsigned sample_footprints(const sampler *from, int level, const footprints *f, const int32_t *spots,
                           unsigned chosen, vtexel *texels) KERNEL(sample_footprints);
void sample_coordinates(const sampler *from, int level, const vuv *uvs, unsigned chosen, vtexel *texels)
    KERNEL(sample_coordinates);
/* Reads every span, ignoring bends. */
void sample_unbent(const sampler *from, int level, const footprints *f, const int32_t *spots, int count,
                   vtexel *texels) KERNEL(sample_unbent);

INLINE vuv transformed(const sampler *from, vuv uv, float is_point) {
    vtriple given = {uv.u, uv.v, splat(is_point)};
    return from->transform
               ? (vuv){dot3(splat3(from->transform[0]), given), dot3(splat3(from->transform[1]), given)}
               : uv;
}

/* The coordinates of one span's pixels, ignoring the bend. */
INLINE vuv across_footprint(const footprints *f, int lane, int32_t spot) {
    vfloat x = to_float(span_columns()) - 1.5f, y = to_float(span_rows() + spot_y(spot) % BLOCK_SIZE) - 1.5f;
    return (vuv){f->centre.u[lane] + x * f->per_x.u[lane] + y * f->per_y.u[lane],
                 f->centre.v[lane] + x * f->per_x.v[lane] + y * f->per_y.v[lane]};
}

INLINE sampler backdrop_sampler(const dio_texture *image) {
    return (sampler){image, .wrap = CLAMPED, .filter = DIO_FILTER_BILINEAR};
}

/* The level at which an image has about one texel to a pixel. */
INLINE int level_for(const dio_texture *texture, float texels_per_pixel) {
    int level = 0;
    while (level + 1 < texture->level_count && texels_per_pixel > 1.5f * (float)(1 << level))
        level++;
    return level;
}
