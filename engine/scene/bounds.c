/* The box around a branch of the tree. */
#include "scene/instances/objects.h"
#include "scene/parts.h"

static void add_bounds(dio_scene *scene, uint32_t index, const dio_transform *world, dio_dvec3 origin,
                       dio_box *bounds) {
    const dio_record *record = &scene->records.items[index];
    if (dio_record_draws(record)) {
        bool has_player = record->extras && record->extras->player;
        dio_box own = has_player ? dio_player_tight_bounds(dio_graph_posed(scene, index))
                                 : record->usage->model->bounds;
        dio_transform placed = dio_transform_for_model(*world, record->usage->model);
        dio_box box = dio_box_transform(own, dio_transform_matrix(&placed, origin));
        if (dio_box_is_finite(box))
            *bounds = dio_box_join(*bounds, box);
    }
    for (uint32_t child = record->first_child; child; child = scene->records.items[child].next) {
        if (scene->records.items[child].hidden)
            continue;
        dio_transform child_world = dio_graph_descend(scene, child, world);
        add_bounds(scene, child, &child_world, origin, bounds);
    }
}

static dio_box bounds_from(dio_scene *scene, dio_node node, dio_dvec3 origin) {
    dio_box bounds = DIO_EMPTY_BOX;
    if (node.index && !dio_node_exists(scene, node))
        return bounds;
    dio_graph_remeasure(scene);
    dio_transform world = dio_node_transform(scene, node);
    add_bounds(scene, node.index, &world, origin, &bounds);
    return bounds;
}

dio_box dio_node_bounds(dio_scene *scene, dio_node node) {
    return bounds_from(scene, node, scene->origin);
}

dio_box dio_node_exact_bounds(dio_scene *scene, dio_node node, dio_dvec3 *origin) {
    *origin = DIO_DVEC3_ZERO;
    dio_box rough = bounds_from(scene, node, *origin);
    if (!dio_box_is_finite(rough))
        return rough;
    *origin = dio_origin_among((dio_dvec3[]){dio_widen(rough.min), dio_widen(rough.max)}, 2);
    return dio_is_far(*origin) ? bounds_from(scene, node, *origin) : rough;
}
