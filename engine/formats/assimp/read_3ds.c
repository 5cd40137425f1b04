/* read_3ds.c: 3D Studio's chunks, checked and lightly edited for assimp. */
#include "formats/assimp/import.h"

#include "formats/cursor.h"

#include <ctype.h>
#include <string.h>

enum {
    HEADER_BYTES = 6,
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
    KEYFRAMER = 0xb000,
    MESH_NODE = 0xb002,
    LAST_NODE = 0xb007,
    NODE_HEADER = 0xb010,
    POSITION_TRACK = 0xb020,
    ROTATION_TRACK = 0xb021,
    SCALE_TRACK = 0xb022,
};

typedef struct chunk {
    unsigned id;
    size_t offset;
    dio_cursor body;
} chunk;

typedef struct studio_mender {
    dio_import *import;
    uint8_t *data;
    dio_names materials, node_names;
    uint32_t material_count, object_count;
    size_t first_note;                    /* of the mesh being read */
    unsigned vertex_count, vertices_used; /* of the same */
    DIO_ARRAY(int) parents;
    DIO_ARRAY(bool) aimed; /* for each node: it is a camera or a light, or hangs from one */
    unsigned node_kind;
    bool needs_keyframer;
} studio_mender;

typedef bool chunk_visitor(studio_mender *m, chunk *c);

static bool refuse_chunk(const studio_mender *m, const chunk *c, const char *cause) {
    return dio_refuse(m->import->load, m->import->source, "chunk %04X at byte %zu %s", c->id, c->offset,
                      cause);
}

/* Visits the chunks in what remains of the parent. */
static bool visit_children(studio_mender *m, chunk *parent, chunk_visitor *visit) {
    while (dio_cursor_has(&parent->body, 1, HEADER_BYTES) && !parent->body.overrun) {
        chunk child = {.offset = (size_t)(parent->body.data - m->data) + parent->body.at};
        child.id = dio_cursor_u16(&parent->body);
        int64_t length = (int64_t)dio_cursor_u32(&parent->body) - HEADER_BYTES;
        child.body = dio_cursor_over(dio_cursor_take(&parent->body, length, 1), (size_t)length);
        if (parent->body.overrun)
            return refuse_chunk(m, &child,
                                "runs past the end of what holds it: the file is cut short or damaged");
        if (!visit(m, &child))
            return false;
        if (child.body.overrun)
            return refuse_chunk(m, &child, "is too short for what it declares");
    }
    return true;
}

static void hide(studio_mender *m, size_t offset) {
    m->data[offset] = HIDDEN & 255;
    m->data[offset + 1] = HIDDEN >> 8;
}

/* Where the chunk's cursor stands. */
static uint8_t *editable(studio_mender *m, const chunk *c) {
    return m->data + (c->body.data - m->data) + c->body.at;
}

static char *take_name(studio_mender *m, chunk *c) {
    char *name = (char *)editable(m, c);
    size_t length = strnlen(name, c->body.size - c->body.at);
    return dio_cursor_take(&c->body, (int64_t)length + 1, 1) ? name : NULL;
}

/* Names match without case. assimp would give faces with no material to one called "default". */
static char *take_material_name(studio_mender *m, chunk *c) {
    char *name = take_name(m, c);
    for (char *letter = name; name && *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    for (char *found = name; found && (found = strstr(found, "default"));)
        *found = '_';
    return name;
}

static bool visit_material(studio_mender *m, chunk *c) {
    const char *name = c->id == MATERIAL_NAME ? take_material_name(m, c) : NULL;
    if (name && dio_names_get(&m->materials, name) == DIO_NOT_FOUND)
        dio_names_set(&m->materials, name, m->material_count);
    return true;
}

static bool visit_faces(studio_mender *m, chunk *c) {
    size_t count = m->import->notes.count - m->first_note;
    if (c->id == SMOOTHING) {
        for (size_t i = 0; i < count; i++) {
            dio_face_note *note = &m->import->notes.items[m->first_note + i];
            note->smoothing = DIO_SMOOTH_BY_MASK;
            note->groups = dio_cursor_u32(&c->body);
        }
    } else if (c->id == FACE_MATERIAL) {
        const char *name = take_material_name(m, c);
        uint32_t material = name ? dio_names_get(&m->materials, name) : DIO_NOT_FOUND;
        for (unsigned left = dio_cursor_u16(&c->body); left && !c->body.overrun; left--) {
            unsigned face = dio_cursor_u16(&c->body);
            if (face >= count)
                return refuse_chunk(m, c, "gives a material to a face that does not exist");
            dio_face_note *note = &m->import->notes.items[m->first_note + face];
            note->material = material;
            note->colour = material == DIO_NOT_FOUND ? DIO_IMPORT_GREY : 0;
        }
    }
    return true;
}

static bool visit_mesh(studio_mender *m, chunk *c) {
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
        DIO_PUSH(m->import->notes,
                 (dio_face_note){.colour = DIO_IMPORT_GREY, .material = DIO_NOT_FOUND, .face = face});
    }
    return c->id != FACES || visit_children(m, c, visit_faces);
}

static bool visit_object(studio_mender *m, chunk *c) {
    if (c->id != MESH) {
        hide(m, c->offset); /* lights and cameras are the scene's business */
        return true;
    }
    m->first_note = m->import->notes.count;
    m->vertex_count = m->vertices_used = 0;
    if (!visit_children(m, c, visit_mesh))
        return false;
    dio_import_sort_notes(m->import, m->first_note);
    return m->vertices_used <= m->vertex_count ||
           refuse_chunk(m, c, "has a face with a vertex that does not exist");
}

static bool visit_editor(studio_mender *m, chunk *c) {
    if (c->id == MASTER_SCALE) /* assimp would divide every position by it */
        hide(m, c->offset);
    if (c->id != MATERIAL && c->id != OBJECT)
        return true;
    if (!dio_import_check_count(m->import, DIO_MAX(m->material_count, m->object_count),
                                "objects or materials"))
        return false;
    if (c->id == OBJECT)
        take_name(m, c);
    bool ok = visit_children(m, c, c->id == OBJECT ? visit_object : visit_material);
    ++*(c->id == OBJECT ? &m->object_count : &m->material_count);
    return ok;
}

static void read_track(studio_mender *m, chunk *c) {
    enum { TRACK_FLAG_BYTES = 10, SPLINE_FLAGS = 31 };
    dio_cursor_take(&c->body, 1, TRACK_FLAG_BYTES);
    uint32_t keys = dio_cursor_u32(&c->body);
    m->needs_keyframer |= keys > 1;
    for (uint32_t key = 0; key < keys && !c->body.overrun; key++) {
        dio_cursor_u32(&c->body); /* its frame */
        dio_cursor_take(&c->body, __builtin_popcount(dio_cursor_u16(&c->body) & SPLINE_FLAGS), sizeof(float));
        if (c->id == ROTATION_TRACK) {
            uint8_t *place = editable(m, c);
            float angle = dio_cursor_f32(&c->body) / DIO_3DS_STEP_DIVISOR;
            if (key && !c->body.overrun)
                memcpy(place, &angle, sizeof angle);
        }
        dio_cursor_take(&c->body, 3, sizeof(float));
    }
}

static void read_node_header(studio_mender *m, chunk *c) {
    char *name = take_name(m, c);
    dio_cursor_take(&c->body, 2, sizeof(uint16_t));
    int parent = dio_cursor_i16(&c->body);
    if (parent < 0 || (size_t)parent >= m->parents.count)
        parent = DIO_NONE;
    DIO_PUSH(m->parents, parent);
    DIO_PUSH(m->aimed, m->node_kind != MESH_NODE || (parent != DIO_NONE && m->aimed.items[parent]));
    if (!name || !*name || m->node_kind != MESH_NODE || strcmp(name, "$$$DUMMY") == 0)
        return;
    m->needs_keyframer |= dio_names_get(&m->node_names, name) != DIO_NOT_FOUND; /* an instance */
    dio_names_set(&m->node_names, name, 0);
    if (DIO_LAST(m->aimed)) { /* assimp loses the aim, and would misplace the object */
        dio_warning(
            m->import->load->report, DIO_IN_FILE(m->import->source->file->name),
            "object '%s' hangs from a camera or a light, which is not followed: it stays where it is stored",
            name);
        *name = '\1';
    }
}

static bool visit_node(studio_mender *m, chunk *c) {
    if (c->id == NODE_HEADER) {
        read_node_header(m, c);
    } else if (c->id >= POSITION_TRACK && c->id <= SCALE_TRACK) {
        read_track(m, c);
    }
    return true;
}

static bool visit_keyframer(studio_mender *m, chunk *c) {
    if (!dio_import_check_count(m->import, m->parents.count, "nodes"))
        return false;
    m->node_kind = c->id;
    return c->id < MESH_NODE || c->id > LAST_NODE || visit_children(m, c, visit_node);
}

/* Vertices are stored in world space, which a keyframer that moves nothing can only disturb. */
static bool visit_main(studio_mender *m, chunk *c) {
    if (c->id != KEYFRAMER)
        return c->id != EDITOR || visit_children(m, c, visit_editor);
    if (!visit_children(m, c, visit_keyframer))
        return false;
    if (!m->needs_keyframer)
        hide(m, c->offset);
    return !m->needs_keyframer || dio_import_check_depth(m->import, m->parents.items, m->parents.count);
}

static bool mend_3ds(dio_import *import) {
    const dio_source *source = import->source;
    studio_mender m = {.import = import, .data = dio_duplicate(source->data, source->size + 1)};
    chunk main = {.body = dio_cursor_over(m.data, source->size)};
    main.id = dio_cursor_u16(&main.body);
    size_t length = main.body.size = dio_cursor_u32(&main.body);

    bool ok = false;
    if (main.id != MAIN || length < HEADER_BYTES)
        dio_refuse(import->load, source, "not a 3DS file: it does not start with chunk 4D4D");
    else if (length > source->size)
        dio_refuse(import->load, source, "cut short: it declares %zu bytes, but has %zu", length,
                   source->size);
    else if (visit_children(&m, &main, visit_main))
        ok = import->notes.count || dio_refuse(import->load, source, "it holds no polygons");
    if (ok)
        fwrite(m.data, 1, length, import->mended);
    free(m.data);
    dio_names_free(&m.materials);
    dio_names_free(&m.node_names);
    DIO_FREE(m.parents);
    DIO_FREE(m.aimed);
    return ok;
}

dio_model *dio_read_3ds(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, DIO_IMPORT_3DS, mend_3ds);
}
