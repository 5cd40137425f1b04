/* scene.h: the retained scene: a tree of groups, objects, lights and cameras, and what surrounds them.
 *
 * Nodes are reached through handles. A handle to a removed node is harmless: it reads as an empty
 * group, and writes to it are dropped. Changes are only noted when made, and worked through when a
 * result is asked for, so a frame costs time for what moved and not for what exists.
 * Every number given must be finite. Main thread only. */
#pragma once
#include "base/dvec3.h"
#include "base/report.h"
#include "render/frame.h"

enum { DIO_MAX_NODES = 16000000, DIO_MAX_DEPTH = 1000 };
enum { DIO_VIEW_ANGLE = 60 }; /* of a camera that is given none */

typedef struct dio_scene dio_scene;
struct dio_model;
struct dio_player;

typedef struct dio_node {
    uint32_t index, generation;
} dio_node;

/* No node. As a parent, it is the top of the scene. */
#define DIO_NO_NODE ((dio_node){0, 0})

static inline bool dio_node_is_none(dio_node node) {
    return node.index == 0;
}

static inline bool dio_node_equals(dio_node a, dio_node b) {
    return a.index == b.index && a.generation == b.generation;
}

typedef enum { DIO_NODE_GROUP, DIO_NODE_OBJECT, DIO_NODE_LIGHT, DIO_NODE_CAMERA } dio_node_kind;

/* The scene */

dio_scene *dio_scene_create(void);
void dio_scene_destroy(dio_scene *scene);

/* Moves the clock, which starts at 0, on to `time`. A node is still, and costs nothing while out of
 * view, until it is moved at a later time than it was made. */
void dio_scene_advance(dio_scene *scene, double time);
double dio_scene_time(const dio_scene *scene);
/* Whether some animation is playing. */
bool dio_scene_is_animated(const dio_scene *scene);

/* The floating origin. Where a dio_dvec3 says where something is in the world, a float or a matrix says
 * it from here; so do the frame packet, rays and bodies. It is zero until the camera is far from that. */
dio_dvec3 dio_scene_origin(const dio_scene *scene);
/* Brings the origin near the camera in use if it has to, which outdates every place kept in floats. */
void dio_scene_update_origin(dio_scene *scene);

typedef enum { DIO_LIGHTING_CLASSIC, DIO_LIGHTING_PHYSICAL } dio_lighting;

#define DIO_USUAL_AMBIENT 0.2f

typedef struct dio_surroundings {
    vec3s ambient;
    bool ambient_given; /* with this or any light, no light shines from the camera */
    dio_fog fog;
    dio_background background; /* the scene releases the images, so retain any that you put here */
    bool background_given;     /* else an environment shows in its place */
    float render_distance;     /* for cameras with no far distance of their own; 0 for no limit */

    /* These four are changed through settings.h. */
    dio_lighting lighting;
    bool lighting_forced;
    struct dio_environment_map *environment; /* or NULL */
    char *environment_name;

    float environment_strength, environment_degrees;
    dio_film film;
    bool bounces;
} dio_surroundings;

static inline bool dio_has_environment(const dio_surroundings *surroundings) {
    return surroundings->environment && surroundings->lighting == DIO_LIGHTING_PHYSICAL;
}

static inline void dio_show_background(dio_surroundings *surroundings, dio_background_kind kind) {
    surroundings->background.kind = kind;
    surroundings->background_given = true;
}

/* To read or write at any time. */
dio_surroundings *dio_scene_surroundings(dio_scene *scene);

/* The camera in use: the one set, or else the first. A scene without any is given one, at a map's
 * first spawn point or else looking at everything. */
dio_node dio_scene_camera(dio_scene *scene);
/* The same, but DIO_NO_NODE in place of one that the scene supplies. */
dio_node dio_scene_chosen_camera(const dio_scene *scene);
void dio_scene_set_camera(dio_scene *scene, dio_node camera);

/* Named surfaces. Setting one retains its textures and replaces any of that name. */
void dio_scene_set_material(dio_scene *scene, const char *name, const dio_surface *surface);
/* Each is NULL if there is none. */
const dio_surface *dio_scene_material(const dio_scene *scene, const char *name);
const char *dio_scene_nearest_material(const dio_scene *scene, const char *name);

typedef struct dio_census {
    size_t groups, objects, lights, cameras; /* a camera that the scene supplied is not counted */
    size_t triangles;                        /* summed over objects */
} dio_census;

dio_census dio_scene_census(dio_scene *scene);
/* Of every kind, without visiting them. */
size_t dio_scene_node_count(const dio_scene *scene);
/* The first object whose model is a map, or DIO_NO_NODE. */
dio_node dio_scene_first_map(dio_scene *scene);

/* The tree */

/* Each adds a node at the top of the scene, at the origin, or returns DIO_NO_NODE if the scene
 * already holds DIO_MAX_NODES. A light is white; a spot is full to 20 degrees and ends at 30, and
 * a diffuse light has a range of 10. An object retains its model, and a map's
 * gets a child for each of its pieces. */
dio_node dio_scene_add_group(dio_scene *scene);
dio_node dio_scene_add_object(dio_scene *scene, struct dio_model *model);
dio_node dio_scene_add_light(dio_scene *scene, dio_light_kind kind);
dio_node dio_scene_add_camera(dio_scene *scene);

/* Copies a node and all under it, beside the original. The copy has no name, and is a scope for the
 * names under it. Returns DIO_NO_NODE if the scene would grow too large. */
dio_node dio_node_clone(dio_scene *scene, dio_node node);
/* Removes a node and all under it. */
void dio_node_remove(dio_scene *scene, dio_node node);

bool dio_node_exists(const dio_scene *scene, dio_node node);
dio_node_kind dio_node_kind_of(const dio_scene *scene, dio_node node);

/* Children are kept in the order in which they joined. Each returns DIO_NO_NODE when there is none. */
dio_node dio_node_parent(const dio_scene *scene, dio_node node);
dio_node dio_node_first_child(const dio_scene *scene, dio_node parent);
dio_node dio_node_next_sibling(const dio_scene *scene, dio_node node);
/* Walks everything under `top`, parents first. Start with `after` equal to `top`. */
dio_node dio_node_next_under(const dio_scene *scene, dio_node top, dio_node after);

typedef enum { DIO_PARENTED, DIO_PARENT_CYCLE, DIO_PARENT_TOO_DEEP } dio_parenting;

/* The node keeps its numbers, which are now relative to the new parent. */
dio_parenting dio_node_set_parent(dio_scene *scene, dio_node node, dio_node parent);

/* Where the node was written. The file is copied, and the place returned lasts as long as the scene. */
void dio_node_set_source(dio_scene *scene, dio_node node, const char *file, int line);
dio_place dio_node_source(const dio_scene *scene, dio_node node);
/* The line that led to that one: a function's call, or else the placing of the scene that it is in. */
void dio_node_set_caller(dio_scene *scene, dio_node node, dio_place caller);
dio_place dio_node_caller(const dio_scene *scene, dio_node node);

/* Names
 *
 * A name is unique within its scope: the whole scene, or the group made for a placed scene or by
 * cloning. A path steps through scopes, as in "chair3/seat". Re-parenting never changes a path. */

/* Call before naming the node. `scope` is DIO_NO_NODE (the default) or any other node. */
void dio_node_set_scope(dio_scene *scene, dio_node node, dio_node scope);
/* NULL takes the name away. Fails if another node in the scope has it. It must not hold a '/'. */
bool dio_node_set_name(dio_scene *scene, dio_node node, const char *name);
/* NULL if it has none. */
const char *dio_node_name(const dio_scene *scene, dio_node node);
/* The whole path, for the caller to free, or NULL if the node has no name. */
char *dio_node_path(const dio_scene *scene, dio_node node);
/* Looks a path up from `scope`. A step from a node may also be to any of its descendants, or to a part of its
 * model, which unpacks it (parts.h). */
dio_node dio_scene_find(dio_scene *scene, dio_node scope, const char *path);
/* The path that was probably meant, for the caller to free, or NULL. */
char *dio_scene_nearest_path(dio_scene *scene, dio_node scope, const char *path);

/* Placement: move the pivot to the origin, scale, rotate, translate. All are relative to the parent. */

dio_dvec3 dio_node_place(const dio_scene *scene, dio_node node);
void dio_node_set_place(dio_scene *scene, dio_node node, dio_dvec3 place);
/* The same in floats, for what is known to be near its parent. */
vec3s dio_node_position(const dio_scene *scene, dio_node node);
void dio_node_set_position(dio_scene *scene, dio_node node, vec3s position);
vec3s dio_node_scale(const dio_scene *scene, dio_node node);
void dio_node_set_scale(dio_scene *scene, dio_node node, vec3s scale);
dio_dvec3 dio_node_pivot(const dio_scene *scene, dio_node node);
void dio_node_set_pivot(dio_scene *scene, dio_node node, dio_dvec3 pivot);

/* One rotation, seen two ways. Angles (see rotation.h) read back exactly as they were set, 720 too. */
vec3s dio_node_rotation(const dio_scene *scene, dio_node node);
void dio_node_set_rotation(dio_scene *scene, dio_node node, vec3s degrees);
versors dio_node_orientation(const dio_scene *scene, dio_node node);
void dio_node_set_orientation(dio_scene *scene, dio_node node, versors orientation);

/* From the node's own space (its model's, and its children's) to the world. DIO_NO_NODE gives identity. */
dio_transform dio_node_transform(dio_scene *scene, dio_node node);
/* The same into its parent's space, with whatever a bone or a clip adds. */
dio_transform dio_node_local_transform(dio_scene *scene, dio_node node);
dio_dvec3 dio_node_world_place(dio_scene *scene, dio_node node);
/* The same two, from the floating origin. */
mat4s dio_node_world(dio_scene *scene, dio_node node);
vec3s dio_node_world_position(dio_scene *scene, dio_node node);
versors dio_node_world_orientation(dio_scene *scene, dio_node node);
/* These three do nothing under a parent that is scaled flat. */
void dio_node_set_world_place(dio_scene *scene, dio_node node, dio_dvec3 place);
void dio_node_set_world_position(dio_scene *scene, dio_node node, vec3s position);
void dio_node_set_world_orientation(dio_scene *scene, dio_node node, versors orientation);

/* Turns the node's forward, -Z, to a point in the world. Does nothing if the node stands on it. */
void dio_node_look_at(dio_scene *scene, dio_node node, dio_dvec3 point, vec3s up);
/* Keeps the node looking at another, until its rotation is set or the target is DIO_NO_NODE. */
void dio_node_set_target(dio_scene *scene, dio_node node, dio_node target);
dio_node dio_node_target(const dio_scene *scene, dio_node node);

/* From the floating origin, around the node and the visible objects under it. DIO_NO_NODE is the whole scene.
 */
dio_box dio_node_bounds(dio_scene *scene, dio_node node);
/* The same, wherever it is, from an origin that is chosen to be near it. */
dio_box dio_node_exact_bounds(dio_scene *scene, dio_node node, dio_dvec3 *origin);

/* Appearance. Each of these reaches everything under the node too. */

/* The node's own switch. A hidden light gives no light. */
bool dio_node_visible(const dio_scene *scene, dio_node node);
void dio_node_set_visible(dio_scene *scene, dio_node node, bool visible);
/* Whether things collide with it. Hidden objects stay solid. */
bool dio_node_solid(const dio_scene *scene, dio_node node);
void dio_node_set_solid(dio_scene *scene, dio_node node, bool solid);

/* Lays the fields that `over` gives on the node, and takes them from those now under it, so that the
 * last word is always the one seen. Retains the textures. */
void dio_node_set_surface(dio_scene *scene, dio_node node, const dio_surface *over);
/* Takes back the node's own fields, by DIO_GIVEN bits. */
void dio_node_clear_surface(dio_scene *scene, dio_node node, dio_field_set fields);
/* What overrides the model's surfaces here: the node's own fields over its ancestors'. Borrowed. */
dio_surface dio_node_surface(const dio_scene *scene, dio_node node);

/* Objects, lights and cameras. Each pointer is NULL for a node of another kind, and lasts as long as
 * the node. */

/* Edits to the model's meshes are noticed through their revisions. */
struct dio_model *dio_node_model(const dio_scene *scene, dio_node node);
void dio_node_set_model(dio_scene *scene, dio_node node, struct dio_model *model);
/* The object's own animation player, made on first use. Ask again for each change to it. */
struct dio_player *dio_node_player(dio_scene *scene, dio_node node);
/* Its own player or else its model's, posed for now; NULL if the model is still. */
const struct dio_player *dio_node_posed(dio_scene *scene, dio_node object);
/* Gives each node of its model's file a node under it; see parts.h. Does nothing if that has been done, or if
 * the scene has no room. */
void dio_node_unpack(dio_scene *scene, dio_node object);
bool dio_node_is_unpacked(const dio_scene *scene, dio_node node);
/* The object that it is a part of, or DIO_NO_NODE. `joint`, unless NULL, is set to the one it stands for. */
dio_node dio_node_whole(const dio_scene *scene, dio_node node, int *joint);
/* Makes `object` the node's parent, with the node's numbers relative to that bone of its model. */
dio_parenting dio_node_attach(dio_scene *scene, dio_node node, dio_node object, uint32_t bone);

/* To read or write. Its position and direction are ignored: it shines along the node's forward. */
dio_light *dio_node_light(dio_scene *scene, dio_node node);

/* As in dio_camera. */
typedef struct dio_lens {
    float view_angle, ortho_height, far_distance, focus_distance, blur;
    dio_node focus_node; /* while it exists, it sets the focus distance */
    dio_section section;
} dio_lens;

/* To read or write. */
dio_lens *dio_node_lens(dio_scene *scene, dio_node node);
