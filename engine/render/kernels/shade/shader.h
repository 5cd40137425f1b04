/* shader.h: the state of classic shading, and the calls that the rasterizer makes to it. */
#pragma once
#include "render/kernels/raster/blend.h"
#include "render/kernels/raster/queues.h"

/* What shading has to do. */
enum {
    SHADE_GRADED = 1 << 0, /* the colour differs between corners, or a layer's ripple does */
    SHADE_TEXTURE = 1 << 1,
    SHADE_LIGHTMAP = 1 << 2,
    SHADE_FOG = 1 << 3,
    SHADE_AFFINE = 1 << 4,
    SHADE_PIXEL_LIGHTS = 1 << 5,
    SHADE_CORNER_HIGHLIGHTS = 1 << 6,
    SHADE_REFLECTION = 1 << 7,
    SHADE_EMISSIVE = 1 << 8,
    SHADE_LAYERS = 1 << 9,
    SHADE_HOLES = 1 << 10, /* depth is written only once shading has kept the pixel */
    SHADE_BLEND = 1 << 11,
    SHADE_ERASE = 1 << 12, /* hides what is behind, and shows the background */
    SHADE_TINT = 1 << 13,  /* colours the light in a shadow map */
    SHADE_MIRROR = 1 << 14,
    SHADE_GLOW_UV = 1 << 15, /* the glow does not lie as an image does */
    SHADE_CORNER_ALPHA = 1 << 16,
    SHADE_SIGHT = 1 << 17, /* layers that depend on where the eye is: fog volumes, highlights and portals */
};

typedef DIO_ARRAY(const dio_view_light *) light_list;

/* Colours run to 255. */
typedef struct shader {
    const tile *tile;
    const drawn_cluster *drawn;
    blend_buffer *blending;
    light_list lights; /* those that reach the tile */
    bool has_pixel_lights;
    int rows_prefetched; /* of the target */

    /* The rest is the surface as it applies to the drawn cluster, and is set by prepare_shader. */
    bool is_prepared, has_vertex_light;
    const dio_surface *surface;
    unsigned features;
    const dio_texture *texture;
    bool is_lit, uses_baked, needs_positions;
    bool lights_vertices;    /* once each, and not at every corner of every triangle */
    bool lights_every_pixel; /* with all the lights, and not only those that always do */

    enum { FROM_SURFACE, FROM_FACES, FROM_CORNERS } colour_source;

    float colour[3]; /* the whole colour, or what multiplies the mesh's own */
    float ambient[3];
    dio_view_light probe;
    light_list corner_lights, pixel_lights;
    /* The light at each vertex, where all the triangles around it agree. */
    ALIGNED float vertex_light[3][DIO_CLUSTER_VERTICES];
} shader;

/* Call for each tile. */
void collect_lights(shader *sh) KERNEL(collect_lights);
/* Call for each cluster that has pixels to shade, and then light each such batch of `count` triangles. */
void prepare_shader(shader *sh) KERNEL(prepare_shader);
void light_batch(shader *sh, batch *b, int count) KERNEL(light_batch);

INLINE bool is_costly(const shader *sh) {
    const dio_surface *surface = sh->drawn->surface;
    if (surface->wireframe) /* its edges share its polygons' places in the order */
        return false;
    return surface->layers || surface->lightmap || surface->envmap || surface->phong ||
           (surface->shade && sh->has_pixel_lights);
}

/* Such a cut-out takes the z-buffer by cut_spans, and is then shaded as a solid would be. */
INLINE bool cuts_holes_first(const shader *sh) {
    return sh->drawn->bin->has_holes && !sh->drawn->bin->blends && !sh->drawn->surface->layers &&
           (!sh->tile->pass->target || is_costly(sh));
}

/* Leaves in the queue only the samples that they took. */
void cut_spans(const shader *sh, span_queue *queue, int first, int end) KERNEL(cut_spans);
void shade_spans(shader *sh, const span_queue *queue, int first, int end) KERNEL(shade_spans);
void shade_fragments(shader *sh, const fragment_queue *queue) KERNEL(shade_fragments);
