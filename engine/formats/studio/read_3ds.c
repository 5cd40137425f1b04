/* read_3ds.c: the materials, meshes and cameras of a 3D Studio file. */
#include "formats/studio/3ds_chunks.h"
#include "formats/studio/studio_keys.h"
#include "formats/studio/studio_material.h"

#include <ctype.h>

enum {
    FLOAT_COLOUR = 0x0010,
    BYTE_COLOUR,
    LINEAR_BYTE_COLOUR,
    LINEAR_FLOAT_COLOUR,
    PERCENTAGE = 0x0030,
    FRACTION,
    EDITOR = 0x3d3d,
    OBJECT = 0x4000,
    MESH = 0x4100,
    VERTICES = 0x4110,
    FACES = 0x4120,
    FACE_MATERIAL = 0x4130,
    UVS = 0x4140,
    SMOOTHING = 0x4150,
    AXES = 0x4160,
    CAMERA = 0x4700,
    MAIN = 0x4d4d,
    MATERIAL_NAME = 0xa000,
    DIFFUSE = 0xa020,
    SPECULAR = 0xa030,
    GLOSS = 0xa040,
    HIGHLIGHT_STRENGTH = 0xa041,
    TRANSPARENCY = 0xa050,
    DIFFUSE_MAP = 0xa200,
    OPACITY_MAP = 0xa210,
    MAP_FILE = 0xa300,
    MAP_FLAGS = 0xa351,
    MAP_U_TILING = 0xa354,
    MAP_V_TILING = 0xa356,
    MAP_U_OFFSET = 0xa358,
    MAP_V_OFFSET = 0xa35a,
    MAP_ANGLE = 0xa35c,
    MATERIAL = 0xafff,
    KEYFRAMER = 0xb000,
};

typedef struct studio_reader {
    dio_import *import;
    dio_3ds_chunk keyframer;
    dio_names *material_numbers;
    DIO_ARRAY(dio_studio_material) materials; /* the first is grey */
    dio_3ds_objects objects;

    /* Of the mesh being read. */
    dio_cursor uvs, faces;
    DIO_ARRAY(uint32_t) face_materials;
    DIO_ARRAY(dio_smoothing_group) groups;
} studio_reader;

/* ---- Materials ---- */

/* Names match without case. */
static const char *material_key(studio_reader *r, const char *name) {
    char *key = dio_arena_string(r->import->arena, name);
    for (char *letter = key; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return key;
}

/* A colour or a share is the first chunk within its own. */
static void read_value(dio_3ds_chunk *chunk, float *numbers, int count) {
    dio_cursor in = chunk->body;
    unsigned id = dio_cursor_u16(&in);
    dio_cursor_u32(&in);
    bool is_colour = id >= FLOAT_COLOUR && id <= LINEAR_FLOAT_COLOUR,
         is_share = id == PERCENTAGE || id == FRACTION;
    for (int i = 0; i < count && (count == 3 ? is_colour : is_share); i++)
        numbers[i] = id == PERCENTAGE                                ? (float)dio_cursor_i16(&in) / 100
                     : id == BYTE_COLOUR || id == LINEAR_BYTE_COLOUR ? (float)dio_cursor_u8(&in) / 255
                                                                     : dio_cursor_f32(&in);
}

static bool visit_map(void *context, dio_3ds_chunk *chunk) {
    enum { MIRROR_FLAG = 2 };
    dio_studio_map *map = context;
    if (chunk->id == MAP_FILE)
        map->file = dio_3ds_chunk_name(chunk);
    else if (chunk->id == MAP_FLAGS)
        map->mirrors = dio_cursor_u16(&chunk->body) & MIRROR_FLAG;
    else if (chunk->id == MAP_U_TILING || chunk->id == MAP_V_TILING)
        map->tiling.raw[chunk->id == MAP_V_TILING] = dio_cursor_f32(&chunk->body);
    else if (chunk->id == MAP_U_OFFSET || chunk->id == MAP_V_OFFSET)
        map->offset.raw[chunk->id == MAP_V_OFFSET] = dio_cursor_f32(&chunk->body);
    else if (chunk->id == MAP_ANGLE)
        map->angle = -glm_rad(dio_cursor_f32(&chunk->body));
    return true;
}

static bool visit_material(void *reader, dio_3ds_chunk *chunk) {
    studio_reader *r = reader;
    dio_studio_material *material = &DIO_LAST(r->materials);
    if (chunk->id == MATERIAL_NAME) {
        const char *name = dio_3ds_chunk_name(chunk), *key = material_key(r, name);
        material->name = dio_3ds_text(r->import, name);
        if (dio_names_get(r->material_numbers, key) == DIO_NOT_FOUND)
            dio_names_set(r->material_numbers, key, (uint32_t)r->materials.count - 1);
    } else if (chunk->id == DIFFUSE || chunk->id == SPECULAR) {
        read_value(chunk, chunk->id == DIFFUSE ? material->diffuse.raw : material->specular.raw, 3);
    } else if (chunk->id == GLOSS || chunk->id == HIGHLIGHT_STRENGTH) {
        read_value(chunk, chunk->id == GLOSS ? &material->gloss : &material->highlight_strength, 1);
    } else if (chunk->id == TRANSPARENCY) {
        read_value(chunk, &material->transparency, 1);
    } else if (chunk->id == DIFFUSE_MAP || chunk->id == OPACITY_MAP) {
        return dio_3ds_chunk_visit(r->import, chunk, visit_map,
                                   chunk->id == DIFFUSE_MAP ? &material->image : &material->mask);
    }
    return true;
}

static bool visit_materials(void *reader, dio_3ds_chunk *chunk) {
    studio_reader *r = reader;
    if (chunk->id != MATERIAL)
        return true;
    DIO_ARENA_PUSH(r->import->arena, r->materials, DIO_STUDIO_GREY);
    return dio_import_check_count(r->import, r->materials.count - 1, "materials") &&
           dio_3ds_chunk_visit(r->import, chunk, visit_material, r);
}

/* ---- Objects ---- */

static bool visit_faces(void *reader, dio_3ds_chunk *chunk) {
    studio_reader *r = reader;
    if (chunk->id == SMOOTHING) {
        DIO_EACH (group, r->groups)
            *group = (dio_smoothing_group){DIO_SMOOTH_BY_MASK, dio_cursor_u32(&chunk->body)};
    } else if (chunk->id == FACE_MATERIAL) {
        uint32_t material = dio_names_get(r->material_numbers, material_key(r, dio_3ds_chunk_name(chunk)));
        for (unsigned left = dio_cursor_u16(&chunk->body); left && !chunk->body.overrun; left--) {
            unsigned face = dio_cursor_u16(&chunk->body);
            if (face >= r->face_materials.count)
                return dio_3ds_chunk_refuse(r->import, chunk,
                                            "gives a material to a face that does not exist");
            r->face_materials.items[face] = material == DIO_NOT_FOUND ? 0 : material;
        }
    }
    return true;
}

static bool read_faces(studio_reader *r, dio_3ds_chunk *chunk) {
    r->faces = dio_cursor_section(&chunk->body, dio_cursor_u16(&chunk->body), 4 * sizeof(uint16_t));
    r->face_materials.count = r->groups.count = 0;
    for (size_t i = 0; i < r->faces.size / (4 * sizeof(uint16_t)); i++) {
        DIO_ARENA_PUSH(r->import->arena, r->face_materials, 0);
        DIO_ARENA_PUSH(r->import->arena, r->groups, (dio_smoothing_group){DIO_SMOOTH_BY_ANGLE, 0});
    }
    return dio_3ds_chunk_visit(r->import, chunk, visit_faces, r);
}

static bool visit_mesh(void *reader, dio_3ds_chunk *chunk) {
    studio_reader *r = reader;
    dio_3ds_object *object = &DIO_LAST(r->objects.list);
    dio_cursor *in = &chunk->body;
    if (chunk->id == AXES) {
        mat4s axes;
        for (int i = 0; i < 4; i++)
            axes.col[i] = glms_vec4(dio_cursor_vec3(in), i == 3);
        if (isnormal(glms_mat4_det(axes)))
            object->axes = axes;
    } else if (chunk->id == VERTICES) {
        for (unsigned left = dio_cursor_u16(in); left && !in->overrun; left--)
            dio_mesh_add_position(object->mesh, dio_cursor_vec3(in));
        return !in->not_finite ||
               dio_3ds_chunk_refuse(r->import, chunk, "has a position that is not a finite number");
    } else if (chunk->id == UVS) {
        r->uvs = dio_cursor_section(in, dio_cursor_u16(in), sizeof(vec2s));
    }
    return chunk->id != FACES || read_faces(r, chunk);
}

static bool read_mesh(studio_reader *r, dio_3ds_chunk *chunk) {
    dio_mesh *mesh = DIO_LAST(r->objects.list).mesh = dio_import_mesh(r->import);
    r->uvs.size = r->face_materials.count = 0;
    if (!dio_3ds_chunk_visit(r->import, chunk, visit_mesh, r))
        return false;
    unsigned has = r->uvs.size >= mesh->positions.count * sizeof(vec2s) ? DIO_HAS_UVS : 0;
    dio_mesh_reserve(mesh, r->groups.count, 3 * r->groups.count, has);
    DIO_EACH (material, r->face_materials) {
        dio_corner corners[3] = {0};
        for (dio_corner *corner = corners; corner < corners + 3; corner++) {
            corner->position = dio_cursor_u16(&r->faces);
            if (corner->position >= mesh->positions.count)
                return dio_3ds_chunk_refuse(r->import, chunk, "has a face with a vertex that does not exist");
            if (has) {
                dio_cursor_seek(&r->uvs, (int64_t)(corner->position * sizeof(vec2s)));
                corner->uv = dio_cursor_vec2(&r->uvs);
            }
        }
        dio_cursor_u16(&r->faces); /* edge flags */
        dio_studio_add_face(r->import, mesh, &r->materials.items[*material], corners, has);
    }
    dio_import_smooth(mesh, r->groups.items);
    return true;
}

static void read_camera(dio_3ds_object *object, dio_cursor *in) {
    vec3s position = dio_cursor_vec3(in), target = dio_cursor_vec3(in);
    float roll = dio_cursor_f32(in), lens = dio_cursor_f32(in);
    object->axes = dio_joint_matrix(
        &(dio_joint_state){position, dio_studio_aim(glms_vec3_sub(target, position), roll), glms_vec3_one()});
    object->view_angle = lens > 0 ? glm_clamp(2400 / lens, 0.01f, 179) : 45;
}

static bool visit_object(void *reader, dio_3ds_chunk *chunk) {
    studio_reader *r = reader;
    if (chunk->id == CAMERA)
        read_camera(&DIO_LAST(r->objects.list), &chunk->body);
    return chunk->id != MESH || read_mesh(r, chunk);
}

static bool visit_objects(void *reader, dio_3ds_chunk *chunk) {
    studio_reader *r = reader;
    if (chunk->id != OBJECT)
        return true;
    DIO_ARENA_PUSH(r->import->arena, r->objects.list,
                   (dio_3ds_object){.name = dio_3ds_chunk_name(chunk), .axes = glms_mat4_identity()});
    if (!dio_import_check_count(r->import, r->objects.list.count, "objects") ||
        !dio_3ds_chunk_visit(r->import, chunk, visit_object, r))
        return false;
    dio_3ds_object *object = &DIO_LAST(r->objects.list);
    if (object->mesh && !object->mesh->polygons.count)
        object->mesh = NULL;
    if (!object->mesh && !object->view_angle)
        r->objects.list.count--;
    else if (dio_names_get(r->objects.numbers, object->name) == DIO_NOT_FOUND)
        dio_names_set(r->objects.numbers, object->name, (uint32_t)r->objects.list.count - 1);
    return true;
}

static bool visit_main(void *reader, dio_3ds_chunk *chunk) {
    studio_reader *r = reader;
    if (chunk->id == KEYFRAMER)
        r->keyframer = *chunk;
    dio_3ds_chunk again = *chunk; /* materials may follow the objects that use them */
    return chunk->id != EDITOR || (dio_3ds_chunk_visit(r->import, chunk, visit_materials, r) &&
                                   dio_3ds_chunk_visit(r->import, &again, visit_objects, r));
}

static bool read_3ds(dio_import *import) {
    const dio_source *source = import->source;
    studio_reader r = {import, .material_numbers = dio_arena_names(import->arena),
                       .objects.numbers = dio_arena_names(import->arena)};
    dio_cursor file = dio_cursor_over(source->data, source->size);
    dio_3ds_chunk main = {.id = dio_cursor_u16(&file)};
    size_t length = dio_cursor_u32(&file);
    main.body = dio_cursor_section(&file, (int64_t)length - DIO_CHUNK_HEADER_BYTES, 1);
    if (main.id != MAIN || length < DIO_CHUNK_HEADER_BYTES)
        return DIO_IMPORT_REFUSE(import, "not a 3DS file: it does not start with chunk 4D4D");
    if (length > source->size)
        return DIO_IMPORT_REFUSE(import, "cut short: it declares %zu bytes, but has %zu", length,
                                 source->size);
    import->model->root = DIO_Z_UP_MATRIX;
    DIO_ARENA_PUSH(import->arena, r.materials, DIO_STUDIO_GREY);
    return dio_3ds_chunk_visit(import, &main, visit_main, &r) &&
           dio_3ds_read_keyframer(import, &r.keyframer, &r.objects);
}

dio_model *dio_read_3ds(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, read_3ds);
}
