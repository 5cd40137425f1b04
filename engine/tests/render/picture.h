/* picture.h: drawing a scene with the program, and checking its pixels. */
#pragma once
#include "tests/support/harness.h"

/* Both look along -Z from 4 units away at a 64x64 picture, in which the plane z = 0 has 8 pixels to a unit.
 */
#define FRONT "camera 0 0 4  0 0 -1  0 1 0  90\n"
#define PARALLEL FRONT "ortho 8\n"
/* Fills that picture at z = 0. Its lines may follow. */
#define WALL "object plane 0 0 0  90 0 0  8 1 8\n"

/* Renders the scene (less its `end`) at 64x64 with one sample, unless the options say otherwise.
 * Fails unless every instruction set, any number of threads and no culling all give the same bytes. */
dio_image test_render(const char *options, const char *format, ...) DIO_PRINTF(2, 3);

/* The point of the plane z = 0 that a pixel's centre shows. */
static inline vec3s wall_point(int x, int y) {
    return dio_vec3(((float)x + 0.5f) / 8 - 4, 4 - ((float)y + 0.5f) / 8, 0);
}

/* Channels are from 0 to 1, and may be one and a half levels out. */
#define assert_colour(image, x, y, r, g, b) \
    test_check_colour(image, x, y, dio_vec3(r, g, b), __FILE__, __LINE__)
#define assert_grey(image, x, y, level) assert_colour(image, x, y, level, level, level)
void test_check_colour(dio_image image, int x, int y, vec3s wanted, const char *file, int line);

int test_count_pixels(dio_image image, dio_pixel colour);
void test_write_texture(const char *path, int width, int height, const dio_pixel *pixels);
