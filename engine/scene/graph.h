/* graph.h: a scene's nodes, for the files that implement it.
 *
 * Nodes are records in one array, linked by index. Record 0 is the top of the tree. No world matrix is
 * kept in a node: a query multiplies its way down from the top, and layout.c keeps one for each instance. */
#pragma once
#include "base/array.h"
#include "base/names.h"
#include "scene/scene.h"

/* What few nodes need, kept apart so that the many stay small. */
typedef struct dio_extras {
    dio_dvec3 pivot;
    const char *name; /* held by the scope's table */
    dio_node scope;
    uint32_t next_namesake, previous_namesake; /* nodes of the same name, in other scopes */
    dio_names names;                           /* for which this node is the scope */
    dio_node target;
    bool aimed;     /* listed in the scene's `aimed` */
    int bone;       /* of the parent, or DIO_NONE */
    dio_node whole; /* the object that it is a part of */
    int joint;      /* of that object's model, which it stands for; or DIO_NONE */
    struct dio_player *player;
    bool pose_changed;
} dio_extras;

typedef struct dio_record {
    dio_dvec3 position;
    vec3s scale;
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
    uint32_t copy;                     /* its copy, while it is being cloned */
    uint32_t moved_in;                 /* the second in which it last moved */
    uint8_t kind;
    uint8_t sleeps; /* how many times it has gone to sleep */
    bool in_use, has_orientation, hidden, not_solid;
    bool moved;          /* since it was made, or last went to sleep */
    bool dirty;          /* listed in the scene's `dirty`, which may still be so after it is removed */
    bool matrix_only;    /* it has one loose instance, which needs nothing but a new matrix and box */
    bool is_far;         /* its position or its pivot needs doubles */
    bool auto_placed;    /* a camera that the scene placed, and that nothing has moved since */
    bool unpacked;       /* an object whose parts are drawn in its place */
    bool needs_physical; /* a model's light, whose brightness means nothing in classic lighting */
    bool is_scripted;    /* a script gave it its model, and pays for what drawing it takes */
    struct dio_override *override;
    dio_extras *extras;
    union {
        struct dio_usage *usage;
        dio_light *light;
        dio_lens *lens;
    };
} dio_record;

#define DIO_NO_SLOT UINT32_MAX

typedef DIO_ARRAY(uint32_t) dio_indices;
typedef DIO_ARRAY(dio_node) dio_nodes;

struct dio_scene {
    DIO_ARRAY(dio_record) records;
    dio_indices vacant, dirty;
    uint32_t next_serial;
    uint32_t first_fresh_serial; /* of the nodes that were made at the present time */
    double time;
    dio_dvec3 origin;
    uint32_t second;       /* the whole part of the time */
    dio_nodes awake;       /* those that have `moved`, and some that have gone */
    dio_nodes aimed;       /* those that have a target, and some that have gone */
    dio_nodes posed_parts; /* those of models that are not still, and some that have gone */
    dio_names names;       /* of the top scope */
    dio_names namesakes;   /* for each name, one of the nodes that have it */
    dio_surroundings environment;
    struct dio_budget *budget; /* the scripts' */

    /* Each of these is defined by the file of its name. */
    struct dio_slots *slots;
    struct dio_overrides *overrides;
    struct dio_objects *objects;
    struct dio_lights *lights;
    struct dio_cameras *cameras;
    struct dio_maps *maps;
    struct dio_sources *sources;
    struct dio_named_materials *materials; /* scene.c */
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
static inline void dio_graph_mark_changed(dio_scene *scene, uint32_t index) {
    scene->records.items[index].matrix_only = false;
    dio_graph_list_dirty(scene, index);
}

/* The same, when the node's own position, rotation, scale or pivot is all that has changed. */
static inline void dio_graph_mark_moved(dio_scene *scene, uint32_t index) {
    dio_record *record = &scene->records.items[index];
    record->moved_in = scene->second;
    if (!record->moved && record->serial < scene->first_fresh_serial) {
        record->moved = true;
        DIO_PUSH(scene->awake, dio_graph_handle(scene, index));
    }
    record->auto_placed = false;
    dio_graph_list_dirty(scene, index);
}

/* The same, when it has a new parent or a new shape. */
static inline void dio_graph_mark_reshaped(dio_scene *scene, uint32_t index) {
    dio_graph_mark_changed(scene, index);
    dio_graph_mark_moved(scene, index);
}

/* False for an empty box, and for one that scales upon scales have carried past the largest number. */
static inline bool dio_box_is_finite(dio_box box) {
    vec3s size = glms_vec3_sub(box.max, box.min);
    return isfinite(size.x + size.y + size.z);
}

/* tree.c */
/* A bare node, or DIO_NO_NODE if the scene is full. */
dio_node dio_graph_add(dio_scene *scene, dio_node_kind kind, uint32_t parent);
dio_extras *dio_graph_extras(dio_record *record);
/* As dio_node_next_under, with 0 for the end. */
uint32_t dio_graph_next(const dio_scene *scene, uint32_t top, uint32_t after);
bool dio_graph_is_shown(const dio_scene *scene, uint32_t index);
void dio_graph_prune(const dio_scene *scene, dio_nodes *nodes);
/* Frees what the record holds, but leaves it in the tree. */
void dio_graph_empty_record(dio_scene *scene, uint32_t index);

/* sources.c */
struct dio_sources *dio_sources_create(void);
void dio_sources_destroy(struct dio_sources *sources);

/* origin.c */
/* Moves the origin to near this place, if that is too far from it. Returns whether it did. */
bool dio_graph_keep_origin_near(dio_scene *scene, dio_dvec3 place);

/* naming.c */
void dio_graph_forget_names(dio_scene *scene, uint32_t index);

/* placement.c */
/* The node's own numbers; without the position and the pivot, if those are far. */
mat4s dio_graph_local(const dio_record *record);
/* From the node's own space to the world, given the same for its parent. */
dio_transform dio_graph_descend(dio_scene *scene, uint32_t index, const dio_transform *parent);
dio_transform dio_graph_world(dio_scene *scene, uint32_t index);
/* Turns every node that has a target to face it. */
void dio_graph_aim(dio_scene *scene);

/* sleep.c */
/* Before the clock moves on: puts to sleep the nodes that have not moved for long enough. */
void dio_graph_sleep(dio_scene *scene, double next_time);

/* Lays a surface, or NULL for none, under the overrides of every node. */
void dio_graph_set_top_override(dio_scene *scene, const dio_surface *surface);
