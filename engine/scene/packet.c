/* The frame packet. */
#include "scene/graph.h"
#include "scene/rotation.h"
#include "scene/view.h"

/* Only what is shown is cut into clusters, and only now: checking a scene or colliding with it needs none. */
static void dress(dio_slots *slots, dio_pool *pool) {
    DIO_EACH (slot, slots->undressed) {
        dio_slot *note = &slots->notes.items[*slot];
        dio_instance *instance = &slots->instances.items[*slot];
        note->undressed = false;
        instance->clusters = NULL;
        if (!slots->occupants.items[*slot].visible)
            continue;
        dio_outfit_prepare(note->outfit, pool);
        instance->clusters = note->outfit->clusters;
        instance->surfaces = note->outfit->surfaces;
    }
    slots->undressed.count = 0;
}

void dio_graph_gather_lights(dio_scene *scene) {
    dio_graph_prune(scene, &scene->lights);
    scene->frame_lights.count = 0;
    DIO_EACH (node, scene->lights) {
        dio_light light = *dio_node_light(scene, *node);
        light.position = dio_node_world_position(scene, *node);
        light.direction = glms_quat_rotatev(dio_node_world_orientation(scene, *node), DIO_FORWARD);
        if (dio_graph_is_shown(scene, node->index) && glms_vec3_isvalid(light.position))
            DIO_PUSH(scene->frame_lights, light);
    }
}

dio_frame dio_scene_begin_frame(dio_scene *scene, const dio_camera *camera, const dio_camera *culling_camera,
                                dio_pool *pool) {
    dio_graph_compose(scene, false);
    dio_graph_settle(scene, pool);
    dio_slots *slots = &scene->slots;
    dio_camera view = camera ? *camera : dio_node_view(scene, scene->camera);
    dio_graph_probe_maps(scene);
    dress(slots, pool);
    dio_graph_show_maps(scene, culling_camera ? culling_camera : &view);
    dio_graph_gather_lights(scene);
    if (!scene->lights.count && !scene->environment.ambient_given && !scene->maps.count)
        DIO_PUSH(
            scene->frame_lights,
            (dio_light){.kind = DIO_LIGHT_DISTANT, .direction = view.forward, .colour = glms_vec3_one()});
    return (dio_frame){.camera = view,
                       .culling_camera = culling_camera,
                       .instances = slots->instances.items,
                       .instance_count = slots->instances.count,
                       .hierarchy = &slots->hierarchy,
                       .loose = slots->loose.items,
                       .loose_count = slots->loose.count,
                       .lights = scene->frame_lights.items,
                       .light_count = scene->frame_lights.count,
                       .ambient = scene->environment.ambient,
                       .fog = scene->environment.fog,
                       .background = scene->environment.background};
}

void dio_scene_end_frame(dio_scene *scene) {
    dio_graph_drop_transients(scene);
}
