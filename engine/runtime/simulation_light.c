/* When a simulation takes the snapshots that its bounced light is solved for. */
#include "runtime/simulation.h"
#include "scene/packet.h"

dio_snapshot *dio_simulation_snapshot(dio_simulation *simulation) {
    const dio_surroundings *around = dio_scene_surroundings(simulation->scene);
    if (around->lighting != DIO_LIGHTING_PHYSICAL || !around->bounces)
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
