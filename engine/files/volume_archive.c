/* A zip, pk3, pak or 7z. */
#include "files/path.h"
#include "files/physics_fs.h"
#include "files/seven_zip.h"
#include "files/stored_names.h"
#include "files/text.h"
#include "files/zip.h"
#include "platform/disk.h"

#include <errno.h>
#include <string.h>

typedef struct archive {
    dio_volume volume;
    dio_volume *parent; /* holds the archive's own file; NULL for the disk */
    char *path;
    uint64_t stamp; /* of that file, when it was opened */
    int descriptor;
    dio_names other_readings;
    bool has_other_readings;

    /* An open archive has one of these. */
    dio_zip *zip;
    dio_seven_zip *seven_zip;
    char *pak_point; /* in PhysicsFS */
} archive;

static uint64_t own_stamp(const archive *store) {
    return store->parent ? store->parent->kind->stamp(store->parent, store->path)
                         : dio_stamp_on_disk(store->path);
}

static int open_on_disk(const char *path, dio_place place, dio_report *report) {
    int descriptor = dio_disk_open(path);
    if (descriptor < 0)
        dio_error(report, place, "cannot read it: %s", strerror(errno));
    return descriptor;
}

/* An archive inside another becomes a file in memory. */
static int open_own_file(const archive *store, dio_place place, dio_report *report) {
    if (!store->parent)
        return open_on_disk(store->path, place, report);
    int descriptor = -1;
    dio_bytes bytes;
    if (dio_volume_real_path(store->parent)) {
        char *real = dio_folder_volume_locate(store->parent, store->path, place, report);
        descriptor = real ? open_on_disk(real, place, report) : -1;
        free(real);
    } else if (store->parent->kind->read(store->parent, store->path, &bytes, place, report)) {
        descriptor = dio_disk_open_bytes(bytes.data, bytes.size);
        if (descriptor < 0)
            dio_error(report, place, "cannot hold it in memory: %s", strerror(errno));
        free(bytes.data);
    }
    return descriptor;
}

static bool starts_with(int descriptor, const char *signature) {
    char start[8] = {0};
    return dio_disk_read_at(descriptor, start, strlen(signature), 0) > 0 && strcmp(start, signature) == 0;
}

static void index_name(void *volume, const char *stored) {
    dio_index_add_stored(volume, stored, NULL);
}

/* Like index_archive, returns NULL, or why not, to free. */
static char *index_pak(archive *store) {
    enum { DIRECTORY_SIZE_AT = 8, ENTRY_BYTES = 64 };
    uint32_t directory_size = 0;
    if (dio_disk_read_at(store->descriptor, &directory_size, sizeof directory_size, DIRECTORY_SIZE_AT) > 0 &&
        directory_size / ENTRY_BYTES > DIO_MAX_PHYSFS_ENTRIES)
        return dio_format("a pak may hold at most %d files", DIO_MAX_PHYSFS_ENTRIES);
    store->pak_point = dio_physfs_mount(store->descriptor, "pak");
    if (!store->pak_point)
        return dio_string_copy(dio_physfs_start() ? dio_physfs_start() : "it is damaged or cut short");
    dio_physfs_walk(store->pak_point, index_name, &store->volume);
    return NULL;
}

static char *index_archive(archive *store) {
    if (starts_with(store->descriptor, "PACK"))
        return index_pak(store);
    char *reason = NULL;
    if (starts_with(store->descriptor, "7z\xbc\xaf"))
        store->seven_zip = dio_seven_zip_create(store->descriptor, &store->volume, &reason);
    else if (!(store->zip = dio_zip_open(store->descriptor, &store->volume)))
        reason = dio_string_copy(starts_with(store->descriptor, "PK") ? "it is damaged or cut short"
                                                                      : "it is not a zip, pk3, pak or 7z");
    return reason;
}

static void close_archive(archive *store) {
    if (store->pak_point)
        dio_physfs_unmount(store->pak_point);
    free(store->pak_point);
    dio_zip_close(store->zip);
    dio_seven_zip_destroy(store->seven_zip);
    dio_names_free(&store->other_readings);
    if (store->descriptor >= 0)
        dio_disk_close(store->descriptor);
    dio_index_clear(&store->volume);
    *store =
        (archive){{.kind = store->volume.kind}, store->parent, store->path, store->stamp, .descriptor = -1};
}

static bool open_archive(archive *store, dio_place place, dio_report *report) {
    store->stamp = own_stamp(store);
    store->descriptor = open_own_file(store, place, report);
    if (store->descriptor < 0)
        return false;
    dio_index_add(&store->volume, "", true);
    char *reason = index_archive(store);
    if (!reason)
        return true;
    dio_error(report, place, "cannot open the archive: %s", reason);
    free(reason);
    close_archive(store);
    return false;
}

static bool read_unpacked(archive *store, dio_entry *entry, dio_bytes *bytes, dio_place place,
                          dio_report *report) {
    if (!dio_check_file_size(entry->size, place, report))
        return false;
    dio_seven_zip_reach(store->seven_zip, entry);
    if (entry->fault)
        return dio_error(report, place, "cannot unpack this entry: %s", entry->fault);
    *bytes = dio_bytes_copy(entry->held.data, entry->held.size);
    return true;
}

static bool read_entry(dio_volume *volume, const char *path, dio_bytes *bytes, dio_place place,
                       dio_report *report) {
    archive *store = (archive *)volume;
    dio_entry *entry = dio_index_get(volume, path, false);
    if (!entry)
        return dio_error(report, place,
                         store->descriptor < 0 ? "its archive can no longer be opened"
                                               : "it is no longer in the archive");
    if (store->seven_zip)
        return read_unpacked(store, entry, bytes, place, report);
    return store->zip ? dio_zip_read(store->zip, entry, bytes, place, report)
                      : dio_physfs_read(store->pak_point, entry->stored, bytes, place, report);
}

static char *find(dio_volume *volume, const char *path, bool is_folder) {
    archive *store = (archive *)volume;
    char *found = dio_index_find(volume, path, is_folder);
    if (found || is_folder || dio_text_is_ascii(path))
        return found;
    if (!store->has_other_readings)
        store->other_readings = dio_index_other_readings(volume);
    store->has_other_readings = true;
    char *key = dio_path_key(path);
    uint32_t index = dio_names_get(&store->other_readings, key);
    free(key);
    return index == DIO_NOT_FOUND ? NULL : dio_string_copy(volume->entries.items[index].path);
}

static uint64_t stamp(dio_volume *volume, const char *path) {
    const archive *store = (archive *)volume;
    const dio_entry *entry = dio_index_get(volume, path, false);
    if (!entry)
        return 0;
    return store->zip ? dio_zip_stamp(store->zip, entry) : store->stamp;
}

static bool changed(dio_volume *volume) {
    return own_stamp((archive *)volume) != ((archive *)volume)->stamp;
}

/* A half-written archive stays empty until it changes again, and reading from it says so. */
static void refresh(dio_volume *volume) {
    if (!changed(volume))
        return;
    dio_report ignored = {0};
    close_archive((archive *)volume);
    open_archive((archive *)volume, DIO_IN_FILE(NULL), &ignored);
    dio_report_clear(&ignored);
}

static void destroy(dio_volume *volume) {
    close_archive((archive *)volume);
    free(((archive *)volume)->path);
    free(volume);
}

dio_volume *dio_archive_volume(dio_volume *parent, const char *path, dio_place place, dio_report *report) {
    static const dio_volume_kind kind = {find, dio_index_list, read_entry, stamp, changed, refresh, destroy};
    archive *store = DIO_NEW(archive, 1);
    *store = (archive){{.kind = &kind}, parent, dio_string_copy(path), .descriptor = -1};
    if (open_archive(store, place, report))
        return &store->volume;
    destroy(&store->volume);
    return NULL;
}
