/* Where nodes are: their own numbers, and the matrices that lead from those to the world. */
#include "scene/instances/objects.h"
#include "scene/parts.h"
#include "scene/rotation.h"

#include <string.h>

static mat4s local_matrix(const dio_record *record) {
    mat4s matrix =
        record->has_orientation ? glms_quat_mat4(record->orientation) : dio_rotation_matrix(record->angles);
    glm_scale(matrix.raw, (float *)record->scale.raw);
    if (record->is_far)
        return matrix;
    /* Stored whole: it is about to be loaded whole, which stalls after four small stores. */
    vec3s position = dio_narrow(record->position);
    float __attribute__((vector_size(sizeof(vec4s)))) place = {position.x, position.y, position.z, 1};
    memcpy(&matrix.col[3], &place, sizeof place);
    if (record->extras)
        glm_translate(matrix.raw, glms_vec3_negate(dio_narrow(record->extras->pivot)).raw);
    return matrix;
}

mat4s dio_graph_local(const dio_record *record) {
    return local_matrix(record);
}

static dio_transform through_bone(dio_scene *scene, const dio_record *record, dio_transform parent) {
    mat4s motion;
    if (record->extras && dio_part_motion(scene, record->extras, &motion))
        parent.matrix = glms_mat4_mul(parent.matrix, motion);
    if (!record->extras || record->extras->bone == DIO_NONE)
        return parent;
    parent = dio_transform_for_model(parent, scene->records.items[record->parent].usage->model);
    parent.matrix = glms_mat4_mul(
        parent.matrix, dio_player_joint(dio_graph_posed(scene, record->parent), record->extras->bone));
    return parent;
}

dio_transform dio_graph_descend(dio_scene *scene, uint32_t index, const dio_transform *parent) {
    const dio_record *record = &scene->records.items[index];
    mat4s local = local_matrix(record);
    if (!record->parent && !record->is_far)
        return (dio_transform){.matrix = local};
    dio_transform world = through_bone(scene, record, *parent);
    if (record->is_far)
        dio_transform_shift(&world, record->position);
    world.matrix = glms_mat4_mul(world.matrix, local);
    if (record->is_far && record->extras)
        dio_transform_shift(&world, dio_dvec3_sub(DIO_DVEC3_ZERO, record->extras->pivot));
    return world;
}

dio_transform dio_graph_world(dio_scene *scene, uint32_t index) {
    if (index == 0)
        return DIO_NO_TRANSFORM;
    dio_transform parent = dio_graph_world(scene, scene->records.items[index].parent);
    return dio_graph_descend(scene, index, &parent);
}

/* From the space that its position is given in to the world. */
static dio_transform parent_world(dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record ? through_bone(scene, record, dio_graph_world(scene, record->parent)) : DIO_NO_TRANSFORM;
}

/* The inverse of the parent's rotation and scale, unless there is none. */
static bool into_parent(dio_scene *scene, dio_node node, mat3s *inverse) {
    *inverse = glms_mat3_inv(glms_mat4_pick3(parent_world(scene, node).matrix));
    return glms_vec3_isvalid(inverse->col[0]) && glms_vec3_isvalid(inverse->col[1]) &&
           glms_vec3_isvalid(inverse->col[2]);
}

/* Aiming */

static void orient(dio_scene *scene, uint32_t index, versors orientation) {
    dio_record *record = &scene->records.items[index];
    record->orientation = orientation;
    record->has_orientation = true;
    dio_graph_mark_moved(scene, index);
}

/* The orientation that points the node along a direction in the world, even under an uneven or
 * mirroring scale. Fails if there is none. */
static bool facing(dio_scene *scene, dio_node node, vec3s direction, vec3s up, versors *orientation) {
    mat3s inverse;
    if (!dio_node_exists(scene, node) || glms_vec3_eq(direction, 0) || !into_parent(scene, node, &inverse))
        return false;
    *orientation = dio_rotation_looking(glms_mat3_mulv(inverse, direction), glms_mat3_mulv(inverse, up));
    return true;
}

static void aim(dio_scene *scene, dio_node node) {
    dio_node target = dio_node_target(scene, node);
    if (!target.index)
        return;
    vec3s way = dio_offset_from(dio_node_world_place(scene, node), dio_node_world_place(scene, target));
    versors wanted, present = dio_node_orientation(scene, node);
    if (facing(scene, node, way, DIO_UP, &wanted) && !glm_vec4_eqv(wanted.raw, present.raw))
        orient(scene, node.index, wanted);
}

void dio_graph_aim(dio_scene *scene) {
    size_t kept = 0;
    DIO_EACH (node, scene->aimed) {
        dio_record *record = dio_graph_record(scene, *node);
        if (!record)
            continue;
        aim(scene, *node);
        record->extras->aimed = dio_node_exists(scene, record->extras->target);
        if (record->extras->aimed)
            scene->aimed.items[kept++] = *node;
    }
    scene->aimed.count = kept;
}

void dio_node_set_target(dio_scene *scene, dio_node node, dio_node target) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record || (!record->extras && !target.index))
        return;
    dio_extras *extras = dio_graph_extras(record);
    extras->target = target;
    if (target.index && !extras->aimed) {
        extras->aimed = true;
        DIO_PUSH(scene->aimed, node);
    }
    aim(scene, node);
}

dio_node dio_node_target(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    bool has_one = record && record->extras && dio_node_exists(scene, record->extras->target);
    return has_one ? record->extras->target : DIO_NO_NODE;
}

static void face(dio_scene *scene, dio_node node, vec3s direction, vec3s up) {
    versors orientation;
    if (facing(scene, node, direction, up, &orientation))
        dio_node_set_orientation(scene, node, orientation);
}

void dio_node_look_at(dio_scene *scene, dio_node node, dio_dvec3 point, vec3s up) {
    face(scene, node, dio_offset_from(dio_node_world_place(scene, node), point), up);
}

/* The node's own numbers */

static void note_placed(dio_scene *scene, dio_record *record, dio_node node) {
    record->is_far = dio_is_far(record->position) || (record->extras && dio_is_far(record->extras->pivot));
    dio_graph_mark_moved(scene, node.index);
}

dio_dvec3 dio_node_place(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record ? record->position : DIO_DVEC3_ZERO;
}

void dio_node_set_place(dio_scene *scene, dio_node node, dio_dvec3 place) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record)
        return;
    record->position = dio_dvec3_stored(place);
    note_placed(scene, record, node);
    if (record->extras && record->extras->aimed)
        aim(scene, node);
}

vec3s dio_node_position(const dio_scene *scene, dio_node node) {
    return dio_narrow(dio_node_place(scene, node));
}

void dio_node_set_position(dio_scene *scene, dio_node node, vec3s position) {
    dio_node_set_place(scene, node, dio_widen(position));
}

vec3s dio_node_scale(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record ? record->scale : glms_vec3_one();
}

void dio_node_set_scale(dio_scene *scene, dio_node node, vec3s scale) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record)
        return;
    record->scale = scale;
    dio_graph_mark_moved(scene, node.index);
}

dio_dvec3 dio_node_pivot(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record && record->extras ? record->extras->pivot : DIO_DVEC3_ZERO;
}

void dio_node_set_pivot(dio_scene *scene, dio_node node, dio_dvec3 pivot) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record)
        return;
    dio_graph_extras(record)->pivot = dio_dvec3_stored(pivot);
    note_placed(scene, record, node);
}

vec3s dio_node_rotation(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    if (!record)
        return glms_vec3_zero();
    return record->has_orientation ? dio_rotation_angles(record->orientation) : record->angles;
}

void dio_node_set_rotation(dio_scene *scene, dio_node node, vec3s degrees) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record)
        return;
    dio_node_set_target(scene, node, DIO_NO_NODE);
    record->angles = degrees;
    record->has_orientation = false;
    dio_graph_mark_moved(scene, node.index);
}

versors dio_node_orientation(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    if (!record)
        return glms_quat_identity();
    return record->has_orientation ? record->orientation : dio_rotation_from_angles(record->angles);
}

void dio_node_set_orientation(dio_scene *scene, dio_node node, versors orientation) {
    if (!dio_node_exists(scene, node))
        return;
    dio_node_set_target(scene, node, DIO_NO_NODE);
    orient(scene, node.index, glms_quat_normalize(orientation));
}

/* In the world */

dio_transform dio_node_transform(dio_scene *scene, dio_node node) {
    aim(scene, node);
    return dio_graph_world(scene, dio_node_exists(scene, node) ? node.index : 0);
}

dio_transform dio_node_local_transform(dio_scene *scene, dio_node node) {
    dio_transform none = DIO_NO_TRANSFORM;
    aim(scene, node);
    return dio_node_exists(scene, node) ? dio_graph_descend(scene, node.index, &none) : none;
}

dio_dvec3 dio_node_world_place(dio_scene *scene, dio_node node) {
    return dio_transform_point(parent_world(scene, node), dio_node_place(scene, node));
}

mat4s dio_node_world(dio_scene *scene, dio_node node) {
    dio_transform world = dio_node_transform(scene, node);
    return dio_transform_matrix(&world, scene->origin);
}

vec3s dio_node_world_position(dio_scene *scene, dio_node node) {
    return dio_offset_from(scene->origin, dio_node_world_place(scene, node));
}

versors dio_node_world_orientation(dio_scene *scene, dio_node node) {
    aim(scene, node);
    versors own = dio_node_orientation(scene, node);
    if (!dio_node_parent(scene, node).index)
        return own;
    return dio_rotation_of(glms_mat4_mul(parent_world(scene, node).matrix, glms_quat_mat4(own)));
}

void dio_node_set_world_place(dio_scene *scene, dio_node node, dio_dvec3 place) {
    dio_transform parent = parent_world(scene, node);
    if (dio_transform_undo(&parent, place, &place))
        dio_node_set_place(scene, node, place);
}

void dio_node_set_world_position(dio_scene *scene, dio_node node, vec3s position) {
    dio_node_set_world_place(scene, node, dio_offset_by(scene->origin, position));
}

void dio_node_set_world_orientation(dio_scene *scene, dio_node node, versors orientation) {
    if (dio_node_parent(scene, node).index)
        face(scene, node, glms_quat_rotatev(orientation, DIO_FORWARD),
             glms_quat_rotatev(orientation, DIO_UP));
    else
        dio_node_set_orientation(scene, node, orientation);
}
