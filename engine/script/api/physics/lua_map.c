/* A map's entities, and the primitives with which builtin/maps.lua sets them moving. */
#include "asset/map/map.h"
#include "script/api/physics/bodies.h"
#include "script/api/scene/nodes.h"

#include <strings.h>

static dio_model *check_level(lua_State *L, int index) {
    dio_model *model = dio_node_model(dio_lua_scene(L), dio_lua_check_node(L, index));
    if (!model || !model->map)
        dio_lua_error(L, "this node is not a map; scene.map is the first that is");
    return model;
}

static void set_vector(lua_State *L, const char *key, vec3s value) {
    dio_lua_push_vec3(L, value);
    lua_setfield(L, -2, key);
}

static void push_entity(lua_State *L, dio_node node, const dio_map *map, const dio_entity *entity) {
    lua_newtable(L);
    for (size_t i = entity->fields.count; i-- > 0;) { /* so that the first of a repeated key wins */
        lua_pushstring(L, entity->fields.items[i].value);
        lua_setfield(L, -2, entity->fields.items[i].key);
    }
    set_vector(L, "position", entity->position);
    set_vector(L, "direction", entity->direction);
    set_vector(L, "eye", dio_entity_eye(entity));
    const dio_map_piece *piece = entity->piece == DIO_NONE ? NULL : &map->pieces.items[entity->piece];
    dio_lua_push_node(L, piece && piece->model ? dio_scene_find(dio_lua_scene(L), node, piece->name)
                                               : DIO_NO_NODE);
    lua_setfield(L, -2, "node");
    for (int corner = 0; corner < 2; corner++) {
        if (piece)
            dio_lua_push_vec3(L, glms_vec3_add(corner ? piece->box.max : piece->box.min, piece->position));
        else
            lua_pushnil(L);
        lua_setfield(L, -2, corner ? "max" : "min");
    }
}

static int push_entities(lua_State *L, const char *class_name, bool spawn_points) {
    const dio_map *map = check_level(L, 1)->map;
    dio_node node = dio_lua_check_node(L, 1);
    lua_newtable(L);
    lua_Integer count = 0;
    DIO_EACH (entity, map->entities) {
        if ((class_name && strcasecmp(entity->class_name, class_name) != 0) ||
            (spawn_points && !dio_entity_is_spawn_point(entity)))
            continue;
        push_entity(L, node, map, entity);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

/* map:entities([classname]) */
static int entities(lua_State *L) {
    return push_entities(L, lua_isnoneornil(L, 2) ? NULL : dio_lua_check_string(L, 2, "the class name"),
                         false);
}

static int spawn_points(lua_State *L) {
    return push_entities(L, NULL, true);
}

static void get_map(lua_State *L, const dio_lua_field *field) {
    dio_lua_push_node(L, dio_scene_first_map(dio_lua_scene(L)));
}

/* core.is_map(node) */
static int is_map(lua_State *L) {
    const dio_model *model = dio_node_model(dio_lua_scene(L), dio_lua_check_node(L, 1));
    lua_pushboolean(L, model && model->map);
    return 1;
}

/* core.add_volume(node, handlers, map, number): makes the node a trigger in the shape of that entity. */
static int add_volume(lua_State *L) {
    dio_model *level = check_level(L, 3);
    int number = dio_lua_check_integer(L, 4, "the entity", 1, (int)level->map->entities.count);
    int piece = level->map->entities.items[number - 1].piece;
    if (piece != DIO_NONE) {
        const dio_map_piece *shape = &level->map->pieces.items[piece];
        dio_lua_set_trigger(
            L, &(dio_trigger){dio_lua_check_node(L, 1), shape->box, false, shape->volume, .owner = level}, 2);
    }
    return 0;
}

void dio_lua_open_map(lua_State *L) {
    static const dio_lua_field scene_fields[] = {{"map", get_map, NULL, 0}, {0}};
    dio_lua_extend(L, &dio_lua_node_class,
                   (const luaL_Reg[]){{"entities", entities}, {"spawn_points", spawn_points}, {0}}, NULL);
    dio_lua_extend(L, &dio_lua_scene_class, NULL, scene_fields);
    dio_lua_extend_core(L, (const luaL_Reg[]){{"is_map", is_map}, {"add_volume", add_volume}, {0}});
}
