#include "base/sort.h"
#include "tests/support/harness.h"

#include <string.h>

/* An item is a key, two bytes that say where it began, and padding. */
static int by_key(const void *a, const void *b, void *direction) {
    return *(const int *)direction * (*(const uint8_t *)a - *(const uint8_t *)b);
}

static void equal_items_keep_their_order(void **state) {
    uint64_t seed = 1;
    for (size_t count = 0; count < 3000; count += count / 2 + 1) {
        for (size_t size = 3; size <= 9; size++) {
            uint8_t *items = test_keep(DIO_NEW(uint8_t, count * size));
            uint8_t *expected = test_keep(DIO_NEW(uint8_t, count * size)), *next = expected;
            for (size_t i = 0; i < count; i++)
                memcpy(items + i * size, (uint8_t[]){(uint8_t)test_random(&seed, 0, 20), i >> 8, i & 255}, 3);
            for (int key = 20; key >= 0; key--)
                for (size_t i = 0; i < count; i++)
                    if (items[i * size] == key)
                        next = (uint8_t *)memcpy(next, items + i * size, size) + size;
            dio_stable_sort_with(items, count, size, by_key, &(int){-1});
            assert_memory_equal(items, expected, count * size);
        }
    }
}

DIO_SUITE(sort, cmocka_unit_test(equal_items_keep_their_order))
