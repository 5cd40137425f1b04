/* shade.h: shading, as stages that each run over a chunk of the queue.
 *
 * A stage is one short loop, so its constants stay in registers, the processor overlaps its turns,
 * and the choice among a surface's options is made once a chunk. Each pixel is shaded once, however
 * many of its samples are covered. */
#pragma once
#include "render/kernels/raster/depth.h"
#include "render/kernels/shade/shader.h"

enum { CHUNK = 16 };

/* The value of a texel's channel at full brightness: 255, with six bits of fraction. */
#define TEXEL_ONE 16320.0f

/* Up to CHUNK vectors of pixels: each a span, or each a vector of fragments. */
typedef struct chunk {
    bool scattered;
    int count;
    int first, spot_count; /* in the queue */
    const int32_t *spots;
    const span_queue *spans; /* unless scattered */
    const batch *batches[CHUNK];
    int32_t offsets[CHUNK];             /* of each span, in the tile's blocks */
    float span_x[CHUNK], span_y[CHUNK]; /* each span's first pixel, from its triangle's origin */

    /* Set once the chunk is located. */
    vfloat x[CHUNK], y[CHUNK]; /* from each triangle's origin */
    vfloat over_q[CHUNK];
    vint covered[CHUNK]; /* a bit to each sample; set only with several samples */

    /* A pixel becomes colour + kept x what is behind it. Colours run to 255. */
    vtriple colour[CHUNK], kept[CHUNK];
    vfloat alpha[CHUNK];                           /* to 1; under a half is a hole */
    vint packed_colour[CHUNK], packed_kept[CHUNK]; /* the same, ready for the blend buffer */
} chunk;

/* Runs an INLINE stage with a constant `scattered` as its first argument. */
#define FOR_EITHER_KIND(c, stage, ...) ((c)->scattered ? stage(true, __VA_ARGS__) : stage(false, __VA_ARGS__))

INLINE pixels pixels_of(const chunk *c, int i, bool scattered) {
    if (scattered)
        return (pixels){true, c->batches[i], .triangles = triangles_of(load_int(c->spots + i * LANES)),
                        .x = c->x[i], .y = c->y[i]};
    return (pixels){false, c->batches[0], .triangle = spot_triangle(c->spots[i]) % BATCH, .x = c->x[i],
                    .y = c->y[i]};
}

INLINE pixels centres_of_span(const chunk *c, int i) {
    return span_pixels(c->batches[0], spot_triangle(c->spots[i]) % BATCH, c->span_x[i], c->span_y[i]);
}

INLINE vtriple planes_at(const pixels *p, plane_name name) {
    const batch *b = p->batch;
    return (vtriple){plane_at(p, &b->planes[name]), plane_at(p, &b->planes[name + 1]),
                     plane_at(p, &b->planes[name + 2])};
}

typedef struct vuv {
    vfloat u, v;
} vuv;

/* Channels run to TEXEL_ONE. */
typedef vchannels vtexel;

INLINE vfloat texel_alpha(vtexel texel) {
    return to_float((vint)((vuint)texel.alpha_green >> 16));
}

void interpolate(const chunk *c, plane_name name, vfloat values[CHUNK]) KERNEL(interpolate);
void interpolate_uvs(const chunk *c, plane_name name, vuv uvs[CHUNK]) KERNEL(interpolate_uvs);
void interpolate_triples(const chunk *c, plane_name name, bool is_graded, vtriple values[CHUNK])
    KERNEL(interpolate_triples);

/* From start to finish, for a colour that is the same all over a triangle but for its image and lightmap. */
void shade_flat(shader *sh, chunk *c) KERNEL(shade_flat);
/* The same for spans of one sample whose surface is only layers. */
void shade_opaque_layers(const shader *sh, const chunk *c) KERNEL(shade_opaque_layers);
/* Each sets the chunk's colour, and its alpha and kept if the surface has holes or blends. */
void shade_filling(const shader *sh, chunk *c) KERNEL(shade_filling);
void shade_layers(const shader *sh, chunk *c) KERNEL(shade_layers);
void blend_chunk(const shader *sh, const chunk *c) KERNEL(blend_chunk);

/* The surface's image or lightmap at each pixel. */
void sample_image(const shader *sh, const chunk *c, vtexel texels[CHUNK]) KERNEL(sample_image);
void sample_lightmap(const shader *sh, const chunk *c, vtexel texels[CHUNK]) KERNEL(sample_lightmap);

INLINE vtriple colour_at(const pixels *p, plane_name name, bool is_graded, vfloat over_q) {
    if (is_graded)
        return scale3(planes_at(p, name), over_q);
    const plane *same = &p->batch->planes[name];
    return (vtriple){of_triangle(p, same[0].rows[0]), of_triangle(p, same[1].rows[0]),
                     of_triangle(p, same[2].rows[0])};
}

/* Scales a colour by the surface's opacity and any texel's alpha. Returns the share kept of what is behind.
 */
INLINE vfloat weigh_by_opacity(const dio_surface *surface, vtriple *colour, const vtexel *texel) {
    vfloat share = texel ? texel_alpha(*texel) * (surface->opacity / TEXEL_ONE) : splat(surface->opacity);
    *colour = scale3(clamp3(*colour, 255), share);
    return surface->blend == DIO_BLEND_ADD ? splat(1) : 1 - share;
}

INLINE vtriple ray_through(const tile *t, const pixels *p, float focal) {
    return view_ray(t, p->x + of_triangle(p, p->batch->origin_x), p->y + of_triangle(p, p->batch->origin_y),
                    focal);
}

INLINE vfloat distance_of(const dio_view *view, const pixels *p, vfloat over_q) {
    return view->parallel ? view->depth_origin - plane_at(p, &p->batch->depth) : over_q;
}
