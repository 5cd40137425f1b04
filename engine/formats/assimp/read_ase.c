/* read_ase.c: 3ds Max's ASCII scene export, written again for assimp with true counts and unique names. */
#include "formats/assimp/ase_items.h"
#include "formats/assimp/import.h"

#include <string.h>

typedef struct ase_mender {
    dio_import *import;
    FILE *out;
    DIO_ARRAY(size_t) submaterial_counts; /* for each material */
    DIO_ARRAY(const dio_ase_item *) objects;
    dio_names object_numbers;
    bool animated;
} ase_mender;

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

#define FAIL_AT(m, item, ...) \
    dio_error((m)->import->load->report, dio_place_in((m)->import->source, (item)->keyword - 1), __VA_ARGS__)

static double number_of(const dio_ase_item *item, double absent) {
    dio_ase_numbers(item, &absent, 1);
    return absent;
}

/* Wherever the item names its node, it gets that node's number. */
static void copy_item(ase_mender *m, const dio_ase_item *item, size_t node) { // NOLINT(misc-no-recursion)
    if (dio_ase_is(item, "NODE_NAME")) {
        fprintf(m->out, "*NODE_NAME \"%zu\"\n", node);
        return;
    }
    fprintf(m->out, "*%.*s%s\n", (int)(item->keyword_length + item->arguments_length), item->keyword,
            item->has_block ? " {" : "");
    DIO_ASE_EACH (child, item)
        copy_item(m, child, node);
    if (item->has_block)
        fputs("}\n", m->out);
}

static void write_properties(ase_mender *m, const dio_ase_item *material) {
    fputs("*MATERIAL_DIFFUSE 0.6 0.6 0.6\n", m->out);
    DIO_ASE_EACH (child, material)
        if (child->has_block ? dio_ase_is(child, "MAP_DIFFUSE") || dio_ase_is(child, "MAP_OPACITY")
                             : strncmp(child->keyword, "MATERIAL_", 9) == 0)
            copy_item(m, child, 0);
}

static void write_materials(ase_mender *m, const dio_ase_item *list) {
    fprintf(m->out, "*MATERIAL_LIST {\n*MATERIAL_COUNT %zu\n", dio_ase_count(list, "MATERIAL"));
    DIO_ASE_EACH (material, list) {
        if (!dio_ase_is(material, "MATERIAL"))
            continue;
        fprintf(m->out, "*MATERIAL %zu {\n", m->submaterial_counts.count);
        write_properties(m, material);
        size_t count = 0;
        fprintf(m->out, "*NUMSUBMTLS %zu\n", dio_ase_count(material, "SUBMATERIAL"));
        DIO_ASE_EACH (child, material)
            if (dio_ase_is(child, "SUBMATERIAL")) {
                fprintf(m->out, "*SUBMATERIAL %zu {\n", count++);
                write_properties(m, child);
                fputs("}\n", m->out);
            }
        fputs("}\n", m->out);
        DIO_PUSH(m->submaterial_counts, count);
    }
    fputs("}\n", m->out);
}

/* Exporters do declare too few, but a list that is shorter than declared has lost something. */
static bool open_list(ase_mender *m, const dio_ase_item *mesh, const char *count_keyword, const char *list,
                      size_t count) {
    const dio_ase_item *declared = dio_ase_find(mesh, count_keyword);
    if (number_of(declared, 0) > (double)count)
        return FAIL_AT(m, declared, "%.0f are declared, but %zu are listed", number_of(declared, 0), count);
    fprintf(m->out, "*%s %zu\n*%s {\n", count_keyword, count, list);
    return true;
}

static bool write_points(ase_mender *m, const dio_ase_item *mesh, const ase_channel *channel, size_t count) {
    const dio_ase_item *list = dio_ase_find(mesh, channel->point_list);
    if (!open_list(m, mesh, channel->point_count, channel->point_list, count))
        return false;
    DIO_ASE_EACH (point, list) {
        if (!dio_ase_is(point, channel->point))
            continue;
        double n[4] = {0}; /* texture coordinates that are not numbers do occur, and become 0 */
        if (dio_ase_numbers(point, n, 4) < (channel == channels ? 4 : 1))
            return FAIL_AT(m, point, "expected the point's number, then x y z");
        if (n[0] < 0 || n[0] >= (double)count)
            return FAIL_AT(m, point, "number %.0f in a list of %zu, which counts from 0", n[0], count);
        fprintf(m->out, "*%s %.0f %.9g %.9g %.9g\n", channel->point, n[0], n[1], n[2], n[3]);
    }
    fputs("}\n", m->out);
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
static dio_face_note note_face(const dio_ase_item *face, const dio_ase_item *list, size_t submaterials) {
    dio_face_note note = {0};
    for (const dio_ase_item *item = face + face->span;
         item < list + list->span && !dio_ase_is(item, "MESH_FACE"); item += item->span) {
        if (dio_ase_is(item, "MESH_SMOOTHING")) {
            note.smoothing = DIO_SMOOTH_BY_MASK;
            note.groups = smoothing_mask(item);
        } else if (dio_ase_is(item, "MESH_MTLID") && submaterials) {
            note.material = (uint32_t)fmod(fabs(number_of(item, 0)), (double)submaterials);
        }
    }
    return note;
}

static bool write_faces(ase_mender *m, const dio_ase_item *mesh, const ase_channel *channel, size_t points,
                        size_t submaterials) {
    const dio_ase_item *list = dio_ase_find(mesh, channel->face_list);
    if (!open_list(m, mesh, channel->face_count, channel->face_list, dio_ase_count(list, channel->face)))
        return false;
    uint32_t number = 0;
    DIO_ASE_EACH (face, list) {
        if (!dio_ase_is(face, channel->face))
            continue;
        double n[4];
        if (dio_ase_numbers(face, n, 4) < 4)
            return FAIL_AT(m, face, "expected the face's number, then its three corners");
        for (int k = 1; k < 4; k++)
            if (n[k] < 0 || n[k] >= (double)points)
                return FAIL_AT(m, face, "vertex %.0f does not exist (%zu listed, from 0)", n[k], points);
        size_t a = (size_t)n[1], b = (size_t)n[2], c = (size_t)n[3];
        if (channel != channels) {
            fprintf(m->out, "*%s %u %zu %zu %zu\n", channel->face, number++, a, b, c);
            continue;
        }
        dio_face_note note = note_face(face, list, submaterials);
        note.face = number++;
        DIO_PUSH(m->import->notes, note);
        fprintf(m->out, "*MESH_FACE %u: A: %zu B: %zu C: %zu *MESH_SMOOTHING 1 *MESH_MTLID %u\n", note.face,
                a, b, c, note.material);
    }
    fputs("}\n", m->out);
    return true;
}

static bool write_mesh(ase_mender *m, const dio_ase_item *mesh, size_t submaterials) {
    size_t first_note = m->import->notes.count;
    fputs("*MESH {\n", m->out);
    for (const ase_channel *channel = channels; channel < channels + DIO_COUNT(channels); channel++) {
        size_t points = dio_ase_count(dio_ase_find(mesh, channel->point_list), channel->point);
        size_t faces = dio_ase_count(dio_ase_find(mesh, channel->face_list), channel->face);
        if (!points || !faces) {
            if (channel == channels && (faces || number_of(dio_ase_find(mesh, "MESH_NUMFACES"), 0) > 0))
                return FAIL_AT(m, mesh, "this mesh lacks its list of %s", faces ? "vertices" : "faces");
            if (channel == channels)
                break;
            continue;
        }
        if (channel != channels && faces != m->import->notes.count - first_note)
            return FAIL_AT(m, dio_ase_find(mesh, channel->face_list), "%zu faces here, but the mesh has %zu",
                           faces, m->import->notes.count - first_note);
        if (!write_points(m, mesh, channel, points) || !write_faces(m, mesh, channel, points, submaterials))
            return false;
    }
    fputs("}\n", m->out);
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

static bool write_geometry(ase_mender *m, const dio_ase_item *object, const dio_ase_item *mesh) {
    double reference = number_of(dio_ase_find(object, "MATERIAL_REF"), -1), wire[3];
    bool has_material = reference >= 0 && reference < (double)m->submaterial_counts.count;
    size_t first = m->import->notes.count;
    if (!write_mesh(m, mesh, has_material ? m->submaterial_counts.items[(size_t)reference] : 0))
        return false;
    if (has_material)
        fprintf(m->out, "*MATERIAL_REF %zu\n", (size_t)reference);

    dio_pixel colour = 0;
    if (!has_material && dio_ase_numbers(dio_ase_find(object, "WIREFRAME_COLOR"), wire, 3) == 3)
        colour = dio_pixel_from(dio_vec3((float)wire[0], (float)wire[1], (float)wire[2]), 1);
    uint32_t groups = 0;
    for (size_t i = first; i < m->import->notes.count; i++)
        groups |= m->import->notes.items[i].groups;
    bool by_angle = !groups && has_curved_normals(mesh);
    for (size_t i = first; i < m->import->notes.count; i++) {
        m->import->notes.items[i].colour = colour;
        if (by_angle)
            m->import->notes.items[i].smoothing = DIO_SMOOTH_BY_ANGLE;
    }
    dio_import_sort_notes(m->import, first);
    return true;
}

/* Vertices are stored in world space, so the nodes are needed only to move them. */
static bool write_object(ase_mender *m, size_t number, int parent) {
    const dio_ase_item *object = m->objects.items[number], *item;
    const dio_ase_item *mesh = dio_ase_is(object, "GEOMOBJECT") ? dio_ase_find(object, "MESH") : NULL;
    fprintf(m->out, "*%s {\n*NODE_NAME \"%zu\"\n", mesh ? "GEOMOBJECT" : "HELPEROBJECT", number);
    if (m->animated && parent != DIO_NONE)
        fprintf(m->out, "*NODE_PARENT \"%d\"\n", parent);
    if (m->animated && (item = dio_ase_find(object, "NODE_TM")))
        copy_item(m, item, number);
    if (mesh && !write_geometry(m, object, mesh))
        return false;
    if ((item = dio_ase_find(object, "TM_ANIMATION")))
        copy_item(m, item, number);
    fputs("}\n", m->out);
    return true;
}

static void list_objects(ase_mender *m, const dio_ase_item *root) {
    for (const dio_ase_item *item = root + 1; item < root + root->span;
         item += dio_ase_is(item, "GROUP") ? 1 : item->span) {
        if (item->keyword_length < 6 || strncmp(item->keyword + item->keyword_length - 6, "OBJECT", 6) != 0)
            continue;
        char *name = dio_ase_string(dio_ase_find(item, "NODE_NAME"));
        if (dio_names_get(&m->object_numbers, name) == DIO_NOT_FOUND)
            dio_names_set(&m->object_numbers, name, (uint32_t)m->objects.count);
        DIO_PUSH(m->import->node_names, name);
        DIO_PUSH(m->objects, item);
        m->animated |= dio_ase_find(item, "TM_ANIMATION") != NULL;
    }
}

static bool write_objects(ase_mender *m) {
    size_t materials = m->submaterial_counts.count;
    DIO_EACH (count, m->submaterial_counts)
        materials += *count;
    if (!dio_import_check_count(m->import, DIO_MAX(m->objects.count, materials), "objects or materials"))
        return false;
    int *parents = DIO_NEW(int, m->objects.count);
    for (size_t i = 0; i < m->objects.count; i++) {
        char *name = dio_ase_string(dio_ase_find(m->objects.items[i], "NODE_PARENT"));
        uint32_t parent = *name ? dio_names_get(&m->object_numbers, name) : DIO_NOT_FOUND;
        parents[i] = parent == DIO_NOT_FOUND || parent == i ? DIO_NONE : (int)parent;
        free(name);
    }
    bool ok = !m->animated || dio_import_check_depth(m->import, parents, m->objects.count);
    for (size_t i = 0; ok && i < m->objects.count; i++)
        ok = write_object(m, i, parents[i]);
    free(parents);
    return ok &&
           (m->import->notes.count || dio_refuse(m->import->load, m->import->source, "it holds no polygons"));
}

static bool mend_ase(dio_import *import) {
    if (!strstr(import->source->data, "*3DSMAX_ASCIIEXPORT"))
        return dio_refuse(import->load, import->source, "not an ASE export: it lacks *3DSMAX_ASCIIEXPORT");
    dio_ase_item *root = dio_ase_parse(import->load, import->source);
    if (!root)
        return false;
    ase_mender m = {.import = import, .out = import->mended};
    const dio_ase_item *item;
    fputs("*3DSMAX_ASCIIEXPORT 200\n", m.out);
    if ((item = dio_ase_find(root, "SCENE")))
        copy_item(&m, item, 0);
    if ((item = dio_ase_find(root, "MATERIAL_LIST")))
        write_materials(&m, item);
    list_objects(&m, root);
    bool ok = write_objects(&m);

    free(root);
    DIO_FREE(m.submaterial_counts);
    DIO_FREE(m.objects);
    dio_names_free(&m.object_numbers);
    return ok;
}

dio_model *dio_read_ase(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, DIO_IMPORT_ASE, mend_ase);
}
