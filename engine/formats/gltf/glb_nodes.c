/* glb_nodes.c: a glTF document's nodes, and the cameras, lights, meshes and skins that they hold. */
#include "formats/gltf/glb_scene.h"

#include "asset/material/surface_fields.h"
#include "asset/split.h"

/* ---- Entries ---- */

int dio_glb_entry_of(const dio_glb_scene *w, dio_node node) {
    int number =
        node.index && node.index < w->entry_numbers.count ? w->entry_numbers.items[node.index] : DIO_NONE;
    return number != DIO_NONE && dio_node_equals(w->entries.items[number].node, node) ? number : DIO_NONE;
}

int dio_glb_add_entry(dio_glb_scene *w, dio_node node, int parent) {
    dio_glb_entry added = {json_object(), node, .parent = parent};
    int number = dio_gltf_append(w->glb.document, "nodes", added.json);
    DIO_ARENA_PUSH(&w->glb.arena, w->entries, added);
    while (w->entry_numbers.count <= node.index)
        DIO_ARENA_PUSH(&w->glb.arena, w->entry_numbers, DIO_NONE);
    w->entry_numbers.items[node.index] = number;
    dio_glb_name(added.json, dio_node_name(w->scene, node));
    if (parent == DIO_NONE)
        dio_gltf_append(json_array_get(json_object_get(w->glb.document, "scenes"), 0), "nodes",
                        json_integer(number));
    else
        dio_gltf_append(w->entries.items[parent].json, "children", json_integer(number));
    return number;
}

/* ---- Cameras and lights ---- */

void dio_glb_put_camera(dio_glb_scene *w, json_t *node, const dio_lens *lens) {
    const double near = 0.02, far = 1e5;
    json_t *json = lens->ortho_height > 0
                       ? json_pack("{ss s{sf sf sf sf}}", "type", "orthographic", "orthographic", "xmag",
                                   lens->ortho_height / 2 * 16 / 9, "ymag", lens->ortho_height / 2, "znear",
                                   0.0, "zfar", far)
                       : json_pack("{ss s{sf sf}}", "type", "perspective", "perspective", "yfov",
                                   glm_rad(lens->view_angle), "znear", near);
    if (lens->far_distance > near)
        json_object_set_new(json_object_get(json, dio_gltf_text(json, "type")), "zfar",
                            json_real(lens->far_distance));
    json_object_set_new(node, "camera", json_integer(dio_glb_add(&w->glb, "cameras", json)));
}

void dio_glb_put_light(dio_glb_scene *w, json_t *node, const dio_light *light) {
    static const char *const types[] = {[DIO_LIGHT_DISTANT] = "directional",
                                        [DIO_LIGHT_OMNI] = "point",
                                        [DIO_LIGHT_SPOT] = "spot",
                                        [DIO_LIGHT_DIFFUSE] = "point"};
    float brightest = glms_vec3_max(light->colour);
    vec3s colour = brightest > 0 ? glms_vec3_divs(light->colour, brightest) : glms_vec3_one();
    json_t *json = json_pack(
        "{ss so sf s{s{sf si sb}}}", "type", types[light->kind], "color", dio_glb_numbers(colour.raw, 3),
        "intensity", brightest * GLM_PI, "extras", "diorama", "size", light->size, "shadow",
        light->shadow_given || light->casts_shadows ? (light->casts_shadows ? 1 : -1) : 0, "diffuse",
        light->kind == DIO_LIGHT_DIFFUSE);
    if (light->range > 0 && light->kind != DIO_LIGHT_DISTANT)
        json_object_set_new(json, "range", json_real(light->range));
    double outer = fmax(light->outer_angle, 0.01) * GLM_PI / 180;
    if (light->kind == DIO_LIGHT_SPOT)
        json_object_set_new(json, "spot",
                            json_pack("{sf sf}", "innerConeAngle",
                                      fmin(glm_rad(light->inner_angle), outer * 0.999), "outerConeAngle",
                                      fmin(outer, 1.5707)));
    const char *extension = "KHR_lights_punctual";
    int number = dio_gltf_append(dio_glb_extension(&w->glb, w->glb.document, extension), "lights", json);
    json_object_set_new(dio_glb_extension(&w->glb, node, extension), "light", json_integer(number));
}

/* ---- Objects ---- */

static bool can_share_mesh(const dio_part *a, const dio_part *b) {
    bool is_alike = a->joint == b->joint && a->bindings.count == b->bindings.count &&
                    a->mesh->morphs.count == b->mesh->morphs.count &&
                    (!a->mesh->morphs.count || a->first_weight == b->first_weight);
    for (size_t i = 0; is_alike && i < a->bindings.count; i++) {
        const dio_binding *p = &a->bindings.items[i], *q = &b->bindings.items[i];
        is_alike = p->joint == q->joint;
        for (int k = 0; k < 4; k++)
            is_alike &= glms_vec4_eqv(p->inverse_bind.col[k], q->inverse_bind.col[k]);
    }
    return is_alike;
}

static void release_model(void *model) {
    dio_model_release(model);
}

/* As much of an object's matrix as its surfaces depend on, so that objects share their meshes if they can. */
static mat4s matrix_that_matters(const dio_part *part, const dio_showing *showing) {
    mat4s matrix = glms_mat4_identity();
    for (size_t i = 0; i < part->mesh->surfaces.count; i++) {
        dio_surface shown = dio_surface_as_shown(&showing->surfaces[i], showing->over);
        if (shown.tile > 0 && shown.tile_space == DIO_TILE_WORLD)
            return showing->world;
        if (shown.tile > 0 || shown.physical.bump_map)
            matrix = glms_scale_make(glms_decompose_scalev(showing->world));
    }
    return matrix;
}

/* Of the object's parts from `first` to before `end`. DIO_NONE if they show nothing. */
static int add_mesh(dio_glb_scene *w, dio_node object, size_t first, size_t end) {
    dio_glb *glb = &w->glb;
    dio_model *model = dio_node_model(w->scene, object);
    const dio_player *player = dio_node_posed(w->scene, object);
    dio_surface over = dio_node_surface(w->scene, object);
    json_t *primitives = json_array();
    for (size_t i = first; i < end; i++) {
        const dio_part *part = &model->parts.items[i];
        const dio_posed_part *posed = player ? &dio_player_parts(player)[i] : NULL;
        if (posed && !posed->visible)
            continue;
        dio_showing showing = {posed ? posed->surfaces : part->mesh->surfaces.items, &over,
                               dio_node_world(w->scene, object), model->winds_either_way};
        showing.world = matrix_that_matters(part, &showing);
        char description[400];
        int length = snprintf(description, sizeof description, "part %p %u %p %llx", (void *)part->mesh,
                              part->mesh->revision, (const void *)showing.surfaces,
                              (unsigned long long)dio_surface_hash(&over));
        for (int k = 0; k < 16; k++)
            length += snprintf(description + length, sizeof description - length, " %.6g",
                               showing.world.raw[k / 4][k % 4]);
        int number = dio_glb_recall(glb, description);
        if (number == DIO_NONE) {
            json_t *made = json_array();
            dio_glb_add_primitives(glb, made, model, part, &showing);
            dio_arena_defer(&glb->arena, release_model, dio_model_retain(model));
            number = dio_glb_remember(glb, description, dio_gltf_append(glb->made, "parts", made));
        }
        json_array_extend(primitives, json_array_get(json_object_get(glb->made, "parts"), (size_t)number));
    }
    json_t *mesh = json_pack("{so}", "primitives", primitives);
    if (json_array_size(primitives))
        return dio_glb_add(glb, "meshes", mesh);
    json_decref(mesh);
    return DIO_NONE;
}

/* A node has one mesh, so any other goes in a child. */
static int place_mesh(dio_glb_scene *w, int owner, int whole, const dio_model *model, const dio_part *part) {
    bool is_carried = part->joint != DIO_NONE && w->entries.items[whole].joints &&
                      w->entries.items[whole].joints[part->joint] != DIO_NONE;
    bool is_shifted = !dio_dvec3_equals(model->origin, DIO_DVEC3_ZERO);
    if (!is_carried && !is_shifted && !json_object_get(w->entries.items[owner].json, "mesh"))
        return owner;
    int number =
        dio_glb_add_entry(w, DIO_NO_NODE, is_carried ? w->entries.items[whole].joints[part->joint] : owner);
    if (is_carried)
        json_object_set_new(w->entries.items[number].json, "scale",
                            dio_glb_numbers(glms_vec3_broadcast(dio_model_unit(model)).raw, 3));
    else
        w->entries.items[number].place = model->origin;
    return number;
}

void dio_glb_put_meshes(dio_glb_scene *w, int number, dio_node object) {
    dio_model *model = dio_node_model(w->scene, object);
    int whole = dio_glb_entry_of(w, dio_node_whole(w->scene, object, NULL));
    whole = whole == DIO_NONE ? number : whole;
    for (size_t first = 0, end = 0; first < model->parts.count; first = end) {
        const dio_part *part = &model->parts.items[first];
        while (end < model->parts.count && can_share_mesh(part, &model->parts.items[end]))
            end++;
        int mesh = add_mesh(w, object, first, end);
        if (mesh == DIO_NONE)
            continue;
        int user = place_mesh(w, number, whole, model, part);
        json_object_set_new(w->entries.items[user].json, "mesh", json_integer(mesh));
        if (part->bindings.count || part->mesh->morphs.count)
            DIO_ARENA_PUSH(
                &w->glb.arena, w->deformed,
                (dio_glb_mesh_user){user, whole, object,
                                    dio_arena_defer(&w->glb.arena, release_model, dio_model_retain(model)),
                                    .part = part});
    }
}

void dio_glb_put_skin(dio_glb_scene *w, const dio_glb_mesh_user *user) {
    const int *joints = w->entries.items[user->whole].joints;
    size_t count = user->part->bindings.count;
    mat4s *matrices = DIO_NEW(mat4s, count),
          unit = glms_scale_make(glms_vec3_broadcast(dio_model_unit(user->model)));
    json_t *nodes = json_array();
    bool *is_listed = DIO_NEW(bool, user->model->joints.count);
    for (size_t i = 0; i < count; i++) {
        const dio_binding *binding = &user->part->bindings.items[i];
        matrices[i] = glms_mat4_mul(unit, binding->inverse_bind);
        matrices[i].m33 = 1;
        /* A skin may list a node only once. What has lost its bone stays as it is at rest. */
        bool has_bone = joints && joints[binding->joint] != DIO_NONE;
        int node = has_bone ? joints[binding->joint] : user->entry;
        if (!has_bone)
            matrices[i] = glms_mat4_mul(dio_node_rest_matrix(user->model, binding->joint), matrices[i]);
        json_array_append_new(nodes, json_integer(!has_bone || is_listed[binding->joint]
                                                      ? dio_glb_add_entry(w, DIO_NO_NODE, node)
                                                      : node));
        is_listed[binding->joint] = true;
    }
    int accessor =
        dio_glb_add_accessor(&w->glb, matrices, count, (dio_glb_layout){DIO_GLTF_FLOAT, .width = 16});
    int skin =
        dio_glb_add(&w->glb, "skins", json_pack("{so si}", "joints", nodes, "inverseBindMatrices", accessor));
    json_object_set_new(w->entries.items[user->entry].json, "skin", json_integer(skin));
    free(is_listed);
    free(matrices);
}
