/* The table that the bindings share with the built-in Lua, and the calls that go through it. */
#include "scene/camera/view.h"
#include "script/host/state.h"

static const char core_key;

void dio_lua_create_core(lua_State *L) {
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &core_key);
}

void dio_lua_extend_core(lua_State *L, const luaL_Reg *functions) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &core_key);
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}

void dio_lua_push_core(lua_State *L, const char *name) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &core_key);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

void dio_lua_extend_diorama(lua_State *L, const luaL_Reg *functions) {
    dio_lua_push_core(L, "functions");
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}

void dio_lua_call_core(lua_State *L, const char *name, int argument_count, int result_count) {
    dio_lua_push_core(L, name);
    lua_insert(L, -argument_count - 1);
    lua_call(L, argument_count, result_count);
}

void dio_lua_update_origin(lua_State *L) {
    if (!dio_lua_context_of(L)->drawing)
        dio_scene_update_origin(dio_lua_scene(L));
}

void dio_lua_pose_all(lua_State *L) {
    dio_script *script = dio_lua_script(L);
    if (!script->context.poses_stale)
        return;
    script->context.poses_stale = false;
    dio_physics_show_all(script->context.setup.physics);
    dio_lua_call_core(L, "pose_all", 0, 0);
    script->context.poses_stale = true; /* so that nodes which are then changed are noticed */
}
