#include "scene/lights.h"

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

size_t dio_lights_prune(dio_scene *scene) {
    dio_graph_prune(scene, &scene->lights->nodes);
    return scene->lights->nodes.count;
}

bool dio_lights_casts(const dio_scene *scene, const dio_light *light) {
    return light->casts_shadows ||
           (!light->shadow_given && scene->environment.lighting == DIO_LIGHTING_PHYSICAL);
}

dio_light_list *dio_lights_gather(dio_scene *scene) {
    dio_lights_prune(scene);
    scene->lights->shining.count = 0;
    DIO_EACH (node, scene->lights->nodes) {
        dio_light light = *dio_node_light(scene, *node);
        light.casts_shadows = dio_lights_casts(scene, &light);
        light.position = dio_node_world_position(scene, *node);
        light.direction = glms_quat_rotatev(dio_node_world_orientation(scene, *node), DIO_FORWARD);
        if (dio_graph_is_shown(scene, node->index) && glms_vec3_isvalid(light.position))
            DIO_PUSH(scene->lights->shining, light);
    }
    return &scene->lights->shining;
}
