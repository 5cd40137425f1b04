/* test_system.h: what the harness needs of the system. For Windows, that is Wine, with Linux under it. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Goes before a packed program in a line of sh. */
#ifdef _WIN32
#define TEST_RUNNER "exe "
#else
#define TEST_RUNNER ""
#endif

/* Makes a new, empty folder, and returns its name. */
const char *test_system_make_scratch(void);
/* `words` ends in NULL, and starts with a full path. Returns the status, or 128 plus the signal. */
int test_system_run(const char *const words[]);
/* The full paths, as sh knows them, of the current folder and of the one that holds `diorama`. */
const char *test_system_current_folder(void);
const char *test_system_program_folder(void);

/* Under a sanitizer the allocator is another, and reports nothing; its leak check stands in. */
size_t test_system_heap_in_use(void);

bool test_system_matches(const char *pattern, const char *name);
/* Why this system cannot run that test, or NULL. */
const char *test_system_lacks(const char *suite, const char *test);

/* Has a new process call `run` and exit with what it returns. Where that must be a fresh copy of this
 * program, its arguments are TEST_ONLY and the number. All that it prints goes to `*log`. */
#define TEST_ONLY "--only"
intptr_t test_system_start(int (*run)(size_t number), size_t number, FILE **log);
/* Waits for one of those to end. `*failure` is NULL for a status of 0, and else says what it can of the
 * cause. */
intptr_t test_system_wait(const char **failure);
