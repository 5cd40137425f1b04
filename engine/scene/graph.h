/* graph.h: the inside of a scene, for the files that implement it.
 *
 * Nodes are records in one array, linked by index. Record 0 is the top of the tree. No world matrix is
 * kept in a node: a query multiplies its way down from the top, and layout.c keeps one for each instance. */
#pragma once
#include "asset/animation/animation.h"
#include "base/names.h"
#include "scene/packet.h"
#include "scene/wardrobe.h"

/* What few nodes need, kept apart so that the many stay small. */
typedef struct dio_extras {
    vec3s pivot;
    const char *name; /* held by the scope's table */
    dio_node scope;
    dio_names names; /* for which this node is the scope */
    dio_node target;
    bool aimed; /* listed in the scene's `aimed` */
    int bone;   /* of the parent, or DIO_NONE */
    dio_player *player;
    bool pose_changed;
} dio_extras;

/* One model, and the objects that show it. */
typedef struct dio_usage {
    dio_link link;
    dio_model *model;
    dio_player *rest;  /* shared by objects with no player of their own; NULL if the model is still */
    uint32_t revision; /* the sum of its meshes', when last measured */
    uint32_t first_user;
    uint32_t listed_at; /* in the scene's `usages` */
    bool on_loan;       /* to transient instances, which point into `rest` */
} dio_usage;

typedef struct dio_record {
    vec3s position, scale;
    union {
        vec3s angles;
        versors orientation;
    };
    uint32_t generation;
    uint32_t parent, first_child, next;
    uint32_t previous; /* a first child's is the last child */
    uint32_t serial;   /* rises with each node made; an object takes one for each part */
    uint32_t file;     /* in the scene's `sources`, from 1 */
    int line;
    uint32_t first_slot;               /* an object's instances, or DIO_NO_SLOT */
    uint32_t next_user, previous_user; /* objects with the same model */
    uint32_t twin;                     /* its copy, while being cloned */
    uint32_t moved_in;                 /* the scene's second, when it last moved */
    uint8_t kind;
    uint8_t rests; /* how often it has come to rest */
    bool in_use, has_orientation, hidden, ghostly;
    bool moved;  /* since the time at which it was made or last came to rest */
    bool dirty;  /* listed in the scene's `dirty`; outlasts removal, as that entry does */
    bool nimble; /* its one loose instance is right in all but its place */
    dio_look *look;
    dio_extras *extras;
    union {
        dio_usage *usage;
        dio_light *light;
        dio_lens *lens;
    };
} dio_record;

#define DIO_NO_SLOT UINT32_MAX

/* The bookkeeping beside each instance. */
typedef struct dio_slot {
    dio_outfit *outfit;
    dio_probe *probe;  /* in a map */
    uint32_t next;     /* of the same object */
    uint32_t loose_at; /* in `loose`, or DIO_NO_SLOT if it is filed in the hierarchy */
    bool undressed;    /* listed in `undressed` */
} dio_slot;

typedef DIO_ARRAY(uint32_t) dio_indices;
typedef DIO_ARRAY(dio_node) dio_nodes;

/* Three arrays in step, and the two ways into them: the hierarchy and the loose list. */
typedef struct dio_slots {
    DIO_ARRAY(dio_instance) instances;
    DIO_ARRAY(dio_occupant) occupants;
    DIO_ARRAY(dio_slot) notes;
    dio_indices vacant;
    dio_indices retired; /* unused, but not free until the hierarchy has forgotten them */
    dio_indices loose, undressed;
    dio_bvh hierarchy;
    size_t unfiled; /* loose, though still */
    size_t wasted;  /* visits to those and to retired slots since the hierarchy was built */
} dio_slots;

struct dio_scene {
    DIO_ARRAY(dio_record) records;
    dio_indices vacant, dirty;
    uint32_t next_serial, first_fresh_serial; /* fresh: made at the present time */
    double time;
    uint32_t second;    /* the whole part of the time */
    dio_nodes restless; /* those that have `moved`, and some that have gone */

    /* These may list nodes that have gone, until the next dio_graph_prune. */
    dio_nodes lights, aimed, animated, maps;
    bool poses_stale;
    uint64_t maps_stamp; /* of the maps' instances, when every probe was last taken */

    dio_table usage_table;
    DIO_ARRAY(dio_usage *) usages, loans;
    dio_wardrobe wardrobe;
    dio_slots slots;
    dio_indices transients;

    DIO_ARRAY(dio_light) frame_lights;

    dio_node camera, supplied_camera;
    bool framing;   /* the supplied camera stands where the scene put it */
    dio_box framed; /* what it looks at; empty until that is settled for good */
    int width, height;

    dio_environment environment;
    dio_names names, material_names, source_names;
    DIO_ARRAY(dio_surface) materials;
    DIO_ARRAY(const char *) sources;
};

/* NULL for DIO_NO_NODE, and for a node that has gone. Adding a node may move every record. */
static inline dio_record *dio_graph_record(const dio_scene *scene, dio_node node) {
    if (node.index == 0 || node.index >= scene->records.count)
        return NULL;
    dio_record *record = &scene->records.items[node.index];
    return record->in_use && record->generation == node.generation ? record : NULL;
}

static inline dio_node dio_graph_handle(const dio_scene *scene, uint32_t index) {
    return (dio_node){index, scene->records.items[index].generation};
}

static inline void dio_graph_list_dirty(dio_scene *scene, uint32_t index) {
    dio_record *record = &scene->records.items[index];
    if (!record->dirty) {
        record->dirty = true;
        DIO_PUSH(scene->dirty, index);
    }
}

/* Notes that the instances at and under a node need working out again. */
static inline void dio_graph_touch(dio_scene *scene, uint32_t index) {
    scene->records.items[index].nimble = false;
    dio_graph_list_dirty(scene, index);
}

/* The same, when the node's own position, rotation, scale or pivot is all that has changed. */
static inline void dio_graph_shift(dio_scene *scene, uint32_t index) {
    dio_record *record = &scene->records.items[index];
    record->moved_in = scene->second;
    if (!record->moved && record->serial < scene->first_fresh_serial) {
        record->moved = true;
        DIO_PUSH(scene->restless, dio_graph_handle(scene, index));
    }
    scene->framing &= index != scene->supplied_camera.index;
    dio_graph_list_dirty(scene, index);
}

/* The same, when it has a new parent or a new shape. */
static inline void dio_graph_move(dio_scene *scene, uint32_t index) {
    dio_graph_touch(scene, index);
    dio_graph_shift(scene, index);
}

/* False for an empty box, and for one that scales upon scales have carried past the largest number. */
static inline bool dio_box_is_finite(dio_box box) {
    vec3s size = glms_vec3_sub(box.max, box.min);
    return isfinite(size.x + size.y + size.z);
}

/* tree.c */
dio_extras *dio_graph_extras(dio_record *record);
/* As dio_node_next_under, with 0 for the end. */
uint32_t dio_graph_next(const dio_scene *scene, uint32_t top, uint32_t after);
bool dio_graph_is_shown(const dio_scene *scene, uint32_t index);
void dio_graph_prune(const dio_scene *scene, dio_nodes *nodes);
/* Frees what the record holds, but leaves it in the tree. */
void dio_graph_empty_record(dio_scene *scene, uint32_t index);

/* naming.c */
void dio_graph_forget_names(dio_scene *scene, uint32_t index);

/* placement.c */
/* The node's world matrix, given its parent's. */
mat4s dio_graph_descend(dio_scene *scene, uint32_t index, const mat4s *parent_world);
mat4s dio_graph_world(dio_scene *scene, uint32_t index);
/* Turns every node that has a target to face it. */
void dio_graph_aim(dio_scene *scene);

/* objects.c */
void dio_graph_use_model(dio_scene *scene, uint32_t index, dio_model *model);
void dio_graph_drop_model(dio_scene *scene, uint32_t index);
/* Gives the object a player of its own, which it takes over. */
void dio_graph_adopt_player(dio_scene *scene, uint32_t index, dio_player *player);
/* The object's player or else its model's, posed for now. NULL if it has neither. */
const dio_player *dio_graph_posed(dio_scene *scene, uint32_t index);
/* Keeps a model, freshly measured, until the loans end. */
const dio_usage *dio_graph_borrow_model(dio_scene *scene, dio_model *model);
void dio_graph_end_loans(dio_scene *scene);
/* Catches up with edits to meshes. */
void dio_graph_remeasure(dio_scene *scene);
void dio_graph_pose_all(dio_scene *scene, dio_pool *pool);

/* rest.c */
/* Before the clock moves on: stills the nodes that have not moved for long enough. */
void dio_graph_rest(dio_scene *scene, double next_time);

/* slots.c */
/* A loose slot, with nothing in it. */
uint32_t dio_slots_take(dio_slots *slots);
void dio_slots_give_back(dio_scene *scene, uint32_t slot);
/* Rebuilds the hierarchy if that has come to pay. */
void dio_slots_file(dio_slots *slots);
void dio_slots_free(dio_slots *slots);

/* layout.c */
/* Brings the instances up to date, all but their clusters and surfaces. */
void dio_graph_settle(dio_scene *scene, dio_pool *pool);
void dio_graph_drop_transients(dio_scene *scene);

/* packet.c */
/* Fills `frame_lights` with those that shine, as they stand in the world. */
void dio_graph_gather_lights(dio_scene *scene);

/* maps.c */
void dio_graph_add_map_pieces(dio_scene *scene, dio_node node);
/* Before the undressed slots are dressed: takes their light from the maps that they stand in. */
void dio_graph_probe_maps(dio_scene *scene);
/* After: animates the maps, and narrows each to what might be seen through this camera. */
void dio_graph_show_maps(dio_scene *scene, const dio_camera *camera);
/* Stands the camera on the first spawn point of the first map, if there is one. */
bool dio_graph_spawn(dio_scene *scene, dio_node camera);

/* cameras.c */
/* Supplies a camera if there is none, and keeps it on everything until the scene has taken shape. */
void dio_graph_compose(dio_scene *scene, bool for_good);
