/* split.h: a model taken apart again into the nodes of its file, which its reader merged.
 *
 * A node stands as its joint does, but is never resized by the model's root: that goes into the meshes and
 * the distances. So a node is in the model's units, and so is whatever hangs from it. */
#pragma once
#include "asset/model.h"

typedef struct dio_split_node {
    dio_model *rigid;   /* in the node's space, or NULL */
    dio_model *skinned; /* in the model's space, or NULL */
    int camera, light;  /* among the model's, or DIO_NONE */
    bool has_children;
    bool is_animated;    /* by some clip; or it rests flattened, and has descendants that may be */
    bool is_in_skeleton; /* a skin is bound to it, or to a node under it */
} dio_split_node;

/* The models share the whole one's joints and clips if they need them, and are posed as it is. */
typedef struct dio_split {
    dio_model *rest; /* what belongs to no node, in the model's space, or NULL */
    size_t count;
    dio_split_node nodes[]; /* one for each joint */
} dio_split;

dio_split *dio_split_create(dio_model *model);
/* Accepts NULL. */
void dio_split_destroy(dio_split *split);

/* How much the model's root enlarges the file. */
float dio_model_unit(const dio_model *model);
/* A state of a joint, as that of its node. */
dio_joint_state dio_node_state(const dio_model *model, int joint, dio_joint_state state);
/* At rest. A scale that flattens the node is given as 1, so that the result has an inverse. */
dio_joint_state dio_node_rest_state(const dio_model *model, int joint);
/* From the node's space at rest into the model's. */
mat4s dio_node_rest_matrix(const dio_model *model, int joint);
