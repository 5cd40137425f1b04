#include "tests/render/linear.h"

dio_float_image test_read_light(const char *path) {
    dio_bytes bytes = test_read_bytes(path);
    dio_float_image image;
    assert_true(dio_float_image_decode(bytes.data, bytes.size, path, &image, &(dio_report){0}));
    test_keep(image.values);
    return image;
}

dio_float_image test_render_light(const char *options, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    test_write("drawn.scn", test_format("%s\nend\n", (char *)test_keep(dio_vformat(format, arguments))));
    va_end(arguments);
    const char *command = test_format("diorama render drawn.scn --size 64x64 --aa 1 %s", options);
    test_run_ok("%s -o a.pfm --threads 3 && %s -o b.pfm --threads 1 --simd base && cmp a.pfm b.pfm", command,
                command);
    return test_read_light("a.pfm");
}

void test_check_light(dio_float_image image, int x, int y, vec3s wanted, float share, const char *file,
                      int line) {
    vec3s found = test_light(image, x, y);
    for (int i = 0; i < 3; i++)
        if (!(fabsf(found.raw[i] - wanted.raw[i]) <= share * wanted.raw[i] + 1e-4f)) {
            print_error("pixel %d,%d is %.4f %.4f %.4f, not %.4f %.4f %.4f\n", x, y, found.x, found.y,
                        found.z, wanted.x, wanted.y, wanted.z);
            _fail(file, line);
        }
}

float test_decoded(float srgb) {
    return srgb <= 0.04045f ? srgb / 12.92f : powf((srgb + 0.055f) / 1.055f, 2.4f);
}

float test_encoded(float light) {
    return light <= 0.0031308f ? light * 12.92f : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
}
