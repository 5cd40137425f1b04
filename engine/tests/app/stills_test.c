#include "tests/app/samples.h"

#include <string.h>

static dio_image render(const char *arguments) {
    test_run_ok("diorama render %s -o out.png", arguments);
    return test_read_picture("out.png");
}

static void pictures_come_in_any_size_and_either_format(void **state) {
    write_flag();
    dio_image picture = render("flag.scn --size=34x18");
    assert_int_equal(picture.width, 34);
    assert_int_equal(rgb_at(picture, 16, 8), SAMPLE_RED);
    assert_int_equal(rgb_at(picture, 17, 8), SAMPLE_BLUE);
    test_run_ok("diorama render flag.scn --size 34x18 -o 'my%%20demo 100%%.PPM'");
    assert_memory_equal(test_read_picture("my%20demo 100%.PPM").pixels, picture.pixels,
                        sizeof(dio_pixel) * 34 * 18);
    assert_int_equal(render("flag.scn --size 1x1").height, 1);
    assert_int_equal(render("flag.scn --size 16384x1").width, 16384);
}

static void edges_are_smoothed_unless_told(void **state) {
    write_flag();
    assert_in_range(rgb_at(render("flag.scn --size 5x4"), 2, 0) >> 16, 127, 128);
    assert_in_set(rgb_at(render("flag.scn --size 5x4 --aa 1"), 2, 0),
                  ((LargestIntegralType[]){SAMPLE_RED, SAMPLE_BLUE}), 2);
}

static void rotation_takes_the_corner_clockwise(void **state) {
    write_flag();
    for (int quarter = 0; quarter < 4; quarter++) {
        dio_image picture = render(
            test_format("flag.scn --size 24x16 --rotate %d --pixel-scale 2 --depth d.png", quarter * 90));
        dio_image depth = test_read_picture("d.png");
        for (int y = 0; y < 16; y++)
            for (int x = 0; x < 24; x++) {
                bool is_flag = (y < 8 ? x >= 12 : 2 + (x < 12)) == quarter;
                assert_int_equal(rgb_at(picture, x, y), is_flag ? SAMPLE_RED : SAMPLE_BLUE);
                assert_int_equal(rgb_at(depth, x, y), is_flag ? 0xffffff : 0);
            }
    }
}

static void a_pixel_scale_enlarges_a_small_picture(void **state) {
    test_write("ball.scn", "object sphere\nend\n");
    dio_image small = render("ball.scn --size 11x7"), large = render("ball.scn --size 32x20 --pixel-scale 3");
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 32; x++)
            assert_int_equal(test_pixel(large, x, y), test_pixel(small, x / 3, y / 3));
}

static void transparent_edges_keep_their_colour(void **state) {
    write_flag();
    dio_image picture = render("flag.scn --size 5x4 --transparent");
    assert_int_equal(test_pixel(picture, 0, 0), 0xffff0000);
    assert_int_equal(test_pixel(picture, 4, 3), 0);
    assert_int_equal(rgb_at(picture, 2, 0), SAMPLE_RED);
    assert_in_range(test_pixel(picture, 2, 0) >> 24, 127, 128);
}

static void depth_is_written_as_distances(void **state) {
    write_flag();
    render("flag.scn --size 2x2 --depth d.pfm");
    static const char header[] = "Pf\n2 2\n-1.0\n";
    dio_bytes file = test_read_bytes("d.pfm");
    float rows[2][2];
    assert_int_equal(file.size, strlen(header) + sizeof rows);
    assert_memory_equal(file.data, header, strlen(header));
    memcpy(rows, file.data + strlen(header), sizeof rows);
    assert_float_equal(rows[1][0], 5, 1e-3);
    assert_true(isinf(rows[0][0]) && isinf(rows[1][1]));
}

static void a_reference_is_compared(void **state) {
    write_flag();
    dio_image picture = render("flag.scn --size 8x6");
    test_run_ok("diorama render flag.scn --ref out.png");
    picture.pixels[2 * 8 + 5] -= 3;
    test_write_png("near.png", picture);
    test_run_ok("diorama render flag.scn --ref near.png --tolerance 3");
    assert_fails(test_run("diorama render flag.scn --ref near.png --tolerance 2 --diff diff.png -o new.png"),
                 3, "differs in 1 of 48 pixels, by up to 3 levels; the first is at 5, 2");
    assert_true(test_exists("new.png"));
    assert_int_equal(rgb_at(test_read_picture("diff.png"), 5, 2), SAMPLE_RED);
    assert_int_equal(rgb_at(test_read_picture("diff.png"), 0, 0), 0);
    assert_fails(test_run("diorama render flag.scn --ref out.png --size 9x6"), 3, "it is 8x6");
    assert_fails(test_run("diorama render flag.scn --ref absent.png"), 1, "absent.png");
}

static void an_empty_picture_says_why(void **state) {
    test_write("away.scn", "camera 0 0 5  0 0 1  0 1 0  60\nobject box\nobject box\nobject box\nend\n");
    assert_contains(test_run_ok("diorama render away.scn -o a.png --size 8x8").err,
                    "all 3 objects are behind the camera");
}

static void a_turntable_comes_round_to_the_other_side(void **state) {
    test_write("pair.scn", "camera 0 0 5  0 0 -1  0 1 0  60\nobject box 0 0 1\nshade 0\ncolour 1 0 0\n"
                           "object box 0 0 -1\nshade 0\ncolour 0 0 1\nend\n");
    test_run_ok("diorama render pair.scn --orbit 2 --fps 2 --size 9x9 -o %%d.png");
    assert_int_equal(rgb_at(test_read_picture("0.png"), 4, 4), SAMPLE_RED);
    assert_int_equal(rgb_at(test_read_picture("1.png"), 4, 4), 0);
    assert_int_equal(rgb_at(test_read_picture("2.png"), 4, 4), SAMPLE_BLUE);
    assert_true(test_exists("3.png") && !test_exists("4.png"));
}

static void a_failure_leaves_the_old_picture(void **state) {
    write_flag();
    test_write("old.ppm", "old");
    assert_fails(test_run("ulimit -f 4; diorama render flag.scn --size 64x64 -o old.ppm"), 1,
                 "old.ppm: error: cannot write");
    test_write("wrong.lua", "wait(1)\nerror('no')\n");
    assert_fails(test_run("diorama render flag.scn --script wrong.lua --time 2 -o old.ppm"), 1,
                 "wrong.lua:2");
    assert_string_equal(test_read("old.ppm"), "old");
    assert_fails(test_run("diorama render flag.scn --size 8x8 -o nowhere/a.png"), 1, "folder does not exist");
}

DIO_SUITE(stills, cmocka_unit_test(pictures_come_in_any_size_and_either_format),
          cmocka_unit_test(edges_are_smoothed_unless_told),
          cmocka_unit_test(rotation_takes_the_corner_clockwise),
          cmocka_unit_test(a_pixel_scale_enlarges_a_small_picture),
          cmocka_unit_test(transparent_edges_keep_their_colour),
          cmocka_unit_test(depth_is_written_as_distances), cmocka_unit_test(a_reference_is_compared),
          cmocka_unit_test(an_empty_picture_says_why),
          cmocka_unit_test(a_turntable_comes_round_to_the_other_side),
          cmocka_unit_test(a_failure_leaves_the_old_picture))
