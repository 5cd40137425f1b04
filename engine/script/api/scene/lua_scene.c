/* The global `scene`: finding, listing, adding and loading nodes. */
#include "script/api/assets/assets.h"
#include "script/api/scene/building.h"
#include "script/api/scene/nodes.h"
#include "script/host/loading.h"

const dio_lua_class dio_lua_scene_class = {.name = "Scene"};

static dio_scene *check_scene(lua_State *L) {
    dio_lua_check(L, 1, &dio_lua_scene_class);
    return dio_lua_scene(L);
}

int dio_lua_push_found(lua_State *L, dio_node scope, bool required) {
    const char *path = dio_lua_check_string(L, 2, "the name");
    dio_node node = dio_scene_find(dio_lua_scene(L), scope, path);
    if (required && dio_node_is_none(node)) {
        char *found = dio_scene_nearest_path(dio_lua_scene(L), scope, path);
        const char *match = lua_pushstring(L, found);
        free(found);
        dio_lua_unknown(L, "node", path, match);
    }
    dio_lua_push_node(L, node);
    return 1;
}

int dio_lua_push_children(lua_State *L, dio_node parent) {
    dio_scene *scene = dio_lua_scene(L);
    lua_newtable(L);
    lua_Integer count = 0;
    for (dio_node child = dio_node_first_child(scene, parent); !dio_node_is_none(child);
         child = dio_node_next_sibling(scene, child)) {
        dio_lua_push_node(L, child);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

int dio_lua_push_box(lua_State *L, dio_box box, dio_dvec3 origin) {
    if (dio_box_is_empty(box))
        return 0;
    dio_lua_push_place(L, dio_offset_by(origin, box.min), NULL);
    dio_lua_push_place(L, dio_offset_by(origin, box.max), NULL);
    return 2;
}

int dio_lua_push_bounds(lua_State *L, dio_node node) {
    dio_lua_pose_all(L);
    dio_dvec3 origin;
    dio_box box = dio_node_exact_bounds(dio_lua_scene(L), node, &origin);
    return dio_lua_push_box(L, box, origin);
}

static int get(lua_State *L) {
    check_scene(L);
    return dio_lua_push_found(L, DIO_NO_NODE, true);
}

static int find(lua_State *L) {
    check_scene(L);
    return dio_lua_push_found(L, DIO_NO_NODE, false);
}

static int children(lua_State *L) {
    check_scene(L);
    return dio_lua_push_children(L, DIO_NO_NODE);
}

static int nodes(lua_State *L) {
    dio_scene *scene = check_scene(L);
    int kind = lua_isnoneornil(L, 2) ? -1 : dio_lua_check_choice(L, 2, "kind", dio_lua_kind_names);
    lua_newtable(L);
    lua_Integer count = 0;
    for (dio_node node = DIO_NO_NODE;
         !dio_node_is_none(node = dio_node_next_under(scene, DIO_NO_NODE, node));) {
        if (kind >= 0 && (int)dio_node_kind_of(scene, node) != kind)
            continue;
        dio_lua_push_node(L, node);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int bounds(lua_State *L) {
    check_scene(L);
    return dio_lua_push_bounds(L, DIO_NO_NODE);
}

static int add(lua_State *L) {
    dio_scene *scene = check_scene(L);
    lua_settop(L, 3);
    if (lua_type(L, 2) != LUA_TSTRING)
        return dio_lua_push_new_node(L, dio_scene_add_object(scene, dio_lua_check_model(L, 2)), 3);
    return dio_lua_add_named(L);
}

static int add_group(lua_State *L) {
    lua_settop(L, 2);
    return dio_lua_push_new_node(L, dio_scene_add_group(check_scene(L)), 2);
}

static int load(lua_State *L) {
    check_scene(L);
    const dio_script_loader *loader = &dio_lua_setup(L)->loader;
    dio_report report = {0};
    dio_script_request request = dio_lua_begin_request(L, 2, &report);
    dio_lua_finish_request(L, &request, loader->include(loader->context, &request));
    return 0;
}

static int clear(lua_State *L) {
    dio_scene *scene = check_scene(L);
    for (dio_node node; !dio_node_is_none(node = dio_node_first_child(scene, DIO_NO_NODE));)
        dio_node_remove(scene, node);
    return 0;
}

void dio_lua_open_scene(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"get", get}, {"find", find},           {"children", children}, {"nodes", nodes}, {"bounds", bounds},
        {"add", add}, {"add_group", add_group}, {"load", load},         {"clear", clear}, {0}};
    dio_lua_extend(L, &dio_lua_scene_class, methods, NULL);
    dio_lua_new(L, &dio_lua_scene_class, 0);
    lua_setglobal(L, "scene");
}
