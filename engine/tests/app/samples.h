/* samples.h: small scenes whose pictures can be worked out by hand. */
#pragma once
#include "tests/support/harness.h"

enum { SAMPLE_RED = 0xff0000, SAMPLE_BLUE = 0x0000ff };

/* flag.scn: blue, with an unlit red square named `flag` 5 units ahead. In a picture that is at most
 * twice as wide as it is tall, or the reverse, the square fills just the top left quarter. */
static inline void write_flag(void) {
    test_write("flag.3do",
               "vert 0 0 0\nvert 0 20 0\nvert -20 20 0\nvert -20 0 0\npoly 4 1 2 3 4\ncolour 1 0 0\nend\n");
    test_write("flag.scn",
               "backcolour 0 0 1\ncamera 0 0 5  0 0 -1  0 1 0  90\nobject flag.3do\nname flag\nend\n");
}

/* slide.lua: moves the flag for one second. */
static inline void write_slide(void) {
    test_write("slide.lua", "scene:get('flag'):move_by({4, 0, 0}, 1)\n");
}

static inline uint32_t rgb_at(dio_image picture, int x, int y) {
    return test_pixel(picture, x, y) & 0xffffff;
}

#define assert_fails(result, expected_status, message)    \
    do {                                                  \
        test_result failed = result;                      \
        assert_contains(failed.err, message);             \
        assert_int_equal(failed.status, expected_status); \
    } while (0)
