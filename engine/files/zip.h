/* zip.h: reading a zip. Private to files/.
 *
 * Names, sizes and checksums come from its directory. PhysicsFS unpacks the entries; one that it cannot
 * reach, for its method or because of the zip's names or their number, is handed to libarchive. */
#pragma once
#include "files/volume.h"
#include "files/zip_directory.h"

typedef struct dio_zip dio_zip;

/* Puts the zip's files in the volume's index. NULL if it has no sound directory. */
dio_zip *dio_zip_open(int descriptor, dio_volume *volume);
void dio_zip_close(dio_zip *zip);
bool dio_zip_read(dio_zip *zip, const dio_entry *entry, dio_bytes *bytes, dio_place place,
                  dio_report *report);
/* Stays the same when the zip around the entry is made again. */
uint64_t dio_zip_stamp(const dio_zip *zip, const dio_entry *entry);
