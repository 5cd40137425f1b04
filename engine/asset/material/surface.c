#include "asset/material/surface.h"

#include "asset/material/layers.h"
#include "asset/material/surface_fields.h"

#define GIVES(surface, field) (((surface)->given & DIO_GIVEN(DIO_SURFACE_##field)) != 0)

/* What an override implies beats what lies beneath it says outright: `image` on an object shows
 * even though the model's polygons say `filling 0`. */
static void withdraw_contradictions(dio_surface *surface, const dio_surface *over) {
    if (over->image || (GIVES(over, COLOUR) && surface->filling == DIO_FILL_CORNERS))
        dio_surface_unset(surface, DIO_SURFACE_FILLING);
    if ((over->gouraud || over->phong) && !surface->shade)
        dio_surface_unset(surface, DIO_SURFACE_SHADE);
    if (GIVES(over, OPACITY) && surface->blend == DIO_BLEND_OPAQUE)
        dio_surface_unset(surface, DIO_SURFACE_BLEND);
}

void dio_surface_overlay(dio_surface *surface, const dio_surface *over) {
    withdraw_contradictions(surface, over);
    dio_surface_copy_fields(surface, over, over->given);
    surface->given |= over->given;
}

static void apply_implications(dio_surface *surface) {
    bool lacks_its_image = surface->filling == DIO_FILL_TEXTURE && !surface->image;
    if (!GIVES(surface, FILLING) || lacks_its_image)
        surface->filling = surface->image           ? DIO_FILL_TEXTURE
                           : GIVES(surface, COLOUR) ? DIO_FILL_SOLID
                                                    : DIO_FILL_CORNERS;
    if (!GIVES(surface, SHADE))
        surface->shade = surface->gouraud || surface->phong;
    if (!GIVES(surface, EMISSIVE) && surface->glow)
        surface->emissive = glms_vec3_one();
    if (!GIVES(surface, CREASE) && surface->gouraud)
        surface->crease = 180;
    if (!GIVES(surface, BLEND) && GIVES(surface, OPACITY) && surface->opacity < 1)
        surface->blend = DIO_BLEND_ALPHA;
    if (!GIVES(surface, OPACITY) && (surface->blend == DIO_BLEND_OPAQUE || surface->blend == DIO_BLEND_KEY))
        surface->opacity = 1;
}

dio_surface dio_surface_resolve(const dio_surface *own, const dio_surface *over) {
    dio_surface given = *own, resolved = dio_surface_defaults;
    if (over)
        dio_surface_overlay(&given, over);
    dio_surface_copy_fields(&resolved, &given, given.given);
    resolved.given = given.given;
    resolved.is_broad =
        own->is_broad && !(over && (GIVES(over, SHADE) || GIVES(over, GOURAUD) || GIVES(over, PHONG)));
    apply_implications(&resolved);
    return resolved;
}

bool dio_surface_is_smooth(const dio_surface *surface) {
    for (int i = 0; surface->layers && i < surface->layers->count; i++)
        if (surface->layers->items[i].mapping == DIO_MAPPING_ENVIRONMENT)
            return true;
    return surface->envmap || (surface->shade && (surface->gouraud || surface->phong));
}

bool dio_surface_is_see_through(const dio_surface *surface) {
    return surface->blend != DIO_BLEND_OPAQUE || surface->wireframe == DIO_WIRE_ONLY ||
           dio_surface_blends(surface) || dio_surface_has_holes(surface);
}

void dio_surface_retain(const dio_surface *surface) {
    dio_texture_retain(surface->image);
    dio_texture_retain(surface->glow);
    dio_texture_retain(surface->lightmap);
    dio_texture_retain(surface->envmap);
    dio_layers_retain(surface->layers);
}

void dio_surface_release(const dio_surface *surface) {
    dio_texture_release(surface->image);
    dio_texture_release(surface->glow);
    dio_texture_release(surface->lightmap);
    dio_texture_release(surface->envmap);
    dio_layers_release(surface->layers);
}
