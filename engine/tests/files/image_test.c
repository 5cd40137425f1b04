#include "tests/support/harness.h"

#include <string.h>

enum { RED = 0xffff0000, GREEN = 0xff00ff00, BLUE = 0xff0000ff };

static dio_image decode(const void *data, size_t size) {
    test_write_bytes("picture", data, size);
    return test_read_picture("picture");
}

static const char *refusal(const void *data, size_t size) {
    dio_report report = {0};
    dio_image image;
    assert_false(dio_image_decode(data, size, "picture", &image, &report));
    return test_report_text(&report);
}

static void a_tga_is_upright_whichever_row_comes_first(void **state) {
    uint8_t tga[] = {[2] = 2, [12] = 1, [14] = 2, [16] = 24, [18] = 255, 0, 0, 0, 0, 255}; /* blue, red */
    assert_int_equal(test_pixel(decode(tga, sizeof tga), 0, 0), RED);
    tga[17] = 0x20;
    assert_int_equal(test_pixel(decode(tga, sizeof tga), 0, 0), BLUE);
}

static void a_tgas_unused_fourth_byte_is_not_alpha(void **state) {
    uint8_t tga[] = {[2] = 2, [12] = 1, [14] = 1, [16] = 32, [18] = 255, 0, 0, 0};
    assert_int_equal(test_pixel(decode(tga, sizeof tga), 0, 0), BLUE);
    tga[17] = 8;
    assert_int_equal(test_pixel(decode(tga, sizeof tga), 0, 0), 0x000000ff);
}

static const char *const conversions[] = {
    "-rle 0 a.tga",
    "-rle 1 a.tga",
    "a.pcx",
    "-pix_fmt rgb4_byte a.pcx",
    "-pix_fmt rgb4_byte a.bmp",
    "a.bmp",
    "-pix_fmt bgra a.bmp",
    "-pix_fmt rgb565 a.bmp",
    "a.png",
    "-pix_fmt rgb48be -flags +ildct a.png",
    "a.ppm",
    "-lossless 1 a.webp",
    "-q 1 -pix_fmt yuvj444p a.jpg",
};

/* 21x13, with red, green, blue and white quarters, as written by another program. */
static dio_bytes convert(const char *conversion) {
    dio_pixel pixels[21 * 13];
    const dio_pixel quarters[] = {RED, GREEN, BLUE, DIO_WHITE};
    for (int i = 0; i < 21 * 13; i++)
        pixels[i] = quarters[(i % 21 >= 10) + 2 * (i / 21 >= 7)];
    dio_bytes source = dio_image_encode_ppm((dio_image){pixels, 21, 13, 21});
    test_write_bytes("source.ppm", test_keep(source.data), source.size);
    test_run_ok("ffmpeg -y -i source.ppm -sws_flags neighbor+full_chroma_int -sws_dither none %s",
                conversion);
    return test_read_bytes(strstr(conversion, " a.") ? strstr(conversion, " a.") + 1 : conversion);
}

static void every_format_is_read_whole_or_refused(void **state) {
    for (size_t i = 0; i < DIO_COUNT(conversions); i++) {
        dio_bytes file = convert(conversions[i]);
        dio_image image = decode(file.data, file.size);
        assert_int_equal(image.width, 21);
        assert_int_equal(image.height, 13);
        const dio_pixel corners[] = {RED, GREEN, BLUE, DIO_WHITE};
        for (int c = 0; c < 4; c++) {
            dio_pixel pixel = test_pixel(image, c % 2 * 20, c / 2 * 12);
            if ((pixel & 0xfff8f8f8) != (corners[c] & 0xfff8f8f8))
                fail_msg("%s: corner %d is %08x", conversions[i], c, pixel);
        }
        for (size_t size = 0; size < file.size; size++) {
            dio_report report = {0};
            dio_image part;
            if (dio_image_decode(file.data, size, "a", &part, &report) &&
                memcmp(test_keep(part.pixels), image.pixels, sizeof(dio_pixel[21 * 13])) != 0)
                fail_msg("%s: %zu of its %zu bytes gave another picture", conversions[i], size, file.size);
            dio_report_clear(&report);
        }
    }
}

static void a_tgas_palette_origin_and_short_alphas_are_honoured(void **state) {
    const uint8_t indexed[] = {0, 1, 1, 5, 0, 1, 0, 24, [12] = 1, [14] = 1, [16] = 8, [18] = 0, 255, 0, 5};
    assert_int_equal(test_pixel(decode(indexed, sizeof indexed), 0, 0), GREEN);
    uint8_t tga[] = {[2] = 2, [12] = 2, [14] = 1, [16] = 16, 1, 0x1f, 0, 0x1f, 0x80};
    assert_int_equal(test_pixel(decode(tga, sizeof tga), 0, 0), 0x000000ff);
    tga[2] = 3; /* grey */
    assert_int_equal(test_pixel(decode(tga, sizeof tga), 1, 0), 0x801f1f1f);
}

static void a_bmps_runs_literals_and_jumps_are_followed(void **state) {
    /* 4x2 and bottom first, with a palette of red and green. */
    uint8_t bmp[] = {'B',      'M',        [10] = 62,  [14] = 40, [18] = 4, [22] = 2, [26] = 1, [28] = 8,
                     [30] = 1, [56] = 255, [59] = 255, [62] = 1,  1,        0,        3,        0,
                     1,        0,          0,          0,         0,        0,        2,        2,
                     0,        2,          1,          0,         1};
    dio_image image = decode(bmp, sizeof bmp);
    const dio_pixel bottom[] = {GREEN, RED, GREEN, RED}, top_right[] = {GREEN, GREEN};
    assert_memory_equal(image.pixels + 4, bottom, sizeof bottom);
    assert_memory_equal(image.pixels + 2, top_right, sizeof top_right);

    bmp[28] = 4;
    bmp[30] = 2;
    memcpy(bmp + 62, (uint8_t[]){4, 0x10, 0, 0, 0, 4, 0x00, 0x11, 0, 1}, 10);
    image = decode(bmp, 72);
    assert_memory_equal(image.pixels + 4, bottom, sizeof bottom);
    assert_memory_equal(image.pixels + 2, top_right, sizeof top_right);
}

static void a_pngs_gamma_is_obeyed_unless_it_is_wanted_raw(void **state) {
    dio_bytes plain = dio_image_encode_png((dio_image){(dio_pixel[]){0xff808080}, 1, 1, 1}, false, NULL);
    enum { AFTER_HEADER = 33 };
    const uint8_t linear[] = {0, 0, 0, 4, 'g', 'A', 'M', 'A', 0, 1, 0x86, 0xa0, 0x31, 0xe8, 0x96, 0x5f};
    uint8_t *png = test_keep(DIO_NEW(uint8_t, plain.size + sizeof linear));
    memcpy(png, test_keep(plain.data), AFTER_HEADER);
    memcpy(png + AFTER_HEADER, linear, sizeof linear);
    memcpy(png + AFTER_HEADER + sizeof linear, plain.data + AFTER_HEADER, plain.size - AFTER_HEADER);
    dio_image image = decode(png, plain.size + sizeof linear);
    assert_int_equal(image.pixels[0] & 255, lround(255 * pow(128 / 255.0, 1 / 2.2)));
    assert_true(dio_image_decode_raw(png, plain.size + sizeof linear, "a", &image, &(dio_report){0}));
    assert_int_equal(*(dio_pixel *)test_keep(image.pixels), 0xff808080);
}

static void a_photo_stands_upright_unless_it_is_wanted_raw(void **state) {
    dio_pixel pixels[16 * 8] = {DIO_WHITE};
    dio_bytes plain = dio_image_encode_jpeg((dio_image){pixels, 16, 8, 16}, 100);
    test_keep(plain.data);
    /* Where the first stored pixel is seen, by EXIF's table. */
    const int seen[8][2] = {{0, 0}, {15, 0}, {15, 7}, {0, 7}, {0, 0}, {7, 0}, {7, 15}, {0, 15}};
    for (uint8_t turn = 1; turn <= 8; turn++) {
        const uint8_t start[38] = {0xff, 0xd8, 0xff, 0xe1, 0,  34, 'E', 'x', 'i', 'f', 0,
                                   0,    'M',  'M',  0,    42, 0,  0,   0,   8,   0,   1,
                                   1,    0x12, 0,    3,    0,  0,  0,   1,   0,   turn};
        size_t size = sizeof start + plain.size - 2;
        uint8_t *photo = memcpy(test_keep(DIO_NEW(uint8_t, size)), start, sizeof start);
        memcpy(photo + sizeof start, plain.data + 2, plain.size - 2);
        dio_image image = decode(photo, size);
        assert_int_equal(image.width, turn < 5 ? 16 : 8);
        assert_in_range(test_pixel(image, seen[turn - 1][0], seen[turn - 1][1]) & 255, 240, 255);
        assert_true(dio_image_decode_raw(photo, size, "photo", &image, &(dio_report){0}));
        assert_in_range(*(dio_pixel *)test_keep(image.pixels) & 255, 240, 255);
    }
}

static void assert_floats(const void *data, size_t size, const float expected[6]) {
    dio_float_image image;
    assert_true(dio_float_image_decode(data, size, "a", &image, &(dio_report){0}));
    assert_int_equal(image.height, 2);
    assert_memory_equal(test_keep(image.values), expected, sizeof(float[6]));
}

static void floats_keep_their_values(void **state) {
    float values[] = {4, 2, 1, 0.5f, 0.25f, 0.125f};
    const char hdr[] = "#?RADIANCE\n\n-Y 2 +X 1\n\x80\x40\x20\x83\x80\x40\x20\x80";
    assert_floats(hdr, sizeof hdr - 1, values);
    dio_bytes pfm = dio_float_image_encode_pfm((dio_float_image){values, 1, 2, 3}), exr;
    assert_memory_equal(pfm.data + pfm.size - 12, values, 12); /* the top row is last */
    assert_floats(test_keep(pfm.data), pfm.size, values);
    assert_true(dio_float_image_encode_exr((dio_float_image){values, 1, 2, 3}, "a", &exr, &(dio_report){0}));
    assert_floats(test_keep(exr.data), exr.size, values);
}

static void another_programs_floats_are_read(void **state) {
    enum { WIDTH = 40, HEIGHT = 20 };
    float values[3 * WIDTH * HEIGHT];
    for (size_t i = 0; i < DIO_COUNT(values); i++) /* stretches of one value, and of changing ones */
        values[i] = (float)(i / 3 % WIDTH < 20 ? 1 + i % 3 : 1 + i % (3 * (size_t)WIDTH) % 7) / 2;
    dio_bytes pfm = dio_float_image_encode_pfm((dio_float_image){values, WIDTH, HEIGHT, 3});
    test_write_bytes("a.pfm", test_keep(pfm.data), pfm.size);
    test_run_ok("ffmpeg -i a.pfm -vf setsar=1 -compression zip16 -format half zip.exr"
                " -vf setsar=1 -compression rle rle.exr");
    const char *names[] = {"zip.exr", "rle.exr"};
    for (size_t i = 0; i < DIO_COUNT(names); i++) {
        dio_bytes file = test_read_bytes(names[i]);
        dio_float_image image;
        assert_true(dio_float_image_decode(file.data, file.size, "a", &image, &(dio_report){0}));
        assert_memory_equal(test_keep(image.values), values, sizeof values);
    }
}

static void an_hdrs_runs_and_literals_are_followed(void **state) {
    const char hdr[] = "#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08"
                       "\x86\x80\2\x40\x20"
                       "\x88\x40"
                       "\x88\0"
                       "\x88\x83";
    dio_float_image image;
    assert_true(dio_float_image_decode(hdr, sizeof hdr - 1, "a", &image, &(dio_report){0}));
    const float last_three[] = {4, 2, 0, 2, 2, 0, 1, 2, 0};
    assert_memory_equal((float *)test_keep(image.values) + 15, last_three, sizeof last_three);
}

static void a_huge_picture_is_refused_by_its_header(void **state) {
    uint8_t tga[32] = {[2] = 10, [12] = 1, 0x40, 1, 0, 24};
    assert_contains(refusal(tga, sizeof tga), "16385x1, over the limit of 16384");
    memcpy(tga + 12, "\0\x40\0\x40", 4);
    assert_contains(refusal(tga, sizeof tga), "cut short");
    const char *ppm = "P6 # 1 1\n99999 99999 255 ";
    assert_contains(refusal(ppm, strlen(ppm)), "99999x99999");
    assert_contains(refusal("<html>", 6), "not a TGA, PCX");
}

static void a_pcx_with_rows_of_negative_length_is_damaged(void **state) {
    uint8_t pcx[160] = {0x0a, 5, 1, 8, [65] = 3, 0x15, 0xd1};
    assert_contains(refusal(pcx, sizeof pcx), "it is damaged");
}

static void written_pictures_read_back_exactly(void **state) {
    uint64_t seed = 1;
    dio_pool *pool = dio_pool_create(3);
    for (int round = 0; round < 20; round++) {
        dio_image image = {.width = 1 + round * 3, .height = 1 + round * 5, .stride = 64};
        image.pixels = test_keep(DIO_NEW(dio_pixel, image.stride * image.height));
        for (int i = 0; i < image.stride * image.height; i++)
            image.pixels[i] = (dio_pixel)test_random(&seed, 0, 0x1p32);
        dio_bytes files[] = {dio_image_encode_png(image, true, pool),
                             dio_image_encode_png(image, false, pool), dio_image_encode_ppm(image)};
        for (size_t f = 0; f < DIO_COUNT(files); f++) {
            dio_image back = decode(test_keep(files[f].data), files[f].size);
            for (int y = 0; y < image.height; y++)
                for (int x = 0; x < image.width; x++)
                    assert_int_equal(test_pixel(back, x, y), test_pixel(image, x, y) | (f ? DIO_BLACK : 0));
        }
    }
    dio_pool_destroy(pool);
}

DIO_SUITE(image, cmocka_unit_test(a_bmps_runs_literals_and_jumps_are_followed),
          cmocka_unit_test(a_pngs_gamma_is_obeyed_unless_it_is_wanted_raw),
          cmocka_unit_test(another_programs_floats_are_read),
          cmocka_unit_test(an_hdrs_runs_and_literals_are_followed),
          cmocka_unit_test(a_tgas_palette_origin_and_short_alphas_are_honoured),
          cmocka_unit_test(a_photo_stands_upright_unless_it_is_wanted_raw),
          cmocka_unit_test(floats_keep_their_values),
          cmocka_unit_test(a_tga_is_upright_whichever_row_comes_first),
          cmocka_unit_test(a_tgas_unused_fourth_byte_is_not_alpha),
          cmocka_unit_test(every_format_is_read_whole_or_refused),
          cmocka_unit_test(a_huge_picture_is_refused_by_its_header),
          cmocka_unit_test(a_pcx_with_rows_of_negative_length_is_damaged),
          cmocka_unit_test(written_pictures_read_back_exactly))
