/* Looking points up in a light's depth maps. */
#include "render/kernels/shade/illuminate.h"
#include "render/kernels/shadow/shadow.h"

/* A place in one of a light's maps, in texels from that map's centre. */
typedef struct map_point {
    vfloat x, y, depth;
    vint map;
} map_point;

/* The finest map that holds the point. */
INLINE map_point in_nested_maps(const dio_shadow *shadow, vtriple at, vtriple lift) {
    vfloat focal = splat(shadow->focal[0]), x = at.x, y = at.y;
    vfloat texel = splat(1 / shadow->focal[0]);
    vint map = splat_int(0);
    for (int i = 1; i < shadow->map_count; i++) {
        vfloat from_x = at.x - shadow->centre[i][0], from_y = at.y - shadow->centre[i][1];
        vmask inside = less(max(absolute(from_x), absolute(from_y)),
                            splat(((float)shadow->size / 2 - 8) / shadow->focal[i]));
        focal = pick(inside, splat(shadow->focal[i]), focal);
        texel = pick(inside, splat(1 / shadow->focal[i]), texel);
        x = pick(inside, from_x, x);
        y = pick(inside, from_y, y);
        map = pick_int(inside, splat_int(i), map);
    }
    vfloat depth = shadow->depth_origin - (at.z + lift.z * texel);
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

/* The point is first lifted off its surface, by just enough that no texel the filter reads, up to
 * one and a half away on each axis, can be that surface itself. Unlike a bias in depth, this does
 * not part a shadow from its object. */
INLINE map_point in_maps(const dio_shadow *shadow, vtriple position, vtriple normal) {
    vtriple at = transform_point(shadow->to_light, position),
            up = transform_direction(shadow->to_light, normal);
    vfloat tilt = absolute(up.x) + absolute(up.y);
    if (shadow->kind == DIO_SHADOW_CUBE)
        tilt = max(tilt, max(absolute(up.x), absolute(up.y)) + absolute(up.z));
    vtriple lift = scale3(up, 0.25f + 1.5f * tilt);
    return shadow->kind == DIO_SHADOW_NESTED ? in_nested_maps(shadow, at, lift)
                                             : in_perspective_maps(shadow, at, lift);
}

/* A square two texels wide, which lies over 3x3 of them. */
typedef struct filter_square {
    int32_t left[LANES], top[LANES];
    vfloat rightward, downward, depth;
} filter_square;

INLINE void place_square(const dio_shadow *shadow, map_point point, filter_square *square) {
    float middle = (float)(shadow->size - 1) / 2, last = (float)shadow->size - 2;
    vfloat x = clamp(point.x + middle, 1, last), y = clamp(point.y + middle, 1, last);
    vint column = round_int(x), row = round_int(y);
    store_int(square->left, column - 1);
    store_int(square->top, row - 1 + point.map * shadow->size);
    square->rightward = x - to_float(column) + 0.5f;
    square->downward = y - to_float(row) + 0.5f;
    square->depth = point.depth;
}

INLINE void read_square(const dio_shadow *shadow, const filter_square *square, vint depths[3][4]) {
    int size = shadow->size;
    vint column = load_int(square->left), row = load_int(square->top);
#ifdef HAS_WINDOWS
    /* A span's four corners bound it, unless it straddles something. */
    const int32_t *x = square->left, *y = square->top;
    int left = DIO_MIN(DIO_MIN(x[0], x[3]), DIO_MIN(x[12], x[15])),
        top = DIO_MIN(DIO_MIN(y[0], y[3]), DIO_MIN(y[12], y[15]));
    const float *corner = shadow->depths + (size_t)top * size + left;
    vint first = (row - top) * 8 + (column - left);
    if (!any(reaches(column - left, 3 * (row - top), 6))) {
        vwindow all = load_window(corner, size);
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++)
            depths[i / 3][i % 3] = fetch_window(all, first + (i / 3 * 8 + i % 3));
        return;
    }
    if (!any(reaches(column - left, row - top, 6))) {
        vwindow upper = load_window(corner, size), lower = load_window(corner + (size_t)4 * size, size);
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++) {
            vint index = first + (i / 3 * 8 + i % 3);
            depths[i / 3][i % 3] = pick_int(less_int(row - top, splat_int(4 - i / 3)),
                                            fetch_window(upper, index), fetch_window(lower, index));
        }
        return;
    }
#endif
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        gather_quads(shadow->depths + (size_t)i * size, row * size + column, depths[i]);
}

INLINE vfloat lit_share(const dio_shadow *shadow, const filter_square *square) {
    vint depths[3][4];
    vfloat rows[3], zero = splat(0);
    read_square(shadow, square, depths);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        rows[i] = pick(less(square->depth, (vfloat)depths[i][0]), zero, 1 - square->rightward) +
                  pick(less(square->depth, (vfloat)depths[i][1]), zero, splat(1)) +
                  pick(less(square->depth, (vfloat)depths[i][2]), zero, square->rightward);
    return (rows[0] * (1 - square->downward) + rows[1] + rows[2] * square->downward) * 0.25f;
}

/* A map is far larger than the cache, so its rows are asked for well before they are read. */
INLINE void prefetch_square(const dio_shadow *shadow, const filter_square *square) {
    int lane = LANES / 2;
    const float *middle =
        shadow->depths + ((ptrdiff_t)square->top[lane] + 1) * shadow->size + square->left[lane];
#pragma GCC unroll 5
    for (ptrdiff_t row = -2; row <= 2; row++)
        __builtin_prefetch(middle + row * shadow->size);
}

void look_up_shadow(const dio_view_light *light, const surface_points *at,
                    const separation separations[CHUNK], unsigned chosen, vfloat unshadowed[CHUNK]) {
    const dio_shadow *shadow = light->shadow;
    map_point points[CHUNK];
    filter_square squares[CHUNK];
    unsigned lit = chosen;
    EACH_BIT (i, light->kind == DIO_LIGHT_SPOT ? chosen : 0)
        if (!any(less(splat(0), incidence_of(light, at->positions[i], separations[i]).strength))) {
            lit &= ~(1u << i);
            unshadowed[i] = splat(0);
        }
    EACH_BIT (i, lit)
        points[i] = in_maps(shadow, at->positions[i], at->normals[i]);
    EACH_BIT (i, lit) {
        place_square(shadow, points[i], &squares[i]);
        prefetch_square(shadow, &squares[i]);
    }
    EACH_BIT (i, lit)
        unshadowed[i] = lit_share(shadow, &squares[i]);
}

unsigned transmit_light(const dio_view_light *light, const vtriple positions[], const vtriple normals[],
                        unsigned chosen, vtriple transmitted[]) {
    unsigned lit = 0;
    EACH_BIT (i, chosen) {
        filter_square square;
        place_square(light->shadow, in_maps(light->shadow, positions[i], normals[i]), &square);
        transmitted[i] = same3(lit_share(light->shadow, &square));
        lit |= (unsigned)any(less(splat(0), transmitted[i].x)) << i;
    }
    return lit;
}
