/* import_material.c: assimp's materials become surfaces. The same key means a little else in each format. */
#include "formats/assimp/conversion.h"

#include "formats/gltf/gltf.h"
#include "image/image.h"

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
    /* 3D Studio moves the image, then turns it clockwise and tiles it about its middle. A mirrored tile holds
     * the image twice, for which assimp has doubled the scale and halved the offset. */
    float span = integer_of(m, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0)) == aiTextureMapMode_Mirror ? 2 : 1;
    mat3s matrix =
        glms_rotate2d(glms_scale2d(glms_translate2d_make(dio_vec2(span / 2, span / 2)), scale), angle);
    return glms_mat3_mul(
        flip, glms_translate2d(matrix, dio_vec2(-0.5f - span * offset.x, -0.5f - span * offset.y)));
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

static dio_texture *texture_of(dio_conversion *c, const struct aiMaterial *m, enum aiTextureType type) {
    struct aiString name;
    return aiGetMaterialString(m, AI_MATKEY_TEXTURE(type, 0), &name) == aiReturn_SUCCESS && name.length
               ? dio_convert_texture(c, name.data)
               : NULL;
}

static void convert_blend(dio_conversion *c, const struct aiMaterial *m, const dio_texture *image,
                          dio_surface *surface, dio_texture_recipe *recipe) {
    float opacity = number_of(m, 1, AI_MATKEY_OPACITY);
    if (c->import->dialect != DIO_IMPORT_GLTF) {
        if (opacity <= 0) /* exporters disagree on which end of the scale is opaque */
            opacity = 1;
        recipe->mask = texture_of(c, m, aiTextureType_OPACITY);
        if (opacity < 1 || (recipe->mask && (recipe->mask != image || image->has_alpha)))
            dio_give_blend(surface, DIO_BLEND_ALPHA, opacity);
    } else if (text_is(m, "BLEND", AI_MATKEY_GLTF_ALPHAMODE)) {
        dio_give_blend(surface, DIO_BLEND_ALPHA, opacity);
    } else if (image && image->has_alpha && text_is(m, "MASK", AI_MATKEY_GLTF_ALPHAMODE)) {
        recipe->cutoff = glm_clamp_zo(number_of(m, 0.5f, AI_MATKEY_GLTF_ALPHACUTOFF));
        if (recipe->cutoff > 0)
            dio_give_blend(surface, DIO_BLEND_KEY, 1);
    }
}

static void convert_sampling(const struct aiMaterial *m, const dio_texture *image,
                             dio_import_material *material, dio_texture_recipe *recipe) {
    dio_surface *surface = &material->surface;
    int modes[] = {integer_of(m, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0)),
                   integer_of(m, AI_MATKEY_MAPPINGMODE_V_DIFFUSE(0))};
    int sides[] = {image->levels[0].width, image->levels[0].height};
    for (int axis = 0; axis < 2; axis++)
        recipe->mirrors[axis] =
            modes[axis] == aiTextureMapMode_Mirror && 2 * sides[axis] <= DIO_MAX_IMAGE_SIDE;
    mat3s halving = glms_scale2d_make(dio_vec2(recipe->mirrors[0] ? 0.5f : 1, recipe->mirrors[1] ? 0.5f : 1));
    material->uv_transform = glms_mat3_mul(halving, material->uv_transform);
    if (modes[0] == aiTextureMapMode_Clamp && modes[1] == aiTextureMapMode_Clamp) {
        surface->given |= DIO_GIVEN(DIO_SURFACE_WRAP);
        surface->wrap = DIO_WRAP_CLAMP;
    }
    if (integer_of(m, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(aiTextureType_DIFFUSE, 0)) == DIO_GLTF_NEAREST) {
        surface->given |= DIO_GIVEN(DIO_SURFACE_FILTER);
        surface->filter = DIO_FILTER_NEAREST;
    }
}

/* An MTL's map_Ke often comes with a Ke of 0, or none. */
static dio_texture *convert_emission(dio_conversion *c, const struct aiMaterial *m, dio_surface *surface) {
    dio_dialect dialect = c->import->dialect;
    vec3s emissive = colour_of(m, 0, AI_MATKEY_COLOR_EMISSIVE);
    bool has_colour = glms_vec3_max(emissive) > 0;
    if (dialect != DIO_IMPORT_OBJ && !(dialect == DIO_IMPORT_GLTF && has_colour))
        return NULL;
    dio_texture *glow = texture_of(c, m, aiTextureType_EMISSIVE);
    if (has_colour && (glow || !aiGetMaterialTextureCount(m, aiTextureType_EMISSIVE))) {
        surface->given |= DIO_GIVEN(DIO_SURFACE_EMISSIVE);
        surface->emissive = emissive;
    }
    return glow;
}

static void convert_images(dio_conversion *c, const struct aiMaterial *m, vec3s diffuse,
                           dio_import_material *material) {
    dio_surface *surface = &material->surface;
    dio_texture *image = texture_of(c, m, aiTextureType_DIFFUSE), *glow = convert_emission(c, m, surface);
    dio_texture_recipe recipe = {0};
    convert_blend(c, m, image, surface, &recipe);
    material->uv_transform = uv_transform_of(m, c->import);
    material->uv_set = (unsigned)integer_of(m, AI_MATKEY_UVWSRC_DIFFUSE(0)) % AI_MAX_NUMBER_OF_TEXTURECOORDS;
    if (image)
        convert_sampling(m, image, material, &recipe);
    if (!image && !glow && !recipe.mask)
        return;
    dio_give_image(surface, dio_remake_texture(c, image, recipe));
    if (glow)
        dio_give_glow(surface,
                      dio_remake_texture(
                          c, glow, (dio_texture_recipe){.mirrors = {recipe.mirrors[0], recipe.mirrors[1]}}));

    /* A grey beside an OBJ's image is only the exporter's default; 3D Studio's image replaces the colour. */
    dio_dialect dialect = c->import->dialect;
    if (!image || dialect == DIO_IMPORT_GLTF || (dialect == DIO_IMPORT_OBJ && !glms_vec3_eq_all(diffuse)))
        dio_give_tint(surface, diffuse);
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
    convert_images(c, m, diffuse, material);
    convert_highlight(m, dialect, surface);
    if (dialect == DIO_IMPORT_GLTF) {
        material->tints_corners = !surface->image;
        dio_give_shade(surface, integer_of(m, AI_MATKEY_SHADING_MODEL) != aiShadingMode_Unlit);
        if (!integer_of(m, AI_MATKEY_TWOSIDED))
            dio_give_winding(surface, DIO_WINDING_CCW);
    }
    return material;
}
