/* shadow.h: looking a point up in a light's depth maps. */
#pragma once
#include "render/kernels/worker.h"

/* A place in one of a light's maps, in texels from that map's centre. */
typedef struct map_point {
    vfloat x, y, depth;
    vint map;
} map_point;

/* The finest map that holds the point. */
INLINE map_point in_nested_maps(const dio_shadow *shadow, vtriple at, vtriple lift) {
    vfloat focal = splat(shadow->focal[0]), x = at.x, y = at.y;
    vint map = splat_int(0);
    for (int i = 1; i < shadow->map_count; i++) {
        vfloat from_x = at.x - shadow->centre[i][0], from_y = at.y - shadow->centre[i][1];
        vmask inside = less(max(absolute(from_x), absolute(from_y)),
                            splat(((float)shadow->size / 2 - 8) / shadow->focal[i]));
        focal = pick(inside, splat(shadow->focal[i]), focal);
        x = pick(inside, from_x, x);
        y = pick(inside, from_y, y);
        map = pick_int(inside, splat_int(i), map);
    }
    vfloat depth = shadow->depth_origin - (at.z + lift.z / focal);
    return (map_point){x * focal + lift.x, y * focal + lift.y, depth + shadow->depth_origin * 0x1p-19f, map};
}

/* Turns a point so that the face of the cube which it lies in is along +z. */
INLINE vint face_forward(vtriple *at) {
    vfloat x = absolute(at->x), y = absolute(at->y), z = absolute(at->z);
    vmask along_x = less(max(y, z), x), along_y = ~along_x & less(z, y);
    *at = pick3(along_x, (vtriple){at->y, at->z, at->x}, pick3(along_y, (vtriple){at->z, at->x, at->y}, *at));
    vmask backward = less(at->z, splat(0));
    *at = (vtriple){pick(backward, -at->x, at->x), at->y, absolute(at->z)};
    vint face = pick_int(along_x, splat_int(0), pick_int(along_y, splat_int(2), splat_int(4)));
    return pick_int(backward, face + 1, face);
}

INLINE map_point in_perspective_maps(const dio_shadow *shadow, vtriple at, vtriple lift) {
    bool is_cube = shadow->kind == DIO_SHADOW_CUBE;
    vfloat distance = is_cube ? max(max(absolute(at.x), absolute(at.y)), absolute(at.z)) : at.z;
    at = add3(at, scale3(lift, distance * (1 / shadow->focal[0])));
    vint map = is_cube ? face_forward(&at) : splat_int(0);
    vfloat q = 1 / at.z, scale = q * shadow->focal[0];
    return (map_point){at.x * scale, at.y * scale, q * (1 + 0x1p-16f), map};
}

/* The 3x3 texels from each lane's column and row. */
INLINE void read_neighbourhoods(const dio_shadow *shadow, vint column, vint row, vfloat depths[3][3]) {
    int size = shadow->size;
#ifdef HAS_WINDOWS
    /* The ends of a span's two diagonals bound it unless it straddles something. */
    int left = DIO_MIN(DIO_MIN(column[0], column[3]), DIO_MIN(column[12], column[15]));
    int top = DIO_MIN(DIO_MIN(row[0], row[3]), DIO_MIN(row[12], row[15]));
    vint across = column - left, down = row - top;
    if (!any(negative(across | down | (5 - across) | (5 - down)))) {
        vwindow window = load_window(shadow->depths + (size_t)top * size + left, size);
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++)
            depths[i / 3][i % 3] = (vfloat)fetch_window(&window, down * 8 + across + (i / 3 * 8 + i % 3));
        return;
    }
#endif
#pragma GCC unroll 3
    for (int y = 0; y < 3; y++) {
        vint index = (row + y) * size + column, pair[2];
        gather_pairs(shadow->depths, index, pair);
        depths[y][0] = (vfloat)pair[0];
        depths[y][1] = (vfloat)pair[1];
        depths[y][2] = gather(shadow->depths + 2, index);
    }
}

/* The share of a light that reaches a point, as the lit part of a square two texels wide.
 *
 * The point is first lifted off its surface, by just enough that no texel the filter reads, up to
 * one and a half away on each axis, can be that surface itself. Unlike a bias in depth, this does
 * not part a shadow from its object. */
INLINE vfloat unshadowed(const dio_shadow *shadow, vtriple position, vtriple normal) {
    vtriple at = transform_point(shadow->to_light, position),
            up = transform_direction(shadow->to_light, normal);
    vfloat tilt = absolute(up.x) + absolute(up.y);
    if (shadow->kind == DIO_SHADOW_CUBE)
        tilt = max(tilt, max(absolute(up.x), absolute(up.y)) + absolute(up.z));
    vtriple lift = scale3(up, 0.25f + 1.5f * tilt);
    map_point point = shadow->kind == DIO_SHADOW_NESTED ? in_nested_maps(shadow, at, lift)
                                                        : in_perspective_maps(shadow, at, lift);

    float middle = (float)(shadow->size - 1) / 2, last = (float)shadow->size - 2;
    vfloat x = clamp(point.x + middle, 1, last), y = clamp(point.y + middle, 1, last), depths[3][3], rows[3];
    vint column = round_int(x), row = round_int(y);
    vfloat rightward = x - to_float(column) + 0.5f, downward = y - to_float(row) + 0.5f, zero = splat(0);
    read_neighbourhoods(shadow, column - 1, row - 1 + point.map * shadow->size, depths);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        rows[i] = pick(less(point.depth, depths[i][0]), zero, 1 - rightward) +
                  pick(less(point.depth, depths[i][1]), zero, splat(1)) +
                  pick(less(point.depth, depths[i][2]), zero, rightward);
    return (rows[0] * (1 - downward) + rows[1] + rows[2] * downward) * 0.25f;
}
