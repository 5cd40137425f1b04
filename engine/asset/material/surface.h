/* surface.h: how polygons are filled, lit and blended.
 *
 * Polygons, materials, objects and scripts all describe a surface with this one struct, each
 * giving only some fields. They are laid over one another, and then resolved for drawing.
 * Copying a surface borrows its textures; whoever keeps one retains and releases it. */
#pragma once
#include "asset/material/layers.h"
#include "asset/texture/texture.h"

typedef enum { DIO_FILL_SOLID, DIO_FILL_CORNERS, DIO_FILL_TEXTURE } dio_filling;
typedef enum { DIO_WINDING_AUTO, DIO_WINDING_CCW, DIO_WINDING_CW } dio_winding;
typedef enum {
    DIO_BLEND_OPAQUE,
    DIO_BLEND_KEY,
    DIO_BLEND_ALPHA,
    DIO_BLEND_MIXED,
    DIO_BLEND_ADD,
    DIO_BLEND_GLENZ
} dio_blend;
typedef enum { DIO_FILTER_NEAREST, DIO_FILTER_BILINEAR, DIO_FILTER_TRILINEAR } dio_filter;
typedef enum { DIO_WRAP_REPEAT, DIO_WRAP_CLAMP } dio_wrap;
typedef enum { DIO_PERSPECTIVE_ALWAYS, DIO_PERSPECTIVE_AUTO, DIO_PERSPECTIVE_NEVER } dio_perspective;
typedef enum {
    DIO_WIRE_OFF,
    DIO_WIRE_ONLY,   /* every polygon edge, in the surface's own colours */
    DIO_WIRE_OVER,   /* edges in wire_colour over the solid */
    DIO_WIRE_HIDDEN, /* edges that the solid, filled with the background, does not hide */
} dio_wireframe;

/* One for each value of a surface command. */
typedef enum {
    DIO_SURFACE_COLOUR,
    DIO_SURFACE_TINT,
    DIO_SURFACE_EMISSIVE,
    DIO_SURFACE_GLOW,
    DIO_SURFACE_SPECULAR,
    DIO_SURFACE_SHININESS,
    DIO_SURFACE_FILLING,
    DIO_SURFACE_SHADE,
    DIO_SURFACE_GOURAUD,
    DIO_SURFACE_PHONG,
    DIO_SURFACE_CREASE,
    DIO_SURFACE_WINDING,
    DIO_SURFACE_IMAGE,
    DIO_SURFACE_LIGHTMAP,
    DIO_SURFACE_ENVMAP,
    DIO_SURFACE_ENVMAP_SHARE,
    DIO_SURFACE_TILE,
    DIO_SURFACE_SCROLL,
    DIO_SURFACE_FILTER,
    DIO_SURFACE_WRAP,
    DIO_SURFACE_PERSPECTIVE,
    DIO_SURFACE_DISTORTION,
    DIO_SURFACE_BLEND,
    DIO_SURFACE_OPACITY,
    DIO_SURFACE_WIREFRAME,
    DIO_SURFACE_WIRE_COLOUR,
    DIO_SURFACE_SHADOW,
    DIO_SURFACE_LAYERS,
    DIO_SURFACE_FIELDS
} dio_surface_field;

#define DIO_GIVEN(field) (1u << (field))

typedef struct dio_surface {
    uint32_t given; /* DIO_GIVEN bits; the other fields are zero until resolved */

    dio_filling filling;
    vec3s colour;   /* when given, it replaces the polygons' own */
    vec3s tint;     /* multiplies any filling */
    vec3s emissive; /* added after lighting */

    bool shade, gouraud, phong;
    vec3s specular; /* Blinn's highlight: specular x light x (N.H)^shininess */
    float shininess;
    float crease; /* degrees */
    dio_winding winding;
    /* No command's: the polygons are so few that a lamp would fall between their corners, so it is worked out
     * at each pixel. An override that says how to shade withdraws this. */
    bool is_broad;
    bool shadow; /* casts and receives shadows */

    dio_texture *image;
    dio_texture *glow;     /* multiplies the emissive colour, and lies as the image does */
    dio_texture *lightmap; /* multiplies the filling, at the mesh's lightmap coordinates */
    dio_texture *envmap;   /* a sphere map, mixed with the lit colour by envmap_share */
    float envmap_share;
    float tile;   /* world units to one repeat of the image; 0 leaves the coordinates alone */
    vec2s scroll; /* added to the texture coordinates */
    dio_filter filter;
    dio_wrap wrap;
    dio_perspective perspective;
    float distortion; /* pixels by which `perspective auto` may misplace a texel */

    dio_blend blend;
    float opacity;
    dio_wireframe wireframe;
    vec3s wire_colour;

    struct dio_layers *layers; /* when set, these are drawn in place of the filling and lighting */
} dio_surface;

/* Gives `surface` every field that `over` gives. Borrows the textures. */
void dio_surface_overlay(dio_surface *surface, const dio_surface *over);

/* The surface to draw: `over` (which may be NULL) laid on `own`, with every field that neither gives
 * at its default and every implication applied (an image means filling 2, phong means shade). */
dio_surface dio_surface_resolve(const dio_surface *own, const dio_surface *over);

/* Of a resolved surface: whether it needs vertex normals, and whether anything behind it can show. */
bool dio_surface_is_smooth(const dio_surface *surface);
bool dio_surface_is_see_through(const dio_surface *surface);

static inline bool dio_surface_is_sky(const dio_surface *surface) {
    return surface->layers && surface->layers->is_sky;
}

static inline bool dio_surface_is_decal(const dio_surface *surface) {
    return surface->layers && surface->layers->is_decal;
}

static inline bool dio_surface_blends(const dio_surface *surface) {
    const dio_layers *layers = surface->layers;
    if (!layers)
        return surface->blend > DIO_BLEND_KEY;
    return !layers->is_sky &&
           (layers->items[0].source != DIO_FACTOR_ONE || layers->items[0].destination != DIO_FACTOR_ZERO);
}

static inline bool dio_surface_has_holes(const dio_surface *surface) {
    const dio_layers *layers = surface->layers;
    if (!layers)
        return surface->blend == DIO_BLEND_KEY;
    return !layers->is_sky && (layers->items[0].least_alpha > 0 || layers->items[0].greatest_alpha < 255);
}

static inline bool dio_surface_casts_shadows(const dio_surface *surface) {
    return surface->shadow && !dio_surface_blends(surface) && !dio_surface_is_sky(surface);
}

void dio_surface_retain(const dio_surface *surface);
void dio_surface_release(const dio_surface *surface);
