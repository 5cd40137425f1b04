/* world_tiling.h: `tile size world`, which lays an image by where a surface is in the world.
 *
 * It lies upright on a flat face, and along X and Z on a level one. A curved surface takes it from the
 * nearest axis, so that it runs on from one triangle to the next. */
#pragma once
#include "render/kernels/tile.h"

/* A triangle's three vertices. */
INLINE void vertices_of(const dio_cluster *cluster, vint triangle, vint vertices[3]) {
    int32_t numbers[LANES], found[LANES];
    store_int(numbers, min_int(triangle, splat_int(cluster->triangle_count - 1)));
    for (int k = 0; k < 3; k++) {
        for (int lane = 0; lane < LANES; lane++)
            found[lane] = cluster->corners[k * dio_row_length(cluster->triangle_count) + numbers[lane]];
        vertices[k] = load_int(found);
    }
}

INLINE vtriple nearest_axis(vtriple v) {
    vfloat zero = splat(0), x = absolute(v.x), y = absolute(v.y), z = absolute(v.z);
    vtriple upright = pick3(less(z, x), (vtriple){v.x, zero, zero}, (vtriple){zero, zero, v.z});
    return pick3(less(max(x, z), y), (vtriple){zero, v.y, zero}, upright);
}

INLINE vtriple facing_of(const dio_cluster *cluster, vint triangle, const float to_world[3][4],
                         bool is_mirrored) {
    size_t row = dio_row_length(cluster->vertex_count);
    vint vertices[3];
    vertices_of(cluster, triangle, vertices);
    vtriple sides[2];
    vfloat likeness = splat(1);
    for (int k = 0; k < 2; k++) {
        vtriple side = subtract3(fetch3(cluster->positions, row, vertices[k + 1]),
                                 fetch3(cluster->positions, row, vertices[0]));
        sides[k ^ is_mirrored] = transform_direction(to_world, side);
        if (cluster->normals)
            likeness = min(likeness, dot3(fetch3(cluster->normals, row, vertices[0]),
                                          fetch3(cluster->normals, row, vertices[k + 1])));
    }
    vtriple area = cross3(sides[0], sides[1]);
    return unit3(pick3(less(likeness, splat(0.999999f)), nearest_axis(area), area));
}

/* Out of line, since few surfaces ask for it. */
__attribute__((noinline, unused)) static vfloat world_coordinate(const dio_pass *pass,
                                                                 const dio_placement *placement,
                                                                 const dio_cluster *cluster, vint triangle,
                                                                 vtriple position, float size, int axis) {
    float to_world[3][4];
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 4; k++)
            to_world[i][k] = placement->instance->world.raw[k][i];
        if (pass->frame->camera.origin.raw[i] != 0)
            to_world[i][3] += (float)fmod(pass->frame->camera.origin.raw[i], size);
    }
    vtriple normal = facing_of(cluster, triangle, to_world,
                               glms_mat3_det(glms_mat4_pick3(placement->instance->world)) < 0);
    vmask is_sloped = less(absolute(normal.y), splat(0.9999f));
    vtriple right = pick3(is_sloped, unit3((vtriple){normal.z, splat(0), -normal.x}),
                          (vtriple){splat(1), splat(0), splat(0)});
    return dot3(transform_point(to_world, position), axis ? cross3(right, normal) : right) / size;
}
