/* The floating origin, which keeps the floats of all that is drawn small around the camera.
 *
 * Moving it renews every instance, and outdates whatever has been worked out in its space. So once the
 * clock is running it lets the camera go further, and it stands on a grid, which a small edit to the
 * camera's starting place seldom crosses. */
#include "scene/camera/cameras.h"
#include "scene/instances/slots.h"

enum { GRID = 256, LATER_REACH = 4 * DIO_NEAR };

dio_dvec3 dio_scene_origin(const dio_scene *scene) {
    return scene->origin;
}

bool dio_graph_keep_origin_near(dio_scene *scene, dio_dvec3 place) {
    double reach = scene->time > 0 ? LATER_REACH : DIO_NEAR;
    /* What is shown for one frame has been placed already. */
    if (dio_dvec3_extent(dio_dvec3_sub(place, scene->origin)) <= reach ||
        !glms_vec3_isvalid(dio_narrow(place)) || scene->slots->transients.count)
        return false;
    dio_dvec3 old = scene->origin;
    for (int axis = 0; axis < 3; axis++)
        scene->origin.raw[axis] = dio_is_far(place) ? GRID * round(place.raw[axis] / GRID) : 0;

    vec4s shift = glms_vec4(dio_offset_from(scene->origin, old), 0);
    for (size_t slot = 0; slot < scene->slots->instances.count; slot++) {
        mat4s *world = &scene->slots->instances.items[slot].world;
        mat4s *last_still = scene->slots->owners.items[slot].last_still;
        world->col[3] = glms_vec4_add(world->col[3], shift); /* it may yet become `last_still` */
        if (last_still)
            last_still->col[3] = glms_vec4_add(last_still->col[3], shift);
    }
    for (uint32_t top = scene->records.items[0].first_child; top; top = scene->records.items[top].next)
        dio_graph_mark_changed(scene, top);
    return true;
}

void dio_scene_update_origin(dio_scene *scene) {
    dio_node camera = dio_cameras_in_use(scene);
    const dio_record *record = dio_graph_record(scene, camera);
    if (!record || record->auto_placed)
        dio_cameras_supply(scene, false);
    else
        dio_graph_keep_origin_near(scene, dio_node_world_place(scene, camera));
}
