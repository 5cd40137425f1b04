/* The style in which a surface draws each of its textures. */
#include "asset/material/surface_fields.h"

static dio_texture_style colour_style(const dio_surface *surface) {
    return (dio_texture_style){.content = surface->is_physical ? DIO_CONTENT_SRGB : DIO_CONTENT_PLAIN};
}

static dio_texture_style image_style(const dio_surface *surface) {
    dio_texture_style style = colour_style(surface);
    dio_blend blend = surface->blend;
    if (blend == DIO_BLEND_OPAQUE || surface->layers)
        return style;
    style.keys_black = blend == DIO_BLEND_KEY || blend == DIO_BLEND_MIXED;
    /* sRGB texels cannot be premultiplied, and a cut-out shows even faint ones in full. */
    style.alpha =
        dio_surface_blends(surface) && !surface->is_physical ? DIO_ALPHA_PREMULTIPLIED : DIO_ALPHA_STRAIGHT;
    if (dio_surface_has_holes(surface)) {
        float cutoff =
            blend == DIO_BLEND_KEY ? 0.5f : fminf(surface->cutoff / fmaxf(surface->opacity, 1e-6f), 1);
        style.cutoff = (uint8_t)DIO_CLAMP(lroundf(cutoff * 256 / DIO_CUTOFF_STEP) * DIO_CUTOFF_STEP, 1, 255);
    }
    return style;
}

static dio_texture_style style_of(const dio_surface *surface, dio_surface_field field) {
    switch (field) {
    case DIO_SURFACE_IMAGE:
        return image_style(surface);
    case DIO_SURFACE_GLOW:
    case DIO_SURFACE_SHEEN_MAP:
    case DIO_SURFACE_SPECULAR_TINT_MAP:
        return colour_style(surface);
    case DIO_SURFACE_NORMAL_MAP:
    case DIO_SURFACE_COAT_NORMAL_MAP:
        return (dio_texture_style){.content = DIO_CONTENT_NORMALS};
    default:
        return (dio_texture_style){0};
    }
}

void dio_surface_prepare_textures(const dio_surface *surface) {
    DIO_EACH_FIELD (spec, surface->given & dio_surface_texture_fields) {
        dio_texture *texture = dio_field_get(surface, spec).texture;
        if (texture)
            dio_texture_prepare(texture, style_of(surface, spec->field));
    }
    DIO_EACH_FIELD (spec, surface->is_physical ? surface->given & dio_surface_map_fields : 0) {
        dio_texture_map *map = dio_surface_map(surface, spec->field);
        if (map)
            map->drawn = dio_texture_prepare(map->texture, style_of(surface, spec->field));
    }
}

const dio_texture *dio_surface_image(const dio_surface *surface) {
    return surface->image ? dio_texture_prepared(surface->image, image_style(surface)) : NULL;
}

const dio_texture *dio_surface_glow(const dio_surface *surface) {
    return surface->glow ? dio_texture_prepared(surface->glow, colour_style(surface)) : NULL;
}
