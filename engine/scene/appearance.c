/* What a node hands down to all under it: visibility, solidity and surface overrides. */
#include "scene/graph.h"
#include "scene/instances/overrides.h"

bool dio_node_visible(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record && !record->hidden;
}

void dio_node_set_visible(dio_scene *scene, dio_node node, bool visible) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record || record->hidden == !visible)
        return;
    record->hidden = !visible;
    dio_graph_mark_changed(scene, node.index);
}

bool dio_node_solid(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record && !record->not_solid;
}

void dio_node_set_solid(dio_scene *scene, dio_node node, bool solid) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record || record->not_solid == !solid)
        return;
    record->not_solid = !solid;
    dio_graph_mark_changed(scene, node.index);
}

static void set_override(dio_scene *scene, uint32_t index, const dio_surface *surface) {
    dio_record *record = &scene->records.items[index];
    dio_override *old = record->override;
    record->override = dio_override_get(scene->overrides, surface);
    if (record->override != old)
        dio_graph_mark_changed(scene, index);
    dio_override_release(scene->overrides, old);
}

void dio_graph_set_top_override(dio_scene *scene, const dio_surface *surface) {
    dio_record *top = scene->records.items;
    dio_override_release(scene->overrides, top->override);
    top->override = dio_override_get(scene->overrides, surface);
    for (uint32_t child = top->first_child; child; child = scene->records.items[child].next)
        dio_graph_mark_changed(scene, child);
}

static void take_fields(dio_scene *scene, uint32_t index, dio_field_set fields) {
    const dio_override *override = scene->records.items[index].override;
    if (!override || !(override->surface.given & fields))
        return;
    dio_surface masked = override->surface, rest = {0};
    masked.given &= ~fields;
    dio_surface_overlay(&rest, &masked);
    set_override(scene, index, &rest);
}

void dio_node_set_surface(dio_scene *scene, dio_node node, const dio_surface *over) {
    const dio_record *record = dio_graph_record(scene, node);
    if (!record || !over->given)
        return;
    dio_surface surface = record->override ? record->override->surface : (dio_surface){0};
    dio_surface_overlay(&surface, over);
    set_override(scene, node.index, &surface);
    for (uint32_t i = node.index; (i = dio_graph_next(scene, node.index, i));)
        take_fields(scene, i, over->given);
}

void dio_node_clear_surface(dio_scene *scene, dio_node node, dio_field_set fields) {
    if (dio_node_exists(scene, node))
        take_fields(scene, node.index, fields);
}

dio_surface dio_node_surface(const dio_scene *scene, dio_node node) {
    const dio_override *top = scene->records.items->override;
    dio_surface surface = top ? top->surface : (dio_surface){0};
    for (const dio_record *record; (record = dio_graph_record(scene, node));
         node = dio_node_parent(scene, node)) {
        if (!record->override)
            continue;
        dio_surface under = record->override->surface;
        dio_surface_overlay(&under, &surface);
        surface = under;
    }
    return surface;
}
