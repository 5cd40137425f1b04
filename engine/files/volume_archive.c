/* A zip, pk3, pak or 7z: read by PhysicsFS where it can, and by the unpacker where it cannot. */
#include "files/path.h"
#include "files/physics_fs.h"
#include "files/unpacker.h"
#include "files/zip_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct archive {
    dio_volume volume;
    dio_volume *parent; /* holds the archive's own file; NULL for the disk */
    char *path;
    uint64_t stamp; /* of that file, when it was opened */
    int descriptor;
    char *point; /* in PhysicsFS */
    bool has_sums;
    dio_unpacker *unpacker;
} archive;

static uint64_t own_stamp(const archive *store) {
    return store->parent ? store->parent->kind->stamp(store->parent, store->path)
                         : dio_stamp_on_disk(store->path);
}

static int open_on_disk(const char *path, dio_place place, dio_report *report) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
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
        descriptor = memfd_create("archive", MFD_CLOEXEC);
        if (write(descriptor, bytes.data, bytes.size) != (ssize_t)bytes.size) {
            dio_error(report, place, "cannot hold it in memory: %s", strerror(errno));
            close(descriptor);
            descriptor = -1;
        }
        free(bytes.data);
    }
    return descriptor;
}

static bool starts_with(int descriptor, const char *signature) {
    char start[8] = {0};
    return pread(descriptor, start, strlen(signature), 0) > 0 && strcmp(start, signature) == 0;
}

static bool suits_physfs(const dio_zip_entry *entry) {
    char *tidy = dio_path_resolve("", entry->name);
    bool is_tidy = tidy && dio_path_below(entry->name, tidy) && !*dio_path_below(entry->name, tidy);
    free(tidy);
    return entry->is_plain && is_tidy && !strchr(entry->name, ':') &&
           strlen(entry->name) <= DIO_MAX_PATH_BYTES;
}

static void index_name(void *context, const char *stored) {
    archive *store = context;
    dio_entry *entry = dio_index_add_stored(&store->volume, stored);
    if (entry && !entry->stored)
        entry->stored = dio_string_copy(stored);
}

/* False if PhysicsFS could not reach every entry. */
static bool open_plain_zip(archive *store, const dio_zip_directory *directory) {
    DIO_EACH (item, *directory)
        if (!suits_physfs(item))
            return false;
    if (directory->count <= DIO_MAX_PHYSFS_ENTRIES)
        store->point = dio_physfs_mount(store->descriptor, "zip");
    if (!store->point)
        return false;
    store->has_sums = true;
    DIO_EACH (item, *directory) {
        dio_entry *entry = dio_index_add_stored(&store->volume, item->name);
        if (entry && !entry->stored) {
            entry->stored = dio_string_copy(item->name);
            entry->crc = item->crc;
            entry->size = item->size;
        }
    }
    return true;
}

/* Like index_archive, returns NULL, or why not, to free. */
static char *index_pak(archive *store) {
    enum { DIRECTORY_SIZE_AT = 8, ENTRY_BYTES = 64 };
    uint32_t directory_size = 0;
    if (pread(store->descriptor, &directory_size, sizeof directory_size, DIRECTORY_SIZE_AT) > 0 &&
        directory_size / ENTRY_BYTES > DIO_MAX_PHYSFS_ENTRIES)
        return dio_format("a pak may hold at most %d files", DIO_MAX_PHYSFS_ENTRIES);
    store->point = dio_physfs_mount(store->descriptor, "pak");
    if (!store->point)
        return dio_string_copy("it is damaged or cut short");
    dio_physfs_walk(store->point, index_name, store);
    return NULL;
}

static char *index_archive(archive *store) {
    if (starts_with(store->descriptor, "PACK"))
        return index_pak(store);
    dio_zip_directory directory = {0};
    char *reason = NULL;
    if (starts_with(store->descriptor, "7z\xbc\xaf"))
        store->unpacker = dio_unpacker_create(store->descriptor, &store->volume, &reason);
    else if (!dio_zip_directory_read(store->descriptor, &directory))
        reason = dio_string_copy(starts_with(store->descriptor, "PK") ? "it is damaged or cut short"
                                                                      : "it is not a zip, pk3, pak or 7z");
    else if (!open_plain_zip(store, &directory))
        store->unpacker = dio_unpacker_create(store->descriptor, &store->volume, &reason);
    dio_zip_directory_free(&directory);
    return reason;
}

static void close_archive(archive *store) {
    if (store->point)
        dio_physfs_unmount(store->point);
    free(store->point);
    dio_unpacker_destroy(store->unpacker);
    if (store->descriptor >= 0)
        close(store->descriptor);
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
    dio_unpacker_reach(store->unpacker, entry);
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
    if (store->unpacker)
        return read_unpacked(store, entry, bytes, place, report);
    if (!dio_physfs_read(store->point, entry->stored, bytes, place, report))
        return false;
    if (!store->has_sums || libdeflate_crc32(0, bytes->data, bytes->size) == entry->crc)
        return true;
    free(bytes->data);
    *bytes = (dio_bytes){0};
    return dio_error(report, place, "the file is damaged: its checksum does not match");
}

/* With checksums, an entry keeps its stamp when the zip around it is made again. */
static uint64_t stamp(dio_volume *volume, const char *path) {
    const archive *store = (archive *)volume;
    const dio_entry *entry = dio_index_get(volume, path, false);
    if (!entry)
        return 0;
    return store->has_sums ? dio_stamp_mix(entry->size << 32, entry->crc) : store->stamp;
}

static bool changed(dio_volume *volume) {
    return own_stamp((archive *)volume) != ((archive *)volume)->stamp;
}

/* A half-written archive stays empty until it changes again, and reading from it says so. */
static void refresh(dio_volume *volume) {
    if (!changed(volume))
        return;
    dio_report unheard = {0};
    close_archive((archive *)volume);
    open_archive((archive *)volume, DIO_IN_FILE(NULL), &unheard);
    dio_report_clear(&unheard);
}

static void destroy(dio_volume *volume) {
    close_archive((archive *)volume);
    free(((archive *)volume)->path);
    free(volume);
}

dio_volume *dio_archive_volume(dio_volume *parent, const char *path, dio_place place, dio_report *report) {
    static const dio_volume_kind kind = {dio_index_find, dio_index_list, read_entry, stamp,
                                         changed,        refresh,        destroy};
    archive *store = DIO_NEW(archive, 1);
    *store = (archive){{.kind = &kind}, parent, dio_string_copy(path), .descriptor = -1};
    if (open_archive(store, place, report))
        return &store->volume;
    destroy(&store->volume);
    return NULL;
}
