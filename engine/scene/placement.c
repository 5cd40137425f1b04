/* Where nodes are: their own numbers, and the matrices that lead from those to the world. */
#include "scene/objects.h"
#include "scene/rotation.h"

#include <string.h>

static mat4s local_matrix(const dio_record *record) {
    mat4s matrix =
        record->has_orientation ? glms_quat_mat4(record->orientation) : dio_rotation_matrix(record->angles);
    glm_scale(matrix.raw, (float *)record->scale.raw);
    /* Stored whole: it is about to be loaded whole, which stalls after four small stores. */
    float __attribute__((vector_size(sizeof(vec4s))))
    place = {record->position.x, record->position.y, record->position.z, 1};
    memcpy(&matrix.col[3], &place, sizeof place);
    if (record->extras)
        glm_translate(matrix.raw, glms_vec3_negate(record->extras->pivot).raw);
    return matrix;
}

static mat4s through_bone(dio_scene *scene, const dio_record *record, mat4s parent_world) {
    if (!record->extras || record->extras->bone == DIO_NONE)
        return parent_world;
    return glms_mat4_mul(parent_world,
                         dio_player_joint(dio_graph_posed(scene, record->parent), record->extras->bone));
}

mat4s dio_graph_descend(dio_scene *scene, uint32_t index, const mat4s *parent_world) {
    const dio_record *record = &scene->records.items[index];
    mat4s local = local_matrix(record);
    return record->parent ? glms_mat4_mul(through_bone(scene, record, *parent_world), local) : local;
}

mat4s dio_graph_world(dio_scene *scene, uint32_t index) {
    if (index == 0)
        return glms_mat4_identity();
    mat4s parent_world = dio_graph_world(scene, scene->records.items[index].parent);
    return dio_graph_descend(scene, index, &parent_world);
}

/* From the space that its position is given in to the world. */
static mat4s parent_world(dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record ? through_bone(scene, record, dio_graph_world(scene, record->parent))
                  : glms_mat4_identity();
}

/* The inverse of the parent's rotation and scale, unless there is none. */
static bool into_parent(dio_scene *scene, dio_node node, mat3s *inverse) {
    *inverse = glms_mat3_inv(glms_mat4_pick3(parent_world(scene, node)));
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
    vec3s way = glms_vec3_sub(dio_node_world_position(scene, target), dio_node_world_position(scene, node));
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

void dio_node_look_at(dio_scene *scene, dio_node node, vec3s point, vec3s up) {
    face(scene, node, glms_vec3_sub(point, dio_node_world_position(scene, node)), up);
}

/* The node's own numbers */

vec3s dio_node_position(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record ? record->position : glms_vec3_zero();
}

void dio_node_set_position(dio_scene *scene, dio_node node, vec3s position) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record)
        return;
    record->position = position;
    dio_graph_mark_moved(scene, node.index);
    if (record->extras && record->extras->aimed)
        aim(scene, node);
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

vec3s dio_node_pivot(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record && record->extras ? record->extras->pivot : glms_vec3_zero();
}

void dio_node_set_pivot(dio_scene *scene, dio_node node, vec3s pivot) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record)
        return;
    dio_graph_extras(record)->pivot = pivot;
    dio_graph_mark_moved(scene, node.index);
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

mat4s dio_node_world(dio_scene *scene, dio_node node) {
    aim(scene, node);
    return dio_graph_world(scene, dio_node_exists(scene, node) ? node.index : 0);
}

vec3s dio_node_world_position(dio_scene *scene, dio_node node) {
    return glms_mat4_mulv3(parent_world(scene, node), dio_node_position(scene, node), 1);
}

versors dio_node_world_orientation(dio_scene *scene, dio_node node) {
    aim(scene, node);
    versors own = dio_node_orientation(scene, node);
    if (!dio_node_parent(scene, node).index)
        return own;
    return dio_rotation_of(glms_mat4_mul(parent_world(scene, node), glms_quat_mat4(own)));
}

void dio_node_set_world_position(dio_scene *scene, dio_node node, vec3s position) {
    mat3s inverse;
    vec3s origin = glms_vec3(parent_world(scene, node).col[3]);
    if (into_parent(scene, node, &inverse))
        dio_node_set_position(scene, node, glms_mat3_mulv(inverse, glms_vec3_sub(position, origin)));
}

void dio_node_set_world_orientation(dio_scene *scene, dio_node node, versors orientation) {
    if (dio_node_parent(scene, node).index)
        face(scene, node, glms_quat_rotatev(orientation, DIO_FORWARD),
             glms_quat_rotatev(orientation, DIO_UP));
    else
        dio_node_set_orientation(scene, node, orientation);
}

static void add_bounds(dio_scene *scene, uint32_t index, const mat4s *world, dio_box *bounds) {
    const dio_record *record = &scene->records.items[index];
    if (record->kind == DIO_NODE_OBJECT) {
        bool has_player = record->extras && record->extras->player;
        dio_box own = has_player ? dio_player_tight_bounds(dio_graph_posed(scene, index))
                                 : record->usage->model->bounds;
        dio_box box = dio_box_transform(own, *world);
        if (dio_box_is_finite(box))
            *bounds = dio_box_join(*bounds, box);
    }
    for (uint32_t child = record->first_child; child; child = scene->records.items[child].next) {
        if (scene->records.items[child].hidden)
            continue;
        mat4s child_world = dio_graph_descend(scene, child, world);
        add_bounds(scene, child, &child_world, bounds);
    }
}

dio_box dio_node_bounds(dio_scene *scene, dio_node node) {
    dio_box bounds = DIO_EMPTY_BOX;
    if (node.index && !dio_node_exists(scene, node))
        return bounds;
    dio_graph_remeasure(scene);
    mat4s world = dio_node_world(scene, node);
    add_bounds(scene, node.index, &world, &bounds);
    return bounds;
}
