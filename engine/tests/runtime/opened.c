#include "tests/runtime/opened.h"

enum { SIDE = 32 };

test_opened opened;

const char *test_try_file(const char *path) {
    dio_runtime_close(opened.runtime);
    dio_runtime_options options = {.file = path, .width = SIDE, .height = SIDE, .threads = 1};
    opened.runtime = dio_runtime_open(&options, &opened.report);
    if (opened.runtime)
        dio_runtime_advance(opened.runtime, 0, &opened.report);
    return test_report_text(&opened.report);
}

const char *test_try_scene(const char *text) {
    test_write("main.scn", text);
    return test_try_file("main.scn");
}

dio_scene *test_open_scene(const char *text) {
    assert_string_equal(test_try_scene(text), "");
    return dio_runtime_scene(opened.runtime);
}

dio_node test_node(const char *path) {
    dio_node node = dio_scene_find(dio_runtime_scene(opened.runtime), DIO_NO_NODE, path);
    if (dio_node_is_none(node))
        fail_msg("there is no node '%s'", path);
    return node;
}

vec3s test_world_position(const char *path) {
    return dio_node_world_position(dio_runtime_scene(opened.runtime), test_node(path));
}

dio_image test_draw(void) {
    dio_image image = {test_keep(DIO_NEW(dio_pixel, (size_t)SIDE * SIDE)), SIDE, SIDE, SIDE};
    assert_true(
        dio_runtime_draw(opened.runtime, &(dio_target){.image = image, .samples = 1}, NULL, &opened.report));
    return image;
}

void test_check_middle(int red, int green, int blue, const char *file, int line) {
    dio_pixel pixel = test_pixel(test_draw(), SIDE / 2, SIDE / 2);
    int got[] = {(int)(pixel >> 16 & 255), (int)(pixel >> 8 & 255), (int)(pixel & 255)};
    if (abs(got[0] - red) <= 1 && abs(got[1] - green) <= 1 && abs(got[2] - blue) <= 1)
        return;
    print_error("%d %d %d should be %d %d %d\n", got[0], got[1], got[2], red, green, blue);
    _fail(file, line);
}

int test_close_and_leave(void **state) {
    dio_runtime_close(opened.runtime);
    dio_report_clear(&opened.report);
    opened.runtime = NULL;
    return test_leave(state);
}
