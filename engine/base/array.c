#include "base/array.h"

void *dio_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    *capacity = wanted > *capacity * 2 ? wanted : *capacity * 2;
    return dio_reallocate(items, *capacity, item_size);
}
