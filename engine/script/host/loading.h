/* loading.h: how scripts read files, which is always through the mounts. */
#pragma once
#include "script/host/host.h"

/* Pushes the file as a function, or else a message. */
bool dio_lua_compile(lua_State *L, const dio_file *file, const char *text, size_t length);
/* Bracket one call of the loader, for the name at `index`. Finishing raises the error, if there was one. */
dio_script_request dio_lua_begin_request(lua_State *L, int index, dio_report *report);
void dio_lua_finish_request(lua_State *L, const dio_script_request *request, bool succeeded);

void dio_lua_open_files(lua_State *L);
