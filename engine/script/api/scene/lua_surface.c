/* The surface commands as fields, straight from the table that scene and model files use. */
#include "asset/model.h"
#include "script/api/scene/building.h"
#include "script/api/scene/fields.h"
#include "script/api/scene/nodes.h"
#include "script/api/scene/surface.h"

void dio_lua_add_surface_fields(lua_State *L, const dio_lua_class *class, dio_lua_field accessors) {
    int count = 0;
    while (dio_surface_fields[count].name)
        count++;
    dio_lua_field *fields = lua_newuserdatauv(L, (size_t)(count + 1) * sizeof *fields, 0);
    luaL_ref(L, LUA_REGISTRYINDEX);
    for (int i = 0; i <= count; i++)
        fields[i] = (dio_lua_field){dio_surface_fields[i].name, accessors.get, accessors.set, i};
    dio_lua_extend(L, class, NULL, fields);
}

void dio_lua_push_surface_field(lua_State *L, const dio_surface *surface, const dio_field_spec *spec) {
    dio_lua_push_field(L, spec, dio_surface_get(surface, spec));
}

void dio_lua_keep_surface_field(lua_State *L, int index, const dio_field_spec *spec, dio_surface *kept) {
    if (lua_isnil(L, index))
        dio_surface_unset(kept, spec->field);
    else
        free(dio_surface_set(kept, spec, dio_lua_check_field(L, index, spec)));
}

/* What the node is drawn with. A model with several surfaces is read by its first polygon. */
static dio_surface shown_surface(dio_scene *scene, dio_node node) {
    const dio_model *model = dio_node_model(scene, node);
    const dio_mesh *mesh = model && model->parts.count ? model->parts.items->mesh : NULL;
    const dio_polygon *first = mesh && mesh->polygons.count ? mesh->polygons.items : NULL;
    dio_surface over = dio_node_surface(scene, node);
    dio_surface shown =
        dio_surface_resolve(first ? &mesh->surfaces.items[first->surface] : &(dio_surface){0}, &over);
    if (first && !(shown.given & DIO_GIVEN(DIO_SURFACE_COLOUR)))
        shown.colour = dio_pixel_colour(first->colour);
    return shown;
}

void dio_lua_get_node_surface(lua_State *L, const dio_lua_field *field) {
    dio_surface shown = shown_surface(dio_lua_scene(L), dio_lua_check_node(L, 1));
    dio_lua_push_surface_field(L, &shown, &dio_surface_fields[field->which]);
}

void dio_lua_set_node_surface(lua_State *L, const dio_lua_field *field) {
    const dio_field_spec *spec = &dio_surface_fields[field->which];
    dio_scene *scene = dio_lua_scene(L);
    dio_node node = dio_lua_check_node(L, 1);
    if (lua_isnil(L, DIO_LUA_VALUE)) {
        dio_node_clear_surface(scene, node, DIO_GIVEN(spec->field));
        return;
    }
    dio_surface change = {0};
    dio_lua_keep_surface_field(L, DIO_LUA_VALUE, spec, &change);
    dio_node_set_surface(scene, node, &change);
    dio_surface_release(&change);
}

static int use(lua_State *L) {
    dio_scene *scene = dio_lua_scene(L);
    dio_node node = dio_lua_check_node(L, 1);
    dio_node_set_surface(scene, node, dio_lua_check_material(L, 2));
    return 0;
}

void dio_lua_open_surface(lua_State *L) {
    dio_lua_add_surface_fields(
        L, &dio_lua_node_class,
        (dio_lua_field){.get = dio_lua_get_node_surface, .set = dio_lua_set_node_surface});
    dio_lua_extend(L, &dio_lua_node_class, (const luaL_Reg[]){{"use", use}, {0}}, NULL);
}
