/* read_3ds.c: 3D Studio's chunks, checked and lightly edited for assimp. */
#include "formats/studio/3ds_chunks.h"
#include "formats/studio/studio_keys.h"

#include <ctype.h>
#include <string.h>

enum {
    HIDDEN = 0x7fff, /* unknown, so assimp skips it */
    MAIN = 0x4d4d,
    EDITOR = 0x3d3d,
    MASTER_SCALE = 0x0100,
    MATERIAL = 0xafff,
    MATERIAL_NAME = 0xa000,
    OBJECT = 0x4000,
    MESH = 0x4100,
    VERTICES = 0x4110,
    FACES = 0x4120,
    FACE_MATERIAL = 0x4130,
    UVS = 0x4140,
    SMOOTHING = 0x4150,
    AXES = 0x4160,
    KEYFRAMER = 0xb000,
};

typedef struct studio_mender {
    dio_import *import;
    uint8_t *data;
    dio_names materials;
    uint32_t material_count;
    dio_3ds_objects objects;
    size_t first_note;                    /* of the mesh being read */
    unsigned vertex_count, vertices_used; /* of the same */
    dio_3ds_chunk keyframer;
} studio_mender;

static void hide(studio_mender *m, size_t offset) {
    m->data[offset] = HIDDEN & 255;
    m->data[offset + 1] = HIDDEN >> 8;
}

/* Names match without case. assimp would give faces with no material to one called "default". */
static char *take_material_name(dio_3ds_chunk *c) {
    char *name = (char *)dio_3ds_chunk_name(c); /* in our own copy of the file, unless it is empty */
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    for (char *found = name; (found = strstr(found, "default"));)
        *found = '_';
    return name;
}

static bool visit_material(void *reader, dio_3ds_chunk *c) {
    studio_mender *m = reader;
    const char *name = c->id == MATERIAL_NAME ? take_material_name(c) : NULL;
    if (name && dio_names_get(&m->materials, name) == DIO_NOT_FOUND)
        dio_names_set(&m->materials, name, m->material_count);
    return true;
}

static bool visit_faces(void *reader, dio_3ds_chunk *c) {
    studio_mender *m = reader;
    size_t count = m->import->notes.count - m->first_note;
    if (c->id == SMOOTHING) {
        for (size_t i = 0; i < count; i++) {
            dio_face_note *note = &m->import->notes.items[m->first_note + i];
            note->smoothing = DIO_SMOOTH_BY_MASK;
            note->groups = dio_cursor_u32(&c->body);
        }
    } else if (c->id == FACE_MATERIAL) {
        const char *name = take_material_name(c);
        uint32_t material = dio_names_get(&m->materials, name);
        for (unsigned left = dio_cursor_u16(&c->body); left && !c->body.overrun; left--) {
            unsigned face = dio_cursor_u16(&c->body);
            if (face >= count)
                return dio_3ds_chunk_refuse(m->import, c, "gives a material to a face that does not exist");
            dio_face_note *note = &m->import->notes.items[m->first_note + face];
            note->material = material;
            note->colour = material == DIO_NOT_FOUND ? DIO_IMPORT_GREY : 0;
        }
    }
    return true;
}

static void read_axes(studio_mender *m, dio_3ds_chunk *c) {
    mat4s axes;
    for (int i = 0; i < 4; i++)
        axes.col[i] = glms_vec4(dio_cursor_vec3(&c->body), i == 3);
    if (isnormal(glms_mat4_det(axes)))
        DIO_LAST(m->objects.matrices) = axes;
    hide(m, c->offset);
}

static bool visit_mesh(void *reader, dio_3ds_chunk *c) {
    studio_mender *m = reader;
    if (c->id == AXES)
        read_axes(m, c);
    if (c->id != VERTICES && c->id != UVS && c->id != FACES)
        return true;
    unsigned count = dio_cursor_u16(&c->body);
    if (c->id == VERTICES) {
        m->vertex_count = count;
        dio_cursor_take(&c->body, count, 3 * sizeof(float));
    } else if (c->id == UVS) {
        dio_cursor_take(&c->body, count, 2 * sizeof(float));
        if (count < m->vertex_count)
            hide(m, c->offset);
    }
    for (uint32_t face = 0; c->id == FACES && face < count && !c->body.overrun; face++) {
        for (int k = 0; k < 3; k++) {
            unsigned vertex = dio_cursor_u16(&c->body);
            m->vertices_used = DIO_MAX(m->vertices_used, vertex + 1);
        }
        dio_cursor_u16(&c->body); /* edge flags */
        DIO_PUSH(m->import->notes, (dio_face_note){.colour = DIO_IMPORT_GREY,
                                                   .object = (uint32_t)m->objects.matrices.count - 1,
                                                   .material = DIO_NOT_FOUND,
                                                   .face = face});
    }
    return c->id != FACES || dio_3ds_chunk_visit(m->import, c, visit_faces, m);
}

static bool visit_object(void *reader, dio_3ds_chunk *c) {
    studio_mender *m = reader;
    if (c->id != MESH) {
        hide(m, c->offset); /* lights and cameras are the scene's business */
        return true;
    }
    m->first_note = m->import->notes.count;
    m->vertex_count = m->vertices_used = 0;
    if (!dio_3ds_chunk_visit(m->import, c, visit_mesh, m))
        return false;
    dio_import_sort_notes(m->import, m->first_note);
    return m->vertices_used <= m->vertex_count ||
           dio_3ds_chunk_refuse(m->import, c, "has a face with a vertex that does not exist");
}

static bool visit_editor(void *reader, dio_3ds_chunk *c) {
    studio_mender *m = reader;
    if (c->id == MASTER_SCALE) /* assimp would divide every position by it */
        hide(m, c->offset);
    if (c->id != MATERIAL && c->id != OBJECT)
        return true;
    if (!dio_import_check_count(m->import, DIO_MAX(m->material_count, m->objects.matrices.count),
                                "objects or materials"))
        return false;
    if (c->id == MATERIAL) {
        bool ok = dio_3ds_chunk_visit(m->import, c, visit_material, m);
        m->material_count++;
        return ok;
    }
    const char *name = dio_3ds_chunk_name(c);
    size_t earlier_faces = m->import->notes.count;
    DIO_PUSH(m->objects.matrices, glms_mat4_identity());
    bool ok = dio_3ds_chunk_visit(m->import, c, visit_object, m);
    if (m->import->notes.count == earlier_faces)
        hide(m, c->offset);
    else if (dio_names_get(&m->objects.numbers, name) == DIO_NOT_FOUND)
        dio_names_set(&m->objects.numbers, name, (uint32_t)m->objects.matrices.count - 1);
    return ok;
}

static bool visit_main(void *reader, dio_3ds_chunk *c) {
    studio_mender *m = reader;
    if (c->id == KEYFRAMER) {
        m->keyframer = *c;
        hide(m, c->offset);
    }
    return c->id != EDITOR || dio_3ds_chunk_visit(m->import, c, visit_editor, m);
}

static bool mend_3ds(dio_import *import) {
    const dio_source *source = import->source;
    studio_mender m = {.import = import, .data = dio_duplicate(source->data, source->size + 1)};
    dio_cursor file = dio_cursor_over(m.data, source->size);
    dio_3ds_chunk main = {.id = dio_cursor_u16(&file)};
    size_t length = dio_cursor_u32(&file);
    main.body = dio_cursor_section(&file, (int64_t)length - DIO_CHUNK_HEADER_BYTES, 1);
    import->model->root = DIO_Z_UP_MATRIX;

    bool ok = false;
    if (main.id != MAIN || length < DIO_CHUNK_HEADER_BYTES)
        dio_refuse(import->load, source, "not a 3DS file: it does not start with chunk 4D4D");
    else if (length > source->size)
        dio_refuse(import->load, source, "cut short: it declares %zu bytes, but has %zu", length,
                   source->size);
    else if (dio_3ds_chunk_visit(import, &main, visit_main, &m) &&
             dio_3ds_read_keyframer(import, &m.keyframer, &m.objects))
        ok = import->notes.count || dio_refuse(import->load, source, "it holds no polygons");
    if (ok)
        fwrite(m.data, 1, length, import->mended);
    free(m.data);
    dio_names_free(&m.materials);
    dio_names_free(&m.objects.numbers);
    DIO_FREE(m.objects.matrices);
    return ok;
}

dio_model *dio_read_3ds(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, DIO_IMPORT_3DS, mend_3ds);
}
