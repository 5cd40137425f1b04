/* Mirrors, against the same scene built again on their far side. */
#include "tests/render/picture.h"

static const char *const lightings[] = {"", "lighting physical\nbounce 0\ntonemap none\n"};

#define RED "shade 0\ncolour 1 0 0\n"
#define GREEN "shade 0\ncolour 0 1 0\n"

static int count_differences(dio_image a, dio_image b) {
    int count = 0;
    for (int y = 0; y < a.height; y++)
        for (int x = 0; x < a.width; x++)
            count += glms_vec3_distance(dio_pixel_colour(test_pixel(a, x, y)),
                                        dio_pixel_colour(test_pixel(b, x, y))) > 0.03f;
    return count;
}

static void a_mirror_shows_what_is_before_it_and_nothing_behind(void **state) {
    const char *sun = "light distant 1 -1 0  1 1 1\nshadow 1\n";
    for (size_t i = 0; i < DIO_COUNT(lightings); i++) {
        dio_image mirrored =
            test_render("--size 200x136",
                        "%s" FRONT "%sobject box 0 0 -0.05  0 0 0  30 30 0.1\nmirror 1\ncast 0\n"
                        "object box 1 -1 6  0 20 0  2 2 2\nobject box 0 0 -2\n" GREEN,
                        lightings[i], sun);
        dio_image built = test_render("--size 200x136", "%s" FRONT "%sobject box 1 -1 -6  0 -20 0  2 2 2",
                                      lightings[i], sun);
        assert_true(test_pixel(built, 105, 74) != test_pixel(built, 0, 0));
        assert_in_range(count_differences(mirrored, built), 0, 2);
    }
}

static void a_small_mirror_cuts_what_passes_through_it(void **state) {
    dio_image image = test_render("--size 256x256", PARALLEL "object plane 2 2 0  90 0 0  2 1 2\nmirror 1\n"
                                                             "object plane 2 2 1.5  90 0 0  0.5 1 0.5\n" GREEN
                                                             "object plane 0 0 9  90 0 0  20 1 20\n" RED
                                                             "object box 2 2 -2  0 0 0  1.5 1.5 1\n" GREEN);
    assert_colour(image, 192 + 16, 64, 1, 0, 0);
    assert_colour(image, 192, 64, 0, 1, 0);
    assert_grey(image, 128, 128, 0);
}

static void the_share_rises_toward_grazing(void **state) {
    dio_image image =
        test_render("", FRONT "background 1 0 0\nobject plane 0 -1 0  0 0 0  999 1 999\nmirror 0.25\n" GREEN);
    for (int y = 34; y < 64; y += 4) {
        float cosine = glms_vec3_normalize(dio_vec3(0.5f, (float)y - 31.5f, 32)).y;
        float share = 0.25f + 0.75f * powf(1 - cosine, 5);
        assert_colour(image, 32, y, share, 1 - share, 0);
    }
}

/* Each shows half of its own colour, so the last one drawn is a 64th of the picture. */
static void facing_mirrors_end_after_six(void **state) {
    dio_image image = test_render("", PARALLEL WALL "mirror 0.5\n" RED
                                                    "object plane 0 0 5  90 0 0  8 1 8\nmirror 0.5\n" GREEN);
    assert_colour(image, 32, 32, 0.5f + 0.125f + 0.03125f + 0.015625f, 0.25f + 0.0625f + 0.015625f, 0);
}

static void roughness_blurs(void **state) {
    const char *scene =
        test_format("%s" FRONT "object plane 10 0 5  90 0 0  20 1 40\n" RED WALL "mirror 1\n", lightings[1]);
    dio_image sharp = test_render("", "%s", scene), rough = test_render("", "%srough 0.5", scene);
    assert_colour(sharp, 30, 32, 0, 0, 0);
    assert_colour(sharp, 33, 32, 1, 0, 0);
    assert_in_range(test_pixel(rough, 30, 32) >> 16 & 255, 100, 187);
    assert_in_range(test_pixel(rough, 33, 32) >> 16 & 255, 188, 235);
}

DIO_SUITE(render_mirrors, cmocka_unit_test(a_mirror_shows_what_is_before_it_and_nothing_behind),
          cmocka_unit_test(a_small_mirror_cuts_what_passes_through_it),
          cmocka_unit_test(the_share_rises_toward_grazing), cmocka_unit_test(facing_mirrors_end_after_six),
          cmocka_unit_test(roughness_blurs))
