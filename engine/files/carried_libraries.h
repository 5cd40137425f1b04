/* carried_libraries.h: the shared libraries in a packed program's zip, for a machine that lacks them. */
#pragma once
#include "files/zip_writer.h"

/* Adds the libraries that are named, and all that they need. One that is not installed is a warning. */
bool dio_carried_libraries_add(dio_zip_extras *extras, const char *const *names, size_t count,
                               dio_report *report);
/* From now on, a library that the system lacks comes from the packed program at this path. */
void dio_carried_libraries_use(const char *path);
