/* Runs every suite, or those whose names match the shell patterns given. */
#include "base/array.h"
#include "tests/support/suite.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <stdio.h>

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

int main(int argc, char **argv) {
    size_t ran = 0;
    int failed = 0;
    DIO_EACH (each, suites)
        if (is_chosen(each->name, argc, argv)) {
            failed += _cmocka_run_group_tests(each->name, each->tests, each->count, NULL, NULL);
            ran += each->count;
        }
    printf("%zu tests run, %d failed\n", ran, failed);
    DIO_FREE(suites);
    return failed || !ran;
}
