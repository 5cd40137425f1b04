/* clusters.h: a mesh cut into small pieces that the renderer can cull and draw whole.
 *
 * A cluster keeps each component in a row of its own (all the x, then all the y), so that the
 * kernels load vectors straight from it. Rows are padded to a whole number of the widest
 * vectors by repeating their last entry. */
#pragma once
#include "asset/mesh/mesh.h"
#include "asset/mesh/sides.h"
#include "base/pool.h"

enum {
    DIO_CLUSTER_VERTICES = 64,
    DIO_CLUSTER_TRIANGLES = 128,
    DIO_GROUP_CLUSTERS = 16,
    DIO_ROW_PADDING = 16
};

static inline int dio_row_length(int entries) {
    return (entries + DIO_ROW_PADDING - 1) & -DIO_ROW_PADDING;
}

typedef struct dio_cluster {
    /* Rows of dio_row_length(vertex_count). All but positions and sources are NULL when the
     * surface has no use for them. */
    float *positions;    /* x, y, z */
    float *normals;      /* x, y, z: unit, for lighting the triangles' counter-clockwise side */
    float *tangents;     /* x, y, z, w, as the mesh's */
    float *uvs;          /* u, v */
    float *lightmap_uvs; /* u, v */
    float *spans;        /* for `tile`: |x|, |y|, |z| of the distance that one unit of u covers, then of v */
    dio_pixel *colours;  /* NULL too if these polygons have no corner colours */
    uint32_t *sources;   /* the mesh position that each vertex came from */

    /* Rows of dio_row_length(triangle_count). Triangles wind as their polygons do. */
    uint8_t *corners;        /* first, second, third; a line or a point repeats its last */
    uint32_t *polygons;      /* the mesh polygon that each was cut from */
    dio_pixel *face_colours; /* that polygon's colour */
    float *face_normals;     /* x, y, z of its unit normal, counter-clockwise side; NULL unless lit flat */
    uint8_t *edges;          /* bit k: the edge from corner k to the next is one of the polygon's own */
    /* Under physical lighting: the first triangle of the smooth stretch that each is part of. */
    uint8_t *islands;

    float longest_edge;
    uint8_t vertex_count, triangle_count;
    uint8_t corners_used; /* 3 for triangles, 2 for lines, 1 for points */
} dio_cluster;

/* Neighbouring clusters, with their bounds side by side so that all are culled at once.
 * The rows are zero past `count`. */
typedef struct dio_cluster_group {
    float centres[3][DIO_GROUP_CLUSTERS], reaches[3][DIO_GROUP_CLUSTERS]; /* boxes; reach is half the size */
    /* Every counter-clockwise normal of a cluster is within an angle of its unit axis; this is the
     * sine of that angle, or 2 if it is 90 degrees or more. */
    float cone_axes[3][DIO_GROUP_CLUSTERS], cone_sines[DIO_GROUP_CLUSTERS];
    dio_box box;
    dio_box shell_box; /* around the whole of every closed shell that these clusters belong to */
    uint32_t first, count;
    uint32_t surface; /* one of the mesh's, shared by all */
    dio_sides sides;
    float thickness; /* of closed glass, and negative if its outside is the clockwise side; otherwise 0 */
} dio_cluster_group;

typedef struct dio_clusters {
    const dio_mesh *mesh;
    DIO_ARRAY(dio_cluster) clusters;
    DIO_ARRAY(dio_cluster_group) groups;
    dio_box box;
    float longest_edge;
    float usual_reach; /* of a cluster: the geometric mean, to a power of two */
    struct dio_clusters *next;
} dio_clusters;

/* The mesh made ready to draw with `over` (which may be NULL) laid on its surfaces. It is built
 * on first use, the same whatever the pool, and shared by all overrides with the same needs.
 * The mesh owns it; ask again once the mesh's revision has moved on. */
const dio_clusters *dio_mesh_clusters(dio_mesh *mesh, const dio_surface *over, dio_pool *pool);
