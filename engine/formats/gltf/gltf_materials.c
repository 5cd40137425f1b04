/* gltf_materials.c: glTF's materials become surfaces. Its colours are linear, and ours are sRGB. */
#include "formats/gltf/gltf.h"

#include "asset/material/surface_fields.h"
#include "asset/texture/srgb.h"
#include "formats/gltf/gltf_properties.h"

#include <string.h>

typedef struct material_reader {
    dio_gltf *gltf;
    const json_t *sections[DIO_GLTF_SECTIONS];
    dio_gltf_material *made;
    dio_surface *surface;
    bool bakes_uvs; /* the mesh's coordinates are transformed as it is read, and no map need be */
} material_reader;

/* ---- Maps ---- */

static dio_gltf_uv_source uv_source_of(const json_t *reference) {
    const json_t *transform = dio_gltf_extension(reference, "KHR_texture_transform");
    dio_gltf_uv_source source = {
        .attribute = dio_gltf_size(transform, "texCoord", dio_gltf_size(reference, "texCoord", 0))};
    float offset[2] = {0, 0}, scale[2] = {1, 1}, angle = dio_gltf_number(transform, "rotation", 0);
    dio_gltf_vector(transform, "offset", offset, 2);
    dio_gltf_vector(transform, "scale", scale, 2);
    float c = cosf(angle), s = sinf(angle);
    bool does_nothing = offset[0] == 0 && offset[1] == 0 && scale[0] == 1 && scale[1] == 1 && angle == 0;
    if (!does_nothing && isfinite(offset[0] + offset[1] + scale[0] + scale[1] + angle))
        source.layout = (dio_uv_layout){
            {{c * scale[0], s * scale[1], offset[0]}, {-s * scale[0], c * scale[1], offset[1]}},
            .has_transform = true};
    return source;
}

/* Which of the mesh's sets holds those coordinates; DIO_NONE if both are taken by others. */
static int claim_uv_set(dio_gltf_material *made, dio_gltf_uv_source source) {
    for (size_t i = 0; i < made->uv_set_count; i++)
        if (made->uv_sources[i].attribute == source.attribute &&
            dio_uv_layout_equals(&made->uv_sources[i].layout, &source.layout))
            return (int)i;
    if (made->uv_set_count == DIO_COUNT(made->uv_sources))
        return DIO_NONE;
    made->uv_sources[made->uv_set_count] = source;
    return (int)made->uv_set_count++;
}

/* Variants share their mesh's coordinates, so there the sets are the file's first two, as they stand. */
static void plan_uv_sets(material_reader *r) {
    r->bakes_uvs = !r->gltf->variant_count;
    for (const dio_gltf_map *map = dio_gltf_maps; r->bakes_uvs && map->key; map++) {
        const json_t *reference = json_object_get(r->sections[map->section], map->key);
        r->bakes_uvs = !reference || claim_uv_set(r->made, uv_source_of(reference)) != DIO_NONE;
    }
    if (!r->bakes_uvs)
        r->made->uv_set_count = 0;
    for (size_t i = 0; r->gltf->variant_count && i < 2; i++)
        claim_uv_set(r->made, (dio_gltf_uv_source){.attribute = i});
}

static dio_uv_layout layout_of(material_reader *r, const json_t *reference, const json_t *sampler) {
    dio_gltf_uv_source source = uv_source_of(reference);
    dio_uv_layout layout = r->bakes_uvs ? (dio_uv_layout){0} : source.layout;
    int set =
        claim_uv_set(r->made, r->bakes_uvs ? source : (dio_gltf_uv_source){.attribute = source.attribute});
    if (set == DIO_NONE)
        DIO_IMPORT_WARN(r->gltf->import,
                        "material '%s' uses a third set of texture coordinates; its first is used instead",
                        dio_gltf_text(r->sections[DIO_GLTF_OWN], "name"));
    layout.set = (uint8_t)DIO_MAX(set, 0);
    for (int axis = 0; axis < 2; axis++) {
        size_t mode = dio_gltf_size(sampler, axis ? "wrapT" : "wrapS", DIO_GLTF_REPEAT);
        layout.wrap[axis] = mode == DIO_GLTF_CLAMP_TO_EDGE     ? DIO_WRAP_CLAMP
                            : mode == DIO_GLTF_MIRRORED_REPEAT ? DIO_WRAP_MIRROR
                                                               : DIO_WRAP_REPEAT;
    }
    return layout;
}

/* Roughness is 1 less the product of gloss and its map, which no factor on roughness can give. NULL with an
 * error. */
static dio_texture *scale_gloss(material_reader *r, dio_texture *texture) {
    float factor = glm_clamp_zo(dio_gltf_number(r->sections[DIO_GLTF_GLOSS], "glossinessFactor", 1));
    dio_image from = dio_texture_image(texture), to = {NULL, from.width, from.height, from.width};
    if (factor == 1)
        return texture;
    if (!dio_gltf_count_bytes(r->gltf, (double)to.width * to.height * sizeof(dio_pixel)))
        return NULL;
    dio_pixel *texel = to.pixels = DIO_NEW(dio_pixel, (size_t)to.width * to.height);
    for (int y = 0; y < to.height; y++)
        for (int x = 0; x < to.width; x++)
            *texel++ = (dio_pixel)((float)(from.pixels[(size_t)y * from.stride + x] >> 24) * factor + 0.5f)
                       << 24;
    texture = dio_texture_create(to, NULL);
    free(to.pixels);
    return dio_import_keep_texture(r->gltf->import, texture);
}

static bool read_map(material_reader *r, const dio_gltf_map *map) {
    const json_t *reference = json_object_get(r->sections[map->section], map->key);
    const json_t *json = reference ? dio_gltf_require(r->gltf, "textures", reference, "index") : NULL;
    dio_texture *texture = json ? dio_gltf_texture(r->gltf, json) : NULL;
    if (!texture)
        return json || !reference;
    bool is_gloss = map->section == DIO_GLTF_GLOSS && map->field == DIO_SURFACE_ROUGH_MAP;
    if (is_gloss && !(texture = scale_gloss(r, texture)))
        return false;
    const json_t *sampler = dio_gltf_item(r->gltf->document, "samplers", json, "sampler");
    dio_surface *surface = r->surface;
    dio_uv_layout layout = layout_of(r, reference, sampler);
    if (map->field == DIO_SURFACE_IMAGE) {
        dio_import_set_texture(surface, map->field, texture);
        DIO_GIVE(surface, IMAGE_LAYOUT, image_layout, layout);
        if (dio_gltf_size(sampler, "magFilter", 0) == DIO_GLTF_NEAREST)
            DIO_GIVE(surface, FILTER, filter, DIO_FILTER_NEAREST);
    } else if (map->field == DIO_SURFACE_GLOW) {
        dio_import_set_texture(surface, map->field, texture);
        DIO_GIVE(surface, GLOW_LAYOUT, glow_layout, layout);
    } else {
        dio_surface_set_map(surface, map->field,
                            (dio_texture_map){.texture = texture,
                                              .has_layout = true,
                                              .layout = layout,
                                              .channel = map->channel,
                                              .is_inverted = is_gloss});
    }
    if (map->strength)
        dio_import_set(surface, map->field + 1, &(float){dio_gltf_number(reference, map->strength, 1)});
    return true;
}

/* ---- Factors ---- */

static vec3s colour_of(const json_t *object, const char *key, float absent) {
    vec3s colour = glms_vec3_broadcast(absent);
    dio_gltf_vector(object, key, colour.raw, 3);
    return colour;
}

static void set_number(material_reader *r, dio_surface_field field, float number) {
    dio_import_set(r->surface, field, &number);
}

static void read_factor(material_reader *r, const dio_gltf_factor *factor) {
    const json_t *object = r->sections[factor->section];
    if (object && dio_surface_fields[factor->field].kind == DIO_VALUE_COLOUR)
        dio_import_set(r->surface, factor->field,
                       dio_srgb_colour(colour_of(object, factor->key, factor->absent)).raw);
    else if (object)
        set_number(r, factor->field, dio_gltf_number(object, factor->key, factor->absent));
}

/* A non-metal whose reflection face on is the specular colour. The tint multiplies the 4% that it would be.
 */
static void read_gloss(material_reader *r) {
    const json_t *gloss = r->sections[DIO_GLTF_GLOSS];
    set_number(r, DIO_SURFACE_METAL, 0);
    set_number(r, DIO_SURFACE_ROUGH,
               r->surface->physical.rough_map ? 1 : 1 - dio_gltf_number(gloss, "glossinessFactor", 1));
    dio_import_set(r->surface, DIO_SURFACE_SPECULAR_TINT,
                   glms_vec3_divs(colour_of(gloss, "specularFactor", 1), 0.04f).raw);
}

static void read_reflection(material_reader *r) {
    const json_t *const *in = r->sections;
    set_number(r, DIO_SURFACE_METAL, dio_gltf_number(in[DIO_GLTF_METAL_ROUGH], "metallicFactor", 1));
    set_number(r, DIO_SURFACE_ROUGH, dio_gltf_number(in[DIO_GLTF_METAL_ROUGH], "roughnessFactor", 1));
    if (in[DIO_GLTF_GLOSS])
        read_gloss(r);
    if (in[DIO_GLTF_SPECULAR]) {
        dio_import_set(r->surface, DIO_SURFACE_SPECULAR_TINT,
                       colour_of(in[DIO_GLTF_SPECULAR], "specularColorFactor", 1).raw);
        dio_import_set(r->surface, DIO_SURFACE_SPECULAR,
                       glms_vec3_broadcast(dio_gltf_number(in[DIO_GLTF_SPECULAR], "specularFactor", 1)).raw);
        set_number(r, DIO_SURFACE_SHININESS, 0); /* so it is no highlight in classic light */
    }
    float ior = dio_gltf_number(in[DIO_GLTF_IOR], "ior", 1.5f);
    if (in[DIO_GLTF_IOR])
        set_number(r, DIO_SURFACE_IOR, ior == 0 ? INFINITY : ior);
    if (in[DIO_GLTF_IRIDESCENCE])
        dio_import_set(
            r->surface, DIO_SURFACE_FILM,
            (float[]){dio_gltf_number(in[DIO_GLTF_IRIDESCENCE], "iridescenceThicknessMinimum", 100),
                      dio_gltf_number(in[DIO_GLTF_IRIDESCENCE], "iridescenceThicknessMaximum", 400)});
    if (in[DIO_GLTF_ANISOTROPY])
        set_number(r, DIO_SURFACE_ANISOTROPY_ANGLE,
                   glm_deg(dio_gltf_number(in[DIO_GLTF_ANISOTROPY], "anisotropyRotation", 0)));
    for (const dio_gltf_factor *factor = dio_gltf_factors; factor->key; factor++)
        read_factor(r, factor);
}

static void read_emission(material_reader *r) {
    const json_t *own = r->sections[DIO_GLTF_OWN];
    float strength =
        dio_gltf_number(dio_gltf_extension(own, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    vec3s light = glms_vec3_scale(colour_of(own, "emissiveFactor", 0), strength);
    if (r->gltf->holds_srgb)
        light = dio_linear_colour(light);
    /* With its image missing, the whole surface would shine. */
    if (!(glms_vec3_max(light) > 0) || (json_object_get(own, "emissiveTexture") && !r->surface->glow)) {
        dio_surface_unset(r->surface, DIO_SURFACE_GLOW);
        return;
    }
    dio_import_set(r->surface, DIO_SURFACE_EMISSIVE, light.raw);
    DIO_GIVE(r->surface, EMITS_LINEAR, emits_linear, true);
    dio_import_underlay_glow(r->surface);
}

/* Returns the colour for the polygons. */
static dio_pixel read_base_colour(material_reader *r, unsigned kind) {
    vec4s factor = glms_vec4_one();
    dio_gltf_vector(r->sections[DIO_GLTF_METAL_ROUGH], "baseColorFactor", factor.raw, 4);
    dio_gltf_vector(r->sections[DIO_GLTF_GLOSS], "diffuseFactor", factor.raw, 4);
    vec3s colour = r->gltf->holds_srgb ? glms_vec3(factor) : dio_srgb_colour(glms_vec3(factor));
    bool is_plain = !r->surface->image && !(kind & DIO_GLTF_HAS_COLOURS);
    if (is_plain)
        dio_import_set(r->surface, DIO_SURFACE_COLOUR, colour.raw);
    else
        dio_give_tint(r->surface, colour);

    const char *mode = dio_gltf_text(r->sections[DIO_GLTF_OWN], "alphaMode");
    bool is_cut_out = !strcmp(mode, "MASK");
    r->made->uses_alpha = is_cut_out || !strcmp(mode, "BLEND");
    if (r->made->uses_alpha)
        dio_give_blend(r->surface, is_cut_out ? DIO_BLEND_CUTOUT : DIO_BLEND_ALPHA, factor.w);
    if (is_cut_out)
        set_number(r, DIO_SURFACE_CUTOFF, dio_gltf_number(r->sections[DIO_GLTF_OWN], "alphaCutoff", 0.5f));
    return is_plain ? dio_pixel_from(colour, 1) : DIO_WHITE;
}

/* As glb_materials.c writes them. */
static void read_extras(material_reader *r) {
    const json_t *ours = json_object_get(json_object_get(r->sections[DIO_GLTF_OWN], "extras"), "diorama");
    if (dio_gltf_number(ours, "mirror", 0) > 0) {
        set_number(r, DIO_SURFACE_MIRROR, dio_gltf_number(ours, "mirror", 0));
        set_number(r, DIO_SURFACE_METAL, dio_gltf_number(ours, "metal", 0));
    }
    if (json_is_false(json_object_get(ours, "cast")))
        DIO_GIVE(r->surface, CAST, cast, false);
    if (json_is_false(json_object_get(ours, "receive")))
        DIO_GIVE(r->surface, RECEIVE, receive, false);
    if (json_is_true(json_object_get(ours, "findsThickness")))
        dio_surface_unset(r->surface, DIO_SURFACE_THICKNESS);
}

/* ---- Materials ---- */

static dio_gltf_material *convert(dio_gltf *gltf, const json_t *json, unsigned kind) {
    dio_import_material *material = dio_import_add_material(gltf->import, NULL);
    material_reader r = {
        gltf, {json}, DIO_ARENA_NEW(gltf->arena, dio_gltf_material, 1), .surface = &material->surface};
    r.made->number = (uint32_t)gltf->import->materials.count - 1;
    bool is_unlit = dio_gltf_extension(json, "KHR_materials_unlit");
    for (dio_gltf_section each = DIO_GLTF_GLOSS; each < DIO_GLTF_SECTIONS && !is_unlit; each++)
        r.sections[each] = dio_gltf_extension(json, dio_gltf_sections[each]);
    if (!r.sections[DIO_GLTF_GLOSS])
        r.sections[DIO_GLTF_METAL_ROUGH] = json_object_get(json, "pbrMetallicRoughness");

    plan_uv_sets(&r);
    for (const dio_gltf_map *map = dio_gltf_maps; map->key; map++)
        if ((!is_unlit || map->field == DIO_SURFACE_IMAGE) && !read_map(&r, map))
            return NULL;
    if (!is_unlit) {
        read_reflection(&r);
        read_emission(&r);
    }
    read_extras(&r);
    material->colour = read_base_colour(&r, kind);
    /* With no normals, faces are flat, and lines and points unlit. */
    r.surface->gouraud = kind & DIO_GLTF_HAS_NORMALS;
    dio_give_shade(r.surface, !is_unlit && (kind & DIO_GLTF_HAS_NORMALS || !(kind & DIO_GLTF_HAS_NO_FACES)));
    if (!json_is_true(json_object_get(json, "doubleSided")))
        dio_give_winding(r.surface, DIO_WINDING_CCW);
    return r.made;
}

/* `user` is a primitive, or one of its mappings to variants. */
static const dio_gltf_material *material_for(dio_gltf *gltf, const json_t *user, unsigned kind) {
    const json_t *json = NULL;
    if (json_object_get(user, "material") && !(json = dio_gltf_require(gltf, "materials", user, "material")))
        return NULL;
    size_t number = dio_gltf_size(user, "material", dio_gltf_count(gltf->document, "materials"));
    dio_gltf_material **kept = &gltf->materials[number][kind];
    if (!*kept && (*kept = convert(gltf, json, kind)) && json)
        DIO_GIVE(&DIO_LAST(gltf->import->materials).surface, MATERIAL, material, (uint32_t)number + 1);
    return *kept;
}

const dio_gltf_material *dio_gltf_material_of(dio_gltf *gltf, const json_t *primitive, unsigned kind) {
    const dio_gltf_material *usual = material_for(gltf, primitive, kind);
    const json_t *variation = dio_gltf_extension(primitive, "KHR_materials_variants");
    if (!usual || !variation)
        return usual;

    dio_import *import = gltf->import;
    dio_gltf_material *varied = DIO_ARENA_NEW(gltf->arena, dio_gltf_material, 1);
    *varied = *usual;
    uint32_t *variants = DIO_ARENA_NEW(gltf->arena, uint32_t, gltf->variant_count);
    for (size_t i = 0; i < gltf->variant_count; i++)
        variants[i] = usual->number;
    DIO_GLTF_EACH (mapping, variation, "mappings") {
        const dio_gltf_material *other = material_for(gltf, mapping, kind);
        if (!other)
            return NULL;
        DIO_GLTF_EACH (variant, mapping, "variants")
            if (dio_gltf_as_size(variant) < gltf->variant_count)
                variants[dio_gltf_as_size(variant)] = other->number;
    }
    dio_import_material copy = import->materials.items[usual->number];
    copy.variants = variants;
    dio_surface_retain(&copy.surface);
    varied->number = (uint32_t)import->materials.count;
    DIO_ARENA_PUSH(gltf->arena, import->materials, copy);
    return varied;
}
