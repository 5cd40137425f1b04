/* string.find, match, gmatch and gsub, on pattern.h. */
#include "platform/libc.h"
#include "script/host/limits.h"
#include "script/host/pattern.h"
#include "script/host/sandbox.h"

#include <lualib.h>

static void begin(dio_matcher *m, lua_State *L, int text, int pattern) {
    size_t length;
    m->L = L;
    m->text = luaL_checklstring(L, text, &length);
    m->text_end = m->text + length;
    m->pattern = luaL_checklstring(L, pattern, &length);
    m->pattern_end = m->pattern + length;
}

static bool take_anchor(dio_matcher *m) {
    bool is_anchored = *m->pattern == '^';
    m->pattern += is_anchored;
    return is_anchored;
}

/* The third argument, as an offset into the text. It may lie past the end. */
static lua_Integer check_start(const dio_matcher *m) {
    lua_Integer start = luaL_optinteger(m->L, 3, 1), length = m->text_end - m->text;
    return start > 0 ? start - 1 : start == 0 || start < -length ? 0 : length + start;
}

typedef struct span {
    const char *start, *end; /* `end` is NULL if nothing was found */
} span;

/* The first match from an offset on, other than an empty one at `last_end`. */
static span search(dio_matcher *m, lua_Integer offset, bool is_anchored, const char *last_end) {
    for (; offset <= m->text_end - m->text; offset++) {
        span found = {m->text + offset, dio_pattern_match(m, m->text + offset)};
        if (found.end && found.end != last_end)
            return found;
        if (is_anchored)
            break;
    }
    return (span){0};
}

/* In a pattern without captures, the first is the whole match. */
static void push_capture(const dio_matcher *m, int index, span whole) {
    dio_capture capture =
        m->capture_count ? m->captures[index] : (dio_capture){whole.start, whole.end, false};
    if (!capture.end)
        luaL_error(m->L, "unfinished capture");
    else if (capture.is_position)
        lua_pushinteger(m->L, capture.start - m->text + 1);
    else
        lua_pushlstring(m->L, capture.start, (size_t)(capture.end - capture.start));
}

static int push_captures(const dio_matcher *m, int least, span whole) {
    int count = DIO_MAX(m->capture_count, least);
    luaL_checkstack(m->L, count, "too many captures");
    for (int i = 0; i < count; i++)
        push_capture(m, i, whole);
    return count;
}

static bool is_plain(const dio_matcher *m) {
    for (const char *piece = m->pattern; piece < m->pattern_end; piece += strlen(piece) + 1)
        if (strpbrk(piece, "^$*+?.([%-"))
            return false;
    return true;
}

static span search_plainly(dio_matcher *m, lua_Integer offset) {
    size_t length = (size_t)(m->pattern_end - m->pattern);
    lua_Integer left = m->text_end - m->text - offset;
    const char *start = left < 0 ? NULL : dio_memmem(m->text + offset, (size_t)left, m->pattern, length);
    m->capture_count = 0;
    return (span){start, start ? start + length : NULL};
}

static int push_nil(lua_State *L) {
    lua_pushnil(L);
    return 1;
}

static int find(lua_State *L) {
    dio_matcher m;
    begin(&m, L, 1, 2);
    lua_Integer offset = check_start(&m);
    span found = lua_toboolean(L, 4) || is_plain(&m) ? search_plainly(&m, offset)
                                                     : search(&m, offset, take_anchor(&m), NULL);
    if (!found.end)
        return push_nil(L);
    lua_pushinteger(L, found.start - m.text + 1);
    lua_pushinteger(L, found.end - m.text);
    return 2 + push_captures(&m, 0, found);
}

static int match(lua_State *L) {
    dio_matcher m;
    begin(&m, L, 1, 2);
    span found = search(&m, check_start(&m), take_anchor(&m), NULL);
    return found.end ? push_captures(&m, 1, found) : push_nil(L);
}

/* The upvalues of step_gmatch. */
enum { TEXT = 1, PATTERN, OFFSET, HAS_MATCHED };

static int step_gmatch(lua_State *L) {
    dio_matcher m;
    begin(&m, L, lua_upvalueindex(TEXT), lua_upvalueindex(PATTERN));
    lua_Integer offset = lua_tointeger(L, lua_upvalueindex(OFFSET));
    span found =
        search(&m, offset, false, lua_toboolean(L, lua_upvalueindex(HAS_MATCHED)) ? m.text + offset : NULL);
    if (!found.end)
        return 0;
    lua_pushinteger(L, found.end - m.text);
    lua_replace(L, lua_upvalueindex(OFFSET));
    lua_pushboolean(L, true);
    lua_replace(L, lua_upvalueindex(HAS_MATCHED));
    return push_captures(&m, 1, found);
}

static int gmatch(lua_State *L) {
    dio_matcher m;
    begin(&m, L, 1, 2);
    lua_Integer offset = check_start(&m);
    lua_settop(L, PATTERN);
    lua_pushinteger(L, offset);
    lua_pushboolean(L, false);
    lua_pushcclosure(L, step_gmatch, HAS_MATCHED);
    return 1;
}

enum { REPLACEMENT = 3 }; /* among gsub's arguments */

static void add_template(const dio_matcher *m, luaL_Buffer *result, span found) {
    size_t length;
    const char *at = lua_tolstring(m->L, REPLACEMENT, &length), *end = at + length;
    for (const char *escape; (escape = memchr(at, '%', (size_t)(end - at))); at = escape + 2) {
        luaL_addlstring(result, at, (size_t)(escape - at));
        int number = escape[1] - '0';
        if (escape[1] == '%') {
            luaL_addchar(result, '%');
        } else if (number == 0) {
            luaL_addlstring(result, found.start, (size_t)(found.end - found.start));
        } else if (number < 0 || number > 9) {
            luaL_error(m->L, "invalid use of '%%' in replacement string");
        } else if (number > DIO_MAX(m->capture_count, 1)) {
            luaL_error(m->L, "invalid capture index %%%d in replacement string", number);
        } else {
            push_capture(m, number - 1, found);
            luaL_addvalue(result);
        }
    }
    luaL_addlstring(result, at, (size_t)(end - at));
}

/* From a function or a table. */
static void add_looked_up(const dio_matcher *m, luaL_Buffer *result, span found) {
    lua_State *L = m->L;
    if (lua_isfunction(L, REPLACEMENT)) {
        lua_pushvalue(L, REPLACEMENT);
        lua_call(L, push_captures(m, 1, found), 1);
    } else {
        push_capture(m, 0, found);
        lua_gettable(L, REPLACEMENT);
    }
    if (!lua_toboolean(L, -1)) {
        lua_pop(L, 1);
        lua_pushlstring(L, found.start, (size_t)(found.end - found.start));
    } else if (!lua_isstring(L, -1)) {
        luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
    }
    luaL_addvalue(result);
}

static int gsub(lua_State *L) {
    dio_matcher m;
    begin(&m, L, 1, 2);
    bool is_template = lua_isstring(L, REPLACEMENT), is_anchored = take_anchor(&m);
    luaL_argexpected(L, is_template || lua_isfunction(L, REPLACEMENT) || lua_istable(L, REPLACEMENT),
                     REPLACEMENT, "string/function/table");
    lua_Integer most = luaL_optinteger(L, 4, LUA_MAXINTEGER), count = 0;
    luaL_Buffer result;
    luaL_buffinit(L, &result);
    const char *rest = m.text;
    for (; count < most && !(is_anchored && count); count++) {
        dio_lua_check_time(L);
        span found = search(&m, rest - m.text, is_anchored, count ? rest : NULL);
        if (!found.end)
            break;
        luaL_addlstring(&result, rest, (size_t)(found.start - rest));
        (is_template ? add_template : add_looked_up)(&m, &result, found);
        rest = found.end;
    }
    luaL_addlstring(&result, rest, (size_t)(m.text_end - rest));
    luaL_pushresult(&result);
    lua_pushinteger(L, count);
    return 2;
}

void dio_lua_open_patterns(lua_State *L) {
    lua_getglobal(L, LUA_STRLIBNAME);
    luaL_setfuncs(
        L, (const luaL_Reg[]){{"find", find}, {"match", match}, {"gmatch", gmatch}, {"gsub", gsub}, {0}}, 0);
}
