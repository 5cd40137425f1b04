/* Names, and the paths that lead through scopes to them. */
#include "base/nearest.h"
#include "platform/libc.h"
#include "scene/parts.h"

#include <string.h>

/* NULL if the node has never been a scope. */
static const dio_names *names_in(const dio_scene *scene, dio_node scope) {
    const dio_record *record = dio_graph_record(scene, scope);
    return !scope.index ? &scene->names : record && record->extras ? &record->extras->names : NULL;
}

static dio_names *names_to_edit(dio_scene *scene, dio_node scope) {
    dio_record *record = dio_graph_record(scene, scope);
    return record ? &dio_graph_extras(record)->names : &scene->names;
}

static const dio_extras *extras_of(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    return record ? record->extras : NULL;
}

static void list_namesake(dio_scene *scene, uint32_t index) {
    dio_extras *extras = scene->records.items[index].extras;
    uint32_t first = dio_names_get(&scene->namesakes, extras->name);
    extras->previous_namesake = 0;
    extras->next_namesake = first == DIO_NOT_FOUND ? 0 : first;
    if (extras->next_namesake)
        scene->records.items[first].extras->previous_namesake = index;
    dio_names_set(&scene->namesakes, extras->name, index);
}

static void unlist_namesake(dio_scene *scene, const dio_extras *extras) {
    uint32_t next = extras->next_namesake, previous = extras->previous_namesake;
    if (next)
        scene->records.items[next].extras->previous_namesake = previous;
    if (previous)
        scene->records.items[previous].extras->next_namesake = next;
    else if (next)
        dio_names_set(&scene->namesakes, extras->name, next);
    else
        dio_names_remove(&scene->namesakes, extras->name);
}

void dio_node_set_scope(dio_scene *scene, dio_node node, dio_node scope) {
    dio_record *record = dio_graph_record(scene, node);
    if (record && !dio_node_name(scene, node))
        dio_graph_extras(record)->scope = scope;
}

bool dio_node_set_name(dio_scene *scene, dio_node node, const char *name) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record)
        return true;
    dio_extras *extras = dio_graph_extras(record);
    dio_names *names = names_to_edit(scene, extras->scope);
    uint32_t holder = name ? dio_names_get(names, name) : DIO_NOT_FOUND;
    if (holder != DIO_NOT_FOUND)
        return holder == node.index;
    if (extras->name) {
        unlist_namesake(scene, extras);
        dio_names_remove(names, extras->name);
    }
    extras->name = name ? dio_names_set(names, name, node.index) : NULL;
    if (name)
        list_namesake(scene, node.index);
    return true;
}

void dio_graph_forget_names(dio_scene *scene, uint32_t index) {
    dio_node_set_name(scene, dio_graph_handle(scene, index), NULL);
    dio_names *names = &scene->records.items[index].extras->names;
    for (size_t i = 0; i < names->capacity; i++) {
        if (!names->entries[i].name)
            continue;
        dio_extras *member = scene->records.items[names->entries[i].value].extras;
        unlist_namesake(scene, member);
        member->name = NULL;
    }
    dio_names_free(names);
}

const char *dio_node_name(const dio_scene *scene, dio_node node) {
    const dio_extras *extras = extras_of(scene, node);
    return extras ? extras->name : NULL;
}

char *dio_node_path(const dio_scene *scene, dio_node node) {
    char *path = NULL;
    for (const dio_extras *extras = extras_of(scene, node); extras && extras->name;
         extras = extras_of(scene, extras->scope)) {
        char *longer = path ? dio_format("%s/%s", extras->name, path) : dio_string_copy(extras->name);
        free(path);
        path = longer;
    }
    return path;
}

static bool is_under(const dio_scene *scene, uint32_t index, uint32_t top) {
    do
        index = scene->records.items[index].parent;
    while (index && index != top);
    return index == top;
}

/* The first of that name under a node. Either the branch or the list of namesakes may be long, so both
 * are walked in step, and the shorter decides. */
static uint32_t find_under(const dio_scene *scene, uint32_t top, const char *name) {
    uint32_t namesake = dio_names_get(&scene->namesakes, name), found = 0, count = 0;
    if (namesake == DIO_NOT_FOUND)
        return 0;
    for (uint32_t i = top; (i = dio_graph_next(scene, top, i));) {
        const dio_extras *extras = scene->records.items[i].extras;
        if (extras && extras->name && strcmp(extras->name, name) == 0)
            return i;
        if (!namesake)
            continue;
        if (is_under(scene, namesake, top)) {
            found = namesake;
            count++;
        }
        namesake = scene->records.items[namesake].extras->next_namesake;
        if (!namesake && count <= 1)
            return found;
    }
    return 0;
}

/* From the top of the scene, only its own names count. */
static dio_node step(dio_scene *scene, dio_node scope, const char *name) {
    const dio_names *names = names_in(scene, scope);
    uint32_t index = names ? dio_names_get(names, name) : DIO_NOT_FOUND;
    if (index == DIO_NOT_FOUND)
        index = dio_node_exists(scene, scope) ? find_under(scene, scope.index, name) : 0;
    if (!index && dio_parts_unpack_for(scene, scope, name))
        return step(scene, scope, name);
    return dio_graph_handle(scene, index);
}

dio_node dio_scene_find(dio_scene *scene, dio_node scope, const char *path) {
    if (!strchr(path, '/'))
        return step(scene, scope, path);
    char *names = dio_string_copy(path), *rest = names;
    do
        scope = step(scene, scope, dio_strsep(&rest, "/"));
    while (rest && scope.index);
    free(names);
    return scope;
}

static dio_node nearest_under(const dio_scene *scene, dio_node scope, const char *name) {
    dio_nearest nearest = {.word = name};
    dio_node best = DIO_NO_NODE;
    for (dio_node node = scope; (node = dio_node_next_under(scene, scope, node)).index;) {
        const char *candidate = dio_node_name(scene, node);
        if (!candidate)
            continue;
        dio_nearest_offer(&nearest, candidate);
        if (nearest.match == candidate)
            best = node;
    }
    return best;
}

char *dio_scene_nearest_path(dio_scene *scene, dio_node scope, const char *path) {
    char *names = dio_string_copy(path), *rest = names;
    do {
        const char *name = dio_strsep(&rest, "/");
        dio_node found = step(scene, scope, name);
        if (!found.index)
            dio_node_unpack(scene, scope);
        scope = found.index ? found : nearest_under(scene, scope, name);
    } while (rest && scope.index);
    free(names);

    char *nearest = dio_node_path(scene, scope);
    if (nearest && strcmp(nearest, path) == 0) { /* in a scope that has no name itself */
        free(nearest);
        return NULL;
    }
    return nearest;
}
