/* Raising errors at the user's line, and wording the one that stops the scripts. */
#include "base/nearest.h"
#include "script/host/class.h"
#include "script/host/errors.h"
#include "script/host/limits.h"
#include "script/host/sandbox.h"
#include "script/host/state.h"

#include <ctype.h>
#include <string.h>

void dio_lua_remember_source(lua_State *L, const dio_file *file, const char *text) {
    dio_script *script = dio_lua_script(L);
    DIO_EACH (source, script->sources)
        if (source->file == file)
            return;
    DIO_PUSH(script->sources, (dio_script_source){file, dio_string_copy(text)});
}

/* Lua shortens a long name to "..." and its end. */
static const dio_script_source *find_source(const dio_script *script, const char *name, size_t length) {
    bool shortened = length > 3 && !strncmp(name, "...", 3) && length == LUA_IDSIZE - 1;
    size_t kept = shortened ? length - 3 : length;
    DIO_EACH (source, script->sources) {
        size_t whole = strlen(source->file->name);
        if ((shortened ? whole >= kept : whole == kept) &&
            !memcmp(source->file->name + whole - kept, name + length - kept, kept))
            return source;
    }
    return NULL;
}

/* The first frame, from `*level` outward, that runs a user's file. Leaves `*level` just past it. */
static const dio_script_source *find_frame(lua_State *L, int *level, int *line) {
    enum { DEEPEST = 200 };
    lua_Debug frame;
    while (*level < DEEPEST && lua_getstack(L, (*level)++, &frame)) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.source[0] != '@')
            continue;
        const dio_script_source *source = find_source(dio_lua_script(L), frame.source + 1, frame.srclen - 1);
        *line = frame.currentline;
        if (source)
            return source;
    }
    return NULL;
}

dio_place dio_lua_place(lua_State *L, const dio_file **file) {
    const dio_script *script = dio_lua_script(L);
    int level = 0, line = 0;
    const dio_script_source *source = find_frame(L, &level, &line);
    if (!source) {
        source = script->sources.items;
        line = 0;
    }
    if (file)
        *file = source ? source->file : NULL;
    return (dio_place){.file = source ? source->file->name : NULL, .line = line};
}

dio_place dio_lua_caller_place(lua_State *L) {
    int level = 0, line = 0;
    find_frame(L, &level, &line);
    const dio_script_source *source = find_frame(L, &level, &line);
    return source ? (dio_place){.file = source->file->name, .line = line} : (dio_place){0};
}

void dio_lua_raise_owned(lua_State *L, char *message) {
    char text[1024];
    dio_place place = dio_lua_place(L, NULL);
    if (place.line)
        snprintf(text, sizeof text, "%s:%d: %s", place.file, place.line, message);
    else
        snprintf(text, sizeof text, "%s", message);
    free(message);
    lua_pushstring(L, text);
    lua_error(L);
    __builtin_unreachable();
}

void dio_lua_error(lua_State *L, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = dio_vformat(format, arguments);
    va_end(arguments);
    dio_lua_raise_owned(L, message);
}

void dio_lua_unknown(lua_State *L, const char *what, const char *word, const char *match) {
    if (match)
        dio_lua_error(L, "no %s named '%s'; did you mean '%s'?", what, word, match);
    dio_lua_error(L, "no %s named '%s'", what, word);
}

void dio_lua_mismatch(lua_State *L, int index, const char *what, const char *wanted) {
    if (lua_isnoneornil(L, index))
        dio_lua_error(L, "%s must be %s, not nil", what, wanted);
    const dio_lua_object *object = lua_touserdata(L, index);
    dio_lua_error(L, "%s must be %s, not a %s", what, wanted,
                  object ? object->class->name : luaL_typename(L, index));
}

void dio_lua_offer(dio_nearest *nearest, const char *candidate) {
    static const char *const synonyms[][2] = {
        {"alpha", "opacity"},       {"backcolour", "background"}, {"brightness", "colour"},
        {"delete", "remove"},       {"destroy", "remove"},        {"direction", "forward"},
        {"directional", "distant"}, {"duration", "time"},         {"easing", "ease"},
        {"end", "finish"},          {"hidden", "visible"},        {"indices", "triangles"},
        {"intensity", "colour"},    {"material", "use"},          {"point", "omni"},
        {"pos", "position"},        {"rot", "rotation"},          {"rotate", "turn"},
        {"size", "scale"},          {"target", "look"},           {"texture", "image"},
        {"translate", "move_by"},   {"vertices", "positions"},
    };
    for (size_t i = 0; i < DIO_COUNT(synonyms); i++)
        if (!strcmp(nearest->word, synonyms[i][0]) && !strcmp(candidate, synonyms[i][1]))
            *nearest = (dio_nearest){nearest->word, candidate, 0};
    dio_nearest_offer(nearest, candidate);
}

const char *dio_lua_nearest_key(lua_State *L, int table, const char *word) {
    table = lua_absindex(L, table);
    dio_nearest nearest = {.word = word};
    lua_Integer count = dio_lua_push_keys(L, table);
    for (lua_Integer i = 1; i <= count; i++) {
        if (lua_rawgeti(L, -1, i) == LUA_TSTRING)
            dio_lua_offer(&nearest, lua_tostring(L, -1)); /* the table keeps the string alive */
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return nearest.match;
}

/* Steps over each "file:line: " that starts the message. The last is where the error was raised. */
static const char *strip_places(const dio_script *script, const char *message,
                                const dio_script_source **source, int *line) {
    for (const char *colon = message; (colon = strchr(colon, ':'));) {
        char *end;
        long number = strtol(colon + 1, &end, 10);
        const dio_script_source *found = isdigit((unsigned char)colon[1]) && !strncmp(end, ": ", 2)
                                             ? find_source(script, message, (size_t)(colon - message))
                                             : NULL;
        if (!found) {
            colon++;
            continue;
        }
        *source = found;
        *line = (int)number;
        colon = message = end + 2;
    }
    return message;
}

static const char *start_of_line(const char *text, int line) {
    for (; text && line > 1; line--)
        if ((text = strchr(text, '\n')))
            text++;
    return line == 1 ? text : NULL;
}

/* The nearest line of another file that led into this one. */
static const dio_script_source *find_caller(lua_State *L, const dio_script_source *callee, int *line) {
    bool inside = false;
    int level = 0;
    for (const dio_script_source *source; (source = find_frame(L, &level, line)); inside |= source == callee)
        if (inside && source != callee)
            return source;
    return NULL;
}

static void report_overrun(dio_script *script, dio_place place) {
    if (script->context.out_of_time)
        dio_error(script->context.report, place,
                  "the script ran for %g s without waiting; put wait() in a loop that is meant to go on, or "
                  "raise --script-time",
                  script->context.setup.time_limit);
    else
        dio_error(script->context.report, place,
                  "the script needs more than its %g MB of memory; --script-memory raises the limit",
                  (double)script->context.setup.memory_limit / (1 << 20));
}

void dio_lua_report_failure(lua_State *culprit, const char *message) {
    dio_script *script = dio_lua_script(culprit);
    if (script->failed)
        return;
    script->failed = true;

    int level = 0, line = 0, caller_line = 0;
    const dio_script_source *source = find_frame(culprit, &level, &line);
    message = strip_places(script, message ? message : "the script failed", &source, &line);
    const dio_script_source *caller = find_caller(culprit, source, &caller_line);

    dio_place place = source ? (dio_place){source->file->name, line, 0, start_of_line(source->text, line)}
                             : dio_lua_place(culprit, NULL);
    if (dio_script_is_over_limit(script))
        report_overrun(script, place);
    else if (caller)
        dio_error(script->context.report, place, "%s (called from %s:%d)", message, caller->file->name,
                  caller_line);
    else
        dio_error(script->context.report, place, "%s", message);
}

/* core.fail(message) */
static int fail(lua_State *L) {
    dio_lua_error(L, "%s", luaL_checkstring(L, 1));
}

/* core.unknown(what, word, set) */
static int unknown(lua_State *L) {
    const char *word = luaL_tolstring(L, 2, NULL);
    dio_lua_unknown(L, lua_tostring(L, 1), word, dio_lua_nearest_key(L, 3, word));
}

/* core.mismatch(value, what, wanted) */
static int mismatch(lua_State *L) {
    dio_lua_mismatch(L, 1, lua_tostring(L, 2), lua_tostring(L, 3));
}

/* core.nearest(set, word) */
static int nearest(lua_State *L) {
    lua_pushstring(L, dio_lua_nearest_key(L, 1, luaL_checkstring(L, 2)));
    return 1;
}

/* core.stop(coroutine, message) */
static int stop(lua_State *L) {
    dio_lua_report_failure(lua_tothread(L, 1), lua_tostring(L, 2));
    dio_lua_enforce_limits(L, L);
    return 0;
}

/* core.is_method(function): whether it was written with a colon. */
static int is_method(lua_State *L) {
    const char *first_parameter = lua_getlocal(L, NULL, 1);
    lua_pushboolean(L, first_parameter && strcmp(first_parameter, "self") == 0);
    return 1;
}

/* core.warn(function, message), at the line where the function begins. */
static int warn(lua_State *L) {
    const dio_script *script = dio_lua_script(L);
    lua_Debug about;
    lua_pushvalue(L, 1);
    lua_getinfo(L, ">S", &about);
    const dio_script_source *source = find_source(script, about.source + 1, strlen(about.source + 1));
    if (source)
        dio_warning(script->context.report,
                    (dio_place){source->file->name, about.linedefined, 0,
                                start_of_line(source->text, about.linedefined)},
                    "%s", lua_tostring(L, 2));
    return 0;
}

void dio_lua_open_errors(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"fail", fail}, {"unknown", unknown},     {"mismatch", mismatch}, {"nearest", nearest},
        {"stop", stop}, {"is_method", is_method}, {"warn", warn},         {0}};
    dio_lua_extend_core(L, functions);
}
