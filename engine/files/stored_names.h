/* stored_names.h: the names in an archive, which Windows writes in a code page that it does not name.
 * Private to files/.
 *
 * A name that is not UTF-8 is listed as code page 850. But a model asks for its texture by the true name,
 * or by the bytes of yet another code page; so a search that fails tries each language's reading. */
#pragma once
#include "files/volume.h"

/* The new entry for a name. NULL if that is no file inside the archive, or is taken.
 * `unicode` is the same name in UTF-8, if the archive has that too, or NULL. */
dio_entry *dio_index_add_stored(dio_volume *volume, const char *stored, const char *unicode);

/* Maps the keys (path.h) of those readings to entries. One that fits two files maps to DIO_NOT_FOUND. */
dio_names dio_index_other_readings(const dio_volume *volume);
