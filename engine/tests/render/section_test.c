/* A camera's section: what it leaves out, and the faces that it fills. */
#include "tests/render/linear.h"

/* From above, at eight pixels to a unit, with the origin at the corner of pixel 32, 32. */
#define PLAN "backcolour 0 0 1\ncamera 0 9 0  0 -1 0  0 0 -1  60\northo 8\n"
#define FLOOR "object plane 0 0 0  0 0 0  6 1 6\ncolour 0 1 0\nspecular 0 0 0\n"
#define ROOF "object box 0 3 0  0 0 0  7 0.2 7\n"
#define CROSSING_WALLS "object box 0 1 0  0 0 0  4 2 1\nobject box 0 1 0  0 0 0  -1 2 4\n"

enum { CUT = 0xff0000 };

static int count_cut(dio_image image) {
    return (int)test_count_pixels(image, DIO_BLACK | CUT);
}

static void overlapping_shapes_are_filled_as_one(void **state) {
    for (int physical = 0; physical < 2; physical++) {
        dio_image plan =
            test_render("--aa 4",
                        "%s" PLAN "section 0 2 0 2.4  1 0 0\nlight distant 0 -1 0  1 1 1\nshadow 1\n" //
                        FLOOR ROOF CROSSING_WALLS,
                        physical ? PHYSICAL "tonemap none\n" : "light ambient 0 0 0\n");
        assert_int_equal(count_cut(plan), (4 + 4 - 1) * 64);
        assert_colour(plan, 14, 14, 0, 1, 0);
        assert_colour(plan, 5, 5, 0, 0, 1);
    }
}

static void open_shapes_and_shapes_seen_from_behind_are_not_filled(void **state) {
    assert_int_equal(
        count_cut(test_render("", PLAN "section 0 1 0 1  1 0 0\nobject plane 0 1 0  45 0 0  4 1 4")), 0);
    assert_int_equal(count_cut(test_render("", PLAN "section 0 -1 0 -1  1 0 0\n" CROSSING_WALLS)), 0);
}

static void a_face_that_passes_the_eye_ends_at_the_horizon(void **state) {
    for (int side = -1; side <= 1; side += 2) {
        dio_image image = test_render("",
                                      "camera 0 0 0  0 0 -1  0 1 0  90\nsection %d 0 0 -1  1 0 0\n"
                                      "object box 0 0 0  0 0 0  8 4000 8",
                                      side);
        assert_int_equal(count_cut(image), 24 * 64);
        assert_colour(image, side > 0 ? 2 : 61, 30, 1, 0, 0);
    }
}

static void scripts_set_and_clear_it(void **state) {
    test_write("cut.lua",
               "local camera = scene.camera\nassert(camera.section == nil)\n"
               "camera.section = { 0, 1, 0, 1 }\ncamera.section = nil\nassert(not camera.section)\n"
               "assert(not pcall(function() camera.section = { 0, 0, 0, 1 } end))\n"
               "camera.section = { 0, 1, 0, 1.5, colour = '#ff0000' }\n"
               "camera.section = camera.section\nassert(camera.section[4] == 1.5)\n");
    assert_int_equal(count_cut(test_render("--script cut.lua", PLAN ROOF CROSSING_WALLS)), 7 * 64);
    test_write("flat.scn", PLAN "section 0 0 0 1\nend\n");
    assert_contains(test_run("diorama check flat.scn").err, "flat.scn:4");
}

DIO_SUITE(section, cmocka_unit_test(overlapping_shapes_are_filled_as_one),
          cmocka_unit_test(open_shapes_and_shapes_seen_from_behind_are_not_filled),
          cmocka_unit_test(a_face_that_passes_the_eye_ends_at_the_horizon),
          cmocka_unit_test(scripts_set_and_clear_it))
