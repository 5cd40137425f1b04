/* The file and line where each node was written. */
#include "scene/graph.h"

#include <string.h>

/* Nodes share these, so that a caller costs them no room. */
typedef struct origin {
    const char *file;
    dio_place caller;
} origin;

struct dio_sources {
    dio_names numbers; /* of the origins, from 1 */
    DIO_ARRAY(origin) origins;
};

struct dio_sources *dio_sources_create(void) {
    return DIO_NEW(struct dio_sources, 1);
}

void dio_sources_destroy(struct dio_sources *sources) {
    dio_names_free(&sources->numbers);
    DIO_FREE(sources->origins);
    free(sources);
}

static uint32_t number_of(struct dio_sources *sources, const char *key) {
    uint32_t number = dio_names_get(&sources->numbers, key);
    if (number == DIO_NOT_FOUND) {
        number = (uint32_t)sources->origins.count + 1;
        DIO_PUSH(sources->origins, (origin){.file = dio_names_set(&sources->numbers, key, number)});
    }
    return number;
}

void dio_node_set_source(dio_scene *scene, dio_node node, const char *file, int line) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record || !file)
        return;
    record->line = line;
    record->file = number_of(scene->sources, file);
}

void dio_node_set_caller(dio_scene *scene, dio_node node, dio_place caller) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record || !record->file || !caller.file)
        return;
    struct dio_sources *sources = scene->sources;
    uint32_t own = record->file, callers = number_of(sources, caller.file);
    char key[48];
    snprintf(key, sizeof key, "\n%u %u %d", own, callers, caller.line);
    record->file = number_of(sources, key);
    origin *origins = sources->origins.items;
    origins[record->file - 1] =
        (origin){origins[own - 1].file, {.file = origins[callers - 1].file, .line = caller.line}};
}

dio_place dio_node_source(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    if (!record || !record->file)
        return (dio_place){0};
    return (dio_place){.file = scene->sources->origins.items[record->file - 1].file, .line = record->line};
}

dio_place dio_node_caller(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    if (!record || !record->file)
        return (dio_place){0};
    const origin *own = &scene->sources->origins.items[record->file - 1];
    if (own->caller.file)
        return own->caller;
    dio_place above;
    do {
        node = dio_node_parent(scene, node);
        above = dio_node_source(scene, node);
    } while (above.file && strcmp(above.file, own->file) == 0);
    return above;
}
