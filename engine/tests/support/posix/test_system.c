#include "tests/support/test_system.h"

#include "platform/machine.h"
#include "tests/support/harness.h"

#include <err.h>
#include <fnmatch.h>
#include <libgen.h>
#include <malloc.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char *test_system_make_scratch(void) {
    const char *base = getenv("TMPDIR");
    return mkdtemp(test_keep(dio_format("%s/diorama-test-XXXXXX", base ? base : "/tmp")));
}

int test_system_run(const char *const words[]) {
    pid_t child = fork();
    if (child == 0) {
        execv(words[0], (char *const *)words);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char *test_system_current_folder(void) {
    return test_keep(realpath(".", NULL));
}

const char *test_system_program_folder(void) {
    return dirname(test_keep(dio_own_program_path()));
}

size_t test_system_heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

bool test_system_matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, 0) == 0;
}

const char *test_system_lacks(const char *suite, const char *test) {
    return NULL;
}

intptr_t test_system_start(int (*run)(size_t number), size_t number, FILE **log) {
    *log = tmpfile();
    pid_t child = *log ? fork() : -1;
    if (child < 0)
        err(1, "cannot start a test");
    if (child)
        return child;
    dup2(fileno(*log), STDOUT_FILENO);
    dup2(fileno(*log), STDERR_FILENO);
    exit(run(number));
}

intptr_t test_system_wait(const char **failure) {
    int status = 0;
    pid_t ended = wait(&status);
    if (ended < 0)
        err(1, "cannot wait for a test");
    *failure = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : status ? "" : NULL;
    return ended;
}
