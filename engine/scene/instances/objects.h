/* objects.h: the models that a scene's objects share, and the players that pose them. */
#pragma once
#include "asset/animation/animation.h"
#include "base/pool.h"
#include "scene/graph.h"
#include "scene/instances/table.h"

/* One model, and the objects that show it. */
typedef struct dio_usage {
    dio_link link;
    dio_model *model;
    dio_player *shared_player; /* shared by objects with no player of their own; NULL if the model is still */
    struct dio_split *split;   /* once one of them has been unpacked */
    uint32_t revision;         /* the sum of its meshes', when last measured */
    uint32_t first_user;
    uint32_t listed_at; /* in the list of them all */
    bool is_borrowed;   /* by transient instances, which point into `shared_player` */
} dio_usage;

struct dio_objects *dio_objects_create(void);
/* Once no node is left. */
void dio_objects_destroy(struct dio_objects *objects);

void dio_graph_use_model(dio_scene *scene, uint32_t index, dio_model *model);
void dio_graph_drop_model(dio_scene *scene, uint32_t index);
/* Gives the object a player of its own, which it takes over. */
void dio_graph_adopt_player(dio_scene *scene, uint32_t index, dio_player *player);
/* The object's player or else its model's, posed for now. NULL if it has neither. */
const dio_player *dio_graph_posed(dio_scene *scene, uint32_t index);
/* Keeps a model, freshly measured, until dio_graph_return_models. */
const dio_usage *dio_graph_borrow_model(dio_scene *scene, dio_model *model);
void dio_graph_return_models(dio_scene *scene);
/* Every model in use. */
typedef DIO_ARRAY(dio_usage *) dio_usages;
const dio_usages *dio_graph_usages(const dio_scene *scene);
/* Catches up with edits to meshes, and has parts catch up with their objects. */
void dio_graph_remeasure(dio_scene *scene);
void dio_graph_pose_all(dio_scene *scene, dio_pool *pool);

/* Tells the players that the clock has moved. */
void dio_objects_advance(dio_scene *scene);
