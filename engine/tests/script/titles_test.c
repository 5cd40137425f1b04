/* Text, smooth lines, labels, title cards and cross-fades, as scripts use them. */
#include "tests/support/harness.h"

/* One unit is one pixel, with the origin in the middle and Y up. */
#define FLAT_VIEW "scene.camera = scene:add_camera { z = 100, ortho = 200 }\n"
#define RED_LABEL "{ background = '#ff0000', colour = '#ff0000' }"

static dio_image picture_of(const char *source, double time) {
    test_write("a.lua", source);
    test_run_ok("diorama render a.lua -o a.png --size 200x200 --aa 1 --time %g", time);
    return test_read_picture("a.png");
}

typedef struct red_ink {
    double sum, x, y; /* in whole pixels' worth, and its centre */
} red_ink;

static red_ink ink_of(dio_image image) {
    red_ink ink = {0};
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++) {
            double share = (test_pixel(image, x, y) >> 16 & 255) / 255.0;
            ink = (red_ink){ink.sum + share, ink.x + share * (x + 0.5), ink.y + share * (y + 0.5)};
        }
    return (red_ink){ink.sum, ink.x / ink.sum, ink.y / ink.sum};
}

static red_ink ink_drawn_by(const char *drawing) {
    return ink_of(picture_of(test_format(FLAT_VIEW "function diorama.draw(hud) %s end", drawing), 0));
}

static void a_wide_line_covers_its_area(void **state) {
    red_ink ink = ink_drawn_by("hud:line(20, 30.25, 80, 110.25, { width = 6, colour = '#ff0000' })");
    assert_float_equal(ink.sum, (100 * 6 + M_PI * 9), 2);
    assert_float_equal(ink.y, 70.25, 0.05);
    assert_float_equal(ink_drawn_by("hud:line(-1e9, 50, 1e9, 50, { width = 0.5 })").sum, 100, 1);
}

static void text_turns_about_its_corner(void **state) {
    static const char *const fonts[] = {"nil", "'sans'"};
    for (size_t i = 0; i < DIO_COUNT(fonts); i++) {
        const char *drawing = "hud:text(100, 100, 'Plan', { size = 40, font = %s, angle = %d })";
        red_ink level = ink_drawn_by(test_format(drawing, fonts[i], 0)),
                turned = ink_drawn_by(test_format(drawing, fonts[i], 90));
        assert_true(level.sum > 200);
        assert_float_equal(turned.sum, level.sum, (level.sum / 50));
        assert_float_equal(turned.x, level.y, 0.2);
        assert_float_equal(turned.y, (200 - level.x), 0.2);
    }
}

static void a_label_follows_its_place_between_pixels(void **state) {
    const char *source = FLAT_VIEW "local mark = scene:add_group() label(mark, 'Hall', " RED_LABEL
                                   ") mark:move_to({10, -10, 0}, 1)";
    red_ink first = ink_of(picture_of(source, 0)), later = ink_of(picture_of(source, 0.53));
    assert_float_equal(first.x, 100, 0.1);
    assert_float_equal((later.x - first.x), 5.3, 0.1);
    assert_float_equal((later.y - first.y), 5.3, 0.1);
}

static void a_label_fades_behind_a_wall_but_not_behind_glass(void **state) {
    const char *source = FLAT_VIEW "local wall = scene:add('box', { x = 60, z = 50, scale = {120, 400, "
                                   "0.01}, colour = {0, 0, 0}, %s })\n"
                                   "label({%g, 0, 0}, 'Hall', " RED_LABEL ") %s";
    double open = ink_of(picture_of(test_format(source, "", -1.0, ""), 0)).sum;
    assert_true(open > 500);
    /* It lasts for a twentieth of the picture's height. */
    assert_float_equal((ink_of(picture_of(test_format(source, "", 5.0, ""), 0)).sum / open), 0.5, 0.05);
    assert_true(ink_of(picture_of(test_format(source, "", 11.0, ""), 0)).sum == 0);
    assert_float_equal(
        ink_of(picture_of(test_format(source, "blend = 'alpha', opacity = 0.5", 30.0, ""), 0)).sum, open, 1);
    assert_float_equal(
        ink_of(picture_of(test_format(source, "", 30.0, "scene.camera.section = {0, 0, 1, 5}"), 0)).sum, open,
        1);
}

static void a_label_gives_way_to_a_later_one(void **state) {
    const char *source =
        FLAT_VIEW "label({0, 0, 0}, 'Hall', " RED_LABEL
                  ") label({%d, 0, 0}, 'Hall', { colour = '#0000ff', background = '#0000ff40' })";
    assert_true(ink_of(picture_of(test_format(source, 60), 0)).sum > 500);
    assert_true(ink_of(picture_of(test_format(source, 10), 0)).sum == 0);
}

static void labels_and_titles_keep_time(void **state) {
    const char *labelled =
        FLAT_VIEW "wait(1) label({0, 0, 0}, 'Hall', " RED_LABEL ") wait(2) label({0, 0, 0})";
    double full = ink_of(picture_of(labelled, 2)).sum;
    assert_float_equal((ink_of(picture_of(labelled, 1.175)).sum / full), 0.5, 0.01);
    assert_true(ink_of(picture_of(labelled, 3.5)).sum == 0);

    const char *titled = FLAT_VIEW "title('Haus', 3, { background = '#0000ff', subtitle = 'am See' })";
    assert_int_equal(test_pixel(picture_of(titled, 0), 0, 0), 0xff0000ff);
    assert_float_equal(ink_of(picture_of(titled, 1)).x, 100, 3);
    assert_in_range(test_pixel(picture_of(titled, 2.6), 0, 0), 0xff00007f, 0xff000080);
    assert_int_equal(test_pixel(picture_of(titled, 3), 0, 0), DIO_BLACK);
}

static void a_dimension_says_its_length(void **state) {
    picture_of(FLAT_VIEW "function diorama.draw(hud) hud:dimension({-60, 0, 0}, {60, 0, 50}) end", 0);
    test_run_ok("mv a.png measured.png");
    dio_image told = picture_of(
        FLAT_VIEW
        "function diorama.draw(hud) hud:dimension({-60, 0, 0}, {60, 0, 50}, { text = '130.00 m' }) end",
        0);
    test_run_ok("cmp a.png measured.png");
    assert_true((test_pixel(told, 50, 100) & 255) > 100 && test_pixel(told, 30, 100) == DIO_BLACK);
}

static void a_cross_fade_mixes_two_cameras(void **state) {
    const char *source =
        FLAT_VIEW "scene:add('box', { scale = 50, shade = false, colour = {1, 0, 0} })\n"
                  "scene:add('box', { x = 500, scale = 50, shade = false, colour = {0, 0, 1} })\n"
                  "cross_fade(scene:add_camera { x = 500, z = 100, ortho = 200 }, 4)";
    assert_int_equal(test_pixel(picture_of(source, 0), 100, 100), 0xffff0000);
    assert_int_equal(test_pixel(picture_of(source, 1), 100, 100), 0xffd70028); /* 27/32 and 5/32 */
    assert_int_equal(test_pixel(picture_of(source, 4), 100, 100), 0xff0000ff);
}

static void a_pack_carries_the_fonts_that_were_used(void **state) {
    const char *bare = "FONTCONFIG_FILE=$PWD/none.conf diorama";
    test_write("none.conf", "<fontconfig><cachedir>cache</cachedir></fontconfig>");
    test_write("film/main.lua", FLAT_VIEW "wait(1)\nlabel({0, 0, 0}, 'Hall باب', 2)");
    test_run_ok("diorama render film --time 2 --size 200x200 -o here.png && diorama pack film -o film.zip");
    test_run_ok("%s render film.zip --strict --time 2 --size 200x200 -o there.png && cmp here.png there.png",
                bare);
    assert_contains(test_run_ok("%s check --run film", bare).err, "main.lua:3: warning: no font has");
}

static void a_bad_font_is_an_error_at_its_line(void **state) {
    test_write("bad.ttf", "not a font");
    test_write("a.lua", "\ntitle('A', 1, { font = 'bad.ttf' })");
    test_result result = test_run("diorama check --run a.lua");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "a.lua:2");
    assert_contains(result.err, "bad.ttf: this is not a TrueType or OpenType font");
}

DIO_SUITE(titles, cmocka_unit_test(a_wide_line_covers_its_area),
          cmocka_unit_test(text_turns_about_its_corner),
          cmocka_unit_test(a_label_follows_its_place_between_pixels),
          cmocka_unit_test(a_label_fades_behind_a_wall_but_not_behind_glass),
          cmocka_unit_test(a_label_gives_way_to_a_later_one), cmocka_unit_test(labels_and_titles_keep_time),
          cmocka_unit_test(a_dimension_says_its_length), cmocka_unit_test(a_cross_fade_mixes_two_cameras),
          cmocka_unit_test(a_pack_carries_the_fonts_that_were_used),
          cmocka_unit_test(a_bad_font_is_an_error_at_its_line))
