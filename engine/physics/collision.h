/* collision.h: what a ray, a sphere or a box runs into: brushes, patches and any mesh alike.
 *
 * Everything is measured from the scene's floating origin, and polygons stop things from both sides. A sweep
 * tests the whole of its path, so nothing is passed through at any speed. */
#pragma once
#include "asset/mesh/facets.h"
#include "rays/sweep.h"
#include "scene/instances/packet.h"

/* What can be run into. */
typedef struct dio_obstacles {
    dio_layout layout;
    unsigned contents; /* the dio_contents that count */
    /* Or NULL. The layout's scene, for a ray that meets what is drawn: the polygons of visible objects, but
     * for their holes, in place of the solids of solid ones. */
    dio_scene *as_drawn;
    /* Or NULL. Whether to pass through an object. */
    bool (*ignores)(const void *context, dio_node node);
    const void *context;
    /* If there are any, they stand in for the layout's loose instances. Many queries make them worth
     * building. */
    const dio_hierarchy *loose_trees;
    size_t loose_tree_count;
} dio_obstacles;

/* Whether the node is `top`, or hangs from it. */
bool dio_node_is_within(const dio_scene *scene, dio_node node, dio_node top);

/* The scene's solid objects, until it next changes. */
dio_obstacles dio_obstacles_of(dio_scene *scene);
/* The same, for one of what may be many queries among many things that move. */
dio_obstacles dio_indexed_obstacles_of(dio_scene *scene);

typedef struct dio_hit {
    dio_node node;
    float fraction;     /* of the path; 1 if nothing was hit */
    vec3s position;     /* of the centre, where it stopped */
    vec3s residue;      /* what rounding took from that, far from the origin */
    vec3s normal;       /* unit, away from what was hit */
    uint32_t polygon;   /* of the mesh, or DIO_NO_POLYGON for a part of a map's solid */
    uint32_t slot;      /* of the instance, in the layout */
    bool starts_inside; /* it overlapped the node from the start; the fraction is then 0 */
} dio_hit;

/* Whether anything is in the way. The hit is filled in either way. */
bool dio_collide_sweep(const dio_obstacles *obstacles, const dio_sweep *sweep, dio_hit *hit);
/* Only whether, which is quicker. */
bool dio_collide_any(const dio_obstacles *obstacles, const dio_sweep *sweep);
/* A sweep against one solid, placed by a matrix. The hit names no node. */
bool dio_collide_solid(const dio_solid *solid, mat4s world, unsigned contents, const dio_sweep *sweep,
                       dio_hit *hit);
/* The direction is unit, so the hit's fraction is its distance. `range` may be INFINITY. */
bool dio_collide_ray(const dio_obstacles *obstacles, dio_dvec3 from, vec3s direction, float range,
                     dio_hit *hit);

/* How deeply a collider at rest is in something: moving by normal x depth would free it. */
typedef struct dio_overlap {
    dio_node node;
    vec3s normal;
    float depth;
    unsigned contents;
} dio_overlap;

typedef DIO_ARRAY(dio_overlap) dio_overlaps;

/* Replaces the list with an entry for each brush or triangle that the collider is in. */
void dio_collide_overlaps(const dio_obstacles *obstacles, dio_collider collider, dio_dvec3 centre,
                          dio_overlaps *overlaps);

/* What the camera in use shows at a point of a picture, in pixels from its top left. */
bool dio_scene_pick(dio_scene *scene, vec2s point, int width, int height, dio_hit *hit);
