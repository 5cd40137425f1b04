#include "render/canvas/canvas.h"
#include "tests/support/harness.h"

#include <limits.h>
#include <string.h>

static dio_image blank(int width, int height) {
    dio_image canvas = dio_canvas_create(width, height);
    test_keep(canvas.pixels);
    return canvas;
}

static int count_inked(dio_image canvas) {
    int count = 0;
    for (int i = 0; i < canvas.stride * canvas.height; i++)
        count += canvas.pixels[i] != 0;
    return count;
}

static bool are_alike(dio_image a, dio_image b) {
    return memcmp(a.pixels, b.pixels, (size_t)a.stride * a.height * sizeof(dio_pixel)) == 0;
}

static void blending_follows_the_over_operator(void **state) {
    uint64_t seed = 1;
    dio_image canvas = blank(19, 1);
    for (int i = 0; i < 2000; i++) {
        dio_pixel under = (dio_pixel)test_random(&seed, 0, 0x1p32),
                  over = (dio_pixel)test_random(&seed, 0, 0x1p32);
        dio_canvas_clear(canvas, under);
        dio_canvas_fill(canvas, (dio_area){0, 0, 19, 1}, over);
        double alpha = (over >> 24) / 255.0, under_alpha = (under >> 24) / 255.0;
        for (int shift = 0; shift < 32; shift += 8) {
            double expected = ((over | DIO_BLACK) >> shift & 255) * alpha +
                              ((under | DIO_BLACK) >> shift & 255) * under_alpha * (1 - alpha);
            assert_float_equal((canvas.pixels[0] >> shift & 255), expected, 1.5);
        }
        assert_int_equal(canvas.pixels[18], canvas.pixels[0]);
    }
}

static void a_layer_looks_as_if_drawn_directly(void **state) {
    dio_image direct = blank(40, 20), layered = blank(40, 20), layer = blank(40, 20);
    dio_canvas_clear(direct, 0xff336699);
    dio_canvas_clear(layered, 0xff336699);
    dio_canvas_text(direct, 1, 2, 16, 0xc0ffcc00, "Layer");
    dio_canvas_text(layer, 1, 2, 16, 0xc0ffcc00, "Layer");
    dio_canvas_layer(layered, layer, 0, 20);
    assert_true(are_alike(direct, layered));
}

static void lines_have_both_ends_and_no_direction(void **state) {
    uint64_t seed = 2;
    for (int i = 0; i < 200; i++) {
        int at[4];
        for (int k = 0; k < 4; k++)
            at[k] = (int)test_random(&seed, 0, 24);
        dio_image there = blank(24, 24), back = blank(24, 24);
        dio_canvas_line(there, at[0], at[1], at[2], at[3], DIO_WHITE);
        dio_canvas_line(back, at[2], at[3], at[0], at[1], DIO_WHITE);
        assert_int_equal(count_inked(there), DIO_MAX(abs(at[2] - at[0]), abs(at[3] - at[1])) + 1);
        assert_true(test_pixel(there, at[0], at[1]) && test_pixel(there, at[2], at[3]));
        assert_true(are_alike(there, back));
    }
}

static void an_outline_blends_its_corners_once(void **state) {
    dio_image canvas = blank(8, 8);
    dio_canvas_outline(canvas, (dio_area){1, 1, 5, 4}, 0x80ffffff);
    assert_int_equal(count_inked(canvas), 14);
    assert_int_equal(test_pixel(canvas, 1, 1), 0x80808080);
    assert_int_equal(test_pixel(canvas, 5, 4), 0x80808080);
}

static void anything_is_clipped(void **state) {
    static const int extremes[] = {INT_MIN, -1, 0, 3, INT_MAX};
    dio_image canvas = blank(5, 5), source = {(dio_pixel[]){DIO_WHITE, DIO_BLACK, DIO_WHITE}, 3, 1, 3};
    for (int i = 0; i < 625; i++) {
        dio_area rect = {extremes[i % 5], extremes[i / 5 % 5], extremes[i / 25 % 5], extremes[i / 125]};
        dio_canvas_pixel(canvas, rect.x, rect.y, DIO_WHITE);
        dio_canvas_line(canvas, rect.x, rect.y, rect.width, rect.height, DIO_WHITE);
        dio_canvas_fill(canvas, rect, DIO_WHITE);
        dio_canvas_outline(canvas, rect, DIO_WHITE);
        dio_canvas_image(canvas, rect, source, DIO_WHITE);
        dio_canvas_text(canvas, rect.x, rect.y, DIO_MIN(rect.width, 200), DIO_WHITE, "a\n\xff\xe2");
    }
    assert_int_equal(count_inked(canvas), 25); /* and so none in the rows' padding */
}

static void images_are_scaled_and_tinted(void **state) {
    dio_image source = {(dio_pixel[]){0xffff0000, 0x000000ff}, 2, 1, 2};
    dio_image doubled = blank(4, 2), halved = blank(1, 1), stretched = blank(3, 1);
    dio_canvas_image(doubled, (dio_area){0, 0, 4, 2}, source, 0xff80ffff);
    assert_int_equal(test_pixel(doubled, 1, 1), 0xff800000);
    assert_int_equal(test_pixel(doubled, 2, 1), 0);
    dio_canvas_image(halved, (dio_area){0, 0, 1, 1}, source, DIO_WHITE);
    assert_int_equal(halved.pixels[0], 0x80800000); /* the clear pixel's blue does not bleed in */
    dio_canvas_image(stretched, (dio_area){0, 0, 3, 1}, source, DIO_WHITE);
    assert_memory_equal(stretched.pixels, ((dio_pixel[]){0xffff0000, 0x80800000, 0}), 12);
}

static void scaling_keeps_flat_colour_and_ignores_clipping(void **state) {
    uint64_t seed = 3;
    for (int i = 0; i < 50; i++) {
        int width = (int)test_random(&seed, 9, 70), height = (int)test_random(&seed, 9, 40);
        dio_image source =
            blank((int)test_random(&seed, 1, i % 5 ? 60 : 9000), (int)test_random(&seed, 1, 30));
        dio_image whole = blank(width, height), part = blank(width - 8, height - 6);
        dio_canvas_clear(source, 0xff0180fe);
        dio_canvas_image(whole, (dio_area){0, 0, width, height}, source, DIO_WHITE);
        for (int k = 0; k < width * height; k++)
            assert_int_equal(test_pixel(whole, k % width, k / width), 0xff0180fe);

        for (int k = 0; k < source.stride * source.height; k++)
            source.pixels[k] = DIO_BLACK | (dio_pixel)test_random(&seed, 0, 0x1p24);
        dio_canvas_image(whole, (dio_area){0, 0, width, height}, source, DIO_WHITE);
        dio_canvas_image(part, (dio_area){-5, -3, width, height}, source, DIO_WHITE);
        for (int y = 0; y < part.height; y++)
            assert_memory_equal(dio_canvas_row(part, y), dio_canvas_row(whole, y + 3) + 5,
                                part.width * sizeof(dio_pixel));
    }
}

static void every_character_has_a_shape_of_its_own(void **state) {
    static const char *const others[] = {"é", "è", "Ü", "ñ", "ß", "°", "€", "日"};
    for (int size = 12; size < 200; size *= 2) {
        dio_image glyphs[94 + DIO_COUNT(others)];
        for (size_t i = 0; i < DIO_COUNT(glyphs); i++) {
            glyphs[i] = blank(size / 2, size);
            dio_canvas_text(glyphs[i], 0, 0, size, DIO_WHITE,
                            i < 94 ? (char[]){(char)('!' + i), 0} : others[i - 94]);
            assert_true(count_inked(glyphs[i]) > 0);
            for (size_t earlier = 0; earlier < i; earlier++)
                assert_false(are_alike(glyphs[i], glyphs[earlier]));
        }
    }
}

static void text_is_measured_and_wrapped(void **state) {
    dio_area box = dio_text_measure("née\n\tab\n", 20);
    assert_int_equal(box.width, 60);
    assert_int_equal(box.height, 40);
    assert_int_equal(dio_text_measure("", 20).height, 0);
    assert_string_equal(test_keep(dio_text_wrap("one two three\nabcdefghij", 20, 70)),
                        "one two\nthree\nabcdefg\nhij");
    assert_string_equal(test_keep(dio_text_wrap("éa", 20, 0)), "é\na");
}

DIO_SUITE(canvas, cmocka_unit_test(blending_follows_the_over_operator),
          cmocka_unit_test(a_layer_looks_as_if_drawn_directly),
          cmocka_unit_test(lines_have_both_ends_and_no_direction),
          cmocka_unit_test(an_outline_blends_its_corners_once), cmocka_unit_test(anything_is_clipped),
          cmocka_unit_test(images_are_scaled_and_tinted),
          cmocka_unit_test(scaling_keeps_flat_colour_and_ignores_clipping),
          cmocka_unit_test(every_character_has_a_shape_of_its_own),
          cmocka_unit_test(text_is_measured_and_wrapped))
