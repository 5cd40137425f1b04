#include "files/zip_directory.h"

#include "files/files.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ENTRY_BYTES = 46,
    END_BYTES = 22,
    END64_BYTES = 56,
    LOCATOR64_BYTES = 20,
    TAIL_BYTES = END64_BYTES + LOCATOR64_BYTES + END_BYTES + 0xffff, /* a comment may follow */
    STORED = 0,
    DEFLATED = 8,
    ENCRYPTED_FLAG = 1,
};

static uint64_t little_endian(const uint8_t *bytes, int count) {
    uint64_t value = 0;
    while (count--)
        value = value << 8 | bytes[count];
    return value;
}

static uint8_t *read_at(int descriptor, uint64_t offset, size_t size) {
    uint8_t *data = DIO_NEW(uint8_t, size);
    if (pread(descriptor, data, size, (off_t)offset) == (ssize_t)size)
        return data;
    free(data);
    return NULL;
}

/* The directory lies just before its end record. The offset in that record is of no use, for it
 * may or may not count a program that stands before the zip. */
static bool locate(int descriptor, uint64_t *offset, uint64_t *size) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    ptrdiff_t length = status.st_size < TAIL_BYTES ? status.st_size : TAIL_BYTES;
    uint8_t *tail = read_at(descriptor, (uint64_t)(status.st_size - length), (size_t)length);
    if (!tail)
        return false;
    ptrdiff_t end = length - END_BYTES;
    while (end >= 0 && memcmp(tail + end, "PK\5\6", 4) != 0)
        end--;
    ptrdiff_t end64 = end - LOCATOR64_BYTES - END64_BYTES;
    if (end64 >= 0 && memcmp(tail + end64, "PK\6\6", 4) == 0) {
        end = end64;
        *size = little_endian(tail + end + 40, 8);
    } else if (end >= 0) {
        *size = little_endian(tail + end + 12, 4);
    }
    free(tail);
    uint64_t finish = (uint64_t)(status.st_size - length + end);
    *offset = finish - *size;
    return end >= 0 && *size <= finish && *size <= DIO_MAX_FILE_BYTES;
}

static bool read_entries(const uint8_t *at, size_t left, dio_zip_directory *directory) {
    while (left >= ENTRY_BYTES && memcmp(at, "PK\1\2", 4) == 0) {
        uint64_t flags = little_endian(at + 8, 2), method = little_endian(at + 10, 2);
        size_t name_bytes = little_endian(at + 28, 2);
        size_t length = ENTRY_BYTES + name_bytes + little_endian(at + 30, 2) + little_endian(at + 32, 2);
        if (length > left)
            break;
        bool is_link = S_ISLNK(little_endian(at + 40, 2));
        dio_zip_entry entry = {
            .name = memcpy(DIO_NEW(char, name_bytes + 1), at + ENTRY_BYTES, name_bytes),
            .crc = (uint32_t)little_endian(at + 16, 4),
            .size = (uint32_t)little_endian(at + 24, 4),
            .is_plain = !is_link && !(flags & ENCRYPTED_FLAG) && (method == STORED || method == DEFLATED),
        };
        DIO_PUSH(*directory, entry);
        at += length;
        left -= length;
    }
    return left == 0;
}

bool dio_zip_directory_read(int descriptor, dio_zip_directory *directory) {
    uint64_t offset = 0, size = 0;
    uint8_t *data = locate(descriptor, &offset, &size) ? read_at(descriptor, offset, size) : NULL;
    bool ok = data && read_entries(data, size, directory);
    free(data);
    if (!ok)
        dio_zip_directory_free(directory);
    return ok;
}

void dio_zip_directory_free(dio_zip_directory *directory) {
    DIO_EACH (entry, *directory)
        free(entry->name);
    DIO_FREE(*directory);
}
