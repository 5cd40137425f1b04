/* Where a node is and which way it faces, relative to its parent and in the world. */
#include "scene/camera/view.h"
#include "scene/rotation.h"
#include "script/api/scene/nodes.h"

enum { POSITION, PIVOT };

static void get_place(lua_State *L, const dio_lua_field *field) {
    dio_node node = dio_lua_check_node(L, 1);
    dio_lua_push_place(L, (field->which == PIVOT ? dio_node_pivot : dio_node_place)(dio_lua_scene(L), node),
                       field->name);
}

static void set_place(lua_State *L, const dio_lua_field *field) {
    dio_dvec3 place = dio_lua_check_place(L, DIO_LUA_VALUE, field->name);
    dio_node node = dio_lua_check_node(L, 1);
    (field->which == PIVOT ? dio_node_set_pivot : dio_node_set_place)(dio_lua_scene(L), node, place);
}

enum { ROTATION, SCALE };

static void get_vector(lua_State *L, const dio_lua_field *field) {
    dio_node node = dio_lua_check_node(L, 1);
    dio_lua_push_field_vec3(
        L, (field->which == SCALE ? dio_node_scale : dio_node_rotation)(dio_lua_scene(L), node), field->name);
}

static void set_vector(lua_State *L, const dio_lua_field *field) {
    vec3s value = field->which == SCALE ? dio_lua_check_scale(L, DIO_LUA_VALUE)
                                        : dio_lua_check_vec3(L, DIO_LUA_VALUE, field->name);
    dio_node node = dio_lua_check_node(L, 1);
    (field->which == SCALE ? dio_node_set_scale : dio_node_set_rotation)(dio_lua_scene(L), node, value);
    if (field->which == SCALE)
        dio_scn_rescaled(dio_lua_setup(L)->scn, node);
}

static void get_coordinate(lua_State *L, const dio_lua_field *field) {
    lua_pushnumber(L, dio_node_place(dio_lua_scene(L), dio_lua_check_node(L, 1)).raw[field->which]);
}

static void set_coordinate(lua_State *L, const dio_lua_field *field) {
    dio_node node = dio_lua_check_node(L, 1);
    dio_dvec3 place = dio_node_place(dio_lua_scene(L), node);
    place.raw[field->which] = dio_lua_check_number(L, DIO_LUA_VALUE, field->name);
    dio_node_set_place(dio_lua_scene(L), node, place);
}

static void get_world_position(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_place(L, dio_lua_check_point(L, 1, field->name), field->name);
}

static void set_world_position(lua_State *L, const dio_lua_field *field) {
    dio_dvec3 position = dio_lua_check_point(L, DIO_LUA_VALUE, field->name);
    dio_node_set_world_place(dio_lua_scene(L), dio_lua_check_node(L, 1), position);
}

static versors world_orientation(lua_State *L) {
    return dio_node_world_orientation(dio_lua_scene(L), dio_lua_check_node(L, 1));
}

static void get_world_rotation(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_field_vec3(L, dio_rotation_angles(world_orientation(L)), field->name);
}

static void set_world_rotation(lua_State *L, const dio_lua_field *field) {
    versors orientation = dio_rotation_from_angles(dio_lua_check_vec3(L, DIO_LUA_VALUE, field->name));
    dio_node_set_world_orientation(dio_lua_scene(L), dio_lua_check_node(L, 1), orientation);
}

enum { RIGHT, UP, FORWARD };

static void get_axis(lua_State *L, const dio_lua_field *field) {
    vec3s axis = {0};
    axis.raw[field->which] = field->which == FORWARD ? -1 : 1;
    dio_lua_push_field_vec3(L, glms_quat_rotatev(world_orientation(L), axis), field->name);
}

static void face(lua_State *L, int direction_index, vec3s up) {
    vec3s direction = dio_lua_check_vec3(L, direction_index, "the direction");
    if (glms_vec3_eq(direction, 0))
        dio_lua_error(L, "the direction must not be zero");
    dio_node_set_world_orientation(dio_lua_scene(L), dio_lua_check_node(L, 1),
                                   dio_rotation_looking(direction, up));
}

static void set_forward(lua_State *L, const dio_lua_field *field) {
    face(L, DIO_LUA_VALUE, DIO_UP);
}

static void get_target(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_node(L, dio_node_target(dio_lua_scene(L), dio_lua_check_node(L, 1)));
}

/* As in a scene file: a node is followed, and a point is looked at once. */
static void set_target(lua_State *L, const dio_lua_field *field) {
    dio_scene *scene = dio_lua_scene(L);
    dio_node node = dio_lua_check_node(L, 1);
    if (lua_isnil(L, DIO_LUA_VALUE))
        dio_node_set_target(scene, node, DIO_NO_NODE);
    else if (dio_lua_is_node(L, DIO_LUA_VALUE))
        dio_node_set_target(scene, node, dio_lua_check_node(L, DIO_LUA_VALUE));
    else
        dio_node_look_at(scene, node, dio_lua_check_point(L, DIO_LUA_VALUE, field->name), DIO_UP);
}

/* ---- Methods ---- */

static int set_position(lua_State *L) {
    dio_node node = dio_lua_check_node(L, 1);
    dio_node_set_place(dio_lua_scene(L), node, dio_lua_check_place_xyz(L, 2, "position"));
    return 0;
}

static int set_rotation(lua_State *L) {
    dio_node node = dio_lua_check_node(L, 1);
    dio_node_set_rotation(dio_lua_scene(L), node, dio_lua_check_xyz(L, 2, "rotation"));
    return 0;
}

static vec3s optional_up(lua_State *L, int index) {
    return lua_isnoneornil(L, index) ? DIO_UP : dio_lua_check_vec3(L, index, "up");
}

static int look_at(lua_State *L) {
    dio_node node = dio_lua_check_node(L, 1);
    bool spelt_out = lua_type(L, 2) == LUA_TNUMBER;
    dio_dvec3 point = spelt_out ? dio_dvec3_stored(dio_lua_check_place_xyz(L, 2, "the target"))
                                : dio_lua_check_point(L, 2, "the target");
    dio_node_look_at(dio_lua_scene(L), node, point, optional_up(L, spelt_out ? 5 : 3));
    return 0;
}

static int look_along(lua_State *L) {
    face(L, 2, optional_up(L, 3));
    return 0;
}

static dio_transform world_transform(lua_State *L) {
    return dio_node_transform(dio_lua_scene(L), dio_lua_check_node(L, 1));
}

static int to_world(lua_State *L) {
    dio_transform world = world_transform(L);
    dio_lua_push_place(L, dio_transform_point(world, dio_lua_check_place(L, 2, "the point")), NULL);
    return 1;
}

static int to_local(lua_State *L) {
    dio_transform world = world_transform(L);
    dio_dvec3 point;
    if (!dio_transform_undo(&world, dio_lua_check_point(L, 2, "the point"), &point))
        dio_lua_error(L, "the node is scaled flat, so the point has no place in it");
    dio_lua_push_place(L, point, NULL);
    return 1;
}

static int bounds(lua_State *L) {
    return dio_lua_push_bounds(L, dio_lua_check_node(L, 1));
}

static int in_view(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    dio_lua_pose_all(L);
    dio_lua_update_origin(L);
    dio_node node = dio_lua_check_node(L, 1);
    dio_box box = dio_node_bounds(scene, node);
    if (dio_box_is_empty(box))
        box = dio_box_add(box, dio_node_world_position(scene, node));
    int width, height;
    dio_scene_picture_size(scene, &width, &height);
    dio_camera view = dio_node_view(scene, dio_scene_camera(scene));
    lua_pushboolean(L, dio_view_test_box(&view, (float)width / (float)height, box) == DIO_IN_VIEW);
    return 1;
}

void dio_lua_open_placement(lua_State *L) {
    static const luaL_Reg methods[] = {{"set_position", set_position},
                                       {"set_rotation", set_rotation},
                                       {"look_at", look_at},
                                       {"look_along", look_along},
                                       {"to_world", to_world},
                                       {"to_local", to_local},
                                       {"bounds", bounds},
                                       {"in_view", in_view},
                                       {0}};
    static const dio_lua_field fields[] = {{"position", get_place, set_place, POSITION},
                                           {"rotation", get_vector, set_vector, ROTATION},
                                           {"scale", get_vector, set_vector, SCALE},
                                           {"pivot", get_place, set_place, PIVOT},
                                           {"x", get_coordinate, set_coordinate, 0},
                                           {"y", get_coordinate, set_coordinate, 1},
                                           {"z", get_coordinate, set_coordinate, 2},
                                           {"world_position", get_world_position, set_world_position, 0},
                                           {"world_rotation", get_world_rotation, set_world_rotation, 0},
                                           {"right", get_axis, NULL, RIGHT},
                                           {"up", get_axis, NULL, UP},
                                           {"forward", get_axis, set_forward, FORWARD},
                                           {"target", get_target, set_target, 0},
                                           {0}};
    dio_lua_extend(L, &dio_lua_node_class, methods, fields);
}
