/* parts.h: the nodes of a model's file, as nodes of the scene.
 *
 * An object is drawn whole until one of its parts is first asked for. It is then unpacked: it draws nothing
 * itself, and has a node under it for each of the file's. It keeps its model and its player, which go on
 * posing the parts. */
#pragma once
#include "asset/split.h"
#include "scene/graph.h"

/* Unpacks it if it has a part of that name. Returns whether it did. */
bool dio_parts_unpack_for(dio_scene *scene, dio_node object, const char *name);
/* Removes the parts. What was hung from one is hung from the object. */
void dio_parts_repack(dio_scene *scene, dio_node object);

static inline bool dio_record_draws(const dio_record *record) {
    return record->kind == DIO_NODE_OBJECT && !record->unpacked;
}

/* Lists a node whose `whole` has been set, if it may have to keep up with that. */
void dio_parts_enlist(dio_scene *scene, dio_node part);
/* Bends skins as their bones have been moved, and has the parts play what their objects do. */
void dio_parts_follow(dio_scene *scene);
/* Whether another node's player moves it: it is an animated part, or hangs from a bone. */
bool dio_part_follows_player(const dio_scene *scene, const dio_record *record);
/* Notes that an object's pose has changed. Parts that no clip moves are left alone. */
void dio_parts_mark_posed(dio_scene *scene, uint32_t object);
/* If a clip has moved the part: the matrix that goes between its parent's and its own. */
bool dio_part_motion(dio_scene *scene, const dio_extras *part, mat4s *motion);

/* One of a model's lights, not yet placed. */
dio_light dio_part_light(const dio_model *model, const dio_model_light *light);
