/* import_nodes.c: the hierarchy and the tracks that readers build, and the checks on them. */
#include "formats/import/import.h"

bool dio_import_check_count(dio_import *import, size_t count, const char *what) {
    return count <= DIO_MAX_IMPORT_OBJECTS ||
           DIO_IMPORT_REFUSE(import, "it has more %s than the limit of %d", what, DIO_MAX_IMPORT_OBJECTS);
}

bool dio_import_check_finite(dio_import *import, const float *numbers, size_t count, const char *what) {
    bool are_finite = true;
    for (size_t i = 0; i < count; i++)
        are_finite &= isfinite(numbers[i]) != 0;
    return are_finite || DIO_IMPORT_REFUSE(import, "%s is not a finite number", what);
}

dio_import_node *dio_import_add_node(dio_import *import, const char *name) {
    dio_joint joint = {(char *)name, DIO_NONE, {.rotation = glms_quat_identity(), .scale = glms_vec3_one()}};
    DIO_ARENA_PUSH(import->arena, import->nodes, (dio_import_node){joint, .matrix = glms_mat4_identity()});
    return &DIO_LAST(import->nodes);
}

void dio_import_place_node(dio_import_node *node, mat4s matrix) {
    dio_joint_state *rest = &node->joint.rest;
    vec4s position;
    mat4s rotation;
    glms_decompose(matrix, &position, &rotation, &rest->scale);
    bool is_flat = !isnormal(rest->scale.x * rest->scale.y * rest->scale.z);
    rest->position = glms_vec3(position);
    rest->rotation = is_flat ? glms_quat_identity() : glms_quat_normalize(glms_mat4_quat(rotation));
    node->matrix = matrix;
}

static int depth_of(const dio_import *import, size_t node) {
    int depth = 0;
    for (int at = (int)node;
         depth < DIO_MAX_NODE_DEPTH && (at = import->nodes.items[at].joint.parent) != DIO_NONE;)
        depth++;
    return depth;
}

bool dio_import_check_depth(dio_import *import) {
    for (size_t i = 0; i < import->nodes.count; i++)
        if (depth_of(import, i) == DIO_MAX_NODE_DEPTH)
            return dio_refuse(import->load, import->source,
                              "its nodes form a loop, or are nested deeper than the limit of %d",
                              DIO_MAX_NODE_DEPTH);
    return true;
}

uint32_t *dio_import_order_nodes(const dio_import *import) {
    uint32_t starts[DIO_MAX_NODE_DEPTH + 1] = {0},
                                         *order = DIO_ARENA_NEW(import->arena, uint32_t, import->nodes.count);
    for (size_t i = 0; i < import->nodes.count; i++)
        starts[depth_of(import, i) + 1]++;
    for (int depth = 0; depth < DIO_MAX_NODE_DEPTH; depth++)
        starts[depth + 1] += starts[depth];
    for (uint32_t i = 0; i < import->nodes.count; i++)
        order[starts[depth_of(import, i)]++] = i;
    return order;
}

mat4s *dio_import_world_matrices(const dio_import *import) {
    mat4s *world = DIO_ARENA_NEW(import->arena, mat4s, import->nodes.count);
    uint32_t *order = dio_import_order_nodes(import);
    for (size_t i = 0; i < import->nodes.count; i++) {
        const dio_import_node *node = &import->nodes.items[order[i]];
        world[order[i]] = node->joint.parent == DIO_NONE
                              ? node->matrix
                              : glms_mat4_mul(world[node->joint.parent], node->matrix);
    }
    return world;
}

bool dio_import_count_keys(dio_import *import, double numbers) {
    return (import->key_numbers += numbers) <= DIO_MAX_KEY_NUMBERS ||
           dio_refuse(import->load, import->source, "its animations hold more than the limit of %d numbers",
                      DIO_MAX_KEY_NUMBERS);
}

bool dio_import_finish_track(dio_import *import, dio_clip *clip, const dio_track *track) {
    size_t numbers =
        (size_t)track->key_count * dio_track_width(track->kind) * (track->keys == DIO_KEYS_CUBIC ? 3 : 1);
    if (!dio_import_check_finite(import, track->times, track->key_count, "a key's time") ||
        !dio_import_check_finite(import, track->values, numbers, "a key's value"))
        return false;
    for (uint32_t i = 1; i < track->key_count; i++)
        if (track->times[i] < track->times[i - 1])
            return dio_refuse(import->load, import->source,
                              "the keys of animation '%s' are not in order of time", clip->name);
    clip->duration = fmaxf(clip->duration, track->times[track->key_count - 1]);
    return true;
}
