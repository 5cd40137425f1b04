/* What casts, what receives, and what shadows do in corners, through glass and from lights with a size. */
#include "tests/render/picture.h"

#define WHITE "colour 1 1 1\n"
#define SUN "light distant 2 0 -1  1 1 1\nshadow 1\n"
#define LAMP "light omni -4 0 2  1 1 1\nshadow 1\n"
#define BLIND "object plane -2 0 1  90 0 0\n" /* its shadow from either falls round pixel 32, 32 */
#define SUNLIT (0.2f + 0.4472f)
#define PHYSICAL "lighting physical\nbounce 0\ntonemap none\nlight ambient 0 0 0\n"
#define MATTE WHITE "specular 0 0 0\n"

static float linear_at(dio_image image, int x, int y, int channel) {
    float value = dio_pixel_colour(test_pixel(image, x, y)).raw[channel];
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static void cast_and_receive_are_the_halves_of_shadow(void **state) {
    assert_grey(test_render("", PARALLEL SUN WALL WHITE BLIND "cast 0"), 32, 32, SUNLIT);
    assert_grey(test_render("", PARALLEL SUN WALL WHITE BLIND "receive 0"), 32, 32, 0.2f);
    assert_grey(test_render("", PARALLEL SUN WALL WHITE "receive 0\n" BLIND), 32, 32, SUNLIT);
    assert_grey(test_render("", PARALLEL SUN WALL WHITE "cast 0\n" BLIND), 32, 32, 0.2f);
}

static void only_an_emissive_shell_lets_its_lamp_out(void **state) {
    const char *scene = PARALLEL LAMP WALL WHITE "object box -4 0 2  0 0 0  0.4 0.4 0.4\n";
    float lit = 0.2f + glms_vec3_normalize(glms_vec3_sub(dio_vec3(-4, 0, 2), wall_point(32, 32))).z;
    assert_grey(test_render("", "%s", scene), 32, 32, 0.2f);
    assert_grey(test_render("", "%semissive 1 1 1", scene), 32, 32, lit);
    assert_grey(test_render("", "%semissive 1 1 1\ncast 1", scene), 32, 32, 0.2f);
    assert_grey(test_render("", "%semissive 1 1 1\n" BLIND "emissive 1 1 1", scene), 32, 32, 0.2f);
}

static void blended_cut_outs_cast_their_shapes(void **state) {
    test_write_texture("half.png", 2, 1, (dio_pixel[]){0x00ffffff, DIO_WHITE});
    dio_image image =
        test_render("", PARALLEL SUN WALL WHITE BLIND "image half.png\nfilter nearest\nblend alpha");
    assert_grey(image, 29, 32, SUNLIT);
    assert_grey(image, 34, 32, 0.2f);
}

static void a_sealed_room_stays_dark(void **state) {
    const char *lights[] = {"distant 1 -1.2 0.6", "distant 1 -1 0",    "distant 0 -1 0",
                            "distant 1 -0.2 0.1", "distant 0.03 -1 1", "omni -7 6 -5"};
    for (size_t i = 0; i < DIO_COUNT(lights); i++) {
        dio_image image = test_render("--size 200x150 --aa 4",
                                      "camera 2 1.5 2.5 75\ntarget -3 1.2 -3\nlight %s 1 1 1\nshadow 1\n"
                                      "object plane 0 0 0  0 0 0  200 1 200\n" WHITE
                                      "object box 0 1 0  0 0 0  6 4 6\n" WHITE,
                                      lights[i]);
        int leaks = 200 * 150 - test_count_pixels(image, 0xff333333);
        if (leaks)
            fail_msg("light %s reaches %d pixels", lights[i], leaks);
    }
}

static void lit_corners_are_as_clean_as_without_shadows(void **state) {
    const char *room = "camera 5.6 1.5 -0.6 60\ntarget 0.5 1.6 -3.8\n"
                       "object box 0 1.4 -3.5  0 0 0  0.12 2.8 7\nobject box 3 1.4 -7  0 0 0  6 2.8 0.12\n"
                       "object box 3 2.7 -3.5  0 0 0  6 0.2 7\nlight omni 3 1.3 -3  0.7 0.7 0.7\nrange 30\n";
    dio_image plain = test_render("--size 320x180 --aa 4", "%s", room),
              shadowed = test_render("--size 320x180 --aa 4", "%sshadow 1", room);
    for (int y = 0; y < 180; y++)
        for (int x = 0; x < 320; x++)
            assert_grey(shadowed, x, y, dio_pixel_colour(test_pixel(plain, x, y)).x);
}

/* The share of a disc that shows past a straight edge, `x` radii from its centre. */
static float disc_past_edge(float x) {
    x = glm_clamp(x, -1, 1);
    return 0.5f + (x * sqrtf(1 - x * x) + asinf(x)) / GLM_PIf;
}

/* The camera is under a roof whose edge is over x = 0, and sees 16 pixels to a unit. */
static void a_penumbra_widens_with_size_and_distance(void **state) {
    for (int height = 2; height <= 4; height += 2) {
        const char *scene = test_format(PHYSICAL "camera 0 0 1  0 0 -1  0 1 0  90\northo 4\n" WALL MATTE
                                                 "object plane -4 0 %d  90 0 0  8 1 8\n",
                                        height);
        dio_image sun = test_render("", "%slight distant 0 0 -1  1 1 1\nsize 10", scene),
                  lamp = test_render("", "%slight omni 0 0 8  64 64 64\nsize 0.6", scene);
        for (int x = 20; x < 44; x++) {
            float at = wall_point(x, 32).x / 2, h = (float)height;
            assert_float_equal(linear_at(sun, x, 32, 0), disc_past_edge(at / (h * tanf(glm_rad(5)))), 0.1);
            assert_float_equal(linear_at(lamp, x, 32, 0), disc_past_edge(at / (0.6f * h / (8 - h))), 0.1);
        }
    }
}

/* A column of twelve smoothed sides, two units across, is lit as a round one is, right up to its dark side.
 */
static void facets_do_not_shadow_their_own_curve(void **state) {
    for (int turn = 0; turn < 30; turn += 5) {
        dio_image image =
            test_render("",
                        PHYSICAL "camera 0 0 4\ntarget 0 0 0\northo 2\nlight distant -1 0 0  1 1 1\n"
                                 "object lathe 0 0 0  0 %d 0\noutline 1 -2  1 2\nsides 12\n" MATTE,
                        turn);
        for (int x = 34; x < 48; x++)
            assert_float_equal(linear_at(image, x, 32, 0), ((float)x + 0.5f) / 32 - 1, 0.03);
    }
}

/* The ground is a thousand kilometres across. Only the box's shadow, on its far side, is dark. */
static void a_vast_ground_keeps_its_shadows_and_gains_none(void **state) {
    const char *scene = PHYSICAL "light distant -1 -1 0  1 1 1\nobject box 0 0.5 0\n"
                                 "object plane 0 0 0  0 0 0  1e6 1 1e6\n" MATTE;
    dio_image near = test_render("", "camera 0 3 0  0 -1 0  0 0 -1  90\n%s", scene),
              far = test_render("", "camera 3000 2500 4000  -1 -2 -1  0 1 0  90\n%s", scene);
    assert_float_equal(linear_at(near, 21, 32, 0), 0, 0.01);
    assert_float_equal(linear_at(near, 43, 32, 0), 0.7071f, 0.01);
    for (int i = 0; i < 64 * 64; i++)
        assert_float_equal(linear_at(far, i % 64, i / 64, 0), 0.7071f, 0.01);
}

/* The eye is in the middle of one mesh, 400 units across. A blind behind it shades the left half of a wall.
 */
static void shadows_are_sharp_deep_inside_one_mesh(void **state) {
    test_write("a.mtl", "newmtl near\nKd 1 1 1\nnewmtl left\nKd 1 0 0\nnewmtl right\nKd 0 1 0\n");
    test_write("a.obj", "mtllib a.mtl\nusemtl near\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n"
                        "v 0 -1 0.2\nv 0 1 0.2\nv -1 0 0.2\nf 4 5 6\n"
                        "usemtl left\nv -200 -200 -200\nv -200 -200 -199\nv -199 -200 -200\nf 7 8 9\n"
                        "usemtl right\nv 200 200 200\nv 200 200 199\nv 199 200 200\nf 10 11 12\n");
    dio_image image =
        test_render("", PHYSICAL "camera 0 0 0.1  0 0 -1  0 1 0  90\nlight distant 0 0 -1  1 1 1\n"
                                 "object a.obj\n" MATTE);
    assert_float_equal(linear_at(image, 28, 32, 0), 0, 0.01);
    assert_float_equal(linear_at(image, 35, 32, 0), 1, 0.01);
}

static void glass_tints_the_sun(void **state) {
    const char *scene =
        PHYSICAL PARALLEL SUN WALL MATTE BLIND "glass 1\ncolour 1 0.7354 0\n"; /* half the green */
    dio_image one = test_render("", "%s", scene),
              two = test_render("", "%sobject plane -3 0 1.5  90 0 0\nglass 1\ncolour 1 0.7354 1", scene);
    for (int channel = 0; channel < 3; channel++) {
        float share = 1 - (float)channel / 2;
        assert_float_equal(linear_at(one, 32, 32, channel), 0.4472f * share, 0.01);
        assert_float_equal(linear_at(two, 32, 32, channel), 0.4472f * share * share, 0.01);
        assert_float_equal(linear_at(one, 44, 32, channel), 0.4472f, 0.01);
    }
}

/* Each place has more maps than the store keeps idle. */
static void dropped_maps_come_back_the_same(void **state) {
    const char *lamps = "";
    for (int i = 0; i < 48; i++)
        lamps = test_format("%slight omni %d %f 2  0.04 0.04 0.04\nrange 7\nshadow 1\n", lamps,
                            i % 2 * 100 - 4, i * 0.01);
    test_write("hop.lua", "function diorama.update(dt, t) scene.camera.position = {t % 2 * 100, 0, 4} end");
    test_write("a.scn", test_format(FRONT "%s" WALL WHITE BLIND "script hop.lua\nend\n", lamps));
    test_run_ok("diorama render a.scn -o %%d.png --size 64x64 --fps 1 --frames 3 && cmp 0.png 2.png");
    assert_grey(test_read_picture("2.png"), 32, 32, 0.2f);
}

DIO_SUITE(render_shadows, cmocka_unit_test(cast_and_receive_are_the_halves_of_shadow),
          cmocka_unit_test(a_vast_ground_keeps_its_shadows_and_gains_none),
          cmocka_unit_test(shadows_are_sharp_deep_inside_one_mesh),
          cmocka_unit_test(only_an_emissive_shell_lets_its_lamp_out),
          cmocka_unit_test(blended_cut_outs_cast_their_shapes), cmocka_unit_test(a_sealed_room_stays_dark),
          cmocka_unit_test(lit_corners_are_as_clean_as_without_shadows),
          cmocka_unit_test(a_penumbra_widens_with_size_and_distance),
          cmocka_unit_test(facets_do_not_shadow_their_own_curve), cmocka_unit_test(glass_tints_the_sun),
          cmocka_unit_test(dropped_maps_come_back_the_same))
