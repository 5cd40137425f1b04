#include "files/zip.h"

#include "files/libarchive.h"
#include "files/path.h"
#include "files/physics_fs.h"
#include "files/stored_names.h"

#include <libdeflate.h>
#include <string.h>

struct dio_zip {
    int descriptor;
    dio_zip_directory directory;
    char *point; /* in PhysicsFS, or NULL */
};

static bool names_suit_physfs(const dio_zip_directory *directory) {
    bool suits = directory->count <= DIO_MAX_PHYSFS_ENTRIES;
    for (size_t i = 0; suits && i < directory->count; i++) {
        const char *name = directory->items[i].name;
        char *tidy = dio_path_resolve("", name);
        const char *rest = tidy ? dio_path_below(name, tidy) : NULL;
        suits = rest && !*rest && !strchr(name, ':') && strlen(name) <= DIO_MAX_PATH_BYTES;
        free(tidy);
    }
    return suits;
}

dio_zip *dio_zip_open(int descriptor, dio_volume *volume) {
    dio_zip zip = {.descriptor = descriptor};
    if (!dio_zip_directory_read(descriptor, &zip.directory))
        return NULL;
    if (names_suit_physfs(&zip.directory))
        zip.point = dio_physfs_mount(descriptor, "zip");
    DIO_EACH (item, zip.directory) {
        dio_entry *entry = dio_index_add_stored(volume, item->name, item->unicode_name);
        if (entry)
            entry->number = (uint32_t)(item - zip.directory.items);
    }
    return dio_duplicate(&zip, sizeof zip);
}

void dio_zip_close(dio_zip *zip) {
    if (!zip)
        return;
    if (zip->point)
        dio_physfs_unmount(zip->point);
    free(zip->point);
    dio_zip_directory_free(&zip->directory);
    free(zip);
}

/* Returns NULL, or why not, to free. */
static char *unpack_by_libarchive(const dio_zip *zip, const dio_zip_entry *item, dio_bytes *bytes) {
    const char *missing = libarchive_load();
    if (missing)
        return dio_string_copy(missing);
    dio_bytes packed = dio_zip_entry_extract(zip->descriptor, item);
    if (!packed.data)
        return dio_string_copy("it is damaged or cut short");
    struct archive *reader = libarchive.archive_read_new();
    struct archive_entry *header;
    libarchive.archive_read_support_format_zip_streamable(reader);
    *bytes = (dio_bytes){DIO_NEW(uint8_t, item->size + 1), item->size};
    bool ok = libarchive.archive_read_open_memory(reader, packed.data, packed.size) == ARCHIVE_OK &&
              libarchive.archive_read_next_header(reader, &header) == ARCHIVE_OK &&
              libarchive.archive_read_data(reader, bytes->data, bytes->size) == (la_ssize_t)bytes->size;
    char *fault = ok ? NULL : dio_libarchive_failure(reader);
    libarchive.archive_read_free(reader);
    free(packed.data);
    return fault;
}

static bool unpack(const dio_zip *zip, const dio_zip_entry *item, dio_bytes *bytes, dio_place place,
                   dio_report *report) {
    enum { STORED = 0, DEFLATED = 8 };
    if (item->is_link || item->is_encrypted)
        return dio_error(report, place, "cannot unpack this entry: %s",
                         item->is_link ? "it is a link, and links in archives are not followed"
                                       : "it is encrypted; pack it again without a password");
    if (zip->point && (item->method == STORED || item->method == DEFLATED))
        return dio_physfs_read(zip->point, item->name, bytes, place, report);
    char *fault = unpack_by_libarchive(zip, item, bytes);
    bool ok = !fault || dio_error(report, place, "cannot unpack this entry: %s", fault);
    free(fault);
    return ok;
}

bool dio_zip_read(dio_zip *zip, const dio_entry *entry, dio_bytes *bytes, dio_place place,
                  dio_report *report) {
    const dio_zip_entry *item = &zip->directory.items[entry->number];
    if (dio_check_file_size(item->size, place, report) && unpack(zip, item, bytes, place, report) &&
        (libdeflate_crc32(0, bytes->data, bytes->size) == item->crc ||
         dio_error(report, place, "the file is damaged: its checksum does not match")))
        return true;
    free(bytes->data);
    *bytes = (dio_bytes){0};
    return false;
}

uint64_t dio_zip_stamp(const dio_zip *zip, const dio_entry *entry) {
    const dio_zip_entry *item = &zip->directory.items[entry->number];
    return dio_stamp_mix(item->size << 32, item->crc);
}
