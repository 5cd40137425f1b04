#include "files/zip_directory.h"

#include "platform/disk.h"

#include <libdeflate.h>
#include <string.h>

enum {
    ENTRY_BYTES = 46,
    END_BYTES = 22,
    END64_BYTES = 56,
    LOCATOR64_BYTES = 20,
    TAIL_BYTES = END64_BYTES + LOCATOR64_BYTES + END_BYTES + 0xffff, /* a comment may follow */
    HEADER_BYTES = 30,
    ENCRYPTED_FLAG = 1,
    SIZES_FOLLOW_FLAG = 8,
    ZIP64_FIELD = 1,
    UNICODE_PATH_FIELD = 0x7075,
    UNIX_TYPE_BITS = 0170000,
    UNIX_LINK = 0120000,
};

static uint64_t little_endian(const uint8_t *bytes, int count) {
    uint64_t value = 0;
    while (count--)
        value = value << 8 | bytes[count];
    return value;
}

static uint8_t *read_at(int descriptor, uint64_t offset, size_t size) {
    uint8_t *data = DIO_NEW(uint8_t, size);
    if (dio_disk_read_at(descriptor, data, size, offset) == (int64_t)size)
        return data;
    free(data);
    return NULL;
}

/* The directory lies just before its end record. The zip's own offsets may or may not count a
 * program that stands before it: `shift` is what they lack. */
static bool locate(int descriptor, uint64_t *offset, uint64_t *size, uint64_t *shift) {
    int64_t file_size = (int64_t)dio_disk_length(descriptor);
    uint64_t stated = 0;
    ptrdiff_t length = file_size < TAIL_BYTES ? file_size : TAIL_BYTES;
    uint8_t *tail = read_at(descriptor, (uint64_t)(file_size - length), (size_t)length);
    if (!tail)
        return false;
    ptrdiff_t end = length - END_BYTES;
    while (end >= 0 && memcmp(tail + end, "PK\5\6", 4) != 0)
        end--;
    ptrdiff_t end64 = end - LOCATOR64_BYTES - END64_BYTES;
    if (end64 >= 0 && memcmp(tail + end64, "PK\6\6", 4) == 0) {
        end = end64;
        *size = little_endian(tail + end + 40, 8);
        stated = little_endian(tail + end + 48, 8);
    } else if (end >= 0) {
        *size = little_endian(tail + end + 12, 4);
        stated = little_endian(tail + end + 16, 4);
    }
    free(tail);
    uint64_t finish = (uint64_t)(file_size - length + end);
    *offset = finish - *size;
    *shift = *offset - stated;
    return end >= 0 && *size <= finish && *size <= DIO_MAX_FILE_BYTES;
}

static char *copy_name(const uint8_t *name, size_t size) {
    return memcpy(DIO_NEW(char, size + 1), name, size);
}

static void read_field(uint64_t kind, const uint8_t *at, size_t size, dio_zip_entry *entry) {
    uint64_t *const widened[] = {&entry->size, &entry->packed_size, &entry->offset};
    for (size_t i = 0; kind == ZIP64_FIELD && i < DIO_COUNT(widened) && size >= 8; i++)
        if (*widened[i] == UINT32_MAX) {
            *widened[i] = little_endian(at, 8);
            at += 8;
            size -= 8;
        }
    /* The checksum shows whether a program that does not know this field has since changed the name. */
    if (kind == UNICODE_PATH_FIELD && size > 5 && at[0] == 1 && !entry->unicode_name &&
        little_endian(at + 1, 4) == libdeflate_crc32(0, entry->name, strlen(entry->name)))
        entry->unicode_name = copy_name(at + 5, size - 5);
}

static void read_extra_fields(const uint8_t *at, size_t left, dio_zip_entry *entry) {
    for (size_t size; left >= 4 && (size = little_endian(at + 2, 2)) <= left - 4;
         at += 4 + size, left -= 4 + size)
        read_field(little_endian(at, 2), at + 4, size, entry);
}

static bool read_entries(const uint8_t *at, size_t left, uint64_t shift, dio_zip_directory *directory) {
    while (left >= ENTRY_BYTES && memcmp(at, "PK\1\2", 4) == 0) {
        size_t name_bytes = little_endian(at + 28, 2), extra_bytes = little_endian(at + 30, 2);
        size_t length = ENTRY_BYTES + name_bytes + extra_bytes + little_endian(at + 32, 2);
        if (length > left)
            break;
        dio_zip_entry entry = {
            .name = copy_name(at + ENTRY_BYTES, name_bytes),
            .size = little_endian(at + 24, 4),
            .packed_size = little_endian(at + 20, 4),
            .offset = little_endian(at + 42, 4),
            .crc = (uint32_t)little_endian(at + 16, 4),
            .method = (uint16_t)little_endian(at + 10, 2),
            .flags = (uint16_t)little_endian(at + 8, 2),
            .is_link = (little_endian(at + 40, 2) & UNIX_TYPE_BITS) == UNIX_LINK,
            .is_encrypted = at[8] & ENCRYPTED_FLAG,
        };
        read_extra_fields(at + ENTRY_BYTES + name_bytes, extra_bytes, &entry);
        entry.offset += shift;
        DIO_PUSH(*directory, entry);
        at += length;
        left -= length;
    }
    return left == 0;
}

bool dio_zip_directory_read(int descriptor, dio_zip_directory *directory) {
    uint64_t offset = 0, size = 0, shift = 0;
    uint8_t *data = locate(descriptor, &offset, &size, &shift) ? read_at(descriptor, offset, size) : NULL;
    bool ok = data && read_entries(data, size, shift, directory);
    free(data);
    if (!ok)
        dio_zip_directory_free(directory);
    return ok;
}

void dio_zip_directory_free(dio_zip_directory *directory) {
    DIO_EACH (entry, *directory) {
        free(entry->name);
        free(entry->unicode_name);
    }
    DIO_FREE(*directory);
}

static void put_little_endian(uint8_t *bytes, int count, uint64_t value) {
    for (int i = 0; i < count; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

dio_bytes dio_zip_entry_extract(int descriptor, const dio_zip_entry *entry) {
    uint8_t header[HEADER_BYTES + 1] = {[HEADER_BYTES] = 'a'}; /* a name of one letter */
    if (dio_disk_read_at(descriptor, header, HEADER_BYTES, entry->offset) != HEADER_BYTES ||
        memcmp(header, "PK\3\4", 4) != 0 || entry->packed_size > dio_disk_length(descriptor) ||
        entry->packed_size > 2 * DIO_MAX_FILE_BYTES)
        return (dio_bytes){0};
    uint64_t start =
        entry->offset + HEADER_BYTES + little_endian(header + 26, 2) + little_endian(header + 28, 2);
    size_t size = sizeof header + entry->packed_size;
    uint8_t *data = read_at(descriptor, start - sizeof header, size);
    if (!data)
        return (dio_bytes){0};
    put_little_endian(header + 6, 2, entry->flags & ~SIZES_FOLLOW_FLAG);
    put_little_endian(header + 14, 4, entry->crc);
    put_little_endian(header + 18, 4, entry->packed_size);
    put_little_endian(header + 22, 4, entry->size);
    put_little_endian(header + 26, 4, 1);
    return (dio_bytes){memcpy(data, header, sizeof header), size};
}

dio_bytes dio_zip_entry_inflate(int descriptor, const dio_zip_entry *entry) {
    dio_bytes packed =
        entry->size <= DIO_MAX_FILE_BYTES ? dio_zip_entry_extract(descriptor, entry) : (dio_bytes){0};
    if (!packed.data)
        return packed;
    dio_bytes bytes = {DIO_NEW(uint8_t, entry->size + 1), entry->size};
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        dio_out_of_memory();
    bool ok = libdeflate_deflate_decompress(inflater, packed.data + packed.size - entry->packed_size,
                                            entry->packed_size, bytes.data, bytes.size,
                                            NULL) == LIBDEFLATE_SUCCESS &&
              libdeflate_crc32(0, bytes.data, bytes.size) == entry->crc;
    libdeflate_free_decompressor(inflater);
    free(packed.data);
    if (ok)
        return bytes;
    free(bytes.data);
    return (dio_bytes){0};
}
