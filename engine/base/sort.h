/* sort.h: a stable sort. The order in which qsort leaves equal items depends on the system. */
#pragma once
#include <stddef.h>

void dio_stable_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void dio_stable_sort_with(void *items, size_t count, size_t size,
                          int (*compare)(const void *, const void *, void *context), void *context);
