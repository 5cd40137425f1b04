/* zip_directory.h: what a zip's central directory says of its entries.
 *
 * PhysicsFS keeps this to itself, and without it a damaged, encrypted or oddly named entry
 * cannot be told from a sound one. */
#pragma once
#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct dio_zip_entry {
    char *name; /* as stored, in whatever encoding */
    uint32_t crc, size;
    bool is_plain; /* stored or deflated, and neither encrypted nor a link */
} dio_zip_entry;

typedef DIO_ARRAY(dio_zip_entry) dio_zip_directory;

/* False if the file does not end in a sound directory. The zip may follow other data. */
bool dio_zip_directory_read(int descriptor, dio_zip_directory *directory);
void dio_zip_directory_free(dio_zip_directory *directory);
