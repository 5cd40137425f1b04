#include "tests/asset/samples.h"

#include "asset/material/surface_fields.h"

dio_mesh *sample_empty(void) {
    dio_mesh *mesh = dio_mesh_create();
    dio_mesh_add_surface(mesh, &(dio_surface){0});
    return mesh;
}

void sample_add(dio_mesh *mesh, const vec3s *points, uint32_t count) {
    dio_corner *corners = DIO_NEW(dio_corner, count);
    for (uint32_t i = 0; i < count; i++)
        corners[i].position = dio_mesh_add_position(mesh, points[i]);
    dio_mesh_add_polygon(mesh, (dio_polygon){.corner_count = count, .colour = DIO_WHITE}, corners);
    free(corners);
}

void sample_add_cube(dio_mesh *mesh, vec3s centre, unsigned clockwise) {
    static const float SQUARE[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        float side = face % 2 ? -1 : 1, turn = clockwise >> face & 1 ? -side : side;
        vec3s points[4] = {centre, centre, centre, centre};
        for (int i = 0; i < 4; i++) {
            points[i].raw[axis] += side;
            points[i].raw[(axis + 1) % 3] += SQUARE[i][0] * turn;
            points[i].raw[(axis + 2) % 3] += SQUARE[i][1];
        }
        sample_add(mesh, points, 4);
    }
}

static void add_quads(dio_mesh *mesh, uint32_t rows, uint32_t columns, bool wraps) {
    for (uint32_t row = 0; row < rows - !wraps; row++)
        for (uint32_t column = 0; column < columns - !wraps; column++) {
            uint32_t here = row * columns, below = (row + 1) % rows * columns, right = (column + 1) % columns;
            dio_corner corners[] = {{.position = here + column},
                                    {.position = below + column},
                                    {.position = below + right},
                                    {.position = here + right}};
            dio_mesh_add_polygon(mesh, (dio_polygon){.corner_count = 4, .colour = DIO_WHITE}, corners);
        }
}

dio_mesh *sample_grid(uint32_t side) {
    dio_mesh *mesh = sample_empty();
    for (uint32_t z = 0; z < side; z++)
        for (uint32_t x = 0; x < side; x++)
            dio_mesh_add_position(mesh, dio_vec3((float)x, 0, (float)z));
    add_quads(mesh, side, side, false);
    return mesh;
}

dio_mesh *sample_torus(uint32_t around, uint32_t across) {
    dio_mesh *mesh = sample_empty();
    for (uint32_t i = 0; i < around; i++)
        for (uint32_t j = 0; j < across; j++) {
            float a = 2 * GLM_PIf * (float)i / (float)around, b = 2 * GLM_PIf * (float)j / (float)across;
            dio_mesh_add_position(mesh, dio_vec3((3 + cosf(b)) * sinf(a), sinf(b), (3 + cosf(b)) * cosf(a)));
        }
    add_quads(mesh, around, across, true);
    return mesh;
}

void sample_set(dio_surface *surface, const char *name, float value) {
    const dio_field_spec *spec = dio_field_find(dio_surface_fields, name);
    dio_field_value given = {.numbers = {value, value, value}};
    if (spec->kind == DIO_VALUE_FLAG)
        given.flag = value != 0;
    if (spec->kind == DIO_VALUE_CHOICE)
        given.choice = (int)value;
    assert_null(dio_surface_set(surface, spec, given));
}
