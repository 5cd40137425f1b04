/* corners.h: reading what a cluster holds at the corners of a vector of its triangles. */
#pragma once
#include "render/kernels/geometry/world_tiling.h"

/* One corner of each of a vector of triangles. */
typedef struct corners {
    const dio_cluster *cluster;
    vint vertex, triangle;
    size_t vertex_row, triangle_row;
} corners;

INLINE corners corners_of(const dio_cluster *cluster, vint vertex, vint triangle) {
    return (corners){cluster, vertex, triangle, dio_row_length(cluster->vertex_count),
                     dio_row_length(cluster->triangle_count)};
}

INLINE vint of_face(const corners *c, const void *row) {
    return fetch128_int(row, c->cluster->triangle_count, c->triangle);
}

INLINE vtriple position_in_mesh(const corners *c) {
    return fetch3(c->cluster->positions, c->vertex_row, c->vertex);
}

INLINE vtriple normal_in_mesh(const corners *c) {
    if (c->cluster->normals)
        return fetch3(c->cluster->normals, c->vertex_row, c->vertex);
    const float *rows = c->cluster->face_normals;
    return (vtriple){(vfloat)of_face(c, rows), (vfloat)of_face(c, rows + c->triangle_row),
                     (vfloat)of_face(c, rows + 2 * c->triangle_row)};
}

/* `clockwise` is -1 where that side of the triangle is the one being lit, and 0 elsewhere. */
INLINE vtriple normal_in_view(vtriple in_mesh, const dio_placement *placement, vint clockwise) {
    vtriple normal = transform_direction(placement->normal_to_view, in_mesh);
    vfloat scale = placement->bends_normals ? inverse_root(dot3(normal, normal)) : splat(1);
    return scale3(normal, (vfloat)((vint)scale ^ (clockwise & INT32_MIN)));
}

/* With `tile`, a coordinate is stretched as much as the instance stretches the surface along it. */
INLINE vfloat texture_coordinate(const dio_pass *pass, const dio_placement *placement,
                                 const dio_surface *surface, const corners *c, int axis) {
    if (surface->tile_space == DIO_TILE_WORLD && surface->tile > 0)
        return world_coordinate(pass, placement, c->cluster, c->triangle, position_in_mesh(c), surface->tile,
                                axis) +
               surface->scroll.raw[axis];
    vfloat value = fetch64(c->cluster->uvs + axis * c->vertex_row, c->vertex);
    if (surface->tile > 0 && c->cluster->spans) {
        const float(*m)[4] = placement->to_view;
        float squared_scales[3];
        for (int i = 0; i < 3; i++)
            squared_scales[i] = m[0][i] * m[0][i] + m[1][i] * m[1][i] + m[2][i] * m[2][i];
        vtriple span = fetch3(c->cluster->spans + 3 * c->vertex_row * axis, c->vertex_row, c->vertex);
        value *= root(dot3(multiply3(span, span), splat3(squared_scales))) / surface->tile;
    }
    return value + surface->scroll.raw[axis];
}

/* On a vast floor the image has repeated thousands of times by where the camera stands. Counting
 * from the nearest corner's repeat keeps the precision for the texels that can be seen. */
INLINE vtriple from_nearest_repeat(vtriple coordinate, vtriple q) {
    vfloat nearest =
        pick(less(max(q.x, q.y), q.z), coordinate.z, pick(less(q.x, q.y), coordinate.y, coordinate.x));
    return subtract3(coordinate, same3(to_float(round_int(nearest))));
}
