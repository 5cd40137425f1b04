#include "tests/formats/model_checks.h"

#define POINTS "0 0 1\n4 0 1\n0 2 1\n"

static dio_pixel colour_of(const char *prefix, const char *descriptor) {
    dio_model *model =
        model_from("a.plg", test_format("%stri 3 1\n" POINTS "%s 3 0 1 2\n", prefix, descriptor));
    dio_pixel colour = first_mesh(model)->polygons.items[0].colour;
    dio_model_release(model);
    return colour;
}

static void each_dialect_has_its_own_colours(void **state) {
    assert_int_equal(colour_of("", "0x0006"), 0xffaa5500); /* EGA brown */
    assert_int_equal(colour_of("", "0x11ff"), 0xffff0000); /* hue 1 at its brightest */
    assert_int_equal(colour_of("", "0x0b80"), 0xff000069); /* hue 11, shade 8: 26/63 */
    assert_int_equal(colour_of("", "Shaded_8_255"), 0xff00ff00);
    assert_int_equal(colour_of("", "0x8004"), 0xffaa0000);      /* no surface map */
    assert_int_equal(colour_of("", "012"), 0xff55ff55);         /* octal 10 */
    assert_int_equal(colour_of("; note\n", "012"), 0xffff5555); /* decimal 12 */
    assert_int_equal(colour_of("", "1"), 0xff808080);
    assert_int_equal(colour_of("# begin plg/plx file\n", "0xd1f8"), 0xff11ff88);
}

static void descriptors_choose_the_finish(void **state) {
    dio_model *model = model_from("a.plg", "tri 3 4\n" POINTS "0x0100 3 0 1 2\n0x11ff 3 0 1 2 decal\n"
                                           "metal_2_0 3 0 1 2\nglass_2_0 3 0 1 2\n");
    assert_false(surface_at(model, 0)->shade);
    assert_true(surface_at(model, 1)->shade && !surface_at(model, 1)->gouraud);
    assert_true(surface_at(model, 2)->shininess > 0);
    assert_int_equal(surface_at(model, 3)->blend, DIO_BLEND_ALPHA);
    dio_model_release(model);
}

static void objects_add_up_and_z_is_turned_round(void **state) {
    dio_model *model = model_from("a.plg", "a 3 1 0 1 # extras\n" POINTS "\n1 3 0 1 2 ; note\n* note\n"
                                           "b 3 3\n0 0 5\n1.5 0 5\n0 2 5\n1 3 0 1 2\n1 2 0 1\n1 1 0\n");
    assert_int_equal(first_mesh(model)->polygons.count, 4);
    assert_float_equal(measure_model(model).area, 4 + 1.5, 1e-6);
    assert_vector(model->bounds.min, 0, 0, -5, 0);
    dio_model_release(model);
}

static void of_several_levels_only_the_most_detailed_is_kept(void **state) {
    dio_model *model = model_from("a.plg", "##MULTI\nrock 3 1\n" POINTS "1 3 0 1 2\nrock_15 3 2\n" POINTS
                                           "1 3 0 1 2\n1 3 0 2 1\nrock_5 3 1\n" POINTS "1 3 0 1 2\n");
    assert_int_equal(model->triangle_count, 2);
    assert_int_equal(first_mesh(model)->positions.count, 3);
    dio_model_release(model);
}

static void mistakes_are_named_with_their_place(void **state) {
    assert_contains(refusal_of_text("a.plg", "tri 3 1\n" POINTS "1 3 0 1 3\n"),
                    "a.plg:5:9: error: vertex 3 does not exist");
    assert_contains(refusal_of_text("a.plg", "\ntri 3 2\n" POINTS "1 3 0 1 2\n"),
                    "a.plg:2:1: error: cut short: this object declares 2 polygons, but only 1 follow");
    assert_contains(refusal_of_text("a.plg", "tri 40000000 1\n" POINTS), "only 3 follow");
    assert_contains(refusal_of_text("a.plg", "tri 3 1\n0,5 0 1\n"), "decimals need a dot");
    assert_contains(refusal_of_text("a.plg", "<html>\n<body>\n"), "expected a PLG object's header");
    assert_contains(refusal_of_text("a.plg", "# nothing\n"), "it holds no polygons");
}

DIO_SUITE(plg, cmocka_unit_test(each_dialect_has_its_own_colours),
          cmocka_unit_test(descriptors_choose_the_finish),
          cmocka_unit_test(objects_add_up_and_z_is_turned_round),
          cmocka_unit_test(of_several_levels_only_the_most_detailed_is_kept),
          cmocka_unit_test(mistakes_are_named_with_their_place))
