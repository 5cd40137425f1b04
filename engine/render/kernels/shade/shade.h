/* shade.h: shading, as stages that each run over a chunk of the queue.
 *
 * A stage is one short loop, so its constants stay in registers, the processor overlaps its turns,
 * and the choice among a surface's options is made once a chunk. Each pixel is shaded once, however
 * many of its samples are covered. */
#pragma once
#include "render/kernels/raster/depth.h"
#include "render/kernels/shade/shader.h"

/* The value of a texel's channel at full brightness: 255, with six bits of fraction. */
#define TEXEL_ONE 16320.0f

/* Up to CHUNK vectors of pixels: each a span, or each a vector of fragments. */
typedef struct chunk {
    bool scattered;
    int count, samples;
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
    vfloat alpha[CHUNK];                           /* to 1: the share of the pixel that is no hole */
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

INLINE vint samples_covered(bool scattered, const chunk *c, int i, int samples) {
    if (scattered)
        return byte_of(load_int(c->spots + i * LANES), 3);
    vint covered = splat_int(0);
#pragma GCC unroll 4
    for (int s = 0; s < samples; s++)
        covered = pick_int(mask_from_bits(c->spans->won[s][c->first + i]), covered | 1 << s, covered);
    return covered;
}

/* A pixel's centre can be outside a triangle that covers only some of its samples, and colours
 * carried on past an edge are wild. Such a pixel is shaded at one of those samples. */
INLINE pixels inside_triangle(pixels centres, vint covered, int samples) {
    vint partial = pick_int(equal_int(covered, splat_int((1 << samples) - 1)), splat_int(0), covered);
    pixels p = centres;
#pragma GCC unroll 4
    for (int s = 0; s < samples; s++) {
        dio_sample_offset offset = dio_sample_pattern(samples)[s];
        vmask here = negative(partial << (31 - s));
        p.x = pick(here, centres.x + (float)offset.x / DIO_SUBPIXELS, p.x);
        p.y = pick(here, centres.y + (float)offset.y / DIO_SUBPIXELS, p.y);
    }
    return p;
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
/* Sets only the alpha. `texels` may be NULL. */
void cut_holes(const shader *sh, chunk *c, const vtexel *texels) KERNEL(cut_holes);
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

/* Scales a colour by an opacity and any texel's alpha. Returns the share kept of what is behind.
 */
INLINE vfloat weigh_by_opacity(const dio_surface *surface, vfloat opacity, vtriple *colour,
                               const vtexel *texel) {
    vfloat share = texel ? texel_alpha(*texel) * (opacity / TEXEL_ONE) : opacity;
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

/* For a span of a cut-out: noise that is evenly spread over any few neighbouring pixels (the R2 sequence). It
 * differs from triangle to triangle, so that one cut-out shows through the holes of another. */
INLINE vint hole_dither(const tile *t, const drawn_cluster *d, const batch *b, int32_t spot) {
    vint x = span_columns() + (t->rect.left + spot_x(spot)), y = span_rows() + (t->rect.top + spot_y(spot));
    uint32_t triangle = (uint32_t)b->triangles[spot_triangle(spot) % BATCH] >> 24;
    uint32_t seed = (d->placement->instance->order * 31 + d->group->first + d->bin->member) * 31 + triangle;
    return x * 49472 + y * 37345 + (int32_t)(seed * 40503 & 0xffff);
}

/* Where a sample is solid, of pixels of which this share is. */
INLINE vmask is_solid_at(vfloat share, vint dither, int sample, int samples) {
    return less_int((dither + sample * (65536 / samples)) & 0xffff, round_int(share * 65536));
}
