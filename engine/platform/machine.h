/* machine.h: questions about the machine, and about this process. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* How many cores this process may keep busy. At least 1. */
int dio_usable_cores(void);
/* Is there a graphics device? Loads no driver. */
bool dio_has_gpu(void);

/* A hint that a large block should have huge pages. */
void dio_advise_huge_pages(void *block, size_t bytes);
size_t dio_peak_memory_bytes(void);

/* The running program's real path, to free, or NULL. */
char *dio_own_program_path(void);
/* Where a program of that name should keep what it can make again, to free; or NULL. It may not exist yet. */
char *dio_user_cache_folder(const char *program);
bool dio_is_terminal(FILE *stream);
