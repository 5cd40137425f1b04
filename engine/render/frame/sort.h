/* sort.h: a stable radix sort of values by unsigned keys, which keeps its memory between uses. */
#pragma once
#include "base/array.h"

#include <stdint.h>

typedef struct dio_keyed {
    uint32_t key, value;
} dio_keyed;

/* Use it as an array of dio_keyed. */
typedef struct dio_sorter {
    dio_keyed *items;
    size_t count, capacity;
    DIO_ARRAY(dio_keyed) spare;
} dio_sorter;

void dio_sort(dio_sorter *sorter);
void dio_sorter_free(dio_sorter *sorter);
