/* Files that the program supplies itself. */
#include "files/source.h"

typedef struct memory {
    dio_source source;
    uint64_t puts;
    bool searched, has_new_file;
} memory;

static bool read_held(dio_source *source, const char *path, dio_bytes *bytes, dio_place place,
                      dio_report *report) {
    dio_bytes held = dio_index_get(source, path, false)->held;
    *bytes = dio_bytes_copy(held.data, held.size);
    return true;
}

static uint64_t stamp(dio_source *source, const char *path) {
    return dio_index_get(source, path, false)->stamp;
}

static char *find(dio_source *source, const char *path, bool is_folder) {
    ((memory *)source)->searched = true;
    return dio_index_find(source, path, is_folder);
}

static bool changed(dio_source *source) {
    return ((memory *)source)->has_new_file;
}

static void refresh(dio_source *source) {
    ((memory *)source)->has_new_file = false;
}

static void destroy(dio_source *source) {
    dio_index_clear(source);
    free(source);
}

dio_source *dio_memory_source(void) {
    static const dio_source_kind kind = {find, dio_index_list, read_held, stamp, changed, refresh, destroy};
    memory *store = DIO_NEW(memory, 1);
    store->source.kind = &kind;
    return &store->source;
}

void dio_memory_source_put(dio_source *source, const char *path, const void *data, size_t size) {
    memory *store = (memory *)source;
    dio_entry *entry = dio_index_add(source, path, false);
    store->has_new_file |= store->searched && !entry->held.data;
    free(entry->held.data);
    entry->held = dio_bytes_copy(data, size);
    entry->stamp = ++store->puts;
}
