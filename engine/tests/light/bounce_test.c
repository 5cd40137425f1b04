/* Bounced light, against rooms whose light can be worked out by hand. */
#include "asset/texture/srgb.h"
#include "tests/light/rooms.h"

#include <string.h>

static void write_glowing_room(const char *outside) {
    float grey = dio_srgb_from_linear(0.8f);
    test_write("a.scn", test_format(PHYSICAL NO_SKY "camera 1 1 1  -1 -0.7 -1  0 1 0  100\n"
                                                    "object box 0 0 0  0 0 0  4 3 5\n" MATTE
                                                    "colour %f %f %f\nemissive 0.1 0.1 0.1\n%s\nend\n",
                                    grey, grey, grey, outside));
}

/* Each bounce keeps 0.8 of the last, so they sum to 0.1 / (1 - 0.8). */
static void a_sealed_room_sums_every_bounce(void **state) {
    write_glowing_room("");
    assert_even(render(""), 0.5f, 0.01f);
    write_glowing_room("object plane 0 -2 0  0 0 0  1e6 1 1e6");
    assert_even(render(""), 0.5f, 0.01f);
    write_glowing_room("object plane 0 -5 0  5 0 3  4000 1 4000");
    assert_even(render(""), 0.5f, 0.01f);
}

/* What lies under or behind a one-sided sheet looks, from there, much like the inside of a wall. */
static void surfaces_among_undrawn_backs_are_lit(void **state) {
    float grey = dio_srgb_from_linear(0.8f);
    const char *sheet =
        test_format("winding ccw\n" MATTE "colour %f %f %f\nemissive 0.1 0.1 0.1\n", grey, grey, grey);
    write_glowing_room(
        test_format("object plane 0 1.2 0  0 0 0  4 1 5\n%sobject plane -1 -1.3 -1  0 0 0  1 1 1\n%s"
                    "object plane 0 0 -2.3  -90 0 0  3 1 2\n%s",
                    sheet, sheet, sheet));
    assert_even(render(""), 0.5f, 0.03f);
}

/* Half of what its 1 cm side gives off falls on the floor. So across the floor, the light sums to 100 x 0.01
 * / 2. */
static void a_thin_panel_has_an_even_glow_beside_it(void **state) {
    test_write("a.scn",
               PHYSICAL NO_SKY LOOKING_DOWN_FROM(0.8, 2, 0) "ortho 1\n"
                                                            "object box 0 1.5 0  0 0 0  4 3 5\n" BLACK
                                                            "object box 0 0.05 0  0 0 0  3.9 0.1 4.9\n" WHITE
                                                            "object box 0 0.1 0  0 0 0  0.6 0.02 3\n" BLACK
                                                            "emissive 100 100 100\nend\n");
    dio_float_image image = render("");
    for (int row = 0; row < image.height; row++) {
        float sum = 0;
        for (int column = 0; column < image.width; column++)
            sum += image.values[3 * (row * image.width + column)] / (float)image.width;
        assert_within(sum, 0.5f, 0.2f);
    }
}

static void a_screen_throws_no_light_behind_its_case(void **state) {
    for (int i = 0; i < 2; i++) {
        test_write("a.scn", test_format(PHYSICAL NO_SKY LOOKING_DOWN_FROM(
                                            0, 0.11, 0) "ortho 2\n"
                                                        "object box 0 1.5 0  0 0 0  4 3 5\n" BLACK
                                                        "object box 0 0.05 0  0 0 0  3.9 0.1 4.9\n" WHITE
                                                        "object box 0 0.15 0  0 %d 0  1.2 0.05 0.7\n" BLACK
                                                        "object plane 0 0.18 0  0 %d 0  1.15 1 0.65\n" BLACK
                                                        "emissive 1 1 1\nend\n",
                                        25 * i, 25 * i));
        assert_true(brightest_in(render("--size 128x128")) < 0.002f);
    }
}

static void a_ground_has_its_skylight_out_to_the_horizon(void **state) {
    test_write("a.scn", PHYSICAL
               "light ambient 1 1 1\ncamera 0 3000 0  0 -0.2 -1  0 1 0  18\n"
               "object box 0 1.5 0  0 0 0  4 3 5\nobject plane 0 0 0  0 0 0  1e6 1 1e6\n" WHITE "end\n");
    assert_even(render(""), 1, 0.01f);
}

static void an_object_too_far_off_to_solve_is_refused(void **state) {
    write_glowing_room("object sphere 1e20 0 0");
    static const char *const commands[] = {"render a.scn -o a.png", "pack . -o ../a.zip"};
    for (size_t i = 0; i < DIO_COUNT(commands); i++) {
        test_result result = test_run("mkdir -p p && cp a.scn p && cd p && diorama %s", commands[i]);
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "a.scn:8: error: this object reaches more than 1e+09 units");
    }
    write_glowing_room("object sphere 1e20 0 0\nbounce 0");
    assert_even(render(""), 0.1f, 0.01f);
}

#define SQUARE "vert -1 0 -1\nvert -1 0 1\nvert 1 0 1\nvert 1 0 -1\npoly 4 0 1 2 3\n"

static void a_surface_bounces_the_colour_that_it_shows(void **state) {
    static const struct {
        const char *object, *lines;
        float colour[3];
    } floors[] = {
        {"plane", "", {0.5f, 0.5f, 0.5f}},
        {"plane", "colour 0.8 0.4 0.6\nfilling corners", {0.8f, 0.4f, 0.6f}},
        {"polygon.3do", "", {0.8f, 0.4f, 0.6f}},
        {"corners.3do", "", {0.6f, 0.8f, 0.4f}},
        {"corners.3do", "colour 0.8 0.4 0.6", {0.8f, 0.4f, 0.6f}},
        {"a.obj", "", {0.4f, 0.6f, 0.8f}},
    };
    test_write("polygon.3do", SQUARE "colour 0.8 0.4 0.6\nend\n");
    test_write(
        "corners.3do", SQUARE
        "colour 1 0.6 0.8 0.4\ncolour 2 0.6 0.8 0.4\ncolour 3 0.6 0.8 0.4\ncolour 4 0.6 0.8 0.4\nend\n");
    test_write("a.obj", "mtllib a.mtl\nusemtl a\nv -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n");
    test_write("a.mtl", "newmtl a\nKd 0.4 0.6 0.8\n");
    for (size_t i = 0; i < DIO_COUNT(floors); i++) {
        test_write("a.scn", test_format(PHYSICAL "light ambient 1 1 1\n" OVER_A_FLOOR
                                                 "object %s 0 0 0  0 0 0  50 1 50\n" MATTE "%s\nend\n",
                                        floors[i].object, floors[i].lines));
        const float *shown = middle_of(render(""));
        for (int k = 0; k < 3; k++)
            assert_within(shown[k], dio_linear_from_srgb(floors[i].colour[k]), 0.03f);
    }
}

/* A long wall of height h at a distance d hides (1 - d / sqrt(d^2 + h^2)) / 2 of the sky. */
static void a_wall_hides_its_share_of_the_sky(void **state) {
    static const float distances[] = {0.15f, 1, 3};
    for (size_t i = 0; i < DIO_COUNT(distances); i++) {
        float d = distances[i];
        test_write("a.scn", test_format(PHYSICAL "light ambient 1 1 1\ncamera 0 1 %f  0 -1 0  0 0 -1  20\n"
                                                 "object plane 0 0 0  0 0 0  60 1 60\n" WHITE
                                                 "object box 0 1 -0.05  0 0 0  40 2 0.1\n" BLACK "end\n",
                                        d));
        assert_within(middle_of(render(""))[1], 1 - (1 - d / sqrtf(d * d + 4)) / 2, 0.04f);
    }
}

/* Its other side is covered too coarsely to show this shadow. */
static void a_one_sided_floor_is_finely_lit_on_the_side_that_shows(void **state) {
    static const char *const floors[] = {"0 0 0  60 1 60\nwinding ccw", "180 0 0  60 1 60\nwinding cw",
                                         "0 0 0  -60 1 60\nwinding ccw"};
    for (size_t i = 0; i < DIO_COUNT(floors); i++) {
        test_write("a.scn", test_format(PHYSICAL "light ambient 1 1 1\ncamera 0 1 0.15  0 -1 0  0 0 -1  20\n"
                                                 "object plane 0 0 0  %s\n" WHITE
                                                 "object box 0 0.1 -0.05  0 0 0  4 0.2 0.1\n" BLACK "end\n",
                                        floors[i]));
        assert_within(middle_of(render(""))[1], 1 - (1 - 0.15f / 0.25f) / 2, 0.04f);
    }
}

static void an_emissive_panel_lights_the_floor_whatever_its_size(void **state) {
    static const float sides[] = {0.1f, 1, 6};
    for (size_t i = 0; i < DIO_COUNT(sides); i++) {
        test_write("a.scn", test_format(PHYSICAL NO_SKY LOOKING_DOWN_FROM(
                                            0, 1, 0) "object box 0 -0.5 0  0 0 0  8 1 8\n" WHITE
                                                     "object plane 0 2 0  0 0 0  %f 1 %f\n" BLACK
                                                     "emissive 3 3 3\nend\n",
                                        sides[i], sides[i]));
        assert_within(middle_of(render(""))[0], 3 * square_overhead(sides[i] / 2, 2), 0.06f);
    }
}

/* A rod of radius r, at a height h over a floor, hides r / h of its sky. A ball at a distance d hides (r /
 * d)^2, times the cosine. */
static void a_long_strip_or_many_bulbs_light_evenly(void **state) {
    const char *start =
        PHYSICAL NO_SKY "camera 0 0.05 0  0 -1 0  0 0 -1  20\nobject plane 0 0 0  0 0 0  20 1 20\n" WHITE;
    for (int i = 0; i < 3; i++) {
        test_write("a.scn", test_format("%sobject cylinder %g 0.3 0  0 0 90  0.02 10 0.02\n" BLACK
                                        "emissive 10 10 10\nend\n",
                                        start, 0.7 * i));
        assert_even(render(""), 10 * 0.01f / 0.3f, 0.05f);
    }
    test_write("a.scn", test_format("%sobject sphere -2 1 -2  0 0 0  0.02 0.02 0.02\n" BLACK
                                    "emissive 100 100 100\nrepeat 17 0.25 0 0\nrepeat 17 0 0 0.25\nend\n",
                                    start));
    float expected = 0;
    for (int i = 0; i < 17 * 17; i++) {
        int row = i / 17;
        expected +=
            100 * 1e-4f * powf(1 + glm_pow2((float)(i % 17) / 4 - 2) + glm_pow2((float)row / 4 - 2), -1.5f);
    }
    assert_even(render(""), expected, 0.05f);
}

static void a_light_shines_out_of_a_glowing_globe(void **state) {
    test_write("a.scn", PHYSICAL NO_SKY
               "light omni 0 2 0  1 1 1\nobject sphere 0 2 0  0 0 0  0.3 0.3 0.3\n" BLACK
               "emissive 0.01 0.01 0.01\n" OVER_A_FLOOR "object plane 0 0 0  0 0 0  40 1 40\n" WHITE "end\n");
    float expected = 0; /* ring by ring of the floor */
    for (int i = 0; i < 2000; i++) {
        float r = ((float)i + 0.5f) / 100;
        expected += 2 * powf(4 + r * r, -1.5f) * 2 * r / glm_pow2(1 + r * r) / 100;
    }
    assert_within(middle_of(render(""))[0], expected, 0.1f);
}

static void the_sky_comes_through_glass_and_holes(void **state) {
    static const char *const scene = PHYSICAL
        "light ambient 1 1 1\n" LOOKING_DOWN_FROM(0, 1, 0) "object plane 0 0 0  0 0 0  2 1 2\n" WHITE
                                                           "object plane 0 2 0  0 0 0  4 1 4\n%send\n";
    float covered = square_overhead(2, 2);
    test_write("a.scn", test_format(scene, "glass 1\ncolour 1 0 0\n"));
    const float *tinted = middle_of(render(""));
    assert_within(tinted[0], 1 - covered * 0.04f, 0.03f);
    assert_within(tinted[1], 1 - covered, 0.05f);

    dio_pixel stripes[] = {DIO_BLACK, 0, 0, 0};
    test_write_png("slats.png", (dio_image){stripes, 4, 1, 4});
    test_write("a.scn", test_format(scene, MATTE "image slats.png\nblend cutout\ntile 0.1\n"));
    assert_within(middle_of(render(""))[1], 1 - covered / 4, 0.03f);
}

/* Through the gap under a curtain, a ceiling sees only a narrow strip of the sunlit floor outside. */
static void sunlight_stays_on_its_side_of_a_curtain(void **state) {
    test_write("a.scn", PHYSICAL NO_SKY "light distant 0 -1 0  1 1 1\ncamera -1 1 0  0 1 0  0 0 -1  20\n"
                                        "object box 0 -0.5 0  0 0 0  12 1 30\n" WHITE
                                        "object box -3 2.05 0  0 0 0  6 0.1 30\n" BLACK
                                        "object plane -1 1.99 0  0 0 0  0.6 1 3\n" WHITE
                                        "object plane 0 1.05 0  0 0 90  2 1 30\n" BLACK "end\n");
    float strip = (1 / hypotf(1, 1.99f - 0.05f) - 1 / hypotf(1, 1.99f)) / 2;
    assert_within(middle_of(render(""))[1], strip, 0.3f);
}

/* The floor and the roof run on outside, into a thousand times the light that would show. */
static void nothing_passes_a_wall(void **state) {
    static const char *const walls[] = {"box 0 1.5 2  0 0 0  4.1 3.2 0.1",
                                        "plane 0 1.5 2  90 0 0  4.1 1 3.2"};
    for (size_t i = 0; i < DIO_COUNT(walls); i++) {
        const char *scene =
            PHYSICAL "light ambient 10 10 10\ncamera 0.3 1 0  1 -0.4 1  0 1 0  110\n"
                     "object plane 0 0 0  0 0 0  9 1 9\n" WHITE "object plane 0 3 0  0 0 0  9 1 9\n" WHITE;
        for (int turn = 17; turn < 360; turn += 90)
            scene =
                test_format("%sgroup 0 0 0  0 %d 0\nname w%d\nobject %s\nparent w%d\ncolour 0.8 0.8 0.8\n",
                            scene, turn, turn, walls[i], turn);
        test_write("a.scn", test_format("%send\n", scene));
        assert_true(brightest_in(render("--size 160x120 --aa 4")) < 0.001f);
    }
}

/* Far out on the ground are surfels so wide that they reach under the hut. */
static void nothing_passes_under_a_hut_on_a_wide_ground(void **state) {
    static const char *const grounds[] = {"plane 0 0 0  0 0 0  1000 1 1000", "box 0 -1 0  0 0 0  1e4 2 1e4",
                                          "sphere 0 -100 0  0 0 0  4000 200 4000"};
    for (size_t i = 0; i < DIO_COUNT(grounds); i++) {
        test_write("a.scn",
                   test_format(PHYSICAL "light ambient 1 1 1\ncamera 0.3 1 0  1 -0.8 1  0 1 0  110\n"
                                        "object wall 0 -0.5 0\npath -1 -1  1 -1  1 1  -1 1\nclosed\n" WHITE
                                        "object box 0 2 0  0 0 0  2.4 0.2 2.4\nobject %s\n" WHITE "end\n",
                               grounds[i]));
        assert_true(brightest_in(render("")) < 0.001f);
    }
}

/* The sky shines on the underside of the ground, and the rings' undersides face the same way. */
static void nothing_comes_up_through_a_sheet(void **state) {
    test_write("a.scn",
               PHYSICAL "light ambient 10 10 10\ncamera 0 1.5 1.2  0 -1 -1  0 1 0  90\n"
                        "object plane 0 0 0  0 0 0  100 1 100\nobject box 0 2.55 0  0 0 0  3.4 0.1 3.4\n"
                        "object wall\npath -1.5 -1.5  1.5 -1.5  1.5 1.5  -1.5 1.5\nclosed\n"
                        "object torus -0.8 0.05 0  0 0 0  0.6 0.4 0.6\nrepeat 3 0.8 0 0\nend\n");
    assert_true(brightest_in(render("--size 160x120")) < 0.003f);
}

/* Small things have surfels that are wider than they are. The far box makes all surfels coarse. */
static void nothing_passes_from_a_roofs_tiles_to_its_rafters(void **state) {
    test_write("a.scn", PHYSICAL "light ambient 1 1 1\ncamera 0 1 0  0.3 1 0.2  0 0 -1  90\n"
                                 "object box 0 1.5 0  0 0 0  4 3 4\nobject box 0 3.05 0  0 0 0  4.2 0.1 4.2\n"
                                 "object box -1.9 3.15 -1.9  0 0 0  0.1 0.1 0.3\n"
                                 "repeat 20  0.2 0 0\nrepeat 10  0 0 0.4\n"
                                 "object box -1.5 2.95 0  0 0 0  0.06 0.1 3.9\nrepeat 7  0.5 0 0\n"
                                 "object box 60 0 60\nend\n");
    assert_true(brightest_in(render("")) < 0.00001f);
}

static void a_polished_ball_mirrors_its_room(void **state) {
    test_write("a.scn",
               PHYSICAL "light ambient 0 0 9\ncamera 0 0 1.5  0 0 -1  0 1 0  20\n"
                        "object box 0 0 0  0 0 0  4 3 4\n" BLACK
                        "object plane 0 0 1.99  90 0 0  1 1 1\n" BLACK "emissive 2 0 0\n"
                        "object sphere 0 0 0  0 0 0  0.4 0.4 0.4\nmetal 1\nrough 0\ncolour 1 1 1\nend\n");
    const float *seen = middle_of(render(""));
    assert_within(seen[0], 2, 0.1f);
    assert_true(seen[2] < 0.001f);
}

/* The polished floor shows the wall under the window, which glows red. The sky is blue. */
static void a_narrow_room_reflects_the_wall_round_its_window(void **state) {
    test_write("a.scn",
               PHYSICAL "light ambient 0 0 9\ncamera 0.5 0.4 0  -0.8 -0.4 0  0 1 0  5\n"
                        "object plane 0 -0.1 0  0 0 0  60 1 60\n" BLACK
                        "object wall\npath -0.8 2  0.8 2  0.8 -2  -0.8 -2\nclosed\nheight 2.6\n"
                        "thickness 0.2\nopening 8.5 0.9 1.4 1.3\n" BLACK "emissive 1 0 0\n"
                        "object box 0 2.65 0  0 0 0  1.8 0.1 4.2\n" BLACK
                        "object box 0 -0.05 0  0 0 0  1.6 0.1 4\nmetal 1\nrough 0\ncolour 1 1 1\nend\n");
    const float *seen = middle_of(render(""));
    assert_within(seen[0], 1, 0.1f);
    assert_true(seen[2] < 0.01f);
}

static void solved_light_is_kept_and_may_be_damaged(void **state) {
    test_write("p/main.scn", BOOTH("visible 0\n"));
    const char *draw = "DIORAMA_CACHE=kept diorama render p --size 33x33 -o";
    test_run_ok("%s first.pfm && cp kept/*.light whole && %s again.pfm && cmp first.pfm again.pfm", draw,
                draw);
    test_run_ok("for f in kept/*; do printf x | dd of=$f bs=1 seek=999 conv=notrunc 2>&-; done; %s again.pfm",
                draw);
    test_run_ok("cmp first.pfm again.pfm && cmp kept/*.light whole");
    test_run_ok("for f in kept/*; do truncate -s 20 $f; done; %s again.pfm && cmp first.pfm again.pfm", draw);

    test_run_ok("diorama pack p -o p.zip && diorama pack p --unsolved -o bare.zip");
    test_run_ok(
        "DIORAMA_CACHE=unused diorama render p.zip --size 33x33 -o packed.pfm && cmp first.pfm packed.pfm");
    assert_false(test_exists("unused"));
    test_run_ok(
        "DIORAMA_CACHE=used diorama render bare.zip --size 33x33 -o packed.pfm && cmp first.pfm packed.pfm");
    assert_true(test_exists("used"));
}

DIO_SUITE(bounce, cmocka_unit_test(a_sealed_room_sums_every_bounce),
          cmocka_unit_test(surfaces_among_undrawn_backs_are_lit),
          cmocka_unit_test(a_thin_panel_has_an_even_glow_beside_it),
          cmocka_unit_test(a_screen_throws_no_light_behind_its_case),
          cmocka_unit_test(nothing_comes_up_through_a_sheet),
          cmocka_unit_test(a_ground_has_its_skylight_out_to_the_horizon),
          cmocka_unit_test(a_surface_bounces_the_colour_that_it_shows),
          cmocka_unit_test(a_long_strip_or_many_bulbs_light_evenly),
          cmocka_unit_test(a_light_shines_out_of_a_glowing_globe),
          cmocka_unit_test(an_object_too_far_off_to_solve_is_refused),
          cmocka_unit_test(a_wall_hides_its_share_of_the_sky),
          cmocka_unit_test(a_one_sided_floor_is_finely_lit_on_the_side_that_shows),
          cmocka_unit_test(an_emissive_panel_lights_the_floor_whatever_its_size),
          cmocka_unit_test(sunlight_stays_on_its_side_of_a_curtain),
          cmocka_unit_test(the_sky_comes_through_glass_and_holes), cmocka_unit_test(nothing_passes_a_wall),
          cmocka_unit_test(nothing_passes_under_a_hut_on_a_wide_ground),
          cmocka_unit_test(nothing_passes_from_a_roofs_tiles_to_its_rafters),
          cmocka_unit_test(a_polished_ball_mirrors_its_room),
          cmocka_unit_test(a_narrow_room_reflects_the_wall_round_its_window),
          cmocka_unit_test(solved_light_is_kept_and_may_be_damaged))
