#include "base/names.h"
#include "tests/support/harness.h"

static void agrees_with_a_plain_array(void **state) {
    enum { KEYS = 300, STEPS = 20000 };
    uint32_t expected[KEYS];
    for (int i = 0; i < KEYS; i++)
        expected[i] = DIO_NOT_FOUND;
    dio_names names = {0};
    uint64_t seed = 1;
    for (uint32_t step = 0; step < STEPS; step++) {
        int key = (int)test_random(&seed, 0, KEYS);
        const char *name = test_format("key%d", key);
        assert_int_equal(dio_names_get(&names, name), expected[key]);
        expected[key] = test_random(&seed, 0, 1) < 0.5 ? step : DIO_NOT_FOUND;
        if (expected[key] == DIO_NOT_FOUND)
            dio_names_remove(&names, name);
        else
            assert_string_equal(dio_names_set(&names, name, step), name);
    }
    dio_names_free(&names);
}

DIO_SUITE(names, cmocka_unit_test(agrees_with_a_plain_array))
