/* gltf_nodes.c: the hierarchy, morph weights and animations of a glTF document. */
#include "formats/gltf/gltf.h"

#include "asset/animation/clip.h"

#include <string.h>

/* In the order of dio_track_kind. */
static const char *const paths[] = {"translation", "rotation", "scale", "weights"};

typedef struct gltf_rigger {
    dio_import *import;
    json_t *document;
    dio_names mesh_copies;
} gltf_rigger;

/* Leaves the numbers alone unless the member is an array of that many. */
static bool read_numbers(const json_t *object, const char *key, float *numbers, size_t count) {
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; json_array_size(array) == count && i < count; i++)
        numbers[i] = (float)json_number_value(json_array_get(array, i));
    return json_array_size(array) == count;
}

static size_t morph_count(const json_t *mesh) {
    size_t count = 0;
    DIO_GLTF_EACH (primitive, mesh, "primitives")
        count = DIO_MAX(count, json_array_size(json_object_get(primitive, "targets")));
    return count;
}

static bool add_weights(gltf_rigger *r, const json_t *item, const json_t *mesh) {
    dio_model *model = r->import->model;
    size_t first = model->weights.count, count = morph_count(mesh);
    if (!count || !dio_import_count_keys(r->import, (double)count))
        return !count;
    for (size_t i = 0; i < count; i++)
        DIO_PUSH(model->weights, 0);
    if (!read_numbers(item, "weights", model->weights.items + first, count))
        read_numbers(mesh, "weights", model->weights.items + first, count);
    return dio_import_check_finite(r->import, model->weights.items + first, count, "a morph's weight");
}

/* assimp puts a skin's bones on the mesh, so nodes that skin one mesh differently each need a copy of it. */
static void separate_skins(gltf_rigger *r, json_t *item, json_t *mesh) {
    char *own = dio_format("%g", dio_gltf_number(item, "mesh"));
    uint32_t skin =
        json_object_get(item, "skin") ? (uint32_t)json_integer_value(json_object_get(item, "skin")) + 1 : 0;
    uint32_t first_skin = dio_names_get(&r->mesh_copies, own);
    if (first_skin == DIO_NOT_FOUND)
        dio_names_set(&r->mesh_copies, own, skin);
    else if (first_skin != skin)
        json_object_set_new(item, "mesh", dio_gltf_append(r->document, "meshes", json_incref(mesh)));
    free(own);
}

static bool add_node(gltf_rigger *r, json_t *item) {
    uint32_t number = (uint32_t)r->import->nodes.count;
    dio_import_node *node = dio_import_add_node(r->import, dio_string_copy(dio_gltf_text(item, "name")));
    node->object = number;
    node->first_weight = (uint32_t)r->import->model->weights.count;
    dio_joint_state *rest = &node->joint.rest;
    for (dio_track_kind kind = 0; kind < DIO_TRACK_WEIGHT; kind++)
        read_numbers(item, paths[kind], dio_joint_channel(rest, kind), dio_track_width(kind));
    rest->rotation = glms_quat_normalize(rest->rotation);
    node->matrix = dio_joint_matrix(rest);
    if (read_numbers(item, "matrix", (float *)&node->matrix, 16))
        dio_import_place_node(node, node->matrix);

    json_object_set_new(item, "name", json_sprintf("%u", number));
    json_object_del(item, "camera");
    json_object_del(item, "extensions");
    json_t *mesh = dio_gltf_item(r->document, "meshes", json_object_get(item, "mesh"));
    if (mesh)
        separate_skins(r, item, mesh);
    return add_weights(r, item, mesh);
}

static bool link_children(gltf_rigger *r) {
    dio_import *import = r->import;
    DIO_GLTF_EACH (node, r->document, "nodes")
        DIO_GLTF_EACH (child, node, "children") {
            size_t index = (size_t)json_integer_value(child);
            if (index >= import->nodes.count || import->nodes.items[index].joint.parent != DIO_NONE)
                return dio_refuse(import->load, import->source,
                                  "node %zu has a child that is missing, or has another parent", node_index);
            import->nodes.items[index].joint.parent = (int)node_index;
        }
    return dio_import_check_depth(import);
}

/* Only the chosen scene is left. A file with none is a library of parts, and all are shown. */
static bool choose_scene(gltf_rigger *r) {
    dio_import *import = r->import;
    const json_t *scene = json_array_get(json_object_get(r->document, "scenes"),
                                         (size_t)json_integer_value(json_object_get(r->document, "scene")));
    bool *listed = DIO_NEW(bool, import->nodes.count), ok = true;
    json_t *roots = json_array();
    DIO_GLTF_EACH (root, scene, "nodes") {
        size_t index = (size_t)json_integer_value(root);
        ok = ok && ((index < import->nodes.count && !listed[index] &&
                     import->nodes.items[index].joint.parent == DIO_NONE) ||
                    dio_refuse(import->load, import->source, "node %zu is missing, or is in the scene twice",
                               index));
        if (ok)
            listed[index] = true;
    }
    for (size_t i = 0; i < import->nodes.count; i++)
        if (scene ? listed[i] : import->nodes.items[i].joint.parent == DIO_NONE)
            json_array_append_new(roots, json_integer((json_int_t)i));
    json_object_update_new(r->document, json_pack("{si s[{so}]}", "scene", 0, "scenes", "nodes", roots));
    free(listed);
    return ok;
}

/* A channel's sampler, read. The values of `targets` tracks are interleaved. */
typedef struct sampler {
    dio_keys keys;
    size_t key_count, value_count, targets;
    float *times, *values;
} sampler;

static bool add_track(gltf_rigger *r, const sampler *from, dio_track_kind kind, uint32_t first_target,
                      size_t target) {
    dio_clip *clip = &DIO_LAST(r->import->model->clips);
    dio_track *track = dio_clip_add_track(clip, kind, first_target + (uint32_t)target,
                                          (uint32_t)from->key_count, from->keys);
    size_t width = dio_track_width(kind);
    memcpy(track->times, from->times, from->key_count * sizeof(float));
    for (size_t i = 0; i < from->value_count; i++) {
        const float *v = from->values + (i * from->targets + target) * width;
        versors unit;
        if (kind == DIO_TRACK_ROTATION && from->keys != DIO_KEYS_CUBIC) {
            unit = glms_quat_normalize((versors){{v[0], v[1], v[2], v[3]}});
            v = unit.raw;
        }
        memcpy(track->values + i * width, v, width * sizeof(float));
    }
    return dio_import_finish_track(r->import, clip, track);
}

static double numbers_in(const json_t *accessor) {
    return floor(dio_gltf_number(accessor, "count")) * (double)dio_gltf_width(accessor);
}

static bool add_channel(gltf_rigger *r, const json_t *item, dio_track_kind kind, size_t node) {
    dio_import *import = r->import;
    const json_t *input = dio_gltf_item(r->document, "accessors", json_object_get(item, "input"));
    const json_t *output = dio_gltf_item(r->document, "accessors", json_object_get(item, "output"));
    const char *mode = dio_gltf_text(item, "interpolation");
    uint32_t first_weight = import->nodes.items[node].first_weight;
    size_t weights_end = node + 1 < import->nodes.count ? import->nodes.items[node + 1].first_weight
                                                        : import->model->weights.count;
    sampler from = {
        .keys = !strcmp(mode, "STEP")          ? DIO_KEYS_STEPPED
                : !strcmp(mode, "CUBICSPLINE") ? DIO_KEYS_CUBIC
                                               : DIO_KEYS_LINEAR,
        .key_count = (size_t)dio_gltf_number(input, "count"),
        .targets = kind == DIO_TRACK_WEIGHT ? weights_end - first_weight : 1,
    };
    from.value_count = from.key_count * (from.keys == DIO_KEYS_CUBIC ? 3 : 1);
    if (!from.key_count ||
        numbers_in(output) < (double)(from.value_count * from.targets * dio_track_width(kind)))
        return dio_refuse(import->load, import->source, "animation '%s' has fewer values than keys",
                          DIO_LAST(import->model->clips).name);
    bool ok = dio_import_count_keys(import, numbers_in(input) + numbers_in(output)) &&
              (from.times = dio_gltf_read(import, r->document, input)) &&
              (from.values = dio_gltf_read(import, r->document, output));
    for (size_t i = 0; ok && i < from.targets; i++)
        ok = add_track(r, &from, kind, kind == DIO_TRACK_WEIGHT ? first_weight : (uint32_t)node, i);
    free(from.times);
    free(from.values);
    return ok;
}

static bool add_clip(gltf_rigger *r, const json_t *animation, size_t number) {
    const char *name = dio_gltf_text(animation, "name");
    bool is_alone = json_array_size(json_object_get(r->document, "animations")) == 1;
    DIO_PUSH(r->import->model->clips,
             (dio_clip){.name = *name || is_alone ? dio_string_copy(*name ? name : "default")
                                                  : dio_format("animation%zu", number + 1)});
    DIO_GLTF_EACH (channel, animation, "channels") {
        const json_t *target = json_object_get(channel, "target"), *node = json_object_get(target, "node");
        for (dio_track_kind kind = 0; kind < DIO_COUNT(paths) && dio_gltf_item(r->document, "nodes", node);
             kind++)
            if (!strcmp(dio_gltf_text(target, "path"), paths[kind]) &&
                !add_channel(r, dio_gltf_item(animation, "samplers", json_object_get(channel, "sampler")),
                             kind, (size_t)json_integer_value(node)))
                return false;
    }
    return true;
}

bool dio_gltf_read_nodes(dio_import *import, json_t *document) {
    gltf_rigger r = {.import = import, .document = document};
    bool ok = true;
    DIO_GLTF_EACH (node, document, "nodes")
        ok = ok && add_node(&r, node);
    ok = ok && link_children(&r) && choose_scene(&r);
    DIO_GLTF_EACH (animation, document, "animations")
        ok = ok && add_clip(&r, animation, animation_index);
    json_object_del(document, "animations");
    dio_names_free(&r.mesh_copies);
    return ok;
}
