#include "scene/repeat.h"

#include "scene/rotation.h"

dio_node dio_node_enclose(dio_scene *scene, dio_node node) {
    dio_node group = dio_scene_add_group(scene);
    if (dio_node_is_none(group))
        return group;
    dio_place source = dio_node_source(scene, node);
    dio_node_set_source(scene, group, source.file, source.line);
    dio_node_set_parent(scene, group, dio_node_parent(scene, node));
    if (dio_node_set_parent(scene, node, group) == DIO_PARENTED)
        return group;
    dio_node_remove(scene, group);
    return DIO_NO_NODE;
}

static void add_copy(dio_scene *scene, dio_node original, dio_repetition how, uint32_t index) {
    dio_node copy = dio_node_clone(scene, original);
    dio_dvec3 place = dio_node_place(scene, original);
    if (!glms_vec3_eq(how.turn, 0)) {
        vec3s angles;
        for (int axis = 0; axis < 3; axis++)
            angles.raw[axis] = (float)fmod((double)how.turn.raw[axis] * index, 360);
        place = dio_dvec3_turn(glms_mat4_pick3(dio_rotation_matrix(angles)), place);
        vec3s own = dio_node_rotation(scene, original);
        if (angles.x == 0 && angles.z == 0) /* Y is turned about last, so these add, and stay exact */
            dio_node_set_rotation(scene, copy, dio_vec3(own.x, own.y + angles.y, own.z));
        else
            dio_node_set_orientation(
                scene, copy,
                glms_quat_mul(dio_rotation_from_angles(angles), dio_node_orientation(scene, original)));
    }
    for (int axis = 0; axis < 3; axis++)
        place.raw[axis] += how.step.raw[axis] * index;
    dio_node_set_place(scene, copy, place);
}

bool dio_node_repeat_children(dio_scene *scene, dio_node group, dio_repetition how) {
    size_t children = 0, nodes = 0;
    for (dio_node node = group; !dio_node_is_none(node = dio_node_next_under(scene, group, node)); nodes++)
        children += dio_node_equals(dio_node_parent(scene, node), group);
    if ((double)nodes * (how.count - 1.0) > (double)(DIO_MAX_NODES - dio_scene_node_count(scene)))
        return false;
    for (size_t k = 0; !how.count && k < children; k++)
        dio_node_remove(scene, dio_node_first_child(scene, group));
    for (uint32_t i = 1; i < how.count && children; i++) {
        dio_node original = dio_node_first_child(scene, group);
        for (size_t k = 0; k < children; k++, original = dio_node_next_sibling(scene, original))
            add_copy(scene, original, how, i);
    }
    return true;
}
