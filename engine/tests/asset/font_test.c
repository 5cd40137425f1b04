/* Layout and outlines. The expected widths are those in Noto's own tables. */
#include "asset/font/system_fonts.h"
#include "asset/font/text_layout.h"
#include "asset/font/text_outline.h"
#include "files/path.h"
#include "tests/support/harness.h"

#include <string.h>

static dio_files *files;
static dio_fonts *fonts;
static dio_text_layout layout;
static dio_report report;

static int open_fonts(void **state) {
    files = dio_files_create();
    fonts = dio_fonts_create(files);
    return test_enter(state);
}

static int close_fonts(void **state) {
    dio_text_layout_free(&layout);
    dio_fonts_destroy(fonts);
    dio_files_destroy(files);
    dio_report_clear(&report);
    return test_leave(state);
}

static const char *noto_sans_path(void) {
    assert_true(dio_system_font_count() > 0);
    assert_string_equal(dio_path_leaf(dio_system_font_path(0)), "NotoSans-Regular.ttf");
    return dio_system_font_path(0);
}

static const dio_glyph *lay_out(dio_text_style style, const char *text) {
    assert_true(dio_text_lay_out(&layout, fonts, style, text, DIO_IN_FILE("a.lua"), &report));
    return layout.glyphs.items;
}

static void a_font_file_is_kerned(void **state) {
    dio_text_style style = {dio_fonts_sans(fonts, &report), .size = 1250}; /* a pixel for each of its units */
    lay_out(style, "A");
    assert_in_range(layout.width, 639, 640);
    assert_float_equal(lay_out(style, "AV")[1].corner.x, 639 - 40, 0.1);
    lay_out(style, "fi");
    assert_int_equal(layout.glyphs.count, 1);
}

static void right_to_left_text_is_reversed_around_its_numbers(void **state) {
    dio_text_style style = {.size = 20};
    uint32_t alef = lay_out(style, "א")->index, bet = lay_out(style, "ב")->index;
    const dio_glyph *glyphs = lay_out(style, "אב(12)");
    const uint32_t expected[] = {'(', '1', '2', ')', bet, alef};
    assert_int_equal(layout.glyphs.count, DIO_COUNT(expected));
    for (size_t i = 0; i < DIO_COUNT(expected); i++)
        assert_int_equal(glyphs[i].index, expected[i]);
}

static void arabic_letters_join(void **state) {
    dio_text_style style = {.size = 20};
    uint32_t alone = lay_out(style, "س")->index;
    const dio_glyph *glyphs = lay_out(style, "سسس");
    assert_int_equal(layout.glyphs.count, 3);
    for (int i = 0; i < 3; i++)
        assert_true(glyphs[i].index != alone && glyphs[i].index != glyphs[(i + 1) % 3].index);
}

static void latin_keeps_its_cells_however_it_is_typed(void **state) {
    const dio_glyph *glyphs = lay_out((dio_text_style){.size = 20}, "m² łz\u0307");
    assert_int_equal(layout.width, 50);
    assert_int_equal(glyphs[3].index, U'ż');
    assert_null(glyphs[3].font);
}

static void japanese_wraps_without_spaces_but_not_before_a_stop(void **state) {
    lay_out((dio_text_style){.size = 20, .width = 50}, "湖畔の。家です"); /* each is 16 wide */
    assert_int_equal(layout.lines.items[0].end, 2);
    assert_int_equal(layout.lines.count, 3);
    assert_int_equal(layout.width, 48);
}

static void a_letter_that_no_font_has_is_one_warning(void **state) {
    lay_out((dio_text_style){.size = 20}, "a\U0010fffd\U0010fffd\u200d");
    assert_int_equal(report.warnings, 1);
    assert_contains(test_report_text(&report), "U+10FFFD");
}

static void a_damaged_font_is_an_error(void **state) {
    dio_bytes whole = test_read_bytes(noto_sans_path());
    const size_t lengths[] = {0, 5, 100, whole.size / 2, whole.size - 100};
    for (size_t i = 0; i < DIO_COUNT(lengths); i++) {
        const char *name = test_format("%zu/cut.ttf", i);
        test_write_bytes(name, whole.data, lengths[i]);
        assert_null(dio_fonts_open(fonts, dio_files_admit(files, name, &report), &report));
        assert_contains(test_report_text(&report), "cut.ttf: error: th");
    }
}

/* Returns the area, and spells the contours with O for an outer one and h for a hole. */
static double outline_of(const dio_file *font, const char *text, char *kinds, float *top) {
    dio_text_outline outline;
    assert_true(dio_text_outline_make(files, font, text, (dio_place){0}, &report, &outline));
    double area = 0;
    *top = 0;
    DIO_EACH (contour, outline.contours) {
        *kinds++ = contour->is_hole ? 'h' : 'O';
        const vec2s *points = outline.points.items + contour->first;
        for (size_t i = 0; i < contour->count; i++) {
            area += glms_vec2_cross(points[i], points[(i + 1) % contour->count]) / 2;
            *top = fmaxf(*top, points[i].y);
        }
    }
    *kinds = 0;
    dio_text_outline_free(&outline);
    return area;
}

static void outlines_have_their_holes_and_their_area(void **state) {
    char kinds[32];
    float top;
    outline_of(NULL, "B8 i+B", kinds, &top);
    assert_string_equal(kinds, "OhhOhhOOOOhh");
    const dio_file *noto = dio_files_admit(files, noto_sans_path(), &report);
    outline_of(noto, "®", kinds, &top);
    assert_string_equal(kinds, "OhOh");
    /* Its L has a stem 90 by 714, and a foot 312 by 80. */
    assert_float_equal(outline_of(noto, "L", kinds, &top), ((90 * 714 + 312 * 80) / (714.0 * 714)), 0.003);
    assert_float_equal(top, 1, 0.003);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_fonts, close_fonts)

DIO_SUITE(font, TEST(a_font_file_is_kerned), TEST(right_to_left_text_is_reversed_around_its_numbers),
          TEST(arabic_letters_join), TEST(latin_keeps_its_cells_however_it_is_typed),
          TEST(japanese_wraps_without_spaces_but_not_before_a_stop),
          TEST(a_letter_that_no_font_has_is_one_warning), TEST(a_damaged_font_is_an_error),
          TEST(outlines_have_their_holes_and_their_area))
