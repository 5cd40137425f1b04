/* The unit shapes with flat faces: a box with rounded edges, stairs and a wedge. */
#include "asset/shape/builder.h"

enum { MOST_LINES = 10 };

/* Each face is a grid, whose outer lines bend half way round the edges. */
typedef struct rounded_box {
    double radius;
    int lines;
    uint32_t vertices[MOST_LINES][MOST_LINES][MOST_LINES]; /* each plus 1, or 0 until it is made */
} rounded_box;

static void add_box_corner(dio_shape_builder *builder, rounded_box *box, const int line[3], dio_dvec3 right,
                           dio_dvec3 down) {
    int steps = box->lines / 2 - 1;
    dio_dvec3 centre, normal;
    for (int axis = 0; axis < 3; axis++) {
        double sign = line[axis] > steps ? 1 : -1;
        int outward = line[axis] > steps ? line[axis] - steps - 1 : steps - line[axis];
        centre.raw[axis] = sign * (builder->size.raw[axis] / 2 - box->radius);
        normal.raw[axis] = sign * tan(GLM_PI_4 * outward / steps);
    }
    dio_dvec3 at = dio_step(centre, dio_unit(normal), box->radius);
    uint32_t *vertex = &box->vertices[line[0]][line[1]][line[2]];
    if (!*vertex)
        *vertex = dio_add_vertex(builder, at) + 1;
    dio_add_corner(builder, *vertex - 1, normal,
                   0.5 + dio_dot(at, right) / fabs(dio_dot(builder->size, right)),
                   0.5 + dio_dot(at, down) / fabs(dio_dot(builder->size, down)));
}

static void add_box_face(dio_shape_builder *builder, rounded_box *box, dio_dvec3 normal, dio_dvec3 right) {
    dio_dvec3 down = dio_cross(right, normal);
    double half = (box->lines - 1) / 2.0;
    for (int row = 0; row + 1 < box->lines; row++)
        for (int column = 0; column + 1 < box->lines; column++) {
            for (int k = 0; k < 4; k++) {
                dio_dvec3 at = dio_step(dio_times(normal, half), right, column + (k >= 2) - half);
                at = dio_step(at, down, row + (k == 1 || k == 2) - half);
                add_box_corner(builder, box,
                               (int[]){(int)(at.x + half), (int)(at.y + half), (int)(at.z + half)}, right,
                               down);
            }
            dio_end_face(builder, false);
        }
}

bool dio_build_box(dio_shape_builder *builder) {
    dio_dvec3 size = builder->size;
    double radius =
        fmin(builder->shape->numbers[DIO_SHAPE_BEVEL], 0.499 * fmin(fmin(size.x, size.y), size.z));
    rounded_box box = {radius, .lines = dio_bevel_faces(radius, dio_dvec3_extent(size)) + 2};
    for (int sign = 1; sign >= -1; sign -= 2) {
        add_box_face(builder, &box, dio_point(0, 0, sign), dio_point(sign, 0, 0));
        add_box_face(builder, &box, dio_point(sign, 0, 0), dio_point(0, 0, -sign));
        add_box_face(builder, &box, dio_point(0, sign, 0), dio_point(1, 0, 0));
    }
    return true;
}

/* A profile in Y and Z, counter-clockwise seen from +X, swept across the unit. Each face shows the part of
 * the image that a box's would there, from a repeat of its own, so that `tile` measures each by itself. */
static bool add_prism(dio_shape_builder *builder, const dio_dvec3 *profile, uint32_t count) {
    for (uint32_t i = 0; i < 2 * count; i++)
        dio_add_vertex(builder, dio_point(i % 2 - 0.5, profile[i / 2].y, profile[i / 2].z));
    for (uint32_t end = 0; end < 2; end++) {
        double sign = end ? 1 : -1;
        for (uint32_t i = 0; i < count; i++)
            dio_add_corner(builder, 2 * i + end, dio_point(sign, 0, 0), 0.5 - sign * profile[i].z,
                           0.5 - profile[i].y);
        dio_end_face(builder, !end);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = (i + 1) % count;
        dio_dvec3 way = dio_dvec3_sub(profile[next], profile[i]), normal = dio_cross(way, dio_point(1, 0, 0));
        for (uint32_t k = 0; k < 4; k++) {
            uint32_t point = k < 2 ? i : next, end = k == 0 || k == 3;
            double v =
                normal.z == 0 ? 2.5 + copysign(1, normal.y) * profile[point].z : 0.5 - profile[point].y;
            dio_add_corner(builder, 2 * point + end, normal, normal.z < 0 ? 1 - end : end, v);
        }
        dio_end_face(builder, false);
    }
    return true;
}

bool dio_build_stairs(dio_shape_builder *builder) {
    uint32_t steps = (uint32_t)builder->shape->numbers[DIO_SHAPE_STEPS], count = 0;
    dio_dvec3 *profile = DIO_ARENA_NEW(&builder->arena, dio_dvec3, 2 * steps + 2);
    profile[count++] = dio_point(0, -0.5, -0.5);
    profile[count++] = dio_point(0, 0.5, -0.5);
    for (uint32_t i = 0; i < steps; i++) {
        double z = (i + 1.0) / steps - 0.5;
        profile[count++] = dio_point(0, 0.5 - (double)i / steps, z);
        profile[count++] = dio_point(0, -z, z);
    }
    return add_prism(builder, profile, count);
}

bool dio_build_wedge(dio_shape_builder *builder) {
    return add_prism(builder, (dio_dvec3[]){{{0, -0.5, -0.5}}, {{0, 0.5, -0.5}}, {{0, -0.5, 0.5}}}, 3);
}
