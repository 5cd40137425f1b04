/* paint.h: what a surface asks of the rasterizer and of shading. */
#pragma once
#include "asset/material/layers.h"
#include "render/frame/lights.h"
#include "render/kernels/simd/simd.h"

/* What shading has to do. */
enum {
    PAINT_GRADED = 1 << 0, /* the colour differs between corners, or a layer's ripple does */
    PAINT_TEXTURE = 1 << 1,
    PAINT_LIGHTMAP = 1 << 2,
    PAINT_FOG = 1 << 3,
    PAINT_AFFINE = 1 << 4,
    PAINT_PIXEL_LIGHTS = 1 << 5,
    PAINT_CORNER_HIGHLIGHTS = 1 << 6,
    PAINT_REFLECTION = 1 << 7,
    PAINT_EMISSIVE = 1 << 8,
    PAINT_LAYERS = 1 << 9,
    PAINT_HOLES = 1 << 10, /* depth is written only once shading has kept the pixel */
    PAINT_BLEND = 1 << 11,
    PAINT_ERASE = 1 << 12, /* hides what is behind, and shows the background */
};

typedef DIO_ARRAY(const dio_view_light *) light_list;

/* A surface, as it applies to the cluster being drawn. Colours run to 255. */
typedef struct paint {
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
} paint;

/* Whether it is drawn a little nearer than it is, to lie on top of something. */
INLINE bool is_lifted(const dio_surface *surface, const dio_cluster *cluster) {
    return surface->wireframe || cluster->corners_used < 3 || dio_surface_is_decal(surface);
}
