/* Nodes as Lua values, and their place in the tree. */
#include "script/api/scene/nodes.h"

#include <string.h>

const char *const dio_lua_kind_names[] = {"group", "object", "light", "camera", NULL};

static const char values_key; /* in the registry: the Lua value for each slot of the scene */

bool dio_lua_is_node(lua_State *L, int index) {
    return dio_lua_test(L, index, &dio_lua_node_class);
}

static inline dio_node check_handle(lua_State *L, int index) {
    return *(const dio_node *)dio_lua_check(L, index, &dio_lua_node_class);
}

static void catch_up(lua_State *L, int index) {
    dio_lua_context *context = dio_lua_context_of(L);
    index = lua_absindex(L, index);
    context->poses_stale = false;
    dio_physics_show(context->setup.physics, check_handle(L, index));
    dio_lua_push_core(L, "pose_node");
    lua_pushvalue(L, index);
    lua_call(L, 1, 0);
    context->poses_stale = true;
}

dio_node dio_lua_check_node(lua_State *L, int index) {
    const dio_lua_context *context = dio_lua_context_of(L);
    dio_node node = check_handle(L, index);
    if (context->poses_stale)
        catch_up(L, index);
    if (!dio_node_exists(context->setup.scene, node))
        dio_lua_error(L, "this node has been removed; node.exists tells");
    return node;
}

dio_node dio_lua_check_kind(lua_State *L, dio_node_kind kind, const char *member) {
    dio_node node = dio_lua_check_node(L, 1);
    dio_node_kind actual = dio_node_kind_of(dio_lua_scene(L), node);
    if (actual != kind)
        dio_lua_error(L, "only %ss have '%s', and this node is %s %s", dio_lua_kind_names[kind], member,
                      actual == DIO_NODE_OBJECT ? "an" : "a", dio_lua_kind_names[actual]);
    return node;
}

void dio_lua_push_node(lua_State *L, dio_node node) {
    if (dio_node_is_none(node)) {
        lua_pushnil(L);
        return;
    }
    lua_rawgetp(L, LUA_REGISTRYINDEX, &values_key);
    if (lua_rawgeti(L, -1, node.index) == LUA_TNIL || !dio_node_equals(check_handle(L, -1), node)) {
        lua_pop(L, 1);
        *(dio_node *)dio_lua_new(L, &dio_lua_node_class, sizeof node) = node;
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, node.index);
    }
    lua_remove(L, -2);
}

int dio_lua_push_new_node(lua_State *L, dio_node node, int fields) {
    if (dio_node_is_none(node))
        dio_lua_error(L, "a scene holds at most %d nodes", DIO_MAX_NODES);
    dio_place place = dio_lua_place(L, NULL);
    dio_node_set_source(dio_lua_scene(L), node, place.file, place.line);
    dio_node_set_caller(dio_lua_scene(L), node, dio_lua_caller_place(L));
    dio_lua_push_node(L, node);
    dio_lua_assign(L, -1, fields);
    return 1;
}

dio_dvec3 dio_lua_check_point(lua_State *L, int index, const char *what) {
    if (dio_lua_is_node(L, index))
        return dio_node_world_place(dio_lua_scene(L), dio_lua_check_node(L, index));
    return dio_dvec3_stored(dio_lua_check_place(L, index, what));
}

void dio_lua_check_parenting(lua_State *L, dio_parenting outcome) {
    if (outcome == DIO_PARENT_CYCLE)
        dio_lua_error(L, "a node cannot hang from itself, or from a node under it");
    if (outcome == DIO_PARENT_TOO_DEEP)
        dio_lua_error(L, "nodes nest at most %d deep", DIO_MAX_DEPTH);
}

/* ---- Fields ---- */

static void get_exists(lua_State *L, const dio_lua_field *field) {
    lua_pushboolean(L, dio_node_exists(dio_lua_scene(L), check_handle(L, 1)));
}

static void get_kind(lua_State *L, const dio_lua_field *field) {
    lua_pushstring(L, dio_lua_kind_names[dio_node_kind_of(dio_lua_scene(L), dio_lua_check_node(L, 1))]);
}

static void get_name(lua_State *L, const dio_lua_field *field) {
    lua_pushstring(L, dio_node_name(dio_lua_scene(L), dio_lua_check_node(L, 1)));
}

static void set_name(lua_State *L, const dio_lua_field *field) {
    const char *name = lua_isnil(L, DIO_LUA_VALUE) ? NULL : dio_lua_check_string(L, DIO_LUA_VALUE, "name");
    if (name && (!name[0] || strchr(name, '/')))
        dio_lua_error(L, "a name must not be empty or hold a '/'");
    if (!dio_node_set_name(dio_lua_scene(L), dio_lua_check_node(L, 1), name))
        dio_lua_error(L, "another node is already named '%s'", name);
}

static void get_parent(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_node(L, dio_node_parent(dio_lua_scene(L), dio_lua_check_node(L, 1)));
}

static void set_parent(lua_State *L, const dio_lua_field *field) {
    if (!lua_isnil(L, DIO_LUA_VALUE) && !dio_lua_is_node(L, DIO_LUA_VALUE))
        dio_lua_mismatch(L, DIO_LUA_VALUE, "parent", "a node, such as scene:get \"name\", or nil");
    dio_node parent = lua_isnil(L, DIO_LUA_VALUE) ? DIO_NO_NODE : dio_lua_check_node(L, DIO_LUA_VALUE);
    dio_lua_check_parenting(L, dio_node_set_parent(dio_lua_scene(L), dio_lua_check_node(L, 1), parent));
}

enum { VISIBLE, SOLID };

static void get_switch(lua_State *L, const dio_lua_field *field) {
    lua_pushboolean(L, (field->which == SOLID ? dio_node_solid : dio_node_visible)(dio_lua_scene(L),
                                                                                   dio_lua_check_node(L, 1)));
}

static void set_switch(lua_State *L, const dio_lua_field *field) {
    (field->which == SOLID ? dio_node_set_solid : dio_node_set_visible)(
        dio_lua_scene(L), dio_lua_check_node(L, 1), dio_lua_check_flag(L, DIO_LUA_VALUE, field->name));
}

static void get_data(lua_State *L, const dio_lua_field *field) {
    if (lua_getiuservalue(L, 1, 1) != LUA_TNIL)
        return;
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, 1);
}

static void set_data(lua_State *L, const dio_lua_field *field) {
    lua_pushvalue(L, DIO_LUA_VALUE);
    lua_setiuservalue(L, 1, 1);
}

/* ---- Methods ---- */

static int get(lua_State *L) {
    return dio_lua_push_found(L, dio_lua_check_node(L, 1), true);
}

static int find(lua_State *L) {
    return dio_lua_push_found(L, dio_lua_check_node(L, 1), false);
}

static int children(lua_State *L) {
    return dio_lua_push_children(L, dio_lua_check_node(L, 1));
}

static int clone_node(lua_State *L) {
    lua_settop(L, 2);
    return dio_lua_push_new_node(L, dio_node_clone(dio_lua_scene(L), dio_lua_check_node(L, 1)), 2);
}

static int remove_node(lua_State *L) {
    if (dio_node_exists(dio_lua_scene(L), check_handle(L, 1)))
        dio_node_remove(dio_lua_scene(L), dio_lua_check_node(L, 1));
    return 0;
}

static int set(lua_State *L) {
    dio_lua_check_node(L, 1);
    dio_lua_assign(L, 1, 2);
    lua_settop(L, 1);
    return 1;
}

static int describe(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    dio_node node = check_handle(L, 1);
    const char *kind =
        dio_node_exists(scene, node) ? dio_lua_kind_names[dio_node_kind_of(scene, node)] : "removed node";
    const char *name = dio_node_name(scene, node);
    lua_pushfstring(L, name ? "%s '%s'" : "%s", kind, name);
    return 1;
}

static inline double check_part(lua_State *L, int part) {
    lua_rawgeti(L, DIO_LUA_VALUE, part);
    return dio_lua_check_number(L, DIO_LUA_VALUE + part, "position");
}

/* Most assignments are to `position`, so that is spared the search among the members, and a list of three
 * every call into Lua that it can do without. */
__attribute__((flatten)) static int assign(lua_State *L) {
    const dio_lua_context *context = dio_lua_context_of(L);
    if (lua_topointer(L, 2) != context->position_key)
        return dio_lua_set_member(L);
    dio_node node = dio_lua_check_node(L, 1);
    if (lua_istable(L, DIO_LUA_VALUE) && lua_rawlen(L, DIO_LUA_VALUE) == 3) {
        double x = check_part(L, 1), y = check_part(L, 2), z = check_part(L, 3);
        dio_node_set_place(context->setup.scene, node, (dio_dvec3){{x, y, z}});
    } else {
        dio_node_set_place(context->setup.scene, node, dio_lua_check_place(L, DIO_LUA_VALUE, "position"));
    }
    return 0;
}

const dio_lua_class dio_lua_node_class = {
    .name = "Node",
    .metamethods = (const luaL_Reg[]){{"__newindex", assign}, {"__tostring", describe}, {0}},
    .advice = "; keep values of your own in node.data"};

/* core.parent_of(node), which neither poses the node nor minds that it has gone. */
static int parent_of(lua_State *L) {
    dio_lua_push_node(L, dio_node_parent(dio_lua_scene(L), check_handle(L, 1)));
    return 1;
}

void dio_lua_open_node(lua_State *L) {
    static const luaL_Reg methods[] = {{"get", get},
                                       {"find", find},
                                       {"children", children},
                                       {"clone", clone_node},
                                       {"remove", remove_node},
                                       {"set", set},
                                       {0}};
    static const dio_lua_field fields[] = {{"exists", get_exists, NULL, 0},
                                           {"kind", get_kind, NULL, 0},
                                           {"name", get_name, set_name, 0},
                                           {"parent", get_parent, set_parent, 0},
                                           {"visible", get_switch, set_switch, VISIBLE},
                                           {"solid", get_switch, set_switch, SOLID},
                                           {"data", get_data, set_data, 0},
                                           {0}};
    dio_lua_extend(L, &dio_lua_node_class, methods, fields);
    dio_lua_extend_core(L, (const luaL_Reg[]){{"parent_of", parent_of}, {0}});
    lua_pushliteral(L, "position");
    dio_lua_context_of(L)->position_key = lua_topointer(L, -1);
    luaL_ref(L, LUA_REGISTRYINDEX);
    lua_newtable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &values_key);
}
