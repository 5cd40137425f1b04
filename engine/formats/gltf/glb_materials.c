/* glb_materials.c: surfaces become glTF's materials, and their maps its textures. */
#include "formats/gltf/glb_writer.h"

#include "asset/material/surface_fields.h"
#include "asset/texture/srgb.h"
#include "formats/gltf/gltf_properties.h"
#include "image/image.h"

#include <string.h>

typedef struct material_writer {
    dio_glb *glb;
    const dio_surface *surface;
    json_t *json;
} material_writer;

static json_t *section_of(const material_writer *w, dio_gltf_section section) {
    return section == DIO_GLTF_OWN           ? w->json
           : section == DIO_GLTF_METAL_ROUGH ? dio_glb_member(w->json, "pbrMetallicRoughness")
                                             : dio_glb_extension(w->glb, w->json, dio_gltf_sections[section]);
}

static void put(const material_writer *w, dio_gltf_section section, const char *key, const float *numbers,
                size_t count) {
    json_object_set_new(section_of(w, section), key,
                        count == 1 ? json_real(*numbers) : dio_glb_numbers(numbers, count));
}

static void put_number(const material_writer *w, dio_gltf_section section, const char *key, float number) {
    put(w, section, key, &number, 1);
}

/* ---- Images ---- */

static void release_texture(void *texture) {
    dio_texture_release(texture);
}

/* It is kept until the end, so that no other comes to have its address. */
static const char *describe_texture(dio_glb *glb, dio_texture *texture) {
    const char *description = dio_arena_format(&glb->arena, "image %p", (void *)texture);
    if (texture && !texture->is_copy)
        dio_arena_defer(&glb->arena, release_texture, dio_texture_retain(texture));
    return description;
}

static int add_pixels(dio_glb *glb, const char *description, dio_image image, bool has_alpha) {
    dio_bytes png = dio_image_encode_png(image, has_alpha, NULL);
    json_t *json = json_pack("{si ss}", "bufferView", dio_glb_add_view(glb, png.data, png.size, 0),
                             "mimeType", "image/png");
    free(png.data);
    return dio_glb_remember(glb, description, dio_glb_add(glb, "images", json));
}

static int add_image(dio_glb *glb, dio_texture *texture) {
    const char *description = describe_texture(glb, texture);
    int index = dio_glb_recall(glb, description);
    return index != DIO_NONE ? index
                             : add_pixels(glb, description, dio_texture_image(texture), texture->has_alpha);
}

/* glTF cannot add light to what is behind. Blending by brightness comes near that over a dark ground. */
static vec4s as_blended(vec3s light, float alpha) {
    float brightness = glms_vec3_max(light);
    return glms_vec4(brightness > 0 ? glms_vec3_divs(light, brightness) : light, brightness * alpha);
}

static int add_additive_image(dio_glb *glb, dio_texture *texture) {
    const char *description = dio_arena_format(&glb->arena, "additive %s", describe_texture(glb, texture));
    int index = dio_glb_recall(glb, description);
    if (index != DIO_NONE)
        return index;
    dio_image from = dio_texture_image(texture), to = {NULL, from.width, from.height, from.width};
    dio_pixel *texel = to.pixels = DIO_NEW(dio_pixel, (size_t)to.width * to.height);
    for (int y = 0; y < to.height; y++)
        for (int x = 0; x < to.width; x++) {
            dio_pixel own = from.pixels[(size_t)y * from.stride + x];
            vec4s blended = as_blended(dio_pixel_colour(own), (float)(own >> 24) / 255);
            *texel++ = dio_pixel_from(glms_vec3(blended), blended.w);
        }
    index = add_pixels(glb, description, to, true);
    free(to.pixels);
    return index;
}

static int shift_of(dio_channel channel) {
    return channel == DIO_CHANNEL_ALPHA ? 24 : 16 - 8 * (int)channel;
}

/* The image repeats. */
static int number_at(const dio_texture_map *map, int x, int y) {
    dio_image image = dio_texture_image(map->texture);
    dio_pixel texel = image.pixels[(size_t)((y + image.height) % image.height) * image.stride +
                                   (x + image.width) % image.width];
    int number = (int)(texel >> shift_of(map->channel) & 255);
    return map->is_inverted ? 255 - number : number;
}

/* One image with each map in the channel that is its place among the four. The others are full. */
static int add_packed_image(dio_glb *glb, const dio_texture_map *const maps[4]) {
    const char *description = "";
    dio_image image = {0};
    for (int i = 0; i < 4; i++) {
        if (!maps[i])
            continue;
        description =
            dio_arena_format(&glb->arena, "%s%d %s %d %d,", description, i,
                             describe_texture(glb, maps[i]->texture), maps[i]->channel, maps[i]->is_inverted);
        image.stride = image.width = DIO_MAX(image.width, maps[i]->texture->levels->width);
        image.height = DIO_MAX(image.height, maps[i]->texture->levels->height);
    }
    int index = dio_glb_recall(glb, description);
    if (index != DIO_NONE)
        return index;
    dio_pixel *texel = image.pixels = DIO_NEW(dio_pixel, (size_t)image.width * image.height);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++, texel++)
            for (dio_channel i = 0; i < 4; i++) {
                const dio_texture_level *size = maps[i] ? maps[i]->texture->levels : NULL;
                *texel |= (dio_pixel)(size ? number_at(maps[i], x * size->width / image.width,
                                                       y * size->height / image.height)
                                           : 255)
                          << shift_of(i);
            }
    index = add_pixels(glb, description, image, maps[DIO_CHANNEL_ALPHA] != NULL);
    free(image.pixels);
    return index;
}

/* glTF has no bump maps. These normals lean by 45 degrees where the height rises by this much in a texel. */
static const float steep_rise = 1.0f / 16;

static int add_bump_image(dio_glb *glb, const dio_texture_map *map) {
    const char *description =
        dio_arena_format(&glb->arena, "bump %s %d", describe_texture(glb, map->texture), map->channel);
    int index = dio_glb_recall(glb, description);
    if (index != DIO_NONE)
        return index;
    dio_image image = dio_texture_image(map->texture);
    image.stride = image.width;
    dio_pixel *texel = image.pixels = DIO_NEW(dio_pixel, (size_t)image.width * image.height);
    float aspect = (float)image.height / (float)image.width;
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++) {
            vec3s normal = glms_vec3_normalize(dio_vec3(
                (float)(number_at(map, x - 1, y) - number_at(map, x + 1, y)),
                (float)(number_at(map, x, y + 1) - number_at(map, x, y - 1)) * aspect, 2 * 255 * steep_rise));
            *texel++ = dio_pixel_from(glms_vec3_adds(glms_vec3_scale(normal, 0.5f), 0.5f), 1);
        }
    index = add_pixels(glb, description, image, false);
    free(image.pixels);
    return index;
}

/* ---- Maps ---- */

static int wrap_mode(uint8_t wrap) {
    return wrap == DIO_WRAP_CLAMP    ? DIO_GLTF_CLAMP_TO_EDGE
           : wrap == DIO_WRAP_MIRROR ? DIO_GLTF_MIRRORED_REPEAT
                                     : DIO_GLTF_REPEAT;
}

/* Returns the reference. */
static json_t *put_texture(const material_writer *w, dio_gltf_section section, const char *key, int image,
                           const dio_uv_layout *layout) {
    int sampler =
        dio_glb_add(w->glb, "samplers",
                    json_pack("{si si si}", "wrapS", wrap_mode(layout->wrap[0]), "wrapT",
                              wrap_mode(layout->wrap[1]), "magFilter",
                              w->surface->filter == DIO_FILTER_NEAREST ? DIO_GLTF_NEAREST : DIO_GLTF_LINEAR));
    int texture = dio_glb_add(w->glb, "textures", json_pack("{si si}", "source", image, "sampler", sampler));
    json_t *reference = json_pack("{si si}", "index", texture, "texCoord", layout->set);
    json_object_set_new(section_of(w, section), key, reference);
    if (!layout->has_transform)
        return reference;
    const float(*m)[3] = layout->transform;
    float angle = atan2f(-m[1][0], m[0][0]);
    json_object_update_new(dio_glb_extension(w->glb, reference, "KHR_texture_transform"),
                           json_pack("{s[ff] sf s[ff]}", "offset", m[0][2], m[1][2], "rotation", angle,
                                     "scale", hypotf(m[0][0], m[1][0]),
                                     m[0][1] * sinf(angle) + m[1][1] * cosf(angle)));
    return reference;
}

/* Metal and roughness share an image, and each number has its channel. An image that is not so is remade. */
static int image_for(const material_writer *w, const dio_gltf_map *row, const dio_texture_map *map) {
    const dio_texture_map *packed[4] = {0};
    bool fits = true;
    for (const dio_gltf_map *other = dio_gltf_maps; row->is_number && other->key; other++) {
        if (other->section != row->section || strcmp(other->key, row->key) != 0)
            continue;
        const dio_texture_map *each = packed[other->channel] = dio_surface_map(w->surface, other->field);
        fits &=
            each && each->texture == map->texture && each->channel == other->channel && !each->is_inverted;
    }
    return fits ? add_image(w->glb, map->texture) : add_packed_image(w->glb, packed);
}

static void put_map(const material_writer *w, const dio_gltf_map *row) {
    const dio_texture_map *map = dio_surface_map(w->surface, row->field);
    if (!map)
        return;
    json_t *reference = put_texture(w, row->section, row->key, image_for(w, row, map),
                                    dio_surface_layout_of(w->surface, map));
    if (row->strength)
        json_object_set_new(
            reference, row->strength,
            json_real(dio_surface_get(w->surface, &dio_surface_fields[row->field + 1]).number));
}

static void put_bump(const material_writer *w, dio_glb_extent extent) {
    const dio_physical_surface *physical = &w->surface->physical;
    const dio_texture_map *map = physical->bump_map;
    if (!map || physical->normal_map || !isnormal(extent.repeat))
        return;
    json_t *reference = put_texture(w, DIO_GLTF_OWN, "normalTexture", add_bump_image(w->glb, map),
                                    dio_surface_layout_of(w->surface, map));
    float scale = physical->bump_height * steep_rise * (float)map->texture->levels->width / extent.repeat;
    json_object_set_new(reference, "scale", json_real(roundf(scale * 1000) / 1000));
}

/* ---- Factors ---- */

static bool has_section(const dio_surface *surface, dio_gltf_section section) {
    const dio_physical_surface *p = &surface->physical;
    switch (section) {
    case DIO_GLTF_GLOSS:
        return false;
    case DIO_GLTF_TRANSMISSION:
    case DIO_GLTF_VOLUME:
        return p->glass > 0;
    case DIO_GLTF_COAT:
        return p->coat > 0;
    case DIO_GLTF_SHEEN:
        return glms_vec3_max(p->sheen) > 0;
    case DIO_GLTF_IRIDESCENCE:
        return p->iridescence > 0;
    case DIO_GLTF_ANISOTROPY:
        return p->anisotropy > 0;
    default:
        return true;
    }
}

static void put_factor(const material_writer *w, const dio_gltf_factor *factor) {
    const dio_field_spec *spec = &dio_surface_fields[factor->field];
    dio_field_value value = dio_surface_get(w->surface, spec);
    if (spec->kind == DIO_VALUE_COLOUR)
        put(w, factor->section, factor->key, dio_linear_colour(value.colour).raw, 3);
    else if (value.number != factor->absent)
        put_number(w, factor->section, factor->key, value.number);
}

static void put_reflection(const material_writer *w, dio_glb_extent extent) {
    const dio_surface *surface = w->surface;
    const dio_physical_surface *p = &surface->physical;
    put_number(w, DIO_GLTF_METAL_ROUGH, "metallicFactor", fmaxf(p->metal, surface->mirror));
    put_number(w, DIO_GLTF_METAL_ROUGH, "roughnessFactor", p->rough);
    float specular = glms_vec3_max(surface->specular);
    vec3s tint = specular > 0 ? glms_vec3_mul(p->specular_tint, glms_vec3_divs(surface->specular, specular))
                              : glms_vec3_one();
    if (specular != 1)
        put_number(w, DIO_GLTF_SPECULAR, "specularFactor", specular);
    if (!glms_vec3_eq(tint, 1))
        put(w, DIO_GLTF_SPECULAR, "specularColorFactor", tint.raw, 3);
    if (p->ior != 1.5f)
        put_number(w, DIO_GLTF_IOR, "ior", p->ior);
    for (const dio_gltf_factor *factor = dio_gltf_factors; factor->key; factor++)
        if (*factor->key && has_section(surface, factor->section))
            put_factor(w, factor);
    if (p->glass > 0 && !(surface->given & DIO_GIVEN(DIO_SURFACE_THICKNESS)))
        put_number(w, DIO_GLTF_VOLUME, "thicknessFactor", extent.depth);
    if (p->iridescence > 0) {
        put_number(w, DIO_GLTF_IRIDESCENCE, "iridescenceThicknessMinimum", p->film.x);
        put_number(w, DIO_GLTF_IRIDESCENCE, "iridescenceThicknessMaximum", p->film.y);
    }
    if (p->anisotropy > 0)
        put_number(w, DIO_GLTF_ANISOTROPY, "anisotropyRotation", glm_rad(p->anisotropy_angle));
    for (const dio_gltf_map *row = dio_gltf_maps; row->key; row++)
        if (DIO_GIVEN(row->field) & dio_surface_map_fields && has_section(surface, row->section))
            put_map(w, row);
    put_bump(w, extent);
    /* These need tangents, which a viewer works out only for a normal map. */
    const dio_texture_map *coat_normals = p->coat > 0 ? p->coat_normal_map : NULL;
    if ((coat_normals || p->anisotropy > 0) && !json_object_get(w->json, "normalTexture"))
        put_texture(w, DIO_GLTF_OWN, "normalTexture",
                    add_pixels(w->glb, "flat", (dio_image){(dio_pixel[]){0xff8080ff}, 1, 1, 1}, false),
                    coat_normals ? dio_surface_layout_of(surface, coat_normals) : &surface->image_layout);
}

static void put_emission(const material_writer *w) {
    const dio_surface *surface = w->surface;
    vec3s light = w->glb->is_physical || surface->emits_linear ? surface->emissive
                                                               : dio_linear_colour(surface->emissive);
    float strength = fmaxf(glms_vec3_max(light), 1);
    if (glms_vec3_max(light) <= 0)
        return;
    put(w, DIO_GLTF_OWN, "emissiveFactor", glms_vec3_divs(light, strength).raw, 3);
    if (strength > 1)
        json_object_set_new(dio_glb_extension(w->glb, w->json, "KHR_materials_emissive_strength"),
                            "emissiveStrength", json_real(strength));
    if (surface->glow)
        put_texture(w, DIO_GLTF_OWN, "emissiveTexture", add_image(w->glb, surface->glow),
                    &surface->glow_layout);
}

/* What other programs get only a likeness of. */
static void put_extras(const material_writer *w) {
    const dio_surface *surface = w->surface;
    bool finds_thickness =
        surface->physical.glass > 0 && !(surface->given & DIO_GIVEN(DIO_SURFACE_THICKNESS));
    if (surface->mirror > 0 || !surface->cast || !surface->receive || finds_thickness)
        json_object_set_new(w->json, "extras",
                            json_pack("{s{sf sf sb sb sb}}", "diorama", "mirror", surface->mirror, "metal",
                                      surface->physical.metal, "cast", surface->cast, "receive",
                                      surface->receive, "findsThickness", finds_thickness));
}

int dio_glb_add_material(dio_glb *glb, const dio_export_material *material, const char *name,
                         dio_glb_extent extent) {
    const dio_surface *surface = &material->surface;
    material_writer w = {glb, surface, json_object()};
    dio_glb_name(w.json, name);
    bool adds = surface->blend == DIO_BLEND_ADD;
    vec4s base = adds ? as_blended(material->colour, material->opacity)
                      : glms_vec4(material->colour, material->opacity);
    put(&w, DIO_GLTF_METAL_ROUGH, "baseColorFactor",
        glms_vec4(glms_vec3_clamp(dio_linear_colour(glms_vec3(base)), 0, 1), base.w).raw, 4);
    if (material->image) {
        describe_texture(glb, surface->image); /* which owns any keyed copy */
        put_texture(&w, DIO_GLTF_METAL_ROUGH, "baseColorTexture",
                    (adds ? add_additive_image : add_image)(glb, material->image), &surface->image_layout);
    }
    if (surface->blend != DIO_BLEND_OPAQUE)
        json_object_set_new(w.json, "alphaMode",
                            json_string(surface->blend <= DIO_BLEND_KEY ? "MASK" : "BLEND"));
    if (surface->blend == DIO_BLEND_CUTOUT)
        put_number(&w, DIO_GLTF_OWN, "alphaCutoff", surface->cutoff);
    json_object_set_new(w.json, "doubleSided", json_boolean(surface->winding == DIO_WINDING_AUTO));
    if (surface->shade) {
        put_reflection(&w, extent);
    } else {
        put_number(&w, DIO_GLTF_METAL_ROUGH, "metallicFactor", 0);
        dio_glb_extension(glb, w.json, "KHR_materials_unlit");
    }
    put_emission(&w);
    put_extras(&w);
    return dio_glb_add(glb, "materials", w.json);
}
