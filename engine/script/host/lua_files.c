/* Everything that a script reads comes through here, and so through the mounts. */
#include "script/api/binding.h"
#include "script/host/errors.h"
#include "script/host/limits.h"
#include "script/host/loading.h"
#include "script/host/state.h"

#include <string.h>

typedef struct unread_text {
    const char *start;
    size_t length;
} unread_text;

/* In pieces, so that the time limit can stop a text that is slow to compile. */
static const char *read_piece(lua_State *L, void *context, size_t *size) {
    enum { PIECE = 4096 };
    unread_text *rest = context;
    dio_lua_check_time(L);
    *size = DIO_MIN(rest->length, PIECE);
    rest->length -= *size;
    rest->start += *size;
    return rest->start - *size;
}

/* Never bytecode, which can be crafted to corrupt the interpreter. */
static bool compile_text(lua_State *L, const char *text, size_t length, const char *chunk_name) {
    return lua_load(L, read_piece, &(unread_text){text, length}, chunk_name, "t") == LUA_OK;
}

bool dio_lua_compile(lua_State *L, const dio_file *file, const char *text, size_t length) {
    dio_lua_remember_source(L, file, text);
    size_t shebang = text[0] == '#' ? strcspn(text, "\n") : 0;
    const char *chunk_name = lua_pushfstring(L, "@%s", file->name);
    bool compiled = compile_text(L, text + shebang, length - shebang, chunk_name);
    lua_remove(L, -2);
    return compiled;
}

dio_script_request dio_lua_begin_request(lua_State *L, int index, dio_report *report) {
    dio_script_request request = {.name = dio_lua_check_string(L, index, "the file's name"),
                                  .report = report};
    request.place = dio_lua_place(L, &request.user);
    dio_watchdog_set_rate(dio_lua_script(L)->watchdog, 0.1); /* loading is mostly the engine's work */
    return request;
}

/* An error inside the file says where; one about finding it is already at the script's line. */
static char *describe(const dio_script_request *request, const dio_diagnostic *error) {
    if (!error->file || (error->line == request->place.line && !strcmp(error->file, request->place.file)))
        return dio_string_copy(error->message);
    if (!error->line)
        return dio_format("cannot load %s: %s", error->file, error->message);
    return dio_format("cannot load %s:%d: %s", error->file, error->line, error->message);
}

void dio_lua_finish_request(lua_State *L, const dio_script_request *request, bool succeeded) {
    dio_script *script = dio_lua_script(L);
    dio_watchdog_set_rate(script->watchdog, 1);
    char *message = NULL;
    DIO_EACH (found, request->report->diagnostics) {
        if (!found->is_error)
            dio_warning(script->context.report,
                        (dio_place){found->file, found->line, found->column, found->excerpt}, "%s",
                        found->message);
        else if (!message)
            message = describe(request, found);
    }
    dio_report_clear(request->report);
    if (message)
        dio_lua_raise_owned(L, message);
    if (!succeeded)
        dio_lua_error(L, "cannot load '%s'", request->name);
}

static int push_text(lua_State *L) {
    lua_pushstring(L, lua_touserdata(L, 1));
    return 1;
}

/* Pushes the text of the file named at index 1. */
static const dio_file *read_text(lua_State *L) {
    dio_files *files = dio_lua_setup(L)->files;
    dio_report report = {0};
    dio_script_request request = dio_lua_begin_request(L, 1, &report);
    const dio_file *file = dio_files_require(files, request.user, request.name, request.place, &report);
    char *text = file ? dio_files_read_text(files, file, NULL, &report) : NULL;
    dio_lua_finish_request(L, &request, text);

    lua_pushcfunction(L, push_text);
    lua_pushlightuserdata(L, text);
    int status = lua_pcall(L, 1, 1, 0); /* so that the text is freed even if it does not fit */
    free(text);
    if (status)
        lua_error(L);
    return file;
}

/* diorama.read(name) */
static int read_file(lua_State *L) {
    read_text(L);
    return 1;
}

/* core.compile(name) */
static int compile(lua_State *L) {
    const dio_file *file = read_text(L);
    return dio_lua_compile(L, file, lua_tostring(L, -1), lua_rawlen(L, -1)) ? 1 : lua_error(L);
}

/* core.find(name): the file's path, which is its identity, or nil. */
static int find(lua_State *L) {
    const dio_file *user;
    dio_lua_place(L, &user);
    const dio_file *file = dio_files_find(dio_lua_setup(L)->files, user, lua_tostring(L, 1));
    lua_pushstring(L, file ? file->path : NULL);
    return 1;
}

void dio_lua_open_files(lua_State *L) {
    dio_lua_extend_core(L, (const luaL_Reg[]){{"compile", compile}, {"find", find}, {0}});
    dio_lua_extend_diorama(L, (const luaL_Reg[]){{"read", read_file}, {0}});
}
