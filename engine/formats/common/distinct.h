/* distinct.h: finding the records in an array that are equal, byte for byte. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Gives each record the number of its value, counting from 0 in order of first appearance, so no record's
 * number is above its own index. `size` is a multiple of 4. The caller frees the result.
 * `distinct_count` may be NULL. */
uint32_t *dio_number_distinct(const void *records, size_t count, size_t size, size_t *distinct_count);
