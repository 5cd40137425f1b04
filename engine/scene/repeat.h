/* repeat.h: rows and rings of copies of a node. */
#pragma once
#include "scene/scene.h"

/* Copy i, from 0, is turned by i x turn about its parent's origin, and then moved by i x step. */
typedef struct dio_repetition {
    uint32_t count;
    dio_dvec3 step;
    vec3s turn; /* degrees */
} dio_repetition;

/* Puts a new group in the node's place, to hold it and its copies. DIO_NO_NODE if there is no room for that.
 */
dio_node dio_node_enclose(dio_scene *scene, dio_node node);
/* Repeats all the group's children. Fails, having changed nothing, if the scene would grow too large. */
bool dio_node_repeat_children(dio_scene *scene, dio_node group, dio_repetition how);
