/* zip_directory.h: what a zip's central directory says of its entries.
 *
 * PhysicsFS keeps this to itself, and without it a damaged, encrypted or oddly named entry
 * cannot be told from a sound one. */
#pragma once
#include "files/files.h"

typedef struct dio_zip_entry {
    char *name;         /* as stored, in whatever encoding */
    char *unicode_name; /* from Info-ZIP's extra field, or NULL */
    uint64_t size, packed_size;
    uint64_t offset; /* of its own header, from the start of the file */
    uint32_t crc;
    uint16_t method, flags;
    bool is_link, is_encrypted;
} dio_zip_entry;

typedef DIO_ARRAY(dio_zip_entry) dio_zip_directory;

/* False if the file does not end in a sound directory. The zip may follow other data. */
bool dio_zip_directory_read(int descriptor, dio_zip_directory *directory);
void dio_zip_directory_free(dio_zip_directory *directory);

/* The entry, still packed, behind a header that states its sizes: a zip of its own, to be read from the
 * front. The data is NULL if the file is damaged. */
dio_bytes dio_zip_entry_extract(int descriptor, const dio_zip_entry *entry);
/* A deflated entry's contents, with a zero byte after them. The data is NULL if they are damaged. */
dio_bytes dio_zip_entry_inflate(int descriptor, const dio_zip_entry *entry);
