#include "asset/shape/builder.h"

#include "asset/material/surface_fields.h"

static dio_dvec3 stood(const dio_shape_builder *builder, dio_dvec3 v) {
    return builder->is_upright ? dio_point(v.x, -v.z, v.y) : v;
}

uint32_t dio_add_vertex(dio_shape_builder *builder, dio_dvec3 at) {
    at = stood(builder, at);
    dio_dvec3 size = builder->size;
    return dio_mesh_add_position(builder->mesh,
                                 dio_narrow(dio_point(at.x / size.x, at.y / size.y, at.z / size.z)));
}

void dio_add_corner(dio_shape_builder *builder, uint32_t vertex, dio_dvec3 normal, double u, double v) {
    if (builder->corners.count && DIO_LAST(builder->corners).position == vertex)
        return;
    dio_dvec3 size = builder->size;
    normal = dio_unit(dio_point(normal.x * size.x, normal.y * size.y, normal.z * size.z));
    DIO_ARENA_PUSH(
        &builder->arena, builder->corners,
        (dio_corner){vertex, dio_narrow(stood(builder, normal)), .uv = dio_vec2((float)u, (float)v)});
}

void dio_end_face(dio_shape_builder *builder, bool is_reversed) {
    dio_corner *corners = builder->corners.items;
    uint32_t count = (uint32_t)builder->corners.count;
    builder->corners.count = 0;
    if (count && corners[0].position == corners[count - 1].position)
        count--;
    for (uint32_t i = 0; is_reversed && i < count / 2; i++) {
        dio_corner first = corners[i];
        corners[i] = corners[count - 1 - i];
        corners[count - 1 - i] = first;
    }
    if (count >= 3)
        dio_mesh_add_polygon(builder->mesh,
                             (dio_polygon){.corner_count = count,
                                           .surface = builder->surface,
                                           .colour = dio_pixel_from(dio_surface_defaults.colour, 1),
                                           .has = DIO_HAS_NORMALS | DIO_HAS_UVS},
                             corners);
}

bool dio_refuse_shape(dio_shape_builder *builder, dio_shape_property property, size_t index,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *builder->problem = (dio_shape_problem){dio_vformat(format, arguments), property, index};
    va_end(arguments);
    return false;
}

bool dio_refuse_point(dio_shape_builder *builder, size_t point, const char *message) {
    const dio_shape *shape = builder->shape;
    if (point >= shape->points.count && shape->points.count)
        return dio_refuse_shape(builder, DIO_SHAPE_HOLE, point - shape->points.count, "%s", message);
    return dio_refuse_shape(
        builder, dio_shape_kind_has(shape->kind, DIO_SHAPE_PATH) ? DIO_SHAPE_PATH : DIO_SHAPE_OUTLINE, point,
        "%s", message);
}

bool dio_expect_vertices(dio_shape_builder *builder, double count) {
    return count <= DIO_MAX_SHAPE_VERTICES ||
           dio_refuse_point(builder, 0,
                            dio_arena_format(&builder->arena, "this shape would have more than %d vertices",
                                             DIO_MAX_SHAPE_VERTICES));
}

int dio_bevel_faces(double radius, double longest_side) {
    return radius < 0.01 * longest_side ? 2 : radius < 0.05 * longest_side ? 4 : 8;
}
