#include "files/seven_zip.h"

#include "files/libarchive.h"
#include "files/stored_names.h"
#include "platform/disk.h"
#include "platform/libc.h"

struct dio_seven_zip {
    int descriptor;
    dio_volume *volume;
    struct archive *reader;
    DIO_ARRAY(uint32_t) order; /* the entry for each header, or DIO_NOT_FOUND */
    size_t next;
};

static bool rewind_reader(dio_seven_zip *store) {
    libarchive.archive_read_free(store->reader);
    store->reader = libarchive.archive_read_new();
    libarchive.archive_read_support_format_7zip(store->reader);
    dio_disk_rewind(store->descriptor);
    return libarchive.archive_read_open_fd(store->reader, store->descriptor, 1 << 16) == ARCHIVE_OK;
}

static int next_header(dio_seven_zip *store, struct archive_entry **header) {
    int status = libarchive.archive_read_next_header(store->reader, header);
    return status == ARCHIVE_WARN ? ARCHIVE_OK : status;
}

static uint32_t index_header(dio_seven_zip *store, struct archive_entry *header, uint64_t total) {
    const char *name = libarchive.archive_entry_pathname(header);
    bool is_file = name && libarchive.archive_entry_filetype(header) != AE_IFDIR;
    dio_entry *entry = is_file ? dio_index_add_stored(store->volume, name, NULL) : NULL;
    if (!entry)
        return DIO_NOT_FOUND;
    entry->size = (uint64_t)libarchive.archive_entry_size(header);
    if (libarchive.archive_entry_filetype(header) == AE_IFLNK)
        entry->fault = dio_string_copy("it is a link, and links in archives are not followed");
    else if (total > DIO_MAX_HELD_BYTES)
        entry->fault = dio_format("it lies more than %ju GiB into an archive that must be unpacked in "
                                  "order; use a plain zip",
                                  (uintmax_t)DIO_MAX_HELD_BYTES >> 30);
    return (uint32_t)(entry - store->volume->entries.items);
}

static bool index_headers(dio_seven_zip *store) {
    struct archive_entry *header;
    uint64_t total = 0;
    int status;
    void *locale = dio_locale_enter_utf8(); /* libarchive loses the letters that the locale lacks */
    while ((status = next_header(store, &header)) == ARCHIVE_OK) {
        if (total <= DIO_MAX_HELD_BYTES)
            total += (uint64_t)libarchive.archive_entry_size(header) & INT64_MAX;
        DIO_PUSH(store->order, index_header(store, header, total));
    }
    dio_locale_leave(locale);
    return status == ARCHIVE_EOF;
}

dio_seven_zip *dio_seven_zip_create(int descriptor, dio_volume *volume, char **reason) {
    const char *missing = libarchive_load();
    if (missing) {
        *reason = dio_string_copy(missing);
        return NULL;
    }
    dio_seven_zip *store = DIO_NEW(dio_seven_zip, 1);
    *store = (dio_seven_zip){descriptor, .volume = volume};
    if (rewind_reader(store) && index_headers(store) && rewind_reader(store))
        return store;
    *reason = dio_libarchive_failure(store->reader);
    dio_seven_zip_destroy(store);
    return NULL;
}

void dio_seven_zip_destroy(dio_seven_zip *store) {
    if (!store)
        return;
    libarchive.archive_read_free(store->reader);
    DIO_FREE(store->order);
    free(store);
}

static void unpack(dio_seven_zip *store, dio_entry *entry) {
    uint8_t *data = DIO_NEW(uint8_t, entry->size + 1);
    /* Asking for a byte more than there is takes libarchive to the end, where it checks the sum. */
    if (libarchive.archive_read_data(store->reader, data, entry->size + 1) == (la_ssize_t)entry->size) {
        entry->held = (dio_bytes){data, entry->size};
    } else {
        entry->fault = dio_libarchive_failure(store->reader);
        free(data);
    }
}

void dio_seven_zip_reach(dio_seven_zip *store, dio_entry *entry) {
    struct archive_entry *header;
    while (!entry->held.data && !entry->fault) {
        if (store->next == store->order.count || next_header(store, &header) != ARCHIVE_OK) {
            entry->fault = dio_libarchive_failure(store->reader);
            return;
        }
        uint32_t index = store->order.items[store->next++];
        dio_entry *passed = index == DIO_NOT_FOUND ? NULL : &store->volume->entries.items[index];
        if (passed && !passed->fault && passed->size <= DIO_MAX_FILE_BYTES)
            unpack(store, passed);
    }
}
