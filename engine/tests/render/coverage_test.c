/* Which pixels are drawn: the fill rule, clipping, depth, lines and samples. */
#include "tests/render/picture.h"

#include <string.h>

#define WHITE "shade 0\ncolour 1 1 1\n"

typedef struct point {
    int64_t x, y; /* in 256ths of a pixel */
} point;

/* The top-left rule from its definition: nudge the sample right a little, and down much less. */
static bool is_inside(const point corners[3], point sample) {
    int signs = 0;
    for (int i = 0; i < 3; i++) {
        point a = corners[i], b = corners[(i + 1) % 3];
        int64_t side = (b.x - a.x) * (sample.y - a.y) - (b.y - a.y) * (sample.x - a.x);
        side = side ? side : a.y != b.y ? a.y - b.y : b.x - a.x;
        signs += (side > 0) - (side < 0);
    }
    return signs == 3 || signs == -3;
}

/* Triangles of every size in one plane, half of them with corners on pixel centres, where the rule
 * decides. Each pixel must show the last that covers it. */
static void matches_an_exact_rasterizer(void **state) {
    enum { SIZE = 256, TRIANGLES = 600 };
    static point corners[TRIANGLES][3];
    uint64_t seed = 1;
    FILE *model = fopen("soup.3do", "w");
    for (int t = 0; t < TRIANGLES; t++) {
        double reach = t < 6     ? 5000
                       : t < 100 ? 40
                       : t < 350 ? 5
                                 : 1.5,
               x = test_random(&seed, 0, SIZE), y = test_random(&seed, 0, SIZE);
        int grain = t % 2 ? 128 : 1;
        for (int k = 0; k < 3; k++) {
            point p = {llround((x + test_random(&seed, -reach, reach)) * 256 / grain) * grain,
                       llround((y + test_random(&seed, -reach, reach)) * 256 / grain) * grain};
            corners[t][k] = p;
            fprintf(model, "vert %.8f %.8f 0\n", (double)p.x / 256 - SIZE / 2.0,
                    SIZE / 2.0 - (double)p.y / 256);
        }
    }
    for (int t = 0; t < TRIANGLES; t++)
        fprintf(model, "poly 3 %d %d %d\ncolour %f %f 1\n", 3 * t + 1, 3 * t + 2, 3 * t + 3, (t >> 8) / 255.0,
                (t & 255) / 255.0);
    fputs("end\n", model);
    fclose(model);

    dio_image image = test_render("--size 256x256", FRONT "ortho 256\nobject soup.3do");
    for (int64_t y = 0; y < SIZE; y++)
        for (int64_t x = 0; x < SIZE; x++) {
            int t = TRIANGLES - 1;
            while (t >= 0 && !is_inside(corners[t], (point){x * 256 + 128, y * 256 + 128}))
                t--;
            assert_int_equal(test_pixel(image, (int)x, (int)y),
                             t < 0 ? DIO_BLACK : DIO_BLACK | (dio_pixel)t << 8 | 255);
        }
}

/* From inside a closed shape every sample is covered exactly once, whatever is clipped. Adding a
 * quarter shows a crack as black and a doubled pixel as a half. */
static void has_no_cracks_or_doubled_pixels(void **state) {
    const char *views[] = {"--size 301x167", "--size 150x90 --aa 4", "--size 16384x3", "--size 2x16384",
                           "--size 1x1 --aa 8"};
    uint64_t seed = 2;
    for (size_t i = 0; i < DIO_COUNT(views); i++) {
        double x = test_random(&seed, -0.49, 0.49), tilt = test_random(&seed, -2, 2),
               angle = i == 2 ? 0.03 : test_random(&seed, 20, 170);
        const char *scene = test_format(
            "camera %f 0 0  1 %f 0.3  0.2 1 0  %f\nobject sphere\nshade 0\ncolour 0.25 0.25 0.25\n", x, tilt,
            angle);
        dio_image added = test_render(views[i], "%sblend add\nopacity 1", scene),
                  opaque = test_render(views[i], "%s", scene);
        assert_int_equal(test_count_pixels(added, 0xff404040), added.width * added.height);
        assert_int_equal(test_count_pixels(opaque, 0xff404040), added.width * added.height);
    }
}

static void concave_polygon_covers_its_area(void **state) {
    test_write("l.3do", "vert 2 1 0\nvert 1 1 0\nvert 1 2 0\nvert 0 2 0\nvert 0 0 0\nvert 2 0 0\npoly 6 1 2 "
                        "3 4 5 6\ncolour 1 1 1\nend\n");
    assert_int_equal(test_count_pixels(test_render("", FRONT "object l.3do"), DIO_WHITE), 3 * 8 * 8);
}

static void huge_floor_under_the_eye_stays(void **state) {
    for (int degrees = 0; degrees < 360; degrees += 75) {
        double turn = degrees * M_PI / 180;
        dio_image image = test_render(
            "", "camera 3 0.001 7  %f 0 %f  0 1 0  60\nobject plane 0 0 0  0 0 0  1e6 1 1e6\n" WHITE,
            sin(turn), cos(turn));
        assert_int_equal(test_count_pixels(image, DIO_WHITE), 64 * 32);
        assert_grey(image, 0, 63, 1);
    }
}

static void a_centimetre_and_ten_kilometres_both_sort(void **state) {
    dio_image image = test_render("", "camera 0 0 0  0 0 -1  0 1 0  90\n"
                                      "object box 0 0 -0.025  0 0 0  0.01 0.01 0.01\nshade 0\ncolour 1 0 0\n"
                                      "object plane 0 0 -10000  90 0 0  1e4 1 1e4\nshade 0\ncolour 0 1 0\n"
                                      "object plane 0 0 -10000.1  90 0 0  3e4 1 3e4\nshade 0\ncolour 0 0 1");
    assert_int_equal(test_count_pixels(image, 0xffff0000), 16 * 16);
    assert_int_equal(test_count_pixels(image, 0xff00ff00), 32 * 32 - 16 * 16);
}

static void the_later_of_two_in_one_plane_shows(void **state) {
    const char *camera = "camera 3 2 5\ntarget 0 0 0\n", *rug = "object plane 0 0 0  0 20 0  2 1 3\n" WHITE;
    const char *floor = "object plane 1 0 2  0 0 0  50 1 70\nshade 0\ncolour 0 0 1\n";
    int alone = test_count_pixels(test_render("--size 400x300", "%s%s", camera, rug), DIO_WHITE);
    assert_true(alone > 1000);
    assert_int_equal(
        test_count_pixels(test_render("--size 400x300", "%s%s%s", camera, floor, rug), DIO_WHITE), alone);
    assert_int_equal(
        test_count_pixels(test_render("--size 400x300", "%s%s%s", camera, rug, floor), DIO_WHITE), 0);
}

static void touching_boxes_show_no_seam(void **state) {
    const char *boxes = "";
    for (int i = 0; i < 400; i++)
        boxes = test_format("%sobject box %d %d 0\n", boxes, i * 7 % 20 - 10, i / 20 - 10);
    dio_image image = test_render(
        "--size 640x480", "camera 1 2 11  -0.2 -0.1 -1  0.1 1 0  45\nlight distant 0 0 -1  2 2 2\n%s", boxes);
    assert_int_equal(test_count_pixels(image, DIO_WHITE), 640 * 480);
}

static void one_sided_surfaces_survive_a_mirror(void **state) {
    const char *cases[] = {"8 1 8\nwinding ccw", "-8 1 8\nwinding ccw", "8 1 8\nwinding cw",
                           "8 1 -8\nwinding cw"};
    for (int i = 0; i < 4; i++)
        assert_grey(test_render("", FRONT "object plane 0 0 0  90 0 0  %s\n" WHITE, cases[i]), 32, 32, i < 2);
}

static void render_distance_cuts_a_polygon(void **state) {
    /* The floor is 1 below the eye, so a distance of 4 is 8 pixels under the horizon. */
    dio_image image = test_render("", FRONT "renderdistance 4\nobject plane 0 -1 0  0 0 0  99 1 99\n" WHITE);
    assert_int_equal(test_count_pixels(image, DIO_WHITE), 64 * (32 - 8));
}

static void extreme_scales_draw_sanely(void **state) {
    assert_int_equal(
        test_count_pixels(test_render("", FRONT "object box 0 0 0  0 0 0  2 2 0\n" WHITE), DIO_WHITE),
        16 * 16);
    assert_int_equal(test_count_pixels(
                         test_render("", FRONT "object box 0 0 0  9 9 9  1e15 1e15 1e15\n" WHITE), DIO_WHITE),
                     64 * 64);
    assert_int_equal(
        test_count_pixels(
            test_render("", FRONT
                        "object sphere 0 0 0  0 0 0  0 0 0\nobject box 0 0 0  0 0 0  1e-30 1e-30 1e-30"),
            DIO_BLACK),
        64 * 64);
}

static void wireframe_draws_polygon_edges_only(void **state) {
    const char *square = "object plane 0.03 0.03 0  90 0 0  4 1 4\n" WHITE;
    dio_image wire = test_render("", PARALLEL "%swireframe 1", square);
    assert_in_range(test_count_pixels(wire, DIO_WHITE), 4 * 32 - 2, 4 * 32);
    assert_grey(wire, 32, 32, 0);
    dio_image over = test_render("", PARALLEL "%swireframe over\nwirecolour 1 0 0", square);
    assert_int_equal(test_count_pixels(over, 0xffff0000), test_count_pixels(wire, DIO_WHITE));
    assert_grey(over, 32, 32, 1);
}

static void hidden_line_hides_what_is_behind(void **state) {
    /* The near face is 32 pixels across and the far one 11. */
    const char *box = FRONT "backcolour 0 0 1\nobject box 0.01 0.01 0  0 0 0  2 2 4\n" WHITE;
    int all = test_count_pixels(test_render("", "%swireframe 1", box), DIO_WHITE);
    dio_image hidden = test_render("", "%swireframe hidden", box);
    assert_in_range(test_count_pixels(hidden, DIO_WHITE), 4 * 32 - 2, 4 * 32);
    assert_true(all > 4 * 32 + 4 * 10);
    assert_colour(hidden, 32, 32, 0, 0, 1);
}

static void samples_measure_coverage(void **state) {
    for (int samples = 2; samples <= 8; samples *= 2) {
        /* Its right edge halves column 40. The small one is a quarter of a pixel tall and five wide. */
        dio_image image = test_render(test_format("--aa %d", samples),
                                      FRONT "object plane 0.03125 0 0  90 0 0  2.0625 1 2\n" WHITE
                                            "object plane -3.0625 3.03125 0  90 0 0  0.625 1 0.0625\n" WHITE);
        assert_grey(image, 39, 32, 1);
        assert_grey(image, 40, 32, 0.5f);
        assert_grey(image, 41, 32, 0);
        assert_grey(image, 7, 7, 0.5f);
    }
}

static void depth_is_distance_along_the_view(void **state) {
    test_render("--aa 4 --depth depth.pfm", FRONT "object plane 0 -1 0  0 0 0  999 1 999");
    dio_bytes file = test_read_bytes("depth.pfm");
    float rows[64][64]; /* bottom row first */
    memcpy(rows, (const char *)file.data + file.size - sizeof rows, sizeof rows);
    assert_float_equal(rows[0][9], 32 / 31.5f, 1e-4);
    assert_float_equal(rows[24][50], 32 / 7.5f, 1e-3);
    assert_true(isinf(rows[50][9]));
}

/* A strip of floor that passes just beside the eye has a corner far off the picture and very near. */
static void a_long_sliver_keeps_its_depth(void **state) {
    const char *near_ends[] = {"3.99", "5"}; /* just in front of the eye, and behind it */
    for (int i = 0; i < 2; i++) {
        test_write("strip.3do",
                   test_format("vert 2.9 -2.3 %s\nvert 0 -2.3 -40\nvert 4 -2.3 -40\npoly 3 1 2 3\nend\n",
                               near_ends[i]));
        test_render("--depth depth.pfm", FRONT "object strip.3do");
        dio_bytes file = test_read_bytes("depth.pfm");
        float rows[64][64];
        memcpy(rows, (const char *)file.data + file.size - sizeof rows, sizeof rows);
        int covered = 0;
        for (int y = 34; y < 64; y++)
            for (int x = 0; x < 64; x++)
                if (isfinite(rows[63 - y][x])) {
                    assert_float_equal(32 * 2.3f / rows[63 - y][x], (float)y - 31.5f, 0.01);
                    covered++;
                }
        assert_true(covered > 50);
    }
}

/* Each pixel of a strip has a surface, and so a cluster group, of its own. Workers bin 32 groups at a
 * time, and these strips share, fill and overflow such runs. */
static void meshes_of_few_and_many_groups_are_whole(void **state) {
    const int lengths[] = {1, 31, 2, 32, 33, 5, 64, 1, 40, 20, 20, 63, 1, 1};
    const char *objects = "";
    for (int y = 0; y < (int)DIO_COUNT(lengths); y++) {
        const char *model = "", *name = test_format("strip%d.3do", y);
        for (int x = 0; x <= lengths[y]; x++)
            model = test_format("%svert %d 0 0\nvert %d -1 0\n", model, x, x);
        for (int x = 0, v = 1; x < lengths[y]; x++, v += 2)
            model = test_format("%spoly 4 %d %d %d %d\n" WHITE "specular 1 1 1 %d\n", model, v, v + 1, v + 3,
                                v + 2, x + 1);
        test_write(name, test_format("%send\n", model));
        objects = test_format("%sobject %s -4 %f 0  0 0 0  0.125 0.125 1\n", objects, name, 4 - y / 8.0);
    }
    dio_image image = test_render("", PARALLEL "%s", objects);
    for (int y = 0; y < (int)DIO_COUNT(lengths); y++)
        for (int x = 0; x < 64; x++)
            assert_grey(image, x, y, x < lengths[y] ? 1 : 0);
}

DIO_SUITE(render_coverage, cmocka_unit_test(matches_an_exact_rasterizer),
          cmocka_unit_test(has_no_cracks_or_doubled_pixels),
          cmocka_unit_test(concave_polygon_covers_its_area), cmocka_unit_test(huge_floor_under_the_eye_stays),
          cmocka_unit_test(a_centimetre_and_ten_kilometres_both_sort),
          cmocka_unit_test(the_later_of_two_in_one_plane_shows),
          cmocka_unit_test(touching_boxes_show_no_seam),
          cmocka_unit_test(one_sided_surfaces_survive_a_mirror),
          cmocka_unit_test(render_distance_cuts_a_polygon), cmocka_unit_test(extreme_scales_draw_sanely),
          cmocka_unit_test(wireframe_draws_polygon_edges_only),
          cmocka_unit_test(hidden_line_hides_what_is_behind), cmocka_unit_test(samples_measure_coverage),
          cmocka_unit_test(a_long_sliver_keeps_its_depth), cmocka_unit_test(depth_is_distance_along_the_view),
          cmocka_unit_test(meshes_of_few_and_many_groups_are_whole))
