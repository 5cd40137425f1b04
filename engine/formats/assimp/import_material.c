/* import_material.c: assimp's materials become surfaces. The same key means a little else in each format. */
#include "formats/assimp/conversion.h"

#include "files/image.h"

#include <assimp/GltfMaterial.h>
#include <string.h>

/* Each takes one of the AI_MATKEY macros, which stand for three arguments. */
static float number_of(const struct aiMaterial *m, float absent, const char *key, unsigned type,
                       unsigned index) {
    float value;
    return aiGetMaterialFloatArray(m, key, type, index, &value, NULL) == aiReturn_SUCCESS && isfinite(value)
               ? value
               : absent;
}

static vec3s colour_of(const struct aiMaterial *m, float absent, const char *key, unsigned type,
                       unsigned index) {
    struct aiColor4D c;
    if (aiGetMaterialColor(m, key, type, index, &c) != aiReturn_SUCCESS || !isfinite(c.r + c.g + c.b))
        return glms_vec3_broadcast(absent);
    return glms_vec3_clamp(dio_vec3(c.r, c.g, c.b), 0, 1);
}

static int integer_of(const struct aiMaterial *m, const char *key, unsigned type, unsigned index) {
    int value = 0;
    aiGetMaterialIntegerArray(m, key, type, index, &value, NULL);
    return value;
}

static bool text_is(const struct aiMaterial *m, const char *text, const char *key, unsigned type,
                    unsigned index) {
    struct aiString value;
    return aiGetMaterialString(m, key, type, index, &value) == aiReturn_SUCCESS && !strcmp(value.data, text);
}

static dio_texture *embedded_texture(dio_conversion *c, size_t index) {
    const struct aiTexture *embedded = c->scene->mTextures[index];
    const char *name = c->import->source->file->name;
    dio_report trouble = {0};
    dio_image image;
    dio_texture *texture = NULL;
    if (dio_image_decode(embedded->pcData, embedded->mWidth, name, &image, &trouble)) {
        texture = dio_texture_create(image, NULL);
        free(image.pixels);
    } else {
        dio_warning(c->import->load->report, DIO_IN_FILE(name),
                    "embedded texture %zu: %s; its material is drawn in plain colour", index,
                    DIO_LAST(trouble.diagnostics).message);
    }
    dio_report_clear(&trouble);
    return texture;
}

static dio_texture *keep_texture(dio_conversion *c, const char *label, dio_texture *texture) {
    dio_names_set(&c->texture_numbers, label, (uint32_t)c->textures.count);
    DIO_PUSH(c->textures, texture);
    return texture;
}

static dio_texture *texture_named(dio_conversion *c, const char *name) {
    uint32_t known = dio_names_get(&c->texture_numbers, name);
    if (known != DIO_NOT_FOUND)
        return c->textures.items[known];
    size_t embedded = name[0] == '*' ? strtoul(name + 1, NULL, 10) : SIZE_MAX;
    return keep_texture(c, name,
                        embedded < c->scene->mNumTextures
                            ? embedded_texture(c, embedded)
                            : dio_load_foreign_texture(c->import->load, c->import->source, name));
}

/* A copy for `blend key`, with holes where the alpha is under the cut-off. */
static dio_texture *cut_out(dio_conversion *c, const dio_texture *texture, const char *name, float cutoff) {
    char *label = dio_format("%s\n%.2f", name, cutoff);
    uint32_t known = dio_names_get(&c->texture_numbers, label);
    dio_texture *copy = known != DIO_NOT_FOUND ? c->textures.items[known] : NULL;
    if (!copy) {
        copy = keep_texture(c, label, dio_texture_create(dio_texture_image(texture), NULL));
        dio_image image = dio_texture_edit(copy);
        for (dio_pixel *row = image.pixels; image.height--; row += image.stride)
            for (int x = 0; x < image.width; x++)
                row[x] = dio_keyed_texel(row[x], (float)(row[x] >> 24) < cutoff * 255);
        dio_texture_refresh(copy);
    }
    free(label);
    return copy;
}

/* assimp has v running up the image, and we have it running down. */
static mat3s uv_transform_of(const struct aiMaterial *m, const dio_import *import) {
    const mat3s flip = {{{1, 0, 0}, {0, -1, 0}, {0, 1, 1}}};
    struct aiString name = {0};
    aiGetMaterialString(m, AI_MATKEY_NAME, &name);
    size_t number = strtoul(name.data, NULL, 10);
    if (number < import->image_placements.count) {
        dio_image_placement placement = import->image_placements.items[number];
        return glms_mat3_mul(flip, glms_scale2d(glms_translate2d_make(placement.offset), placement.scale));
    }

    float t[5];
    unsigned count = DIO_COUNT(t);
    if (aiGetMaterialFloatArray(m, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), t, &count) != aiReturn_SUCCESS ||
        count != DIO_COUNT(t))
        return flip;
    vec2s offset = dio_vec2(t[0], t[1]), scale = dio_vec2(t[2], t[3]);
    float angle = t[4];
    if (import->dialect == DIO_IMPORT_GLTF) {
        /* Undoes assimp's restatement of the offset, to apply the transform as glTF defines it. */
        offset = dio_vec2(offset.x - scale.x / 2 * (1 - cosf(angle) - sinf(angle)),
                          scale.y / 2 * (cosf(angle) - sinf(angle) - 1) + 1 - scale.y - offset.y);
        return glms_mat3_mul(glms_scale2d(glms_rotate2d(glms_translate2d_make(offset), angle), scale), flip);
    }
    /* 3D Studio moves the image, then turns it clockwise and tiles it about its middle. */
    mat3s matrix = glms_rotate2d(glms_scale2d(glms_translate2d_make(dio_vec2(0.5f, 0.5f)), scale), angle);
    return glms_mat3_mul(flip, glms_translate2d(matrix, dio_vec2(-0.5f - offset.x, -0.5f - offset.y)));
}

static void convert_highlight(const struct aiMaterial *m, dio_dialect dialect, dio_surface *surface) {
    float shininess = number_of(m, 0, AI_MATKEY_SHININESS);
    vec3s specular = colour_of(m, 0, AI_MATKEY_COLOR_SPECULAR);
    if (dialect == DIO_IMPORT_GLTF || shininess <= 1)
        return;
    if (dialect != DIO_IMPORT_OBJ) { /* glossiness from 0 to 1, which assimp has multiplied up */
        shininess = exp2f(10 * fminf(shininess / (dialect == DIO_IMPORT_3DS ? 100.0f : 15.0f), 1));
        specular = glms_vec3_scale(specular, glm_clamp_zo(number_of(m, 0, AI_MATKEY_SHININESS_STRENGTH)));
    }
    if (glms_vec3_max(specular) == 0)
        return;
    surface->given |= DIO_GIVEN(DIO_SURFACE_SPECULAR) | DIO_GIVEN(DIO_SURFACE_SHININESS);
    surface->specular = specular;
    surface->shininess = fminf(shininess, 1000);
}

static void convert_blend(dio_conversion *c, const struct aiMaterial *m, const char *image_name,
                          dio_surface *surface) {
    float opacity = number_of(m, 1, AI_MATKEY_OPACITY);
    bool has_alpha = surface->image && surface->image->has_alpha;
    if (c->import->dialect != DIO_IMPORT_GLTF) {
        if (opacity <= 0) /* exporters disagree on which end of the scale is opaque */
            opacity = 1;
        if (opacity < 1 || (has_alpha && aiGetMaterialTextureCount(m, aiTextureType_OPACITY)))
            dio_give_blend(surface, DIO_BLEND_ALPHA, opacity);
    } else if (text_is(m, "BLEND", AI_MATKEY_GLTF_ALPHAMODE)) {
        dio_give_blend(surface, DIO_BLEND_ALPHA, opacity);
    } else if (has_alpha && text_is(m, "MASK", AI_MATKEY_GLTF_ALPHAMODE)) {
        float cutoff = glm_clamp_zo(number_of(m, 0.5f, AI_MATKEY_GLTF_ALPHACUTOFF));
        surface->image = cut_out(c, surface->image, image_name, cutoff);
        dio_give_blend(surface, DIO_BLEND_KEY, 1);
    }
}

static void convert_image(dio_conversion *c, const struct aiMaterial *m, dio_import_material *material) {
    struct aiString name = {0};
    dio_surface *surface = &material->surface;
    if (aiGetMaterialString(m, AI_MATKEY_TEXTURE_DIFFUSE(0), &name) == aiReturn_SUCCESS && name.length)
        dio_give_image(surface, texture_named(c, name.data));
    convert_blend(c, m, name.data, surface);
    material->uv_transform = uv_transform_of(m, c->import);
    material->uv_set = (unsigned)integer_of(m, AI_MATKEY_UVWSRC_DIFFUSE(0)) % AI_MAX_NUMBER_OF_TEXTURECOORDS;
    if (surface->image && integer_of(m, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0)) == aiTextureMapMode_Clamp &&
        integer_of(m, AI_MATKEY_MAPPINGMODE_V_DIFFUSE(0)) == aiTextureMapMode_Clamp) {
        surface->given |= DIO_GIVEN(DIO_SURFACE_WRAP);
        surface->wrap = DIO_WRAP_CLAMP;
    }
}

dio_import_material *dio_convert_material(dio_conversion *c, unsigned index) {
    dio_import_material *material = &c->materials[index];
    if (material->converted)
        return material;
    const struct aiMaterial *m = c->scene->mMaterials[index];
    dio_dialect dialect = c->import->dialect;
    vec3s diffuse = colour_of(m, 0.6f, AI_MATKEY_COLOR_DIFFUSE);
    *material = (dio_import_material){
        .converted = true, .surface = dio_imported_surface(), .colour = dio_pixel_from(diffuse, 1)};
    dio_surface *surface = &material->surface;
    convert_image(c, m, material);
    convert_highlight(m, dialect, surface);

    /* A grey beside an OBJ's image is only the exporter's default; 3D Studio's image replaces the colour. */
    if (surface->image &&
        (dialect == DIO_IMPORT_GLTF || (dialect == DIO_IMPORT_OBJ && !glms_vec3_eq_all(diffuse))))
        dio_give_tint(surface, diffuse);

    vec3s emissive = colour_of(m, 0, AI_MATKEY_COLOR_EMISSIVE);
    bool glows = dialect == DIO_IMPORT_OBJ || dialect == DIO_IMPORT_GLTF;
    if (glows && glms_vec3_max(emissive) > 0 && !aiGetMaterialTextureCount(m, aiTextureType_EMISSIVE)) {
        surface->given |= DIO_GIVEN(DIO_SURFACE_EMISSIVE);
        surface->emissive = emissive;
    }
    if (dialect == DIO_IMPORT_GLTF) {
        material->tints_corners = !surface->image;
        dio_give_shade(surface, integer_of(m, AI_MATKEY_SHADING_MODEL) != aiShadingMode_Unlit);
        if (!integer_of(m, AI_MATKEY_TWOSIDED))
            dio_give_winding(surface, DIO_WINDING_CCW);
    }
    return material;
}
