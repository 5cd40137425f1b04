/* Vertex arrays read from Lua, and OpenGL's ways of joining vertices, for meshes and immediate mode. */
#include "asset/material/surface_fields.h"
#include "script/api/assets/arrays.h"

const char *const dio_lua_primitive_names[] = {
    "points",         "lines",        "triangles",  "quads",   "line_strip", "line_loop",
    "triangle_strip", "triangle_fan", "quad_strip", "polygon", NULL};

static size_t check_list(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index))
        dio_lua_mismatch(L, index, what, "a list");
    return lua_rawlen(L, index);
}

static bool holds_numbers(lua_State *L, int list) {
    bool numbers = lua_rawgeti(L, list, 1) == LUA_TNUMBER;
    lua_pop(L, 1);
    return numbers;
}

static void read_numbers(lua_State *L, int list, const char *what, float *numbers, size_t count) {
    enum { BATCH = 16 }; /* popped together */
    int top = lua_gettop(L);
    luaL_checkstack(L, BATCH + LUA_MINSTACK, NULL);
    for (size_t i = 0; i < count; i++) {
        int is_number;
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        numbers[i] = (float)lua_tonumberx(L, -1, &is_number);
        if (!is_number || !isfinite(numbers[i]))
            dio_lua_refuse_number(L, -2, lua_pushfstring(L, "%s[%I]", what, (lua_Integer)i + 1));
        if (i % BATCH == BATCH - 1)
            lua_settop(L, top);
    }
    lua_settop(L, top);
}

const float *dio_lua_check_rows(lua_State *L, int index, const char *what, int width, size_t *count) {
    index = lua_absindex(L, index);
    size_t length = check_list(L, index, what);
    bool flat = holds_numbers(L, index);
    if (flat && length % (size_t)width)
        dio_lua_error(L, "%s has %zu numbers, which is not %d for each", what, length, width);
    *count = flat ? length / (size_t)width : length;
    float *rows = lua_newuserdatauv(L, *count * (size_t)width * sizeof *rows, 0);
    if (flat)
        read_numbers(L, index, what, rows, length);
    for (size_t i = 0; !flat && i < length; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        if (width == 2)
            ((vec2s *)rows)[i] = dio_lua_check_pair(L, -1, what);
        else
            ((vec3s *)rows)[i] = dio_lua_check_vec3(L, -1, what);
        lua_pop(L, 1);
    }
    return rows;
}

/* Reads a checked list of positions again, in doubles. */
static const dio_dvec3 *read_places(lua_State *L, int list, size_t count) {
    dio_dvec3 *places = lua_newuserdatauv(L, count * sizeof *places, 0);
    int width = holds_numbers(L, list) ? 3 : 1, top = lua_gettop(L);
    for (size_t i = 0; i < count; i++) {
        for (int k = 1; k <= width; k++)
            lua_rawgeti(L, list, (lua_Integer)i * width + k);
        places[i] = dio_lua_check_place_xyz(L, top + 1, "positions");
        lua_settop(L, top);
    }
    return places;
}

const vec3s *dio_lua_check_positions(lua_State *L, int index, dio_dvec3 *origin, size_t *count) {
    index = lua_absindex(L, index);
    vec3s *positions = (vec3s *)dio_lua_check_rows(L, index, "positions", 3, count);
    bool has_origin = !dio_dvec3_equals(*origin, DIO_DVEC3_ZERO);
    if (!*count || (!has_origin && !dio_is_far(dio_widen(positions[*count / 2]))))
        return positions;
    const dio_dvec3 *places = read_places(L, index, *count);
    if (!has_origin)
        *origin = dio_origin_among(places, *count);
    for (size_t i = 0; i < *count; i++)
        positions[i] = dio_offset_from(*origin, places[i]);
    return positions;
}

const dio_pixel *dio_lua_check_pixels(lua_State *L, int index, const char *what, size_t *count) {
    index = lua_absindex(L, index);
    *count = check_list(L, index, what);
    const vec3s *channels =
        holds_numbers(L, index) ? (const vec3s *)dio_lua_check_rows(L, index, what, 3, count) : NULL;
    dio_pixel *pixels = lua_newuserdatauv(L, *count * sizeof *pixels, 0);
    for (size_t i = 0; i < *count; i++) {
        if (channels) {
            pixels[i] = dio_pixel_from(channels[i], 1);
            continue;
        }
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        pixels[i] = dio_lua_check_pixel(L, -1, what);
        lua_pop(L, 1);
    }
    return pixels;
}

void dio_lua_check_count(lua_State *L, const char *what, size_t count, size_t wanted, const char *of) {
    if (count != wanted)
        dio_lua_error(L, "there are %zu %s for %zu %s", count, what, wanted, of);
}

dio_lua_vertices dio_lua_check_vertices(lua_State *L, int table) {
    dio_lua_vertices vertices = {0};
    size_t count;
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    lua_getfield(L, table, "positions");
    vertices.positions = dio_lua_check_positions(L, -1, &vertices.origin, &vertices.count);
    if (dio_lua_option(L, table, "normals")) {
        vertices.normals = (const vec3s *)dio_lua_check_rows(L, -1, "normals", 3, &count);
        dio_lua_check_count(L, "normals", count, vertices.count, "positions");
        vertices.has |= DIO_HAS_NORMALS;
    }
    if (dio_lua_option(L, table, "uvs")) {
        vertices.uvs = (const vec2s *)dio_lua_check_rows(L, -1, "uvs", 2, &count);
        dio_lua_check_count(L, "uvs", count, vertices.count, "positions");
        vertices.has |= DIO_HAS_UVS;
    }
    if (dio_lua_option(L, table, "colours")) {
        vertices.colours = dio_lua_check_pixels(L, -1, "colours", &count);
        dio_lua_check_count(L, "colours", count, vertices.count, "positions");
        vertices.has |= DIO_HAS_COLOURS;
    }
    return vertices;
}

static uint32_t check_vertex_number(lua_State *L, int list, size_t i, size_t vertex_count) {
    int is_whole;
    lua_rawgeti(L, list, (lua_Integer)i + 1);
    lua_Integer number = lua_tointegerx(L, -1, &is_whole);
    if (!is_whole)
        dio_lua_error(L, "a vertex's number must be whole, not %.14g",
                      dio_lua_check_number(L, -1, "a vertex's number"));
    if (number < 1 || (size_t)number > vertex_count)
        dio_lua_error(L, "vertex %lld does not exist (%zu defined, numbered from 1)", number, vertex_count);
    lua_pop(L, 1);
    return (uint32_t)number - 1;
}

dio_corner *dio_lua_check_corners(lua_State *L, int index, const dio_lua_vertices *vertices, size_t *count) {
    index = lua_absindex(L, index);
    bool listed = !lua_isnil(L, index);
    *count = listed ? check_list(L, index, "the vertices' numbers") : vertices->count;
    dio_corner *corners = lua_newuserdatauv(L, *count * sizeof *corners, 0);
    for (size_t i = 0; i < *count; i++) {
        uint32_t at = listed ? check_vertex_number(L, index, i, vertices->count) : (uint32_t)i;
        corners[i] = (dio_corner){.position = at,
                                  .normal = vertices->normals ? glms_vec3_normalize(vertices->normals[at])
                                                              : dio_vec3(0, 0, 0),
                                  .uv = vertices->uvs ? vertices->uvs[at] : dio_vec2(0, 0),
                                  .colour = vertices->colours ? vertices->colours[at] : DIO_WHITE};
    }
    return corners;
}

/* A primitive's first polygon takes `size` vertices, and each later one `step` more. */
static const struct {
    size_t size, step;
} shapes[] = {
    [DIO_LUA_POINTS] = {1, 1},         [DIO_LUA_LINES] = {2, 2},        [DIO_LUA_TRIANGLES] = {3, 3},
    [DIO_LUA_QUADS] = {4, 4},          [DIO_LUA_LINE_STRIP] = {2, 1},   [DIO_LUA_LINE_LOOP] = {2, 1},
    [DIO_LUA_TRIANGLE_STRIP] = {3, 1}, [DIO_LUA_TRIANGLE_FAN] = {3, 1}, [DIO_LUA_QUAD_STRIP] = {4, 2},
    [DIO_LUA_POLYGON] = {1, 1},
};

/* Which vertex is this corner of the polygon that starts at `first`. */
static size_t vertex_for(dio_lua_primitive primitive, size_t first, size_t corner) {
    if (primitive == DIO_LUA_TRIANGLE_FAN && corner == 0)
        return 0;
    bool swapped = primitive == DIO_LUA_QUAD_STRIP
                       ? corner >= 2
                       : primitive == DIO_LUA_TRIANGLE_STRIP && first % 2 && corner < 2;
    return first + (corner ^ swapped);
}

void dio_lua_add_primitives(lua_State *L, dio_mesh *mesh, dio_lua_primitive primitive,
                            const dio_corner *corners, size_t count, unsigned has) {
    size_t size = shapes[primitive].size, step = shapes[primitive].step;
    if (!count)
        return;
    if (count < size || (count - size) % step)
        dio_lua_error(L, "%zu %s not make whole %s", count, count == 1 ? "vertex does" : "vertices do",
                      dio_lua_primitive_names[primitive]);
    dio_polygon polygon = {.corner_count = (uint32_t)size,
                           .colour = dio_pixel_from(dio_surface_defaults.colour, 1),
                           .has = (uint8_t)has};
    if (primitive == DIO_LUA_POLYGON) {
        polygon.corner_count = (uint32_t)count;
        dio_mesh_add_polygon(mesh, polygon, corners);
        return;
    }
    for (size_t first = 0; first + size <= count + (primitive == DIO_LUA_LINE_LOOP); first += step) {
        dio_corner picked[4];
        for (size_t i = 0; i < size; i++)
            picked[i] = corners[vertex_for(primitive, first, i) % count];
        dio_mesh_add_polygon(mesh, polygon, picked);
    }
}

size_t dio_lua_most_corners(dio_lua_primitive primitive, size_t count) {
    return count * shapes[primitive].size / shapes[primitive].step;
}
