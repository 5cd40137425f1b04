/* `scene.walker`: the body of a camera that walks. */
#include "script/api/physics/bodies.h"
#include "script/api/scene/nodes.h"

static const dio_lua_class walker_class = {.name = "Walker"};

static dio_walker *check_walker(lua_State *L) {
    dio_lua_check(L, 1, &walker_class);
    return dio_physics_walker(dio_lua_physics(L));
}

enum { HEIGHT, RADIUS, EYE_HEIGHT, STEP_HEIGHT, SLOPE, SPEED, JUMP_SPEED };

static float *gait_number(dio_gait *gait, const dio_lua_field *field) {
    return (float *[]){&gait->height, &gait->radius, &gait->eye_height, &gait->step_height,
                       &gait->slope,  &gait->speed,  &gait->jump_speed}[field->which];
}

static void get_gait(lua_State *L, const dio_lua_field *field) {
    lua_pushnumber(L, *gait_number(&check_walker(L)->gait, field));
}

static void set_gait(lua_State *L, const dio_lua_field *field) {
    dio_walker *walker = check_walker(L);
    dio_gait *gait = &walker->gait;
    vec3s eye = dio_walker_eye(walker);
    double low = field->which == HEIGHT || field->which == RADIUS ? 1 / DIO_MAX_MAGNITUDE : 0;
    double high = field->which == SLOPE ? 89 : DIO_MAX_MAGNITUDE;
    float value = (float)dio_lua_check_range(L, DIO_LUA_VALUE, field->name, low, high);
    if (field->which == HEIGHT) {
        float growth = value / gait->height;
        gait->radius *= growth;
        gait->eye_height *= growth;
        gait->step_height *= growth;
    }
    *gait_number(gait, field) = value;
    if (walker->just_placed) /* by its eye; one that is under way keeps its feet on the ground */
        dio_walker_place(walker, eye);
}

static void get_velocity(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_field_vec3(L, check_walker(L)->velocity, field->name);
}

static void set_velocity(lua_State *L, const dio_lua_field *field) {
    vec3s velocity = dio_lua_check_vec3(L, DIO_LUA_VALUE, field->name);
    check_walker(L)->velocity = dio_lua_check_magnitude(L, velocity, field->name);
}

static void get_feet(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_offset(L, check_walker(L)->feet, field->name);
}

static void get_ground(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_node(L, check_walker(L)->ground);
}

static void get_swimming(lua_State *L, const dio_lua_field *field) {
    lua_pushboolean(L, check_walker(L)->swimming);
}

static void get_active(lua_State *L, const dio_lua_field *field) {
    lua_pushboolean(L, dio_physics_is_walking(dio_lua_physics(L)));
}

static dio_stride *check_stride(lua_State *L) {
    check_walker(L);
    if (!dio_physics_is_walking(dio_lua_physics(L)))
        dio_lua_error(L, "nobody is walking: call scene.camera:control \"walk\" first");
    return dio_physics_stride(dio_lua_physics(L));
}

/* walker:go([direction]) */
static int go(lua_State *L) {
    dio_stride *stride = check_stride(L);
    vec3s direction = lua_isnoneornil(L, 2) ? glms_vec3_zero() : dio_lua_check_vec3(L, 2, "the direction");
    stride->direction = dio_lua_check_magnitude(L, direction, "the direction");
    return 0;
}

static int jump(lua_State *L) {
    check_stride(L)->jump = true;
    return 0;
}

static void get_walker(lua_State *L, const dio_lua_field *field) {
    dio_lua_new(L, &walker_class, 0);
}

void dio_lua_start_walking(lua_State *L, int fields) {
    get_walker(L, NULL);
    /* The height comes first, since it sets the other sizes. */
    if (lua_istable(L, fields) && dio_lua_option(L, fields, "height"))
        lua_setfield(L, -2, "height");
    dio_lua_assign(L, -1, fields);
    dio_lua_push_core(L, "play_maps");
    lua_call(L, 0, 0);
}

void dio_lua_open_walker(lua_State *L) {
    static const dio_lua_field fields[] = {{"height", get_gait, set_gait, HEIGHT},
                                           {"radius", get_gait, set_gait, RADIUS},
                                           {"eye_height", get_gait, set_gait, EYE_HEIGHT},
                                           {"step_height", get_gait, set_gait, STEP_HEIGHT},
                                           {"slope", get_gait, set_gait, SLOPE},
                                           {"speed", get_gait, set_gait, SPEED},
                                           {"jump_speed", get_gait, set_gait, JUMP_SPEED},
                                           {"velocity", get_velocity, set_velocity, 0},
                                           {"feet", get_feet, NULL, 0},
                                           {"ground", get_ground, NULL, 0},
                                           {"swimming", get_swimming, NULL, 0},
                                           {"active", get_active, NULL, 0},
                                           {0}};
    static const dio_lua_field scene_fields[] = {{"walker", get_walker, NULL, 0}, {0}};
    dio_lua_extend(L, &walker_class, (const luaL_Reg[]){{"go", go}, {"jump", jump}, {0}}, fields);
    dio_lua_extend(L, &dio_lua_scene_class, NULL, scene_fields);
}
