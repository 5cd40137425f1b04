/* builder.h: what the files that make shapes share. Private to asset/shape/.
 *
 * A plan lies in x and y, which become the world's X and Z. So an outline that runs counter-clockwise in the
 * plan faces down. */
#pragma once
#include "asset/shape/shape.h"
#include "base/arena.h"

#define DIO_LONGEST 1e12 /* any length or coordinate */

static inline dio_dvec3 dio_point(double x, double y, double z) {
    return (dio_dvec3){{x, y, z}};
}

static inline dio_dvec3 dio_times(dio_dvec3 v, double factor) {
    return dio_point(v.x * factor, v.y * factor, v.z * factor);
}

/* a + b x factor */
static inline dio_dvec3 dio_step(dio_dvec3 a, dio_dvec3 b, double factor) {
    return dio_dvec3_add(a, dio_times(b, factor));
}

static inline double dio_dot(dio_dvec3 a, dio_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dio_dvec3 dio_cross(dio_dvec3 a, dio_dvec3 b) {
    return dio_point(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double dio_distance(dio_dvec3 a, dio_dvec3 b) {
    return sqrt(dio_dot(dio_dvec3_sub(a, b), dio_dvec3_sub(a, b)));
}

/* Zero stays zero. */
static inline dio_dvec3 dio_unit(dio_dvec3 v) {
    double square = dio_dot(v, v);
    return square > 0 ? dio_times(v, 1 / sqrt(square)) : v;
}

static inline dio_dvec3 dio_heading(dio_dvec3 from, dio_dvec3 to) {
    return dio_unit(dio_dvec3_sub(to, from));
}

/* A point of the plan, at a height. */
static inline dio_dvec3 dio_raised(dio_dvec3 point, double y) {
    return dio_point(point.x, y, point.y);
}

typedef struct dio_shape_builder {
    const dio_shape *shape;
    dio_shape_problem *problem;
    dio_mesh *mesh;
    dio_dvec3 size;   /* the shape is built at this scale, and stored at 1 */
    dio_dvec3 origin; /* taken from each of the shape's points */
    uint32_t surface; /* of the faces to come */
    bool is_upright;  /* what is built is turned, so that its top faces +Z */
    DIO_ARRAY(dio_corner) corners;
    dio_arena arena; /* lasts until the shape is built */
} dio_shape_builder;

/* Positions are numbered from 0 in the order given. */
uint32_t dio_add_vertex(dio_shape_builder *builder, dio_dvec3 at);
/* Adds to the face in hand. One that repeats the position before it is left out. */
void dio_add_corner(dio_shape_builder *builder, uint32_t vertex, dio_dvec3 normal, double u, double v);
/* Ends that face. Its corners ran counter-clockwise, or else it is reversed. */
void dio_end_face(dio_shape_builder *builder, bool is_reversed);

/* Each returns false, with the problem filled in. Points are counted through the outline and then its holes.
 */
bool dio_refuse_shape(dio_shape_builder *builder, dio_shape_property property, size_t index,
                      const char *format, ...) DIO_PRINTF(4, 5);
bool dio_refuse_point(dio_shape_builder *builder, size_t point, const char *message);
/* Fails if that is too many. */
bool dio_expect_vertices(dio_shape_builder *builder, double count);

/* How many faces a bevel has in a quarter turn: an even number. */
int dio_bevel_faces(double radius, double longest_side);

bool dio_build_box(dio_shape_builder *builder);
bool dio_build_cylinder(dio_shape_builder *builder);
bool dio_build_wall(dio_shape_builder *builder);
bool dio_build_extrusion(dio_shape_builder *builder);
bool dio_build_lathe(dio_shape_builder *builder);
bool dio_build_tube(dio_shape_builder *builder);
bool dio_build_stairs(dio_shape_builder *builder);
bool dio_build_wedge(dio_shape_builder *builder);
bool dio_build_torus(dio_shape_builder *builder);
bool dio_build_text(dio_shape_builder *builder);
