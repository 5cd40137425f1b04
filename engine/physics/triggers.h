/* triggers.h: volumes that notice bodies entering and leaving, however fast they pass through. */
#pragma once
#include "physics/collision.h"
#include "physics/events.h"

/* A volume in a node's space. */
typedef struct dio_trigger {
    dio_node node;
    dio_box box;
    bool is_round;           /* the sphere through the middles of the box's farthest sides, in its place */
    const dio_solid *volume; /* or NULL; brushes within the box, which `owner` keeps */
    struct dio_model *owner;
    dio_dvec3 origin; /* of the box, in the node's space */
} dio_trigger;

/* Where one body went in a step. */
typedef struct dio_body_path {
    uint64_t serial; /* the same from step to step, and rising along the list */
    dio_node node;
    dio_sweep sweep;
} dio_body_path;

typedef DIO_ARRAY(dio_body_path) dio_body_paths;

typedef DIO_ARRAY(uint64_t) dio_serials;

/* All zero is none. */
typedef struct dio_triggers {
    DIO_ARRAY(struct dio_trigger_state) states;
    DIO_ARRAY(uint32_t) by_node; /* for a node's index, one more than its place among the states */
    DIO_ARRAY(dio_box) boxes;    /* of the states, when the hierarchy was built */
    dio_hierarchy hierarchy;
    DIO_ARRAY(struct dio_trigger_pair) pairs;
    dio_serials spare;
} dio_triggers;

/* Replaces any that the node has. Retains the owner. */
void dio_triggers_set(dio_triggers *triggers, const dio_trigger *trigger);
void dio_triggers_remove(dio_triggers *triggers, dio_node node);
void dio_triggers_free(dio_triggers *triggers);

/* Follows the nodes to where they now are, and drops the triggers of those that have gone. */
void dio_triggers_place(dio_triggers *triggers, dio_scene *scene);
void dio_triggers_step(dio_triggers *triggers, const dio_body_paths *paths, dio_body_events *events);
