/* Lights. `colour` and `shadow` are theirs on a light, and the surface's on any other node. */
#include "script/api/scene/nodes.h"
#include "script/api/scene/surface.h"

static const char *const light_kinds[] = {"distant", "omni", "spot", "diffuse", NULL};

static dio_light *check_light(lua_State *L, const dio_lua_field *field) {
    return dio_node_light(dio_lua_scene(L), dio_lua_check_kind(L, DIO_NODE_LIGHT, field->name));
}

static dio_light *light_or_null(lua_State *L) {
    return dio_node_light(dio_lua_scene(L), dio_lua_check_node(L, 1));
}

static dio_lua_field surface_namesake(const dio_lua_field *field) {
    return (dio_lua_field){.which =
                               (int)(dio_field_find(dio_surface_fields, field->name) - dio_surface_fields)};
}

enum { COLOUR, SHADOW };

static void get_shared(lua_State *L, const dio_lua_field *field) {
    const dio_light *light = light_or_null(L);
    if (!light) {
        dio_lua_field namesake = surface_namesake(field);
        dio_lua_get_node_surface(L, &namesake);
    } else if (field->which == COLOUR)
        dio_lua_push_field_vec3(L, light->colour, field->name);
    else
        lua_pushboolean(L, light->casts_shadows);
}

static void set_shared(lua_State *L, const dio_lua_field *field) {
    if (!light_or_null(L)) {
        dio_lua_field namesake = surface_namesake(field);
        dio_lua_set_node_surface(L, &namesake);
    } else if (field->which == COLOUR) {
        vec3s colour = dio_lua_check_colour(L, DIO_LUA_VALUE, field->name, INFINITY);
        check_light(L, field)->colour = colour; /* asked for afresh: reading a table can run a script */
    } else
        check_light(L, field)->casts_shadows = dio_lua_check_flag(L, DIO_LUA_VALUE, field->name);
}

static void get_kind(lua_State *L, const dio_lua_field *field) {
    lua_pushstring(L, light_kinds[check_light(L, field)->kind]);
}

static void set_kind(lua_State *L, const dio_lua_field *field) {
    check_light(L, field)->kind =
        (dio_light_kind)dio_lua_check_choice(L, DIO_LUA_VALUE, "light", light_kinds);
}

static void get_range(lua_State *L, const dio_lua_field *field) {
    lua_pushnumber(L, check_light(L, field)->range);
}

static void set_range(lua_State *L, const dio_lua_field *field) {
    check_light(L, field)->range = (float)dio_lua_check_range(L, DIO_LUA_VALUE, field->name, 0, INFINITY);
}

static void get_fixed(lua_State *L, const dio_lua_field *field) {
    lua_pushboolean(L, check_light(L, field)->fixed);
}

static void set_fixed(lua_State *L, const dio_lua_field *field) {
    check_light(L, field)->fixed = dio_lua_check_flag(L, DIO_LUA_VALUE, field->name);
}

enum { INNER, OUTER };

static void get_angle(lua_State *L, const dio_lua_field *field) {
    const dio_light *light = check_light(L, field);
    lua_pushnumber(L, field->which == INNER ? light->inner_angle : light->outer_angle);
}

/* Each pushes the other along, so that they can be set in either order. */
static void set_angle(lua_State *L, const dio_lua_field *field) {
    dio_light *light = check_light(L, field);
    float angle = (float)dio_lua_check_range(L, DIO_LUA_VALUE, field->name, 0, 90);
    light->inner_angle = field->which == INNER ? angle : fminf(light->inner_angle, angle);
    light->outer_angle = field->which == OUTER ? angle : fmaxf(light->outer_angle, angle);
}

static int add_light(lua_State *L) {
    dio_lua_check(L, 1, &dio_lua_scene_class);
    lua_settop(L, 3);
    dio_light_kind kind = (dio_light_kind)dio_lua_check_choice(L, 2, "light", light_kinds);
    return dio_lua_push_new_node(L, dio_scene_add_light(dio_lua_scene(L), kind), 3);
}

void dio_lua_open_light(lua_State *L) {
    static const dio_lua_field fields[] = {{"colour", get_shared, set_shared, COLOUR},
                                           {"shadow", get_shared, set_shared, SHADOW},
                                           {"light", get_kind, set_kind, 0},
                                           {"range", get_range, set_range, 0},
                                           {"fixed", get_fixed, set_fixed, 0},
                                           {"inner_angle", get_angle, set_angle, INNER},
                                           {"outer_angle", get_angle, set_angle, OUTER},
                                           {0}};
    dio_lua_extend(L, &dio_lua_node_class, NULL, fields);
    dio_lua_extend(L, &dio_lua_scene_class, (const luaL_Reg[]){{"add_light", add_light}, {0}}, NULL);
}
