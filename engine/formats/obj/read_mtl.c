/* read_mtl.c: one material of an MTL file. */
#include "formats/obj/obj_lines.h"

#include "asset/material/surface_fields.h"

#include <string.h>
#include <strings.h>

typedef enum { KD, KS, KE, SHEEN, NS, D, TR, ILLUM, ROUGH, METAL, COAT, COAT_ROUGH, NUMBERS } mtl_number;
typedef enum {
    MAP_KD,
    MAP_D,
    MAP_KE,
    MAP_ROUGH,
    MAP_METAL,
    MAP_NORMAL,
    MAP_BUMP,
    MAP_BUMP_TOO,
    MAPS
} mtl_map;

static const char *const number_keywords[] = {"Kd", "Ks",    "Ke", "Ps", "Ns", "d",
                                              "Tr", "illum", "Pr", "Pm", "Pc", "Pcr"};
static const char *const map_keywords[] = {"map_Kd", "map_d", "map_Ke",   "map_Pr",
                                           "map_Pm", "norm",  "map_bump", "bump"};

typedef struct mtl_image {
    dio_texture *texture;
    bool is_named, clamps;
    vec2s offset, scale;
    float strength;
} mtl_image;

typedef struct mtl_material {
    vec3s numbers[NUMBERS]; /* a single one is repeated */
    bool has[NUMBERS];
    mtl_image images[MAPS];
} mtl_material;

static void read_numbers(dio_import *import, dio_obj_lines *lines, mtl_number which, mtl_material *m) {
    double n[3];
    int count = dio_obj_take_numbers(lines, n, which <= KE ? 3 : 1);
    if (count == 1 || count == 3) {
        m->numbers[which] = dio_vec3((float)n[0], (float)n[count / 2], (float)n[count - 1]);
        m->has[which] = true;
    } else {
        dio_warning(import->load->report, lines->place, "this '%s' is ignored: expected %s",
                    number_keywords[which], which <= KE ? "r g b" : "a number");
    }
}

/* Each has one word or up to three numbers. False if it is no option, but the start of the file's name. */
static bool read_option(dio_obj_lines *lines, mtl_image *image) {
    const char *start = lines->at, *option = dio_obj_next_word(lines);
    float *kept = !strcmp(option, "-s") ? image->scale.raw : !strcmp(option, "-o") ? image->offset.raw : NULL;
    bool is_clamp = !strcmp(option, "-clamp"), is_strength = !strcmp(option, "-bm");
    if (strchr(option, '.')) {
        lines->at = start;
        return false;
    }
    double n[3];
    int count = dio_obj_take_numbers(lines, n, is_strength ? 1 : 3);
    for (int i = 0; kept && i < DIO_MIN(count, 2); i++)
        kept[i] = (float)n[i];
    if (is_strength && count)
        image->strength = (float)n[0];
    const char *value = count ? NULL : dio_obj_next_word(lines);
    image->clamps |= is_clamp && value && !strcmp(value, "on");
    return true;
}

static void read_image(dio_import *import, dio_obj_lines *lines, mtl_image *image) {
    *image = (mtl_image){.is_named = true, .scale = {{1, 1}}, .strength = 1};
    while (dio_obj_has_word(lines) && *lines->at == '-' && read_option(lines, image))
        continue;
    char *name = dio_obj_name(lines);
    if (!name)
        return;
    name += *name == '"';
    name[strcspn(name, "\"")] = '\0';
    if (strrchr(name, '.') && strrchr(name, '#') && strrchr(name, '.') < strrchr(name, '#'))
        dio_obj_cut_comment(name);
    image->texture = dio_import_texture(import, name);
}

static void read_lines(dio_import *import, dio_obj_lines *lines, mtl_material *m) {
    while (dio_obj_next_line(lines)) {
        const char *word = dio_obj_next_word(lines);
        if (word && !strcasecmp(word, "newmtl"))
            return;
        for (mtl_number i = 0; word && i < NUMBERS; i++)
            if (!strcasecmp(word, number_keywords[i])) {
                read_numbers(import, lines, i, m);
                word = NULL;
            }
        for (mtl_map i = 0; word && i < MAPS; i++)
            if (!strcasecmp(word, map_keywords[i])) {
                read_image(import, lines, &m->images[i == MAP_BUMP_TOO ? MAP_BUMP : i]);
                word = NULL;
            }
    }
}

/* From the file's coordinates, where v runs up, to the image's. */
static mat3s transform_of(const mtl_image *image) {
    return image->is_named
               ? glms_mat3_mul(DIO_FLIP_V, glms_scale2d(glms_translate2d_make(image->offset), image->scale))
               : DIO_FLIP_V;
}

/* From the first image's coordinates to the other's. */
static mat3s transform_between(const mtl_image *first, const mtl_image *other) {
    mat3s from = transform_of(first);
    return isnormal(glms_mat3_det(from)) ? glms_mat3_mul(transform_of(other), glms_mat3_inv(from))
                                         : glms_mat3_identity();
}

/* How an image lies, on coordinates that the first image's options have already placed. */
static dio_uv_layout layout_of(const mtl_image *first, const mtl_image *image) {
    uint8_t wrap = image->clamps ? DIO_WRAP_CLAMP : DIO_WRAP_REPEAT;
    dio_uv_layout layout = {.wrap = {wrap, wrap}};
    layout.has_transform =
        !glms_vec2_eqv(first->offset, image->offset) || !glms_vec2_eqv(first->scale, image->scale);
    mat3s matrix = transform_between(first, image);
    for (int i = 0; layout.has_transform && i < 6; i++)
        layout.transform[i / 3][i % 3] = matrix.raw[i % 3][i / 3];
    return layout;
}

static void set_map(dio_surface *surface, dio_surface_field field, const mtl_image *first,
                    const mtl_image *image) {
    if (image->texture)
        dio_surface_set_map(
            surface, field,
            (dio_texture_map){image->texture, true, layout_of(first, image), .channel = DIO_CHANNEL_GREEN});
}

/* Blender writes normal maps as `map_bump`. They are lilac on the whole, and height maps grey. */
static bool is_normal_map(const dio_texture *texture) {
    vec3s mean = dio_pixel_colour(texture->texels[texture->levels[texture->level_count - 1].offset]);
    return mean.z > fmaxf(mean.x, mean.y) + 0.15f;
}

static void set_physical(const mtl_material *m, const mtl_image *first, dio_surface *surface) {
    static const dio_surface_field fields[NUMBERS] = {[SHEEN] = DIO_SURFACE_SHEEN,
                                                      [ROUGH] = DIO_SURFACE_ROUGH,
                                                      [METAL] = DIO_SURFACE_METAL,
                                                      [COAT] = DIO_SURFACE_COAT,
                                                      [COAT_ROUGH] = DIO_SURFACE_COAT_ROUGH};
    const mtl_image *images = m->images, *bump = &images[MAP_BUMP];
    for (mtl_number i = 0; i < NUMBERS; i++) {
        bool is_replaced =
            (i == ROUGH && images[MAP_ROUGH].texture) || (i == METAL && images[MAP_METAL].texture);
        if (fields[i] && m->has[i] && !is_replaced)
            dio_import_set(surface, fields[i], m->numbers[i].raw);
    }
    set_map(surface, DIO_SURFACE_ROUGH_MAP, first, &images[MAP_ROUGH]);
    set_map(surface, DIO_SURFACE_METAL_MAP, first, &images[MAP_METAL]);
    const mtl_image *normals = images[MAP_NORMAL].texture                      ? &images[MAP_NORMAL]
                               : bump->texture && is_normal_map(bump->texture) ? bump
                                                                               : NULL;
    if (normals) {
        set_map(surface, DIO_SURFACE_NORMAL_MAP, first, normals);
        dio_import_set(surface, DIO_SURFACE_NORMAL_STRENGTH, &normals->strength);
    } else if (bump->texture) {
        set_map(surface, DIO_SURFACE_BUMP_MAP, first, bump);
        dio_import_set(surface, DIO_SURFACE_BUMP_HEIGHT,
                       &(float){bump->strength * dio_surface_defaults.physical.bump_height});
    }
}

/* Returns the image whose options place the mesh's coordinates. */
static const mtl_image *set_images(dio_import *import, const mtl_material *m, dio_surface *surface) {
    const mtl_image *colour = &m->images[MAP_KD], *mask = &m->images[MAP_D], *glow = &m->images[MAP_KE],
                    *first = colour;
    while (!first->texture && first < &m->images[MAPS - 1])
        first++;
    if (!first->texture)
        first = colour;
    dio_texture *image =
        dio_import_masked(import, colour->texture, mask->texture, transform_between(first, mask));
    dio_import_set_texture(surface, DIO_SURFACE_IMAGE, image);
    dio_import_set_texture(surface, DIO_SURFACE_GLOW, glow->texture);
    dio_import_underlay_glow(surface);
    if (glow->texture && layout_of(first, glow).has_transform)
        DIO_GIVE(surface, GLOW_LAYOUT, glow_layout, layout_of(first, glow));
    if (surface->image && first->clamps)
        DIO_GIVE(surface, WRAP, wrap, DIO_WRAP_CLAMP);
    /* A grey beside an image is only the exporter's default. */
    if (surface->image && (!colour->texture || !glms_vec3_eq_all(m->numbers[KD])))
        dio_give_tint(surface, m->numbers[KD]);
    /* An image often comes with a Ke of 0, or none. */
    if (glms_vec3_max(m->numbers[KE]) > 0 && (glow->texture || !glow->is_named))
        dio_import_set(surface, DIO_SURFACE_EMISSIVE, m->numbers[KE].raw);
    return first;
}

void dio_obj_read_material(dio_import *import, dio_obj_material *material, const char *name) {
    mtl_material m = {.numbers[KD] = dio_pixel_colour(DIO_IMPORT_GREY)};
    dio_obj_lines lines = {import->arena, material->place, .at = material->text};
    read_lines(import, &lines, &m);

    material->number = (uint32_t)import->materials.count;
    dio_import_material *made = dio_import_add_material(import, name);
    made->colour = dio_pixel_from(m.numbers[KD], 1);
    const mtl_image *first = set_images(import, &m, &made->surface);
    material->uv_transform = transform_of(first);
    dio_import_set_blend(&made->surface, m.has[D] ? m.numbers[D].x : 1 - m.numbers[TR].x,
                         m.images[MAP_KD].texture, m.images[MAP_D].texture);
    set_physical(&m, first, &made->surface);
    bool is_matt = m.has[ILLUM] && m.numbers[ILLUM].x < 2;
    if (!is_matt)
        dio_import_set_highlight(&made->surface, m.numbers[KS], m.numbers[NS].x);
}
