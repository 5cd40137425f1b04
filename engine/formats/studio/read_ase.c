/* read_ase.c: the materials and meshes of 3ds Max's ASCII scene export. */
#include "formats/studio/ase_nodes.h"
#include "formats/studio/studio_keys.h"
#include "formats/studio/studio_material.h"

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

/* Where a material's sub-materials are in the flat list. One that has none stands for itself. */
typedef struct material_range {
    uint32_t first, count;
} material_range;

struct ase_point {
    const char *keyword;
    double number;
    vec3s value;
};

typedef struct ase_reader {
    dio_import *import;
    dio_arena *arena;
    DIO_ARRAY(material_range) ranges;
    DIO_ARRAY(dio_studio_material) materials; /* the first is grey */
    dio_ase_objects objects;

    /* Of the mesh being read. */
    struct ase_lists {
        DIO_ARRAY(vec3s) points;
        DIO_ARRAY(uint32_t) corners;
    } lists[CHANNELS];
    DIO_ARRAY(struct ase_point) numbered;
    DIO_ARRAY(uint32_t) material_ids;
    DIO_ARRAY(dio_smoothing_group) groups;
} ase_reader;

#define FAIL_AT(r, item, ...) \
    dio_error((r)->import->load->report, dio_place_in((r)->import->source, (item)->keyword - 1), __VA_ARGS__)

/* ---- Materials ---- */

static float number_in(const dio_ase_item *parent, const char *keyword) {
    return (float)glm_clamp((float)dio_ase_number(dio_ase_find(parent, keyword), 0), -1e9f, 1e9f);
}

static bool read_colour(const dio_ase_item *parent, const char *keyword, vec3s *colour) {
    double n[3];
    bool is_given = dio_ase_numbers(dio_ase_find(parent, keyword), n, 3) == 3;
    if (is_given)
        *colour = dio_vec3((float)n[0], (float)n[1], (float)n[2]);
    return is_given;
}

static dio_studio_map read_map(ase_reader *r, const dio_ase_item *map) {
    return (dio_studio_map){
        .file = dio_ase_string(r->arena, dio_ase_find(map, "BITMAP")),
        .offset = dio_vec2(number_in(map, "UVW_U_OFFSET"), number_in(map, "UVW_V_OFFSET")),
        .tiling = dio_vec2(number_in(map, "UVW_U_TILING"), number_in(map, "UVW_V_TILING")),
        .angle = number_in(map, "UVW_ANGLE"),
    };
}

static void add_material(ase_reader *r, const dio_ase_item *item) {
    dio_studio_material material = DIO_STUDIO_GREY;
    material.name = dio_ase_string(r->arena, dio_ase_find(item, "MATERIAL_NAME"));
    read_colour(item, "MATERIAL_DIFFUSE", &material.diffuse);
    read_colour(item, "MATERIAL_SPECULAR", &material.specular);
    material.gloss = number_in(item, "MATERIAL_SHINE");
    material.highlight_strength = number_in(item, "MATERIAL_SHINESTRENGTH");
    material.transparency = number_in(item, "MATERIAL_TRANSPARENCY");
    material.image = read_map(r, dio_ase_find(item, "MAP_DIFFUSE"));
    material.mask = read_map(r, dio_ase_find(item, "MAP_OPACITY"));
    DIO_ARENA_PUSH(r->arena, r->materials, material);
}

static void read_materials(ase_reader *r, const dio_ase_item *list) {
    DIO_ASE_EACH (material, list) {
        if (!dio_ase_is(material, "MATERIAL"))
            continue;
        size_t first = r->materials.count;
        DIO_ASE_EACH (child, material)
            if (dio_ase_is(child, "SUBMATERIAL"))
                add_material(r, child);
        if (r->materials.count == first)
            add_material(r, material);
        DIO_ARENA_PUSH(r->arena, r->ranges,
                       (material_range){(uint32_t)first, (uint32_t)(r->materials.count - first)});
    }
}

/* ---- Meshes ---- */

/* Exporters do declare too few, but a list that is shorter than declared has lost something. */
static bool check_count(ase_reader *r, const dio_ase_item *mesh, const char *keyword, size_t count) {
    const dio_ase_item *declared = dio_ase_find(mesh, keyword);
    return dio_ase_number(declared, 0) <= (double)count ||
           FAIL_AT(r, declared, "%.0f are declared, but %zu are listed", dio_ase_number(declared, 0), count);
}

static bool read_points(ase_reader *r, const dio_ase_item *list, int channel) {
    struct ase_lists *lists = &r->lists[channel];
    const char *keyword = channels[channel].point;
    uint32_t length = (uint32_t)strlen(keyword);
    r->numbered.count = 0;
    DIO_ASE_EACH_ENTRY (entry, list) {
        if (!dio_ase_take(&entry, keyword, length))
            continue;
        double n[4] = {0}; /* texture coordinates that are not numbers do occur, and become 0 */
        if (dio_ase_numbers(&entry, n, 4) < (channel == POSITIONS ? 4 : 1))
            return FAIL_AT(r, &entry, "expected the point's number, then x y z");
        vec3s value = dio_vec3((float)n[1], (float)n[2], (float)n[3]);
        if (channel == POSITIONS && !glms_vec3_isvalid(value))
            return FAIL_AT(r, &entry, "this position is too large");
        DIO_ARENA_PUSH(r->arena, r->numbered, (struct ase_point){entry.keyword, n[0], value});
    }
    size_t count = r->numbered.count;
    for (lists->points.count = 0; lists->points.count < count;)
        DIO_ARENA_PUSH(r->arena, lists->points, glms_vec3_zero());
    DIO_EACH (point, r->numbered) {
        if (point->number < 0 || point->number >= (double)count)
            return FAIL_AT(r, point, "number %.0f in a list of %zu, which counts from 0", point->number,
                           count);
        lists->points.items[(size_t)point->number] = point->value;
    }
    return true;
}

static uint32_t smoothing_mask(const dio_ase_item *item) {
    uint32_t mask = 0, group = 0;
    for (size_t i = 0; i <= item->arguments_length; i++) {
        bool is_digit = i < item->arguments_length && item->arguments[i] >= '0' && item->arguments[i] <= '9';
        if (!is_digit && group)
            mask |= 1u << (group - 1) % 32;
        group = is_digit ? 10 * group + (uint32_t)(item->arguments[i] - '0') : 0;
    }
    return mask;
}

static bool read_face(ase_reader *r, const dio_ase_item *face, int channel) {
    struct ase_lists *lists = &r->lists[channel];
    double n[4];
    if (dio_ase_numbers(face, n, 4) < 4)
        return FAIL_AT(r, face, "expected the face's number, then its three corners");
    for (int k = 1; k < 4; k++) {
        if (n[k] < 0 || n[k] >= (double)lists->points.count)
            return FAIL_AT(r, face, "vertex %.0f does not exist (%zu listed, from 0)", n[k],
                           lists->points.count);
        DIO_ARENA_PUSH(r->arena, lists->corners, (uint32_t)n[k]);
    }
    if (channel == POSITIONS) {
        DIO_ARENA_PUSH(r->arena, r->material_ids, 0);
        DIO_ARENA_PUSH(r->arena, r->groups, (dio_smoothing_group){DIO_SMOOTH_BY_ANGLE, 0});
    }
    return true;
}

/* A face's smoothing groups and sub-material follow it. */
static bool read_faces(ase_reader *r, const dio_ase_item *list, int channel) {
    const char *keyword = channels[channel].face;
    uint32_t length = (uint32_t)strlen(keyword);
    DIO_ASE_EACH_ENTRY (entry, list)
        if (dio_ase_take(&entry, keyword, length)) {
            if (!read_face(r, &entry, channel))
                return false;
        } else if (r->groups.count && DIO_ASE_TAKE(&entry, "MESH_SMOOTHING")) {
            DIO_LAST(r->groups) = (dio_smoothing_group){DIO_SMOOTH_BY_MASK, smoothing_mask(&entry)};
        } else if (r->groups.count && DIO_ASE_TAKE(&entry, "MESH_MTLID")) {
            DIO_LAST(r->material_ids) = (uint32_t)DIO_MIN(fabs(dio_ase_number(&entry, 0)), UINT32_MAX);
        }
    return true;
}

static bool has_entries(const dio_ase_item *list) {
    return dio_ase_next_entry(list, &(dio_ase_item){0});
}

static bool read_channel(ase_reader *r, const dio_ase_item *mesh, int number) {
    const ase_channel *channel = &channels[number];
    const dio_ase_item *points = dio_ase_find(mesh, channel->point_list),
                       *faces = dio_ase_find(mesh, channel->face_list);
    struct ase_lists *lists = &r->lists[number];
    lists->corners.count = 0;
    if (!has_entries(points) || !has_entries(faces))
        return number != POSITIONS ||
               (!has_entries(faces) && dio_ase_number(dio_ase_find(mesh, channel->face_count), 0) <= 0) ||
               FAIL_AT(r, mesh, "this mesh lacks its list of %s", has_entries(faces) ? "vertices" : "faces");
    if (!read_points(r, points, number) || !check_count(r, mesh, channel->point_count, lists->points.count) ||
        !read_faces(r, faces, number))
        return false;
    size_t face_count = lists->corners.count / 3;
    if (face_count != r->groups.count)
        return FAIL_AT(r, faces, "%zu faces here, but the mesh has %zu", face_count, r->groups.count);
    return check_count(r, mesh, channel->face_count, face_count);
}

/* Some exporters write no smoothing groups, and show a surface to be curved only by its normals. */
static bool is_smooth_by_normals(const ase_reader *r, const dio_ase_item *mesh) {
    DIO_EACH (group, r->groups)
        if (group->value)
            return false;
    const dio_ase_item *list = dio_ase_find(mesh, "MESH_NORMALS");
    double face[4], vertex[4];
    bool has_face = false;
    DIO_ASE_EACH_ENTRY (entry, list)
        if (DIO_ASE_TAKE(&entry, "MESH_FACENORMAL"))
            has_face = dio_ase_numbers(&entry, face, 4) == 4;
        else if (has_face && DIO_ASE_TAKE(&entry, "MESH_VERTEXNORMAL") &&
                 dio_ase_numbers(&entry, vertex, 4) == 4 &&
                 face[1] * vertex[1] + face[2] * vertex[2] + face[3] * vertex[3] < 0.999)
            return true;
    return false;
}

static dio_mesh *build_mesh(ase_reader *r, material_range range) {
    const struct ase_lists *uvs = &r->lists[UVS], *colours = &r->lists[COLOURS];
    unsigned has = (uvs->corners.count ? DIO_HAS_UVS : 0) | (colours->corners.count ? DIO_HAS_COLOURS : 0);
    dio_mesh *mesh = dio_import_mesh(r->import);
    DIO_EACH (point, r->lists[POSITIONS].points)
        dio_mesh_add_position(mesh, *point);
    dio_mesh_reserve(mesh, r->groups.count, 3 * r->groups.count, has);
    for (size_t face = 0; face < r->groups.count; face++) {
        dio_corner corners[3] = {0};
        for (size_t k = 0, at = 3 * face; k < 3; k++, at++) {
            corners[k].position = r->lists[POSITIONS].corners.items[at];
            if (has & DIO_HAS_UVS)
                corners[k].uv = glms_vec2(uvs->points.items[uvs->corners.items[at]]);
            if (has & DIO_HAS_COLOURS)
                corners[k].colour = dio_pixel_from(colours->points.items[colours->corners.items[at]], 1);
        }
        dio_studio_add_face(r->import, mesh,
                            &r->materials.items[range.first + r->material_ids.items[face] % range.count],
                            corners, has);
    }
    return mesh;
}

static bool read_object(ase_reader *r, dio_ase_object *object) {
    const dio_ase_item *mesh =
        dio_ase_is(object->item, "GEOMOBJECT") ? dio_ase_find(object->item, "MESH") : NULL;
    r->groups.count = r->material_ids.count = 0;
    for (int channel = 0; channel < CHANNELS; channel++) {
        if (!read_channel(r, mesh, channel))
            return false;
        if (!r->groups.count)
            return true;
    }
    double reference = dio_ase_number(dio_ase_find(object->item, "MATERIAL_REF"), -1);
    bool has_material = reference >= 0 && reference < (double)r->ranges.count;
    object->mesh = build_mesh(r, has_material ? r->ranges.items[(size_t)reference] : (material_range){0, 1});
    vec3s wire;
    if (!has_material && read_colour(object->item, "WIREFRAME_COLOR", &wire))
        DIO_EACH (polygon, object->mesh->polygons)
            polygon->colour = dio_pixel_from(wire, 1);
    if (is_smooth_by_normals(r, mesh))
        DIO_EACH (group, r->groups)
            group->rule = DIO_SMOOTH_BY_ANGLE;
    dio_import_smooth(object->mesh, r->groups.items);
    return true;
}

static bool read_ase(dio_import *import) {
    if (!strstr(import->source->data, "*3DSMAX_ASCIIEXPORT"))
        return DIO_IMPORT_REFUSE(import, "not an ASE export: it lacks *3DSMAX_ASCIIEXPORT");
    const dio_ase_item *root = dio_ase_parse(import->load, import->source),
                       *list = dio_ase_find(root, "MATERIAL_LIST");
    if (!root)
        return false;
    ase_reader r = {import, .arena = import->arena};
    import->model->root = DIO_Z_UP_MATRIX;
    DIO_ARENA_PUSH(r.arena, r.materials, DIO_STUDIO_GREY);
    if (list)
        read_materials(&r, list);
    for (const dio_ase_item *item = root + 1; item < root + root->span;
         item += dio_ase_is(item, "GROUP") ? 1 : item->span)
        if (item->keyword_length >= 6 && strncmp(item->keyword + item->keyword_length - 6, "OBJECT", 6) == 0)
            DIO_ARENA_PUSH(r.arena, r.objects, (dio_ase_object){.item = item});
    bool ok = dio_import_check_count(import, r.materials.count - 1, "materials");
    DIO_EACH (object, r.objects)
        ok = ok && read_object(&r, object);
    return ok && dio_ase_read_nodes(import, dio_ase_find(root, "SCENE"), r.objects);
}

dio_model *dio_read_ase(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, read_ase);
}
