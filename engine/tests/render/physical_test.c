/* Physical surfaces and lights, each against its formula. */
#include "tests/render/linear.h"

#define BALL "object sphere 0 0 0  0 0 0  7 7 7\n"
#define HEAD_ON "light distant 0 0 -1  1 1 1\n"
#define SLANTING "light distant -3 0 -4  1 1 1\n"
#define WHITE_SKY "lighting physical\nbounce 0\nlight ambient 1 1 1\nbackcolour 1 1 1\n"

static void lights_keep_their_units(void **state) {
    dio_float_image sun =
        test_render_light("", PHYSICAL FRONT "light distant -3 0 -4  1 5 20\n" WALL LAMBERT "colour 1 0.5 1");
    assert_light(sun, 9, 40, 0.8f, 4 * test_decoded(0.5f), 16, 0.003f);
    dio_float_image lamp =
        test_render_light("", PHYSICAL FRONT "light omni 1 0 2  3 3 3\nrange 5\n" WALL LAMBERT);
    for (int x = 2; x < 64; x += 7) {
        float distance = glms_vec3_distance(dio_vec3(1, 0, 2), wall_point(x, 25));
        assert_level(lamp, x, 25, 3 * 2 / powf(distance, 3) * powf(fmaxf(1 - distance * distance / 25, 0), 2),
                     0.005f);
    }
}

/* Pi x D x V x F x the light's cosine, from appendix B of glTF's specification, on a wall that faces +Z. */
static float highlight(vec3s light, vec3s eye, float roughness, float face_on) {
    vec3s half = glms_vec3_normalize(glms_vec3_add(light, eye));
    float a2 = powf(roughness, 4), distribution = a2 / powf(half.z * half.z * (a2 - 1) + 1, 2);
    float visibility = 0.5f / (light.z * sqrtf(a2 + (1 - a2) * eye.z * eye.z) +
                               eye.z * sqrtf(a2 + (1 - a2) * light.z * light.z));
    return distribution * visibility * (face_on + (1 - face_on) * powf(1 - glms_vec3_dot(half, eye), 5)) *
           light.z;
}

static void highlights_follow_the_microfacet_model(void **state) {
    const struct {
        const char *lines;
        float roughness, face_on;
    } cases[] = {{"colour 0 0 0\nrough 0.5", 0.5f, 0.04f},
                 {"colour 0 0 0\nrough 0.3\nglass 0 2", 0.3f, 1 / 9.0f},
                 {"colour 1 1 1\nmetal 1\nrough 0.25", 0.25f, 1},
                 {"colour 0 0 0\nspecular 0 0 0\ncoat 1 0.4", 0.4f, 0.04f}};
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        dio_float_image image = test_render_light("", PHYSICAL FRONT SLANTING WALL "%s", cases[i].lines);
        for (int x = 20; x < 64; x += 6) {
            vec3s eye = glms_vec3_normalize(glms_vec3_sub(dio_vec3(0, 0, 4), wall_point(x, 30)));
            assert_level(image, x, 30,
                         highlight(dio_vec3(0.6f, 0, 0.8f), eye, cases[i].roughness, cases[i].face_on),
                         0.02f);
        }
    }
}

static void white_things_vanish_under_an_even_sky(void **state) {
    const char *surfaces[] = {"metal 1\nrough 0", "metal 1\nrough 0.4", "metal 1\nrough 1",
                              "rough 0.2",        "metal 0.5\ncoat 1",  "sheen 1 1 1",
                              "glass 1",          "glass 1\nrough 0.5", "metal 1\nanisotropy 0.8"};
    for (size_t i = 0; i < DIO_COUNT(surfaces); i++) {
        dio_float_image image =
            test_render_light("--aa 4", WHITE_SKY PARALLEL BALL "colour 1 1 1\n%s", surfaces[i]);
        for (int x = 0; x < 64; x++)
            assert_level(image, x, 30, 1, 0.01f);
    }
}

static void a_rough_metal_returns_all_of_a_direct_light(void **state) {
    dio_float_image rough =
        test_render_light("", PHYSICAL PARALLEL HEAD_ON WALL "colour 1 1 1\nmetal 1\nrough 1");
    /* At a roughness of 1, single scattering returns 1 - ln 2 face on, of which a quarter comes straight
     * back. */
    assert_level(rough, 32, 32, 0.25f / (1 - logf(2)), 0.02f);
}

static void maps_tilt_darken_and_glow(void **state) {
    test_write_texture("right.png", 1, 1, (dio_pixel[]){0xffcc80e6});
    test_write_texture("up.png", 1, 1, (dio_pixel[]){0xff80cce6});
    test_write_texture("grey.png", 1, 1, (dio_pixel[]){0xff808080});
    assert_level(test_render_light("", PHYSICAL FRONT SLANTING WALL LAMBERT "normalmap right.png"), 20, 20, 1,
                 0.01f);
    assert_level(test_render_light("", PHYSICAL FRONT "light distant 0 -3 -4  1 1 1\n" WALL LAMBERT
                                                      "normalmap up.png"),
                 20, 20, 1, 0.01f);
    assert_level(test_render_light("", WHITE_SKY FRONT WALL LAMBERT "occlusionmap grey.png"), 20, 20,
                 128 / 255.0f, 0.01f);
    assert_level(test_render_light("", PHYSICAL FRONT WALL "glow grey.png\nemissive 9 9 9"), 20, 20,
                 9 * test_decoded(128 / 255.0f), 0.01f);
    dio_float_image mapped =
        test_render_light("", PHYSICAL PARALLEL HEAD_ON WALL "colour 0 0 0\nroughmap grey.png");
    assert_level(mapped, 20, 20, highlight(dio_vec3(0, 0, 1), dio_vec3(0, 0, 1), 128 / 255.0f, 0.04f), 0.02f);
}

static void wide_texels_mix_in_linear_light(void **state) {
    test_write_texture("ramp.png", 2, 1, (dio_pixel[]){0xff000000, 0xffffffff});
    dio_float_image image = test_render_light("", PHYSICAL PARALLEL HEAD_ON
                                              "object plane 0 0 0  90 0 0  8 1 8\n" LAMBERT "image ramp.png");
    for (int x = 20; x < 48; x += 3) /* the texels' centres are at pixels 16 and 48 */
        assert_level(image, x, 30, ((float)x + 0.5f - 16) / 32, 0.02f);
}

static void a_bump_map_slopes_by_its_height(void **state) {
    dio_pixel ramp[16];
    for (dio_pixel i = 0; i < 16; i++)
        ramp[i] = DIO_BLACK | (255 - 16 * i) * 0x010101;
    test_write_texture("ramp.png", 16, 1, ramp);
    /* It falls by 6 over the wall's 8, and so faces the light. */
    assert_level(test_render_light("", PHYSICAL FRONT SLANTING WALL LAMBERT "bump ramp.png 6"), 30, 20, 1,
                 0.01f);
}

#define LIT_WALL WALL "colour 0 0 0\nspecular 0 0 0\nemissive 2 2 2\n"

static void a_pane_tints_once_and_blends_in_linear_light(void **state) {
    const char *panes[] = {"object plane 0 0 1  90 0 0  4 1 4", "object box 0 0 1  0 0 0  4 4 0.02",
                           "object box 0 0 1  0 0 0  -4 4 0.02"};
    for (size_t i = 0; i < DIO_COUNT(panes); i++)
        assert_light(
            test_render_light("--aa 4", PHYSICAL PARALLEL LIT_WALL "%s\ncolour 1 0.5 0\nglass 1", panes[i]),
            30, 30, 2 * 0.96f, 2 * 0.96f * test_decoded(0.5f), 0, 0.01f);
    dio_float_image layered =
        test_render_light("--aa 4", PHYSICAL PARALLEL LIT_WALL
                          "object plane 0 0 2  90 0 0  4 1 4\nshade 0\ncolour 1 0 0\nopacity 0.5\n"
                          "object plane 0 0 1  90 0 0  4 1 4\nshade 0\ncolour 0 1 0\nopacity 0.25");
    assert_light(layered, 30, 30, 0.5f + 0.75f, 0.125f + 0.75f, 0.75f, 0.005f);
}

#define HALF_LIT "object plane 2 0 -3  90 0 0  4 1 8\ncolour 0 0 0\nspecular 0 0 0\nemissive 1 1 1\n"

static void thick_glass_refracts_and_absorbs(void **state) {
    dio_float_image image = test_render_light(
        "", PHYSICAL PARALLEL HALF_LIT
        "object plane 0 0 0  90 45 0  8 1 8\ncolour 1 1 1\nspecular 0 0 0\nglass 1\nthickness 0.8\n"
        "attenuation 1 0.5 1 5");
    /* Snell's law turns a ray by 16.9 degrees, and the mean scale makes the glass 4.53 thick: 10.5 pixels. */
    float thickness = 0.8f * 17 / 3, green = powf(test_decoded(0.5f), thickness / 5);
    assert_level(image, 41, 32, 0, 0);
    assert_light(image, 44, 32, 1, green, 1, 0.01f);
}

/* The last is inside the first, as a drink is in a tumbler. */
static void solid_glass_shows_other_solid_glass(void **state) {
    const char *rest = "specular 0 0 0\nglass 1";
    dio_float_image image =
        test_render_light("",
                          PHYSICAL PARALLEL LIT_WALL "object box 0 0 1.5  0 0 0  2 2 1\ncolour 1 0.5 1\n%s\n"
                                                     "object box 0 0 3  0 0 0  3 3 1\ncolour 0.5 1 1\n%s\n"
                                                     "object box 0 0 3  0 0 0  1 1 0.5\ncolour 1 1 0.5\n%s",
                          rest, rest, rest);
    float half = 2 * test_decoded(0.5f);
    assert_light(image, 42, 32, half, 2, 2, 0.01f);
    assert_light(image, 38, 32, half, half, 2, 0.01f);
    assert_light(image, 32, 32, half, half, half, 0.01f);
}

static void rough_glass_blurs_and_a_ball_inverts(void **state) {
    dio_float_image frosted =
        test_render_light("", PHYSICAL PARALLEL HALF_LIT WALL LAMBERT "glass 1\nrough 0.6");
    assert_in_range(100 * test_light(frosted, 28, 32).x, 10, 45);
    assert_in_range(100 * test_light(frosted, 35, 32).x, 55, 90);
    dio_float_image ball = test_render_light("", PHYSICAL PARALLEL HALF_LIT
                                             "object sphere 0 0 0  0 0 0  3 3 3\n" LAMBERT "glass 1");
    assert_level(ball, 28, 32, 1, 0.01f);
    assert_level(ball, 35, 32, 0, 0);
}

static void fog_goes_by_distance(void **state) {
    dio_float_image image = test_render_light("", PHYSICAL FRONT "fog 0.5 0.5 0.5 10 linear\n" LIT_WALL);
    float share = glms_vec3_distance(dio_vec3(0, 0, 4), wall_point(3, 5)) / 10;
    assert_level(image, 3, 5, 2 * (1 - share) + test_decoded(0.5f) * share, 0.005f);
}

static float total_of(dio_float_image image) {
    float total = 0;
    for (int i = 0; i < image.width * image.height; i++)
        total += image.values[(size_t)3 * i];
    return total;
}

static void a_small_highlight_holds_steady(void **state) {
    float least = INFINITY, most = 0;
    for (int step = 0; step < 4; step++) {
        float total = total_of(test_render_light(
            "--aa 4",
            PHYSICAL PARALLEL SLANTING "object sphere %g %g 0  0 0 0  2 2 2\ncolour 1 1 1\nmetal 1\nrough 0",
            step / 32.0, step / 40.0));
        least = fminf(least, total);
        most = fmaxf(most, total);
    }
    /* A mirror ball of radius 8 pixels sends a quarter of its area toward any eye. */
    assert_true(least > 0.6f * GLM_PIf * 16 && most < 1.4f * GLM_PIf * 16);
}

static void boards_keep_their_lines_into_the_distance(void **state) {
    dio_pixel boards[64 * 64];
    for (int i = 0; i < 64 * 64; i++)
        boards[i] = i % 64 < 32 ? DIO_WHITE : DIO_BLACK;
    test_write_texture("boards.png", 64, 64, boards);
    const char *scene = PHYSICAL "camera 0 0.5 0  0 0 -1  0 1 0  30\nobject plane 0 0 0  0 0 0  100 1 "
                                 "100\nshade 0\nimage boards.png\ntile 1\n";
    dio_float_image sharp = test_render_light("", "%s", scene),
                    blurred = test_render_light("", "%sfilter trilinear", scene);
    assert_true(fabsf(test_light(sharp, 28, 39).x - test_light(sharp, 35, 39).x) > 0.9f);
    assert_true(fabsf(test_light(blurred, 28, 39).x - test_light(blurred, 35, 39).x) < 0.3f);
}

static void holes_lines_and_wires_still_show(void **state) {
    test_write_texture("half.png", 2, 1, (dio_pixel[]){DIO_WHITE, 0x00ffffff});
    dio_float_image cut =
        test_render_light("--aa 4", PHYSICAL PARALLEL HEAD_ON WALL LAMBERT "image half.png\nblend cutout");
    assert_level(cut, 16, 20, 1, 0.005f);
    assert_level(cut, 48, 20, 0, 0);
    dio_image wired = test_render("", PHYSICAL PARALLEL
                                  "object box 0 0 0  0 0 0  4.1 4.1 1\nwireframe over\nwirecolour 1 0.6 0");
    assert_in_range(test_count_pixels(wired, 0xffff9900), 120, 140);
}

static void many_lamps_add_up_where_they_reach(void **state) {
    const char *lamps = "";
    for (int i = 0; i < 100; i++)
        lamps = test_format("%slight omni %g %g 0.5  1 1 1\nrange 1\nshadow 0\n", lamps, i % 10 - 4.5,
                            (i - i % 10) / 10.0 - 4.5);
    dio_float_image image = test_render_light("--aa 4", PHYSICAL FRONT "%s" WALL LAMBERT, lamps);
    for (int x = 1; x < 63; x += 5) {
        float sum = 0;
        for (int i = 0; i < 100; i++) {
            float squared = glms_vec3_distance2(
                dio_vec3((float)(i % 10) - 4.5f, (float)(i - i % 10) / 10 - 4.5f, 0.5f), wall_point(x, 21));
            sum += 0.5f / powf(squared, 1.5f) * powf(fmaxf(1 - squared, 0), 2);
        }
        assert_level(image, x, 21, sum, 0.01f);
    }
}

static void a_film_colours_a_grey_metal(void **state) {
    /* A film three quarters of green's wave thick cancels green, and leaves purple. */
    vec3s seen =
        test_light(test_render_light("", WHITE_SKY PARALLEL WALL
                                     "colour 0.3 0.3 0.3\nmetal 1\nrough 0\niridescence 1 1.3\nfilm 315 315"),
                   32, 32);
    assert_true(seen.y < 0.5f * seen.x && seen.y < 0.5f * seen.z);
}

static void a_film_on_part_metal_is_a_mix_of_the_two(void **state) {
    const char *scene =
        WHITE_SKY "backcolour 0 0 0\n" PARALLEL WALL
                  "colour 0.9 0.9 0.9\nglass 1\nrough 0\niridescence 1 1.67\nfilm 400 400\nmetal";
    vec3s plain = test_light(test_render_light("", "%s 0", scene), 32, 32),
          metal = test_light(test_render_light("", "%s 1", scene), 32, 32);
    assert_true(plain.y > plain.x && plain.y > plain.z); /* the path is two and a half waves of green */
    vec3s mixed = glms_vec3_lerp(plain, metal, 0.2f);
    assert_light(test_render_light("", "%s 0.2", scene), 32, 32, mixed.x, mixed.y, mixed.z, 0.01f);
}

DIO_SUITE(physical, cmocka_unit_test(a_film_on_part_metal_is_a_mix_of_the_two),
          cmocka_unit_test(lights_keep_their_units), cmocka_unit_test(highlights_follow_the_microfacet_model),
          cmocka_unit_test(white_things_vanish_under_an_even_sky),
          cmocka_unit_test(a_rough_metal_returns_all_of_a_direct_light),
          cmocka_unit_test(maps_tilt_darken_and_glow), cmocka_unit_test(wide_texels_mix_in_linear_light),
          cmocka_unit_test(a_bump_map_slopes_by_its_height),
          cmocka_unit_test(a_pane_tints_once_and_blends_in_linear_light),
          cmocka_unit_test(thick_glass_refracts_and_absorbs),
          cmocka_unit_test(solid_glass_shows_other_solid_glass),
          cmocka_unit_test(rough_glass_blurs_and_a_ball_inverts), cmocka_unit_test(fog_goes_by_distance),
          cmocka_unit_test(a_small_highlight_holds_steady),
          cmocka_unit_test(boards_keep_their_lines_into_the_distance),
          cmocka_unit_test(holes_lines_and_wires_still_show),
          cmocka_unit_test(many_lamps_add_up_where_they_reach), cmocka_unit_test(a_film_colours_a_grey_metal))
