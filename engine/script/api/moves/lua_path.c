/* Paths and curves, for the moves and for scripts that place things along one themselves. */
#include "scene/camera/curve.h"
#include "scene/camera/spline.h"
#include "script/api/physics/bodies.h"

static const dio_lua_class path_class = {.name = "Path"};

/* Pushes the path through the list at index 1. */
static void push_path(lua_State *L, dio_spline_style style, dio_spline_mark *marks) {
    size_t count = lua_rawlen(L, 1);
    dio_lua_check_list_options(L, 1, (lua_Integer)count, (const char *const[]){"loop", "smooth", NULL});
    if (!count)
        dio_lua_error(L, "a path needs at least one point");
    style.closed = dio_lua_flag_option(L, 1, "loop", false);
    style.straight = !dio_lua_flag_option(L, 1, "smooth", true);
    dio_dvec3 *points = lua_newuserdatauv(L, count * sizeof *points, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        dio_lua_check_no_options(L, -1, "each point of a path");
        points[i] = dio_lua_check_point(L, -1, "each point of a path");
        lua_pop(L, 1);
    }
    dio_spline *path = dio_lua_new(L, &path_class, dio_spline_size(count));
    dio_spline_build(path, points, count, style, marks);
    if (!isfinite(dio_spline_length(path)))
        dio_lua_error(L, "the path is too long to measure");
}

/* diorama.path { point, ..., loop = false, smooth = true } */
static int create(lua_State *L) {
    if (!lua_istable(L, 1))
        dio_lua_mismatch(L, 1, "the path", "a list of points");
    push_path(L, (dio_spline_style){0}, NULL);
    return 1;
}

typedef struct surroundings {
    dio_scene *scene;
    dio_node camera;
    dio_transform parent;
    float room; /* that the camera should have around it */
} surroundings;

static bool is_carried(const void *context, dio_node node) {
    const surroundings *around = context;
    return dio_node_is_within(around->scene, node, around->camera);
}

static bool is_clear(const void *context, dio_dvec3 from, dio_dvec3 to, float share) {
    const surroundings *around = context;
    dio_obstacles obstacles = dio_obstacles_of(around->scene);
    obstacles.ignores = is_carried;
    obstacles.context = around;
    from = dio_transform_point(around->parent, from);
    dio_sweep sweep = dio_sweep_from(dio_dvec3_sub(from, dio_scene_origin(around->scene)));
    sweep.path = dio_offset_from(from, dio_transform_point(around->parent, to));
    sweep.collider.radius = around->room * share;
    return !dio_collide_any(&obstacles, &sweep);
}

/* core.route(points, node, is_exact) is the path for the node to follow. It also returns two lists: the
 * distance to each point, and whether the path turns sharply there. */
static int route(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    dio_node node = dio_lua_check_node(L, 2);
    dio_spline_style style = {.exact = lua_toboolean(L, 3)};
    surroundings around;
    if (dio_node_kind_of(scene, node) == DIO_NODE_CAMERA) {
        dio_lua_pose_all(L);
        around = (surroundings){scene, node, dio_node_transform(scene, dio_node_parent(scene, node)),
                                dio_physics_walker(dio_lua_physics(L))->gait.radius};
        style.is_clear = is_clear;
        style.context = &around;
    }
    size_t count = lua_rawlen(L, 1) + 1;
    dio_spline_mark *marks = lua_newuserdatauv(L, count * sizeof *marks, 0);
    marks[count - 1] = (dio_spline_mark){0};
    push_path(L, style, marks);
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, marks[i].distance);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
        lua_pushboolean(L, marks[i].is_sharp);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 3;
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

static int curve_value(lua_State *L) {
    size_t count = lua_rawlen(L, lua_upvalueindex(1)) / sizeof(dio_curve_key);
    lua_pushnumber(L, dio_curve_value(lua_touserdata(L, lua_upvalueindex(1)), count,
                                      lua_toboolean(L, lua_upvalueindex(2)), lua_tonumber(L, 1)));
    return 1;
}

/* core.curve(times, values, eases [, blur]) returns a function of the time. */
static int curve(lua_State *L) {
    lua_settop(L, 4);
    size_t count = lua_rawlen(L, 1);
    dio_curve_key *keys = lua_newuserdatauv(L, count * sizeof *keys, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        keys[i] = (dio_curve_key){lua_tonumber(L, -2), lua_tonumber(L, -1)};
        lua_pop(L, 2);
    }
    if (!lua_isnil(L, 4))
        dio_curve_blur(keys, count, lua_tonumber(L, 4));
    lua_pushvalue(L, 3);
    lua_pushcclosure(L, curve_value, 2);
    return 1;
}

void dio_lua_open_path(lua_State *L) {
    static const dio_lua_field fields[] = {{.name = "length", .get = get_length}, {0}};
    dio_lua_extend(L, &path_class, (const luaL_Reg[]){{"point", point}, {0}}, fields);
    dio_lua_extend_diorama(L, (const luaL_Reg[]){{"path", create}, {0}});
    dio_lua_extend_core(L, (const luaL_Reg[]){{"route", route}, {"curve", curve}, {0}});
}
