/* opened.h: one runtime for a test to open, look into and draw with. It is closed when the test ends. */
#pragma once
#include "runtime/runtime.h"
#include "tests/scene/vectors.h"
#include "tests/support/harness.h"

typedef struct test_opened {
    dio_runtime *runtime; /* NULL if it did not open */
    dio_report report;
} test_opened;

extern test_opened opened;

/* Writes main.scn and opens it, in place of any earlier one. Returns the messages. */
const char *test_try_scene(const char *text);
const char *test_try_file(const char *path);
/* The same, but the test fails if there is any message. */
dio_scene *test_open_scene(const char *text);

/* The test fails unless the node exists. */
dio_node test_node(const char *path);
vec3s test_world_position(const char *path);
/* At the present time, 32 pixels square. */
dio_image test_draw(void);
/* The red, green and blue, from 0 to 255, in the middle of that picture are within 1 of these. */
#define assert_middle(red, green, blue) test_check_middle(red, green, blue, __FILE__, __LINE__)
void test_check_middle(int red, int green, int blue, const char *file, int line);

int test_close_and_leave(void **state);
#define OPENING_TEST(name) cmocka_unit_test_setup_teardown(name, test_enter, test_close_and_leave)
