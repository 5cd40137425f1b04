/* glb_meshes.c: a model's part becomes glTF primitives. */
#include "formats/gltf/glb_writer.h"

#include "asset/material/surface_fields.h"
#include "asset/mesh/normals.h"
#include "asset/mesh/triangulate.h"
#include "asset/texture/srgb.h"
#include "formats/common/distinct.h"

#include <string.h>

enum { HOLDS = DIO_HOLDS_EFFECTS - 1 };

/* All that tells one vertex from another. It has no padding. */
typedef struct vertex {
    float tangent[4];
    vec3s normal;
    vec2s uvs[2];
    dio_pixel colour;
    uint32_t position;
} vertex;

typedef DIO_ARRAY(uint32_t) corner_list;

typedef struct primitive_writer {
    dio_glb *glb;
    const dio_mesh *mesh;
    const dio_export_material *material;
    unsigned uv_sets;
    bool has_normals, has_tangents;
    vertex *vertices;
    size_t vertex_count;
    float *scratch; /* four numbers a vertex */
} primitive_writer;

/* Those of the material's polygons that have this many sides, with 3 for faces. */
static corner_list list_corners(const dio_export *export, const dio_export_material *material,
                                uint32_t sides) {
    corner_list corners = {0};
    DIO_ARRAY(dio_triangle) triangles = {0};
    for (uint32_t i = 0; i < material->count; i++) {
        uint32_t number = export->order[material->first + i];
        const dio_polygon *polygon = &export->mesh->polygons.items[number];
        if (DIO_MIN(polygon->corner_count, 3) != sides)
            continue;
        DIO_RESERVE(triangles, polygon->corner_count);
        triangles.count = dio_polygon_triangulate(export->mesh, number, triangles.items);
        for (size_t k = 0; k < 3 * triangles.count; k++)
            DIO_PUSH(corners, triangles.items[k / 3].corners[k % 3]);
        for (uint32_t k = 0; sides < 3 && k < sides; k++)
            DIO_PUSH(corners, polygon->first_corner + k);
    }
    DIO_FREE(triangles);
    return corners;
}

static vertex vertex_at(const primitive_writer *w, uint32_t corner) {
    const dio_mesh *mesh = w->mesh;
    vertex v = {.position = mesh->corners.items[corner]};
    if (w->has_tangents)
        memcpy(v.tangent, &mesh->tangents.items[corner], sizeof v.tangent);
    if (w->has_normals)
        v.normal = dio_unit_normal(mesh->normals.items[corner]);
    if (w->uv_sets)
        v.uvs[0] = v.uvs[1] = mesh->uvs.items[corner];
    if (w->uv_sets > 1 && mesh->lightmap_uvs.count)
        v.uvs[1] = mesh->lightmap_uvs.items[corner];
    if (w->material->has_corner_colours)
        v.colour = mesh->colours.items[corner];
    return v;
}

static int add_indices(primitive_writer *w, corner_list corners) {
    w->vertices = DIO_NEW(vertex, corners.count);
    for (size_t i = 0; i < corners.count; i++)
        w->vertices[i] = vertex_at(w, corners.items[i]);
    uint32_t *indices = dio_number_distinct(w->vertices, corners.count, sizeof(vertex), &w->vertex_count);
    bool are_short = w->vertex_count < UINT16_MAX;
    uint16_t *shorts = DIO_NEW(uint16_t, corners.count);
    for (size_t i = 0; i < corners.count; i++) {
        w->vertices[indices[i]] = w->vertices[i];
        shorts[i] = (uint16_t)indices[i];
    }
    int accessor =
        dio_glb_add_accessor(w->glb, are_short ? (void *)shorts : indices, corners.count,
                             (dio_glb_layout){are_short ? DIO_GLTF_UNSIGNED_SHORT : DIO_GLTF_UNSIGNED_INT, 1,
                                              .target = DIO_GLB_INDICES});
    free(shorts);
    free(indices);
    return accessor;
}

/* `source` is the address of the values of the vertex `v`. */
#define PUT_ATTRIBUTE(w, object, name, type, width, source)                                               \
    do {                                                                                                  \
        for (const vertex *v = (w)->vertices; v < (w)->vertices + (w)->vertex_count; v++)                 \
            memcpy((type *)(w)->scratch + (v - (w)->vertices) * (width), source, (width) * sizeof(type)); \
        put_scratch(w, object, name, sizeof(type), width);                                                \
    } while (0)

static void put_scratch(const primitive_writer *w, json_t *object, const char *name, size_t size, int width) {
    dio_glb_layout layout = {size == sizeof(float) ? DIO_GLTF_FLOAT : DIO_GLTF_UNSIGNED_SHORT, width,
                             DIO_GLB_VERTICES, .has_bounds = !strcmp(name, "POSITION")};
    json_object_set_new(object, name,
                        json_integer(dio_glb_add_accessor(w->glb, w->scratch, w->vertex_count, layout)));
}

static vec4s linear_colour(dio_pixel colour) {
    return glms_vec4(glms_vec3_clamp(dio_linear_colour(dio_pixel_colour(colour)), 0, 1),
                     (float)(colour >> 24) / 255);
}

/* As glTF wants it: no joint twice, none without a weight, and weights that sum to 1. */
static dio_influence tidy(const dio_influence *influence) {
    dio_influence result = {0};
    float total = 0;
    for (int k = 0; k < DIO_JOINTS_PER_POSITION && influence->weights[k] > 0; k++) {
        int place = 0;
        while (result.weights[place] > 0 && result.joints[place] != influence->joints[k])
            place++;
        result.joints[place] = influence->joints[k];
        result.weights[place] += influence->weights[k];
        total += influence->weights[k];
    }
    for (int k = 0; k < DIO_JOINTS_PER_POSITION; k++)
        result.weights[k] /= total;
    return result;
}

static json_t *make_attributes(const primitive_writer *w) {
    const dio_mesh *mesh = w->mesh;
    json_t *json = json_object();
    PUT_ATTRIBUTE(w, json, "POSITION", float, 3, &mesh->positions.items[v->position]);
    if (w->has_normals)
        PUT_ATTRIBUTE(w, json, "NORMAL", float, 3, &v->normal);
    if (w->has_tangents)
        PUT_ATTRIBUTE(w, json, "TANGENT", float, 4, v->tangent);
    for (unsigned set = 0; w->uv_sets >> set; set++)
        PUT_ATTRIBUTE(w, json, set ? "TEXCOORD_1" : "TEXCOORD_0", float, 2, &v->uvs[set]);
    if (w->material->has_corner_colours)
        PUT_ATTRIBUTE(w, json, "COLOR_0", float, 4, linear_colour(v->colour).raw);
    if (mesh->influences.count) {
        PUT_ATTRIBUTE(w, json, "JOINTS_0", uint16_t, 4, tidy(&mesh->influences.items[v->position]).joints);
        PUT_ATTRIBUTE(w, json, "WEIGHTS_0", float, 4, tidy(&mesh->influences.items[v->position]).weights);
    }
    bool has_more = false;
    for (size_t i = 0; mesh->influences.count && i < w->vertex_count; i++)
        has_more |= mesh->influences.items[w->vertices[i].position].weights[4] > 0;
    if (has_more) {
        PUT_ATTRIBUTE(w, json, "JOINTS_1", uint16_t, 4,
                      tidy(&mesh->influences.items[v->position]).joints + 4);
        PUT_ATTRIBUTE(w, json, "WEIGHTS_1", float, 4, tidy(&mesh->influences.items[v->position]).weights + 4);
    }
    return json;
}

static void put_morphs(const primitive_writer *w, json_t *primitive) {
    DIO_EACH (morph, w->mesh->morphs) {
        json_t *target = json_object();
        PUT_ATTRIBUTE(w, target, "POSITION", float, 3, &morph->positions[v->position]);
        if (morph->normals && w->has_normals)
            PUT_ATTRIBUTE(w, target, "NORMAL", float, 3, &morph->normals[v->position]);
        dio_gltf_append(primitive, "targets", target);
    }
}

static json_t *make_primitive(primitive_writer w, corner_list corners, uint32_t sides) {
    /* Given no normals, a viewer makes flat ones, which follow a morph. */
    bool is_smooth = dio_surface_is_smooth(&w.material->surface);
    w.has_normals = is_smooth || (sides == 3 && !w.mesh->morphs.count);
    w.has_tangents = w.has_normals && w.mesh->tangents.count;
    for (size_t i = 0; w.has_tangents && i < corners.count; i++)
        w.has_tangents =
            fabsf(glms_vec3_norm2(glms_vec3(w.mesh->tangents.items[corners.items[i]])) - 1) < 1e-3f;
    json_t *json =
        json_pack("{si si}", "mode", sides == 3 ? 4 : (int)sides - 1, "indices", add_indices(&w, corners));
    w.scratch = DIO_NEW(float, 4 * w.vertex_count);
    json_object_set_new(json, "attributes", make_attributes(&w));
    put_morphs(&w, json);
    free(w.scratch);
    free(w.vertices);
    return json;
}

static dio_glb_extent measure(const dio_mesh *mesh, corner_list corners, vec3s scale) {
    double area = 0, uv_area = 0;
    dio_box box = DIO_EMPTY_BOX;
    for (const uint32_t *at = corners.items; at + 2 < corners.items + corners.count; at += 3) {
        vec3s places[3];
        for (int k = 0; k < 3; k++) {
            box = dio_box_add(box, dio_corner_position(mesh, at[k]));
            places[k] = glms_vec3_mul(dio_corner_position(mesh, at[k]), scale);
        }
        const vec2s *uvs = mesh->uvs.items;
        area += glms_vec3_norm(
            glms_vec3_cross(glms_vec3_sub(places[1], places[0]), glms_vec3_sub(places[2], places[0])));
        uv_area += fabsf(
            glms_vec2_cross(glms_vec2_sub(uvs[at[1]], uvs[at[0]]), glms_vec2_sub(uvs[at[2]], uvs[at[0]])));
    }
    return (dio_glb_extent){uv_area > 0 ? (float)sqrt(area / uv_area) : 0,
                            dio_box_is_empty(box) ? 0 : 2 * glms_vec3_min(dio_box_reach(box))};
}

static int add_material(primitive_writer *w, const dio_model *model, const dio_export_material *material,
                        dio_glb_extent extent) {
    uint32_t number = material->surface.material;
    w->uv_sets |= dio_surface_uv_sets(&material->surface) | (material->surface.physical.anisotropy > 0);
    return dio_glb_add_material(
        w->glb, material,
        number && number <= model->material_names.count ? model->material_names.items[number - 1] : NULL,
        extent);
}

/* NULL if every skin leaves the polygon as it is. */
static json_t *map_variants(primitive_writer *w, const dio_model *model, const dio_part *part,
                            const dio_polygon *polygon, int usual, dio_glb_extent extent) {
    json_t *mappings = NULL;
    for (size_t i = 0; part->variant_surfaces.count && i < w->glb->variant_count; i++) {
        size_t frame = model->skins.items[i + 1].first_frame;
        const dio_surface *own =
            &part->variant_surfaces.items[(frame - 1) * part->mesh->surfaces.count + polygon->surface];
        dio_surface shown = dio_surface_as_shown(own, NULL);
        dio_export_material variant = dio_export_material_of(polygon, &shown, HOLDS);
        int number = add_material(w, model, &variant, extent);
        if (number == usual)
            continue;
        mappings = mappings ? mappings : json_array();
        json_array_append_new(mappings,
                              json_pack("{si s[I]}", "material", number, "variants", (json_int_t)i));
    }
    return mappings;
}

void dio_glb_add_primitives(dio_glb *glb, json_t *primitives, const dio_model *model, const dio_part *part,
                            const dio_showing *showing) {
    dio_mesh *mesh = dio_mesh_as_shown(part->mesh, showing);
    dio_export export = dio_export_create(glb->save, mesh, HOLDS);
    DIO_EACH (material, export.materials)
        for (uint32_t sides = 3; sides; sides--) {
            corner_list corners = list_corners(&export, material, sides);
            if (!corners.count)
                continue;
            const dio_polygon *first = &export.mesh->polygons.items[export.order[material->first]];
            primitive_writer w = {glb, export.mesh, material,
                                  .uv_sets = mesh->uvs.count && first->has & DIO_HAS_UVS};
            dio_glb_extent extent = measure(export.mesh, corners, glms_decompose_scalev(showing->world));
            int number = add_material(&w, model, material, extent);
            json_t *mappings = map_variants(&w, model, part, first, number, extent);
            json_t *primitive = make_primitive(w, corners, sides);
            json_object_set_new(primitive, "material", json_integer(number));
            if (mappings)
                json_object_set_new(dio_glb_extension(glb, primitive, "KHR_materials_variants"), "mappings",
                                    mappings);
            json_array_append_new(primitives, primitive);
            DIO_FREE(corners);
        }
    dio_export_free(&export);
    dio_mesh_release(mesh);
}
