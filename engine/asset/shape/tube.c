/* A circle carried along a path without twisting, and mitred at the corners. */
#include "asset/shape/outline.h"

enum { MOST_FLAT_SIDES = 4 };

typedef struct segment {
    dio_dvec3 heading, up;
    double start; /* along the path */
} segment;

typedef struct tube {
    dio_polyline path;
    segment *segments; /* and one more: the first again, as it is when it has been carried round */
    uint32_t sides;
    double length, twist; /* radians, shared out so that a closed tube meets itself */
} tube;

/* By the least turn that takes one heading to the other. */
static dio_dvec3 carried(dio_dvec3 across, dio_dvec3 from, dio_dvec3 to) {
    return dio_unit(
        dio_step(across, dio_dvec3_add(from, to), -dio_dot(across, to) / (1 + dio_dot(from, to))));
}

static bool lay_segments(dio_shape_builder *builder, tube *t) {
    const dio_polyline *path = &t->path;
    size_t count = dio_segment_count(path);
    segment *s = t->segments = DIO_ARENA_NEW(&builder->arena, segment, count + 1);
    s->heading = dio_heading(path->points.items[0], path->points.items[1]);
    dio_dvec3 up = fabs(s->heading.y) < 0.9999 ? dio_point(0, 1, 0) : dio_point(0, 0, -1);
    s->up = dio_unit(dio_step(up, s->heading, -dio_dot(up, s->heading)));
    for (size_t i = 1; i <= count; i++) {
        dio_dvec3 at = dio_point_at(path, i);
        s[i].heading = dio_is_end(path, i) ? s[i - 1].heading : dio_heading(at, dio_point_at(path, i + 1));
        if (dio_dot(s[i].heading, s[i - 1].heading) < -0.999)
            return dio_refuse_point(builder, path->sources.items[i % path->points.count],
                                    "the path doubles back on itself here");
        s[i].up = carried(s[i - 1].up, s[i - 1].heading, s[i].heading);
        s[i].start = s[i - 1].start + dio_distance(dio_point_before(path, i), at);
    }
    t->length = s[count].start;
    if (path->is_closed)
        t->twist = atan2(dio_dot(dio_cross(s[count].up, s->up), s->heading), dio_dot(s[count].up, s->up));
    return true;
}

/* From the axis of a segment, at a point of the path. Half a side round, so that four sides stand square. */
static dio_dvec3 spoke(const tube *t, const segment *s, size_t point, double side) {
    double angle = 2 * GLM_PI * (side + 0.5) / t->sides + t->twist * t->segments[point].start / t->length;
    return dio_step(dio_times(s->up, cos(angle)), dio_cross(s->heading, s->up), sin(angle));
}

/* The heading of the segment that ends at a point. */
static dio_dvec3 arriving_at(const tube *t, size_t point) {
    return t->segments[point ? point - 1 : t->path.is_closed ? t->path.points.count - 1 : 0].heading;
}

static bool is_tip(const dio_shape_builder *builder, const tube *t, size_t point) {
    return builder->shape->numbers[DIO_SHAPE_TAPER] == 0 && point + 1 == t->path.points.count;
}

static void add_ring(dio_shape_builder *builder, const tube *t, size_t point) {
    const double *numbers = builder->shape->numbers;
    const segment *s = &t->segments[point];
    double radius = numbers[DIO_SHAPE_RADIUS] * (1 + (numbers[DIO_SHAPE_TAPER] - 1) * s->start / t->length);
    dio_dvec3 mitre = dio_dvec3_add(arriving_at(t, point), s->heading);
    for (uint32_t side = 0; side < (is_tip(builder, t, point) ? 1 : t->sides); side++) {
        dio_dvec3 out = spoke(t, s, point, side);
        out = dio_step(out, s->heading, -dio_dot(out, mitre) / dio_dot(s->heading, mitre));
        dio_add_vertex(builder, dio_step(t->path.points.items[point], out, radius));
    }
}

/* `point` and `side` may be one past the last. `face` is the side's that the corner belongs to. */
static void add_tube_corner(dio_shape_builder *builder, const tube *t, const segment *s, size_t point,
                            uint32_t face, uint32_t side) {
    const double *numbers = builder->shape->numbers;
    size_t ring = point % t->path.points.count;
    dio_dvec3 normal = spoke(t, s, point, t->sides <= MOST_FLAT_SIDES ? face + 0.5 : side),
              heading = s->heading;
    dio_dvec3 arriving = arriving_at(t, ring), leaving = t->segments[ring].heading;
    if (dio_dot(arriving, leaving) > DIO_GENTLE_TURN) {
        heading = dio_unit(dio_dvec3_add(arriving, leaving));
        normal = carried(normal, s->heading, heading);
    }
    normal =
        dio_step(normal, heading, numbers[DIO_SHAPE_RADIUS] * (1 - numbers[DIO_SHAPE_TAPER]) / t->length);
    dio_add_corner(builder, (uint32_t)ring * t->sides + (is_tip(builder, t, ring) ? 0 : side % t->sides),
                   normal, (double)side / t->sides, -t->segments[point].start);
}

static void add_end(dio_shape_builder *builder, const tube *t, size_t point) {
    for (uint32_t side = 0; side < t->sides && !is_tip(builder, t, point); side++) {
        double angle = 2 * GLM_PI * side / t->sides;
        dio_add_corner(builder, (uint32_t)point * t->sides + side,
                       dio_times(t->segments[point].heading, point ? 1 : -1), 0.5 + cos(angle) / 2,
                       0.5 + sin(angle) / 2);
    }
    dio_end_face(builder, point == 0);
}

bool dio_build_tube(dio_shape_builder *builder) {
    const dio_shape *shape = builder->shape;
    tube t = {.sides = (uint32_t)shape->numbers[DIO_SHAPE_SIDES]};
    if (!dio_polyline_take(builder, 0, shape->points.count, shape->numbers[DIO_SHAPE_CLOSED], &t.path) ||
        !dio_expect_vertices(builder, (double)t.path.points.count * t.sides) || !lay_segments(builder, &t))
        return false;
    if (t.path.is_closed && shape->numbers[DIO_SHAPE_TAPER] != 1)
        return dio_refuse_shape(builder, DIO_SHAPE_TAPER, 0, "a closed tube has no end to taper toward");
    for (size_t i = 0; i < t.path.points.count; i++)
        add_ring(builder, &t, i);
    for (size_t i = 0; i < dio_segment_count(&t.path); i++)
        for (uint32_t side = 0; side < t.sides; side++) {
            add_tube_corner(builder, &t, &t.segments[i], i, side, side);
            add_tube_corner(builder, &t, &t.segments[i], i, side, side + 1);
            add_tube_corner(builder, &t, &t.segments[i], i + 1, side, side + 1);
            add_tube_corner(builder, &t, &t.segments[i], i + 1, side, side);
            dio_end_face(builder, false);
        }
    if (!t.path.is_closed) {
        add_end(builder, &t, 0);
        add_end(builder, &t, t.path.points.count - 1);
    }
    return true;
}
