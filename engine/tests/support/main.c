/* Runs every suite, or those whose names match the shell patterns given. */
#include "tests/support/harness.h"

#include <fnmatch.h>

typedef struct suite {
    const char *name;
    const struct CMUnitTest *tests;
    size_t count;
} suite;

static DIO_ARRAY(suite) suites;

void dio_suite_enlist(const char *name, const struct CMUnitTest *tests, size_t count) {
    DIO_PUSH(suites, (suite){name, tests, count});
}

static bool is_chosen(const char *name, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (fnmatch(argv[i], name, 0) == 0)
            return true;
    return argc == 1;
}

/* Returns how many of its tests failed. */
static int run_suite(const suite *chosen) {
    struct CMUnitTest *tests = dio_duplicate(chosen->tests, chosen->count * sizeof *tests);
    for (size_t i = 0; i < chosen->count; i++)
        if (!tests[i].setup_func && !tests[i].teardown_func) {
            tests[i].setup_func = test_enter;
            tests[i].teardown_func = test_leave;
        }
    int failed = _cmocka_run_group_tests(chosen->name, tests, chosen->count, NULL, NULL);
    free(tests);
    return failed;
}

int main(int argc, char **argv) {
    size_t ran = 0;
    int failed = 0;
    DIO_EACH (each, suites)
        if (is_chosen(each->name, argc, argv)) {
            failed += run_suite(each);
            ran += each->count;
        }
    printf("%zu tests run, %d failed\n", ran, failed);
    DIO_FREE(suites);
    return failed || !ran;
}
