#include "tests/render/picture.h"

#include "render/renderer.h"

static dio_image draw_with(const char *options, const char *machine) {
    test_run_ok("diorama render drawn.scn -o drawn.png --size 64x64 --aa 1 %s %s", options, machine);
    return test_read_picture("drawn.png");
}

static void assert_same(dio_image a, dio_image b, const char *machine) {
    for (int y = 0; y < a.height; y++)
        for (int x = 0; x < a.width; x++)
            if (test_pixel(a, x, y) != test_pixel(b, x, y))
                fail_msg("%s makes pixel %d,%d %08x, not %08x", machine, x, y, test_pixel(b, x, y),
                         test_pixel(a, x, y));
}

dio_image test_render(const char *options, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    test_write("drawn.scn", test_format("%s\nend\n", (char *)test_keep(dio_vformat(format, arguments))));
    va_end(arguments);
    dio_image image = draw_with(options, "--threads 3");
    const char *others[] = {"--simd base --threads 1", dio_simd_is_supported(DIO_SIMD_AVX2)
                                                           ? "--simd avx2 --no-culling"
                                                           : "--no-culling"};
    for (size_t i = 0; i < DIO_COUNT(others); i++)
        assert_same(image, draw_with(options, others[i]), others[i]);
    return image;
}

void test_check_colour(dio_image image, int x, int y, vec3s wanted, const char *file, int line) {
    vec3s found = dio_pixel_colour(test_pixel(image, x, y));
    for (int i = 0; i < 3; i++)
        if (fabsf(found.raw[i] - fminf(wanted.raw[i], 1)) > 1.5f / 255) {
            print_error("pixel %d,%d is %.3f %.3f %.3f, not %.3f %.3f %.3f\n", x, y, found.x, found.y,
                        found.z, wanted.x, wanted.y, wanted.z);
            _fail(file, line);
        }
}

int test_count_pixels(dio_image image, dio_pixel colour) {
    int count = 0;
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            count += test_pixel(image, x, y) == colour;
    return count;
}

void test_write_texture(const char *path, int width, int height, const dio_pixel *pixels) {
    test_write_png(path, (dio_image){test_keep(dio_duplicate(pixels, sizeof *pixels * width * height)), width,
                                     height, width});
}
