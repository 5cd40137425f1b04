/* view3ds.h: what the two exports of VIEW3DS share, BMF and OpenGL C code: indexed vertices laid out as
 * GL_T2F_N3F_V3F, with v running up the image. */
#pragma once
#include "asset/mesh/mesh.h"
#include "formats/common/cursor.h"

typedef struct dio_gl_vertex {
    vec2s uv;
    vec3s normal, position;
} dio_gl_vertex;

typedef DIO_ARRAY(dio_corner) dio_gl_corners;

/* Adds the vertices' positions to the mesh, and leaves in `corners` one for each vertex.
 * Returns false if a position is not finite. */
bool dio_gl_read_vertices(dio_cursor vertices, dio_mesh *mesh, dio_gl_corners *corners);

/* Adds a list or a strip of triangles like `polygon`. Returns false if an index is out of range. */
bool dio_gl_add_triangles(dio_mesh *mesh, dio_polygon polygon, const dio_gl_corners *corners,
                          const uint32_t *indices, size_t count, bool is_strip, bool is_clockwise);
