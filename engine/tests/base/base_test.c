#include "base/nearest.h"
#include "base/pool.h"
#include "base/report.h"
#include "tests/support/suite.h"

static void count_call(void *context, size_t index, int worker) {
    ((int *)context)[index]++;
}

static void pool_runs_every_index_once(void **state) {
    enum { JOBS = 37, LOOPS = 300 };
    int calls[JOBS] = {0};
    dio_pool *pool = dio_pool_create(4);
    for (int loop = 0; loop < LOOPS; loop++)
        dio_pool_run(pool, JOBS, count_call, calls);
    dio_pool_destroy(pool);
    for (int i = 0; i < JOBS; i++)
        assert_int_equal(calls[i], LOOPS);
}

static void report_points_at_the_column(void **state) {
    dio_report report = {0};
    dio_error(&report, (dio_place){"a.3do", 14, 6, "poly\t9 1\nend"}, "vertex %d does not exist", 9);
    char *text = dio_report_text(&report);
    assert_string_equal(text, "a.3do:14:6: error: vertex 9 does not exist\n    poly\t9 1\n        \t^\n");
    free(text);
    dio_report_clear(&report);
}

static void nearest_offers_only_close_words(void **state) {
    const char *known[] = {"camera", "colour", "crease"};
    dio_nearest swapped = {.word = "COLUOR"}, unlike = {.word = "banana"};
    for (size_t i = 0; i < DIO_COUNT(known); i++) {
        dio_nearest_offer(&swapped, known[i]);
        dio_nearest_offer(&unlike, known[i]);
    }
    assert_string_equal(swapped.match, "colour");
    assert_null(unlike.match);
}

DIO_SUITE(base, cmocka_unit_test(pool_runs_every_index_once), cmocka_unit_test(report_points_at_the_column),
          cmocka_unit_test(nearest_offers_only_close_words))
