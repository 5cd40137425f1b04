/* Files that the program supplies itself. */
#include "files/volume.h"

typedef struct memory {
    dio_volume volume;
    uint64_t puts;
    bool searched, has_new_file;
} memory;

static bool read_held(dio_volume *volume, const char *path, dio_bytes *bytes, dio_place place,
                      dio_report *report) {
    dio_bytes held = dio_index_get(volume, path, false)->held;
    *bytes = dio_bytes_copy(held.data, held.size);
    return true;
}

static uint64_t stamp(dio_volume *volume, const char *path) {
    return dio_index_get(volume, path, false)->stamp;
}

static char *find(dio_volume *volume, const char *path, bool is_folder) {
    ((memory *)volume)->searched = true;
    return dio_index_find(volume, path, is_folder);
}

static bool changed(dio_volume *volume) {
    return ((memory *)volume)->has_new_file;
}

static void refresh(dio_volume *volume) {
    ((memory *)volume)->has_new_file = false;
}

static void destroy(dio_volume *volume) {
    dio_index_clear(volume);
    free(volume);
}

dio_volume *dio_memory_volume(void) {
    static const dio_volume_kind kind = {find, dio_index_list, read_held, stamp, changed, refresh, destroy};
    memory *store = DIO_NEW(memory, 1);
    store->volume.kind = &kind;
    return &store->volume;
}

void dio_memory_volume_put(dio_volume *volume, const char *path, const void *data, size_t size) {
    memory *store = (memory *)volume;
    dio_entry *entry = dio_index_add(volume, path, false);
    store->has_new_file |= store->searched && !entry->held.data;
    free(entry->held.data);
    entry->held = dio_bytes_copy(data, size);
    entry->stamp = ++store->puts;
}
