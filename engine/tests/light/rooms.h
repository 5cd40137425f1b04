/* rooms.h: what the tests of bounced light share. Surfaces are pure Lambert. */
#pragma once
#include "tests/support/harness.h"

#define PHYSICAL "lighting physical\n"
#define NO_SKY "light ambient 0 0 0\n"
#define MATTE "specular 0 0 0\n"
#define BLACK MATTE "colour 0 0 0\n"
#define WHITE MATTE "colour 1 1 1\n"
#define LOOKING_DOWN_FROM(x, y, z) "camera " #x " " #y " " #z "  0 -1 0  0 0 -1  20\n"

static inline dio_float_image render(const char *options) {
    test_run_ok("diorama render a.scn --size 33x33 --aa 1 -o a.pfm %s", options);
    dio_bytes bytes = test_read_bytes("a.pfm");
    dio_float_image image;
    assert_true(dio_float_image_decode(bytes.data, bytes.size, "a.pfm", &image, &(dio_report){0}));
    test_keep(image.values);
    return image;
}

static inline const float *middle_of(dio_float_image image) {
    return image.values + 3 * (size_t)(image.height / 2 * image.width + image.width / 2);
}

static inline float brightest_in(dio_float_image image) {
    float brightest = 0;
    for (int i = 0; i < 3 * image.width * image.height; i++)
        brightest = fmaxf(brightest, image.values[i]);
    return brightest;
}

#define assert_within(value, expected, share) assert_float_equal(value, expected, (expected) * (share))

static inline void assert_even(dio_float_image image, float expected, float share) {
    for (int i = 0; i < 3 * image.width * image.height; i++)
        assert_within(image.values[i], expected, share);
}

/* The form factor of a square of side 2a, at a height h straight above. */
static inline float square_overhead(float a, float h) {
    float slant = a / sqrtf(a * a + h * h);
    return 4 / GLM_PIf * slant * atanf(slant);
}

/* A box open on one side, which a door of the same size closes. */
#define BOOTH(door)                                                 \
    PHYSICAL "light ambient 1 1 1\n" LOOKING_DOWN_FROM(             \
        0, 1, 0) "object box 0 -0.05 0  0 0 0  2.2 0.1 2.2\n" WHITE \
                 "object box -1.05 1 0  0 0 0  0.1 2 2.2\n" BLACK   \
                 "object box 1.05 1 0  0 0 0  0.1 2 2.2\n" BLACK    \
                 "object box 0 1 -1.05  0 0 0  2.2 2 0.1\n" BLACK   \
                 "object box 0 1 1.05  0 0 0  2.2 2 0.1\n" BLACK    \
                 "object box 0 2.05 0  0 0 0  2.2 0.1 2.2\n" BLACK "name door\n" door "end\n"

#define INTEGRATING_SPHERE                                                                    \
    PHYSICAL NO_SKY "camera 0.5 0 0  0 0 -1  0 1 0  90\nlight omni 0 0 0  1 1 1\nname lamp\n" \
                    "object sphere 0 0 0  0 0 0  4 4 4\n" MATTE "colour 0.735357 0.735357 0.735357\n"

/* A small white ceiling, low over a wide floor under a sky of 1, shows the floor's albedo. */
#define OVER_A_FLOOR "camera 0 0.9 0  0 1 0  0 0 1  20\nobject plane 0 1 0  0 0 0  0.2 1 0.2\n" WHITE
