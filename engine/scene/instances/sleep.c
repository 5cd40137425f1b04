/* Nodes that have stopped moving go to sleep: their instances are still again, and return to the hierarchy.
 *
 * Stillness shows in the picture, through baked light, so it is decided as the clock advances and never
 * while drawing. Those that have moved are looked over once a second. */
#include "scene/graph.h"
#include "scene/instances/packet.h"

/* Leaving the hierarchy and coming back costs as much as many frames outside it, so each time that a
 * node wakes, it must keep still for twice as long. */
enum { MOST_DOUBLINGS = 5 };

void dio_node_wake(dio_scene *scene, dio_node node) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record || record->moved)
        return;
    record->moved = true;
    DIO_PUSH(scene->awake, node);
    dio_graph_mark_moved(scene, node.index);
}

static bool try_to_sleep(dio_scene *scene, uint32_t index) {
    dio_record *record = &scene->records.items[index];
    if (scene->second - record->moved_in < 1u << record->sleeps)
        return false;
    record->moved = false;
    record->sleeps += record->sleeps < MOST_DOUBLINGS;
    dio_graph_mark_changed(scene, index);
    return true;
}

void dio_graph_sleep(dio_scene *scene, double next_time) {
    uint32_t next_second = (uint32_t)fmod(next_time, UINT32_MAX);
    if (next_second == scene->second)
        return;
    size_t kept = 0;
    DIO_EACH (node, scene->awake)
        if (dio_graph_record(scene, *node) && !try_to_sleep(scene, node->index))
            scene->awake.items[kept++] = *node;
    scene->awake.count = kept;
    scene->second = next_second;
}
