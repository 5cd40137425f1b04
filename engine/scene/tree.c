/* Making, linking, copying and removing nodes. */
#include "scene/camera/cameras.h"
#include "scene/instances/maps.h"
#include "scene/instances/objects.h"
#include "scene/instances/overrides.h"
#include "scene/lights.h"
#include "scene/parts.h"

static dio_record *at(const dio_scene *scene, uint32_t index) {
    return &scene->records.items[index];
}

static void link_under(dio_scene *scene, uint32_t index, uint32_t parent) {
    dio_record *record = at(scene, index);
    uint32_t first = at(scene, parent)->first_child;
    record->parent = parent;
    record->next = 0;
    if (first) {
        record->previous = at(scene, first)->previous;
        at(scene, record->previous)->next = index;
        at(scene, first)->previous = index;
    } else {
        record->previous = at(scene, parent)->first_child = index;
    }
}

static void unlink_from_parent(dio_scene *scene, uint32_t index) {
    const dio_record *record = at(scene, index);
    dio_record *parent = at(scene, record->parent);
    at(scene, record->next ? record->next : parent->first_child)->previous = record->previous;
    if (parent->first_child == index)
        parent->first_child = record->next;
    else
        at(scene, record->previous)->next = record->next;
}

static bool has_room(const dio_scene *scene, size_t nodes) {
    return dio_scene_node_count(scene) + nodes <= DIO_MAX_NODES;
}

dio_node dio_graph_add(dio_scene *scene, dio_node_kind kind, uint32_t parent) {
    if (!has_room(scene, 1))
        return DIO_NO_NODE;
    uint32_t index = (uint32_t)scene->records.count;
    if (scene->vacant.count)
        index = scene->vacant.items[--scene->vacant.count];
    else
        DIO_PUSH(scene->records, (dio_record){0});

    dio_record *record = at(scene, index);
    *record = (dio_record){.scale = glms_vec3_one(),
                           .generation = record->generation + 1,
                           .serial = scene->next_serial++,
                           .first_slot = DIO_NO_SLOT,
                           .kind = kind,
                           .in_use = true,
                           .dirty = record->dirty};
    link_under(scene, index, parent);
    dio_graph_mark_changed(scene, index);
    return dio_graph_handle(scene, index);
}

dio_node dio_scene_add_group(dio_scene *scene) {
    return dio_graph_add(scene, DIO_NODE_GROUP, 0);
}

dio_node dio_scene_add_object(dio_scene *scene, dio_model *model) {
    dio_node node = dio_graph_add(scene, DIO_NODE_OBJECT, 0);
    if (!node.index)
        return node;
    dio_graph_use_model(scene, node.index, model);
    if (model->map)
        dio_maps_add_pieces(scene, node);
    return node;
}

dio_extras *dio_graph_extras(dio_record *record) {
    if (!record->extras) {
        record->extras = DIO_NEW(dio_extras, 1);
        record->extras->bone = record->extras->joint = DIO_NONE;
    }
    return record->extras;
}

uint32_t dio_graph_next(const dio_scene *scene, uint32_t top, uint32_t after) {
    if (at(scene, after)->first_child)
        return at(scene, after)->first_child;
    while (after && after != top && !at(scene, after)->next)
        after = at(scene, after)->parent;
    return after == top ? 0 : at(scene, after)->next;
}

bool dio_graph_is_shown(const dio_scene *scene, uint32_t index) {
    while (index && !at(scene, index)->hidden)
        index = at(scene, index)->parent;
    return index == 0;
}

void dio_graph_prune(const dio_scene *scene, dio_nodes *nodes) {
    size_t kept = 0;
    DIO_EACH (node, *nodes)
        if (dio_graph_record(scene, *node))
            nodes->items[kept++] = *node;
    nodes->count = kept;
}

/* Cloning */

static void copy_record(dio_scene *scene, uint32_t index, uint32_t parent) {
    dio_node node = dio_graph_add(scene, at(scene, index)->kind, parent);
    dio_record *from = at(scene, index), *to = at(scene, node.index);
    from->copy = node.index;
    to->position = from->position;
    to->is_far = from->is_far;
    to->scale = from->scale;
    to->orientation = from->orientation; /* or the angles that share its place */
    to->has_orientation = from->has_orientation;
    to->file = from->file;
    to->line = from->line;
    to->hidden = from->hidden;
    to->not_solid = from->not_solid;
    to->unpacked = from->unpacked;
    to->needs_physical = from->needs_physical;
    to->override = dio_override_retain(from->override);

    if (from->kind == DIO_NODE_OBJECT)
        dio_graph_use_model(scene, node.index, from->usage->model);
    else if (from->kind == DIO_NODE_LIGHT)
        dio_lights_add(scene, node, from->light);
    else if (from->kind == DIO_NODE_CAMERA)
        to->lens = dio_duplicate(from->lens, sizeof *from->lens);
}

static dio_node copy_or(const dio_scene *scene, dio_node node, dio_node otherwise) {
    const dio_record *record = dio_graph_record(scene, node);
    return record && record->copy ? dio_graph_handle(scene, record->copy) : otherwise;
}

/* Once every node has its copy, references within the original can be turned to the copy. */
static void copy_extras(dio_scene *scene, const dio_record *from, dio_node top) {
    const dio_extras *extras = from->extras;
    dio_node node = dio_graph_handle(scene, from->copy);
    dio_extras *copy = dio_graph_extras(at(scene, node.index));
    copy->pivot = extras->pivot;
    copy->bone = extras->bone;
    copy->whole = copy_or(scene, extras->whole, DIO_NO_NODE);
    copy->joint = extras->joint;
    dio_parts_enlist(scene, node);
    if (extras->player)
        dio_graph_adopt_player(scene, node.index, dio_player_clone(extras->player, from->usage->model));
    dio_node_set_target(scene, node, copy_or(scene, extras->target, extras->target));
    if (node.index != top.index) {
        dio_node_set_scope(scene, node, copy_or(scene, extras->scope, top));
        dio_node_set_name(scene, node, extras->name);
    }
}

dio_node dio_node_clone(dio_scene *scene, dio_node node) {
    if (!dio_graph_record(scene, node))
        return DIO_NO_NODE;
    size_t count = 0;
    uint32_t top = node.index;
    for (uint32_t i = top; i; i = dio_graph_next(scene, top, i))
        count++;
    if (!has_room(scene, count))
        return DIO_NO_NODE;

    for (uint32_t i = top; i; i = dio_graph_next(scene, top, i)) {
        uint32_t parent = at(scene, i)->parent;
        copy_record(scene, i, i == top ? parent : at(scene, parent)->copy);
    }
    dio_node copy = dio_graph_handle(scene, at(scene, top)->copy);
    for (uint32_t i = top; i; i = dio_graph_next(scene, top, i))
        if (at(scene, i)->extras)
            copy_extras(scene, at(scene, i), copy);
    for (uint32_t i = top; i; i = dio_graph_next(scene, top, i))
        at(scene, i)->copy = 0;
    return copy;
}

/* Removing */

void dio_graph_empty_record(dio_scene *scene, uint32_t index) {
    dio_record *record = at(scene, index);
    if (record->kind == DIO_NODE_OBJECT)
        dio_graph_drop_model(scene, index);
    else if (record->kind == DIO_NODE_LIGHT)
        free(record->light);
    else if (record->kind == DIO_NODE_CAMERA)
        free(record->lens);
    if (record->extras) {
        dio_graph_forget_names(scene, index);
        dio_player_destroy(record->extras->player);
        free(record->extras);
    }
    dio_override_release(scene->overrides, record->override);
    record->in_use = false;
}

void dio_node_remove(dio_scene *scene, dio_node node) {
    if (!dio_graph_record(scene, node))
        return;
    for (uint32_t i = node.index; i; i = dio_graph_next(scene, node.index, i)) {
        dio_graph_empty_record(scene, i);
        DIO_PUSH(scene->vacant, i);
    }
    unlink_from_parent(scene, node.index);
    dio_cameras_prune(scene);
}

/* Walking and re-parenting */

bool dio_node_exists(const dio_scene *scene, dio_node node) {
    return dio_graph_record(scene, node) != NULL;
}

dio_node_kind dio_node_kind_of(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record ? record->kind : DIO_NODE_GROUP;
}

static bool has_gone(const dio_scene *scene, dio_node node) {
    return node.index && !dio_graph_record(scene, node);
}

dio_node dio_node_parent(const dio_scene *scene, dio_node node) {
    return has_gone(scene, node) ? DIO_NO_NODE : dio_graph_handle(scene, at(scene, node.index)->parent);
}

dio_node dio_node_first_child(const dio_scene *scene, dio_node parent) {
    return has_gone(scene, parent) ? DIO_NO_NODE
                                   : dio_graph_handle(scene, at(scene, parent.index)->first_child);
}

dio_node dio_node_next_sibling(const dio_scene *scene, dio_node node) {
    return has_gone(scene, node) ? DIO_NO_NODE : dio_graph_handle(scene, at(scene, node.index)->next);
}

dio_node dio_node_next_under(const dio_scene *scene, dio_node top, dio_node after) {
    if (has_gone(scene, top) || has_gone(scene, after))
        return DIO_NO_NODE;
    return dio_graph_handle(scene, dio_graph_next(scene, top.index, after.index));
}

static int height_of(const dio_scene *scene, uint32_t index) {
    int tallest = 0;
    for (uint32_t child = at(scene, index)->first_child; child; child = at(scene, child)->next) {
        int height = height_of(scene, child);
        tallest = DIO_MAX(tallest, height);
    }
    return tallest + 1;
}

dio_parenting dio_node_set_parent(dio_scene *scene, dio_node node, dio_node parent) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record || has_gone(scene, parent))
        return DIO_PARENTED;
    int depth = 0;
    for (uint32_t above = parent.index; above; above = at(scene, above)->parent, depth++)
        if (above == node.index)
            return DIO_PARENT_CYCLE;
    if (depth + height_of(scene, node.index) > DIO_MAX_DEPTH)
        return DIO_PARENT_TOO_DEEP;

    unlink_from_parent(scene, node.index);
    link_under(scene, node.index, parent.index);
    if (record->extras) {
        record->extras->bone = record->extras->joint = DIO_NONE;
        record->extras->whole = DIO_NO_NODE;
    }
    dio_graph_mark_reshaped(scene, node.index);
    return DIO_PARENTED;
}
