/* Models: loaded once and shared, and the mesh tools, which work on a copy. */
#include "asset/adjust.h"
#include "script/api/assets/assets.h"
#include "script/api/scene/nodes.h"
#include "script/host/loading.h"

static int collect(lua_State *L) {
    dio_lua_model *owner = (dio_lua_model *)((dio_lua_object *)lua_touserdata(L, 1) + 1);
    dio_model_release(owner->model);
    return 0;
}

static dio_lua_model *test_owner(lua_State *L, int index);

static int equals(lua_State *L) {
    const dio_lua_model *a = test_owner(L, 1), *b = test_owner(L, 2);
    lua_pushboolean(L, a && b && a->model == b->model);
    return 1;
}

const luaL_Reg dio_lua_model_metamethods[] = {{"__gc", collect}, {"__eq", equals}, {0}};

static const dio_lua_class model_class = {.name = "Model", .metamethods = dio_lua_model_metamethods};

static dio_lua_model *test_owner(lua_State *L, int index) {
    dio_lua_model *owner = dio_lua_test(L, index, &model_class);
    return owner ? owner : dio_lua_test(L, index, &dio_lua_mesh_class);
}

static dio_lua_model *push_owner(lua_State *L) {
    return dio_lua_new(L, &model_class, sizeof(dio_lua_model));
}

dio_model *dio_lua_check_model(lua_State *L, int index) {
    dio_lua_model *owner = test_owner(L, index);
    if (owner)
        return owner->model;
    if (lua_type(L, index) != LUA_TSTRING)
        dio_lua_mismatch(L, index, "the model", "a file's name, a shape's name, a Model or a Mesh");
    index = lua_absindex(L, index);
    owner = push_owner(L);
    const dio_script_loader *loader = &dio_lua_setup(L)->loader;
    dio_report report = {0};
    dio_script_request request = dio_lua_begin_request(L, index, &report);
    owner->model = loader->model(loader->context, &request);
    dio_lua_finish_request(L, &request, owner->model);
    lua_replace(L, index);
    return owner->model;
}

static float positive_option(lua_State *L, int index, const char *name) {
    return dio_lua_option(L, index, name) ? (float)dio_lua_check_positive(L, -1, name) : 0;
}

static dio_adjustment check_adjustment(lua_State *L, int index) {
    static const char *const names[] = {"normals", "crease", "flip",  "reverse", "centre",
                                        "fit",     "scale",  "stand", NULL};
    dio_lua_check_options(L, index, names);
    bool creased = dio_lua_option(L, index, "crease");
    float crease = creased ? (float)dio_lua_check_range(L, -1, "crease", 0, 180) : DIO_DEFAULT_CREASE;
    return (dio_adjustment){.reverse_winding = dio_lua_flag_option(L, index, "reverse", false),
                            .recalculate_normals = dio_lua_flag_option(L, index, "normals", creased),
                            .crease = crease,
                            .flip_normals = dio_lua_flag_option(L, index, "flip", false),
                            .centre = dio_lua_flag_option(L, index, "centre", false),
                            .fit = positive_option(L, index, "fit"),
                            .scale = positive_option(L, index, "scale"),
                            .stand = dio_lua_flag_option(L, index, "stand", false)};
}

static dio_model *push_adjusted(lua_State *L, dio_model *model, const dio_adjustment *adjustment) {
    if (!dio_adjustment_suits(adjustment, model))
        dio_lua_error(L, DIO_MAPS_TAKE_NO_TOOLS);
    dio_lua_model *owner = push_owner(L);
    owner->model = dio_model_adjusted(model, adjustment);
    return owner->model;
}

/* diorama.model(name [, tools]) */
static int load(lua_State *L) {
    lua_settop(L, 2);
    dio_adjustment adjustment = check_adjustment(L, 2);
    push_adjusted(L, dio_lua_check_model(L, 1), &adjustment);
    return 1;
}

static int adjust(lua_State *L) {
    lua_settop(L, 2);
    dio_adjustment adjustment = check_adjustment(L, 2);
    dio_node node = dio_lua_check_kind(L, DIO_NODE_OBJECT, "adjust");
    dio_scene *scene = dio_lua_scene(L);
    dio_node_set_model(scene, node, push_adjusted(L, dio_node_model(scene, node), &adjustment));
    return 0;
}

static void get_model(lua_State *L, const dio_lua_field *field) {
    dio_model *model = dio_node_model(dio_lua_scene(L), dio_lua_check_kind(L, DIO_NODE_OBJECT, field->name));
    dio_lua_model *owner = push_owner(L);
    owner->model = dio_model_retain(model);
}

static void set_model(lua_State *L, const dio_lua_field *field) {
    dio_model *model = dio_lua_check_model(L, DIO_LUA_VALUE);
    dio_node_set_model(dio_lua_scene(L), dio_lua_check_kind(L, DIO_NODE_OBJECT, field->name), model);
}

static void get_triangles(lua_State *L, const dio_lua_field *field) {
    lua_pushinteger(L, (lua_Integer)dio_lua_check_model(L, 1)->triangle_count);
}

static int bounds(lua_State *L) {
    const dio_model *model = dio_lua_check_model(L, 1);
    return dio_lua_push_box(L, model->bounds, model->origin);
}

void dio_lua_open_model(lua_State *L) {
    static const luaL_Reg methods[] = {{"bounds", bounds}, {0}};
    static const dio_lua_field fields[] = {{.name = "triangles", .get = get_triangles}, {0}};
    static const dio_lua_field node_fields[] = {{"model", get_model, set_model, 0}, {0}};
    dio_lua_extend(L, &model_class, methods, fields);
    dio_lua_extend(L, &dio_lua_mesh_class, methods, fields);
    dio_lua_extend(L, &dio_lua_node_class, (const luaL_Reg[]){{"adjust", adjust}, {0}}, node_fields);
    dio_lua_extend_diorama(L, (const luaL_Reg[]){{"model", load}, {0}});
}
