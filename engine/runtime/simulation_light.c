/* When a simulation takes the snapshots that its bounced light is solved for. */
#include "runtime/simulation.h"
#include "scene/camera/view.h"
#include "scene/instances/packet.h"

/* A model opened by itself should show at once, and seen from outside it gains little from seconds of
 * solving. */
static bool is_model_seen_from_outside(const dio_simulation *simulation) {
    if (!dio_node_exists(simulation->scene, simulation->subject))
        return false;
    vec3s eye = dio_node_view(simulation->scene, dio_scene_camera(simulation->scene)).position;
    return !dio_box_holds(dio_node_bounds(simulation->scene, simulation->subject), (dio_box){eye, eye});
}

dio_snapshot *dio_simulation_snapshot(dio_simulation *simulation) {
    const dio_surroundings *around = dio_scene_surroundings(simulation->scene);
    if (around->lighting != DIO_LIGHTING_PHYSICAL || !around->bounces || simulation->is_past_light_limit ||
        (!simulation->snapshot && is_model_seen_from_outside(simulation)))
        return NULL;
    dio_layout layout = dio_scene_layout(simulation->scene);
    if (!simulation->snapshot ||
        dio_snapshot_is_outgrown(simulation->snapshot, layout.instances, layout.count)) {
        dio_frame frame = dio_scene_begin_frame(simulation->scene, NULL, NULL, simulation->project->pool);
        dio_snapshot_release(simulation->snapshot);
        simulation->snapshot = dio_snapshot_take(&frame);
    }
    return simulation->snapshot;
}

bool dio_simulation_check_light(dio_simulation *simulation, dio_report *report) {
    const dio_box allowed = {glms_vec3_fill(-DIO_FARTHEST_BOUNCE), glms_vec3_fill(DIO_FARTHEST_BOUNCE)};
    dio_layout layout = simulation->snapshot ? dio_scene_layout(simulation->scene) : (dio_layout){0};
    for (size_t i = 0; i < layout.count; i++) {
        dio_box box = layout.instances[i].box;
        if (!layout.owners[i].mesh || dio_box_is_empty(box) || dio_box_holds(allowed, box))
            continue;
        dio_snapshot_release(simulation->snapshot);
        simulation->snapshot = NULL;
        simulation->is_past_light_limit = true;
        return dio_error(report, dio_node_source(simulation->scene, layout.owners[i].node),
                         "this object reaches more than %g units from the origin, which is the limit for "
                         "bounced light; a scene with 'bounce 0' has no such limit",
                         DIO_FARTHEST_BOUNCE);
    }
    return true;
}
