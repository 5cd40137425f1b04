/* Paths, for node:follow and for scripts that place things along one themselves. */
#include "scene/spline.h"
#include "script/api/scene/nodes.h"

static const dio_lua_class path_class = {.name = "Path"};

/* diorama.path { point, ..., loop = false, smooth = true } */
static int create(lua_State *L) {
    if (!lua_istable(L, 1))
        dio_lua_mismatch(L, 1, "the path", "a list of points");
    size_t count = lua_rawlen(L, 1);
    dio_lua_check_list_options(L, 1, (lua_Integer)count, (const char *const[]){"loop", "smooth", NULL});
    if (!count)
        dio_lua_error(L, "a path needs at least one point");
    dio_spline_style style = {.closed = dio_lua_flag_option(L, 1, "loop", false),
                              .straight = !dio_lua_flag_option(L, 1, "smooth", true)};
    dio_dvec3 *points = lua_newuserdatauv(L, count * sizeof *points, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        dio_lua_check_no_options(L, -1, "each point of a path");
        points[i] = dio_lua_check_point(L, -1, "each point of a path");
        lua_pop(L, 1);
    }
    dio_spline *path = dio_lua_new(L, &path_class, dio_spline_size(count));
    dio_spline_build(path, points, count, style);
    if (!isfinite(dio_spline_length(path)))
        dio_lua_error(L, "the path is too long to measure");
    return 1;
}

static int point(lua_State *L) {
    dio_lua_push_place(
        L, dio_spline_point(dio_lua_check(L, 1, &path_class), dio_lua_check_number(L, 2, "the distance")),
        NULL);
    return 1;
}

static void get_length(lua_State *L, const dio_lua_field *field) {
    lua_pushnumber(L, dio_spline_length(dio_lua_check(L, 1, &path_class)));
}

void dio_lua_open_path(lua_State *L) {
    static const dio_lua_field fields[] = {{.name = "length", .get = get_length}, {0}};
    dio_lua_extend(L, &path_class, (const luaL_Reg[]){{"point", point}, {0}}, fields);
    dio_lua_extend_diorama(L, (const luaL_Reg[]){{"path", create}, {0}});
}
