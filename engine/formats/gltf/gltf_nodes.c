/* gltf_nodes.c: the hierarchy of a glTF document, and the meshes, cameras and lights that its scene shows. */
#include "formats/gltf/gltf.h"

#include "asset/animation/clip.h"
#include "asset/mesh/mesh_tools.h"

#include <string.h>

const char *const dio_gltf_paths[] = {"translation", "rotation", "scale", "weights"};

/* A node that shows a mesh. */
typedef struct mesh_user {
    const json_t *json;
    int node;
    size_t first_copy, copy_count; /* the nodes that were added for its GPU instances */
    const dio_binding *bindings;
    size_t binding_count;
} mesh_user;

typedef DIO_ARRAY(mesh_user) mesh_users;

typedef struct node_reader {
    dio_gltf *gltf;
    dio_import *import;
    mat4s *world;
    mesh_users *users;   /* of each mesh */
    dio_binding **skins; /* made on first use */
} node_reader;

/* ---- The hierarchy ---- */

static bool add_weights(dio_gltf *gltf, const json_t *json) {
    dio_model *model = gltf->import->model;
    const json_t *mesh = dio_gltf_item(gltf->document, "meshes", json, "mesh");
    size_t first = model->weights.count;
    size_t count = dio_gltf_count(json_array_get(json_object_get(mesh, "primitives"), 0), "targets");
    if (!count || !dio_import_count_keys(gltf->import, (double)count))
        return !count;
    for (size_t i = 0; i < count; i++)
        DIO_PUSH(model->weights, 0);
    if (!dio_gltf_vector(json, "weights", model->weights.items + first, count))
        dio_gltf_vector(mesh, "weights", model->weights.items + first, count);
    return dio_import_check_finite(gltf->import, model->weights.items + first, count, "a morph's weight");
}

static void settle(dio_import_node *node) {
    node->joint.rest.rotation = glms_quat_normalize(node->joint.rest.rotation);
    node->matrix = dio_joint_matrix(&node->joint.rest);
}

static void add_node(dio_import *import, const json_t *json) {
    dio_import_node *node = dio_import_add_node(import, dio_gltf_text(json, "name"));
    for (dio_track_kind kind = 0; kind < DIO_TRACK_WEIGHT; kind++)
        dio_gltf_vector(json, dio_gltf_paths[kind], dio_joint_channel(&node->joint.rest, kind),
                        dio_track_width(kind));
    settle(node);
    bool has_matrix = dio_gltf_vector(json, "matrix", (float *)&node->matrix, 16);
    if (has_matrix)
        dio_import_place_node(node, node->matrix);
    const json_t *position = json_object_get(json, has_matrix ? "matrix" : "translation");
    for (size_t axis = 0; axis < 3; axis++) {
        double exact = json_number_value(json_array_get(position, axis + (has_matrix ? 12 : 0)));
        node->residue.raw[axis] = (float)(exact - (float)exact);
    }
}

static bool link_children(dio_gltf *gltf) {
    dio_import *import = gltf->import;
    DIO_GLTF_EACH (node, gltf->document, "nodes")
        DIO_GLTF_EACH (child, node, "children") {
            size_t index = dio_gltf_as_size(child);
            if (index >= import->nodes.count || import->nodes.items[index].joint.parent != DIO_NONE)
                return DIO_GLTF_REFUSE(gltf, "node %zu has a child that is missing, or has another parent",
                                       node_index);
            import->nodes.items[index].joint.parent = (int)node_index;
        }
    return dio_import_check_depth(import);
}

/* Whether each node is in the chosen scene, or NULL. A file with none is a library of parts, and all are
 * shown. */
static const bool *find_shown(dio_gltf *gltf) {
    dio_import *import = gltf->import;
    const json_t *scene =
        json_array_get(json_object_get(gltf->document, "scenes"), dio_gltf_size(gltf->document, "scene", 0));
    bool *shown = DIO_GLTF_NEW(gltf, bool, "nodes");
    DIO_GLTF_EACH (root, scene, "nodes") {
        size_t index = dio_gltf_as_size(root);
        if (index >= import->nodes.count) {
            DIO_GLTF_REFUSE(gltf, "its scene has a node that does not exist");
            return NULL;
        }
        shown[index] = true;
    }
    const uint32_t *order = dio_import_order_nodes(import);
    for (size_t i = 0; i < import->nodes.count; i++) {
        int parent = import->nodes.items[order[i]].joint.parent;
        const json_t *json = json_array_get(json_object_get(gltf->document, "nodes"), order[i]);
        shown[order[i]] |= parent == DIO_NONE ? !scene : shown[parent];
        shown[order[i]] &=
            !json_is_false(json_object_get(dio_gltf_extension(json, "KHR_node_visibility"), "visible"));
    }
    return shown;
}

/* ---- Cameras and lights ---- */

static char *name_of(const json_t *node, const json_t *item) {
    return dio_string_copy(dio_gltf_text(*dio_gltf_text(node, "name") ? node : item, "name"));
}

/* At least 0, and finite. */
static float amount_of(const json_t *object, const char *key, float absent) {
    return fminf(fmaxf(dio_gltf_number(object, key, absent), 0), 1e30f);
}

static bool add_camera(dio_gltf *gltf, const json_t *json, int node) {
    const json_t *camera = dio_gltf_require(gltf, "cameras", json, "camera");
    if (!camera)
        return false;
    const json_t *lens = json_object_get(camera, dio_gltf_text(camera, "type"));
    DIO_PUSH(gltf->import->model->cameras,
             (dio_model_camera){
                 .name = name_of(json, camera),
                 .joint = node,
                 .view_angle = glm_clamp(glm_deg(amount_of(lens, "yfov", 1)), 0.01f, 179),
                 .ortho_height = 2 * amount_of(lens, "ymag", 0),
                 .far_distance = amount_of(lens, "zfar", 0),
             });
    return true;
}

static bool add_light(dio_gltf *gltf, const json_t *json, const json_t *reference, int node) {
    const json_t *light = dio_gltf_item(dio_gltf_extension(gltf->document, "KHR_lights_punctual"), "lights",
                                        reference, "light");
    if (!light)
        return DIO_GLTF_REFUSE(gltf, "node %d has a light that does not exist", node);
    const json_t *cone = json_object_get(light, "spot");
    const char *type = dio_gltf_text(light, "type");
    const json_t *ours = json_object_get(json_object_get(light, "extras"), "diorama");
    float shadow = dio_gltf_number(ours, "shadow", 0);
    vec3s colour = glms_vec3_one();
    dio_gltf_vector(light, "color", colour.raw, 3);
    float outer = glm_clamp(glm_deg(amount_of(cone, "outerConeAngle", GLM_PI_4f)), 0.01f, 89.9f);
    DIO_PUSH(gltf->import->model->lights,
             (dio_model_light){
                 .name = name_of(json, light),
                 .joint = node,
                 .kind = !strcmp(type, "directional")                     ? DIO_MODEL_LIGHT_DISTANT
                         : !strcmp(type, "spot")                          ? DIO_MODEL_LIGHT_SPOT
                         : json_is_true(json_object_get(ours, "diffuse")) ? DIO_MODEL_LIGHT_DIFFUSE
                                                                          : DIO_MODEL_LIGHT_OMNI,
                 .colour = glms_vec3_scale(glms_vec3_clamp(colour, 0, 1),
                                           amount_of(light, "intensity", 1) / GLM_PIf),
                 .range = amount_of(light, "range", 0),
                 .inner_angle = fminf(glm_deg(amount_of(cone, "innerConeAngle", 0)), outer),
                 .outer_angle = outer,
                 .size = amount_of(ours, "size", 0),
                 .shadow = (shadow > 0) - (shadow < 0),
             });
    return true;
}

/* ---- Meshes ---- */

static dio_binding *read_skin(dio_gltf *gltf, const json_t *skin, size_t number) {
    size_t count = dio_gltf_count(skin, "joints");
    dio_gltf_array matrices;
    if (!dio_gltf_numbers(gltf, skin, "inverseBindMatrices", &matrices))
        return NULL;
    bool ok = count && count <= DIO_MAX_JOINTS &&
              (!matrices.numbers || (matrices.width == 16 && matrices.count >= count));
    dio_binding *bindings = DIO_ARENA_NEW(gltf->arena, dio_binding, count);
    for (size_t i = 0; ok && i < count; i++) {
        size_t joint = dio_gltf_as_size(json_array_get(json_object_get(skin, "joints"), i));
        ok = joint < dio_gltf_count(gltf->document, "nodes");
        bindings[i] = (dio_binding){.joint = (int)joint, .inverse_bind = glms_mat4_identity()};
        if (matrices.numbers)
            memcpy(&bindings[i].inverse_bind, matrices.numbers + 16 * i, sizeof(mat4s));
    }
    ok = ok || DIO_GLTF_REFUSE(gltf, "skin %zu needs joints that exist, and an inverse bind matrix for each",
                               number);
    return ok && dio_import_check_finite(gltf->import, matrices.numbers, 16 * matrices.count,
                                         "a joint's bind matrix")
               ? bindings
               : NULL;
}

static bool bind_skin(node_reader *r, mesh_user *user) {
    const json_t *skin = dio_gltf_require(r->gltf, "skins", user->json, "skin");
    size_t number = dio_gltf_size(user->json, "skin", 0);
    if (!skin || (!r->skins[number] && !(r->skins[number] = read_skin(r->gltf, skin, number))))
        return false;
    user->bindings = r->skins[number];
    user->binding_count = dio_gltf_count(skin, "joints");
    return true;
}

/* Each instance becomes a child of the node. */
static bool add_copies(node_reader *r, const json_t *attributes, mesh_user *user) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    dio_gltf_array arrays[DIO_COUNT(names)];
    size_t count = 0;
    for (dio_track_kind kind = 0; kind < DIO_COUNT(names); kind++) {
        dio_gltf_array *array = &arrays[kind];
        if (!dio_gltf_numbers(r->gltf, attributes, names[kind], array))
            return false;
        if (array->numbers &&
            (array->width != (size_t)dio_track_width(kind) || (count && array->count != count)))
            return DIO_GLTF_REFUSE(
                r->gltf, "the instances of node %d differ in number, or are of the wrong type", user->node);
        count = DIO_MAX(count, array->count);
    }
    if (!count || !dio_gltf_count_bytes(r->gltf, (double)count * 2 * sizeof(dio_import_node)))
        return !count;
    user->first_copy = r->import->nodes.count;
    user->copy_count = count;
    for (size_t i = 0; i < count; i++) {
        dio_import_node *copy = dio_import_add_node(r->import, "");
        copy->joint.parent = user->node;
        for (dio_track_kind kind = 0; kind < DIO_COUNT(names); kind++)
            if (arrays[kind].numbers)
                memcpy(dio_joint_channel(&copy->joint.rest, kind),
                       arrays[kind].numbers + i * arrays[kind].width, arrays[kind].width * sizeof(float));
        settle(copy);
    }
    return true;
}

static bool add_mesh_user(node_reader *r, const json_t *json, int node) {
    mesh_user user = {json, node, .first_copy = (size_t)node, .copy_count = 1};
    const json_t *instancing =
        json_object_get(dio_gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
    if (!dio_gltf_require(r->gltf, "meshes", json, "mesh") ||
        (json_object_get(json, "skin") && !bind_skin(r, &user)) || !add_copies(r, instancing, &user))
        return false;
    DIO_ARENA_PUSH(r->gltf->arena, r->users[dio_gltf_size(json, "mesh", 0)], user);
    return true;
}

/* The mesh as this node needs it: skinned or not, and with its front on the right side. NULL with an error.
 */
static dio_mesh *fit_to_skin(node_reader *r, dio_mesh *mesh, const mesh_user *user) {
    if (!mesh->influences.count)
        return mesh;
    if (!dio_gltf_count_bytes(r->gltf, (double)mesh->corners.count * sizeof(dio_corner)))
        return NULL;
    DIO_EACH (influence, mesh->influences)
        for (int k = 0; user->bindings && k < DIO_JOINTS_PER_POSITION; k++)
            if (influence->joints[k] >= user->binding_count) {
                DIO_GLTF_REFUSE(r->gltf, "the mesh of node %d uses a joint that its skin does not have",
                                user->node);
                return NULL;
            }
    if (user->bindings && !(glms_mat4_det(r->world[user->node]) < 0))
        return mesh;
    dio_mesh *copy = dio_import_keep_mesh(r->import, dio_mesh_copy(mesh));
    if (user->bindings)
        dio_mesh_reverse_winding(copy);
    else
        DIO_FREE(copy->influences);
    return copy;
}

static bool show_primitive(node_reader *r, dio_mesh *primitive, const mesh_user *user) {
    const uint32_t *weights = &r->gltf->first_weights[user->node];
    dio_mesh *mesh = fit_to_skin(r, primitive, user);
    if (!mesh || !dio_gltf_count_bytes(r->gltf, (double)user->copy_count * 2 * sizeof(dio_import_instance)))
        return false;
    if (mesh->morphs.count > weights[1] - weights[0])
        return DIO_GLTF_REFUSE(r->gltf, "the primitives of node %d differ in their number of morphs",
                               user->node);
    for (size_t i = 0; i < user->copy_count; i++) {
        dio_import_instance *instance = dio_import_add_instance(r->import, mesh, (int)(user->first_copy + i));
        instance->first_weight = weights[0];
        instance->bindings = user->bindings;
        instance->binding_count = mesh->influences.count ? user->binding_count : 0;
    }
    return true;
}

static bool show_mesh(node_reader *r, const json_t *json, size_t number) {
    DIO_GLTF_EACH (primitive, json, "primitives") {
        dio_mesh *mesh = dio_gltf_read_primitive(r->gltf, primitive, number);
        if (!mesh)
            return false;
        DIO_EACH (user, r->users[number])
            if (mesh->polygons.count && !show_primitive(r, mesh, user))
                return false;
    }
    return true;
}

static bool read_contents(node_reader *r, const json_t *json, int node) {
    const json_t *light = dio_gltf_extension(json, "KHR_lights_punctual");
    return (!json_object_get(json, "camera") || add_camera(r->gltf, json, node)) &&
           (!light || add_light(r->gltf, json, light, node)) &&
           (!json_object_get(json, "mesh") || add_mesh_user(r, json, node));
}

bool dio_gltf_read_nodes(dio_gltf *gltf) {
    dio_import *import = gltf->import;
    DIO_GLTF_EACH (node, gltf->document, "nodes") {
        add_node(import, node);
        if (!add_weights(gltf, node))
            return false;
        gltf->first_weights[node_index + 1] = (uint32_t)import->model->weights.count;
    }
    const bool *shown = link_children(gltf) ? find_shown(gltf) : NULL;
    if (!shown)
        return false;
    node_reader r = {gltf, import, dio_import_world_matrices(import),
                     DIO_GLTF_NEW(gltf, mesh_users, "meshes"), DIO_GLTF_NEW(gltf, dio_binding *, "skins")};
    DIO_GLTF_EACH (node, gltf->document, "nodes")
        if (shown[node_index] && !read_contents(&r, node, (int)node_index))
            return false;
    DIO_GLTF_EACH (mesh, gltf->document, "meshes")
        if (r.users[mesh_index].count && !show_mesh(&r, mesh, mesh_index))
            return false;
    return dio_import_check_depth(import);
}
