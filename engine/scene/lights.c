#include "scene/lights.h"

#include "scene/instances/objects.h"
#include "scene/parts.h"
#include "scene/rotation.h"

struct dio_lights {
    dio_nodes nodes; /* and some that have gone */
    dio_light_list shining;
};

struct dio_lights *dio_lights_create(void) {
    return DIO_NEW(struct dio_lights, 1);
}

void dio_lights_destroy(struct dio_lights *lights) {
    DIO_FREE(lights->nodes);
    DIO_FREE(lights->shining);
    free(lights);
}

void dio_lights_add(dio_scene *scene, dio_node node, const dio_light *light) {
    scene->records.items[node.index].light = dio_duplicate(light, sizeof *light);
    DIO_PUSH(scene->lights->nodes, node);
}

dio_node dio_scene_add_light(dio_scene *scene, dio_light_kind kind) {
    dio_node node = dio_graph_add(scene, DIO_NODE_LIGHT, 0);
    dio_light light = {.kind = kind,
                       .colour = glms_vec3_one(),
                       .range = kind == DIO_LIGHT_DIFFUSE ? 10 : 0,
                       .inner_angle = 20,
                       .outer_angle = 30};
    if (node.index)
        dio_lights_add(scene, node, &light);
    return node;
}

dio_light *dio_node_light(dio_scene *scene, dio_node node) {
    return dio_node_kind_of(scene, node) == DIO_NODE_LIGHT ? scene->records.items[node.index].light : NULL;
}

void dio_lights_prune(dio_scene *scene) {
    dio_graph_prune(scene, &scene->lights->nodes);
}

static bool is_physical(const dio_scene *scene) {
    return scene->environment.lighting == DIO_LIGHTING_PHYSICAL;
}

static bool node_counts(const dio_scene *scene, dio_node node) {
    return is_physical(scene) || !scene->records.items[node.index].needs_physical;
}

static bool model_counts(const dio_scene *scene, const dio_model *model) {
    return model->lights.count && (is_physical(scene) || model->is_classic);
}

bool dio_lights_exist(dio_scene *scene) {
    dio_lights_prune(scene);
    DIO_EACH (node, scene->lights->nodes)
        if (node_counts(scene, *node))
            return true;
    DIO_EACH (usage, *dio_graph_usages(scene))
        if (model_counts(scene, (*usage)->model))
            return true;
    return false;
}

bool dio_lights_casts(const dio_scene *scene, const dio_light *light) {
    return light->casts_shadows ||
           (!light->shadow_given && scene->environment.lighting == DIO_LIGHTING_PHYSICAL);
}

/* Furniture often comes with the sun of the studio that it was made in, which would light the whole scene. */
static bool has_own_sun(const dio_scene *scene) {
    DIO_EACH (node, scene->lights->nodes) {
        const dio_record *record = &scene->records.items[node->index];
        if (record->light->kind == DIO_LIGHT_DISTANT && !record->needs_physical)
            return true;
    }
    return false;
}

static void shine(dio_scene *scene, dio_light light, vec3s position, versors orientation) {
    light.casts_shadows = dio_lights_casts(scene, &light);
    light.position = position;
    light.direction = glms_quat_rotatev(orientation, DIO_FORWARD);
    if (glms_vec3_isvalid(position))
        DIO_PUSH(scene->lights->shining, light);
}

/* Until an object is unpacked, its model's lights have no nodes. */
static void shine_from_model(dio_scene *scene, uint32_t index, bool has_sun) {
    const dio_model *model = scene->records.items[index].usage->model;
    const dio_player *player = dio_graph_posed(scene, index);
    dio_transform placed = dio_transform_for_model(dio_graph_world(scene, index), model);
    DIO_EACH (light, model->lights) {
        if (has_sun && light->kind == DIO_MODEL_LIGHT_DISTANT && !model->is_classic)
            continue;
        mat4s world = glms_mat4_mul(dio_transform_matrix(&placed, scene->origin),
                                    player ? dio_player_joint(player, light->joint)
                                           : dio_node_rest_matrix(model, light->joint));
        shine(scene, dio_part_light(model, light), glms_vec3(world.col[3]), dio_rotation_of(world));
    }
}

dio_light_list *dio_lights_gather(dio_scene *scene) {
    dio_lights_prune(scene);
    scene->lights->shining.count = 0;
    bool has_sun = has_own_sun(scene);
    DIO_EACH (node, scene->lights->nodes) {
        const dio_record *record = &scene->records.items[node->index];
        bool gives_way = has_sun && record->needs_physical && record->light->kind == DIO_LIGHT_DISTANT;
        if (!gives_way && node_counts(scene, *node) && dio_graph_is_shown(scene, node->index))
            shine(scene, *record->light, dio_node_world_position(scene, *node),
                  dio_node_world_orientation(scene, *node));
    }
    DIO_EACH (usage, *dio_graph_usages(scene))
        for (uint32_t user = model_counts(scene, (*usage)->model) ? (*usage)->first_user : 0; user;
             user = scene->records.items[user].next_user)
            if (!scene->records.items[user].unpacked && dio_graph_is_shown(scene, user))
                shine_from_model(scene, user, has_sun);
    return &scene->lights->shining;
}
