#include "app/window/tracks.h"

#include "app/playback.h"
#include "base/clock.h"
#include "platform/libc.h"

enum { MOST_FOLLOWED = 1000, MOST_STEPS = 50000, STEPS_PER_SECOND = 10 };

static const double most_wall_seconds = 1.5;

typedef struct followed {
    dio_node node;
    dio_dvec3 local, world;
} followed;

typedef DIO_ARRAY(followed) followed_list;

static followed_list choose_nodes(dio_scene *scene) {
    followed_list list = {0};
    dio_scene_camera(scene); /* which adds one to a scene that has none */
    for (dio_node node = DIO_NO_NODE;
         !dio_node_is_none(node = dio_node_next_under(scene, DIO_NO_NODE, node));) {
        dio_node_kind kind = dio_node_kind_of(scene, node);
        if (kind == DIO_NODE_CAMERA ||
            (list.count < MOST_FOLLOWED && (kind == DIO_NODE_LIGHT || dio_node_name(scene, node))))
            DIO_PUSH(list, (followed){node, dio_node_place(scene, node), dio_node_world_place(scene, node)});
    }
    return list;
}

/* What only rides on its parent has no path of its own, unless it is a camera. */
static void follow(dio_tracks *tracks, dio_scene *scene, followed *last, int step) {
    if (!dio_node_exists(scene, last->node))
        return;
    followed now = {last->node, dio_node_place(scene, last->node), dio_node_world_place(scene, last->node)};
    bool is_camera = dio_node_kind_of(scene, now.node) == DIO_NODE_CAMERA;
    if (!glms_vec3_eq(
            is_camera ? dio_offset_from(last->world, now.world) : dio_offset_from(last->local, now.local), 0))
        DIO_PUSH(*tracks, (dio_track_step){last->world, now.world, is_camera,
                                           step % STEPS_PER_SECOND ? 0 : step / STEPS_PER_SECOND});
    *last = now;
}

void dio_tracks_find(dio_tracks *tracks, const dio_options *options) {
    char unread[1];
    dio_report ignored = {0};
    dio_runtime_options setup = dio_playback_options(options);
    setup.print_to = dio_buffer_stream_open(unread, sizeof unread);
    setup.interactive = false;
    dio_runtime *runtime = dio_playback_start(options, &setup, &ignored);
    followed_list list = runtime ? choose_nodes(dio_runtime_scene(runtime)) : (followed_list){0};
    double deadline = dio_clock_seconds() + most_wall_seconds;
    tracks->count = 0;
    for (int step = 1; runtime && !dio_runtime_tasks_ended(runtime) && tracks->count < MOST_STEPS &&
                       dio_clock_seconds() < deadline;
         step++) {
        dio_runtime_advance(runtime, (double)step / STEPS_PER_SECOND, &ignored);
        DIO_EACH (last, list)
            follow(tracks, dio_runtime_scene(runtime), last, step);
    }
    DIO_FREE(list);
    dio_runtime_close(runtime);
    fclose(setup.print_to);
    dio_report_clear(&ignored);
}
