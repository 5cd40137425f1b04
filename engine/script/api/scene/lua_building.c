/* What a scene's lines do for building, in Lua: shapes from tables, `with`, `repeat` and `--set`. */
#include "script/api/scene/building.h"

#include "scene/repeat.h"
#include "script/api/scene/nodes.h"
#include "script/host/loading.h"
#include "script/host/sandbox.h"

#include <string.h>

/* Held by Lua, so that an error frees it. */
typedef struct description {
    dio_shape shape;
    dio_variables with;
} description;

static int collect(lua_State *L) {
    description *d = (description *)((dio_lua_object *)lua_touserdata(L, 1) + 1);
    dio_shape_free(&d->shape);
    dio_variables_free(&d->with);
    return 0;
}

static const dio_lua_class description_class = {.name = "Description",
                                                .metamethods = (const luaL_Reg[]){{"__gc", collect}, {0}}};

static const char *key_of(dio_shape_property property) {
    return property == DIO_SHAPE_HOLE      ? "holes"
           : property == DIO_SHAPE_OPENING ? "openings"
                                           : dio_shape_properties[property].name;
}

const dio_surface *dio_lua_check_material(lua_State *L, int index) {
    dio_nearest nearest = {.word = dio_lua_check_string(L, index, "the material's name")};
    const dio_surface *material = dio_scn_material(dio_lua_setup(L)->scn, &nearest);
    if (!material)
        dio_lua_unknown(L, "material", nearest.word, nearest.match);
    return material;
}

/* Of the list on top of the stack. */
static lua_Integer check_length(lua_State *L, const char *what) {
    if (!lua_istable(L, -1))
        dio_lua_mismatch(L, -1, what, "a list");
    dio_lua_check_no_options(L, -1, what);
    return (lua_Integer)lua_rawlen(L, -1);
}

static double number_in(lua_State *L, lua_Integer place, const char *what) {
    lua_rawgeti(L, -1, place);
    double number = dio_lua_check_number(L, -1, what);
    lua_pop(L, 1);
    return number;
}

/* A plan's point may be a place in the world, whose height is ignored. */
static dio_dvec3 check_point(lua_State *L, dio_shape_kind kind) {
    if (dio_shape_dimensions(kind) == 2 && lua_istable(L, -1) && lua_rawlen(L, -1) == 2)
        return (dio_dvec3){{number_in(L, 1, "a coordinate"), number_in(L, 2, "a coordinate"), 0}};
    dio_dvec3 place = dio_lua_check_place(L, -1, "a point");
    return kind == DIO_SHAPE_TUBE ? place
                                  : (dio_dvec3){{place.x, kind == DIO_SHAPE_LATHE ? place.y : place.z, 0}};
}

/* A list of points, or of their numbers one after another. */
static void read_points(lua_State *L, dio_shape_kind kind, const char *what, dio_points *points) {
    lua_Integer length = check_length(L, what);
    int each = lua_rawgeti(L, -1, 1) == LUA_TNUMBER ? dio_shape_dimensions(kind) : 1;
    lua_pop(L, 1);
    if (length % each || !length)
        dio_lua_error(L, "%s has %lld numbers; write { %s }", what, (long long)length,
                      dio_shape_point_usage(kind));
    if ((size_t)(length / each) > DIO_MAX_SHAPE_POINTS - points->count)
        dio_lua_error(L, "a shape has at most %d points", DIO_MAX_SHAPE_POINTS);
    for (lua_Integer i = 1; i <= length; i += each) {
        dio_dvec3 point = DIO_DVEC3_ZERO;
        for (int axis = 0; each > 1 && axis < each; axis++)
            point.raw[axis] = number_in(L, i + axis, "a coordinate");
        if (each == 1) {
            lua_rawgeti(L, -1, i);
            point = check_point(L, kind);
            lua_pop(L, 1);
        }
        DIO_PUSH(*points, point);
    }
}

/* { along, sill, width, height [, form] }, in that order or by those names. */
static dio_opening check_opening(lua_State *L) {
    static const char *const names[] = {"along", "sill", "width", "height", "form", NULL};
    int table = lua_gettop(L);
    if (!lua_istable(L, table))
        dio_lua_mismatch(L, table, "an opening", "a table, as in { along, sill, width, height }");
    dio_lua_check_list_options(L, table, 5, names);
    for (int i = 0; names[i]; i++)
        if (!dio_lua_option(L, table, names[i]))
            lua_rawgeti(L, table, i + 1);
    double numbers[4];
    for (int i = 0; i < 4; i++)
        numbers[i] = dio_lua_check_number(L, table + 1 + i, names[i]);
    int form = lua_isnil(L, -1) ? DIO_OPENING_SQUARE : dio_lua_check_choice(L, -1, "form", dio_opening_forms);
    lua_settop(L, table);
    return (dio_opening){numbers[0], numbers[1], numbers[2], numbers[3], form};
}

static void read_each(lua_State *L, dio_shape *shape, dio_shape_property property) {
    lua_Integer length = check_length(L, key_of(property));
    if (length > DIO_MAX_SHAPE_POINTS)
        dio_lua_error(L, "a shape has at most %d %s", DIO_MAX_SHAPE_POINTS, key_of(property));
    for (lua_Integer i = 1; i <= length; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i);
        if (property == DIO_SHAPE_OPENING) {
            dio_opening opening = check_opening(L);
            DIO_PUSH(shape->openings, opening);
        } else {
            read_points(L, shape->kind, "a hole", &shape->hole_points);
            DIO_PUSH(shape->hole_ends, (uint32_t)shape->hole_points.count);
        }
    }
}

/* From the top of the stack. */
static void read_property(lua_State *L, dio_shape *shape, dio_shape_property property) {
    const char *key = key_of(property);
    char *problem = NULL;
    if (!dio_shape_kind_has(shape->kind, property))
        problem = dio_shape_misplaced(shape->kind, property);
    else if (property == DIO_SHAPE_CLOSED || property == DIO_SHAPE_SMOOTH)
        problem = dio_shape_set(shape, property, dio_lua_check_flag(L, -1, key));
    else if (property < DIO_SHAPE_NUMBERS)
        problem = dio_shape_set(shape, property, dio_lua_check_number(L, -1, key));
    else if (property == DIO_SHAPE_HOLE || property == DIO_SHAPE_OPENING)
        read_each(L, shape, property);
    else if (property == DIO_SHAPE_INSIDE)
        dio_shape_set_inside(shape, dio_lua_check_material(L, -1));
    else
        read_points(L, shape->kind, key, &shape->points);
    if (problem)
        dio_lua_raise_owned(L, problem);
}

enum { NAME = 2, FIELDS = 3 };

/* The fields become a copy, from which what is not the node's can be taken. */
static description *push_description(lua_State *L) {
    if (!lua_isnil(L, FIELDS) && !lua_istable(L, FIELDS))
        dio_lua_mismatch(L, FIELDS, "the fields", "a table");
    lua_newtable(L);
    if (lua_istable(L, FIELDS)) {
        dio_lua_reveal(L, FIELDS);
        for (lua_pushnil(L); lua_next(L, FIELDS); lua_rawset(L, -4)) {
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
        }
    }
    lua_replace(L, FIELDS);
    return dio_lua_new(L, &description_class, sizeof(description));
}

/* Pushes the field and takes it out of the copy, or else pushes nothing. */
static bool take_field(lua_State *L, const char *key) {
    if (!dio_lua_option(L, FIELDS, key))
        return false;
    lua_pushnil(L);
    lua_setfield(L, FIELDS, key);
    return true;
}

_Noreturn static void refuse_shape(lua_State *L, const dio_shape *shape, dio_shape_problem problem) {
    const char *message = lua_pushstring(L, problem.message), *key = key_of(problem.property);
    free(problem.message);
    size_t index = problem.index, hole = 0;
    if (problem.property == DIO_SHAPE_OPENING)
        dio_lua_error(L, "openings[%zu]: %s", index + 1, message);
    if (problem.property < DIO_SHAPE_NUMBERS || !shape->points.count)
        dio_lua_error(L, "%s", message);
    if (problem.property != DIO_SHAPE_HOLE)
        dio_lua_error(L, "point %zu of the %s: %s", index + 1, key, message);
    while (shape->hole_ends.items[hole] <= index)
        hole++;
    dio_lua_error(L, "point %zu of holes[%zu]: %s", index + 1 - (hole ? shape->hole_ends.items[hole - 1] : 0),
                  hole + 1, message);
}

static void read_letters(lua_State *L, dio_shape *shape) {
    dio_files *files = dio_lua_setup(L)->files;
    const char *string = take_field(L, "string") ? dio_lua_check_string(L, -1, "string") : "";
    bool has_font = take_field(L, "font");
    dio_report report = {0};
    dio_script_request request = dio_lua_begin_request(L, has_font ? -1 : NAME, &report);
    const dio_file *font =
        has_font ? dio_files_require(files, request.user, request.name, request.place, &report) : NULL;
    dio_lua_finish_request(L, &request,
                           (font || !has_font) && dio_text_outline_make(files, font, string, request.place,
                                                                        &report, &shape->letters));
}

static int add_shape(lua_State *L, dio_shape_kind kind) {
    dio_scn *scn = dio_lua_setup(L)->scn;
    dio_shape *shape = &push_description(L)->shape;
    *shape = dio_shape_begin(kind);
    if (kind == DIO_SHAPE_TEXT)
        read_letters(L, shape);
    for (int property = 0; property < DIO_SHAPE_PROPERTIES; property++) {
        bool is_of_glass = property == DIO_SHAPE_THICKNESS && !dio_shape_kind_has(kind, property);
        if (!is_of_glass && take_field(L, key_of(property))) {
            read_property(L, shape, property);
            lua_pop(L, 1);
        }
    }
    dio_node node = dio_scn_add_shape(scn);
    dio_lua_push_new_node(L, node, FIELDS);
    shape->scale = dio_scn_world_scale(dio_lua_scene(L), node);
    dio_shape_problem problem;
    if (!dio_scn_give_shape(scn, node, shape, &problem)) {
        dio_node_remove(dio_lua_scene(L), node);
        refuse_shape(L, shape, problem);
    }
    return 1;
}

static void read_with(lua_State *L, dio_variables *with) {
    int table = lua_gettop(L);
    if (!lua_istable(L, table))
        dio_lua_mismatch(L, table, "with", "a table, as in { width = 2 }");
    lua_Integer count = dio_lua_push_keys(L, table);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, table + 1)) {
        if (lua_rawgeti(L, table + 1, i) != LUA_TSTRING)
            dio_lua_error(L, "the values of 'with' go by name, as in { width = 2 }");
        const char *name = lua_tostring(L, -1);
        lua_pushvalue(L, -1);
        int type = lua_rawget(L, table);
        dio_variable value = {.count = type == LUA_TNUMBER || type == LUA_TBOOLEAN ? 1 : 3,
                              .place = dio_lua_place(L, NULL)};
        if (value.count == 1)
            value.numbers[0] =
                type == LUA_TBOOLEAN ? lua_toboolean(L, -1) : dio_lua_check_number(L, -1, name);
        else
            memcpy(value.numbers, dio_widen(dio_lua_check_colour(L, -1, name, INFINITY)).raw,
                   sizeof value.numbers);
        dio_variables_set(with, name, value);
    }
}

static bool has_field(lua_State *L, const char *key) {
    bool has = lua_istable(L, FIELDS) && dio_lua_option(L, FIELDS, key);
    lua_pop(L, has);
    return has;
}

int dio_lua_add_named(lua_State *L) {
    dio_scn *scn = dio_lua_setup(L)->scn;
    dio_scn_name name = {.text = dio_lua_check_string(L, NAME, "the file's name")};
    dio_lua_place(L, &name.user);
    int kind = dio_scn_shape_kind(scn, name);
    if (kind > DIO_SHAPE_CYLINDER || (kind != DIO_NONE && has_field(L, "bevel")))
        return add_shape(L, kind);
    dio_variables *with = NULL;
    if (has_field(L, "with")) {
        with = &push_description(L)->with;
        take_field(L, "with");
        read_with(L, with);
    }
    dio_report report = {0};
    dio_script_request request = dio_lua_begin_request(L, NAME, &report);
    name.place = request.place;
    dio_node node = dio_scn_place(scn, name, with, &report);
    dio_lua_finish_request(L, &request, !dio_node_is_none(node));
    return dio_lua_push_new_node(L, node, FIELDS);
}

/* node:replicate(count, step [, turn]) */
static int replicate(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    dio_repetition how = {(uint32_t)dio_lua_check_integer(L, 2, "the count", 1, DIO_MAX_NODES),
                          dio_lua_check_place(L, 3, "the step"),
                          lua_isnoneornil(L, 4) ? glms_vec3_zero() : dio_lua_check_vec3(L, 4, "the turn")};
    if (dio_dvec3_extent(how.step) * how.count >= FLT_MAX / 16)
        dio_lua_error(L, "the step is too large");
    dio_node group = dio_node_enclose(scene, dio_lua_check_node(L, 1));
    lua_settop(L, 0);
    return dio_lua_push_new_node(
        L, group.index && dio_node_repeat_children(scene, group, how) ? group : DIO_NO_NODE, 2);
}

static void push_setting(lua_State *L, const dio_variable *setting) {
    const double *numbers = setting->numbers;
    if (setting->count == 3)
        dio_lua_push_vec3(L, dio_vec3((float)numbers[0], (float)numbers[1], (float)numbers[2]));
    else if (setting->count == 1 && fabs(numbers[0]) < 0x1p53 && numbers[0] == floor(numbers[0]))
        lua_pushinteger(L, (lua_Integer)numbers[0]);
    else if (setting->count == 1)
        lua_pushnumber(L, numbers[0]);
    else if (strcmp(setting->text, "true") == 0 || strcmp(setting->text, "false") == 0)
        lua_pushboolean(L, *setting->text == 't');
    else
        lua_pushstring(L, setting->text);
}

void dio_lua_open_building(lua_State *L) {
    dio_lua_extend(L, &description_class, NULL, NULL);
    dio_lua_extend(L, &dio_lua_node_class, (const luaL_Reg[]){{"replicate", replicate}, {0}}, NULL);
    description *d = dio_lua_new(L, &description_class, sizeof(description));
    d->with = dio_scn_settings(dio_lua_setup(L)->scn);
    dio_lua_push_core(L, "functions");
    lua_newtable(L);
    DIO_EACH (setting, d->with.list) {
        push_setting(L, setting);
        lua_setfield(L, -2, setting->name);
    }
    lua_setfield(L, -2, "settings");
}
