/* glb_scene.h: a scene's nodes on their way into a glTF document. Shared by write_glb.c and glb_nodes.c. */
#pragma once
#include "formats/gltf/glb_writer.h"

/* Values over time, with a key only where they change, or are about to. */
typedef struct dio_glb_recording {
    DIO_ARRAY(float) times, values;
    float held_until;
} dio_glb_recording;

/* One of the document's nodes. */
typedef struct dio_glb_entry {
    json_t *json;
    dio_node node; /* none if it only holds a further mesh of another */
    int parent;
    dio_dvec3 place; /* at first, in full */
    dio_glb_recording tracks[DIO_TRACK_WEIGHT];
    int *joints; /* of an unpacked object: each one's entry */
    uint64_t look;
    bool has_contents;
} dio_glb_entry;

/* Parts that can be one glTF mesh, and the entry that shows it. */
typedef struct dio_glb_mesh_user {
    int entry, whole; /* the second has the joints */
    dio_node object;
    const dio_model *model;
    const dio_part *part; /* the first of them */
    dio_glb_recording weights;
} dio_glb_mesh_user;

typedef struct dio_glb_scene {
    dio_glb glb;
    dio_scene *scene;
    DIO_ARRAY(dio_glb_entry) entries;
    DIO_ARRAY(int) entry_numbers; /* by a node's index */
    DIO_ARRAY(dio_glb_mesh_user) deformed;
    dio_glb_entry view; /* follows the camera in use */
    dio_node first_camera;
    bool cuts, looks_change;
    uint32_t frame;
    float time, last_time;
} dio_glb_scene;

/* DIO_NONE if the node has not been met. */
int dio_glb_entry_of(const dio_glb_scene *w, dio_node node);
/* May move every entry. `parent` may be DIO_NONE. */
int dio_glb_add_entry(dio_glb_scene *w, dio_node node, int parent);

void dio_glb_put_camera(dio_glb_scene *w, json_t *node, const dio_lens *lens);
void dio_glb_put_light(dio_glb_scene *w, json_t *node, const dio_light *light);
/* Lists those that deform. They get their skins once every bone has an entry. */
void dio_glb_put_meshes(dio_glb_scene *w, int number, dio_node object);
void dio_glb_put_skin(dio_glb_scene *w, const dio_glb_mesh_user *user);
