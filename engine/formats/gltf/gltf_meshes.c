/* gltf_meshes.c: a glTF primitive becomes a mesh. */
#include "formats/gltf/gltf.h"

#include "asset/texture/srgb.h"

#include <string.h>

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };

typedef struct primitive_reader {
    dio_gltf *gltf;
    size_t number; /* of its mesh in the document */
    dio_gltf_primitive primitive;
    dio_mesh *mesh;
    size_t vertex_count;
    /* Many primitives may share one long list of vertices, so the mesh takes only the stretch that it uses.
     */
    size_t first_vertex;
} primitive_reader;

static bool refuse(const primitive_reader *r, const char *cause) {
    return DIO_GLTF_REFUSE(r->gltf, "mesh %zu %s", r->number, cause);
}

/* Checks an attribute, if it is given, and moves on to the mesh's first vertex. */
static bool trim(const primitive_reader *r, dio_gltf_array *array, size_t least_width, size_t most_width) {
    if (!array->numbers)
        return true;
    if (array->count != r->vertex_count)
        return refuse(r, "has attributes that differ in length");
    array->numbers += r->first_vertex * array->width;
    return (array->width >= least_width && array->width <= most_width) ||
           refuse(r, "has an attribute of the wrong type");
}

static bool read_attribute(const primitive_reader *r, const char *name, size_t least_width, size_t most_width,
                           dio_gltf_array *array) {
    return dio_gltf_attribute(r->gltf, &r->primitive, name, array) && trim(r, array, least_width, most_width);
}

static bool read_numbered(const primitive_reader *r, const char *prefix, size_t number, size_t width,
                          dio_gltf_array *array) {
    char name[32];
    snprintf(name, sizeof name, "%s_%zu", prefix, number);
    return read_attribute(r, name, width, width, array);
}

/* ---- Polygons ---- */

/* Where corner k of polygon i is among `count` indices. */
static size_t index_of_corner(size_t mode, size_t i, size_t k, size_t count) {
    switch (mode) {
    case LINES:
        return 2 * i + k;
    case TRIANGLES:
        return 3 * i + k;
    case TRIANGLE_STRIP:
        return dio_strip_corner(i, (int)k);
    case TRIANGLE_FAN:
        return k ? i + k : 0;
    default:
        return (i + k) % count;
    }
}

static bool read_polygons(primitive_reader *r, size_t mode, dio_polygon polygon) {
    dio_mesh *mesh = r->mesh;
    const uint32_t *indices = r->primitive.indices.indices;
    size_t count = indices ? r->primitive.indices.count : r->vertex_count;
    size_t sides = polygon.corner_count = mode >= TRIANGLES ? 3 : mode >= LINES ? 2 : 1;
    if (mode > TRIANGLE_FAN || count < sides)
        return refuse(r, "has an unknown mode, or too few corners for one face");
    size_t polygons = mode == LINES || mode == TRIANGLES ? count / sides
                      : mode == LINE_LOOP                ? count
                                                         : count - sides + 1;
    if (!dio_gltf_count_bytes(r->gltf,
                              (double)polygons * (double)(sizeof polygon + sides * sizeof(uint32_t))))
        return false;
    DIO_RESIZE(mesh->polygons, polygons);
    DIO_RESIZE(mesh->corners, polygons * sides);
    uint32_t least = UINT32_MAX, greatest = 0;
    for (size_t i = 0; i < polygons; i++, polygon.first_corner += sides) {
        mesh->polygons.items[i] = polygon;
        for (size_t k = 0; k < sides; k++) {
            size_t at = index_of_corner(mode, i, k, count);
            uint32_t vertex = mesh->corners.items[i * sides + k] = indices ? indices[at] : (uint32_t)at;
            least = DIO_MIN(least, vertex);
            greatest = DIO_MAX(greatest, vertex);
        }
    }
    if (greatest >= r->vertex_count)
        return refuse(r, "has faces that use vertices that it does not have");
    for (size_t i = 0; least && i < mesh->corners.count; i++)
        mesh->corners.items[i] -= least;
    r->first_vertex = least;
    if (!dio_gltf_count_bytes(r->gltf, (greatest - least + 1.0) * sizeof(vec3s)))
        return false;
    DIO_RESIZE(mesh->positions, (size_t)greatest - least + 1);
    return true;
}

/* ---- What the corners have. Each value is worked out once for its vertex. ---- */

#define SPREAD_TO_CORNERS(mesh, array, value_of_vertex)                                                   \
    do {                                                                                                  \
        __typeof__((array).items) values = dio_reallocate(NULL, (mesh)->positions.count, sizeof *values); \
        for (size_t vertex = 0; vertex < (mesh)->positions.count; vertex++)                               \
            values[vertex] = (value_of_vertex);                                                           \
        DIO_RESIZE(array, (mesh)->corners.count);                                                         \
        for (size_t i = 0; i < (mesh)->corners.count; i++)                                                \
            (array).items[i] = values[(mesh)->corners.items[i]];                                          \
        free(values);                                                                                     \
    } while (0)

/* Zero if it has no length: a normal is then calculated. */
static vec3s unit_at(dio_gltf_array array, size_t vertex) {
    const float *v = array.numbers + vertex * array.width;
    float length = sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    return isnormal(length) ? dio_vec3(v[0] / length, v[1] / length, v[2] / length) : dio_vec3(0, 0, 0);
}

static vec4s tangent_at(dio_gltf_array array, size_t vertex) {
    vec3s along = unit_at(array, vertex);
    return glms_vec4(along, glms_vec3_eq(along, 0) ? 0 : array.numbers[4 * vertex + 3] < 0 ? -1 : 1);
}

static vec2s uv_at(dio_gltf_array array, size_t vertex, const dio_uv_layout *layout) {
    float u = array.numbers[2 * vertex], v = array.numbers[2 * vertex + 1];
    const float(*m)[3] = layout->transform;
    return dio_sound_uv(layout->has_transform ? dio_vec2(m[0][0] * u + m[0][1] * v + m[0][2],
                                                         m[1][0] * u + m[1][1] * v + m[1][2])
                                              : dio_vec2(u, v));
}

static dio_pixel colour_at(dio_gltf_array array, size_t vertex, bool uses_alpha, bool is_srgb) {
    const float *c = array.numbers + vertex * array.width;
    vec3s colour = dio_vec3(c[0], c[1], c[2]);
    return dio_pixel_from(is_srgb ? colour : dio_srgb_colour(colour),
                          uses_alpha && array.width == 4 ? fmaxf(c[3], 0) : 1);
}

static bool read_corners(primitive_reader *r, const dio_gltf_material *material) {
    const dio_gltf_uv_source *uv_sources = material->uv_sources;
    dio_mesh *mesh = r->mesh;
    dio_gltf_array normals, tangents, colours, uvs[2] = {0};
    if (!read_attribute(r, "NORMAL", 3, 3, &normals) || !read_attribute(r, "TANGENT", 4, 4, &tangents) ||
        !read_attribute(r, "COLOR_0", 3, 4, &colours) ||
        !read_numbered(r, "TEXCOORD", uv_sources[0].attribute, 2, &uvs[0]) ||
        (material->uv_set_count > 1 && !read_numbered(r, "TEXCOORD", uv_sources[1].attribute, 2, &uvs[1])))
        return false;
    if (normals.numbers)
        SPREAD_TO_CORNERS(mesh, mesh->normals, unit_at(normals, vertex));
    if (normals.numbers && tangents.numbers)
        SPREAD_TO_CORNERS(mesh, mesh->tangents, tangent_at(tangents, vertex));
    if (colours.numbers)
        SPREAD_TO_CORNERS(mesh, mesh->colours,
                          colour_at(colours, vertex, material->uses_alpha, r->gltf->holds_srgb));
    if (uvs[0].numbers)
        SPREAD_TO_CORNERS(mesh, mesh->uvs, uv_at(uvs[0], vertex, &uv_sources[0].layout));
    if (uvs[1].numbers)
        SPREAD_TO_CORNERS(mesh, mesh->lightmap_uvs, uv_at(uvs[1], vertex, &uv_sources[1].layout));
    return true;
}

/* ---- Skins and morphs ---- */

static bool read_influences(primitive_reader *r) {
    enum { MOST_SETS = 16 };
    dio_mesh *mesh = r->mesh;
    for (size_t set = 0; set < MOST_SETS; set++) {
        dio_gltf_array joints, weights;
        if (!read_numbered(r, "JOINTS", set, 4, &joints) || !read_numbered(r, "WEIGHTS", set, 4, &weights))
            return false;
        if (!joints.numbers != !weights.numbers)
            return refuse(r, "needs one set of weights for each set of joints");
        if (!joints.numbers)
            break;
        while (mesh->influences.count < mesh->positions.count)
            DIO_PUSH(mesh->influences, (dio_influence){0});
        for (size_t i = 0; i < 4 * mesh->positions.count; i++)
            dio_influence_add(&mesh->influences.items[i / 4],
                              (uint16_t)fminf(fmaxf(joints.numbers[i], 0), UINT16_MAX), weights.numbers[i]);
    }
    DIO_EACH (influence, mesh->influences)
        dio_influence_normalise(influence);
    return true;
}

/* Leaves `offsets` alone if the target has none. */
static bool read_offsets(primitive_reader *r, const json_t *target, const char *name, vec3s **offsets) {
    dio_gltf_array array;
    size_t count = r->mesh->positions.count;
    if (!dio_gltf_numbers(r->gltf, target, name, &array) || !trim(r, &array, 3, 3) ||
        !dio_gltf_count_bytes(r->gltf, (double)count * sizeof(vec3s)))
        return false;
    if (array.numbers)
        *offsets = dio_duplicate(array.numbers, count * sizeof(vec3s));
    return !array.numbers ||
           dio_import_check_finite(r->gltf->import, array.numbers, 3 * count, "a morph's offset");
}

static bool read_morphs(primitive_reader *r) {
    DIO_GLTF_EACH (target, r->primitive.json, "targets") {
        DIO_PUSH(r->mesh->morphs, (dio_morph){0});
        dio_morph *morph = &DIO_LAST(r->mesh->morphs);
        if (!read_offsets(r, target, "POSITION", &morph->positions) ||
            (r->mesh->normals.count && !read_offsets(r, target, "NORMAL", &morph->normals)))
            return false;
        if (!morph->positions)
            morph->positions = DIO_NEW(vec3s, r->mesh->positions.count);
    }
    return true;
}

dio_mesh *dio_gltf_read_primitive(dio_gltf *gltf, const json_t *json, size_t number) {
    primitive_reader r = {.gltf = gltf, .number = number, .mesh = dio_import_mesh(gltf->import)};
    const json_t *attributes = json_object_get(json, "attributes");
    if (!json_object_get(attributes, "POSITION"))
        return r.mesh; /* the specification has it skipped */
    size_t mode = dio_gltf_size(json, "mode", TRIANGLES);
    bool has_normals = json_object_get(attributes, "NORMAL"),
         has_colours = json_object_get(attributes, "COLOR_0");
    const dio_gltf_material *material =
        dio_gltf_material_of(gltf, json,
                             has_normals * DIO_GLTF_HAS_NORMALS | has_colours * DIO_GLTF_HAS_COLOURS |
                                 (mode < TRIANGLES) * DIO_GLTF_HAS_NO_FACES);
    dio_gltf_array positions;
    if (!material || !dio_gltf_open_primitive(gltf, json, &r.primitive) ||
        !dio_gltf_attribute(gltf, &r.primitive, "POSITION", &positions))
        return NULL;
    r.vertex_count = positions.count;
    dio_polygon polygon = {.surface = material->number,
                           .colour = gltf->import->materials.items[material->number].colour};
    if (!read_polygons(&r, mode, polygon) || !trim(&r, &positions, 3, 3) || !read_corners(&r, material))
        return NULL;
    dio_mesh *mesh = r.mesh;
    memcpy(mesh->positions.items, positions.numbers, mesh->positions.count * sizeof(vec3s));
    DIO_EACH (each, mesh->polygons)
        each->has = (mesh->normals.count ? DIO_HAS_NORMALS : 0) | (mesh->uvs.count ? DIO_HAS_UVS : 0) |
                    (mesh->colours.count ? DIO_HAS_COLOURS : 0);
    return read_influences(&r) && read_morphs(&r) ? mesh : NULL;
}
