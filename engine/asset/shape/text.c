/* Solid text. Each letter is an extrusion of its own, since one may overlap the next. */
#include "asset/shape/extrude.h"

/* Stood upright, the plan's y points down. */
static dio_polyline ring_of(dio_shape_builder *builder, const dio_contour *contour) {
    const dio_shape *shape = builder->shape;
    double height = shape->numbers[DIO_SHAPE_HEIGHT];
    dio_polyline ring = {.is_closed = true};
    for (size_t i = contour->first + contour->count; i-- > contour->first;) {
        vec2s point = shape->letters.points.items[i];
        dio_polyline_add(builder, &ring, dio_point(point.x * height, -point.y * height, 0), 0);
    }
    return ring;
}

bool dio_build_text(dio_shape_builder *builder) {
    const dio_shape *shape = builder->shape;
    const dio_contour *contours = shape->letters.contours.items;
    size_t count = shape->letters.contours.count;
    if (!count)
        return dio_refuse_shape(builder, DIO_SHAPE_STRING, 0, "text needs a 'string' with something to show");
    double thickness = shape->numbers[DIO_SHAPE_THICKNESS];
    double half = (thickness > 0 ? thickness : shape->numbers[DIO_SHAPE_HEIGHT] / 5) / 2;
    dio_polyline *rings = DIO_ARENA_NEW(&builder->arena, dio_polyline, count);
    builder->is_upright = true;
    for (size_t i = 0, first = 0; i < count; i++) {
        rings[i] = ring_of(builder, &contours[i]);
        if (i + 1 < count && contours[i + 1].is_hole)
            continue;
        if (!dio_extrude(builder, (dio_extrusion){rings + first, i + 1 - first, -half, .high = half})) {
            free(builder->problem->message);
            return dio_refuse_shape(
                builder, DIO_SHAPE_STRING, 0,
                "one of these letters crosses itself in this font, so it cannot be made solid");
        }
        first = i + 1;
    }
    return true;
}
