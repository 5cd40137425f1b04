/* slots.h: a scene's instances, and the hierarchy over those that are still. */
#pragma once
#include "scene/graph.h"
#include "scene/instances/overrides.h"
#include "scene/instances/packet.h"

/* The bookkeeping beside each instance. */
typedef struct dio_slot {
    dio_drawable *drawable;
    dio_probe *probe;  /* in a map */
    uint32_t next;     /* of the same object */
    uint32_t loose_at; /* in `loose`, or DIO_NO_SLOT if it is in the hierarchy */
    bool unprepared;   /* listed in `unprepared` */
} dio_slot;

/* Three arrays in step, and the two ways into them: the hierarchy and the loose list. */
typedef struct dio_slots {
    DIO_ARRAY(dio_instance) instances;
    DIO_ARRAY(dio_instance_owner) owners;
    DIO_ARRAY(dio_slot) states;
    dio_indices vacant;
    dio_indices retired; /* unused, but not free until the hierarchy has forgotten them */
    dio_indices loose, unprepared;
    dio_indices transients;    /* shown for one frame */
    dio_camera culling_camera; /* for the frame packet to point to */
    dio_hierarchy hierarchy;
    struct dio_loose_index *index; /* or NULL */
    size_t loose_still;            /* loose, though still */
    size_t wasted;                 /* visits to those and to retired slots since the hierarchy was built */
} dio_slots;

/* A loose slot, with nothing in it. */
uint32_t dio_slots_take(dio_slots *slots);
void dio_owner_drop_shape(dio_instance_owner *owner);
void dio_slots_give_back(dio_scene *scene, uint32_t slot);
/* Rebuilds the hierarchy, once that saves more than it costs. */
void dio_slots_maybe_rebuild(dio_slots *slots);
void dio_slots_destroy(dio_slots *slots);

/* loose_index.c */
/* Call when an instance has a new box. */
void dio_slots_note_change(dio_slots *slots, uint32_t slot);
/* Accepts NULL. */
void dio_loose_index_destroy(struct dio_loose_index *index);

/* layout.c */
/* Brings the instances up to date, all but their clusters and surfaces. */
void dio_graph_update_instances(dio_scene *scene, dio_pool *pool);
void dio_graph_drop_transients(dio_scene *scene);
