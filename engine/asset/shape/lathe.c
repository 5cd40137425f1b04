/* Shapes turned about Y: the lathe and the torus. The image goes once round, and once from end to end. */
#include "asset/shape/outline.h"

enum { MOST_FLAT_SIDES = 8 };

/* The seam is at the back, so that the middle of the image faces +Z. */
static dio_dvec3 turned(dio_dvec3 point, double turns) {
    double angle = 2 * GLM_PI * (turns < 1 ? turns : 0);
    return dio_point(-sin(angle) * point.x, point.y, -cos(angle) * point.x);
}

/* What one point of the outline sweeps out, as one of its two segments sees it. */
typedef struct circle {
    uint32_t first_vertex;
    bool is_pole;
    dio_dvec3 normal;
    double v;
} circle;

static void add_corner_on(dio_shape_builder *builder, circle c, uint32_t side, uint32_t step) {
    uint32_t sides = (uint32_t)builder->shape->numbers[DIO_SHAPE_SIDES];
    double middle = (side + 0.5) / sides, u = c.is_pole ? middle : (double)(side + step) / sides;
    bool is_flat = sides <= MOST_FLAT_SIDES;
    if (is_flat)
        c.normal.y *= cos(GLM_PI / sides);
    dio_add_corner(builder, c.first_vertex + (c.is_pole ? 0 : (side + step) % sides),
                   turned(c.normal, is_flat ? middle : u), u, c.v);
}

/* A pole that the outline comes to nearly level, on a curve, is the top of a dome and not of a cone. */
static dio_dvec3 shading_at(const dio_polyline *line, const dio_bend *bends, size_t index, bool is_leaving) {
    dio_dvec3 normal = bends[index].shading[is_leaving];
    bool is_dome = dio_is_end(line, index) && fabs(normal.y) > 0.96 && bends[index ? index - 1 : 1].is_smooth;
    return is_dome ? dio_point(0, normal.y, 0) : normal;
}

static bool revolve(dio_shape_builder *builder, const dio_polyline *line) {
    uint32_t sides = (uint32_t)builder->shape->numbers[DIO_SHAPE_SIDES];
    size_t count = line->points.count;
    if (!dio_expect_vertices(builder, (double)count * sides))
        return false;
    const dio_bend *bends = dio_polyline_bends(builder, line);
    uint32_t *firsts = DIO_ARENA_NEW(&builder->arena, uint32_t, count);
    double length = 0, done = 0;
    for (size_t i = 0; i < count; i++) {
        firsts[i] = dio_add_vertex(builder, turned(line->points.items[i], 0));
        for (uint32_t side = 1; side < sides && line->points.items[i].x > 0; side++)
            dio_add_vertex(builder, turned(line->points.items[i], (double)side / sides));
        if (i < dio_segment_count(line))
            length += dio_distance(dio_point_at(line, i), dio_point_at(line, i + 1));
    }
    for (size_t i = 0; i < dio_segment_count(line); i++) {
        size_t next = (i + 1) % count;
        circle from = {firsts[i], line->points.items[i].x == 0, shading_at(line, bends, i, true),
                       1 - done / length};
        done += dio_distance(line->points.items[i], line->points.items[next]);
        circle to = {firsts[next], line->points.items[next].x == 0, shading_at(line, bends, next, false),
                     1 - done / length};
        for (uint32_t side = 0; side < sides; side++) { /* a face between two poles comes to nothing */
            add_corner_on(builder, from, side, 0);
            add_corner_on(builder, from, side, 1);
            add_corner_on(builder, to, side, 1);
            add_corner_on(builder, to, side, 0);
            dio_end_face(builder, false);
        }
    }
    return true;
}

static dio_polyline joined_to_axis(dio_shape_builder *builder, const dio_polyline *line) {
    dio_polyline joined = {0};
    dio_polyline_add(builder, &joined, dio_point(0, line->points.items[0].y, 0), line->sources.items[0]);
    for (size_t i = 0; i < line->points.count; i++)
        dio_polyline_add(builder, &joined, line->points.items[i], line->sources.items[i]);
    dio_polyline_add(builder, &joined, dio_point(0, DIO_LAST(line->points).y, 0), DIO_LAST(line->sources));
    return joined;
}

/* It starts and ends level, and off the axis, as the four corners of a washer's section do. */
static bool is_section_of_ring(const dio_polyline *line) {
    const dio_dvec3 *first = line->points.items, *last = &DIO_LAST(line->points);
    return line->points.count > 2 && first->x > 0 && last->x > 0 && first[0].y == first[1].y &&
           last[0].y == last[-1].y;
}

bool dio_build_lathe(dio_shape_builder *builder) {
    const dio_shape *shape = builder->shape;
    dio_polyline line;
    if (!dio_polyline_take(builder, 0, shape->points.count, shape->numbers[DIO_SHAPE_CLOSED], &line))
        return false;
    double widest = 0;
    DIO_EACH (point, shape->points)
        widest = fmax(widest, point->x);
    for (size_t i = 0; i < shape->points.count; i++)
        if (shape->points.items[i].x < -1e-9 * widest)
            return dio_refuse_point(
                builder, i, "a radius cannot be negative; give only the half to the right of the axis");
    DIO_EACH (point, line.points) /* a curve may stray across the axis */
        point->x = point->x > 1e-9 * widest ? point->x : 0;

    uint32_t source;
    dio_polyline joined = joined_to_axis(builder, &line);
    bool is_solid = !line.is_closed && !is_section_of_ring(&line) && joined.points.count > 2 &&
                    dio_sweep(builder, &joined, 1, NULL, &source) == DIO_SOUND;
    if (is_solid)
        line = joined;
    else
        line.is_closed = true;
    if (!is_solid && line.points.count > 2 && dio_sweep(builder, &line, 1, NULL, &source) != DIO_SOUND)
        return dio_refuse_point(builder, source, "the outline crosses or touches itself here");
    double area = dio_polyline_area(&line);
    if (area == 0)
        return dio_refuse_point(builder, 0, "the outline encloses nothing; it needs a width and a height");
    if (area < 0)
        dio_polyline_reverse(&line);
    return revolve(builder, &line);
}

bool dio_build_torus(dio_shape_builder *builder) {
    double radius = builder->shape->numbers[DIO_SHAPE_THICKNESS] / 2;
    if (radius >= 0.25)
        return dio_refuse_shape(builder, DIO_SHAPE_THICKNESS, 0,
                                "a torus is one unit across, so its thickness must be under 0.5");
    int count = DIO_MAX((int)builder->shape->numbers[DIO_SHAPE_SIDES] / 8, 3) * 4;
    dio_polyline line = {.is_closed = true};
    for (int i = 0; i < count; i++) {
        double angle = 2 * GLM_PI * i / count;
        dio_polyline_add(builder, &line,
                         dio_point(0.5 - radius - radius * cos(angle), -radius * sin(angle), 0), 0);
    }
    return revolve(builder, &line);
}
