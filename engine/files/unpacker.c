#include "files/unpacker.h"

#include "files/path.h"
#include "files/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

struct dio_unpacker {
    int descriptor;
    dio_volume *volume;
    locale_t utf8; /* libarchive converts names to the thread's locale, and loses what that lacks */
    struct archive *reader;
    DIO_ARRAY(uint32_t) order; /* the entry for each header, or DIO_NOT_FOUND */
    size_t next;
};

dio_entry *dio_index_add_stored(dio_volume *volume, const char *stored) {
    size_t length = strlen(stored);
    if (length == 0 || length > DIO_MAX_PATH_BYTES || strchr("/\\", stored[length - 1]))
        return NULL;
    char *name = dio_text_from_name(stored, "CP850"); /* as Windows writes names in zips */
    char *path = dio_path_resolve("", name);
    dio_entry *entry = path && *path ? dio_index_add(volume, path, false) : NULL;
    free(path);
    free(name);
    return entry;
}

static bool rewind_reader(dio_unpacker *unpacker) {
    archive_read_free(unpacker->reader);
    unpacker->reader = archive_read_new();
    archive_read_support_format_7zip(unpacker->reader);
    archive_read_support_format_zip_seekable(unpacker->reader);
    lseek(unpacker->descriptor, 0, SEEK_SET);
    return archive_read_open_fd(unpacker->reader, unpacker->descriptor, 1 << 16) == ARCHIVE_OK;
}

static int next_header(dio_unpacker *unpacker, struct archive_entry **header) {
    locale_t before = uselocale(unpacker->utf8);
    int status = archive_read_next_header(unpacker->reader, header);
    uselocale(before);
    return status == ARCHIVE_WARN ? ARCHIVE_OK : status;
}

static char *describe_failure(dio_unpacker *unpacker) {
    const char *detail = archive_error_string(unpacker->reader);
    if (!detail)
        detail = "no cause given";
    if (strcasestr(detail, "encrypted") || strcasestr(detail, "passphrase"))
        return dio_string_copy("it is encrypted; pack it again without a password");
    if (strcasestr(detail, "supported") || strcasestr(detail, "unknown codec"))
        return dio_format("it is packed by an unsupported method (%s)", detail);
    return dio_format("it is damaged or cut short (%.*s)", (int)strcspn(detail, "\n"), detail);
}

static uint32_t index_header(dio_unpacker *unpacker, struct archive_entry *header, uint64_t total) {
    const char *name = archive_entry_pathname(header);
    bool is_file = name && archive_entry_filetype(header) != AE_IFDIR;
    dio_entry *entry = is_file ? dio_index_add_stored(unpacker->volume, name) : NULL;
    if (!entry || entry->stored)
        return DIO_NOT_FOUND;
    entry->stored = dio_string_copy(name);
    entry->size = (uint64_t)archive_entry_size(header);
    if (archive_entry_filetype(header) == AE_IFLNK)
        entry->fault = dio_string_copy("it is a link, and links in archives are not followed");
    else if (total > DIO_MAX_HELD_BYTES)
        entry->fault = dio_format("it lies more than %ju GiB into an archive that must be unpacked in "
                                  "order; use a plain zip",
                                  (uintmax_t)DIO_MAX_HELD_BYTES >> 30);
    return (uint32_t)(entry - unpacker->volume->entries.items);
}

static bool index_headers(dio_unpacker *unpacker) {
    struct archive_entry *header;
    uint64_t total = 0;
    int status;
    while ((status = next_header(unpacker, &header)) == ARCHIVE_OK) {
        if (total <= DIO_MAX_HELD_BYTES)
            total += (uint64_t)archive_entry_size(header) & INT64_MAX;
        DIO_PUSH(unpacker->order, index_header(unpacker, header, total));
    }
    return status == ARCHIVE_EOF;
}

dio_unpacker *dio_unpacker_create(int descriptor, dio_volume *volume, char **reason) {
    dio_unpacker *unpacker = DIO_NEW(dio_unpacker, 1);
    *unpacker = (dio_unpacker){descriptor, volume, .utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", 0)};
    if (rewind_reader(unpacker) && index_headers(unpacker) && rewind_reader(unpacker))
        return unpacker;
    *reason = describe_failure(unpacker);
    dio_unpacker_destroy(unpacker);
    return NULL;
}

void dio_unpacker_destroy(dio_unpacker *unpacker) {
    if (!unpacker)
        return;
    archive_read_free(unpacker->reader);
    if (unpacker->utf8)
        freelocale(unpacker->utf8);
    DIO_FREE(unpacker->order);
    free(unpacker);
}

static void unpack(dio_unpacker *unpacker, dio_entry *entry) {
    uint8_t *data = DIO_NEW(uint8_t, entry->size + 1);
    /* Asking for a byte more than there is takes libarchive to the end, where it checks the sum. */
    if (archive_read_data(unpacker->reader, data, entry->size + 1) == (la_ssize_t)entry->size) {
        entry->held = (dio_bytes){data, entry->size};
    } else {
        entry->fault = describe_failure(unpacker);
        free(data);
    }
}

void dio_unpacker_reach(dio_unpacker *unpacker, dio_entry *entry) {
    struct archive_entry *header;
    while (!entry->held.data && !entry->fault) {
        if (unpacker->next == unpacker->order.count || next_header(unpacker, &header) != ARCHIVE_OK) {
            entry->fault = describe_failure(unpacker);
            return;
        }
        uint32_t index = unpacker->order.items[unpacker->next++];
        dio_entry *passed = index == DIO_NOT_FOUND ? NULL : &unpacker->volume->entries.items[index];
        if (passed && !passed->fault && passed->size <= DIO_MAX_FILE_BYTES)
            unpack(unpacker, passed);
    }
}
