/* cluster.h: the cluster that a tile is drawing, and its triangles that survived culling. */
#pragma once
#include "render/kernels/geometry/batch.h"
#include "render/kernels/geometry/clip.h"
#include "render/kernels/tile.h"

enum { BATCHES = DIO_CLUSTER_TRIANGLES / BATCH };

typedef struct drawn_cluster {
    const dio_bin *bin;
    const dio_placement *placement;
    const dio_cluster_group *group;
    const dio_cluster *cluster;
    const dio_surface *surface;

    batch *batches; /* spots number the triangles through these */
    int triangle_count;
    int small_columns, small_rows; /* of the largest box of a small triangle */
    bool draws_edges;              /* as lines, and not the faces */
    bool holds_pieces;             /* from the clipper, and not whole triangles */
} drawn_cluster;

/* Finds each triangle's bounds, and whether it is large or small. */
void measure_batches(const tile *t, drawn_cluster *d, bool allows_small) KERNEL(measure_batches);
/* Gives depth planes and places in the drawing order to the batches whose bits are set. */
void set_up(const tile *t, const drawn_cluster *d, unsigned numbers) KERNEL(set_up);

/* Pixels from the picture's centre past which a vertex is too far off to be the origin of planes. */
INLINE float remote_distance(const dio_view *view) {
    return (float)DIO_MAX(view->width, view->height) / 2 + 1024;
}

/* How far points in view space are on the kept side of the view's clip plane. */
INLINE vfloat clip_height(const dio_view *view, vtriple at) {
    const double *clip = view->clip_plane;
    return at.x * (float)clip[0] + at.y * (float)clip[1] + at.z * (float)clip[2] + (float)clip[3];
}

/* How much a placement stretches one of its mesh's axes. */
INLINE float scale_along(const dio_placement *placement, int axis) {
    const float(*m)[4] = placement->to_view;
    return sqrtf(m[0][axis] * m[0][axis] + m[1][axis] * m[1][axis] + m[2][axis] * m[2][axis]);
}

INLINE float largest_scale(const dio_placement *placement) {
    float x = scale_along(placement, 0), y = scale_along(placement, 1), z = scale_along(placement, 2);
    return DIO_MAX(DIO_MAX(x, y), z);
}

INLINE const dio_surface *surface_of(const dio_placement *placement, const dio_cluster_group *group) {
    return &placement->surfaces[group->surface];
}

/* Whether it is drawn a little nearer than it is, to lie on top of something. */
INLINE bool is_lifted(const dio_surface *surface, const dio_cluster *cluster) {
    return surface->wireframe || cluster->corners_used < 3 || dio_surface_is_decal(surface);
}
