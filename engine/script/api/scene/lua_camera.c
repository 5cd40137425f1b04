/* Cameras: their lenses, the one in use, steering by hand, and the way between picture and world. */
#include "scene/camera/view.h"
#include "script/api/physics/bodies.h"
#include "script/api/scene/fields.h"
#include "script/api/scene/nodes.h"

static dio_lens *check_lens(lua_State *L, const dio_lua_field *field) {
    return dio_node_lens(dio_lua_scene(L), dio_lua_check_kind(L, DIO_NODE_CAMERA, field->name));
}

static void get_focus(lua_State *L, const dio_lua_field *field) {
    dio_node node = check_lens(L, field)->focus_node;
    if (!dio_node_is_none(node) && dio_node_exists(dio_lua_scene(L), node))
        dio_lua_push_node(L, node);
    else
        dio_lua_get_setting(L, field);
}

static void set_focus(lua_State *L, const dio_lua_field *field) {
    if (dio_lua_is_node(L, DIO_LUA_VALUE)) {
        dio_lua_require_physical(L, field->name);
        check_lens(L, field)->focus_node = dio_lua_check_node(L, DIO_LUA_VALUE);
        return;
    }
    if (!lua_toboolean(L, DIO_LUA_VALUE)) {
        lua_pushnumber(L, 0);
        lua_replace(L, DIO_LUA_VALUE);
    }
    dio_lua_set_setting(L, field);
}

static void get_section(lua_State *L, const dio_lua_field *field) {
    dio_section section = check_lens(L, field)->section;
    if (!dio_section_exists(section)) {
        lua_pushnil(L);
        return;
    }
    lua_createtable(L, 4, 1);
    for (int i = 0; i < 4; i++) {
        lua_pushnumber(L, i < 3 ? section.normal.raw[i] : section.offset);
        lua_rawseti(L, -2, i + 1);
    }
    dio_lua_push_vec3(L, section.colour);
    lua_setfield(L, -2, "colour");
}

static dio_section check_section(lua_State *L, int index) {
    if (!lua_istable(L, index))
        dio_lua_mismatch(L, index, "section", "{nx, ny, nz, d}, or nil");
    dio_lua_check_list_options(L, index, 4, (const char *const[]){"colour", NULL});
    double numbers[4];
    for (int i = 0; i < 4; i++) {
        lua_geti(L, index, i + 1);
        numbers[i] = dio_lua_check_number(L, -1, "each of a section's nx, ny, nz and d");
    }
    dio_section section = {dio_narrow((dio_dvec3){{numbers[0], numbers[1], numbers[2]}}),
                           .offset = numbers[3]};
    if (!dio_section_exists(section))
        luaL_error(L, "a section needs a direction, such as 0, 1, 0 for a plan");
    if (dio_lua_option(L, index, "colour"))
        section.colour = dio_lua_check_colour(L, lua_gettop(L), "a section's colour", 1);
    return section;
}

static void set_section(lua_State *L, const dio_lua_field *field) {
    dio_section section =
        lua_toboolean(L, DIO_LUA_VALUE) ? check_section(L, DIO_LUA_VALUE) : (dio_section){0};
    check_lens(L, field)->section = section;
}

static void get_camera(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_node(L, dio_scene_camera(dio_lua_scene(L)));
}

static void set_camera(lua_State *L, const dio_lua_field *field) {
    dio_scene *scene = dio_lua_scene(L);
    if (!dio_lua_is_node(L, DIO_LUA_VALUE))
        dio_lua_mismatch(L, DIO_LUA_VALUE, "scene.camera", "a camera, such as scene:get \"name\"");
    dio_node camera = dio_lua_check_node(L, DIO_LUA_VALUE);
    if (dio_node_kind_of(scene, camera) != DIO_NODE_CAMERA)
        dio_lua_error(L, "scene.camera must be a camera, which %s is not",
                      luaL_tolstring(L, DIO_LUA_VALUE, NULL));
    dio_scene_set_camera(scene, camera);
}

static int add_camera(lua_State *L) {
    dio_lua_check(L, 1, &dio_lua_scene_class);
    lua_settop(L, 2);
    return dio_lua_push_new_node(L, dio_scene_add_camera(dio_lua_scene(L)), 2);
}

static void read_setting(lua_State *L, const char *name, float *setting) {
    if (dio_lua_option(L, 3, name))
        *setting = (float)dio_lua_check_positive(L, -1, name);
}

static void read_settings(lua_State *L, dio_controls *controls) {
    dio_lua_check_options(L, 3, (const char *const[]){"speed", "distance", "turn_step", "zoom_step", NULL});
    read_setting(L, "speed", &controls->speed);
    read_setting(L, "distance", &controls->distance);
    read_setting(L, "turn_step", &controls->turn_step);
    read_setting(L, "zoom_step", &controls->zoom_step);
}

/* camera:control(mode [, settings]) */
static int control(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    dio_node camera = dio_lua_check_kind(L, DIO_NODE_CAMERA, "control");
    dio_control_mode mode = (dio_control_mode)dio_lua_check_choice(L, 2, "control", dio_control_names);
    lua_settop(L, 3);
    dio_camera view = dio_node_view(scene, camera);
    dio_controls controls = dio_controls_for(mode, &view, dio_node_bounds(scene, DIO_NO_NODE));

    if (mode != DIO_CONTROL_WALK)
        read_settings(L, &controls);
    *dio_lua_setup(L)->controls = controls;
    if (mode != DIO_CONTROL_NONE)
        dio_scene_set_camera(scene, camera);
    if (mode == DIO_CONTROL_WALK)
        dio_lua_start_walking(L, 3);
    return 0;
}

typedef struct picture_view {
    dio_camera camera;
    int width, height;
} picture_view;

static picture_view check_view(lua_State *L, const char *method) {
    dio_lua_update_origin(L);
    picture_view view = {.camera =
                             dio_node_view(dio_lua_scene(L), dio_lua_check_kind(L, DIO_NODE_CAMERA, method))};
    dio_scene_picture_size(dio_lua_scene(L), &view.width, &view.height);
    return view;
}

static int project(lua_State *L) {
    picture_view view = check_view(L, "project");
    vec2s point;
    if (!dio_view_project(&view.camera,
                          dio_offset_from(view.camera.origin, dio_lua_check_point(L, 2, "the point")),
                          view.width, view.height, &point))
        return 0;
    lua_pushnumber(L, point.x);
    lua_pushnumber(L, point.y);
    return 2;
}

static int ray(lua_State *L) {
    picture_view view = check_view(L, "ray");
    vec2s point = dio_vec2((float)dio_lua_check_number(L, 2, "x"), (float)dio_lua_check_number(L, 3, "y"));
    dio_ray line = dio_view_ray(&view.camera, point, view.width, view.height);
    dio_lua_push_offset(L, line.origin, NULL);
    dio_lua_push_vec3(L, line.direction);
    return 2;
}

static void frame_once(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    picture_view view = check_view(L, "frame");
    dio_box box = dio_node_bounds(scene, lua_isnoneornil(L, 2) ? DIO_NO_NODE : dio_lua_check_node(L, 2));
    if (dio_box_is_empty(box))
        dio_lua_error(L, "there is nothing visible to frame");
    dio_node_frame(scene, dio_lua_check_node(L, 1), box, glms_vec3_negate(view.camera.forward),
                   (float)view.width / (float)view.height);
}

/* camera:frame([node]) keeps the camera's direction. */
static int frame(lua_State *L) {
    dio_lua_pose_all(L);
    frame_once(L);
    /* Far bounds are rough until the floating origin has followed the camera there. */
    if (dio_is_far(dio_widen(dio_node_world_position(dio_lua_scene(L), dio_lua_check_node(L, 1)))))
        frame_once(L);
    return 0;
}

static int size(lua_State *L) {
    int width, height;
    dio_scene_picture_size(dio_lua_scene(L), &width, &height);
    lua_pushinteger(L, width);
    lua_pushinteger(L, height);
    return 2;
}

void dio_lua_open_camera(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"control", control}, {"project", project}, {"ray", ray}, {"frame", frame}, {0}};
    static const dio_lua_field fields[] = {DIO_LUA_SETTING("fov", VIEW_ANGLE),
                                           DIO_LUA_SETTING("ortho", ORTHO),
                                           DIO_LUA_SETTING("far", FAR),
                                           {"focus", get_focus, set_focus, DIO_SET_FOCUS},
                                           DIO_LUA_SETTING("blur", BLUR),
                                           {"section", get_section, set_section, 0},
                                           {0}};
    static const dio_lua_field scene_fields[] = {{"camera", get_camera, set_camera, 0}, {0}};
    dio_lua_extend(L, &dio_lua_node_class, methods, fields);
    dio_lua_extend(L, &dio_lua_scene_class, (const luaL_Reg[]){{"add_camera", add_camera}, {0}},
                   scene_fields);
    dio_lua_extend_diorama(L, (const luaL_Reg[]){{"size", size}, {0}});
}
