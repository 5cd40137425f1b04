/* Bounced light as it follows changes to the scene. */
#include "asset/texture/srgb.h"
#include "tests/light/rooms.h"

/* A lamp of 1 at a distance of 2 gives 1/4, of which a half is reflected at each bounce. */
static void a_lamp_is_dimmed_and_switched_in_the_same_frame(void **state) {
    test_write("a.scn", INTEGRATING_SPHERE "script a.lua\nend\n");
    test_write("a.lua", "local lamp = scene:get 'lamp'\n"
                        "wait(1) lamp.colour = {0.5, 0, 2} wait(1) lamp.visible = false");
    const float *recoloured = middle_of(render("--time 1"));
    assert_within(recoloured[0], 0.125f, 0.03f);
    assert_true(recoloured[1] == 0);
    assert_within(recoloured[2], 0.5f, 0.03f);
    assert_true(brightest_in(render("--time 2")) == 0);
    assert_even(render(""), 0.25f, 0.03f);
}

/* The sun is 60 degrees from overhead, so the floor takes half of it. */
static void a_floor_that_has_moved_still_bounces_the_sun_and_its_own_glow(void **state) {
    test_write("a.scn", PHYSICAL NO_SKY "light distant 1.732 -1 0  2 2 0\n" OVER_A_FLOOR
                                        "object plane 0 -5 0  0 0 0  40 1 40\n" MATTE
                                        "colour 0.735357 0.735357 0.735357\n"
                                        "emissive 0 0.2 0.2\nname floor\nscript a.lua\nend\n");
    test_write("a.lua", "wait(0.5) scene:get('floor'):move_to({0, 0, 0}, 0.2)");
    const float *shown = middle_of(render("--time 1"));
    assert_within(shown[0], 0.5f, 0.03f);
    assert_within(shown[1], 0.7f, 0.03f);
    assert_within(shown[2], 0.2f, 0.03f);
}

static void an_opened_door_lets_light_in_however_the_film_is_cut(void **state) {
    test_write("a.scn", BOOTH("script a.lua\n"));
    test_write("a.lua",
               "local door = scene:get 'door'\ndoor:move_to({4, 2.05, 0}, 1)\ndoor:move_to({0, 2.05, 0}, 1)");
    test_run_ok("diorama render a.scn --size 33x33 --aa 1 --fps 4 --frames 9 -o %%d.pfm");
    assert_within(middle_of(render("--fps 4 --time 1"))[0], square_overhead(1, 2), 0.04f);
    assert_true(brightest_in(render("--fps 4 --time 2")) == 0);
    render("--fps 4 --time 1.75 --threads 1 --simd base");
    test_run_ok("cmp a.pfm 7.pfm && cmp 0.pfm 8.pfm && ! cmp -s 7.pfm 6.pfm");
}

static void a_model_with_a_clip_is_solved_but_for_what_that_moves(void **state) {
    test_write("b.scn", BOOTH("script a.lua\n"));
    test_write("a.lua", "scene:get('door'):move_to({4, 2.05, 0}, 1) wait(1)");
    test_run_ok("diorama convert b.scn b.glb");
    test_write("a.scn", PHYSICAL
               "light ambient 1 1 1\n" LOOKING_DOWN_FROM(0, 1, 0) "object b.glb\nanimation tour\nend\n");
    assert_true(brightest_in(render("")) < 0.001f);
    assert_within(middle_of(render("--time 0.95"))[0], square_overhead(1, 2), 0.04f);
}

/* A ball of radius r hides (r / d)^2 of the sky, times the cosine, from a point at a distance d. */
static void a_moving_ball_has_a_contact_shadow_and_leaves_none_behind(void **state) {
    test_write("a.scn", PHYSICAL "light ambient 1 1 1\ncamera 2 0.1 0  -2 -0.1 0  0 1 0  5\n"
                                 "object box 0 -0.5 0  0 0 0  6 1 6\n" WHITE
                                 "object box 0 0.25 0  0 0 0  0.5 0.5 0.5\n" BLACK "name crate\n"
                                 "object sphere 0 0.2 -2  0 0 0  0.4 0.4 0.4\n" BLACK
                                 "name ball\nscript a.lua\nend\n");
    test_write("a.lua", "wait(1) scene:get('crate').visible = false\n"
                        "wait(1) scene:get('ball').position = {0, 0.4, 0}");
    assert_within(middle_of(render("--time 1"))[0], 1, 0.03f);
    assert_within(1 - middle_of(render("--time 2"))[0], 0.25f, 0.3f);
}

/* The floor is black but for a white spot, which is all that is seen. */
static float light_on_a_spot(const char *lines) {
    test_write("a.scn", test_format(PHYSICAL "camera 0 0.05 0  0 -1 0  0 0 -1  5\n"
                                             "object plane 0 0 0  0 0 0  6 1 6\n" BLACK
                                             "object plane 0 0.001 0  0 0 0  0.1 1 0.1\n" WHITE
                                             "group 0 0 0\nname all\nvisible 0\n%sscript a.lua\nend\n",
                                    lines));
    test_write("a.lua", "wait(1) scene:get('all').visible = true");
    return middle_of(render("--time 1"))[0];
}

static void parts_that_overlap_cast_one_contact_shadow(void **state) {
    const char *lines = "light ambient 1 1 1\n";
    for (int size = 35; size <= 40; size++)
        lines = test_format("%sobject sphere 0 0.4 0  0 0 0  0.%d 0.%d 0.%d\n" BLACK "parent all\n", lines,
                            size, size, size);
    float light = light_on_a_spot(lines);
    assert_within(1 - light, 0.25f, 0.4f); /* as the outermost alone hides */
}

/* Seen from the spot, one ball is before the panel, and the other is opposite. */
static void a_contact_shadow_falls_away_from_the_light(void **state) {
    const char *scene = NO_SKY "object plane -2 1 0  0 0 -90  1 1 1\n" BLACK "emissive 20 20 20\n"
                               "object sphere %g 0.2 0  0 0 0  0.3 0.3 0.3\n" BLACK "parent all\n";
    float open = light_on_a_spot(test_format(scene, 3.0));
    assert_true(light_on_a_spot(test_format(scene, -0.4)) < 0.8f * open);
    assert_within(light_on_a_spot(test_format(scene, 0.4)), open, 0.03f);
}

/* The form factor of an x by z rectangle, at a height of 2, with one corner straight above. */
static float corner_overhead(float x, float z) {
    float a = sqrtf(x * x + 4), b = sqrtf(z * z + 4);
    return (x / a * atanf(z / a) + z / b * atanf(x / b)) / (2 * GLM_PIf);
}

/* The picture is the middle 1.8 m of the floor, and the roof has a hole of 0.5 by 2 m. */
static void a_chest_that_has_gone_leaves_no_outline(void **state) {
    test_write("a.scn", BOOTH("visible 0\nobject box 0.3 2.001 0  0 0 0  1.6 0.002 2.2\n" BLACK
                              "object box -0.2 0.2 0.65  0 0 0  1 0.4 0.8\nname chest\n"
                              "camera 0 1 0  0 -1 0  0 0 -1  60\northo 1.8\nname plan\nscript a.lua\n"));
    test_write("a.lua", "wait(1) scene:get('chest').visible = false");
    const float *seen = render("--time 1 --camera plan").values;
    for (int row = 0; row < 33; row++)
        for (int column = 0; column < 33; column++, seen += 3) {
            float x = (float)(column - 16) * 1.8f / 33, z = (float)(row - 16) * 1.8f / 33, expected = 0;
            for (int side = -1; side <= 1; side += 2) {
                float depth = 1 + (float)side * z;
                expected += corner_overhead(x + 1, depth) - corner_overhead(x + 0.5f, depth);
            }
            assert_within(*seen, expected, 0.06f);
        }
}

/* Its top is covered and its bottom faces a black floor, but its side sees half of the sky. */
static void the_side_of_a_moved_plinth_is_lit(void **state) {
    test_write("a.scn", PHYSICAL
               "light ambient 1 1 1\ncamera 0 0.2 1.5  0 0 -1  0 1 0  5\n"
               "object plane 0 0 0  0 0 0  40 1 40\n" BLACK "object box 0 0.58 0  0 0 0  0.9 0.6 0.9\n" BLACK
               "object box 5 0.2 0  0 0 0  0.9 0.16 0.9\n" WHITE "name plinth\nscript a.lua\nend\n");
    test_write("a.lua", "scene:get('plinth'):move_by({-5, 0, 0}, 1)");
    assert_within(middle_of(render("--time 1"))[0], 0.5f, 0.06f);
}

static void a_moving_thing_takes_the_light_of_where_it_is(void **state) {
    test_write("a.scn",
               BOOTH("visible 0\nobject box 9 0 0  0 0 0  0.1 0.1 0.1\n" WHITE "name cube\nscript a.lua\n"));
    test_write("a.lua", "wait(1) scene:get('cube').position = {0, 0.45, 0}");
    assert_within(middle_of(render("--time 1"))[0], square_overhead(1, 1.5f), 0.08f);
}

static void a_change_is_followed_from_the_cache(void **state) {
    test_write("a.scn",
               BOOTH("visible 0\nobject box 9 0 0  0 0 0  1 0.1 1\n" WHITE "name lid\nscript a.lua\n"));
    test_write("a.lua", "wait(1) scene:get('lid').position = {0.5, 1, 0}");
    const char *draw = "DIORAMA_CACHE=kept diorama render a.scn --size 33x33 --time 1 -o";
    test_run_ok("%s first.pfm && test $(ls kept | wc -l) = 2 && ls -i kept >files", draw);
    test_run_ok("%s again.pfm && cmp first.pfm again.pfm && ls -i kept | cmp - files", draw);
    test_run_ok(
        "f=kept/$(ls -S kept | head -1) && cp $f whole && printf x | dd of=$f bs=1 seek=999 conv=notrunc "
        "status=none && %s again.pfm && cmp first.pfm again.pfm && cmp $f whole",
        draw);
}

/* Each slat is small, and together they cover half of the booth, and then all of it. */
static void slats_shut_light_out(void **state) {
    test_write("a.scn", BOOTH("visible 0\nscript a.lua\n"));
    test_write("a.lua",
               "for i = 0, 19 do\n"
               "    local slat = scene:add('box', {scale = {0.11, 0.01, 2.2}, colour = {0, 0, 0},\n"
               "                                   specular = {0, 0, 0}, position = {0, -1, 0}})\n"
               "    spawn(function() wait(1 + i // 10) slat.position = {0.1 * i - 0.95, 2.005, 0} end)\n"
               "end");
    assert_within(middle_of(render("--time 1"))[0], square_overhead(1, 2) / 2, 0.05f);
    assert_true(brightest_in(render("--time 2")) < 0.0001f);
}

/* All six sides run on outside. The boxes far off keep the scene from being solved again. */
static void write_room_with(const char *moved) {
    test_write("a.scn", PHYSICAL "light ambient 1 1 1\ncamera 1 1.3 1  -1 0 -1  0 1 0  110\n"
                                 "object box 0 -0.05 0  0 0 0  5 0.1 5\n"
                                 "object box 0 2.55 0  0 0 0  5 0.1 5\nname roof\n"
                                 "object box -2 1.25 0  0 0 0  0.1 2.52 5\nname west\n"
                                 "object box 0 1.25 -2  0 0 0  5 2.52 0.1\nname north\n"
                                 "object box 2 1.25 0  0 0 0  0.1 2.52 5\n"
                                 "object box 0 1.25 2  0 0 0  5 2.52 0.1\n"
                                 "object box 9 0 9  0 0 0  3 3 3\nrepeat 4  0 0 -5\nscript a.lua\nend\n");
    test_write("a.lua", test_format("for _, name in ipairs {%s} do\n"
                                    "    local part = scene:get(name)\n"
                                    "    part.position = part.position + vec3(0, 4, 0)\n"
                                    "    spawn(function() part:move_by({0, -4, 0}, 1) end)\n"
                                    "end",
                                    moved));
}

static void nothing_passes_a_wall_or_roof_that_has_moved_into_place(void **state) {
    static const char *const parts[] = {"'roof'", "'west'", "'west', 'north'"};
    for (size_t i = 0; i < DIO_COUNT(parts); i++) {
        write_room_with(parts[i]);
        assert_true(brightest_in(render("--time 1 --size 64x48")) < 0.002f);
    }
}

static void a_sliding_wall_gives_the_same_frames_in_any_order(void **state) {
    write_room_with("");
    test_write("a.lua", "scene:get('west'):move_by({2.5, 0, 0.9}, 1)");
    test_run_ok("diorama render a.scn --size 33x33 --aa 1 --fps 4 --frames 5 -o %%d.pfm");
    render("--fps 4 --time 1 --threads 1");
    test_run_ok("cmp a.pfm 4.pfm && ! cmp -s 4.pfm 3.pfm");
}

static void a_textured_thing_gives_the_same_frames_in_any_order(void **state) {
    test_write("a.scn", BOOTH("visible 0\nobject box 0 0.2 0  0 0 0  0.1 0.1 0.1\nuse brick\n"
                              "object plane 0 1.5 0  0 0 0  1 1 1\nuse brick\nname lid\nscript a.lua\n"));
    test_write("a.lua", "wait(0.6) scene:get('lid'):move_by({0.3, 0, 0}, 1)");
    test_run_ok("diorama render a.scn --size 33x33 --aa 1 --fps 4 --frames 5 -o %%d.pfm");
    render("--fps 4 --time 1");
    test_run_ok("cmp a.pfm 4.pfm && ! cmp -s 4.pfm 3.pfm");
}

static void a_polished_ball_mirrors_a_shutter_that_has_closed(void **state) {
    test_write("a.scn", PHYSICAL NO_SKY "camera 0 0 1.5  0 0 -1  0 1 0  20\n"
                                        "object box 0 0 0  0 0 0  4 3 4\n" BLACK
                                        "object plane 0 0 1.99  90 0 0  1 1 1\n" BLACK "emissive 2 0 0\n"
                                        "object box 1.2 0 1.9  0 0 0  1.2 1.2 0.02\n" WHITE
                                        "name shutter\nlight omni 0.9 0 0.69  0 1 0\n"
                                        "object sphere 0 0 0  0 0 0  0.4 0.4 0.4\n"
                                        "metal 1\nrough 0\ncolour 1 1 1\nscript a.lua\nend\n");
    test_write("a.lua", "scene:get('shutter'):move_by({-1.2, 0, 0}, 1)");
    const float *seen = middle_of(render("--time 1"));
    assert_true(seen[0] < 0.01f);
    assert_within(seen[1], 0.8f / (1.5f * 1.5f), 0.15f); /* the cosine, over the distance squared */
}

/* The floor is polished metal, the room glows red, and the sky is blue. */
static void a_bared_floor_reflects_its_room(void **state) {
    test_write("a.scn", PHYSICAL "light ambient 0 0 9\ncamera 0 1 1  0 -1 -1  0 1 0  10\n"
                                 "object box 0 1.5 0  0 0 0  4 3.1 4\n" BLACK "emissive 1 0 0\n"
                                 "object box 0 -0.01 0  0 0 0  3.9 0.02 3.9\nmetal 1\nrough 0\ncolour 1 1 1\n"
                                 "object box 0 0.1 0  0 0 0  0.8 0.2 0.8\nname crate\nscript a.lua\nend\n");
    test_write("a.lua", "wait(1) scene:get('crate').visible = false");
    const float *seen = middle_of(render("--time 1"));
    assert_within(seen[0], 1, 0.1f);
    assert_true(seen[2] < 0.001f);
}

DIO_SUITE(following, cmocka_unit_test(a_bared_floor_reflects_its_room),
          cmocka_unit_test(a_lamp_is_dimmed_and_switched_in_the_same_frame),
          cmocka_unit_test(a_floor_that_has_moved_still_bounces_the_sun_and_its_own_glow),
          cmocka_unit_test(an_opened_door_lets_light_in_however_the_film_is_cut),
          cmocka_unit_test(a_model_with_a_clip_is_solved_but_for_what_that_moves),
          cmocka_unit_test(a_moving_ball_has_a_contact_shadow_and_leaves_none_behind),
          cmocka_unit_test(parts_that_overlap_cast_one_contact_shadow),
          cmocka_unit_test(a_contact_shadow_falls_away_from_the_light),
          cmocka_unit_test(the_side_of_a_moved_plinth_is_lit),
          cmocka_unit_test(a_chest_that_has_gone_leaves_no_outline),
          cmocka_unit_test(a_moving_thing_takes_the_light_of_where_it_is),
          cmocka_unit_test(a_change_is_followed_from_the_cache), cmocka_unit_test(slats_shut_light_out),
          cmocka_unit_test(nothing_passes_a_wall_or_roof_that_has_moved_into_place),
          cmocka_unit_test(a_sliding_wall_gives_the_same_frames_in_any_order),
          cmocka_unit_test(a_textured_thing_gives_the_same_frames_in_any_order),
          cmocka_unit_test(a_polished_ball_mirrors_a_shutter_that_has_closed))
