/* linear.h: drawing a scene under physical lighting, and checking its linear light. */
#pragma once
#include "tests/render/picture.h"

/* No light but what a test adds, and none that bounces. */
#define PHYSICAL "lighting physical\nbounce 0\nlight ambient 0 0 0\nbackcolour 0 0 0\n"
#define LAMBERT "colour 1 1 1\nspecular 0 0 0\n"

/* As test_render, but by way of a .pfm. Every instruction set must give the same floats. */
dio_float_image test_render_light(const char *options, const char *format, ...) DIO_PRINTF(2, 3);
dio_float_image test_read_light(const char *path);

static inline vec3s test_light(dio_float_image image, int x, int y) {
    return ((const vec3s *)image.values)[y * image.width + x];
}

/* `share` is the error allowed, as a share of the wanted value. */
#define assert_light(image, x, y, r, g, b, share) \
    test_check_light(image, x, y, dio_vec3(r, g, b), share, __FILE__, __LINE__)
#define assert_level(image, x, y, level, share) assert_light(image, x, y, level, level, level, share)
void test_check_light(dio_float_image image, int x, int y, vec3s wanted, float share, const char *file,
                      int line);

float test_decoded(float srgb);
float test_encoded(float light);
