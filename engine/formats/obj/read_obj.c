/* read_obj.c: Wavefront OBJ. */
#include "formats/obj/obj_lines.h"

#include "asset/mesh/normals.h"
#include "formats/common/tokenizer.h"
#include "platform/libc.h"

enum { POSITIONS, UVS, NORMALS };

typedef struct obj_reader {
    dio_import *import;
    dio_arena *arena;
    dio_obj_lines lines;
    dio_mesh *mesh;

    DIO_ARRAY(dio_dvec3) places;
    DIO_ARRAY(vec3s) colours; /* as far as the last vertex that has one; NAN for none */
    DIO_ARRAY(vec2s) uvs;
    DIO_ARRAY(vec3s) normals;
    DIO_ARRAY(dio_corner) corners;         /* of the element being read */
    DIO_ARRAY(dio_smoothing_group) groups; /* one a polygon */
    DIO_ARRAY(dio_part_piece) pieces;      /* with no counts */

    dio_names *libraries, *material_numbers, *node_numbers;
    DIO_ARRAY(dio_obj_material) materials; /* the first is grey */
    uint32_t material;
    dio_smoothing_group group;
    int object; /* the node of the last `o` */
    bool has_curves;
} obj_reader;

#define FAIL(r, ...) dio_error((r)->import->load->report, (r)->lines.place, __VA_ARGS__)

/* ---- Vertices ---- */

static void add_vertex(obj_reader *r, int list, const double *n, int count) {
    if (list == UVS) {
        DIO_ARENA_PUSH(r->arena, r->uvs, dio_vec2((float)n[0], (float)n[1]));
    } else if (list == NORMALS) {
        DIO_ARENA_PUSH(r->arena, r->normals, dio_direction_of(n));
    } else {
        while (count >= 6 && r->colours.count < r->places.count)
            DIO_ARENA_PUSH(r->arena, r->colours, glms_vec3_broadcast(NAN));
        if (count >= 6)
            DIO_ARENA_PUSH(r->arena, r->colours, dio_vec3((float)n[3], (float)n[4], (float)n[5]));
        DIO_ARENA_PUSH(r->arena, r->places, (dio_dvec3){{n[0], n[1], n[2]}});
    }
}

static bool read_vertex(obj_reader *r, int list) {
    enum { MOST = 8 };
    static const struct {
        const char *usage;
        unsigned counts; /* bit n: n numbers are allowed */
    } lists[] = {{"v x y z, and perhaps w or r g b", 1 << 3 | 1 << 4 | 1 << 6 | 1 << 7},
                 {"vt u v", 1 << 1 | 1 << 2 | 1 << 3},
                 {"vn x y z", 1 << 3}};
    dio_place start = r->lines.place;
    double n[MOST] = {0};
    int count = 0;
    while ((count += dio_obj_take_numbers(&r->lines, n + count, MOST - count)) < MOST &&
           dio_obj_has_word(&r->lines)) {
        const char *word = dio_obj_next_word(&r->lines);
        if (list == POSITIONS || !(dio_strcasestr(word, "nan") || dio_strcasestr(word, "in")))
            return FAIL(r, "'%s' is not a finite number", word);
        count++; /* as exporters write for a face with no area */
    }
    if (list != POSITIONS && *r->lines.at == '#' && count && r->lines.at[-1] == '.') { /* or as -1.#IND */
        memset(n, 0, sizeof n);
        count = 3;
    }
    if (!(lists[list].counts >> count & 1))
        return dio_error(r->import->load->report, start, "expected '%s', but found %d numbers",
                         lists[list].usage, count);
    add_vertex(r, list, n, count);
    return r->places.count <= DIO_MAX_POSITIONS ||
           FAIL(r, "it has more vertices than the limit of %d", DIO_MAX_POSITIONS);
}

/* ---- Faces, lines and points ---- */

/* False if there are no digits. */
static bool take_index(const char **at, long long *index) {
    const char *first = *at + (**at == '-' || **at == '+'), *end = first;
    long long size = 0;
    for (; *end >= '0' && *end <= '9'; end++)
        size = DIO_MIN(10 * size + (*end - '0'), UINT32_MAX);
    *index = **at == '-' ? -size : size;
    if (end > first)
        *at = end;
    return end > first;
}

/* One of 1, 1/2, 1//3 and 1/2/3. A negative index counts back from the latest. Sets `has` to the DIO_HAS
 * bits. */
static bool read_corner(obj_reader *r, dio_corner *corner, unsigned *has) {
    static const char *const nouns[] = {"vertex", "texture coordinate", "normal"};
    const size_t counts[] = {r->places.count, r->uvs.count, r->normals.count};
    long long numbers[3] = {0}, index;
    const char *at = r->lines.at;
    for (int list = POSITIONS; list <= NORMALS && (list == POSITIONS || (*at == '/' && at++)); list++) {
        if (!take_index(&at, &index) || (list != POSITIONS && !counts[list]))
            continue;
        numbers[list] = index < 0 ? (long long)counts[list] + 1 + index : index;
        if (numbers[list] < 1 || numbers[list] > (long long)counts[list])
            return FAIL(r, "%s %lld does not exist (%zu defined, from 1)", nouns[list], index, counts[list]);
    }
    if (!numbers[POSITIONS] || (*at != ' ' && !strchr("\n\t#\\", *at)))
        return FAIL(r, "'%s' is not a corner such as 1, 1/2 or 1/2/3", dio_obj_next_word(&r->lines));
    r->lines.at = at;
    *corner = (dio_corner){.position = (uint32_t)numbers[POSITIONS] - 1};
    if (numbers[UVS])
        corner->uv =
            dio_transformed_uv(&r->materials.items[r->material].uv_transform, r->uvs.items[numbers[UVS] - 1]);
    if (numbers[NORMALS])
        corner->normal = r->normals.items[numbers[NORMALS] - 1];
    *has = (numbers[UVS] ? DIO_HAS_UVS : 0) | (glms_vec3_eq(corner->normal, 0) ? 0 : DIO_HAS_NORMALS);
    return true;
}

static void add_polygon(obj_reader *r, const dio_corner *corners, size_t count, unsigned has) {
    uint32_t material = r->materials.items[r->material].number;
    dio_mesh_add_polygon(r->mesh,
                         (dio_polygon){0, (uint32_t)count, material,
                                       r->import->materials.items[material].colour, (uint8_t)has},
                         corners);
    DIO_ARENA_PUSH(r->arena, r->groups, r->group);
}

static bool read_element(obj_reader *r, char kind) {
    size_t least = kind == 'f' ? 3 : kind == 'l' ? 2 : 1;
    unsigned all_have = DIO_HAS_UVS | DIO_HAS_NORMALS, has = 0;
    r->corners.count = 0;
    for (; dio_obj_has_word(&r->lines); all_have &= has) {
        DIO_ARENA_RESIZE(r->arena, r->corners, r->corners.count + 1);
        if (!read_corner(r, &DIO_LAST(r->corners), &has))
            return false;
    }
    if (r->corners.count < least)
        return FAIL(r, "'%c' needs at least %zu corners, but has %zu", kind, least, r->corners.count);
    size_t size = kind == 'f' ? r->corners.count : least;
    for (size_t first = 0; first + size <= r->corners.count; first++)
        add_polygon(r, r->corners.items + first, size, all_have);
    return r->mesh->corners.count <= DIO_MAX_CORNERS ||
           FAIL(r, "it has more corners than the limit of %d", DIO_MAX_CORNERS);
}

/* ---- Materials ---- */

static void list_materials(obj_reader *r, const dio_file *file) {
    dio_load *load = r->import->load;
    const char *text = dio_arena_adopt(r->arena, dio_files_read_text(load->files, file, NULL, load->report));
    dio_obj_lines lines = dio_obj_lines_open(r->arena, file->name, text ? text : "");
    while (dio_obj_next_line(&lines)) {
        const char *word = dio_obj_next_word(&lines);
        if (!word || !dio_is_keyword(word, "newmtl"))
            continue;
        char *name = dio_obj_name(&lines);
        dio_names_set(r->material_numbers, name ? name : "", (uint32_t)r->materials.count);
        if (name && dio_obj_cut_comment(name) && dio_names_get(r->material_numbers, name) == DIO_NOT_FOUND)
            dio_names_set(r->material_numbers, name, (uint32_t)r->materials.count);
        DIO_ARENA_PUSH(r->arena, r->materials, (dio_obj_material){.text = lines.at, .place = lines.place});
    }
}

static bool add_library(obj_reader *r, const char *name) {
    const dio_file *file = dio_find_foreign_file(r->import->load->files, r->import->source->file, name);
    if (file && dio_names_get(r->libraries, file->path) == DIO_NOT_FOUND) {
        dio_names_set(r->libraries, file->path, 0);
        list_materials(r, file);
    }
    return file != NULL;
}

/* The line may hold one name with spaces in it, or several names; the model may have been renamed. */
static void add_libraries(obj_reader *r, const char *names) {
    if (add_library(r, names))
        return;
    const char *path = r->import->source->file->path;
    bool found = false;
    for (char *rest = dio_arena_string(r->arena, names), *name; (name = dio_strsep(&rest, " \t\""));)
        found |= *name && add_library(r, name);
    if (!found && !add_library(r, dio_arena_format(r->arena, "/%.*smtl", (int)strlen(path) - 3, path)))
        dio_warning(r->import->load->report, r->lines.place,
                    "materials '%s': not found; the model is drawn in grey", names);
}

/* Libraries may be named after their materials are used. */
static void find_libraries(obj_reader *r) {
    const char *next = strstr(r->lines.at, "mtllib");
    while (next && dio_obj_next_line(&r->lines)) {
        const char *word = dio_obj_next_word(&r->lines);
        if (word && !strcmp(word, "mtllib") && (word = dio_obj_name(&r->lines)))
            add_libraries(r, word);
        if (next < r->lines.at)
            next = strstr(r->lines.at, "mtllib");
    }
}

static void use_material(obj_reader *r, char *name) {
    r->material = 0;
    if (!name || !r->libraries->count)
        return;
    const char *whole = dio_arena_string(r->arena, name);
    uint32_t index = dio_names_get(r->material_numbers, name);
    if (index == DIO_NOT_FOUND && dio_obj_cut_comment(name))
        index = dio_names_get(r->material_numbers, name);
    if (index == DIO_NOT_FOUND) {
        dio_warning(r->import->load->report, r->lines.place, "no material named '%s'; it is drawn in grey",
                    whole);
        dio_names_set(r->material_numbers, whole, index = 0);
    }
    if (index && !r->materials.items[index].number)
        dio_obj_read_material(r->import, &r->materials.items[index], name);
    r->material = index;
}

/* ---- Lines ---- */

/* An object is a node, and so is each group within it. A name that returns is the same node. */
static void start_piece(obj_reader *r, const char *name, bool is_object) {
    int parent = is_object ? DIO_NONE : r->object, node = parent;
    if (name) {
        const char *key = dio_arena_format(r->arena, "%d %s", parent, name);
        if (dio_names_get(r->node_numbers, key) == DIO_NOT_FOUND) {
            dio_names_set(r->node_numbers, key, (uint32_t)r->import->nodes.count);
            dio_import_add_node(r->import, strchr(key, ' ') + 1)->joint.parent = parent;
        }
        node = (int)dio_names_get(r->node_numbers, key);
    }
    if (is_object)
        r->object = node;
    DIO_ARENA_PUSH(r->arena, r->pieces,
                   (dio_part_piece){node, .first_polygon = (uint32_t)r->mesh->polygons.count});
}

static bool read_line(obj_reader *r) {
    const char *keyword = dio_obj_next_word(&r->lines);
    if (!keyword)
        return true;
    char first = keyword[0], second = keyword[1];
    if (first == 'v' && (!second || ((second == 't' || second == 'n') && !keyword[2])))
        return read_vertex(r, second == 't' ? UVS : second == 'n' ? NORMALS : POSITIONS);
    if (!second && strchr("flp", first))
        return read_element(r, first);
    if (!strcmp(keyword, "surf"))
        return FAIL(r, "free-form surfaces are not read: export the model as polygons");
    /* Other statements are passed over, but a mistyped vertex would shift every later index. */
    if (strspn(keyword, "abcdefghijklmnopqrstuvwxyz_") < (strchr("ogs", first) ? 1u : 2u))
        return FAIL(r, "'%s' is not an OBJ statement such as v, vt, vn or f", keyword);
    if (!strcmp(keyword, "usemtl")) {
        use_material(r, dio_obj_name(&r->lines));
    } else if (!second && first != 's') {
        start_piece(r, dio_obj_name(&r->lines), first == 'o');
    } else if (!strcmp(keyword, "curv") && !r->has_curves) {
        dio_warning(r->import->load->report, r->lines.place, "free-form curves are not drawn");
        r->has_curves = true;
    } else if (!second && (keyword = dio_obj_next_word(&r->lines))) {
        r->group = (dio_smoothing_group){DIO_SMOOTH_BY_NUMBER,
                                         strcmp(keyword, "on") ? (uint32_t)strtoul(keyword, NULL, 10) : 1};
    }
    return true;
}

/* ---- The whole ---- */

/* A scan may be nothing but vertices. */
static void add_point_cloud(obj_reader *r) {
    bool has_normals = r->normals.count == r->places.count;
    dio_give_shade(&r->import->materials.items[r->materials.items[r->material].number].surface,
                   has_normals && !r->colours.count);
    for (uint32_t i = 0; i < r->places.count; i++)
        add_polygon(r, &(dio_corner){i, .normal = has_normals ? r->normals.items[i] : glms_vec3_zero()}, 1,
                    has_normals ? DIO_HAS_NORMALS : 0);
}

/* Colours run to 1, or to 255 if any is well over 1. */
static void colour_corners(obj_reader *r) {
    dio_mesh *mesh = r->mesh;
    float greatest = 0;
    DIO_EACH (colour, r->colours)
        greatest = fmaxf(greatest, glms_vec3_max(*colour));
    dio_mesh_extend_corners(mesh, DIO_HAS_COLOURS);
    DIO_EACH (polygon, mesh->polygons)
        DIO_EACH_CORNER (corner, polygon) {
            uint32_t vertex = mesh->corners.items[corner];
            bool has_colour = vertex < r->colours.count && !isnan(r->colours.items[vertex].x);
            mesh->colours.items[corner] =
                has_colour
                    ? dio_pixel_from(glms_vec3_divs(r->colours.items[vertex], greatest >= 2 ? 255 : 1), 1)
                    : polygon->colour;
            polygon->has |= has_colour ? DIO_HAS_COLOURS : 0;
        }
}

static bool read_obj(dio_import *import) {
    dio_arena *arena = import->arena;
    dio_obj_lines start = dio_obj_lines_open(arena, import->source->file->name, import->source->data);
    obj_reader r = {import,
                    arena,
                    start,
                    dio_import_mesh(import),
                    .libraries = dio_arena_names(arena),
                    .material_numbers = dio_arena_names(arena),
                    .node_numbers = dio_arena_names(arena),
                    .object = DIO_NONE};
    size_t earlier_errors = import->load->report->errors;
    dio_import_add_material(import, NULL);
    DIO_ARENA_PUSH(arena, r.materials, (dio_obj_material){.uv_transform = DIO_FLIP_V});
    find_libraries(&r);
    bool ok = import->load->report->errors == earlier_errors &&
              dio_import_check_count(import, r.materials.count - 1, "materials");
    for (r.lines = start; ok && dio_obj_next_line(&r.lines);)
        ok = read_line(&r);
    if (ok && !r.mesh->polygons.count && !r.uvs.count && !r.has_curves)
        add_point_cloud(&r);
    if (!ok || !r.mesh->polygons.count)
        return ok && DIO_IMPORT_REFUSE(import, "it holds no faces, lines or points");

    if (r.colours.count)
        colour_corners(&r);
    import->model->origin = dio_mesh_take_places(r.mesh, r.places.items, r.places.count);
    dio_import_smooth(r.mesh, r.groups.items);
    dio_import_instance *instance = dio_import_add_instance(import, r.mesh, DIO_NONE);
    instance->pieces = r.pieces.items;
    instance->piece_count = r.pieces.count;
    return true;
}

dio_model *dio_read_obj(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, read_obj);
}
