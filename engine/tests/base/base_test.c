#include "base/nearest.h"
#include "base/pool.h"
#include "base/report.h"
#include "base/terminal.h"
#include "platform/libc.h"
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

static void ask_too_much(void *context, size_t index, int worker) {
    if (index == *(const size_t *)context)
        dio_reallocate(NULL, SIZE_MAX, 2);
}

typedef struct greedy_loop {
    dio_pool *pool;
    size_t greedy_job;
} greedy_loop;

static void run_greedy_loop(void *context) {
    greedy_loop *loop = context;
    dio_pool_run(loop->pool, 64, ask_too_much, &loop->greedy_job);
}

static void a_lack_of_memory_in_any_job_ends_the_attempt(void **state) {
    for (size_t job = 0; job <= 64; job += 8) {
        greedy_loop loop = {dio_pool_create(4), job};
        assert_int_equal(dio_attempt(run_greedy_loop, &loop), job == 64);
        dio_pool_destroy(loop.pool);
    }
}

static void a_terminal_gets_no_controls_and_no_reordering(void **state) {
    dio_memory_stream memory;
    /* DEL, CSI as a character and as a bare byte, an override and its end, an isolate and its end. */
    dio_terminal_print(dio_memory_stream_open(&memory), "%s",
                       "\r\x7f|\xc2\x9b|\x9b|\u202e\u202c|\u2066\u2069|\u05d0\u00e9\t\n");
    assert_string_equal(dio_memory_stream_close(&memory), "?\?|?|?|?\?|?\?|\u05d0\u00e9\t\n");
    free(memory.data);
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

DIO_SUITE(base, cmocka_unit_test(a_lack_of_memory_in_any_job_ends_the_attempt),
          cmocka_unit_test(a_terminal_gets_no_controls_and_no_reordering),
          cmocka_unit_test(pool_runs_every_index_once), cmocka_unit_test(report_points_at_the_column),
          cmocka_unit_test(nearest_offers_only_close_words))
