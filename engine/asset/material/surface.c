#include "asset/material/surface.h"

#include "asset/material/surface_fields.h"
#include "asset/texture/srgb.h"

#define GIVES(surface, field) (((surface)->given & DIO_GIVEN(DIO_SURFACE_##field)) != 0)

/* A physical model gives `specular` as a share of its reflection, and says so with a power of 0. */
static bool lacks_highlight(const dio_surface *surface) {
    return GIVES(surface, ROUGH) && GIVES(surface, SHININESS) && surface->shininess == 0;
}

/* What an override implies beats what lies beneath it says outright: `image` on an object shows
 * even though the model's polygons say `filling 0`. */
static void withdraw_contradictions(dio_surface *surface, const dio_surface *over) {
    if (over->image || (GIVES(over, COLOUR) && surface->filling == DIO_FILL_CORNERS))
        dio_surface_unset(surface, DIO_SURFACE_FILLING);
    if ((over->gouraud || over->phong) && !surface->shade)
        dio_surface_unset(surface, DIO_SURFACE_SHADE);
    if (GIVES(over, OPACITY) && surface->blend == DIO_BLEND_OPAQUE)
        dio_surface_unset(surface, DIO_SURFACE_BLEND);
    if (GIVES(over, SPECULAR) && lacks_highlight(surface))
        dio_surface_unset(surface, DIO_SURFACE_SHININESS);
    if (GIVES(over, EMISSIVE))
        dio_surface_unset(surface, DIO_SURFACE_EMITS_LINEAR);
    if (GIVES(over, SHADOW)) {
        dio_surface_unset(surface, DIO_SURFACE_CAST);
        dio_surface_unset(surface, DIO_SURFACE_RECEIVE);
    }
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
        surface->shade = surface->gouraud || surface->phong || surface->is_physical;
    if (!GIVES(surface, EMISSIVE) && surface->glow)
        surface->emissive = glms_vec3_one();
    if (!GIVES(surface, CREASE) && surface->gouraud)
        surface->crease = 180;
    if (!GIVES(surface, BLEND) && GIVES(surface, CUTOFF))
        surface->blend = DIO_BLEND_CUTOUT;
    else if (!GIVES(surface, BLEND) && GIVES(surface, OPACITY) && surface->opacity < 1)
        surface->blend = DIO_BLEND_ALPHA;
    if (!GIVES(surface, OPACITY) && surface->blend <= DIO_BLEND_KEY)
        surface->opacity = 1;
    if (!GIVES(surface, CAST))
        surface->cast = surface->shadow;
    if (!GIVES(surface, RECEIVE))
        surface->receive = surface->shadow;
    surface->shadow = surface->cast && surface->receive;
}

static void settle_layouts(dio_surface *surface) {
    if (!GIVES(surface, GLOW_LAYOUT))
        surface->glow_layout = surface->image_layout;
    for (int axis = 0; axis < 2 && GIVES(surface, WRAP); axis++)
        surface->image_layout.wrap[axis] = surface->glow_layout.wrap[axis] = (uint8_t)surface->wrap;
    if (surface->image_layout.wrap[0] == surface->image_layout.wrap[1])
        surface->wrap = surface->image_layout.wrap[0];
}

static float likely_roughness(const dio_surface *surface) {
    if (surface->physical.rough_map)
        return 1;
    if (surface->physical.glass > 0 || surface->mirror > 0)
        return 0;
    /* The width of the lobe that matches Blinn's power is the square of the roughness. */
    return GIVES(surface, SHININESS) ? sqrtf(sqrtf(2 / (surface->shininess + 2))) : surface->physical.rough;
}

static void apply_physical_defaults(dio_surface *surface) {
    dio_physical_surface *physical = &surface->physical;
    if (!GIVES(surface, FILTER))
        surface->filter = DIO_FILTER_ANISOTROPIC;
    if (!GIVES(surface, SPECULAR))
        surface->specular = glms_vec3_one();
    /* A map alone gives the number itself. */
    if (!GIVES(surface, METAL) && physical->metal_map)
        physical->metal = 1;
    if (!GIVES(surface, GLASS) && physical->glass_map)
        physical->glass = 1;
    if (!GIVES(surface, COAT) && physical->coat_map)
        physical->coat = 1;
    if (!GIVES(surface, COAT_ROUGH) && physical->coat_rough_map)
        physical->coat_rough = 1;
    if (!GIVES(surface, SHEEN) && physical->sheen_map)
        physical->sheen = glms_vec3_one();
    if (!GIVES(surface, SHEEN_ROUGH) && physical->sheen_rough_map)
        physical->sheen_rough = 1;
    if (!GIVES(surface, IRIDESCENCE) && physical->iridescence_map)
        physical->iridescence = 1;
    if (!GIVES(surface, ANISOTROPY) && physical->anisotropy_map)
        physical->anisotropy = 1;
    if (!GIVES(surface, ROUGH))
        physical->rough = likely_roughness(surface);
}

/* What classic shading can show of a model that was made for physical lighting. */
static void approximate_physical(dio_surface *surface) {
    const float clear_share = 0.8f; /* the rest keeps the glass itself in sight */
    surface->emissive =
        surface->emits_linear ? dio_srgb_colour(surface->emissive) : glms_vec3_clamp(surface->emissive, 0, 1);
    if (lacks_highlight(surface))
        surface->specular = glms_vec3_zero();
    if (surface->physical.glass > 0 && surface->blend != DIO_BLEND_ADD) {
        surface->opacity *= 1 - clear_share * surface->physical.glass * (1 - surface->physical.metal);
        if (surface->blend <= DIO_BLEND_KEY)
            surface->blend = surface->blend == DIO_BLEND_KEY ? DIO_BLEND_MIXED : DIO_BLEND_ALPHA;
    }
}

static void overlay_all_but_look(dio_surface *surface, dio_surface over) {
    over.given &= DIO_GIVEN(DIO_SURFACE_IS_PHYSICAL) | DIO_GIVEN(DIO_SURFACE_OPACITY) |
                  DIO_GIVEN(DIO_SURFACE_WIREFRAME) | DIO_GIVEN(DIO_SURFACE_WIRE_COLOUR) |
                  DIO_GIVEN(DIO_SURFACE_SHADOW) | DIO_GIVEN(DIO_SURFACE_CAST) |
                  DIO_GIVEN(DIO_SURFACE_RECEIVE);
    over.image = NULL;
    dio_surface_overlay(surface, &over);
}

dio_surface dio_surface_resolve(const dio_surface *own, const dio_surface *over) {
    dio_surface given = *own, resolved = dio_surface_defaults;
    if (over && own->keeps_look)
        overlay_all_but_look(&given, *over);
    else if (over)
        dio_surface_overlay(&given, over);
    dio_surface_copy_fields(&resolved, &given, given.given);
    resolved.given = given.given;
    resolved.lights_corners = over && GIVES(over, GOURAUD) && over->gouraud;
    apply_implications(&resolved);
    settle_layouts(&resolved);
    if (resolved.is_physical)
        apply_physical_defaults(&resolved);
    else
        approximate_physical(&resolved);
    return resolved;
}

bool dio_surface_is_smooth(const dio_surface *surface) {
    for (int i = 0; surface->layers && i < surface->layers->count; i++)
        if (surface->layers->items[i].mapping == DIO_MAPPING_ENVIRONMENT ||
            surface->layers->items[i].corner_alpha == DIO_CORNERS_HIGHLIGHT)
            return true;
    return surface->envmap || (surface->shade && (surface->gouraud || surface->phong));
}

bool dio_surface_is_see_through(const dio_surface *surface) {
    return surface->blend != DIO_BLEND_OPAQUE || surface->wireframe == DIO_WIRE_ONLY ||
           dio_surface_blends(surface) || dio_surface_has_holes(surface) || surface->physical.glass > 0;
}

unsigned dio_surface_uv_sets(const dio_surface *surface) {
    unsigned sets = surface->filling == DIO_FILL_TEXTURE ? 1u << surface->image_layout.set : 0;
    if (surface->glow)
        sets |= 1u << surface->glow_layout.set;
    DIO_EACH_FIELD (spec, surface->is_physical ? surface->given & dio_surface_map_fields : 0) {
        const dio_texture_map *map = dio_surface_map(surface, spec->field);
        if (map)
            sets |= 1u << dio_surface_layout_of(surface, map)->set;
    }
    return sets;
}
