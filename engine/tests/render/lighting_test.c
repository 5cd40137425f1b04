/* Light and shadow, each against its formula. */
#include "tests/render/picture.h"

#define DARK "light ambient 0 0 0\n"
#define WHITE "colour 1 1 1\n"

static float cosine_to(vec3s light, int x, int y) {
    return glms_vec3_normalize(glms_vec3_sub(light, wall_point(x, y))).z;
}

static float fade(vec3s light, float range, int x, int y) {
    return powf(fmaxf(1 - glms_vec3_distance2(light, wall_point(x, y)) / (range * range), 0), 2);
}

static void distant_light_lights_the_side_that_is_seen(void **state) {
    for (int degrees = -90; degrees <= 90; degrees += 180) {
        dio_image image = test_render(
            "", FRONT "light distant 3 0 -4  1 0.5 2\nobject plane 0 0 0  %d 0 0  8 1 8\ncolour 0.5 1 0.8",
            degrees);
        assert_colour(image, 20, 20, 0.5f * (0.2f + 0.8f), 0.2f + 0.4f, 1);
    }
}

static void uneven_scale_and_mirrors_keep_normals_true(void **state) {
    test_write("slope.3do",
               "vert -1 1 -1\nvert -1 1 1\nvert 1 -1 1\nvert 1 -1 -1\npoly 4 1 2 3 4\nshade 1\n" WHITE
               "end\n");
    const char *placements[] = {"2 1 1", "-2 1 1", "2 1 1\ngouraud 1", "2 1 -1\nphong 1",
                                "1 1 1\nparent mirror"};
    for (size_t i = 0; i < DIO_COUNT(placements); i++)
        assert_grey(test_render("",
                                DARK
                                "camera 0 9 0  0 -1 0  0 0 -1  30\nlight distant 0 -1 0  1 1 1\ngroup 0 0 "
                                "0  0 0 0  -2 1 1\nname mirror\n"
                                "object slope.3do 0 0 0  0 0 0  %s",
                                placements[i]),
                    32, 32, 0.894f);
}

static void corners_or_pixels_are_lit_as_asked(void **state) {
    const char *scene = FRONT DARK "light omni 0 0 2  1 1 1\n" WALL WHITE;
    assert_grey(test_render("", "%sgouraud 1", scene), 32, 32, 2 / sqrtf(4 * 4 + 4 * 4 + 2 * 2));
    dio_image phong = test_render("", "%sphong 1", scene), unasked = test_render("", "%sfit 1", scene);
    for (int x = 0; x < 64; x += 9) {
        assert_grey(phong, x, 25, cosine_to(dio_vec3(0, 0, 2), x, 25));
        assert_grey(unasked, x, 25, cosine_to(dio_vec3(0, 0, 2), x, 25));
    }
}

static void a_lamp_lights_any_large_polygon(void **state) {
    test_write("wall.obj", "v -4 -4 0\nv 4 -4 0\nv 4 4 0\nv -4 4 0\nvn 0 0 1\nf 1//1 2//1 3//1 4//1\n");
    test_write("wall.3do", "vert -1 -1 0\nvert 1 -1 0\nvert 1 1 0\nvert -1 1 0\npoly 4 1 2 3 4\nend\n");
    const char *walls[] = {"wall.obj", "wall.3do 0 0 0  0 0 0  4 4 1\nshade 1"};
    for (size_t i = 0; i < DIO_COUNT(walls); i++) {
        dio_image image = test_render("", FRONT DARK "light omni 0 0 2  1 1 1\nobject %s\n" WHITE, walls[i]);
        for (int x = 0; x < 64; x += 9)
            assert_grey(image, x, 25, cosine_to(dio_vec3(0, 0, 2), x, 25));
    }
}

static void gouraud_rounds_a_sphere(void **state) {
    dio_image image = test_render("", PARALLEL DARK
                                  "light distant -1 0 0  1 1 1\nobject sphere 0 0 0  0 0 0  8 8 8\n" WHITE);
    for (int x = 36; x < 60; x += 5)
        assert_float_equal(dio_pixel_colour(test_pixel(image, x, 30)).x, wall_point(x, 30).x / 4, 0.01);
}

static void highlights_follow_blinn(void **state) {
    vec3s light = {{1, 1, 3}}, eye = {{0, 0, 4}};
    for (int power = 3; power < 1000; power *= 9) {
        dio_image image =
            test_render("",
                        FRONT DARK "light omni 1 1 3  1 1 1\n" WALL
                                   "colour 0 0 0\nphong 1\nspecular 1 0.5 0 %d\nemissive 0 0 0.4",
                        power);
        for (int x = 20; x < 50; x++) {
            vec3s at = wall_point(x, 27);
            vec3s halfway = glms_vec3_add(glms_vec3_normalize(glms_vec3_sub(light, at)),
                                          glms_vec3_normalize(glms_vec3_sub(eye, at)));
            float shine = powf(glms_vec3_normalize(halfway).z, (float)power);
            assert_colour(image, x, 27, shine, shine / 2, 0.4f);
        }
    }
    assert_grey(test_render("", PARALLEL DARK "light distant 0 -3 -4  1 1 1\n" WALL
                                              "colour 0 0 0\nspecular 1 1 1 10"),
                9, 9, powf(0.9f, 5));
}

static void ranges_cones_and_diffuse_lights(void **state) {
    vec3s light = {{1, 0, 2}}, behind = {{1, 0, -1}};
    dio_image omni = test_render("", FRONT DARK "light omni 1 0 2  1 1 1\nrange 4\n" WALL WHITE);
    dio_image spot = test_render("", FRONT DARK "light spot 1 0 2  0 0 -1  1 1 1  45 20\n" WALL WHITE);
    dio_image diffuse = test_render("", FRONT DARK "light diffuse 1 0 -1  1 1 1\nrange 4\n" WALL WHITE);
    for (int x = 0; x < 64; x += 3) {
        float cosine = cosine_to(light, x, 30),
              t = glm_clamp_zo((cosine - cosf(glm_rad(45))) / (cosf(glm_rad(20)) - cosf(glm_rad(45))));
        assert_grey(omni, x, 30, cosine * fade(light, 4, x, 30));
        assert_grey(spot, x, 30, cosine * t * t * (3 - 2 * t));
        assert_grey(diffuse, x, 30, fade(behind, 4, x, 30));
    }
}

static void hundreds_of_lights_add_up(void **state) {
    const char *lights = "";
    float sum = 0;
    for (int i = 0; i < 300; i++) {
        int column = i % 20, row = i / 20;
        vec3s at = {{(float)column * 0.4f - 4, (float)row * 0.5f - 4, 0.5f}};
        lights = test_format("%slight omni %f %f %f  0.1 0.1 0.1\nrange 1.5\n", lights, at.x, at.y, at.z);
        sum += 0.1f * cosine_to(at, 33, 21) * fade(at, 1.5f, 33, 21);
    }
    assert_grey(test_render("", FRONT DARK "%s" WALL WHITE, lights), 33, 21, sum);
}

static void fixed_lights_are_baked_on_both_sides(void **state) {
    const char *scene = DARK "light omni 0 0 2  1 0 0\nfixed 1\nlight omni 0 0 -7  0 1 0\nfixed 1\nlight "
                             "distant 0 0 -1  0 0 0.5\n" WALL WHITE;
    assert_colour(test_render("", FRONT "%s", scene), 32, 32, 2 / 6.0f, 0, 0.5f);
    assert_colour(test_render("", "camera 0 0 -4  0 0 1  0 1 0  90\n%s", scene), 32, 32, 0, 7 / 9.0f, 0);
}

static void fixed_lights_keep_their_highlights(void **state) {
    assert_grey(test_render("", PARALLEL DARK "light distant 0 -3 -4  1 1 1\nfixed 1\n" WALL
                                              "colour 0 0 0\nspecular 1 1 1 10"),
                9, 9, powf(0.9f, 5));
}

static void fog_grows_with_depth(void **state) {
    const char *floor = "object plane 0 -1 0  0 0 0  999 1 999\nshade 0\ncolour 1 0 0";
    dio_image linear = test_render("", FRONT "fog 0 0 1 8\n%s", floor),
              squared = test_render("", FRONT "fog 0 0 1 8 squared\n%s", floor);
    for (int y = 33; y < 64; y += 3) {
        float share = fminf(32 / ((float)y - 31.5f) / 8, 1);
        assert_colour(linear, 5, y, 1 - share, 0, share);
        assert_colour(squared, 5, y, 1 - share * share, 0, share * share);
    }
    assert_grey(linear, 5, 5, 0);
    assert_colour(test_render("", PARALLEL "fog 0 0 1 16\n" WALL "shade 0\ncolour 1 0 0"), 9, 9, 0.75f, 0,
                  0.25f);
}

/* A square 1 across hangs at (-2, 0, 1). Each light puts its shadow at (0, 0) on the wall. */
static const char *const casting_lights[] = {
    "light distant 2 0 -1  1 1 1\nshadow 1\n",
    "light omni -4 0 2  1 1 1\nshadow 1\n",
    "light spot -4 0 2  2 0 -1  1 1 1  55 50\nshadow 1\n",
};
#define BLIND "object plane -2 0 1  90 0 0\n"

static void every_kind_of_light_casts_without_acne(void **state) {
    for (int kind = 0; kind < 3; kind++) {
        dio_image image = test_render("", PARALLEL "%s" WALL WHITE BLIND, casting_lights[kind]);
        int half = kind ? 8 : 4; /* of the shadow, in pixels */
        for (int y = 20; y < 44; y++)
            for (int x = 22; x < 64; x++) {
                int from_edge = DIO_MAX(abs(2 * x - 63), abs(2 * y - 63)) - 2 * half; /* in half pixels */
                float cosine = kind ? cosine_to(dio_vec3(-4, 0, 2), x, y) : 1 / sqrtf(5);
                if (abs(from_edge) > 1)
                    assert_grey(image, x, y, from_edge < 0 ? 0.2f : 0.2f + cosine);
            }
    }
}

static void shadows_start_at_the_foot(void **state) {
    /* A fin stands on the wall along x = 0. The picture is a tenth of a unit across. */
    dio_image image =
        test_render("", FRONT "ortho 0.1\n%s" WALL WHITE "object plane 0 0 0.5  0 0 90", casting_lights[0]);
    for (int x = 36; x < 64; x++)
        assert_grey(image, x, 32, 0.2f);
    assert_grey(image, 20, 32, 0.2f + 1 / sqrtf(5));
}

static void holes_glass_and_exempt_surfaces_let_light_by(void **state) {
    test_write_texture("half.png", 2, 1, (dio_pixel[]){DIO_BLACK, DIO_WHITE});
    const char *scene = test_format(PARALLEL "%s" WALL WHITE BLIND, casting_lights[0]);
    float lit = 0.2f + 1 / sqrtf(5);
    dio_image keyed = test_render("", "%simage half.png\nfilter nearest\nblend key", scene);
    assert_grey(keyed, 29, 32, lit);
    assert_grey(keyed, 34, 32, 0.2f);
    assert_grey(test_render("", "%sshadow 0", scene), 32, 32, lit);
    assert_grey(test_render("", "%sblend alpha", scene), 32, 32, lit);
}

static void shadows_hold_still_as_the_camera_moves(void **state) {
    const char *scene = "ortho 2\nlight distant 2 1 -3  1 1 1\nshadow 1\nobject plane 0 0 0  90 0 0  900 1 "
                        "900\nobject box -1 -0.5 1.5  0 0 30  0.5 0.5 0.5";
    dio_image here = test_render("", FRONT "%s", scene),
              moved = test_render("", "camera 0.15625 0 4  0 0 -1  0 1 0  90\n%s", scene);
    assert_grey(here, 32, 32, 0.1f);
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 64 - 5; x++)
            assert_grey(moved, x, y, dio_pixel_colour(test_pixel(here, x + 5, y)).x);
}

static void a_moved_caster_leaves_no_old_shadow(void **state) {
    test_write("move.lua", "function diorama.update(dt, t) scene:get('blind').position = {-2, 2 * t, 1} end");
    for (int kind = 0; kind < 3; kind++) {
        test_write("a.scn", test_format(PARALLEL "%s" WALL WHITE BLIND "name blind\nscript move.lua\nend\n",
                                        casting_lights[kind]));
        test_run_ok("diorama render a.scn -o %%d.png --size 64x64 --fps 2 --frames 2");
        dio_image after = test_read_picture("1.png");
        assert_grey(test_read_picture("0.png"), 32, 32, 0.2f);
        assert_grey(after, 32, 32, 0.2f + (kind ? cosine_to(dio_vec3(-4, 0, 2), 32, 32) : 1 / sqrtf(5)));
        assert_grey(after, 32, kind ? 16 : 24, 0.2f);
    }
}

static void maps_are_redrawn_only_when_something_moves(void **state) {
    test_write("a.scn", test_format(FRONT "%s" WALL BLIND "name blind\nend\n", casting_lights[2]));
    test_write("camera.lua", "function diorama.update(dt, t) scene.camera.position = {t, 0, 4} end");
    test_write("blind.lua", "function diorama.update(dt, t) scene:get('blind').position = {-2, t, 1} end");
    const char *count = "--size 64x64 --frames 9 | sed -n 's/^shadow maps drawn *//p'";
    assert_string_equal(test_run_ok("diorama bench a.scn --script camera.lua %s", count).out, "0\n");
    assert_string_equal(test_run_ok("diorama bench a.scn --script blind.lua %s", count).out, "1\n");
}

DIO_SUITE(render_lighting, cmocka_unit_test(distant_light_lights_the_side_that_is_seen),
          cmocka_unit_test(uneven_scale_and_mirrors_keep_normals_true),
          cmocka_unit_test(corners_or_pixels_are_lit_as_asked), cmocka_unit_test(gouraud_rounds_a_sphere),
          cmocka_unit_test(highlights_follow_blinn), cmocka_unit_test(ranges_cones_and_diffuse_lights),
          cmocka_unit_test(hundreds_of_lights_add_up), cmocka_unit_test(fixed_lights_are_baked_on_both_sides),
          cmocka_unit_test(fixed_lights_keep_their_highlights),
          cmocka_unit_test(a_moved_caster_leaves_no_old_shadow), cmocka_unit_test(fog_grows_with_depth),
          cmocka_unit_test(every_kind_of_light_casts_without_acne),
          cmocka_unit_test(shadows_start_at_the_foot),
          cmocka_unit_test(holes_glass_and_exempt_surfaces_let_light_by),
          cmocka_unit_test(a_lamp_lights_any_large_polygon),
          cmocka_unit_test(shadows_hold_still_as_the_camera_moves),
          cmocka_unit_test(maps_are_redrawn_only_when_something_moves))
