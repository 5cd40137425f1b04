#include "runtime/light_store.h"

#include "base/sort.h"
#include "files/output.h"
#include "files/path.h"
#include "platform/disk.h"

#include <inttypes.h>
#include <string.h>

#define EXTENSION "light"

static const uint64_t most_bytes = (uint64_t)1 << 30;

char *dio_packed_light_path(uint64_t key) {
    return dio_format("solved/%016" PRIx64 "." EXTENSION, key);
}

static char *cached_path(const dio_light_store *store, uint64_t key) {
    return dio_format("%s/%016" PRIx64 "." EXTENSION, store->folder, key);
}

static void *load_packed(const dio_light_store *store, uint64_t key, size_t *size) {
    char *path = dio_packed_light_path(key);
    const dio_file *file = dio_files_find(store->files, NULL, path);
    dio_report ignored = {0};
    dio_bytes bytes = {0};
    if (file && !dio_files_read(store->files, file, &bytes, &ignored))
        bytes = (dio_bytes){0};
    dio_report_clear(&ignored);
    free(path);
    *size = bytes.size;
    return bytes.data;
}

static void *load_cached(const dio_light_store *store, uint64_t key, size_t *size) {
    char *path = cached_path(store, key);
    int file = dio_disk_open(path);
    free(path);
    if (file < 0)
        return NULL;
    size_t length = DIO_MIN(dio_disk_length(file), most_bytes);
    void *bytes = DIO_NEW(char, length);
    int64_t count = dio_disk_read_at(file, bytes, length, 0);
    *size = count > 0 ? (size_t)count : 0;
    dio_disk_close(file);
    return bytes;
}

static void *load(void *context, uint64_t key, size_t *size) {
    const dio_light_store *store = context;
    void *bytes = load_packed(store, key, size);
    return bytes || !store->folder ? bytes : load_cached(store, key, size);
}

typedef struct kept_file {
    char *path;
    dio_disk_status status;
} kept_file;

typedef struct listing {
    const char *folder;
    DIO_ARRAY(kept_file) files;
} listing;

/* The folder may be one of the user's choosing, so only files named as ours are ever removed. */
static void note_file(void *context, const char *name) {
    listing *list = context;
    if (strspn(name, "0123456789abcdef") != 16 || strcmp(name + 16, "." EXTENSION) != 0)
        return;
    char *path = dio_path_join(list->folder, name);
    DIO_PUSH(list->files, (kept_file){path, dio_disk_examine(path)});
}

static int newest_first(const void *a, const void *b) {
    int64_t first = ((const kept_file *)a)->status.modified_ns,
            second = ((const kept_file *)b)->status.modified_ns;
    return (first < second) - (first > second);
}

static void make_room(const char *folder, uint64_t wanted) {
    listing list = {.folder = folder};
    dio_disk_list(folder, note_file, &list);
    if (list.files.count)
        dio_stable_sort(list.files.items, list.files.count, sizeof *list.files.items, newest_first);
    DIO_EACH (file, list.files) {
        if ((wanted += file->status.size) > most_bytes)
            dio_disk_remove(file->path);
        free(file->path);
    }
    DIO_FREE(list.files);
}

static void make_folders(const char *folder) {
    char *path = dio_format("%s/", folder);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        dio_disk_make_folder(path);
        *slash = '/';
    }
    free(path);
}

static void save(void *context, uint64_t key, const void *bytes, size_t size) {
    const dio_light_store *store = context;
    if (size > most_bytes / 2)
        return;
    char *path = cached_path(store, key);
    dio_report ignored = {0};
    make_folders(store->folder);
    make_room(store->folder, size);
    dio_output_save(path, bytes, size, &ignored);
    dio_report_clear(&ignored);
    free(path);
}

dio_solution_store dio_light_store_open(dio_light_store *store) {
    return (dio_solution_store){load, store->folder ? save : NULL, store};
}
