/* building.h: adding things by name, as a scene's lines do. */
#pragma once
#include "script/api/binding.h"

/* The rest of scene:add(name, fields), with exactly those three on the stack. */
int dio_lua_add_named(lua_State *L);
/* The scene's, or else the kit's. It lasts until another is set. */
const dio_surface *dio_lua_check_material(lua_State *L, int index);
