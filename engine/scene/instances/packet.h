/* packet.h: the scene flattened into instances, one for each mesh of each object, to draw or to hit. */
#pragma once
#include "base/pool.h"
#include "scene/scene.h"

/* What a posed instance collides as, once something has come near it. */
typedef struct dio_own_shape {
    struct dio_posed_solid *solid;
} dio_own_shape;

/* What the instance in the same slot stands for. */
typedef struct dio_instance_owner {
    dio_node node;
    dio_mesh *mesh;              /* NULL in an unused slot */
    mat4s *last_still;           /* if it has moved: where it last stood still, or NULL */
    vec3s residue;               /* what rounding took from the place in its matrix */
    struct dio_own_shape *shape; /* if it has a pose of its own, and not its model's; else NULL */
    bool visible, solid;         /* taking its ancestors into account */
} dio_instance_owner;

/* Of each instance, only `world`, `box`, `pose`, `stamp` and `still` are up to date. Every slot in use
 * is either an item of the hierarchy whose instance is `still`, or is listed in `loose`. */
typedef struct dio_layout {
    const dio_instance *instances;
    const dio_instance_owner *owners;
    size_t count;
    const dio_hierarchy *hierarchy;
    const uint32_t *loose;
    size_t loose_count;
} dio_layout;

/* Lasts until the scene next changes, and costs nothing if it has not. */
dio_layout dio_scene_layout(dio_scene *scene);

/* Takes a node out of the hierarchy, as a move would, even at the time at which it was made. */
void dio_node_wake(dio_scene *scene, dio_node node);

/* For bodies, which move between frames: whether some object's clip is moving at a time, and posing them all
 * for one. Pose them for the scene's own time again afterwards. */
bool dio_scene_plays_clips(const dio_scene *scene, double time);
void dio_scene_pose_at(dio_scene *scene, double time);

/* Adds something to the next frame alone. Each retains what it is given; `over` may be NULL.
 * The mesh's matrix leads to the floating origin's space. */
void dio_scene_show_mesh(dio_scene *scene, dio_mesh *mesh, mat4s world, const dio_surface *over);
void dio_scene_show_model(dio_scene *scene, struct dio_model *model, dio_transform world,
                          const dio_surface *over);

/* The packet for `camera`, or if that is NULL for the one in use. `culling_camera` is as in dio_frame.
 * The pool, which may be NULL, makes meshes ready to draw. Call dio_scene_end_frame once the packet is
 * drawn, and change nothing between the two. */
dio_frame dio_scene_begin_frame(dio_scene *scene, const dio_camera *camera, const dio_camera *culling_camera,
                                dio_pool *pool);
void dio_scene_end_frame(dio_scene *scene);
