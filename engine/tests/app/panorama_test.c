#include "asset/texture/srgb.h"
#include "platform/libc.h"
#include "tests/app/samples.h"

static dio_image render(const char *scene, const char *options) {
    test_write("a.scn", test_format("%send\n", scene));
    test_run_ok("diorama render a.scn -o a.png %s", options);
    return test_read_picture("a.png");
}

static int level_at(dio_image picture, int x, int y, int channel) {
    return (int)(test_pixel(picture, x, y) >> (16 - 8 * channel) & 255);
}

static void directions_lie_where_they_should_and_depth_is_distance(void **state) {
    dio_image picture = render("light ambient 1 1 1\ncamera 0 0 0  1 -0.5 0  0 1 0  60\n"
                               "object sphere 4 0 0\ncolour 1 0 0\nobject sphere 0 0 4\ncolour 0 1 0\n"
                               "object sphere -4 0 0\ncolour 0 0 1\nobject sphere 0 4 0\ncolour 1 1 0\n"
                               "object sphere 2 -4 -2\ncolour 0 1 1\nobject sphere -1 3 2\ncolour 1 0 1\n",
                               "--panorama --size 360x180 --depth a.pfm");
    assert_int_equal(rgb_at(picture, 180, 90), 0xff0000);
    assert_int_equal(rgb_at(picture, 270, 90), 0x00ff00);
    assert_int_equal(rgb_at(picture, 0, 90), 0x0000ff);
    assert_int_equal(rgb_at(picture, 359, 90), 0x0000ff);
    assert_int_equal(rgb_at(picture, 33, 2), 0xffff00);
    assert_int_equal(rgb_at(picture, 180 - 45, 90 + 55), 0x00ffff);
    assert_int_equal(rgb_at(picture, 180 + 117, 90 - 53), 0xff00ff);
    assert_int_equal(rgb_at(picture, 180 + 9, 90), 0); /* the ball's radius is 7.2 degrees */
    dio_bytes depth = test_read_bytes("a.pfm");
    float distance;
    dio_mempcpy(&distance, depth.data + depth.size - sizeof distance * (360 * (90 + 55 + 1) - 135),
                sizeof distance);
    assert_float_equal(distance, sqrtf(24) - 0.5f, 0.05);
}

/* Turning by an eighth puts the faces' edges, and the picture's own, where their middles were. */
static void assert_no_seams(const char *scene, int tolerance) {
    enum { WIDTH = 256, HEIGHT = 128 };
    const char *options = "--panorama --size 256x128";
    dio_image first = render(test_format("%s\ncamera 0 1 0  0 0 -1  0 1 0  60\n", scene), options),
              second = render(test_format("%s\ncamera 0 1 0  1 0 1  0 1 0  60\n", scene), options);
    int differing = 0, lit = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            differing += abs(level_at(second, x, y, 1) - level_at(first, (x + WIDTH * 3 / 8) % WIDTH, y, 1)) >
                         tolerance;
            lit += level_at(first, x, y, 1) > 30 && level_at(first, x, y, 1) < 250;
        }
    assert_in_range(lit, WIDTH * HEIGHT / 3, WIDTH * HEIGHT);
    assert_in_range(differing, 0, WIDTH * HEIGHT / 50); /* at outlines */
    for (int y = 0; y < HEIGHT / 3; y++)
        assert_in_range(abs(level_at(first, 0, y, 1) - level_at(first, WIDTH - 1, y, 1)), 0, tolerance);
}

#define YARD "object box 0 -0.5 0  0 0 0  30 1 30\nobject box 3 1 -3  0 0 0  1 2 1\nfog 0.5 0.5 0.5 20\n"

static void light_fog_bloom_and_exposure_have_no_seams(void **state) {
    assert_no_seams(YARD "background gradient 0 0.2 1  1 0.9 0.8\nlight distant -1 -1 1  1 1 1\nshadow 1", 4);
    assert_no_seams("lighting physical\nbounce 0\nenvironment sky\nexposure auto\nbloom 1\n" YARD
                    "light distant -1 -1 1  3 3 3\nobject sphere 1.5 2 5\nemissive 20 20 20",
                    6);
}

static void viewers_are_told_that_it_is_a_panorama(void **state) {
    test_need_program("ffprobe");
    test_need_program("identify");
    write_flag();
    test_run_ok("for kind in jpg png; do diorama render flag.scn --panorama --size 64x32 -o a.$kind; done");
    assert_contains(test_run_ok("convert -regard-warnings a.jpg xmp:-").out,
                    "GPano:FullPanoWidthPixels=\"64\"");
    assert_contains(test_run_ok("identify -regard-warnings a.png && grep -a -o 'GPano:Proj[^ ]*' a.png").out,
                    "GPano:ProjectionType=\"equirectangular\"");
    static const char *const names[] = {"a.mp4", "a.webm"};
    for (size_t i = 0; i < DIO_COUNT(names); i++)
        assert_contains(test_run_ok("diorama render flag.scn --panorama --size 64x32 --frames 2 -o %s && "
                                    "ffprobe -v error -show_streams %s",
                                    names[i], names[i])
                            .out,
                        "projection=equirectangular");
}

/* The flag's edge passes a pixel for each moment. */
static void motion_blur_is_a_mean_in_linear_light(void **state) {
    write_flag();
    test_write("a.lua", "scene:get('flag'):move_by({5, 0, 0}, 1)");
    const char *line = "diorama render flag.scn --script a.lua --size 16x16 --fps 1 --motion-blur 4 --aa 1";
    test_run_ok("%s -o a.png", line);
    dio_image picture = test_read_picture("a.png");
    for (int covered = 0; covered <= 4; covered++) {
        assert_float_equal(level_at(picture, 11 - covered, 2, 0),
                           255 * dio_srgb_from_linear((float)covered / 4), 1);
        assert_float_equal(level_at(picture, 11 - covered, 2, 2),
                           255 * dio_srgb_from_linear(1 - (float)covered / 4), 1);
    }

    /* Light that is too bright to show must count in full. */
    test_write(
        "b.scn",
        "lighting physical\nbounce 0\ntonemap none\nlight ambient 0 0 0\ncamera 0 0 5  0 0 -1  0 1 0  90\n"
        "object flag.3do\nname flag\nshade 1\ncolour 0 0 0\nemissive 2 2 2\nend\n");
    test_run_ok("diorama render b.scn --script a.lua --size 16x16 --fps 1 --motion-blur 4 --aa 1 -o b.png && "
                "diorama render b.scn --size 16x16 -o b.pfm");
    dio_bytes light = test_read_bytes("b.pfm");
    float full;
    dio_mempcpy(&full, light.data + light.size - sizeof full * 3 * 16, sizeof full);
    assert_true(full > 1.5f);
    assert_float_equal(level_at(test_read_picture("b.png"), 10, 2, 0),
                       255 * dio_srgb_from_linear(fminf(full / 4, 1)), 2);

    test_write(
        "a.lua",
        "local n = 0\nfunction diorama.update() n = n + 1; scene:get('flag').position = {n / 9, 0, 0} end");
    test_run_ok("%s --frames 3 -o all%%d.png && %s --frames 2:3 -o part%%d.png && cmp all2.png part2.png",
                line, line);
}

static void webm_keeps_alpha_with_or_without_sound(void **state) {
    test_need_program("ffmpeg");
    write_flag();
    test_write("a.lua", "diorama.sound {0.5}:play()");
    for (int has_sound = 0; has_sound < 2; has_sound++) {
        test_run_ok("diorama render flag.scn --transparent --size 33x31 --frames 2 -o a.webm %s && "
                    "ffmpeg -loglevel error -y -c:v libvpx-vp9 -i a.webm -frames:v 1 a.png",
                    has_sound ? "--script a.lua" : "");
        dio_image picture = test_read_picture("a.png");
        assert_in_range(test_pixel(picture, 4, 4) >> 24, 252, 255);
        assert_in_range(level_at(picture, 4, 4, 0), 245, 255);
        assert_in_range(test_pixel(picture, 28, 28) >> 24, 0, 3);
    }
}

DIO_SUITE(app_panorama, cmocka_unit_test(directions_lie_where_they_should_and_depth_is_distance),
          cmocka_unit_test(light_fog_bloom_and_exposure_have_no_seams),
          cmocka_unit_test(viewers_are_told_that_it_is_a_panorama),
          cmocka_unit_test(motion_blur_is_a_mean_in_linear_light),
          cmocka_unit_test(webm_keeps_alpha_with_or_without_sound))
