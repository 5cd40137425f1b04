/* The frame packet. */
#include "light/environment.h"
#include "scene/camera/cameras.h"
#include "scene/camera/view.h"
#include "scene/instances/maps.h"
#include "scene/instances/slots.h"
#include "scene/lights.h"

/* Only what is shown is cut into clusters, and only now: checking a scene or colliding with it needs none. */
static void prepare_slots(dio_slots *slots, dio_pool *pool) {
    DIO_EACH (slot, slots->unprepared) {
        dio_slot *state = &slots->states.items[*slot];
        dio_instance *instance = &slots->instances.items[*slot];
        state->unprepared = false;
        instance->clusters = NULL;
        instance->map = NULL;
        if (!slots->owners.items[*slot].visible)
            continue;
        dio_drawable_prepare(state->drawable, pool);
        instance->clusters = state->drawable->clusters;
        instance->surfaces = state->drawable->surfaces;
    }
    slots->unprepared.count = 0;
}

/* Adds its sun, if it has one, to the lights. */
static dio_panorama light_from_environment(const dio_surroundings *around, dio_light_list *lights,
                                           dio_pool *pool) {
    const dio_light *distant = NULL;
    DIO_EACH (light, *lights)
        if (!distant && light->kind == DIO_LIGHT_DISTANT)
            distant = light;
    dio_environment_light given = dio_environment_light_of(around->environment, around->environment_strength,
                                                           around->environment_degrees, distant, pool);
    if (given.has_sun)
        DIO_PUSH(*lights, given.sun);
    return given.panorama;
}

dio_frame dio_scene_begin_frame(dio_scene *scene, const dio_camera *camera, const dio_camera *culling_camera,
                                dio_pool *pool) {
    dio_cameras_supply(scene, false);
    dio_slots *slots = scene->slots;
    dio_camera view =
        camera ? dio_view_from(*camera, scene->origin) : dio_node_view(scene, dio_scene_camera(scene));
    dio_maps_deform(scene, &view);
    dio_graph_update_instances(scene, pool);
    if (culling_camera) {
        slots->culling_camera = dio_view_from(*culling_camera, scene->origin);
        culling_camera = &slots->culling_camera;
    }
    dio_maps_probe(scene);
    prepare_slots(slots, pool);
    dio_maps_animate(scene);
    dio_light_list *lights = dio_lights_gather(scene);
    const dio_surroundings *around = &scene->environment;
    dio_background background = around->background;
    dio_panorama panorama = {0};
    if (dio_has_environment(around) && !around->background_given)
        background.kind = DIO_BACKGROUND_PANORAMA;
    if (dio_has_environment(around))
        panorama = light_from_environment(around, lights, pool);
    else if (!dio_lights_exist(scene) && !around->ambient_given && !dio_maps_any(scene))
        DIO_PUSH(*lights, (dio_light){.kind = DIO_LIGHT_DISTANT,
                                      .direction = view.forward,
                                      .colour = glms_vec3_one(),
                                      .is_headlight = true});
    return (dio_frame){.camera = view,
                       .culling_camera = culling_camera,
                       .instances = slots->instances.items,
                       .instance_count = slots->instances.count,
                       .hierarchy = &slots->hierarchy,
                       .loose = slots->loose.items,
                       .loose_count = slots->loose.count,
                       .lights = lights->items,
                       .light_count = lights->count,
                       .ambient = around->ambient,
                       .fog = around->fog,
                       .background = background,
                       .is_physical = around->lighting == DIO_LIGHTING_PHYSICAL,
                       .panorama = panorama,
                       .film = around->film,
                       .bounces = around->bounces && !dio_section_exists(view.section)};
}

void dio_scene_end_frame(dio_scene *scene) {
    dio_graph_drop_transients(scene);
}
