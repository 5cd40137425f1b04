/* packet.h: the scene flattened into instances, one for each mesh of each object, to draw or to hit. */
#pragma once
#include "base/pool.h"
#include "scene/scene.h"

/* What the instance in the same slot stands for. */
typedef struct dio_instance_owner {
    dio_node node;
    dio_mesh *mesh;      /* NULL in an unused slot */
    mat4s *last_still;   /* if it has moved: where it last stood still, or NULL */
    vec3s residue;       /* what rounding took from the place in its matrix */
    bool visible, solid; /* taking its ancestors into account */
} dio_instance_owner;

/* Of each instance, only `world`, `box`, `pose`, `stamp` and `still` are up to date. Every slot in use
 * is either an item of the hierarchy whose instance is `still`, or is listed in `loose`. */
typedef struct dio_layout {
    const dio_instance *instances;
    const dio_instance_owner *owners;
    size_t count;
    const dio_bvh *hierarchy;
    const uint32_t *loose;
    size_t loose_count;
} dio_layout;

/* Lasts until the scene next changes, and costs nothing if it has not. */
dio_layout dio_scene_layout(dio_scene *scene);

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
