/* vec3: three doubles, for points, directions, angles and colours. */
#include "script/api/values/triple.h"

typedef struct lua_vec3 {
    triple value;
    const char *field; /* what a read-only one was read from */
} lua_vec3;

static const dio_lua_class vec3_class;

/* In place of a field's name: it is being tweened, and is behind the time. See tweened_tables.lua. */
static const char hidden[] = "";

static inline lua_vec3 *test_vec3(lua_State *L, int index) {
    lua_vec3 *vector = dio_lua_test(L, index, &vec3_class);
    if (vector && vector->field == hidden) {
        vector->field = NULL;
        lua_pushvalue(L, index);
        dio_lua_push_core(L, "reveal");
        lua_insert(L, -2);
        lua_call(L, 1, 0);
    }
    return vector;
}

static inline int push_from(lua_State *L, triple value, const char *field) {
    *(lua_vec3 *)dio_lua_new_bare(L, &vec3_class, sizeof(lua_vec3), 0) = (lua_vec3){value, field};
    lua_rawgeti(L, LUA_REGISTRYINDEX, dio_lua_context_of(L)->vec3_metatable);
    lua_setmetatable(L, -2);
    return 1;
}

static inline int push(lua_State *L, triple value) {
    return push_from(L, value, NULL);
}

void dio_lua_push_field_vec3(lua_State *L, vec3s value, const char *field) {
    push_from(L, (triple){{value.x, value.y, value.z}}, field);
}

void dio_lua_push_place(lua_State *L, dio_dvec3 place, const char *field) {
    push_from(L, (triple){{place.x, place.y, place.z}}, field);
}

void dio_lua_push_offset(lua_State *L, vec3s offset, const char *field) {
    dio_lua_push_place(L, dio_offset_by(dio_scene_origin(dio_lua_scene(L)), offset), field);
}

void dio_lua_push_vec3(lua_State *L, vec3s value) {
    dio_lua_push_field_vec3(L, value, NULL);
}

/* Not the usual list of three, so {x = , y = , z = } or a mistake. */
static void push_named_parts(lua_State *L, int index, const char *what) {
    static const char *const names[] = {"x", "y", "z", "r", "g", "b"};
    if (!lua_istable(L, index))
        dio_lua_mismatch(L, index, what, "a vec3 or {x, y, z}");
    index = lua_absindex(L, index);
    int missing = -1, given = -1;
    for (int i = 0; i < 3; i++) {
        int name = i;
        if (lua_getfield(L, index, names[name]) == LUA_TNIL) {
            lua_pop(L, 1);
            lua_getfield(L, index, names[name += 3]);
        }
        *(lua_isnil(L, -1) ? &missing : &given) = name;
    }
    if (missing >= 0 && lua_rawlen(L, index))
        dio_lua_error(L, "%s needs 3 numbers, not %zu", what, (size_t)lua_rawlen(L, index));
    if (missing >= 0 && given < 0)
        dio_lua_error(L, "%s needs 3 numbers, and this table has none", what);
    if (missing >= 0)
        dio_lua_error(L, "%s needs 3 numbers, but has no %s", what, names[missing % 3 + given / 3 * 3]);
}

static inline triple check_as(lua_State *L, int index, const char *what) {
    const lua_vec3 *vector = test_vec3(L, index);
    if (vector)
        return vector->value;
    if (lua_istable(L, index) && lua_rawlen(L, index) == 3)
        for (int i = 0; i < 3; i++)
            lua_rawgeti(L, index < 0 ? index - i : index, i + 1);
    else
        push_named_parts(L, index, what);
    double x = dio_lua_check_number(L, -3, what), y = dio_lua_check_number(L, -2, what);
    double z = dio_lua_check_number(L, -1, what);
    lua_pop(L, 3);
    return (triple){{x, y, z}};
}

static triple check(lua_State *L, int index) {
    return check_as(L, index, "the vector");
}

triple dio_lua_check_triple(lua_State *L, int index) {
    return check(L, index);
}

static inline double check_part(lua_State *L, double number, const char *what) {
    if (fabs(number) <= FLT_MAX)
        return number;
    lua_pushnumber(L, number);
    dio_lua_refuse_number(L, -1, what);
}

dio_dvec3 dio_lua_check_place(lua_State *L, int index, const char *what) {
    triple value = check_as(L, index, what);
    return (dio_dvec3){{check_part(L, value.at[0], what), check_part(L, value.at[1], what),
                        check_part(L, value.at[2], what)}};
}

vec3s dio_lua_check_vec3(lua_State *L, int index, const char *what) {
    return dio_narrow(dio_lua_check_place(L, index, what));
}

dio_dvec3 dio_lua_check_place_xyz(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER)
        return dio_lua_check_place(L, index, what);
    double x = dio_lua_check_number(L, index, what), y = dio_lua_check_number(L, index + 1, what);
    return (dio_dvec3){{x, y, dio_lua_check_number(L, index + 2, what)}};
}

vec3s dio_lua_check_xyz(lua_State *L, int index, const char *what) {
    return dio_narrow(dio_lua_check_place_xyz(L, index, what));
}

vec2s dio_lua_check_pair(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index))
        return glms_vec2(dio_lua_check_vec3(L, index, what));
    if (lua_rawlen(L, index) != 2)
        dio_lua_error(L, "%s needs 2 numbers, not %zu", what, (size_t)lua_rawlen(L, index));
    vec2s pair;
    for (int i = 0; i < 2; i++) {
        lua_rawgeti(L, index, i + 1);
        pair.raw[i] = (float)dio_lua_check_number(L, -1, what);
        lua_pop(L, 1);
    }
    return pair;
}

vec3s dio_lua_check_scale(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TNUMBER)
        return glms_vec3_broadcast((float)dio_lua_check_number(L, index, "scale"));
    return dio_lua_check_vec3(L, index, "scale");
}

/* vec3(x, y, z), vec3(other), vec3(n) or vec3() */
static int create(lua_State *L) {
    const char *what = "each part of a vec3";
    int count = lua_gettop(L);
    if (count == 3) {
        double x = dio_lua_check_number(L, 1, what), y = dio_lua_check_number(L, 2, what);
        return push(L, (triple){{x, y, dio_lua_check_number(L, 3, what)}});
    }
    if (count > 1)
        dio_lua_error(L, "vec3 takes 3 numbers, not %d", count);
    if (count && lua_type(L, 1) != LUA_TNUMBER)
        return push(L, check(L, 1));
    double part = count ? dio_lua_check_number(L, 1, what) : 0;
    return push(L, (triple){{part, part, part}});
}

/* ---- Arithmetic ---- */

static int push_number(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

/* For * and /, where a number stands for all three parts. */
static triple check_factor(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TNUMBER)
        return check(L, index);
    double number = lua_tonumber(L, index);
    return (triple){{number, number, number}};
}

static int add(lua_State *L) {
    return push(L, mix(check(L, 1), 1, check(L, 2), 1));
}

static int subtract(lua_State *L) {
    return push(L, mix(check(L, 1), 1, check(L, 2), -1));
}

static int negate(lua_State *L) {
    return push(L, mix((triple){0}, 0, check(L, 1), -1));
}

static int multiply(lua_State *L) {
    triple a = check_factor(L, 1), b = check_factor(L, 2);
    return push(L, (triple){{a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2]}});
}

static int divide(lua_State *L) {
    triple a = check_factor(L, 1), b = check_factor(L, 2);
    return push(L, (triple){{a.at[0] / b.at[0], a.at[1] / b.at[1], a.at[2] / b.at[2]}});
}

/* As floats, so that a field equals the vector that it was given; but far places are kept in doubles. */
static int equals(lua_State *L) {
    const lua_vec3 *a = test_vec3(L, 1), *b = test_vec3(L, 2);
    bool same = a && b;
    for (int i = 0; i < 3 && same; i++)
        same = (float)a->value.at[i] == (float)b->value.at[i] && fabs(a->value.at[i] - b->value.at[i]) < 1e-3;
    lua_pushboolean(L, same);
    return 1;
}

static int describe(lua_State *L) {
    triple a = check(L, 1);
    int digits = dio_is_far((dio_dvec3){{a.at[0], a.at[1], a.at[2]}}) ? 10 : 6;
    char text[80];
    snprintf(text, sizeof text, "vec3(%.*g, %.*g, %.*g)", digits, a.at[0] + 0, digits, a.at[1] + 0, digits,
             a.at[2] + 0); /* no -0 */
    lua_pushstring(L, text);
    return 1;
}

static int count_parts(lua_State *L) {
    lua_pushinteger(L, 3);
    return 1;
}

static int concatenate(lua_State *L) {
    luaL_tolstring(L, 1, NULL);
    luaL_tolstring(L, 2, NULL);
    lua_concat(L, 2);
    return 1;
}

/* ---- Methods ---- */

static int method_length(lua_State *L) {
    return push_number(L, length(check(L, 1)));
}

static int method_distance(lua_State *L) {
    return push_number(L, length(mix(check(L, 1), 1, check(L, 2), -1)));
}

static int method_dot(lua_State *L) {
    return push_number(L, dot(check(L, 1), check(L, 2)));
}

static int method_cross(lua_State *L) {
    return push(L, cross(check(L, 1), check(L, 2)));
}

static int method_normalized(lua_State *L) {
    return push(L, unit(check(L, 1)));
}

static int method_angle(lua_State *L) {
    return push_number(L, degrees_between(check(L, 1), check(L, 2)));
}

static int method_lerp(lua_State *L) {
    double share = dio_lua_check_number(L, 3, "the share");
    return push(L, mix(check(L, 1), 1 - share, check(L, 2), share));
}

static int method_rotated(lua_State *L) {
    triple a = check(L, 1), axis = check_as(L, 2, "the axis");
    double degrees = dio_lua_check_number(L, 3, "the angle");
    if (!length(axis))
        dio_lua_error(L, "the axis must not be zero");
    return push(L, rotated(a, axis, degrees));
}

static int method_unpack(lua_State *L) {
    triple a = check(L, 1);
    for (int i = 0; i < 3; i++)
        lua_pushnumber(L, a.at[i]);
    return 3;
}

/* ---- Parts ---- */

static void get_part(lua_State *L, const dio_lua_field *part) {
    lua_pushnumber(L, check(L, 1).at[part->which]);
}

static void get_nothing(lua_State *L, const dio_lua_field *part) {
    lua_pushnil(L);
}

static void set_part(lua_State *L, const dio_lua_field *part) {
    test_vec3(L, 1);
    lua_vec3 *vector = dio_lua_check(L, 1, &vec3_class);
    if (vector->field)
        dio_lua_error(L,
                      "this vec3 was read from '%s', and changing it would not change that; assign the whole "
                      "field, as in thing.%s = vec3(x, y, z), or work on a copy: vec3(thing.%s)",
                      vector->field, vector->field, vector->field);
    vector->value.at[part->which] = dio_lua_check_number(L, DIO_LUA_VALUE, part->name);
}

static const luaL_Reg metamethods[] = {{"__add", add},           {"__sub", subtract},
                                       {"__unm", negate},        {"__mul", multiply},
                                       {"__div", divide},        {"__eq", equals},
                                       {"__tostring", describe}, {"__concat", concatenate},
                                       {"__len", count_parts},   {0}};

static const dio_lua_class vec3_class = {.name = "vec3", .metamethods = metamethods};

/* core.vec3(value, what): a finite copy. */
static int checked_copy(lua_State *L) {
    dio_lua_check_vec3(L, 1, lua_tostring(L, 2));
    return push(L, check(L, 1));
}

/* core.field_of(value): the name of the field that a vec3 was read from, or nil. */
static int field_of(lua_State *L) {
    const lua_vec3 *vector = test_vec3(L, 1);
    lua_pushstring(L, vector ? vector->field : NULL);
    return 1;
}

/* core.hide_vec3(vector, is_hidden) */
static int hide(lua_State *L) {
    ((lua_vec3 *)dio_lua_check(L, 1, &vec3_class))->field = lua_toboolean(L, 2) ? hidden : NULL;
    return 0;
}

void dio_lua_open_vec3(lua_State *L) {
    static const luaL_Reg methods[] = {{"length", method_length},
                                       {"distance", method_distance},
                                       {"dot", method_dot},
                                       {"cross", method_cross},
                                       {"normalized", method_normalized},
                                       {"angle", method_angle},
                                       {"lerp", method_lerp},
                                       {"rotated", method_rotated},
                                       {"unpack", method_unpack},
                                       {0}};
    static const dio_lua_field parts[] = {{"x", get_part, set_part, 0},
                                          {"y", get_part, set_part, 1},
                                          {"z", get_part, set_part, 2},
                                          {"r", get_part, set_part, 0},
                                          {"g", get_part, set_part, 1},
                                          {"b", get_part, set_part, 2},
                                          {0}};
    dio_lua_extend(L, &vec3_class, methods, parts);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &vec3_class);
    dio_lua_context_of(L)->vec3_metatable = luaL_ref(L, LUA_REGISTRYINDEX);
    dio_lua_extend_core(
        L, (const luaL_Reg[]){{"vec3", checked_copy}, {"field_of", field_of}, {"hide_vec3", hide}, {0}});
    lua_register(L, "vec3", create);

    /* v[1] is v.x and v[4] is nil, so that code written for {x, y, z} takes a vec3 too. */
    static const dio_lua_field past_the_end = {.name = "[4]", .get = get_nothing};
    dio_lua_push_core(L, "members");
    lua_getfield(L, -1, vec3_class.name);
    for (int i = 0; i < 4; i++) {
        lua_pushlightuserdata(L, (void *)(i < 3 ? &parts[i] : &past_the_end));
        lua_rawseti(L, -2, i + 1);
    }
}
