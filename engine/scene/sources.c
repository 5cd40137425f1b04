/* The file and line where each node was written. */
#include "scene/graph.h"

struct dio_sources {
    dio_names numbers; /* of the files, from 1 */
    DIO_ARRAY(const char *) files;
};

struct dio_sources *dio_sources_create(void) {
    return DIO_NEW(struct dio_sources, 1);
}

void dio_sources_destroy(struct dio_sources *sources) {
    dio_names_free(&sources->numbers);
    DIO_FREE(sources->files);
    free(sources);
}

void dio_node_set_source(dio_scene *scene, dio_node node, const char *file, int line) {
    dio_record *record = dio_graph_record(scene, node);
    if (!record || !file)
        return;
    record->line = line;
    record->file = dio_names_get(&scene->sources->numbers, file);
    if (record->file == DIO_NOT_FOUND) {
        record->file = (uint32_t)scene->sources->files.count + 1;
        DIO_PUSH(scene->sources->files, dio_names_set(&scene->sources->numbers, file, record->file));
    }
}

dio_place dio_node_source(const dio_scene *scene, dio_node node) {
    const dio_record *record = dio_graph_record(scene, node);
    if (!record || !record->file)
        return (dio_place){0};
    return (dio_place){.file = scene->sources->files.items[record->file - 1], .line = record->line};
}
