/* arrays.h: vertex arrays read from Lua, and OpenGL's ways of joining vertices. */
#pragma once
#include "script/api/binding.h"

typedef enum {
    DIO_LUA_POINTS,
    DIO_LUA_LINES,
    DIO_LUA_TRIANGLES,
    DIO_LUA_QUADS,
    DIO_LUA_LINE_STRIP,
    DIO_LUA_LINE_LOOP,
    DIO_LUA_TRIANGLE_STRIP,
    DIO_LUA_TRIANGLE_FAN,
    DIO_LUA_QUAD_STRIP,
    DIO_LUA_POLYGON,
    DIO_LUA_PRIMITIVES
} dio_lua_primitive;

/* In that order, and then NULL. */
extern const char *const dio_lua_primitive_names[];

/* Joins a run of corners into polygons as OpenGL would. `has` is DIO_HAS bits. */
void dio_lua_add_primitives(lua_State *L, dio_mesh *mesh, dio_lua_primitive primitive,
                            const dio_corner *corners, size_t count, unsigned has);

size_t dio_lua_most_corners(dio_lua_primitive primitive, size_t count);

/* Arrays with an entry for each vertex. Those not given are NULL. */
typedef struct dio_lua_vertices {
    size_t count;
    const vec3s *positions, *normals;
    const vec2s *uvs;
    const dio_pixel *colours;
    unsigned has;
    dio_dvec3 origin; /* of the positions */
} dio_lua_vertices;

/* As dio_lua_check_rows, but measured from the origin. If that is zero and they are far, it is moved to them.
 */
const vec3s *dio_lua_check_positions(lua_State *L, int index, dio_dvec3 *origin, size_t *count);

/* Each reads a list, of items or of their numbers in a row, into a block that it leaves on the stack. */
const float *dio_lua_check_rows(lua_State *L, int index, const char *what, int width, size_t *count);
const dio_pixel *dio_lua_check_pixels(lua_State *L, int index, const char *what, size_t *count);
/* Raises "there are 3 `what` for 4 `of`" unless the counts agree. */
void dio_lua_check_count(lua_State *L, const char *what, size_t count, size_t wanted, const char *of);
/* From the table's positions, normals, uvs and colours. */
dio_lua_vertices dio_lua_check_vertices(lua_State *L, int table);
/* The vertices that a list of indices names; if it is nil, all of them. */
dio_corner *dio_lua_check_corners(lua_State *L, int index, const dio_lua_vertices *vertices, size_t *count);
