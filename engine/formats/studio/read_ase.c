/* read_ase.c: 3ds Max's ASCII scene export.
 *
 * assimp trusts its counts, and takes quadratic time over its objects. So it is given one object, with true
 * counts and every material as a sub-material, and the notes say whose each face is. */
#include "formats/studio/ase_nodes.h"
#include "formats/studio/studio_keys.h"

#include <string.h>

/* A list of points, and the list of triangles that index it. */
typedef struct ase_channel {
    const char *point_count, *point_list, *point;
    const char *face_count, *face_list, *face;
} ase_channel;

static const ase_channel channels[] = {
    {"MESH_NUMVERTEX", "MESH_VERTEX_LIST", "MESH_VERTEX", "MESH_NUMFACES", "MESH_FACE_LIST", "MESH_FACE"},
    {"MESH_NUMTVERTEX", "MESH_TVERTLIST", "MESH_TVERT", "MESH_NUMTVFACES", "MESH_TFACELIST", "MESH_TFACE"},
    {"MESH_NUMCVERTEX", "MESH_CVERTLIST", "MESH_VERTCOL", "MESH_NUMCVFACES", "MESH_CFACELIST", "MESH_CFACE"},
};

enum { POSITIONS, UVS, COLOURS, CHANNELS };

/* What all the objects have in one channel. */
typedef struct ase_lists {
    DIO_ARRAY(vec3s) points;
    DIO_ARRAY(uint32_t) corners;
} ase_lists;

/* Where a material's sub-materials are in the flat list. One that has none stands for itself. */
typedef struct ase_material {
    uint32_t first, count;
} ase_material;

typedef struct ase_mender {
    dio_import *import;
    FILE *out;
    DIO_ARRAY(ase_material) materials;
    DIO_ARRAY(const dio_ase_item *) flat_materials; /* the first is NULL, for objects that have none */
    dio_ase_objects objects;
    ase_lists lists[CHANNELS];
} ase_mender;

#define FAIL_AT(m, item, ...) \
    dio_error((m)->import->load->report, dio_place_in((m)->import->source, (item)->keyword - 1), __VA_ARGS__)

static void list_materials(ase_mender *m, const dio_ase_item *list) {
    DIO_PUSH(m->flat_materials, NULL);
    if (!list)
        return;
    DIO_ASE_EACH (material, list) {
        if (!dio_ase_is(material, "MATERIAL"))
            continue;
        size_t first = m->flat_materials.count;
        DIO_ASE_EACH (child, material)
            if (dio_ase_is(child, "SUBMATERIAL"))
                DIO_PUSH(m->flat_materials, child);
        if (m->flat_materials.count == first)
            DIO_PUSH(m->flat_materials, material);
        DIO_PUSH(m->materials, (ase_material){(uint32_t)first, (uint32_t)(m->flat_materials.count - first)});
    }
}

static void list_objects(ase_mender *m, const dio_ase_item *root) {
    for (const dio_ase_item *item = root + 1; item < root + root->span;
         item += dio_ase_is(item, "GROUP") ? 1 : item->span)
        if (item->keyword_length >= 6 && strncmp(item->keyword + item->keyword_length - 6, "OBJECT", 6) == 0)
            DIO_PUSH(m->objects, item);
}

/* Exporters do declare too few, but a list that is shorter than declared has lost something. */
static bool check_count(ase_mender *m, const dio_ase_item *mesh, const char *keyword, size_t count) {
    const dio_ase_item *declared = dio_ase_find(mesh, keyword);
    return dio_ase_number(declared, 0) <= (double)count ||
           FAIL_AT(m, declared, "%.0f are declared, but %zu are listed", dio_ase_number(declared, 0), count);
}

static bool read_points(ase_mender *m, const dio_ase_item *list, int channel, size_t count) {
    ase_lists *lists = &m->lists[channel];
    size_t first = lists->points.count;
    DIO_RESIZE(lists->points, first + count);
    memset(lists->points.items + first, 0, count * sizeof(vec3s));
    DIO_ASE_EACH (point, list) {
        if (!dio_ase_is(point, channels[channel].point))
            continue;
        double n[4] = {0}; /* texture coordinates that are not numbers do occur, and become 0 */
        if (dio_ase_numbers(point, n, 4) < (channel == POSITIONS ? 4 : 1))
            return FAIL_AT(m, point, "expected the point's number, then x y z");
        if (n[0] < 0 || n[0] >= (double)count)
            return FAIL_AT(m, point, "number %.0f in a list of %zu, which counts from 0", n[0], count);
        lists->points.items[first + (size_t)n[0]] = dio_vec3((float)n[1], (float)n[2], (float)n[3]);
    }
    return true;
}

static uint32_t smoothing_mask(const dio_ase_item *item) {
    uint32_t mask = 0;
    for (const char *at = item->arguments; at < item->arguments + item->arguments_length; at++) {
        char *end;
        unsigned long group = *at >= '0' && *at <= '9' ? strtoul(at, &end, 10) : 0;
        if (group) {
            mask |= 1u << (group - 1) % 32;
            at = end;
        }
    }
    return mask;
}

/* Reads the items that follow a face, up to the next. */
static dio_face_note note_face(const dio_ase_item *face, const dio_ase_item *list, ase_material material) {
    dio_face_note note = {.material = material.first};
    for (const dio_ase_item *item = face + face->span;
         item < list + list->span && !dio_ase_is(item, "MESH_FACE"); item += item->span) {
        if (dio_ase_is(item, "MESH_SMOOTHING")) {
            note.smoothing = DIO_SMOOTH_BY_MASK;
            note.groups = smoothing_mask(item);
        } else if (dio_ase_is(item, "MESH_MTLID")) {
            note.material = material.first + (uint32_t)fmod(fabs(dio_ase_number(item, 0)), material.count);
        }
    }
    return note;
}

/* The mesh's own points are the last `points` of the channel's. */
static bool read_faces(ase_mender *m, const dio_ase_item *list, int channel, size_t points,
                       ase_material material) {
    ase_lists *lists = &m->lists[channel];
    DIO_ASE_EACH (face, list) {
        if (!dio_ase_is(face, channels[channel].face))
            continue;
        double n[4];
        if (dio_ase_numbers(face, n, 4) < 4)
            return FAIL_AT(m, face, "expected the face's number, then its three corners");
        for (int k = 1; k < 4; k++) {
            if (n[k] < 0 || n[k] >= (double)points)
                return FAIL_AT(m, face, "vertex %.0f does not exist (%zu listed, from 0)", n[k], points);
            DIO_PUSH(lists->corners, (uint32_t)(lists->points.count - points) + (uint32_t)n[k]);
        }
        if (channel == POSITIONS)
            DIO_PUSH(m->import->notes, note_face(face, list, material));
    }
    return true;
}

/* Sets `lacks` to the channels that the mesh leaves out, which are padded to keep the lists in step. */
static bool read_mesh(ase_mender *m, const dio_ase_item *mesh, ase_material material, uint8_t *lacks) {
    size_t earlier_faces = m->import->notes.count;
    for (int i = 0; i < CHANNELS; i++) {
        const ase_channel *channel = &channels[i];
        const dio_ase_item *point_list = dio_ase_find(mesh, channel->point_list),
                           *face_list = dio_ase_find(mesh, channel->face_list);
        size_t points = dio_ase_count(point_list, channel->point),
               faces = dio_ase_count(face_list, channel->face);
        if (i == POSITIONS && (!points || !faces))
            return (!faces && dio_ase_number(dio_ase_find(mesh, channel->face_count), 0) <= 0) ||
                   FAIL_AT(m, mesh, "this mesh lacks its list of %s", faces ? "vertices" : "faces");
        if (!points || !faces) {
            *lacks |= i == UVS ? DIO_HAS_UVS : DIO_HAS_COLOURS;
            while (m->lists[i].corners.count < m->lists[POSITIONS].corners.count)
                DIO_PUSH(m->lists[i].corners, 0);
            continue;
        }
        if (i != POSITIONS && faces != m->import->notes.count - earlier_faces)
            return FAIL_AT(m, face_list, "%zu faces here, but the mesh has %zu", faces,
                           m->import->notes.count - earlier_faces);
        if (!check_count(m, mesh, channel->point_count, points) || !read_points(m, point_list, i, points) ||
            !check_count(m, mesh, channel->face_count, faces) ||
            !read_faces(m, face_list, i, points, material))
            return false;
    }
    return true;
}

/* Some exporters write no smoothing groups, and show a surface to be curved only by its normals. */
static bool has_curved_normals(const dio_ase_item *mesh) {
    const dio_ase_item *list = dio_ase_find(mesh, "MESH_NORMALS"), *face = NULL;
    if (!list)
        return false;
    DIO_ASE_EACH (item, list) {
        double f[4], v[4];
        if (dio_ase_is(item, "MESH_FACENORMAL"))
            face = item;
        else if (dio_ase_numbers(face, f, 4) == 4 && dio_ase_numbers(item, v, 4) == 4 &&
                 f[1] * v[1] + f[2] * v[2] + f[3] * v[3] < 0.999)
            return true;
    }
    return false;
}

static bool read_object(ase_mender *m, uint32_t number) {
    const dio_ase_item *object = m->objects.items[number], *mesh = dio_ase_find(object, "MESH");
    if (!mesh || !dio_ase_is(object, "GEOMOBJECT"))
        return true;
    double reference = dio_ase_number(dio_ase_find(object, "MATERIAL_REF"), -1), wire[3];
    bool has_material = reference >= 0 && reference < (double)m->materials.count;
    size_t first = m->import->notes.count;
    uint8_t lacks = 0;
    if (!read_mesh(m, mesh, has_material ? m->materials.items[(size_t)reference] : (ase_material){0, 1},
                   &lacks))
        return false;

    dio_pixel colour = 0;
    if (!has_material && dio_ase_numbers(dio_ase_find(object, "WIREFRAME_COLOR"), wire, 3) == 3)
        colour = dio_pixel_from(dio_vec3((float)wire[0], (float)wire[1], (float)wire[2]), 1);
    uint32_t groups = 0;
    for (size_t i = first; i < m->import->notes.count; i++)
        groups |= m->import->notes.items[i].groups;
    bool by_angle = !groups && has_curved_normals(mesh);
    for (size_t i = first; i < m->import->notes.count; i++) {
        dio_face_note *note = &m->import->notes.items[i];
        *note = (dio_face_note){by_angle ? DIO_SMOOTH_BY_ANGLE : note->smoothing,
                                note->groups,
                                colour,
                                number,
                                note->material,
                                (uint32_t)i,
                                lacks};
    }
    return true;
}

static void copy_item(FILE *out, const dio_ase_item *item) {
    fprintf(out, "*%.*s", (int)item->keyword_length, item->keyword);
    bool is_text = memchr(item->arguments, '"', item->arguments_length);
    for (const char *c = item->arguments; c < item->arguments + item->arguments_length; c++)
        fputc(*c == ',' && !is_text ? '.' : *c, out); /* a decimal comma */
    fputc('\n', out);
}

static void write_material(FILE *out, const dio_ase_item *material) {
    DIO_ASE_EACH (child, material) {
        if (!child->has_block && strncmp(child->keyword, "MATERIAL_", 9) == 0)
            copy_item(out, child);
        if (!dio_ase_is(child, "MAP_DIFFUSE") && !dio_ase_is(child, "MAP_OPACITY"))
            continue;
        fprintf(out, "*%.*s {\n", (int)child->keyword_length, child->keyword);
        DIO_ASE_EACH (setting, child)
            if (dio_ase_is(setting, "BITMAP") || strncmp(setting->keyword, "UVW_", 4) == 0)
                copy_item(out, setting);
        fputs("}\n", out);
    }
}

static void write_materials(ase_mender *m) {
    fprintf(m->out, "*MATERIAL_LIST {\n*MATERIAL_COUNT 1\n*MATERIAL 0 {\n*NUMSUBMTLS %zu\n",
            m->flat_materials.count);
    for (size_t i = 0; i < m->flat_materials.count; i++) {
        fprintf(m->out, "*SUBMATERIAL %zu {\n*MATERIAL_DIFFUSE 0.6 0.6 0.6\n", i);
        if (m->flat_materials.items[i])
            write_material(m->out, m->flat_materials.items[i]);
        fputs("}\n", m->out);
    }
    fputs("}\n}\n", m->out);
}

static void write_channel(ase_mender *m, int number) {
    const ase_channel *channel = &channels[number];
    const ase_lists *lists = &m->lists[number];
    fprintf(m->out, "*%s %zu\n*%s {\n", channel->point_count, lists->points.count, channel->point_list);
    DIO_EACH (point, lists->points)
        fprintf(m->out, "*%s %td %.9g %.9g %.9g\n", channel->point, point - lists->points.items, point->x,
                point->y, point->z);
    fprintf(m->out, "}\n*%s %zu\n*%s {\n", channel->face_count, m->import->notes.count, channel->face_list);
    for (size_t i = 0; i < m->import->notes.count; i++) {
        const uint32_t *c = lists->corners.items + 3 * i;
        if (number == POSITIONS)
            fprintf(m->out, "*MESH_FACE %zu: A: %u B: %u C: %u *MESH_SMOOTHING 1 *MESH_MTLID %u\n", i, c[0],
                    c[1], c[2], m->import->notes.items[i].material);
        else
            fprintf(m->out, "*%s %zu %u %u %u\n", channel->face, i, c[0], c[1], c[2]);
    }
    fputs("}\n", m->out);
}

static void write_file(ase_mender *m) {
    fputs("*3DSMAX_ASCIIEXPORT 200\n", m->out);
    write_materials(m);
    fputs("*GEOMOBJECT {\n*NODE_NAME \"all\"\n*MESH {\n", m->out);
    for (int i = 0; i < CHANNELS; i++)
        if (m->lists[i].points.count)
            write_channel(m, i);
    /* One normal spares assimp from working out the rest. */
    fputs("*MESH_NORMALS {\n*MESH_FACENORMAL 0 0 0 1\n}\n}\n*MATERIAL_REF 0\n}\n", m->out);
    dio_import_sort_notes(m->import, 0);
}

static bool mend_ase(dio_import *import) {
    if (!strstr(import->source->data, "*3DSMAX_ASCIIEXPORT"))
        return dio_refuse(import->load, import->source, "not an ASE export: it lacks *3DSMAX_ASCIIEXPORT");
    dio_ase_item *root = dio_ase_parse(import->load, import->source);
    if (!root)
        return false;
    ase_mender m = {.import = import, .out = import->mended};
    import->model->root = DIO_Z_UP_MATRIX;
    list_materials(&m, dio_ase_find(root, "MATERIAL_LIST"));
    list_objects(&m, root);
    bool ok = dio_import_check_count(import, m.flat_materials.count - 1, "materials");
    for (uint32_t i = 0; ok && i < m.objects.count; i++)
        ok = read_object(&m, i);
    ok = ok && (import->notes.count || dio_refuse(import->load, import->source, "it holds no polygons")) &&
         dio_ase_read_nodes(import, dio_ase_find(root, "SCENE"), m.objects);
    if (ok)
        write_file(&m);

    free(root);
    DIO_FREE(m.materials);
    DIO_FREE(m.flat_materials);
    DIO_FREE(m.objects);
    for (int i = 0; i < CHANNELS; i++) {
        DIO_FREE(m.lists[i].points);
        DIO_FREE(m.lists[i].corners);
    }
    return ok;
}

dio_model *dio_read_ase(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, DIO_IMPORT_ASE, mend_ase);
}
