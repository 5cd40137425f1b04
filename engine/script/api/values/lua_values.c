/* Checking numbers, words, colours and tables of options. */
#include "asset/field.h"
#include "base/nearest.h"
#include "script/api/binding.h"

#include <string.h>

void dio_lua_refuse_number(lua_State *L, int index, const char *what) {
    if (!lua_isnumber(L, index))
        dio_lua_mismatch(L, index, what, "a number");
    double number = lua_tonumber(L, index);
    if (isfinite(number))
        dio_lua_error(L, "%s is too large: %g is past %.2g", what, number, copysign(FLT_MAX, number));
    dio_lua_error(L, "%s must be finite, not %g", what, isnan(number) ? NAN : number);
}

double dio_lua_check_range(lua_State *L, int index, const char *what, double low, double high) {
    double number = dio_lua_check_number(L, index, what);
    if (number >= low && number <= high)
        return number;
    if (isinf(high))
        dio_lua_error(L, "%s must be at least %g, not %.10g", what, low, number);
    dio_lua_error(L, "%s must be from %.10g to %.10g, not %.10g", what, low, high, number);
}

double dio_lua_check_positive(lua_State *L, int index, const char *what) {
    double number = dio_lua_check_number(L, index, what);
    if (number <= 0)
        dio_lua_error(L, "%s must be above 0, not %g", what, number);
    if ((float)number == 0)
        dio_lua_error(L, "%s is too small: %g cannot be told from 0", what, number);
    return number;
}

int dio_lua_check_integer(lua_State *L, int index, const char *what, int low, int high) {
    double number = dio_lua_check_range(L, index, what, low, high);
    if (number != floor(number))
        dio_lua_error(L, "%s must be a whole number, not %.14g", what, number);
    return (int)number;
}

bool dio_lua_check_flag(lua_State *L, int index, const char *what) {
    if (lua_isboolean(L, index))
        return lua_toboolean(L, index);
    if (lua_type(L, index) != LUA_TNUMBER)
        dio_lua_mismatch(L, index, what, "true or false");
    double number = lua_tonumber(L, index);
    if (number != 0 && number != 1)
        dio_lua_error(L, "%s must be true or false, not %g", what, number);
    return number == 1;
}

const char *dio_lua_check_string(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING)
        dio_lua_mismatch(L, index, what, "a string");
    const char *text = lua_tostring(L, index);
    if (strlen(text) != lua_rawlen(L, index))
        dio_lua_error(L, "%s must not hold a zero byte", what);
    return text;
}

/* Pushes the word as Americans spell it. */
static const char *push_american(lua_State *L, const char *word) {
    const char *respelt = luaL_gsub(L, luaL_gsub(L, word, "colour", "color"), "centre", "center");
    lua_remove(L, -2);
    return respelt;
}

static bool is_american_for(lua_State *L, const char *word, const char *ours) {
    bool same = !strcmp(word, push_american(L, ours));
    lua_pop(L, 1);
    return same;
}

int dio_lua_check_choice(lua_State *L, int index, const char *what, const char *const *words) {
    dio_nearest nearest = {.word = dio_lua_check_string(L, index, what)};
    for (int i = 0; words[i]; i++)
        if (!strcmp(words[i], nearest.word))
            return i;
    for (int i = 0; words[i]; i++) {
        if (is_american_for(L, nearest.word, words[i]))
            return i;
        dio_lua_offer(&nearest, words[i]);
    }
    if (nearest.match)
        dio_lua_unknown(L, what, nearest.word, nearest.match);

    lua_pushstring(L, words[0]);
    for (int i = 1; words[i]; i++) {
        lua_pushfstring(L, ", %s", words[i]);
        lua_concat(L, 2);
    }
    dio_lua_error(L, "no %s named '%s'; there are: %s", what, nearest.word, lua_tostring(L, -1));
}

static dio_pixel check_hex_colour(lua_State *L, int index, const char *what) {
    const char *text = lua_tostring(L, index);
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6 && digits != 8) || text[digits + 1])
        dio_lua_error(L, "%s must be {r, g, b} or \"#rrggbb\", not '%s'", what, text);
    uint32_t value = (uint32_t)strtoul(text + 1, NULL, 16);
    if (digits == 3)
        return ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf)) * 0x11 | DIO_BLACK;
    return digits == 6 ? value | DIO_BLACK : value >> 8 | value << 24;
}

static vec3s check_channels(lua_State *L, vec3s colour, const char *what, double most) {
    dio_field_spec spec = {what, .kind = DIO_VALUE_COLOUR, DIO_RANGE(0, (float)fmin(most, FLT_MAX))};
    char *problem = dio_field_check(&spec, (dio_field_value){.colour = colour});
    if (problem)
        dio_lua_raise_owned(L, problem);
    return colour;
}

static bool has_field(lua_State *L, int table, const char *name) {
    bool found = lua_getfield(L, table, name) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

/* A vec3, or a list or {r = , g = , b = } that may have an alpha. */
static vec4s read_colour(lua_State *L, int index, const char *what, bool takes_alpha) {
    static const char *const names[] = {"r", "g", "b", "a"};
    const dio_lua_object *object = lua_touserdata(L, index);
    if (!lua_istable(L, index) && !(object && strcmp(object->class->name, "vec3") == 0))
        dio_lua_mismatch(L, index, what, "{r, g, b} or \"#rrggbb\"");
    index = lua_absindex(L, index);
    size_t length = lua_rawlen(L, index);
    if (object || (!length && has_field(L, index, "x")))
        return glms_vec4(dio_lua_check_vec3(L, index, what), 1);

    if (length && length != 3 && !(takes_alpha && length == 4))
        dio_lua_error(L, "%s needs 3 %snumbers, not %zu", what, takes_alpha ? "or 4 " : "", length);
    if (length)
        dio_lua_check_no_options(L, index, what);
    vec4s colour = {.w = 1};
    for (int i = 0; i < 3 + takes_alpha; i++) {
        if ((length ? lua_rawgeti(L, index, i + 1) : lua_getfield(L, index, names[i])) != LUA_TNIL)
            colour.raw[i] = (float)dio_lua_check_number(L, -1, what);
        else if (i < 3)
            dio_lua_error(L, "%s must be {r, g, b} or \"#rrggbb\", and this table has no %s", what, names[i]);
        lua_pop(L, 1);
    }
    return colour;
}

vec3s dio_lua_check_colour(lua_State *L, int index, const char *what, double most) {
    if (lua_type(L, index) != LUA_TSTRING)
        return check_channels(L, glms_vec3(read_colour(L, index, what, false)), what, most);
    dio_pixel pixel = check_hex_colour(L, index, what);
    if (pixel < DIO_BLACK)
        dio_lua_error(L, "%s has no alpha, so it must be \"#rrggbb\", not '%s'", what,
                      lua_tostring(L, index));
    return dio_pixel_colour(pixel);
}

dio_pixel dio_lua_check_pixel(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) == LUA_TSTRING)
        return check_hex_colour(L, index, what);
    vec4s colour = read_colour(L, index, what, true);
    if (colour.w < 0 || colour.w > 1)
        dio_lua_error(L, "the alpha of %s must be from 0 to 1, not %g", what, colour.w);
    return dio_pixel_from(check_channels(L, glms_vec3(colour), what, 1), colour.w);
}

dio_pixel dio_lua_check_channels(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER)
        return dio_lua_check_pixel(L, index, what);
    if (lua_isnoneornil(L, index + 1))
        return dio_pixel_from(glms_vec3_broadcast((float)dio_lua_check_number(L, index, what)), 1);
    float alpha = lua_isnoneornil(L, index + 3) ? 1 : (float)dio_lua_check_number(L, index + 3, what);
    return dio_pixel_from(dio_lua_check_xyz(L, index, what), alpha);
}

void dio_lua_check_options(lua_State *L, int index, const char *const *names) {
    if (lua_isnoneornil(L, index))
        return;
    if (!lua_istable(L, index))
        dio_lua_mismatch(L, index, "the options", "a table");
    dio_lua_check_list_options(L, index, 0, names);
}

bool dio_lua_option(lua_State *L, int index, const char *name) {
    if (!lua_istable(L, index))
        return false;
    if (lua_getfield(L, index, name) != LUA_TNIL)
        return true;
    lua_pop(L, 1);
    if (!strstr(name, "colour") && !strstr(name, "centre"))
        return false;
    index = lua_absindex(L, index);
    push_american(L, name);
    if (lua_gettable(L, index) != LUA_TNIL)
        return true;
    lua_pop(L, 1);
    return false;
}

double dio_lua_number_option(lua_State *L, int index, const char *name, double otherwise) {
    if (!dio_lua_option(L, index, name))
        return otherwise;
    double number = dio_lua_check_number(L, -1, name);
    lua_pop(L, 1);
    return number;
}

bool dio_lua_flag_option(lua_State *L, int index, const char *name, bool otherwise) {
    if (!dio_lua_option(L, index, name))
        return otherwise;
    bool flag = dio_lua_check_flag(L, -1, name);
    lua_pop(L, 1);
    return flag;
}

/* core.number(value, what [, least]) */
static int number(lua_State *L) {
    lua_pushnumber(L,
                   dio_lua_check_range(L, 1, lua_tostring(L, 2), luaL_optnumber(L, 3, -INFINITY), INFINITY));
    return 1;
}

/* core.colour(value, what) */
static int colour(lua_State *L) {
    dio_lua_push_vec3(L, dio_lua_check_colour(L, 1, lua_tostring(L, 2), 1));
    return 1;
}

/* core.channels(value, what): red, green, blue and alpha */
static int channels(lua_State *L) {
    dio_pixel pixel = dio_lua_check_pixel(L, 1, lua_tostring(L, 2));
    for (int i = 0; i < 4; i++)
        lua_pushnumber(L, (pixel >> (48 - 8 * i) % 32 & 255) / 255.0);
    return 4;
}

/* core.choice(word, what, words) */
static int choice(lua_State *L) {
    const char *words[64] = {0};
    for (size_t i = 0; i + 1 < DIO_COUNT(words) && lua_rawgeti(L, 3, (lua_Integer)i + 1) == LUA_TSTRING;
         i++) {
        words[i] = lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    dio_lua_check_choice(L, 1, lua_tostring(L, 2), words);
    return 0;
}

void dio_lua_open_values(lua_State *L) {
    dio_lua_extend_core(
        L, (const luaL_Reg[]){
               {"number", number}, {"colour", colour}, {"channels", channels}, {"choice", choice}, {0}});
}
