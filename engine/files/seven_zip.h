/* seven_zip.h: reading a 7z from front to back, through libarchive. Private to files/.
 *
 * PhysicsFS unpacks a solid 7z all over again for each file. Here each entry is unpacked once, no
 * further into the archive than is needed, and is then held in memory. */
#pragma once
#include "files/volume.h"

#define DIO_MAX_HELD_BYTES ((uint64_t)4 << 30) /* of one archive */

typedef struct dio_seven_zip dio_seven_zip;

/* Puts the archive's files in the volume's index. NULL, and a reason to free, if it cannot. */
dio_seven_zip *dio_seven_zip_create(int descriptor, dio_volume *volume, char **reason);
void dio_seven_zip_destroy(dio_seven_zip *store);
/* Afterwards the entry has its contents or a fault. */
void dio_seven_zip_reach(dio_seven_zip *store, dio_entry *entry);
