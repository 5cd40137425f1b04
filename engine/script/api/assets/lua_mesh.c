/* Meshes that a script builds, and may then deform and recolour in every frame. */
#include "asset/animation/animation.h"
#include "asset/material/surface_fields.h"
#include "script/api/assets/arrays.h"
#include "script/api/assets/assets.h"
#include "script/host/limits.h"

#include <string.h>

const dio_lua_class dio_lua_mesh_class = {.name = "Mesh", .metamethods = dio_lua_model_metamethods};

static dio_mesh *mesh_of(const dio_lua_model *owner) {
    return owner->model->parts.items->mesh;
}

static dio_lua_model *check_owner(lua_State *L) {
    return dio_lua_check(L, 1, &dio_lua_mesh_class);
}

/* Pushes a lit mesh with one surface. Its user value is the positions that it was made with. */
static dio_lua_model *push_empty(lua_State *L, bool smooth) {
    dio_lua_model *owner = dio_lua_new(L, &dio_lua_mesh_class, sizeof *owner);
    owner->model = dio_model_from_mesh(dio_mesh_create());
    dio_surface surface = {.given =
                               DIO_GIVEN(DIO_SURFACE_SHADE) | (smooth ? DIO_GIVEN(DIO_SURFACE_GOURAUD) : 0),
                           .shade = true,
                           .gouraud = smooth};
    dio_mesh_add_surface(mesh_of(owner), &surface);
    return owner;
}

static int finish_mesh(lua_State *L, int index) {
    lua_settop(L, index);
    dio_lua_model *owner = dio_lua_check(L, index, &dio_lua_mesh_class);
    dio_mesh *mesh = mesh_of(owner);
    vec3s *original = lua_newuserdatauv(L, mesh->positions.count * sizeof *original, 0);
    for (size_t i = 0; i < mesh->positions.count; i++)
        original[i] = mesh->positions.items[i];
    lua_setiuservalue(L, index, 1);
    owner->first_origin = owner->model->origin;
    dio_mesh_changed(mesh, DIO_CHANGED_ANYTHING);
    dio_model_measure(owner->model);
    return 1;
}

/* ---- Building ---- */

static void check_room(lua_State *L, size_t positions, size_t corners) {
    enum { POSITION_BYTES = 48, CORNER_BYTES = 64 }; /* with what the renderer derives from them */
    dio_lua_check_room(L, positions * POSITION_BYTES + corners * CORNER_BYTES);
}

/* Joins the vertices that the list on top of the stack names, and pops it. */
static void join(lua_State *L, dio_lua_model *owner, dio_lua_primitive primitive,
                 const dio_lua_vertices *vertices) {
    size_t count;
    const dio_corner *corners = dio_lua_check_corners(L, -1, vertices, &count);
    check_room(L, 0, dio_lua_most_corners(primitive, count));
    dio_lua_add_primitives(L, mesh_of(owner), primitive, corners, count, vertices->has);
    lua_pop(L, 2);
}

/* The same, for {1, 2, 3, 1, 3, 4} and {{1, 2, 3}, {1, 3, 4}} alike. */
static void join_list_or_lists(lua_State *L, dio_lua_model *owner, dio_lua_primitive primitive,
                               const dio_lua_vertices *vertices) {
    int list = lua_gettop(L);
    bool nested = lua_istable(L, list) && lua_rawgeti(L, list, 1) == LUA_TTABLE;
    lua_settop(L, list);
    if (!nested) {
        join(L, owner, primitive, vertices);
        return;
    }
    for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++)
        join(L, owner, primitive, vertices);
    lua_pop(L, 2);
}

static void add_polygons(lua_State *L, dio_lua_model *owner, const dio_lua_vertices *vertices) {
    bool joined = false;
    for (dio_lua_primitive primitive = 0; primitive < DIO_LUA_PRIMITIVES; primitive++) {
        if (!dio_lua_option(L, 1, dio_lua_primitive_names[primitive]))
            continue;
        join_list_or_lists(L, owner, primitive, vertices);
        joined = true;
    }
    if (dio_lua_option(L, 1, "faces")) {
        if (!lua_istable(L, -1))
            dio_lua_mismatch(L, -1, "faces", "a list of lists");
        for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++)
            join(L, owner, DIO_LUA_POLYGON, vertices);
    } else if (!joined) {
        lua_pushnil(L);
        join(L, owner, DIO_LUA_TRIANGLES, vertices);
    }
}

static void check_description(lua_State *L) {
    enum { ARRAYS = 5 };
    const char *names[ARRAYS + DIO_LUA_PRIMITIVES + 1] = {"positions", "normals", "uvs", "colours", "faces"};
    memcpy(names + ARRAYS, dio_lua_primitive_names, DIO_LUA_PRIMITIVES * sizeof *names);
    dio_lua_check_options(L, 1, names);
}

/* One still mesh of all that a model shows at rest. */
static int copy_model(lua_State *L) {
    dio_model *model = dio_lua_check_model(L, 1);
    dio_lua_model *owner = dio_lua_new(L, &dio_lua_mesh_class, sizeof *owner);
    dio_player *player = dio_player_create(model);
    owner->model = dio_model_from_mesh(dio_player_bake(player));
    owner->model->origin = model->origin;
    dio_player_destroy(player);
    return finish_mesh(L, 2);
}

/* diorama.mesh { positions = ..., faces = ... }, or diorama.mesh(model) */
static int create(lua_State *L) {
    lua_settop(L, 1);
    if (!lua_istable(L, 1))
        return copy_model(L);
    check_description(L);
    dio_lua_vertices vertices = dio_lua_check_vertices(L, 1);
    dio_lua_model *owner = push_empty(L, vertices.normals);
    int index = lua_gettop(L);
    check_room(L, vertices.count, 0);
    for (size_t i = 0; i < vertices.count; i++)
        dio_mesh_add_position(mesh_of(owner), vertices.positions[i]);
    owner->model->origin = vertices.origin;
    add_polygons(L, owner, &vertices);
    return finish_mesh(L, index);
}

/* diorama.grid(columns, rows [, width, depth]) */
static int grid(lua_State *L) {
    enum { MOST = 5000 };
    int columns = dio_lua_check_integer(L, 1, "columns", 1, MOST),
        rows = dio_lua_check_integer(L, 2, "rows", 1, MOST);
    double width = lua_isnoneornil(L, 3) ? 1 : dio_lua_check_positive(L, 3, "the width");
    double depth = lua_isnoneornil(L, 4) ? width : dio_lua_check_positive(L, 4, "the depth");
    dio_lua_model *owner = push_empty(L, true);
    dio_mesh *mesh = mesh_of(owner);
    check_room(L, (size_t)(columns + 1) * (size_t)(rows + 1), (size_t)columns * (size_t)rows * 4);
    for (int row = 0; row <= rows; row++)
        for (int column = 0; column <= columns; column++)
            dio_mesh_add_position(mesh, dio_vec3((float)(((double)column / columns - 0.5) * width), 0,
                                                 (float)(((double)row / rows - 0.5) * depth)));
    for (int cell = 0; cell < columns * rows; cell++) {
        dio_corner corners[4];
        for (int i = 0; i < 4; i++) {
            int column = cell % columns + (i >= 2), row = cell / columns + (i == 1 || i == 2);
            corners[i] =
                (dio_corner){.position = (uint32_t)(row * (columns + 1) + column),
                             .uv = dio_vec2((float)column / (float)columns, (float)row / (float)rows)};
        }
        dio_lua_add_primitives(L, mesh, DIO_LUA_POLYGON, corners, 4, DIO_HAS_UVS);
    }
    return finish_mesh(L, lua_gettop(L));
}

/* ---- Editing ---- */

/* Normals that came with the mesh no longer fit it, so from now on they are calculated. */
static void replace_positions(dio_lua_model *owner, const vec3s *positions) {
    dio_mesh *mesh = mesh_of(owner);
    for (size_t i = 0; i < mesh->positions.count; i++)
        mesh->positions.items[i] = positions[i];
    dio_mesh_changed(mesh, mesh->normals.count ? DIO_CHANGED_ANYTHING : DIO_CHANGED_POSITIONS);
    if (mesh->normals.count) {
        DIO_FREE(mesh->normals);
        DIO_EACH (polygon, mesh->polygons)
            polygon->has &= ~DIO_HAS_NORMALS;
    }
    owner->model->bounds = owner->model->parts.items->box = dio_mesh_bounds(mesh);
}

static void replace_colours(dio_mesh *mesh, const dio_pixel *colours) {
    bool had_colours = true;
    DIO_EACH (polygon, mesh->polygons) {
        had_colours &= (polygon->has & DIO_HAS_COLOURS) != 0;
        polygon->has |= DIO_HAS_COLOURS;
    }
    if (!had_colours) {
        dio_mesh_extend_corners(mesh, DIO_HAS_COLOURS);
        DIO_EACH (surface, mesh->surfaces) {
            dio_surface_unset(surface, DIO_SURFACE_COLOUR);
            dio_surface_unset(surface, DIO_SURFACE_FILLING);
        }
    }
    for (size_t i = 0; i < mesh->corners.count; i++)
        mesh->colours.items[i] = colours[mesh->corners.items[i]];
    dio_mesh_changed(mesh, had_colours ? DIO_CHANGED_COLOURS : DIO_CHANGED_ANYTHING);
}

static int get_positions(lua_State *L) {
    const dio_lua_model *owner = check_owner(L);
    const dio_mesh *mesh = mesh_of(owner);
    lua_createtable(L, (int)mesh->positions.count * 3, 0);
    for (size_t i = 0; i < mesh->positions.count * 3; i++) {
        lua_pushnumber(L, owner->model->origin.raw[i % 3] + mesh->positions.items[i / 3].raw[i % 3]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int set_positions(lua_State *L) {
    dio_lua_model *owner = check_owner(L);
    size_t count;
    dio_dvec3 origin = owner->model->origin;
    const vec3s *positions = dio_lua_check_positions(L, 2, &origin, &count);
    dio_lua_check_count(L, "positions", count, mesh_of(owner)->positions.count, "vertices");
    owner->model->origin = origin;
    replace_positions(owner, positions);
    return 0;
}

static int set_colours(lua_State *L) {
    dio_mesh *mesh = mesh_of(check_owner(L));
    size_t count;
    const dio_pixel *colours = dio_lua_check_pixels(L, 2, "colours", &count);
    dio_lua_check_count(L, "colours", count, mesh->positions.count, "vertices");
    replace_colours(mesh, colours);
    return 0;
}

enum { RESULTS = 5 }; /* where the results of a vertex's callback lie */

/* Readies the stack for call_for_vertex, and returns room for a result for each vertex. */
static void *begin_calls(lua_State *L, size_t count, size_t result_size) {
    if (!lua_isfunction(L, 2))
        dio_lua_mismatch(L, 2, "the argument", "a function of x, y, z and the vertex's number");
    lua_settop(L, 2);
    lua_getiuservalue(L, 1, 1);
    return lua_newuserdatauv(L, count * result_size, 0);
}

static void call_for_vertex(lua_State *L, dio_dvec3 position, size_t i) {
    lua_settop(L, RESULTS - 1);
    lua_pushvalue(L, 2);
    for (int axis = 0; axis < 3; axis++)
        lua_pushnumber(L, position.raw[axis]);
    lua_pushinteger(L, (lua_Integer)i + 1);
    lua_call(L, 4, 4);
}

static int deform(lua_State *L) {
    dio_lua_model *owner = check_owner(L);
    size_t count = mesh_of(owner)->positions.count;
    vec3s *positions = begin_calls(L, count, sizeof *positions);
    const vec3s *original = lua_touserdata(L, 3);
    for (size_t i = 0; i < count; i++) {
        call_for_vertex(L, dio_offset_by(owner->first_origin, original[i]), i);
        positions[i] =
            dio_offset_from(owner->model->origin,
                            dio_lua_check_place_xyz(L, RESULTS, "the position that the function returns"));
    }
    replace_positions(owner, positions);
    return 0;
}

static int paint(lua_State *L) {
    dio_mesh *mesh = mesh_of(check_owner(L));
    dio_dvec3 origin = check_owner(L)->model->origin;
    dio_pixel *colours = begin_calls(L, mesh->positions.count, sizeof *colours);
    for (size_t i = 0; i < mesh->positions.count; i++) {
        call_for_vertex(L, dio_offset_by(origin, mesh->positions.items[i]), i);
        colours[i] = dio_lua_check_channels(L, RESULTS, "the colour that the function returns");
    }
    replace_colours(mesh, colours);
    return 0;
}

static void get_vertices(lua_State *L, const dio_lua_field *field) {
    lua_pushinteger(L, (lua_Integer)mesh_of(check_owner(L))->positions.count);
}

void dio_lua_open_mesh(lua_State *L) {
    static const luaL_Reg methods[] = {{"get_positions", get_positions},
                                       {"set_positions", set_positions},
                                       {"set_colours", set_colours},
                                       {"deform", deform},
                                       {"paint", paint},
                                       {0}};
    static const dio_lua_field fields[] = {{.name = "vertices", .get = get_vertices}, {0}};
    dio_lua_extend(L, &dio_lua_mesh_class, methods, fields);
    dio_lua_extend_diorama(L, (const luaL_Reg[]){{"mesh", create}, {"grid", grid}, {0}});
}
