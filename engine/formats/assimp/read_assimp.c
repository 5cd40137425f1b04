/* read_assimp.c: FBX, COLLADA, STL, PLY and 3MF. assimp reads them in a process of its own, and its report is
 * trusted no more than a file would be. */
#include "formats/assimp/assimp_report.h"

#include "formats/common/cursor.h"
#include "formats/common/distinct.h"
#include "formats/import/import.h"
#include "image/image.h"
#include "platform/isolation.h"

#include <string.h>
#include <strings.h>

typedef struct embedded_image {
    const char *name;
    dio_texture *texture;
} embedded_image;

typedef struct node_list {
    DIO_ARRAY(int) nodes;
} node_list;

typedef struct report_reader {
    dio_import *import;
    dio_cursor in;
    DIO_ARRAY(embedded_image) images;
    DIO_ARRAY(mat3s) uv_transforms; /* of each material */
    dio_names *node_numbers;
    DIO_ARRAY(node_list) users; /* of each mesh */
} report_reader;

static bool refuse_damage(const report_reader *r, const char *cause) {
    return DIO_IMPORT_REFUSE(r->import, "damaged or cut short: %s", cause);
}

static const char *take_text(report_reader *r) {
    uint32_t size = dio_cursor_u32(&r->in);
    const char *text = (const char *)dio_cursor_take(&r->in, size, 1);
    return text && size && !text[size - 1] ? text : "";
}

/* 0 if so many records of at least that size are not there. */
static uint32_t take_count(report_reader *r, size_t least_size) {
    uint32_t count = dio_cursor_u32(&r->in);
    r->in.overrun |= !dio_cursor_has(&r->in, count, least_size);
    return r->in.overrun ? 0 : count;
}

static void take_record(report_reader *r, void *record, size_t size) {
    const uint8_t *bytes = dio_cursor_take(&r->in, 1, size);
    if (bytes)
        memcpy(record, bytes, size);
}

static mat4s take_matrix(report_reader *r) {
    mat4s matrix = glms_mat4_identity();
    take_record(r, &matrix, sizeof matrix);
    return matrix;
}

/* ---- Materials ---- */

static void read_image(report_reader *r) {
    embedded_image read = {.name = take_text(r)};
    uint32_t width = dio_cursor_u32(&r->in), size = take_count(r, 1);
    const uint8_t *bytes = dio_cursor_take(&r->in, size, 1);
    dio_image image = {0};
    dio_report problems = {0};
    if (size && !width)
        dio_image_decode(bytes, size, read.name, &image, &problems);
    if (image.pixels)
        read.texture = dio_import_keep_texture(r->import, dio_texture_create(image, NULL));
    else
        DIO_IMPORT_WARN(r->import, "embedded texture '%s': %s; its material is drawn without it", read.name,
                        problems.errors ? DIO_LAST(problems.diagnostics).message : "it is not an image file");
    free(image.pixels);
    dio_report_clear(&problems);
    DIO_ARENA_PUSH(r->import->arena, r->images, read);
}

/* An embedded image is named "*N", or by the file that it was. */
static dio_texture *take_texture(report_reader *r) {
    const char *name = take_text(r);
    DIO_EACH (image, r->images)
        if (*name == '*' ? strtol(name + 1, NULL, 10) == image - r->images.items
                         : *name && !strcasecmp(name, image->name))
            return image->texture;
    return dio_import_texture(r->import, name);
}

static void read_material(report_reader *r) {
    const char *name = take_text(r);
    dio_assimp_material from = {0};
    take_record(r, &from, sizeof from);
    dio_texture *maps[DIO_ASSIMP_MAPS];
    for (int i = 0; i < DIO_ASSIMP_MAPS; i++)
        maps[i] = take_texture(r);

    dio_import_material *material = dio_import_add_material(r->import, *name ? name : NULL);
    dio_surface *surface = &material->surface;
    dio_texture *image = maps[DIO_ASSIMP_IMAGE], *mask = maps[DIO_ASSIMP_MASK];
    material->colour = dio_pixel_from(from.colour, 1);
    dio_import_set_texture(surface, DIO_SURFACE_IMAGE,
                           dio_import_masked(r->import, image, mask, glms_mat3_identity()));
    dio_import_set_texture(surface, DIO_SURFACE_NORMAL_MAP, maps[DIO_ASSIMP_NORMALS]);
    dio_import_set_texture(surface, DIO_SURFACE_GLOW, maps[DIO_ASSIMP_GLOW]);
    dio_import_underlay_glow(surface);
    if (surface->image && !image)
        dio_import_set(surface, DIO_SURFACE_TINT, from.colour.raw);
    if (image && from.clamps)
        DIO_GIVE(surface, WRAP, wrap, DIO_WRAP_CLAMP);
    if (!surface->glow && glms_vec3_max(from.emissive) > 0)
        dio_import_set(surface, DIO_SURFACE_EMISSIVE, from.emissive.raw);
    dio_import_set_highlight(surface, from.specular, from.shininess);
    dio_import_set_blend(surface, from.opacity, image, mask);
    DIO_ARENA_PUSH(r->import->arena, r->uv_transforms,
                   glms_mat3_mul(DIO_FLIP_V, glms_scale2d(glms_translate2d_make(from.offset), from.scale)));
}

/* ---- Nodes ---- */

static bool read_node(report_reader *r) {
    dio_import *import = r->import;
    const char *name = take_text(r);
    int number = (int)import->nodes.count, parent = dio_cursor_i32(&r->in);
    if (dio_names_get(r->node_numbers, name) == DIO_NOT_FOUND)
        dio_names_set(r->node_numbers, name, (uint32_t)number);
    /* The root, and the nodes that carry an FBX's pivots, are assimp's own. */
    dio_import_node *node = dio_import_add_node(import, !number || strstr(name, "$AssimpFbx$") ? "" : name);
    node->joint.parent = parent >= 0 && parent < number ? parent : DIO_NONE;
    dio_import_place_node(node, take_matrix(r));
    for (uint32_t count = take_count(r, sizeof(uint32_t)); count--;) {
        uint32_t mesh = dio_cursor_u32(&r->in);
        if (mesh >= DIO_MAX_POSITIONS / 100)
            return refuse_damage(r, "a node shows a mesh that is not there");
        while (r->users.count <= mesh)
            DIO_ARENA_PUSH(import->arena, r->users, (node_list){0});
        DIO_ARENA_PUSH(import->arena, r->users.items[mesh].nodes, number);
    }
    return true;
}

/* ---- Meshes ---- */

/* Where each of a mesh's lists of vertex values lies in the report. */
typedef struct vertex_lists {
    uint32_t count;
    dio_cursor positions, normals, uvs, colours;
} vertex_lists;

static vec3s vector_at(dio_cursor *list, uint32_t vertex, int width) {
    dio_cursor_seek(list, (int64_t)vertex * width * (int64_t)sizeof(float));
    return dio_cursor_vec3(list);
}

static dio_corner corner_at(vertex_lists *v, uint32_t vertex, unsigned has, const mat3s *uv_transform) {
    dio_corner corner = {.position = vertex};
    if (has & DIO_HAS_NORMALS)
        corner.normal = vector_at(&v->normals, vertex, 3);
    if (has & DIO_HAS_UVS)
        corner.uv = dio_transformed_uv(uv_transform, glms_vec2(vector_at(&v->uvs, vertex, 3)));
    if (has & DIO_HAS_COLOURS)
        corner.colour = dio_pixel_from(vector_at(&v->colours, vertex, 4), 1);
    return corner;
}

/* Vertices with no faces are a point cloud. */
static bool read_faces(report_reader *r, dio_mesh *mesh, vertex_lists *v, dio_polygon polygon) {
    const mat3s *uv_transform = &r->uv_transforms.items[polygon.surface];
    uint32_t face_count = take_count(r, sizeof(uint32_t));
    DIO_ARRAY(dio_corner) corners = {0};
    for (uint32_t i = 0; i < (face_count ? face_count : v->count); i++) {
        polygon.corner_count = face_count ? take_count(r, sizeof(uint32_t)) : 1;
        if (!polygon.corner_count)
            return refuse_damage(r, "a face has no corners");
        DIO_ARENA_RESIZE(r->import->arena, corners, polygon.corner_count);
        DIO_EACH (corner, corners) {
            uint32_t vertex = face_count ? dio_cursor_u32(&r->in) : i;
            if (vertex >= v->count)
                return refuse_damage(r, "a face uses a vertex that is not there");
            *corner = corner_at(v, vertex, polygon.has, uv_transform);
        }
        dio_add_imported_polygon(mesh, polygon, corners.items);
    }
    return true;
}

typedef DIO_ARRAY(dio_binding) binding_list;

/* A vertex that no bone moves gets one more binding, which is left for each node to fill in. */
static bool read_bones(report_reader *r, dio_mesh *mesh, binding_list *bindings) {
    uint32_t count = take_count(r, sizeof(mat4s));
    if (count >= DIO_MAX_JOINTS)
        return DIO_IMPORT_REFUSE(r->import, "a mesh has more bones than the limit of %d", DIO_MAX_JOINTS - 1);
    while (count && mesh->influences.count < mesh->positions.count)
        DIO_PUSH(mesh->influences, (dio_influence){0});
    for (uint32_t bone = 0; bone < count; bone++) {
        uint32_t node = dio_names_get(r->node_numbers, take_text(r));
        dio_binding binding = {(int)node, .inverse_bind = take_matrix(r)};
        if (node == DIO_NOT_FOUND)
            return refuse_damage(r, "a skin has a bone that is not there");
        if (!dio_import_check_finite(r->import, (const float *)&binding.inverse_bind, 16,
                                     "a bone's bind matrix"))
            return false;
        DIO_ARENA_PUSH(r->import->arena, *bindings, binding);
        for (uint32_t weights = take_count(r, 2 * sizeof(float)); weights--;) {
            uint32_t vertex = dio_cursor_u32(&r->in);
            float weight = dio_cursor_f32(&r->in);
            if (vertex < mesh->influences.count)
                dio_influence_add(&mesh->influences.items[vertex], (uint16_t)bone, weight);
        }
    }
    DIO_EACH (influence, mesh->influences) {
        if (influence->weights[0] == 0 && bindings->count == count)
            DIO_ARENA_PUSH(r->import->arena, *bindings,
                           (dio_binding){DIO_NONE, .inverse_bind = glms_mat4_identity()});
        if (influence->weights[0] == 0)
            dio_influence_add(influence, (uint16_t)count, 1);
        dio_influence_normalise(influence);
    }
    return true;
}

/* assimp gives each corner a vertex of its own. */
static void join_vertices(dio_mesh *mesh) {
    struct vertex {
        vec3s position;
        dio_influence influence;
    } *vertices = DIO_NEW(struct vertex, mesh->positions.count);
    size_t count = mesh->positions.count;
    for (size_t i = 0; i < count; i++)
        vertices[i].position = mesh->positions.items[i];
    for (size_t i = 0; i < mesh->influences.count; i++)
        vertices[i].influence = mesh->influences.items[i];
    uint32_t *numbers = dio_number_distinct(vertices, count, sizeof *vertices, &mesh->positions.count);
    for (size_t i = 0; i < count; i++) {
        mesh->positions.items[numbers[i]] = vertices[i].position;
        if (mesh->influences.count)
            mesh->influences.items[numbers[i]] = vertices[i].influence;
    }
    mesh->influences.count = mesh->influences.count ? mesh->positions.count : 0;
    DIO_EACH (corner, mesh->corners)
        *corner = numbers[*corner];
    free(numbers);
    free(vertices);
}

static void show_mesh(report_reader *r, dio_mesh *mesh, const node_list *users, binding_list bindings) {
    DIO_EACH (node, users->nodes) {
        dio_import_instance *instance = dio_import_add_instance(r->import, mesh, *node);
        instance->bindings = bindings.items;
        instance->binding_count = bindings.count;
        if (!bindings.count || DIO_LAST(bindings).joint != DIO_NONE)
            continue;
        dio_binding *own =
            dio_arena_adopt(r->import->arena, dio_duplicate(bindings.items, bindings.count * sizeof *own));
        own[bindings.count - 1].joint = *node;
        instance->bindings = own;
    }
}

static bool read_mesh(report_reader *r, size_t number) {
    dio_import *import = r->import;
    uint32_t material = dio_cursor_u32(&r->in);
    vertex_lists v = {.count = take_count(r, sizeof(vec3s))};
    uint32_t has = dio_cursor_u32(&r->in) & (DIO_HAS_NORMALS | DIO_HAS_UVS | DIO_HAS_COLOURS);
    v.positions = dio_cursor_section(&r->in, v.count, sizeof(vec3s));
    v.normals = dio_cursor_section(&r->in, has & DIO_HAS_NORMALS ? v.count : 0, sizeof(vec3s));
    v.uvs = dio_cursor_section(&r->in, has & DIO_HAS_UVS ? v.count : 0, sizeof(vec3s));
    v.colours = dio_cursor_section(&r->in, has & DIO_HAS_COLOURS ? v.count : 0, 4 * sizeof(float));
    if (material >= import->materials.count)
        return refuse_damage(r, "a mesh has a material that is not there");
    if (v.count > DIO_MAX_CORNERS)
        return DIO_IMPORT_REFUSE(import, "a mesh has more corners than the limit of %d", DIO_MAX_CORNERS);
    if (import->materials.items[material]
            .surface.image) /* beside an image, colours are mostly a game's masks */
        has &= ~DIO_HAS_COLOURS;

    dio_mesh *mesh = dio_import_mesh(import);
    for (uint32_t i = 0; i < v.count; i++)
        dio_mesh_add_position(mesh, dio_cursor_vec3(&v.positions));
    if (v.positions.not_finite)
        return DIO_IMPORT_REFUSE(import, "a vertex's position is not a finite number");
    binding_list bindings = {0};
    dio_polygon polygon = {
        .surface = material, .colour = import->materials.items[material].colour, .has = (uint8_t)has};
    if (!read_faces(r, mesh, &v, polygon) || !read_bones(r, mesh, &bindings))
        return false;
    if (mesh->polygons.count && number < r->users.count) {
        join_vertices(mesh);
        show_mesh(r, mesh, &r->users.items[number], bindings);
    }
    return true;
}

/* ---- Clips ---- */

static bool read_track(report_reader *r, dio_clip *clip, uint32_t node, dio_track_kind kind) {
    size_t width = (size_t)dio_track_width(kind);
    uint32_t count = take_count(r, (1 + width) * sizeof(float));
    dio_cursor keys = dio_cursor_section(&r->in, count, (1 + width) * sizeof(float));
    if (!count || node == DIO_NOT_FOUND)
        return true;
    if (!dio_import_count_keys(r->import, (double)count * (double)(1 + width)))
        return false;
    dio_track *track = dio_clip_add_track(clip, kind, node, count, DIO_KEYS_LINEAR);
    for (size_t key = 0; key < count; key++) {
        track->times[key] = dio_cursor_f32(&keys);
        versors value = {0};
        for (size_t i = 0; i < width; i++)
            value.raw[i] = dio_cursor_f32(&keys);
        if (kind == DIO_TRACK_ROTATION)
            value = glms_quat_normalize(value);
        memcpy(track->values + key * width, &value, width * sizeof(float));
    }
    return dio_import_finish_track(r->import, clip, track);
}

static bool read_clip(report_reader *r) {
    dio_model *model = r->import->model;
    const char *name = take_text(r);
    DIO_PUSH(model->clips, (dio_clip){.name = *name ? dio_string_copy(name)
                                                    : dio_format("animation%zu", model->clips.count + 1)});
    for (uint32_t count = take_count(r, sizeof(uint32_t)); count--;) {
        uint32_t node = dio_names_get(r->node_numbers, take_text(r));
        for (dio_track_kind kind = 0; kind < DIO_TRACK_WEIGHT; kind++)
            if (!read_track(r, &DIO_LAST(model->clips), node, kind))
                return false;
    }
    return true;
}

/* ---- The whole ---- */

static bool read_report(report_reader *r) {
    dio_import *import = r->import;
    const char *refusal = take_text(r);
    if (*refusal)
        return DIO_IMPORT_REFUSE(
            import, "assimp cannot read it: %s",
            strstr(refusal, "bad_alloc") ? "it needs more memory than a file of its size should" : refusal);
    import->model->root = take_matrix(r);
    if (dio_cursor_u32(&r->in))
        DIO_IMPORT_WARN(import, "its morph animation is not read; export it as glTF to keep that");
    uint32_t count = take_count(r, 1);
    bool ok = dio_import_check_finite(import, (const float *)&import->model->root, 16, "its unit") &&
              dio_import_check_count(import, count, "images");
    while (ok && count--)
        read_image(r);
    ok = ok && dio_import_check_count(import, count = take_count(r, 1), "materials");
    while (ok && count--)
        read_material(r);
    for (count = take_count(r, 1); ok && count--;)
        ok = read_node(r);
    ok = ok && dio_import_check_depth(import);
    count = take_count(r, 1);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = read_mesh(r, i);
    for (count = take_count(r, 1); ok && count--;)
        ok = read_clip(r);
    return ok && (!r->in.overrun || refuse_damage(r, "assimp made no sense of it"));
}

static bool read_isolated(dio_import *import) {
    const dio_source *source = import->source;
    const char *failure = dio_assimp_load(source);
    if (failure)
        return DIO_IMPORT_REFUSE(import, "%s; install assimp, or convert the model to .glb", failure);
    /* Packed files grow some tens of times as they are read. */
    size_t megabytes = source->size >> 20;
    dio_isolation_limits limits = {(unsigned)(10 + 2 * megabytes), (1024 + 200 * megabytes) << 20,
                                   (512 + 50 * megabytes) << 20};
    dio_isolated result = dio_run_isolated(dio_assimp_report, source, limits);
    switch (result.outcome) {
    case DIO_ISOLATED_FINISHED:
        break;
    case DIO_ISOLATED_CRASHED:
        return DIO_IMPORT_REFUSE(import, "assimp crashed on it, so it is probably damaged or cut short");
    case DIO_ISOLATED_TOO_SLOW:
        return DIO_IMPORT_REFUSE(import,
                                 "assimp had not read it after %u s, so it is probably damaged or cut short",
                                 limits.seconds);
    case DIO_ISOLATED_TOO_LARGE:
        return DIO_IMPORT_REFUSE(import, "it unpacks to more than %zu MiB", limits.bytes >> 20);
    case DIO_ISOLATED_NOT_STARTED:
        return DIO_IMPORT_REFUSE(import,
                                 "no process can be started here to read it: convert the model to .glb");
    }
    report_reader r = {import, dio_cursor_over(dio_arena_adopt(import->arena, result.data), result.size),
                       .node_numbers = dio_arena_names(import->arena)};
    return read_report(&r);
}

dio_model *dio_read_with_assimp(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, read_isolated);
}
