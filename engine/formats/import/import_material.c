/* import_material.c: what the materials of imported formats have in common. */
#include "formats/import/import.h"

#include "asset/material/surface_fields.h"

dio_import_material *dio_import_add_material(dio_import *import, const char *name) {
    dio_import_material material = {.surface = dio_imported_surface(), .colour = DIO_IMPORT_GREY};
    if (name) {
        DIO_PUSH(import->model->material_names, dio_string_copy(name));
        material.surface.material = (uint32_t)import->model->material_names.count;
        material.surface.given |= DIO_GIVEN(DIO_SURFACE_MATERIAL);
    }
    DIO_ARENA_PUSH(import->arena, import->materials, material);
    return &DIO_LAST(import->materials);
}

void dio_import_set(dio_surface *surface, dio_surface_field field, const float *numbers) {
    const dio_field_spec *spec = &dio_surface_fields[field];
    dio_field_value value = {0};
    for (int i = 0; i < dio_value_numbers(spec->kind); i++)
        value.numbers[i] = fminf(fmaxf(numbers[i], spec->low), spec->high);
    dio_field_store(surface, spec, value);
    surface->given |= DIO_GIVEN(field);
}

void dio_import_set_texture(dio_surface *surface, dio_surface_field field, dio_texture *texture) {
    if (texture)
        free(dio_surface_set(surface, &dio_surface_fields[field], (dio_field_value){.texture = texture}));
}

void dio_import_underlay_glow(dio_surface *surface) {
    if (surface->glow && !surface->image)
        dio_give_image(surface, dio_texture_create((dio_image){(dio_pixel[]){DIO_WHITE}, 1, 1, 1}, NULL));
}

void dio_import_set_highlight(dio_surface *surface, vec3s colour, float power) {
    /* Exporters give matt surfaces a white highlight of a very low power, which would wash them out. */
    const float full_power = 10;
    if (power <= 1 || !(glms_vec3_max(colour) > 0))
        return;
    colour = glms_vec3_scale(glms_vec3_clamp(colour, 0, 1), glm_pow2(fminf(power / full_power, 1)));
    dio_import_set(surface, DIO_SURFACE_SPECULAR, colour.raw);
    dio_import_set(surface, DIO_SURFACE_SHININESS, &(float){fminf(power, 1000)});
}

/* Alpha that is nearly all 0 or 1 cuts a shape out; alpha that is all 0 was never meant. */
static dio_blend blend_of_alpha(const dio_texture *texture) {
    if (!texture || !texture->has_alpha)
        return DIO_BLEND_OPAQUE;
    dio_image image = dio_texture_image(texture);
    size_t shown = 0, partial = 0;
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++) {
            unsigned alpha = image.pixels[(size_t)y * image.stride + x] >> 24;
            shown += alpha >= 16;
            partial += alpha >= 16 && alpha < 240;
        }
    return !shown ? DIO_BLEND_OPAQUE : partial * 5 < shown ? DIO_BLEND_CUTOUT : DIO_BLEND_ALPHA;
}

void dio_import_set_blend(dio_surface *surface, float opacity, const dio_texture *image,
                          const dio_texture *mask) {
    if (opacity <= 0) /* exporters disagree on which end of the scale is opaque */
        opacity = 1;
    dio_blend blend = opacity < 1 || (mask && (mask != image || image->has_alpha)) ? DIO_BLEND_ALPHA
                                                                                   : blend_of_alpha(image);
    if (blend != DIO_BLEND_OPAQUE)
        dio_give_blend(surface, blend, opacity);
}

static void release_texture(void *texture) {
    dio_texture_release(texture);
}

dio_texture *dio_import_keep_texture(dio_import *import, dio_texture *texture) {
    return dio_arena_defer(import->arena, release_texture, texture);
}

dio_texture *dio_import_texture(dio_import *import, const char *name) {
    if (!name || !*name)
        return NULL;
    return dio_import_keep_texture(import, dio_load_foreign_texture(import->load, import->source, name));
}

/* The image repeats, and a missing one is white. */
static dio_pixel texel_at(const dio_texture *texture, vec3s uv) {
    if (!texture)
        return DIO_WHITE;
    dio_image image = dio_texture_image(texture);
    float x = fmaxf(uv.x - floorf(uv.x), 0) * (float)image.width,
          y = fmaxf(uv.y - floorf(uv.y), 0) * (float)image.height;
    return image
        .pixels[(size_t)DIO_MIN((int)y, image.height - 1) * image.stride + DIO_MIN((int)x, image.width - 1)];
}

static dio_texture *apply_mask(const dio_texture *image, const dio_texture *mask, mat3s to_mask) {
    dio_image result = dio_texture_image(image ? image : mask);
    result.stride = result.width;
    dio_pixel *texel = result.pixels = DIO_NEW(dio_pixel, (size_t)result.width * result.height);
    for (int y = 0; y < result.height; y++)
        for (int x = 0; x < result.width; x++) {
            vec3s uv = dio_vec3(((float)x + 0.5f) / (float)result.width,
                                ((float)y + 0.5f) / (float)result.height, 1);
            dio_pixel alpha = texel_at(mask, glms_mat3_mulv(to_mask, uv)) << (mask->has_alpha ? 0 : 16);
            *texel++ = (texel_at(image, uv) & 0xffffff) | (alpha & 0xff000000);
        }
    dio_texture *masked = dio_texture_create(result, NULL);
    free(result.pixels);
    return masked;
}

dio_texture *dio_import_masked(dio_import *import, dio_texture *image, const dio_texture *mask,
                               mat3s to_mask) {
    if (!mask || mask == image)
        return image;
    /* Many materials may ask for one pair. */
    const char *key = dio_arena_format(import->arena, "%p %p %x", (void *)image, (const void *)mask,
                                       dio_hash_bytes(&to_mask, sizeof to_mask));
    if (dio_names_get(import->masked_numbers, key) == DIO_NOT_FOUND) {
        dio_names_set(import->masked_numbers, key, (uint32_t)import->masked.count);
        DIO_ARENA_PUSH(import->arena, import->masked,
                       dio_import_keep_texture(import, apply_mask(image, mask, to_mask)));
    }
    return import->masked.items[dio_names_get(import->masked_numbers, key)];
}
