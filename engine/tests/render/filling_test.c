/* Colours, textures, blending and backgrounds, each against its formula. */
#include "tests/render/picture.h"

#define UNLIT "shade 0\n"
#define RED 0xffff0000u
#define GREEN 0xff00ff00u
#define BLUE 0xff0000ffu

/* Red rises with u and green with v, one level to a texel. */
static void write_ramp(void) {
    static dio_pixel ramp[256 * 256];
    for (dio_pixel i = 0; i < 256 * 256; i++)
        ramp[i] = DIO_BLACK | (i & 255) << 16 | (i & 0xff00);
    test_write_texture("ramp.png", 256, 256, ramp);
}

/* A floor 1 below the eye, from distance 1 (v = 1) to distance 8 (v = 0): rows 64 to 36. */
static dio_image draw_floor(const char *surface) {
    test_write("floor.3do",
               test_format("vert -8 -1 -4\nvert 8 -1 -4\nvert 1 -1 3\nvert -1 -1 3\npoly 4 1 2 3 4\n"
                           "texvert 1 0 0\ntexvert 2 1 0\ntexvert 3 1 1\ntexvert 4 0 1\n%s\nend\n",
                           surface));
    return test_render("", FRONT "object floor.3do");
}

static void assert_green(dio_image image, int y, float v) {
    assert_float_equal(dio_pixel_colour(test_pixel(image, 32, y)).y, v, 2.5f / 255);
}

static void perspective_is_corrected_as_asked(void **state) {
    write_ramp();
    dio_image always = draw_floor("image ramp.png"), never = draw_floor("image ramp.png\nperspective never");
    dio_image strict = draw_floor("image ramp.png\nperspective auto 1"),
              lax = draw_floor("image ramp.png\nperspective auto 99");
    dio_image corners = draw_floor("colour 1 0 0 0\ncolour 2 0 0 0\ncolour 3 0 1 0\ncolour 4 0 1 0");
    for (int y = 40; y < 57; y++) {
        float true_v = (8 - 32 / ((float)y - 31.5f)) / 7, screen_v = ((float)y - 35.5f) / 28;
        assert_green(always, y, true_v);
        assert_green(strict, y, true_v);
        assert_green(corners, y, true_v);
        assert_green(never, y, screen_v);
        assert_green(lax, y, screen_v);
    }
}

/* A texture of odd size, magnified and turned so that every kind of fetch is used. */
static void bilinear_matches_its_formula(void **state) {
    enum { WIDTH = 13, HEIGHT = 7 };
    dio_pixel texels[HEIGHT][WIDTH];
    uint64_t seed = 3;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        texels[i / WIDTH][i % WIDTH] = DIO_BLACK | (dio_pixel)test_random(&seed, 0, 128) * 0x010101;
    test_write_texture("noise.png", WIDTH, HEIGHT, texels[0]);
    test_write("wall.3do", "vert -4 4 0\nvert 4 4 0\nvert 4 -4 0\nvert -4 -4 0\npoly 4 1 2 3 4 noise.png\n"
                           "texvert 1 -1 -2\ntexvert 2 2 -1\ntexvert 3 3 3\ntexvert 4 0 2\nend\n");
    for (int clamps = 0; clamps < 2; clamps++) {
        dio_image image = test_render("", FRONT "object wall.3do\nwrap %s", clamps ? "clamp" : "repeat");
        for (int i = 0; i < 64 * 64; i++) {
            int x = i % 64, y = i / 64;
            double s = (x + 0.5) / 64, t = (y + 0.5) / 64, u = (-1 + 3 * s + t) * WIDTH - 0.5,
                   v = (-2 + s + 4 * t) * HEIGHT - 0.5, sum = 0;
            for (int tap = 0; tap < 4; tap++) {
                int column = (int)floor(u) + tap % 2, row = (int)floor(v) + tap / 2;
                dio_pixel texel = clamps
                                      ? texels[DIO_CLAMP(row, 0, HEIGHT - 1)][DIO_CLAMP(column, 0, WIDTH - 1)]
                                      : texels[(row + 9 * HEIGHT) % HEIGHT][(column + 9 * WIDTH) % WIDTH];
                sum += (1 - fabs(u - column)) * (1 - fabs(v - row)) * (texel & 255) / 255;
            }
            assert_grey(image, x, y, (float)sum);
        }
    }
}

static void a_vast_floor_keeps_its_texels(void **state) {
    write_ramp();
    const char *scene = "camera 0.7 0.2 1.4  0 -1 -2  0 1 0  60\nobject plane 0 0 0  0 0 0  %d 1 %d\n" UNLIT
                        "image ramp.png\ntile 2";
    dio_image small = test_render("", scene, 4, 4), vast = test_render("", scene, 100000, 100000);
    for (int y = 44; y < 64; y++) {
        vec3s wanted = dio_pixel_colour(test_pixel(small, 32, y)),
              found = dio_pixel_colour(test_pixel(vast, 32, y));
        assert_float_equal(found.x, wanted.x, 0.01);
        assert_float_equal(found.y, wanted.y, 0.01);
    }
}

static void nearest_keeps_texels_square_and_upright(void **state) {
    test_write_texture("four.png", 2, 2, (dio_pixel[]){RED, GREEN, BLUE, DIO_WHITE});
    dio_image image = test_render("", FRONT WALL UNLIT "image four.png\nfilter nearest\ntint 1 1 0.5");
    assert_colour(image, 31, 31, 1, 0, 0);
    assert_colour(image, 32, 31, 0, 1, 0);
    assert_colour(image, 31, 32, 0, 0, 0.5f);
    dio_image tiled =
        test_render("", FRONT WALL UNLIT "image four.png\nfilter nearest\ntile 2\nscroll 0.5 0");
    assert_colour(tiled, 7, 7, 0, 1, 0);
    assert_colour(tiled, 8, 7, 1, 0, 0);
    assert_colour(tiled, 16, 8, 1, 1, 1);
}

/* Stripes one texel wide, whose second level is an even grey. Column 0 is at 0.5 x scale texels. */
static void mip_level_is_the_nearest_or_a_mix(void **state) {
    test_write_texture("stripes.png", 2, 2, (dio_pixel[]){DIO_WHITE, DIO_BLACK, DIO_WHITE, DIO_BLACK});
    const char *scene = FRONT WALL UNLIT "image stripes.png\n";
    assert_grey(test_render("", "%stile %f", scene, 0.25 / 1.4), 0, 9, 0.8f);
    assert_grey(test_render("", "%stile %f", scene, 0.25 / 1.43), 0, 9, 0.5f);
    assert_grey(test_render("", "%stile %f\nfilter trilinear", scene, 0.25 / 1.2), 0, 9,
                0.9f - 0.4f * log2f(1.2f));
}

static void lightmaps_multiply_and_lights_add_to_them(void **state) {
    test_write_texture("paint.png", 1, 1, (dio_pixel[]){0xffcc6633});
    test_write_texture("light.png", 1, 1, (dio_pixel[]){0xff666666});
    const char *wall = WALL "image paint.png\nlightmap light.png\n";
    assert_colour(test_render("", FRONT "%s" UNLIT, wall), 9, 9, 0.8f * 0.4f, 0.4f * 0.4f, 0.2f * 0.4f);
    assert_colour(test_render("", FRONT "light distant 0 0 -1  0.5 0.5 0.5\n%s", wall), 9, 9, 0.8f * 0.9f,
                  0.4f * 0.9f, 0.2f * 0.9f);
}

/* Seen from afar, a mirror ball shows its own sphere map. */
static void a_mirror_ball_shows_its_map(void **state) {
    write_ramp();
    for (int phong = 0; phong < 2; phong++) {
        dio_image image =
            test_render("", PARALLEL "object sphere 0 0 0  0 0 0  8 8 8\nenvmap ramp.png\nphong %d", phong);
        for (int at = 16; at < 48; at += 5) {
            vec3s colour = dio_pixel_colour(test_pixel(image, at, 63 - at));
            assert_float_equal(colour.x, ((float)at + 0.5f) / 64, 0.012);
            assert_float_equal(colour.y, (63.5f - (float)at) / 64, 0.012);
        }
    }
    test_write_texture("red.png", 1, 1, (dio_pixel[]){RED});
    assert_colour(test_render("", FRONT WALL UNLIT "colour 0 0 1\nenvmap red.png 0.25"), 9, 9, 0.25f, 0,
                  0.75f);
}

static void each_blend_follows_its_formula(void **state) {
    test_write_texture("half.png", 2, 1, (dio_pixel[]){DIO_BLACK, 0x80ff0000});
    const char *scene = FRONT "backcolour 0 0.5 1\n" WALL UNLIT;
    assert_colour(test_render("", "%scolour 1 0 0\nblend alpha\nopacity 0.25", scene), 9, 9, 0.25f, 0.375f,
                  0.75f);
    assert_colour(test_render("", "%scolour 1 0.5 1\nblend add\nopacity 0.5", scene), 9, 9, 0.5f, 0.75f, 1);
    dio_image alpha = test_render("", "%simage half.png\nfilter nearest\nblend alpha", scene),
              mixed = test_render("", "%simage half.png\nfilter nearest\nblend mixed", scene);
    assert_colour(alpha, 9, 9, 0, 0.25f, 0.5f);
    assert_colour(mixed, 9, 9, 0, 0.5f, 1);
    assert_colour(mixed, 50, 9, 0.25f, 0.375f, 0.75f);
    assert_colour(
        test_render("", FRONT "fog 0 1 0 8\nbackcolour 0 0 1\n" WALL UNLIT "colour 1 0 0\nblend alpha"), 9, 9,
        0.25f, 0.25f, 0.5f);
}

static void keyed_holes_write_no_depth_and_leave_no_fringe(void **state) {
    test_write_texture("half.png", 2, 1, (dio_pixel[]){DIO_BLACK, RED});
    dio_image image =
        test_render("", FRONT WALL UNLIT
                    "image half.png\nblend key\nobject plane 0 0 -1  90 0 0  20 1 20\n" UNLIT "colour 0 1 0");
    assert_int_equal(test_count_pixels(image, RED), 32 * 64);
    assert_int_equal(test_count_pixels(image, GREEN), 32 * 64);
}

static void a_cube_in_glass_is_tinted_from_every_side(void **state) {
    const char *cube = "object box\n" UNLIT "colour 1 0 0\n",
               *glass = "object box 0 0 0  0 0 0  2 2 2\n" UNLIT "colour 0 0 1\nblend alpha\n";
    const char *eyes[] = {"0 0 5", "-5 1 0", "1 5 1", "-3 -3 -3"};
    for (int i = 0; i < 4; i++)
        assert_colour(test_render("--aa 4", "camera %s\ntarget 0 0 0\n%s%s", eyes[i], i % 2 ? cube : glass,
                                  i % 2 ? glass : cube),
                      32, 32, 0.5f, 0, 0.5f);
    assert_colour(test_render("", FRONT "object box\n" UNLIT "colour 0 0 1\nwinding ccw\nblend glenz"), 32,
                  32, 0, 0, 0.75f);
}

static void crossing_panes_are_sorted_at_each_pixel(void **state) {
    dio_image image =
        test_render("", PARALLEL "object plane 0.2 0 0  90 30 0  8 1 8\n" UNLIT "colour 1 0 0\nblend alpha\n"
                                 "object plane 0.2 0 0  90 -30 0  8 1 8\n" UNLIT "colour 0 1 0\nblend alpha");
    assert_colour(image, 33, 32, 0.5f, 0.25f, 0);
    assert_colour(image, 34, 32, 0.25f, 0.5f, 0);
}

static void a_hundred_panes_blend_in_order(void **state) {
    const char *panes = "";
    vec3s wanted = {{0, 0, 0}};
    for (int i = 0; i < 100; i++) {
        int place = i * 37 % 100;
        panes = test_format("%sobject plane 0 0 %f  90 0 0  8 1 8\n" UNLIT "colour %d 0 %d\nopacity 0.5\n",
                            panes, place * 0.02, place % 2, place < 97);
        wanted = glms_vec3_lerp(wanted, dio_vec3((float)(i % 2), 0, i < 97), 0.5f);
    }
    assert_colour(test_render("", PARALLEL "%s", panes), 9, 9, wanted.x, wanted.y, wanted.z);
}

static void transparent_pictures_keep_alpha(void **state) {
    dio_image image = test_render("--transparent", FRONT
                                  "backcolour 0 1 0\nobject plane -2 0 0  90 0 0\n" UNLIT "colour 1 0 0\n"
                                  "object plane 2 0 0  90 0 0\n" UNLIT "colour 0 0 1\nopacity 0.25");
    assert_int_equal(test_pixel(image, 16, 32), RED);
    assert_int_equal(test_pixel(image, 48, 32), 0x400000ff);
    assert_int_equal(test_pixel(image, 32, 32) >> 24, 0);
}

static void gradient_and_image_backgrounds(void **state) {
    write_ramp();
    dio_image gradient = test_render("", FRONT "background gradient 1 0 0  0 0 1\nobject box\n" UNLIT);
    assert_colour(gradient, 3, 15, 1 - 15.5f / 64, 0, 15.5f / 64);
    assert_grey(gradient, 32, 32, 0.5f);
    /* A wide picture shows the middle half of the image's height. */
    assert_colour(test_render("--size 64x32", FRONT "background image ramp.png"), 10, 0, 10.5f / 64,
                  16.5f / 64, 0);
}

static void sky_box_faces_are_upright(void **state) {
    const char *looks[] = {"1 0 0  0 1 0",   "-1 0 0  0 1 0", "0 1 0  0 0 1",
                           "0 -1 0  0 0 -1", "0 0 1  0 1 0",  "0 0 -1  0 1 0"};
    for (dio_pixel face = 0; face < 6; face++)
        test_write_texture(test_format("%u.png", face), 2, 2,
                           (dio_pixel[]){RED | face * 51, GREEN, DIO_BLACK, DIO_WHITE});
    for (int face = 0; face < 6; face++) {
        dio_image image = test_render(
            "", "camera 5 5 5  %s  90\nbackground skybox 0.png 1.png 2.png 3.png 4.png 5.png", looks[face]);
        assert_colour(image, 3, 3, 1, 0, (float)face * 0.2f);
        assert_colour(image, 60, 3, 0, 1, 0);
    }
}

/* Every face grows redder rightward and greener downward, by a level to each texel. */
static void a_sky_box_is_right_at_every_pixel(void **state) {
    enum { SIDE = 256 };
    static dio_pixel ramps[SIDE * SIDE];
    for (dio_pixel i = 0; i < SIDE * SIDE; i++)
        ramps[i] = DIO_BLACK | i % SIDE << 16 | i / SIDE << 8;
    test_write_texture("r.png", SIDE, SIDE, ramps);
    dio_image image =
        test_render("--size 256x256",
                    "camera 0 0 0  1 0 -1  0 1 0  90\nbackground skybox r.png r.png r.png r.png r.png r.png");
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            /* The corner between -Z and +X runs down the middle of the picture. */
            float right = ((float)x + 0.5f) / 128 - 1, down = ((float)y + 0.5f) / 128 - 1,
                  toward = 1 + fabsf(right);
            float across = (right < 0 ? 1 + right : right - 1) / toward, v = down * sqrtf(2) / toward;
            if (fabsf(v) < 0.99f)
                assert_colour(image, x, y, (127.5f + 128 * across) / 255, (127.5f + 128 * v) / 255, 0);
        }
}

static void no_frame_leaves_its_colours_in_the_next(void **state) {
    test_write("a.lua",
               "function diorama.update(dt, t)\n"
               "    scene:get('box').x, scene.background = t - 1, t < 2 and { 1, 0, 0 } or { 0, 0, 1 }\n"
               "end");
    test_write("a.scn", PARALLEL "object box\nname box\nshade 0\ncolour 0 1 0\nscript a.lua\nend\n");
    test_run_ok("diorama render a.scn -o %%d.png --size 64x64 --fps 1 --frames 3 --threads 1");
    for (int frame = 0; frame < 3; frame++) {
        dio_image image = test_read_picture(test_format("%d.png", frame));
        assert_int_equal(test_count_pixels(image, GREEN), 8 * 8);
        assert_int_equal(test_count_pixels(image, frame < 2 ? RED : DIO_BLACK | 255), 64 * 64 - 8 * 8);
    }
}

static void a_picture_too_large_for_the_cache_is_whole(void **state) {
    enum { WIDTH = 2320, HEIGHT = 2048 };
    dio_image image = test_render(test_format("--size %dx%d", WIDTH, HEIGHT),
                                  PARALLEL "backcolour 1 0 0\nobject box\nshade 0\ncolour 0 1 0");
    assert_int_equal(test_count_pixels(image, GREEN), 256 * 256);
    assert_int_equal(test_count_pixels(image, RED), WIDTH * HEIGHT - 256 * 256);
}

static void stars_are_seeded_and_spread_evenly(void **state) {
    dio_image one = test_render("--size 256x256", FRONT "stars 3000 1"),
              moved = test_render("--size 256x256", "camera 9 9 9  0 0 -1  0 1 0  90\nstars 3000 1");
    dio_image other = test_render("--size 256x256", FRONT "stars 3000 2");
    assert_in_range(256 * 256 - test_count_pixels(one, DIO_BLACK), 3000 / 6 - 70, 3000 / 6 + 70);
    assert_memory_equal(one.pixels, moved.pixels, sizeof(dio_pixel) * 256 * 256);
    assert_memory_not_equal(one.pixels, other.pixels, sizeof(dio_pixel) * 256 * 256);
}

/* No formula here: it is for test_render's own comparison, on many small triangles with everything on. */
static void a_busy_scene_is_the_same_everywhere(void **state) {
    const char *surfaces[] = {"",
                              "image ramp.png",
                              "image ramp.png\nfilter trilinear\ntile 0.3",
                              "phong 1\nspecular 1 1 1 20",
                              "envmap chrome 0.5",
                              "blend glenz",
                              "wireframe over",
                              "image ramp.png\nblend key",
                              "gouraud 0\nperspective never\nimage ramp.png"};
    const char *shapes[] = {"sphere", "box", "cone", "cylinder"}, *objects = "";
    uint64_t seed = 4;
    write_ramp();
    for (size_t i = 0; i < 150; i++) {
        double x = test_random(&seed, -6, 6), y = test_random(&seed, -2, 3), z = test_random(&seed, -14, 4);
        objects = test_format("%sobject %s %f %f %f  %f %f 0  1 %f 1\n%s\n", objects, shapes[i % 4], x, y, z,
                              x * 50, z * 50, y + 2.5, surfaces[i % DIO_COUNT(surfaces)]);
    }
    for (int samples = 1; samples <= 4; samples *= 4) {
        dio_image image =
            test_render(test_format("--size 333x201 --aa %d", samples),
                        FRONT "fog 0.5 0.5 0.6 40\nlight distant 1 -2 -1  0.6 0.6 0.6\nshadow 1\n"
                              "light omni 0 1 2  1 0.5 0.2\nrange 6\nobject plane 0 -2 0  0 0 0  99 1 99\n%s",
                        objects);
        assert_true(test_count_pixels(image, DIO_BLACK) < 333 * 201 / 2);
    }
}

/* Enough layers to fill the narrowest vectors' queue, which is then shaded early, before thin bars take
 * some of its samples. */
static void early_shading_changes_nothing(void **state) {
    const char *objects = "";
    for (int i = 0; i < 12; i++)
        objects = test_format("%sobject plane 0 0 %f  90 0 0  99 1 99\nparent wall\n", objects, i * 1e-6);
    dio_image image = test_render("--aa 4",
                                  FRONT "light omni 0 0 0.2  1 1 1\nrange 2\ngroup\nname wall\n%s"
                                        "object box 0 0 -30  0 0 30  0.3 9 61\n",
                                  objects);
    assert_grey(image, 3, 3, 0.1f);
}

DIO_SUITE(render_filling, cmocka_unit_test(perspective_is_corrected_as_asked),
          cmocka_unit_test(bilinear_matches_its_formula), cmocka_unit_test(a_vast_floor_keeps_its_texels),
          cmocka_unit_test(nearest_keeps_texels_square_and_upright),
          cmocka_unit_test(mip_level_is_the_nearest_or_a_mix),
          cmocka_unit_test(lightmaps_multiply_and_lights_add_to_them),
          cmocka_unit_test(a_mirror_ball_shows_its_map), cmocka_unit_test(each_blend_follows_its_formula),
          cmocka_unit_test(keyed_holes_write_no_depth_and_leave_no_fringe),
          cmocka_unit_test(a_cube_in_glass_is_tinted_from_every_side),
          cmocka_unit_test(crossing_panes_are_sorted_at_each_pixel),
          cmocka_unit_test(a_hundred_panes_blend_in_order), cmocka_unit_test(transparent_pictures_keep_alpha),
          cmocka_unit_test(gradient_and_image_backgrounds), cmocka_unit_test(sky_box_faces_are_upright),
          cmocka_unit_test(a_picture_too_large_for_the_cache_is_whole),
          cmocka_unit_test(a_sky_box_is_right_at_every_pixel),
          cmocka_unit_test(no_frame_leaves_its_colours_in_the_next),
          cmocka_unit_test(stars_are_seeded_and_spread_evenly),
          cmocka_unit_test(early_shading_changes_nothing),
          cmocka_unit_test(a_busy_scene_is_the_same_everywhere))
