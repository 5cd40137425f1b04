#include "scene/instances/maps.h"

#include "asset/map/map.h"
#include "scene/instances/slots.h"
#include "scene/rotation.h"

enum { MAP_VIEW_ANGLE = 74 }; /* the 90 degrees across a 4:3 screen that maps were built for */

struct dio_maps {
    dio_nodes nodes; /* and some that have gone */
    uint64_t stamp;  /* of their instances, when every probe was last taken */
};

struct dio_maps *dio_maps_create(void) {
    return DIO_NEW(struct dio_maps, 1);
}

void dio_maps_destroy(struct dio_maps *maps) {
    DIO_FREE(maps->nodes);
    free(maps);
}

void dio_maps_add(dio_scene *scene, dio_node node) {
    DIO_PUSH(scene->maps->nodes, node);
}

bool dio_maps_any(const dio_scene *scene) {
    return scene->maps->nodes.count > 0;
}

static dio_map *map_of(const dio_scene *scene, dio_node node) {
    const dio_model *model = dio_node_model(scene, node);
    return model ? model->map : NULL;
}

static void prune_maps(dio_scene *scene) {
    size_t kept = 0;
    DIO_EACH (node, scene->maps->nodes)
        if (map_of(scene, *node))
            scene->maps->nodes.items[kept++] = *node;
    scene->maps->nodes.count = kept;
}

dio_node dio_scene_first_map(dio_scene *scene) {
    prune_maps(scene);
    return scene->maps->nodes.count ? scene->maps->nodes.items[0] : DIO_NO_NODE;
}

void dio_maps_add_pieces(dio_scene *scene, dio_node node) {
    const dio_map *map = map_of(scene, node);
    DIO_EACH (piece, map->pieces) {
        if (!piece->model)
            continue;
        dio_node child = dio_scene_add_object(scene, piece->model);
        dio_node_set_parent(scene, child, node);
        dio_node_set_position(scene, child, piece->position);
        dio_node_set_scope(scene, child, node);
        dio_node_set_name(scene, child, piece->name);
    }
}

bool dio_maps_spawn(dio_scene *scene, dio_node camera) {
    dio_node node = dio_scene_first_map(scene);
    dio_lens *lens = dio_node_lens(scene, camera);
    vec3s eye, forward;
    if (!node.index || !lens || !dio_map_first_view(map_of(scene, node), &eye, &forward))
        return false;
    mat4s world = dio_node_world(scene, node);
    dio_node_set_world_position(scene, camera, glms_mat4_mulv3(world, eye, 1));
    dio_node_set_orientation(scene, camera, dio_rotation_looking(glms_mat4_mulv3(world, forward, 0), DIO_UP));
    if (lens->view_angle == DIO_VIEW_ANGLE)
        lens->view_angle = MAP_VIEW_ANGLE;
    return true;
}

/* The level's own geometry, or NULL if it is not shown. */
static dio_instance *instance_of(const dio_scene *scene, dio_node node) {
    uint32_t slot = scene->records.items[node.index].first_slot;
    bool shown = slot != DIO_NO_SLOT && scene->slots->owners.items[slot].visible;
    return shown ? &scene->slots->instances.items[slot] : NULL;
}

static bool into_map(const dio_instance *level, vec3s *point) {
    *point = glms_mat4_mulv3(glms_mat4_inv(level->world), *point, 1);
    return glms_vec3_isvalid(*point);
}

static bool light_at(const dio_scene *scene, vec3s place, dio_probe *probe) {
    DIO_EACH (node, scene->maps->nodes) {
        const dio_instance *level = instance_of(scene, *node);
        dio_light_sample sample;
        vec3s point = place;
        if (!level || !into_map(level, &point) || !dio_map_light_at(map_of(scene, *node), point, &sample))
            continue;
        vec3s towards = glms_vec3_normalize(glms_mat4_mulv3(level->world, sample.towards, 0));
        *probe = (dio_probe){dio_pixel_colour(sample.ambient), dio_pixel_colour(sample.colour),
                             glms_vec3_negate(towards)};
        return true;
    }
    return false;
}

static void take_probe(dio_scene *scene, uint32_t slot) {
    dio_instance *instance = &scene->slots->instances.items[slot];
    const dio_instance_owner *owner = &scene->slots->owners.items[slot];
    dio_slot *state = &scene->slots->states.items[slot];
    dio_probe probe;
    bool lit = owner->visible && !map_of(scene, owner->node) &&
               light_at(scene, dio_box_centre(instance->box), &probe);
    free(state->probe);
    instance->probe = state->probe = lit ? dio_duplicate(&probe, sizeof probe) : NULL;
}

void dio_maps_deform(dio_scene *scene, const dio_camera *view) {
    prune_maps(scene);
    DIO_EACH (node, scene->maps->nodes) {
        versors into_map = glms_quat_conjugate(dio_node_world_orientation(scene, *node));
        dio_deformed_move(&map_of(scene, *node)->deformed, scene->time,
                          glms_quat_rotatev(into_map, view->right), glms_quat_rotatev(into_map, view->up));
    }
}

void dio_maps_probe(dio_scene *scene) {
    prune_maps(scene);
    uint64_t stamp = 0;
    DIO_EACH (node, scene->maps->nodes)
        stamp += instance_of(scene, *node) ? instance_of(scene, *node)->stamp : 0;

    if (stamp != scene->maps->stamp) {
        for (uint32_t slot = 0; slot < scene->slots->instances.count; slot++)
            take_probe(scene, slot);
    } else if (stamp) {
        DIO_EACH (slot, scene->slots->unprepared)
            take_probe(scene, *slot);
    }
    scene->maps->stamp = stamp;
}

void dio_maps_animate(dio_scene *scene) {
    DIO_EACH (node, scene->maps->nodes) {
        dio_instance *level = instance_of(scene, *node);
        if (!level)
            continue;
        dio_map *map = map_of(scene, *node);
        dio_map_animate(map, scene->time);
        level->map = map;
    }
}
