/* unpacker.h: archives that are read from front to back, through libarchive. Private to files/.
 *
 * PhysicsFS unpacks a solid 7z all over again for each file, and cannot reach zip entries that
 * have a backslash in their name or use a newer method. Here each entry is unpacked once, no
 * further into the archive than is needed, and is then held in memory. */
#pragma once
#include "files/volume.h"

#define DIO_MAX_HELD_BYTES ((uint64_t)4 << 30) /* of one archive */

typedef struct dio_unpacker dio_unpacker;

/* Puts the archive's files in the volume's index. NULL, and a reason to free, if it cannot. */
dio_unpacker *dio_unpacker_create(int descriptor, dio_volume *volume, char **reason);
void dio_unpacker_destroy(dio_unpacker *unpacker);
/* Afterwards the entry has its contents or a fault. */
void dio_unpacker_reach(dio_unpacker *unpacker, dio_entry *entry);

/* The entry for a name as an archive stores it, or NULL if that is no file inside the archive. */
dio_entry *dio_index_add_stored(dio_volume *volume, const char *stored);
