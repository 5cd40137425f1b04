/* The frame packet. */
#include "scene/cameras.h"
#include "scene/lights.h"
#include "scene/maps.h"
#include "scene/slots.h"
#include "scene/view.h"

/* Only what is shown is cut into clusters, and only now: checking a scene or colliding with it needs none. */
static void prepare_slots(dio_slots *slots, dio_pool *pool) {
    DIO_EACH (slot, slots->unprepared) {
        dio_slot *state = &slots->states.items[*slot];
        dio_instance *instance = &slots->instances.items[*slot];
        state->unprepared = false;
        instance->clusters = NULL;
        if (!slots->owners.items[*slot].visible)
            continue;
        dio_drawable_prepare(state->drawable, pool);
        instance->clusters = state->drawable->clusters;
        instance->surfaces = state->drawable->surfaces;
    }
    slots->unprepared.count = 0;
}

dio_frame dio_scene_begin_frame(dio_scene *scene, const dio_camera *camera, const dio_camera *culling_camera,
                                dio_pool *pool) {
    dio_cameras_supply(scene, false);
    dio_graph_update_instances(scene, pool);
    dio_slots *slots = scene->slots;
    dio_camera view =
        camera ? dio_view_from(*camera, scene->origin) : dio_node_view(scene, dio_scene_camera(scene));
    if (culling_camera) {
        slots->culling_camera = dio_view_from(*culling_camera, scene->origin);
        culling_camera = &slots->culling_camera;
    }
    dio_maps_probe(scene);
    prepare_slots(slots, pool);
    dio_maps_show(scene, culling_camera ? culling_camera : &view);
    dio_light_list *lights = dio_lights_gather(scene);
    if (!dio_lights_prune(scene) && !scene->environment.ambient_given && !dio_maps_any(scene))
        DIO_PUSH(
            *lights,
            (dio_light){.kind = DIO_LIGHT_DISTANT, .direction = view.forward, .colour = glms_vec3_one()});
    return (dio_frame){.camera = view,
                       .culling_camera = culling_camera,
                       .instances = slots->instances.items,
                       .instance_count = slots->instances.count,
                       .hierarchy = &slots->hierarchy,
                       .loose = slots->loose.items,
                       .loose_count = slots->loose.count,
                       .lights = lights->items,
                       .light_count = lights->count,
                       .ambient = scene->environment.ambient,
                       .fog = scene->environment.fog,
                       .background = scene->environment.background};
}

void dio_scene_end_frame(dio_scene *scene) {
    dio_graph_drop_transients(scene);
}
