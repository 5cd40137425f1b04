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
    "a.tga",
    "-compress RLE a.tga",
    "a.pcx",
    "-type TrueColor a.pcx",
    "a.bmp",
    "BMP3:a.bmp",
    "BMP2:a.bmp",
    "a.png",
    "PNG48:a.png",
    "-interlace PNG a.png",
    "-depth 8 a.ppm",
    "-quality 100 -type TrueColor a.jpg",
    "-quality 100 -interlace JPEG a.jpg",
};

/* 21x13, with red, green, blue and white quarters, as written by another program. */
static dio_bytes convert(const char *conversion) {
    test_need_program("convert");
    test_run_ok(
        "convert -size 21x13 xc:white +antialias -fill red -draw 'rectangle 0,0 9,6' -fill lime -draw "
        "'rectangle 10,0 20,6' -fill blue -draw 'rectangle 0,7 9,12' -alpha off -depth 8 -orient top-left %s",
        conversion);
    return test_read_bytes(strstr(conversion, "a."));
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

DIO_SUITE(image, cmocka_unit_test(a_tga_is_upright_whichever_row_comes_first),
          cmocka_unit_test(a_tgas_unused_fourth_byte_is_not_alpha),
          cmocka_unit_test(every_format_is_read_whole_or_refused),
          cmocka_unit_test(a_huge_picture_is_refused_by_its_header),
          cmocka_unit_test(a_pcx_with_rows_of_negative_length_is_damaged),
          cmocka_unit_test(written_pictures_read_back_exactly))
