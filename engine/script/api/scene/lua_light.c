/* Lights. `colour` and `shadow` are theirs on a light, and the surface's on any other node. */
#include "script/api/scene/fields.h"
#include "script/api/scene/nodes.h"
#include "script/api/scene/surface.h"

static bool is_light(lua_State *L) {
    return dio_node_kind_of(dio_lua_scene(L), dio_lua_check_node(L, 1)) == DIO_NODE_LIGHT;
}

static dio_lua_field surface_namesake(const dio_lua_field *field) {
    return (dio_lua_field){.which =
                               (int)(dio_field_find(dio_surface_fields, field->name) - dio_surface_fields)};
}

static void get_shared(lua_State *L, const dio_lua_field *field) {
    if (is_light(L)) {
        dio_lua_get_setting(L, field);
        return;
    }
    dio_lua_field namesake = surface_namesake(field);
    dio_lua_get_node_surface(L, &namesake);
}

static void set_shared(lua_State *L, const dio_lua_field *field) {
    if (is_light(L)) {
        dio_lua_set_setting(L, field);
        return;
    }
    dio_lua_field namesake = surface_namesake(field);
    dio_lua_set_node_surface(L, &namesake);
}

static int add_light(lua_State *L) {
    dio_lua_check(L, 1, &dio_lua_scene_class);
    lua_settop(L, 3);
    dio_light_kind kind = (dio_light_kind)dio_lua_check_field(L, 2, &dio_settings[DIO_SET_LIGHT_KIND]).choice;
    return dio_lua_push_new_node(L, dio_scene_add_light(dio_lua_scene(L), kind), 3);
}

void dio_lua_open_light(lua_State *L) {
    static const dio_lua_field fields[] = {{"colour", get_shared, set_shared, DIO_SET_LIGHT_COLOUR},
                                           {"shadow", get_shared, set_shared, DIO_SET_LIGHT_SHADOW},
                                           DIO_LUA_SETTING("light", LIGHT_KIND),
                                           DIO_LUA_SETTING("range", LIGHT_RANGE),
                                           DIO_LUA_SETTING("fixed", LIGHT_FIXED),
                                           DIO_LUA_SETTING("size", LIGHT_SIZE),
                                           DIO_LUA_SETTING("inner_angle", INNER_ANGLE),
                                           DIO_LUA_SETTING("outer_angle", OUTER_ANGLE),
                                           {0}};
    dio_lua_extend(L, &dio_lua_node_class, NULL, fields);
    dio_lua_extend(L, &dio_lua_scene_class, (const luaL_Reg[]){{"add_light", add_light}, {0}}, NULL);
}
