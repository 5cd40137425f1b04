/* surface.h: how polygons are filled, lit and blended.
 *
 * Polygons, materials, objects and scripts all describe a surface with this one struct, each
 * giving only some fields. They are laid over one another, and then resolved for drawing.
 * Its members are the rows of the three .def files beside this one.
 * Copying a surface borrows its textures; whoever keeps one retains and releases it. */
#pragma once
#include "asset/material/layers.h"
#include "asset/material/texture_map.h"

typedef enum { DIO_FILL_SOLID, DIO_FILL_CORNERS, DIO_FILL_TEXTURE } dio_filling;
typedef enum { DIO_WINDING_AUTO, DIO_WINDING_CCW, DIO_WINDING_CW } dio_winding;
typedef enum {
    DIO_BLEND_OPAQUE,
    DIO_BLEND_CUTOUT,
    DIO_BLEND_KEY,
    DIO_BLEND_ALPHA,
    DIO_BLEND_MIXED,
    DIO_BLEND_ADD,
    DIO_BLEND_GLENZ
} dio_blend;
typedef enum {
    DIO_FILTER_NEAREST,
    DIO_FILTER_BILINEAR,
    DIO_FILTER_TRILINEAR,
    DIO_FILTER_ANISOTROPIC
} dio_filter;
typedef enum { DIO_TILE_OBJECT, DIO_TILE_WORLD } dio_tile_space;
typedef enum { DIO_PERSPECTIVE_ALWAYS, DIO_PERSPECTIVE_AUTO, DIO_PERSPECTIVE_NEVER } dio_perspective;
typedef enum {
    DIO_WIRE_OFF,
    DIO_WIRE_ONLY,   /* every polygon edge, in the surface's own colours */
    DIO_WIRE_OVER,   /* edges in wire_colour over the solid */
    DIO_WIRE_HIDDEN, /* edges that the solid, filled with the background, does not hide */
} dio_wireframe;

typedef enum {
#define FIELD(id, ...) DIO_SURFACE_##id,
#define MAP FIELD
#include "asset/material/common_fields.def"
#include "asset/material/physical_fields.def"
#include "asset/material/unnamed_fields.def"
#undef FIELD
#undef MAP
    DIO_SURFACE_FIELDS
} dio_surface_field;

/* A bit for each field. */
typedef __uint128_t dio_field_set __attribute__((aligned(8)));
_Static_assert(DIO_SURFACE_FIELDS < 128, "a dio_field_set has a bit for each field");
#define DIO_GIVEN(field) ((dio_field_set)1 << (field))

#define FIELD(id, type, member, ...) type member;
#define MAP(id, member, ...) dio_texture_map *member;

typedef struct dio_physical_surface {
#include "asset/material/physical_fields.def"
} dio_physical_surface;

typedef struct dio_surface {
    dio_field_set given; /* the other fields are zero until resolved */
#include "asset/material/common_fields.def"
#include "asset/material/unnamed_fields.def"
    bool lights_corners; /* an override says `gouraud 1`, and gets it however large the polygons are */
    dio_physical_surface physical; /* last, since classic kernels never read it */
} dio_surface;

#undef FIELD
#undef MAP

/* Gives `surface` every field that `over` gives. Borrows the textures. */
void dio_surface_overlay(dio_surface *surface, const dio_surface *over);

/* The surface to draw: `over` (which may be NULL) laid on `own`, with every field that neither gives
 * at its default and every implication applied (an image means filling 2, phong means shade). */
dio_surface dio_surface_resolve(const dio_surface *own, const dio_surface *over);

/* Of a resolved surface: a bit for each coordinate set that its image, glow and maps are read at. */
unsigned dio_surface_uv_sets(const dio_surface *surface);

static inline const dio_uv_layout *dio_surface_layout_of(const dio_surface *resolved,
                                                         const dio_texture_map *map) {
    return map->has_layout ? &map->layout : &resolved->image_layout;
}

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
        return surface->blend == DIO_BLEND_CUTOUT || surface->blend == DIO_BLEND_KEY;
    return !layers->is_sky && (layers->items[0].least_alpha > 0 || layers->items[0].greatest_alpha < 255);
}

/* Brings a resolved surface's textures up to date, and into the styles that it draws them in. */
void dio_surface_prepare_textures(const dio_surface *surface);
/* After that, its image and its glow as they are drawn, or NULL. */
const dio_texture *dio_surface_image(const dio_surface *surface);
const dio_texture *dio_surface_glow(const dio_surface *surface);

void dio_surface_retain(const dio_surface *surface);
void dio_surface_release(const dio_surface *surface);
