/* Names, and the paths that lead through scopes to them. */
#include "base/nearest.h"
#include "scene/graph.h"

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
    if (extras->name)
        dio_names_remove(names, extras->name);
    extras->name = name ? dio_names_set(names, name, node.index) : NULL;
    return true;
}

void dio_graph_forget_names(dio_scene *scene, uint32_t index) {
    dio_node_set_name(scene, dio_graph_handle(scene, index), NULL);
    dio_names *names = &scene->records.items[index].extras->names;
    for (size_t i = 0; i < names->capacity; i++)
        if (names->entries[i].name)
            scene->records.items[names->entries[i].value].extras->name = NULL;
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

/* The whole scene is not searched name by name: that would make each miss cost a visit to every node. */
static dio_node step(const dio_scene *scene, dio_node scope, const char *name) {
    const dio_names *names = names_in(scene, scope);
    uint32_t index = names ? dio_names_get(names, name) : DIO_NOT_FOUND;
    if (index != DIO_NOT_FOUND)
        return dio_graph_handle(scene, index);
    if (!scope.index)
        return DIO_NO_NODE;

    dio_node node = scope;
    while ((node = dio_node_next_under(scene, scope, node)).index) {
        const char *candidate = dio_node_name(scene, node);
        if (candidate && strcmp(candidate, name) == 0)
            break;
    }
    return node;
}

dio_node dio_scene_find(const dio_scene *scene, dio_node scope, const char *path) {
    if (!strchr(path, '/'))
        return step(scene, scope, path);
    char *names = dio_string_copy(path), *rest = names;
    do
        scope = step(scene, scope, strsep(&rest, "/"));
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

char *dio_scene_nearest_path(const dio_scene *scene, dio_node scope, const char *path) {
    char *names = dio_string_copy(path), *rest = names;
    do {
        const char *name = strsep(&rest, "/");
        dio_node found = step(scene, scope, name);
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
