/* read_halflife.c: a studio model's textures, skins and body groups. */
#include "formats/mdl/halflife.h"

#include "asset/animation/animation.h"

#include <string.h>

enum {
    TEXTURES_AT = 180,
    SKINS_AT = 192,
    BODY_GROUPS_AT = 204,
    TEXTURE_BYTES = 80,
    BODY_GROUP_BYTES = 76,
    SUBMODEL_BYTES = 112,
    MESH_BYTES = 20,
    CORNER_BYTES = 8,
    NAME_BYTES = 64,
    PALETTE_BYTES = 768,
    MOST_SLOTS = 256, /* and as many skins, body groups and choices in one */
};

enum { FLAT = 0x01, CHROME = 0x02, FULL_BRIGHT = 0x04, ADDITIVE = 0x20, MASKED = 0x40 };

typedef struct studio_texture {
    dio_surface surface; /* retained */
    vec2s size;
} studio_texture;

/* A part under construction. The tables give the mesh's own numbers, from 1. */
typedef struct studio_part {
    size_t index;
    uint16_t bindings[DIO_STUDIO_MOST_BONES], surfaces[MOST_SLOTS];
} studio_part;

typedef struct mesh_reader {
    dio_studio studio;
    DIO_ARRAY(studio_texture) textures; /* the last is plain, for a slot that has none */
    DIO_ARRAY(uint16_t) skin_table;
    size_t slot_count, skin_count;
    dio_player *at_rest;
    int64_t allowance; /* records may overlap, so the work that they cause is held to the file's size */
    uint32_t first_position;
    DIO_ARRAY(vec3s) normals;
    DIO_ARRAY(dio_corner) corners;
} mesh_reader;

static dio_surface surface_of(dio_texture *texture, int32_t flags) {
    dio_surface surface = dio_imported_surface();
    dio_give_winding(&surface, DIO_WINDING_CCW);
    dio_give_shade(&surface, !(flags & (FLAT | FULL_BRIGHT | ADDITIVE)) || flags & CHROME);
    if (flags & CHROME) {
        surface.given |= DIO_GIVEN(DIO_SURFACE_ENVMAP) | DIO_GIVEN(DIO_SURFACE_ENVMAP_SHARE);
        surface.envmap = texture;
        surface.envmap_share = 1;
    } else {
        dio_give_image(&surface, texture);
    }
    if (flags & (ADDITIVE | MASKED))
        dio_give_blend(&surface, flags & ADDITIVE ? DIO_BLEND_ADD : DIO_BLEND_KEY, 1);
    return surface;
}

static bool read_textures(mesh_reader *r, dio_cursor file) {
    dio_cursor table = dio_studio_header_table(&file, TEXTURES_AT, TEXTURE_BYTES);
    for (int64_t allowance = (int64_t)file.size; table.at < table.size && !file.overrun;) {
        dio_cursor_take(&table, 1, NAME_BYTES);
        int32_t flags = dio_cursor_i32(&table), width = dio_cursor_i32(&table),
                height = dio_cursor_i32(&table);
        int64_t texels = (int64_t)width * height;
        dio_cursor image = dio_cursor_slice(&file, dio_cursor_i32(&table), texels + PALETTE_BYTES, 1);
        file.overrun |= width < 1 || height < 1 || DIO_MAX(width, height) > DIO_MAX_IMAGE_SIDE ||
                        (allowance -= texels + PALETTE_BYTES) < 0;
        if (file.overrun)
            break;
        dio_texture *texture = dio_paletted_texture(image.data, width, height, image.data + texels,
                                                    flags & MASKED ? 255 : DIO_NONE);
        DIO_ARENA_PUSH(r->studio.load->arena, r->textures,
                       (studio_texture){surface_of(texture, flags), dio_vec2((float)width, (float)height)});
    }

    dio_cursor counts = dio_cursor_slice(&file, SKINS_AT, 3, sizeof(int32_t));
    r->slot_count = dio_cursor_u32(&counts);
    r->skin_count = dio_cursor_u32(&counts);
    file.overrun |= r->slot_count > MOST_SLOTS || r->skin_count > MOST_SLOTS;
    dio_cursor skins =
        dio_cursor_slice(&file, dio_cursor_i32(&counts), (int64_t)r->skin_count, 2 * r->slot_count);
    while (!file.overrun && skins.at < skins.size) {
        DIO_ARENA_PUSH(r->studio.load->arena, r->skin_table, dio_cursor_u16(&skins));
        file.overrun |= DIO_LAST(r->skin_table) >= r->textures.count;
    }
    return !file.overrun || dio_refuse(r->studio.load, r->studio.source, "its textures or skins are damaged");
}

/* They are in a file of their own when the model has none. */
static bool find_textures(mesh_reader *r) {
    dio_bytes own = {0};
    bool ok = dio_studio_header_table(&r->studio.file, TEXTURES_AT, TEXTURE_BYTES).size
                  ? read_textures(r, r->studio.file)
                  : dio_studio_companion(&r->studio, "T", "the model is drawn in grey", &own) &&
                        (!own.data || read_textures(r, dio_cursor_over(own.data, own.size)));
    DIO_ARENA_PUSH(r->studio.load->arena, r->textures, (studio_texture){surface_of(NULL, 0), dio_vec2(1, 1)});
    for (uint32_t i = 0; ok && r->skin_count > 1 && i < r->skin_count; i++)
        DIO_PUSH(r->studio.model->skins, (dio_skin){.first_frame = i, .frame_count = 1});
    return ok;
}

static const studio_texture *texture_in(const mesh_reader *r, size_t skin, size_t slot) {
    bool listed = skin < r->skin_count && slot < r->slot_count;
    return listed ? &r->textures.items[r->skin_table.items[skin * r->slot_count + slot]]
                  : &DIO_LAST(r->textures);
}

static dio_part *part_of(const mesh_reader *r, const studio_part *building) {
    return &r->studio.model->parts.items[building->index];
}

/* The file has each vector in its bone's space. They are kept as they lie at rest, so that the mesh makes
 * sense by itself, to the mesh tools for one. */
static bool read_vectors(mesh_reader *r, dio_cursor *submodel, studio_part *building, bool are_positions) {
    dio_cursor *file = &r->studio.file, bones = dio_studio_table(file, submodel, 1);
    dio_cursor vectors = dio_cursor_slice(file, dio_cursor_i32(submodel), (int64_t)bones.size, sizeof(vec3s));
    dio_part *part = part_of(r, building);
    if ((r->allowance -= (int64_t)bones.size) < 0)
        return false;
    while (bones.at < bones.size) {
        uint8_t bone = dio_cursor_u8(&bones);
        if (bone >= r->studio.bone_count)
            return false;
        mat4s matrix = dio_player_joint(r->at_rest, bone);
        vec3s vector = glms_mat4_mulv3(matrix, dio_cursor_vec3(&vectors), are_positions);
        if (!are_positions) {
            DIO_ARENA_PUSH(r->studio.load->arena, r->normals, vector);
            continue;
        }
        if (!building->bindings[bone]) {
            DIO_PUSH(part->bindings, (dio_binding){.joint = bone, .inverse_bind = glms_mat4_inv(matrix)});
            building->bindings[bone] = (uint16_t)part->bindings.count;
        }
        vectors.not_finite |= !glms_vec3_isvalid(vector);
        dio_mesh_add_position(part->mesh, vector);
        DIO_PUSH(part->mesh->influences, (dio_influence){{building->bindings[bone] - 1}, {1}});
    }
    return !file->overrun && !(are_positions && vectors.not_finite);
}

static bool read_corners(mesh_reader *r, dio_cursor list, const dio_mesh *mesh, vec2s texture_size) {
    r->corners.count = 0;
    while (list.at < list.size) {
        uint32_t position = r->first_position + dio_cursor_u16(&list), normal = dio_cursor_u16(&list);
        float u = dio_cursor_i16(&list), v = dio_cursor_i16(&list);
        if (position >= mesh->positions.count || normal >= r->normals.count)
            return false;
        DIO_ARENA_PUSH(r->studio.load->arena, r->corners,
                       (dio_corner){.position = position,
                                    .normal = r->normals.items[normal],
                                    .uv = glms_vec2_div(dio_vec2(u, v), texture_size)});
    }
    return true;
}

/* Each command is a count of corners: above 0 for a strip, below 0 for a fan, and 0 at the end. */
static bool read_mesh(mesh_reader *r, dio_cursor record, studio_part *building) {
    dio_mesh *mesh = part_of(r, building)->mesh;
    dio_cursor commands = r->studio.file;
    dio_cursor_seek(&record, 4);
    dio_cursor_seek(&commands, dio_cursor_i32(&record));
    uint32_t slot = dio_cursor_u32(&record);
    if (slot >= MOST_SLOTS || --r->allowance < 0)
        return false;
    const studio_texture *texture = texture_in(r, 0, slot);
    if (!building->surfaces[slot])
        building->surfaces[slot] = (uint16_t)(dio_mesh_add_surface(mesh, &texture->surface) + 1);
    dio_polygon polygon = {.corner_count = 3,
                           .surface = building->surfaces[slot] - 1u,
                           .colour = DIO_GREY,
                           .has = DIO_HAS_NORMALS | DIO_HAS_UVS};

    for (int count; (count = dio_cursor_i16(&commands));) {
        if ((r->allowance -= abs(count)) < 0 ||
            !read_corners(r, dio_cursor_section(&commands, abs(count), CORNER_BYTES), mesh, texture->size))
            return false;
        for (size_t i = 0; i + 2 < r->corners.count; i++) {
            dio_corner corners[3];
            for (int k = 0; k < 3; k++) /* fronts are clockwise in the file */
                corners[2 - k] = r->corners.items[count > 0 ? dio_strip_corner(i, k) : k ? i + k : 0];
            dio_add_imported_polygon(mesh, polygon, corners);
        }
    }
    return !commands.overrun;
}

static bool read_submodel(mesh_reader *r, dio_cursor submodel, studio_part *building) {
    dio_cursor_seek(&submodel, 72);
    dio_cursor meshes = dio_studio_table(&r->studio.file, &submodel, MESH_BYTES);
    r->first_position = (uint32_t)part_of(r, building)->mesh->positions.count;
    r->normals.count = 0;
    bool ok = read_vectors(r, &submodel, building, true) && read_vectors(r, &submodel, building, false);
    while (ok && meshes.at < meshes.size)
        ok = read_mesh(r, dio_cursor_section(&meshes, 1, MESH_BYTES), building);
    return ok;
}

static studio_part open_part(mesh_reader *r, int group, int choice) {
    dio_part *part = dio_model_add_part(r->studio.model, dio_mesh_create());
    part->body_group = group;
    part->body_choice = choice;
    return (studio_part){.index = r->studio.model->parts.count - 1};
}

static void add_variants(mesh_reader *r, const studio_part *building) {
    dio_part *part = part_of(r, building);
    size_t surface_count = part->mesh->surfaces.count;
    for (size_t skin = 1; skin < r->skin_count; skin++) {
        DIO_RESIZE(part->variant_surfaces, skin * surface_count);
        for (size_t slot = 0; slot < MOST_SLOTS; slot++)
            if (building->surfaces[slot]) {
                dio_surface *variant =
                    &part->variant_surfaces.items[(skin - 1) * surface_count + building->surfaces[slot] - 1];
                *variant = texture_in(r, skin, slot)->surface;
                dio_surface_retain(variant);
            }
    }
    r->allowance -= (int64_t)part->variant_surfaces.count;
}

/* A group with only one choice is always shown, so all such share one part. */
static bool read_body_group(mesh_reader *r, dio_cursor record, studio_part *common) {
    dio_model *model = r->studio.model;
    int number = (int)model->body_groups.count;
    dio_body_group group = {.name = dio_cursor_name(&record, NAME_BYTES)};
    group.choice_count = dio_cursor_i32(&record);
    DIO_PUSH(model->body_groups, group);
    dio_cursor_i32(&record); /* its place value in the game's single body number */
    dio_cursor submodels =
        dio_cursor_slice(&r->studio.file, dio_cursor_i32(&record), group.choice_count, SUBMODEL_BYTES);
    bool ok = !submodels.overrun && group.choice_count <= MOST_SLOTS && number < MOST_SLOTS;
    if (ok && group.choice_count == 1)
        ok = read_submodel(r, submodels, common);
    for (int choice = 0; ok && group.choice_count > 1 && choice < group.choice_count; choice++) {
        studio_part building = open_part(r, number, choice);
        ok = read_submodel(r, dio_cursor_section(&submodels, 1, SUBMODEL_BYTES), &building);
        add_variants(r, &building);
    }
    return ok || dio_refuse(r->studio.load, r->studio.source,
                            "the meshes of body group %d ('%s') are damaged", number, group.name);
}

static bool read_parts(mesh_reader *r, dio_cursor groups) {
    dio_model *model = r->studio.model;
    r->at_rest = dio_player_create(model);
    studio_part common = open_part(r, DIO_NONE, 0);
    bool ok = true;
    while (ok && groups.at < groups.size)
        ok = read_body_group(r, dio_cursor_section(&groups, 1, BODY_GROUP_BYTES), &common);
    add_variants(r, &common);
    dio_player_destroy(r->at_rest);
    dio_model_drop_empty_parts(model);
    return ok && (model->parts.count || dio_refuse(r->studio.load, r->studio.source, "it holds no polygons"));
}

static bool read_model(mesh_reader *r) {
    dio_studio *studio = &r->studio;
    if (!dio_studio_check_header(studio->load, studio->source->file, studio->file))
        return false;
    dio_cursor groups = dio_studio_header_table(&studio->file, BODY_GROUPS_AT, BODY_GROUP_BYTES);
    if (!groups.size && !groups.overrun)
        return dio_refuse(studio->load, studio->source,
                          "it holds no meshes: if its name ends in T, open the model named without that");
    return dio_studio_read_motion(studio) &&
           (!studio->file.overrun || dio_refuse(studio->load, studio->source,
                                                "its header names a table that lies outside the file")) &&
           find_textures(r) && read_parts(r, groups);
}

dio_model *dio_read_halflife(dio_load *load, const dio_source *source) {
    mesh_reader r = {
        .studio = {load, source, dio_cursor_over(source->data, source->size), dio_model_create(), 0},
        .allowance = (int64_t)source->size,
    };
    r.studio.model->root = (mat4s){{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}}; /* Z is up */
    bool ok = read_model(&r);
    DIO_EACH (texture, r.textures)
        dio_surface_release(&texture->surface);
    return dio_model_if(ok, r.studio.model);
}
