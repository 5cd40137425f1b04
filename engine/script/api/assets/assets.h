/* assets.h: textures, models and meshes as Lua values. */
#pragma once
#include "script/api/binding.h"

extern const dio_lua_class dio_lua_texture_class, dio_lua_mesh_class;

/* Each takes an object or a file's name, which it replaces by the object. The result is borrowed from it. */
dio_texture *dio_lua_check_texture(lua_State *L, int index);
struct dio_model *dio_lua_check_model(lua_State *L, int index);
/* NULL is nil. */
void dio_lua_push_texture(lua_State *L, dio_texture *texture);
/* The pixels of the texture at `index`, which a script must have made, to write in. */
dio_image dio_lua_edit_texture(lua_State *L, int index);

/* A Model, or a Mesh, which is a model of one part that its script may edit. */
typedef struct dio_lua_model {
    struct dio_model *model;
    dio_dvec3 first_origin; /* a Mesh's: that of the positions which it was made with */
} dio_lua_model;

extern const luaL_Reg dio_lua_model_metamethods[];
