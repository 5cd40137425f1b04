/* errors.h: raising errors at the user's line. `what` names a value, as in "speed must be a number". */
#pragma once
#include "base/nearest.h"
#include "script/host/host.h"

/* Raises an error at the line of the user's script that is running. */
_Noreturn void dio_lua_error(lua_State *L, const char *format, ...) DIO_PRINTF(2, 3);
/* Raises "no `what` named 'word'", offering `match` unless that is NULL. */
_Noreturn void dio_lua_unknown(lua_State *L, const char *what, const char *word, const char *match);
/* Raises "`what` must be `wanted`, not" the type of the value at `index`. */
_Noreturn void dio_lua_mismatch(lua_State *L, int index, const char *what, const char *wanted);
/* Raises an error that says `message`, which is freed. */
_Noreturn void dio_lua_raise_owned(lua_State *L, char *message);

/* The innermost line of a user's file that the coroutine is running. `file` may be NULL. */
dio_place dio_lua_place(lua_State *L, const dio_file **file);
/* The line that called the function which that one is in. Its file is NULL if there is none. */
dio_place dio_lua_caller_place(lua_State *L);
/* Reports the error that stops the scripts, unless one already has. */
void dio_lua_report_failure(lua_State *culprit, const char *message);
/* As dio_nearest_offer, but our word for what other engines call the word is the nearest of all. */
void dio_lua_offer(dio_nearest *nearest, const char *candidate);
/* Offers each string key of a table, and returns the nearest to `word`, or NULL. */
const char *dio_lua_nearest_key(lua_State *L, int table, const char *word);

/* Keeps a script's text for as long as the state lasts, so that messages can quote it. */
void dio_lua_remember_source(lua_State *L, const dio_file *file, const char *text);

void dio_lua_open_errors(lua_State *L);
