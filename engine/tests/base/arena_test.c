#include "base/arena.h"

#include "tests/support/harness.h"

static int digits;

static void append_digit(void *digit) {
    digits = 10 * digits + *(char *)digit - '0';
}

static void arrays_grow_side_by_side_and_cleanups_run_last_first(void **state) {
    dio_arena arena = {0};
    DIO_ARRAY(char) bytes = {0};
    DIO_ARRAY(double) numbers = {0};
    dio_arena_defer(&arena, append_digit, dio_arena_string(&arena, "1"));
    for (int i = 0; i < 1000; i++) {
        DIO_ARENA_PUSH(&arena, bytes, (char)(i % 100));
        DIO_ARENA_PUSH(&arena, numbers, i);
    }
    dio_arena_defer(&arena, append_digit, dio_arena_format(&arena, "%d", 2));
    for (int i = 0; i < 1000; i++)
        assert_true(bytes.items[i] == i % 100 && numbers.items[i] == i);
    dio_arena_clear(&arena);
    dio_arena_clear(&arena);
    assert_int_equal(digits, 21);
}

DIO_SUITE(arena, cmocka_unit_test(arrays_grow_side_by_side_and_cleanups_run_last_first))
