/* harness.h: scratch files, running the program, and looking at what it made.
 *
 * Each test starts in an empty folder of its own, which is the current directory, so tests use
 * plain relative paths. Whatever these functions return is freed when the test ends. */
#pragma once
#include "image/image.h"
#include "tests/support/suite.h"
#ifdef _WIN32
#include "tests/support/windows/posix_names.h"
#endif

/* Has a block from malloc freed when the test ends, and returns it. */
void *test_keep(void *block);
const char *test_format(const char *format, ...) DIO_PRINTF(1, 2);

/* Writing makes any folders that the path needs. */
void test_write(const char *path, const char *text);
void test_write_bytes(const char *path, const void *data, size_t size);
void test_write_png(const char *path, dio_image image);
dio_bytes test_read_bytes(const char *path);
const char *test_read(const char *path);
dio_image test_read_picture(const char *path);
bool test_exists(const char *path);

static inline dio_pixel test_pixel(dio_image image, int x, int y) {
    return image.pixels[(size_t)y * image.stride + x];
}

typedef struct test_result {
    int status; /* 128 plus the signal, if one ended it */
    const char *out, *err;
    size_t out_size;
} test_result;

/* Runs a line of sh, in which `diorama` is the program built beside the tests:
 * test_run("diorama render a.scn -o a.png --size %dx%d", 64, 48) */
test_result test_run(const char *format, ...) DIO_PRINTF(1, 2);
/* The same, but the test fails, showing stderr, unless the status is 0. */
test_result test_run_ok(const char *format, ...) DIO_PRINTF(1, 2);
/* Fails the test unless this program is installed. */
void test_need_program(const char *name);

/* The full path of something in the source tree, such as "scenes/showcase.scn". */
const char *test_project_path(const char *path);
/* The full path of something under $DIORAMA_CORPUS. Skips the test when that is not set. */
const char *test_corpus_path(const char *path);
/* The same under $DIORAMA_MAPS, the folder of pk3 files that `./dev maps` fetches. */
const char *test_maps_path(const char *path);

/* Everything in the report as it would be printed. Leaves the report empty. */
const char *test_report_text(dio_report *report);

#define assert_contains(text, part) test_check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) test_check_contains(text, part, false, __FILE__, __LINE__)
void test_check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/* Run around each test. One that has a set-up and tear-down of its own calls them from those. */
int test_enter(void **state);
int test_leave(void **state);
