/* What a node hands down to all under it: visibility, solidity and surface overrides. */
#include "scene/graph.h"

bool dio_node_visible(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record && !record->hidden;
}

void dio_node_set_visible(dio_scene *scene, dio_node node, bool visible) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record || record->hidden == !visible)
        return;
    record->hidden = !visible;
    dio_graph_touch(scene, node.index);
}

bool dio_node_solid(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record && !record->ghostly;
}

void dio_node_set_solid(dio_scene *scene, dio_node node, bool solid) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record || record->ghostly == !solid)
        return;
    record->ghostly = !solid;
    dio_graph_touch(scene, node.index);
}

static void wear(dio_scene *scene, uint32_t index, const dio_surface *surface) {
    dio_record *record = &scene->records.items[index];
    dio_look *old = record->look;
    record->look = dio_look_get(&scene->wardrobe, surface);
    if (record->look != old)
        dio_graph_touch(scene, index);
    dio_look_release(&scene->wardrobe, old);
}

static void take_fields(dio_scene *scene, uint32_t index, dio_field_set fields) {
    const dio_look *look = scene->records.items[index].look;
    if (!look || !(look->surface.given & fields))
        return;
    dio_surface masked = look->surface, rest = {0};
    masked.given &= ~fields;
    dio_surface_overlay(&rest, &masked);
    wear(scene, index, &rest);
}

void dio_node_set_surface(dio_scene *scene, dio_node node, const dio_surface *over) {
    const dio_record *record = dio_graph_record(scene, node);
    if (!record || !over->given)
        return;
    dio_surface surface = record->look ? record->look->surface : (dio_surface){0};
    dio_surface_overlay(&surface, over);
    wear(scene, node.index, &surface);
    for (uint32_t i = node.index; (i = dio_graph_next(scene, node.index, i));)
        take_fields(scene, i, over->given);
}

void dio_node_clear_surface(dio_scene *scene, dio_node node, dio_field_set fields) {
    if (dio_node_exists(scene, node))
        take_fields(scene, node.index, fields);
}

dio_surface dio_node_surface(const dio_scene *scene, dio_node node) {
    dio_surface surface = {0};
    for (const dio_record *record; (record = dio_graph_record(scene, node));
         node = dio_node_parent(scene, node)) {
        if (!record->look)
            continue;
        dio_surface under = record->look->surface;
        dio_surface_overlay(&under, &surface);
        surface = under;
    }
    return surface;
}

dio_light *dio_node_light(dio_scene *scene, dio_node node) {
    return dio_node_kind_of(scene, node) == DIO_NODE_LIGHT ? scene->records.items[node.index].light : NULL;
}
