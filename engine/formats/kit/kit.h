/* kit.h: the materials and parts that ship inside the program. Their sources are beside this file. */
#pragma once
#include "files/files.h"

/* Ends with one whose path is NULL. */
extern const dio_file dio_kit_files[];

/* Ignores case. NULL if there is none. */
const dio_file *dio_kit_find(const char *name);
