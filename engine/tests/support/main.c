/* Runs every suite, or those whose names match the shell patterns given. Each test has a process of its
 * own, and as many run at once as there are cores. */
#include "platform/machine.h"
#include "tests/support/harness.h"

#include <err.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum { PASSED, FAILED, SKIPPED, OUTCOMES } outcome;

typedef struct test {
    const char *suite;
    struct CMUnitTest unit;
    pid_t process; /* while it runs */
    FILE *log;
} test;

static DIO_ARRAY(test) tests;

void dio_suite_enlist(const char *name, const struct CMUnitTest *units, size_t count) {
    for (size_t i = 0; i < count; i++)
        DIO_PUSH(tests, (test){name, .unit = units[i]});
}

static bool is_chosen(const char *name, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (fnmatch(argv[i], name, 0) == 0)
            return true;
    return argc == 1;
}

static void start(test *chosen) {
    fflush(stdout);
    chosen->log = tmpfile();
    if (!chosen->log || (chosen->process = fork()) < 0)
        err(1, "cannot start a test");
    if (chosen->process)
        return;
    dup2(fileno(chosen->log), STDOUT_FILENO);
    dup2(fileno(chosen->log), STDERR_FILENO);
    if (!chosen->unit.setup_func && !chosen->unit.teardown_func) {
        chosen->unit.setup_func = test_enter;
        chosen->unit.teardown_func = test_leave;
    }
    exit(_cmocka_run_group_tests(chosen->suite, &chosen->unit, 1, NULL, NULL) != 0);
}

/* Only cmocka's own words tell a skipped test, or one that left early, from one that passed. */
static outcome judge(test *ended, int status) {
    size_t size = (size_t)lseek(fileno(ended->log), 0, SEEK_END);
    char *log = DIO_NEW(char, size + 1);
    rewind(ended->log);
    size = fread(log, 1, size, ended->log);
    fclose(ended->log);
    ended->process = 0;
    outcome result = status                                  ? FAILED
                     : memmem(log, size, "[  SKIPPED ]", 12) ? SKIPPED
                     : memmem(log, size, "[       OK ]", 12) ? PASSED
                                                             : FAILED;
    if (result != PASSED)
        printf("%s %s: %s\n", result == FAILED ? "FAILED " : "skipped", ended->suite, ended->unit.name);
    if (result == FAILED)
        printf("%s%s\n", log, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
    free(log);
    return result;
}

static outcome finish_one(void) {
    for (int status = 0;;) {
        pid_t ended = wait(&status);
        if (ended < 0)
            err(1, "cannot wait for a test");
        DIO_EACH (each, tests)
            if (each->process == ended)
                return judge(each, status);
    }
}

int main(int argc, char **argv) {
    int counts[OUTCOMES] = {0}, running = 0, cores = dio_usable_cores();
    const char *suite = NULL;
    DIO_EACH (each, tests) {
        if (!is_chosen(each->suite, argc, argv))
            continue;
        for (; running >= cores; running--)
            counts[finish_one()]++;
        if (each->suite != suite)
            printf("testing %s\n", suite = each->suite);
        start(each);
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
