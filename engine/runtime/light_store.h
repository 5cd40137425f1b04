/* light_store.h: where solutions of bounced light are kept: in a pack, and in a bounded folder of the user's.
 *
 * Either only saves time. Whatever is missing, damaged or cannot be written is solved again, without a word.
 */
#pragma once
#include "files/files.h"
#include "light/bounce.h"

typedef struct dio_light_store {
    dio_files *files;
    const char *folder; /* or NULL */
} dio_light_store;

/* Borrows `store`. */
dio_solution_store dio_light_store_open(dio_light_store *store);
/* Where in a project a solution is looked for, for the caller to free. */
char *dio_packed_light_path(uint64_t key);
