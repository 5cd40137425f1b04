#include "asset/shape/outline.h"

/* As `sin 360` and 0 are. */
static bool coincide(dio_dvec3 a, dio_dvec3 b) {
    return dio_dvec3_extent(dio_dvec3_sub(a, b)) <= 1e-9 * dio_dvec3_extent(a) + 1e-14;
}

void dio_polyline_add(dio_shape_builder *builder, dio_polyline *line, dio_dvec3 point, uint32_t source) {
    if (line->points.count && coincide(DIO_LAST(line->points), point))
        return;
    DIO_ARENA_PUSH(&builder->arena, line->points, point);
    DIO_ARENA_PUSH(&builder->arena, line->sources, source);
}

/* That of the circle through a point and its neighbours. At an end, it mirrors the next point's. */
static dio_dvec3 tangent_at(const dio_polyline *line, size_t index) {
    dio_dvec3 before = dio_point_before(line, index), at = dio_point_at(line, index),
              after = dio_point_at(line, index + 1);
    if (!dio_is_end(line, index))
        return dio_unit(dio_step(dio_times(dio_heading(before, at), dio_distance(at, after)),
                                 dio_heading(at, after), dio_distance(before, at)));
    dio_dvec3 chord = index ? dio_heading(before, at) : dio_heading(at, after);
    dio_dvec3 next = tangent_at(line, index ? index - 1 : 1);
    return dio_step(dio_times(next, -1), chord, 2 * dio_dot(next, chord));
}

static double angle_between(dio_dvec3 a, dio_dvec3 b) {
    return acos(DIO_CLAMP(dio_dot(a, b), -1, 1));
}

/* A cubic for each segment, with handles of the length that makes an arc of a circle. */
static dio_polyline smoothed(dio_shape_builder *builder, const dio_polyline *line) {
    const double radians_per_piece = GLM_PI / 20;
    dio_polyline curve = {.is_closed = line->is_closed};
    for (size_t i = 0; i < dio_segment_count(line); i++) {
        dio_dvec3 from = dio_point_at(line, i), to = dio_point_at(line, i + 1), chord = dio_heading(from, to);
        dio_dvec3 leaving = tangent_at(line, i), arriving = tangent_at(line, i + 1);
        double turn = fmin(angle_between(leaving, chord) + angle_between(chord, arriving), GLM_PI);
        double handle = dio_distance(from, to) / (3 * cos(turn / 4) * cos(turn / 4));
        int pieces = (int)(turn / radians_per_piece + 0.5) + 1;
        for (int k = 0; k < pieces; k++) {
            double t = (double)k / pieces, s = 1 - t;
            dio_dvec3 at = dio_step(from, dio_dvec3_sub(to, from), t * t * (3 - 2 * t));
            at = dio_step(dio_step(at, leaving, 3 * s * s * t * handle), arriving, -3 * s * t * t * handle);
            dio_polyline_add(builder, &curve, at, line->sources.items[i]);
        }
    }
    if (!line->is_closed)
        dio_polyline_add(builder, &curve, DIO_LAST(line->points), DIO_LAST(line->sources));
    return curve;
}

bool dio_polyline_take(dio_shape_builder *builder, size_t first, size_t end, bool is_closed,
                       dio_polyline *line) {
    const dio_shape *shape = builder->shape;
    *line = (dio_polyline){.is_closed = is_closed};
    for (size_t i = first, own = shape->points.count; i < end; i++) {
        dio_dvec3 point = i < own ? shape->points.items[i] : shape->hole_points.items[i - own];
        if (dio_dvec3_extent(point) > DIO_LONGEST)
            return dio_refuse_point(builder, i, "this point is too far out: coordinates go up to 1e12");
        dio_polyline_add(builder, line, dio_dvec3_sub(point, builder->origin), (uint32_t)i);
    }
    if (line->points.count > 1 && coincide(line->points.items[0], DIO_LAST(line->points))) {
        line->sources.count = --line->points.count;
        line->is_closed = true;
    }
    if (line->points.count < (line->is_closed ? 3 : 2))
        return dio_refuse_point(builder, first,
                                line->is_closed ? "this needs at least three different points"
                                                : "this needs at least two different points");
    if (shape->numbers[DIO_SHAPE_SMOOTH] && line->points.count > 2)
        *line = smoothed(builder, line);
    return true;
}

double dio_polyline_area(const dio_polyline *line) {
    double twice = 0;
    for (size_t i = 2; i < line->points.count; i++)
        twice += dio_cross(dio_dvec3_sub(line->points.items[i - 1], line->points.items[0]),
                           dio_dvec3_sub(line->points.items[i], line->points.items[0]))
                     .z;
    return twice / 2;
}

void dio_polyline_reverse(dio_polyline *line) {
    for (size_t i = 0, j = line->points.count - 1; i < j; i++, j--) {
        dio_dvec3 point = line->points.items[i];
        uint32_t source = line->sources.items[i];
        line->points.items[i] = line->points.items[j];
        line->sources.items[i] = line->sources.items[j];
        line->points.items[j] = point;
        line->sources.items[j] = source;
    }
}

static dio_dvec3 normal_of(dio_dvec3 from, dio_dvec3 to) {
    dio_dvec3 heading = dio_heading(from, to);
    return dio_point(heading.y, -heading.x, 0);
}

static bool is_gentle(const dio_bend *bend) {
    double cosine = dio_dot(bend->before, bend->after);
    return cosine > DIO_GENTLE_TURN && cosine < 1 - 1e-12;
}

dio_bend *dio_polyline_bends(dio_shape_builder *builder, const dio_polyline *line) {
    size_t count = line->points.count;
    dio_bend *bends = DIO_ARENA_NEW(&builder->arena, dio_bend, count);
    for (size_t i = 0; i < count; i++) {
        dio_dvec3 before = normal_of(dio_point_before(line, i), dio_point_at(line, i));
        dio_dvec3 after = normal_of(dio_point_at(line, i), dio_point_at(line, i + 1));
        if (dio_is_end(line, i))
            before = after = i ? before : after;
        double reach = 1 / fmax(1 + dio_dot(before, after), 1e-12);
        bends[i] = (dio_bend){before, after, dio_times(dio_dvec3_add(before, after), reach),
                              .shading = {before, after}};
    }
    /* One gentle turn is a corner, and two in a row are a curve. A long side keeps nearly its own normal. */
    for (size_t i = 0; i < count; i++) {
        dio_bend *bend = &bends[i];
        bend->is_smooth = is_gentle(bend) &&
                          (is_gentle(&bends[(i + 1) % count]) || is_gentle(&bends[(i + count - 1) % count]));
        dio_dvec3 chord = normal_of(dio_point_before(line, i), dio_point_at(line, i + 1));
        if (bend->is_smooth)
            bend->shading[0] = bend->shading[1] = chord;
    }
    return bends;
}
