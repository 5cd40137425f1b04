/* A folder on disk. It may be huge, a home folder perhaps, so each folder in it is indexed only
 * when a name is not found there as it is spelt. */
#include "files/inputs.h"
#include "files/path.h"
#include "files/physics_fs.h"
#include "files/volume.h"
#include "platform/disk.h"

#include <errno.h>
#include <string.h>

typedef struct folder {
    dio_volume volume;
    char *real_path;
    dio_names missed; /* paths, to whether a folder was wanted */
} folder;

static dio_disk_kind kind_of(const folder *top, const char *path) {
    char *on_disk = dio_path_join(top->real_path, path);
    dio_disk_kind found = dio_disk_examine(on_disk).kind;
    free(on_disk);
    return found;
}

static bool is_link(const folder *top, const char *path) {
    char *on_disk = dio_path_join(top->real_path, path);
    bool found = dio_disk_is_link(on_disk);
    free(on_disk);
    return found;
}

static bool is_exact(const folder *top, const char *path) {
    char *on_disk = dio_path_join(top->real_path, path);
    bool found = dio_disk_is_exact(on_disk, strlen(top->real_path));
    free(on_disk);
    return found;
}

/* Where the path really leads, or NULL with errno set: EXDEV if a link takes it outside. */
static char *follow(const folder *top, const char *path) {
    char *on_disk = dio_path_join(top->real_path, path);
    char *real = dio_disk_real_path(on_disk);
    free(on_disk);
    const char *inside = real ? dio_path_below(real, top->real_path) : NULL;
    if (!real || (inside && !dio_volume_refuses(&top->volume, inside)))
        return real;
    free(real);
    errno = EXDEV;
    return NULL;
}

typedef struct listing {
    const dio_volume *volume;
    const char *path;
    dio_paths paths;
} listing;

static void add_to_listing(void *context, const char *name) {
    listing *found = context;
    if (!dio_volume_refuses(found->volume, name))
        DIO_PUSH(found->paths, dio_path_join(found->path, name));
}

static dio_paths contents(const folder *top, const char *path) {
    listing found = {&top->volume, .path = path};
    char *real = follow(top, path);
    if (real)
        dio_disk_list(real, add_to_listing, &found);
    free(real);
    return found.paths;
}

static uint64_t stamp(dio_volume *volume, const char *path) {
    char *on_disk = dio_path_join(((folder *)volume)->real_path, path);
    uint64_t result = dio_stamp_on_disk(on_disk);
    free(on_disk);
    return result;
}

static void index_contents(folder *top, dio_entry *entry) {
    entry->listed = true;
    entry->stamp = stamp(&top->volume, entry->path);
    dio_paths paths = contents(top, entry->path);
    DIO_EACH (path, paths) {
        dio_disk_kind type = kind_of(top, *path);
        if (type)
            dio_index_add(&top->volume, *path, type == DIO_DISK_FOLDER);
    }
    dio_paths_free(&paths);
}

/* Indexes each folder on the way to `path`, in every spelling that the disk has. */
static void index_towards(folder *top, const char *path) {
    dio_volume *volume = &top->volume;
    dio_index_add(volume, "", true);
    char *key = dio_path_key(path);
    for (char *end = key; end; end = *end ? strchr(end + 1, '/') : NULL) {
        char held = *end;
        *end = 0;
        uint32_t i = dio_names_get(&volume->keys, key);
        *end = held;
        for (; i != DIO_NOT_FOUND; i = volume->entries.items[i].next_alike)
            if (volume->entries.items[i].is_folder && !volume->entries.items[i].listed)
                index_contents(top, &volume->entries.items[i]);
    }
    free(key);
}

static char *search(folder *top, const char *path, bool is_folder) {
    if (dio_volume_refuses(&top->volume, path))
        return NULL;
    dio_disk_kind type = kind_of(top, path);
    if (type && (type == DIO_DISK_FOLDER) == is_folder && is_exact(top, path))
        return dio_string_copy(path);
    index_towards(top, path);
    return dio_index_find(&top->volume, path, is_folder);
}

static char *find(dio_volume *volume, const char *path, bool is_folder) {
    char *found = search((folder *)volume, path, is_folder);
    if (!found)
        dio_names_set(&((folder *)volume)->missed, path, is_folder);
    return found;
}

/* A linked folder is entered only from outside any other, so that a loop of links ends. */
static void gather(const folder *top, const char *path, bool is_linked, dio_paths *files) {
    dio_paths paths = contents(top, path);
    DIO_EACH (each, paths) {
        if (dio_path_is_litter(dio_path_leaf(*each)))
            continue;
        dio_disk_kind type = kind_of(top, *each);
        if (type == DIO_DISK_FILE)
            DIO_PUSH(*files, dio_string_copy(*each));
        else if (type == DIO_DISK_FOLDER && !(is_linked && is_link(top, *each)))
            gather(top, *each, is_linked || is_link(top, *each), files);
    }
    dio_paths_free(&paths);
}

static void list(dio_volume *volume, const char *path, dio_paths *paths) {
    gather((folder *)volume, path, false, paths);
}

char *dio_folder_volume_locate(dio_volume *volume, const char *path, dio_place place, dio_report *report) {
    char *real = follow((folder *)volume, path);
    if (real && dio_inputs_add(real))
        return real;
    if (real)
        dio_error(report, place, "this is not an ordinary file");
    else if (errno == EXDEV)
        dio_error(report, place, "a link leads outside the project; give a --root that holds both ends");
    else
        dio_error(report, place, "cannot read it: %s", strerror(errno));
    free(real);
    return NULL;
}

static bool read_file(dio_volume *volume, const char *path, dio_bytes *bytes, dio_place place,
                      dio_report *report) {
    char *real = dio_folder_volume_locate(volume, path, place, report);
    bool ok = real && dio_physfs_read_from_disk(real, bytes, place, report);
    free(real);
    return ok;
}

static bool index_is_stale(dio_volume *volume) {
    DIO_EACH (entry, volume->entries)
        if (entry->listed && entry->stamp != stamp(volume, entry->path))
            return true;
    return false;
}

/* A folder's own date will not do: every editor's swap file changes that. */
static bool changed(dio_volume *volume) {
    folder *top = (folder *)volume;
    if (index_is_stale(volume))
        dio_index_clear(volume);
    bool appeared = false;
    for (size_t i = 0; i < top->missed.capacity && !appeared; i++) {
        const dio_name_entry *miss = &top->missed.entries[i];
        char *found = miss->name ? search(top, miss->name, miss->value) : NULL;
        appeared = found != NULL;
        free(found);
    }
    return appeared;
}

/* Misses are kept until they appear: whoever made one may keep its fall-back and not ask again. */
static void refresh(dio_volume *volume) {
    folder *top = (folder *)volume;
    dio_index_clear(volume);
    dio_names missed = top->missed;
    top->missed = (dio_names){0};
    for (size_t i = 0; i < missed.capacity; i++)
        if (missed.entries[i].name)
            free(find(volume, missed.entries[i].name, missed.entries[i].value));
    dio_names_free(&missed);
}

static void destroy(dio_volume *volume) {
    folder *top = (folder *)volume;
    dio_index_clear(volume);
    dio_names_free(&top->missed);
    free(top->real_path);
    free(top);
}

static const dio_volume_kind kind = {find, list, read_file, stamp, changed, refresh, destroy};

dio_volume *dio_folder_volume(const char *real_path) {
    folder *top = DIO_NEW(folder, 1);
    *top = (folder){.volume.kind = &kind, .real_path = dio_string_copy(real_path)};
    return &top->volume;
}

const char *dio_volume_real_path(const dio_volume *volume) {
    return volume->kind == &kind ? ((const folder *)volume)->real_path : NULL;
}
