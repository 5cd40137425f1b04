/* Runs every suite, or those whose names match the shell patterns given. Each test has a process of its
 * own, and as many run at once as there are cores. */
#include "base/clock.h"
#include "platform/console.h"
#include "platform/disk.h"
#include "platform/machine.h"
#include "tests/support/harness.h"
#include "tests/support/test_system.h"

#include <string.h>

typedef enum { PASSED, FAILED, SKIPPED, OUTCOMES } outcome;

enum { SLOW_SECONDS = 10 };

typedef struct test {
    const char *suite;
    struct CMUnitTest unit;
    intptr_t process; /* while it runs */
    double start;
    FILE *log;
} test;

static DIO_ARRAY(test) tests;

void dio_suite_enlist(const char *name, const struct CMUnitTest *units, size_t count) {
    for (size_t i = 0; i < count; i++)
        DIO_PUSH(tests, (test){name, .unit = units[i]});
}

static bool is_chosen(const test *each, int argc, char **argv) {
    char name[256];
    snprintf(name, sizeof name, "%s.%s", each->suite, each->unit.name);
    for (int i = argc - 1; i > 0; i--) {
        bool excludes = argv[i][0] == '!';
        if (test_system_matches(argv[i] + excludes, each->suite) ||
            test_system_matches(argv[i] + excludes, name))
            return !excludes;
    }
    return argc == 1;
}

static int run(size_t number) {
    test *chosen = &tests.items[number];
    if (!chosen->unit.setup_func && !chosen->unit.teardown_func) {
        chosen->unit.setup_func = test_enter;
        chosen->unit.teardown_func = test_leave;
    }
    return _cmocka_run_group_tests(chosen->suite, &chosen->unit, 1, NULL, NULL) != 0;
}

/* Only cmocka's own words tell a skipped test, or one that left early, from one that passed. */
static outcome judge(test *ended, const char *failure) {
    size_t size = dio_disk_length(fileno(ended->log));
    char *log = DIO_NEW(char, size + 1);
    dio_disk_read_at(fileno(ended->log), log, size, 0);
    fclose(ended->log);
    ended->process = 0;
    outcome result = failure                                 ? FAILED
                     : memmem(log, size, "[  SKIPPED ]", 12) ? SKIPPED
                     : memmem(log, size, "[       OK ]", 12) ? PASSED
                                                             : FAILED;
    if (result != PASSED)
        printf("%s %s: %s\n", result == FAILED ? "FAILED " : "skipped", ended->suite, ended->unit.name);
    if (dio_clock_seconds() - ended->start > SLOW_SECONDS)
        printf("slow    %s: %s, %.0f s\n", ended->suite, ended->unit.name,
               dio_clock_seconds() - ended->start);
    if (result == FAILED)
        printf("%s%s\n", log, failure ? failure : "");
    free(log);
    return result;
}

static outcome finish_one(void) {
    for (const char *failure;;) {
        intptr_t ended = test_system_wait(&failure);
        DIO_EACH (each, tests)
            if (each->process == ended)
                return judge(each, failure);
    }
}

int main(int argc, char **argv) {
    dio_console_begin();
    if (argc == 3 && strcmp(argv[1], TEST_ONLY) == 0)
        return run(strtoul(argv[2], NULL, 10));
    int counts[OUTCOMES] = {0}, running = 0, cores = dio_usable_cores();
    const char *suite = NULL;
    DIO_EACH (each, tests) {
        if (!is_chosen(each, argc, argv))
            continue;
        for (; running >= cores; running--)
            counts[finish_one()]++;
        if (each->suite != suite)
            printf("testing %s\n", suite = each->suite);
        const char *reason = test_system_lacks(suite, each->unit.name);
        if (reason) {
            printf("skipped %s: %s, since %s\n", suite, each->unit.name, reason);
            counts[SKIPPED]++;
            continue;
        }
        fflush(stdout);
        each->start = dio_clock_seconds();
        each->process = test_system_start(run, (size_t)(each - tests.items), &each->log);
        running++;
    }
    for (; running; running--)
        counts[finish_one()]++;
    if (!suite)
        puts("No suite has such a name.");
    printf("%d passed, %d failed, %d skipped\n", counts[PASSED], counts[FAILED], counts[SKIPPED]);
    DIO_FREE(tests);
    return counts[FAILED] || !suite;
}
