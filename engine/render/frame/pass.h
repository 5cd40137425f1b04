/* pass.h: one view being drawn, the picture or a shadow map, and what its stages hand one another.
 *
 *   filter  lists the instances in the frustum                        (filter.c)
 *   place   gives each its matrices, pose and baked light              (place.c)
 *   bin     finds the rectangle of every cluster that might be seen    (kernels/geometry/bin.c)
 *   tiles   each worker draws whole tiles, start to finish             (kernels/tile.c)
 *
 * The arrays are kept from pass to pass, so a steady frame allocates nothing. */
#pragma once
#include "render/frame/albedos.h"
#include "render/frame/lights.h"
#include "render/frame/mirrors.h"
#include "render/frame/sort.h"
#include "render/frame/stars.h"
#include "render/post/pyramid.h"
#include "render/renderer.h"

enum { DIO_TILE_SIZE = 128, DIO_RUN_GROUPS = 32 };

/* An instance as one view sees it. */
typedef struct dio_placement {
    float to_view[3][4];
    float normal_to_view[3][4]; /* keeps their length unless it bends_normals */
    /* The eye in the mesh's space, as (x, y, z, 1); a parallel view's is a direction, with 0. */
    float eye[4];
    const dio_instance *instance;
    const dio_surface *surfaces; /* these two are the instance's, kept here to save a trip to it */
    const dio_probe *probe;
    const dio_clusters *clusters;        /* as posed */
    const uint16_t *potentially_visible; /* of a map, in a picture; see dio_potentially_visible */
    const int32_t *baked;                /* see DIO_BAKED_PER_CLUSTER; or NULL */
    uint32_t first_order;                /* its polygons' places in the drawing order count from here */
    bool mirrored, flattened, bends_normals;
} dio_placement;

/* Fixed lights' sum at each triangle's three corners, on its two sides, a row to each. */
enum { DIO_BAKED_PER_CLUSTER = 2 * 3 * DIO_CLUSTER_TRIANGLES };

/* A cluster that might be seen. */
typedef struct dio_bin {
    const dio_cluster *cluster;
    uint32_t placement, group, surface;
    float nearest;     /* no pixel of it has a greater depth */
    uint16_t distance; /* of its middle, coarsely: tiles draw in this order */
    uint8_t member;    /* of the group */
    int8_t facing;     /* draw only triangles whose area on the screen has this sign; 0 for all */
    uint8_t wireframe; /* a dio_wireframe */
    bool may_clip, blends, refracts, has_holes;
    uint8_t glass_rank;    /* if it refracts; see glass.h */
    bool thickens;         /* see kernels/shadow/edge_on.h */
    bool is_of_large_mesh; /* which will not be in the cache */
} dio_bin;

/* Consecutive cluster groups, which one worker bins. Only an instance too large for one run is split. */
typedef struct dio_run {
    uint32_t placement, group; /* the first */
    uint32_t last_placement, group_count;
    uint32_t first_bin, bin_count;
    dio_rect rect;          /* around all its bins */
    int64_t blended_pixels; /* in the rectangles of those that blend */
    bool refracts;          /* some bin does; see glass.h */
} dio_run;

enum { DIO_GLASS_RANKS = 4 };

/* What a picture under physical lighting needs besides. */
typedef struct dio_physical_pass {
    const dio_albedos *albedos;
    float exposure; /* as a factor */
    bool has_shadows;
    bool smooths_bright_edges; /* at the cost of some of their energy */
    /* Or NULL to develop the picture. Tiles outside the rectangle, which it fills, are not drawn. */
    float *light;
    dio_rect light_rect;
    /* What each rank of refracting glass shows. While one is NULL, that rank is left out. */
    const dio_pyramid *behind[DIO_GLASS_RANKS];
    dio_rect behind_rects[DIO_GLASS_RANKS];
} dio_physical_pass;

typedef struct dio_pass {
    const dio_frame *frame;
    const struct dio_kernels *kernels;
    dio_view view;
    const dio_view *culling_view; /* or NULL */
    const dio_target *target;     /* NULL for a shadow map */
    dio_shadow_map *shadow_map;
    vec3s viewer; /* where the camera is that the map is for */
    bool is_in_mirror, uses_pvs;
    vec3s pvs_eye; /* decides what a level might show */
    int tile_size;
    bool outgrows_cache; /* the picture is better written straight to memory */

    const dio_view_light *lights;
    size_t light_count;
    const dio_stars *stars;
    const dio_mirrors *mirrors;
    dio_physical_pass physical;

    dio_sorter seen; /* keys are instances' orders and values their indices */
    DIO_ARRAY(uint32_t) first_orders;
    DIO_ARRAY(dio_placement) placements;
    DIO_ARRAY(uint32_t) placed_early; /* see place.h */
    DIO_ARRAY(dio_run) runs;
    DIO_ARRAY(dio_bin) bins;
    /* Each bin's rectangle, apart so that a tile can search them a vector at a time: x | y << 16. */
    DIO_ARRAY(int32_t) top_lefts, bottom_rights;
} dio_pass;

static inline bool dio_pass_is_physical(const dio_pass *pass) {
    return pass->target && pass->frame->is_physical;
}

static inline bool dio_holds_viewer(const dio_pass *pass, const dio_instance *instance) {
    return dio_box_holds(instance->box, (dio_box){pass->viewer, pass->viewer});
}

/* Changes whenever what the instance leaves in the pass's shadow map may. */
static inline uint64_t dio_caster_stamp(const dio_pass *pass, const dio_instance *instance) {
    return instance->stamp << 1 | (pass->view.parallel && dio_holds_viewer(pass, instance));
}

/* A worker's tile and scratch memory. */
typedef struct dio_worker dio_worker;

/* The vector code, once for each instruction set. */
typedef struct dio_kernels {
    dio_worker *(*create_worker)(void);
    void (*destroy_worker)(dio_worker *worker);
    /* Writes the posed rows and bounds into `posed`, a copy of the instance's clusters. */
    void (*deform)(const dio_instance *instance, dio_clusters *posed);
    void (*bake)(const dio_placement *placement, const dio_view_light *lights, size_t light_count,
                 int32_t *baked);
    void (*bin)(dio_pass *pass, dio_run *run);
    /* Adds to the counts in stats. */
    void (*draw_tile)(dio_worker *worker, const dio_pass *pass, dio_rect tile, dio_frame_stats *stats);
    /* For a soft light's map that has been drawn. Each takes a row of tiles, and the second needs all of the
     * first. */
    void (*find_silhouettes)(const dio_shadow_map *map, int row);
    void (*spread_penumbras)(const dio_shadow_map *map, int row);
    /* Turns a row of light into that row of the target's image. */
    void (*develop_row)(const dio_pass *pass, const float *light, int y);
    /* Fills a row of the larger picture. The smaller one's stride is a dio_row_length. */
    void (*enlarge_row)(dio_image from, dio_image to, int y);
} dio_kernels;

DIO_KERNEL_TABLES(dio_kernels, kernels)
