#include "formats/view3ds/view3ds.h"

#include "formats/common/reading.h"

bool dio_gl_read_vertices(dio_cursor vertices, dio_mesh *mesh, dio_gl_corners *corners) {
    corners->count = 0;
    while (dio_cursor_has(&vertices, 1, sizeof(dio_gl_vertex))) {
        vec2s uv = dio_cursor_vec2(&vertices);
        vertices.not_finite = false;
        vec3s normal = dio_cursor_vec3(&vertices);
        if (vertices.not_finite) /* as real exports have, here and there */
            normal = glms_vec3_zero();
        vertices.not_finite = false;
        uint32_t position = dio_mesh_add_position(mesh, dio_cursor_vec3(&vertices));
        if (vertices.not_finite)
            return false;
        DIO_PUSH(*corners,
                 (dio_corner){.position = position, .normal = normal, .uv = dio_vec2(uv.x, 1 - uv.y)});
    }
    return true;
}

bool dio_gl_add_triangles(dio_mesh *mesh, dio_polygon polygon, const dio_gl_corners *corners,
                          const uint32_t *indices, size_t count, bool is_strip, bool is_clockwise) {
    polygon.corner_count = 3;
    polygon.has = DIO_HAS_NORMALS | DIO_HAS_UVS;
    for (size_t first = 0; first + 2 < count; first += is_strip ? 1 : 3) {
        dio_corner triangle[3];
        for (int k = 0; k < 3; k++) {
            uint32_t index = indices[is_strip ? dio_strip_corner(first, k) : first + k];
            if (index >= corners->count)
                return false;
            triangle[is_clockwise ? 2 - k : k] = corners->items[index];
        }
        /* A strip turns a corner by repeating an index. */
        const uint32_t *i = indices + first;
        if (!is_strip || (i[0] != i[1] && i[1] != i[2] && i[0] != i[2]))
            dio_add_imported_polygon(mesh, polygon, triangle);
    }
    return true;
}
