/* From linear light to a picture: exposure, tone maps, edges, bloom, focus and the files. */
#include "tests/render/linear.h"

#define GLOWING "colour 0 0 0\nspecular 0 0 0\nemissive "
/* Its edge runs down the middle of column 32. */
#define RIGHT_HALF "object plane 4.0625 0 0  90 0 0  8 1 8\n"

static float grey_at(dio_image image, int x, int y) {
    return dio_pixel_colour(test_pixel(image, x, y)).y;
}

static void exposure_and_tone_maps_follow_their_formulas(void **state) {
    assert_colour(test_render("", PHYSICAL "tonemap none\nexposure -2\n" FRONT WALL GLOWING "0.01 1 9"), 9, 9,
                  test_encoded(0.0025f), test_encoded(0.25f), 1);
    assert_colour(test_render("", PHYSICAL FRONT WALL GLOWING "0.1 0.3 0.7"), 9, 9, test_encoded(0.06f),
                  test_encoded(0.26f), test_encoded(0.66f));
    float peak = 1 - 0.24f * 0.24f / (4 + 0.24f - 0.76f), grey = 1 - 1 / (0.15f * (4 - peak) + 1);
    assert_colour(test_render("", PHYSICAL FRONT WALL GLOWING "4 1 0"), 9, 9, test_encoded(peak),
                  test_encoded(glm_lerp(peak / 4, peak, grey)), test_encoded(peak * grey));
    assert_in_range(
        100 * grey_at(test_render("", PHYSICAL "tonemap filmic\n" FRONT WALL GLOWING "0.18 0.18 0.18"), 9, 9),
        43, 50);
}

static void dither_keeps_the_mean_between_two_levels(void **state) {
    float light = test_decoded(100.5f / 255);
    dio_image image =
        test_render("", PHYSICAL "tonemap none\n" FRONT WALL GLOWING "%g %g %g", light, light, light);
    assert_in_range(test_count_pixels(image, 0xff646464), 64 * 24, 64 * 40);
    assert_int_equal(test_count_pixels(image, 0xff646464) + test_count_pixels(image, 0xff656565), 64 * 64);
}

static void backgrounds_show_as_typed(void **state) {
    dio_image plain = test_render("", PHYSICAL "backcolour 1 0.2 0.6\n" PARALLEL "object sphere 0 0 0");
    assert_int_equal(test_pixel(plain, 3, 3), 0xffff3399);
    dio_image clear =
        test_render("--transparent --aa 4", PHYSICAL "tonemap none\n" PARALLEL RIGHT_HALF GLOWING "1 0 0");
    assert_int_equal(test_pixel(clear, 3, 3), 0);
    assert_int_equal(test_pixel(clear, 32, 3), 0x80ff0000);
}

static void edges_are_averaged_in_linear_light_and_stay_smooth(void **state) {
    const char *scene = PHYSICAL "tonemap none\n" PARALLEL RIGHT_HALF GLOWING;
    assert_grey(test_render("--aa 4", "%s 1 1 1", scene), 32, 9, test_encoded(0.5f));
    assert_in_range(100 * test_decoded(grey_at(test_render("--aa 4", "%s 500 500 500", scene), 32, 9)), 50,
                    60);
    assert_level(test_render_light("--aa 4", "%s 500 500 500", scene), 32, 9, 250, 0.001f);
}

static void an_overexposed_colour_has_no_vivid_rim(void **state) {
    dio_image image = test_render("--aa 4", PHYSICAL PARALLEL "object plane 0 0 -1  90 0 0  9 1 9\n" GLOWING
                                                              "0.9 0.4 0.4\n" RIGHT_HALF GLOWING "6 0.3 0.1");
    float left = grey_at(image, 30, 9), right = grey_at(image, 34, 9);
    assert_float_equal(grey_at(image, 32, 9), (left + right) / 2, 0.03f);
}

static void auto_exposure_finds_a_light_grey(void **state) {
    const char *scene = PHYSICAL "exposure auto\n" FRONT WALL GLOWING;
    float garden = grey_at(test_render("", "%s 20 20 20", scene), 9, 9),
          cellar = grey_at(test_render("", "%s 0.01 0.01 0.01", scene), 9, 9);
    assert_true(0.55f < cellar && cellar < garden && garden < 0.8f);
}

static void a_black_or_white_picture_gets_a_note(void **state) {
    const char *cases[][2] = {{"0.002", "try `exposure 7.5`"}, {"64", "try `exposure -6.5`"}, {"0.3", NULL}};
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        test_write("a.scn", test_format(PHYSICAL FRONT WALL GLOWING "%s %s %s\nend\n", cases[i][0],
                                        cases[i][0], cases[i][0]));
        const char *said = test_run_ok("diorama render a.scn -o a.png --size 32x32 --strict").err;
        if (cases[i][1])
            assert_contains(said, cases[i][1]);
        else
            assert_string_equal(said, "");
    }
    test_write("a.scn", PHYSICAL "exposure 4\n" FRONT WALL GLOWING "0 0 0\nend\n");
    assert_string_equal(test_run_ok("diorama render a.scn -o a.png --size 32x32").err, "");
}

static void bloom_spreads_light_and_adds_none(void **state) {
    const char *scene = PHYSICAL "tonemap none\n" PARALLEL "bloom";
    dio_image lamp =
        test_render("--aa 4", "%s 1\nobject plane 0 0 0  90 0 0  0.5 1 0.5\n" GLOWING "20 20 20", scene);
    assert_true(grey_at(lamp, 36, 32) > grey_at(lamp, 42, 32) && grey_at(lamp, 42, 32) > 0.05f);
    assert_grey(test_render("", "%s 1\n" WALL GLOWING "0.3 0.3 0.3", scene), 1, 30, test_encoded(0.3f));
}

static void only_what_is_out_of_focus_is_blurred(void **state) {
    const char *rest = "object plane 0 0 -0.01  90 0 0  9 1 9\n" GLOWING
                       "0 0 0\nobject plane 2 0 0  90 0 0  4 1 8\n" GLOWING "1 1 1";
    dio_image sharp = test_render("", PHYSICAL "tonemap none\n" FRONT "focus 4 10\n%s", rest);
    assert_grey(sharp, 31, 30, 0);
    assert_grey(sharp, 32, 30, 1);
    /* At four times the distance, a disc is three quarters of a tenth of the picture: 4.8 pixels across. */
    dio_image soft = test_render("", PHYSICAL "tonemap none\n" FRONT "focus 1 10\n%s", rest);
    assert_in_range(100 * test_decoded(grey_at(soft, 30, 30)), 8, 25);
    assert_grey(soft, 25, 30, 0);
}

/* A bright edge in front of a sharp black wall fades outward, however it lies among the pixels. */
static void a_near_blur_has_no_gaps(void **state) {
    dio_image image = test_render("--size 256x256",
                                  PHYSICAL "tonemap none\n" FRONT "focus 4 4\n" WALL GLOWING
                                           "0 0 0\nobject plane 1 0 2.5  90 0 0  2 1 8\n" GLOWING "1 1 1");
    dio_image slanted = test_render("--size 256x256", PHYSICAL
                                    "tonemap none\n" FRONT "focus 4 4\n" WALL GLOWING
                                    "0 0 0\nobject cylinder 2 0.3 2.5  90 0 0  4 0.01 4\n" GLOWING "1 1 1");
    assert_in_range(100 * test_decoded(grey_at(image, 126, 128)), 15, 50);
    for (int y = 80; y < 176; y++)
        for (int x = 100; x < 180; x++)
            assert_true(grey_at(slanted, x + 1, y) > grey_at(slanted, x, y) - 0.02f);
}

static void either_lighting_writes_each_kind_of_file(void **state) {
    test_write("classic.scn", "backcolour 0.5 0.2 1\nend\n");
    test_write("physical.scn", PHYSICAL "exposure 3\n" PARALLEL RIGHT_HALF GLOWING "7 0 1\nend\n");
    test_run_ok(
        "diorama render classic.scn -o c.pfm --size 8x8 && diorama render classic.scn -o c.jpg --size 8x8 && "
        "diorama render physical.scn -o p.exr --size 8x8 --rotate 90");
    assert_light(test_read_light("c.pfm"), 2, 2, test_decoded(128 / 255.0f), test_decoded(0.2f), 1, 0.001f);
    assert_colour(test_read_picture("c.jpg"), 2, 2, 0.5f, 0.2f, 1);
    assert_light(test_read_light("p.exr"), 1, 6, 7, 0, 1, 0.001f);
    assert_level(test_read_light("p.exr"), 6, 1, 0, 0);
}

DIO_SUITE(film, cmocka_unit_test(exposure_and_tone_maps_follow_their_formulas),
          cmocka_unit_test(dither_keeps_the_mean_between_two_levels),
          cmocka_unit_test(backgrounds_show_as_typed),
          cmocka_unit_test(edges_are_averaged_in_linear_light_and_stay_smooth),
          cmocka_unit_test(an_overexposed_colour_has_no_vivid_rim),
          cmocka_unit_test(auto_exposure_finds_a_light_grey),
          cmocka_unit_test(a_black_or_white_picture_gets_a_note),
          cmocka_unit_test(bloom_spreads_light_and_adds_none),
          cmocka_unit_test(only_what_is_out_of_focus_is_blurred), cmocka_unit_test(a_near_blur_has_no_gaps),
          cmocka_unit_test(either_lighting_writes_each_kind_of_file))
