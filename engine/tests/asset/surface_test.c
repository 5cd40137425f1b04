#include "asset/material/surface_fields.h"

#include "asset/mesh/shapes.h"
#include "tests/asset/samples.h"

static dio_surface resolved_with(const char *name, float value) {
    dio_surface surface = {0};
    sample_set(&surface, name, value);
    return dio_surface_resolve(&surface, NULL);
}

static void commands_imply_what_they_need(void **state) {
    assert_false(resolved_with("shadow", 1).shade);
    assert_true(resolved_with("gouraud", 1).shade && resolved_with("gouraud", 1).crease == 180);
    assert_true(resolved_with("phong", 1).shade && resolved_with("phong", 1).crease == 60);
    assert_true(resolved_with("blend", DIO_BLEND_ALPHA).opacity == 0.5f);
    assert_int_equal(resolved_with("opacity", 0.3f).blend, DIO_BLEND_ALPHA);
    assert_int_equal(resolved_with("opacity", 1).blend, DIO_BLEND_OPAQUE);
    assert_int_not_equal(resolved_with("filling", DIO_FILL_TEXTURE).filling, DIO_FILL_TEXTURE);
    assert_true(resolved_with("specular", 1).shininess == 32);
}

static void an_override_beats_what_would_hide_it(void **state) {
    dio_surface own = {0}, over = {.given = DIO_GIVEN(DIO_SURFACE_IMAGE), .image = dio_chrome_create()};
    sample_set(&own, "filling", DIO_FILL_SOLID);
    sample_set(&own, "shade", 0);
    sample_set(&own, "gouraud", 1);
    assert_false(dio_surface_resolve(&own, NULL).shade);
    sample_set(&over, "phong", 1);
    assert_true(dio_surface_resolve(&own, &over).shade);
    assert_int_equal(dio_surface_resolve(&own, &over).filling, DIO_FILL_TEXTURE);
    dio_surface_release(&over);
}

static void a_bad_value_changes_nothing(void **state) {
    dio_surface surface = {0};
    const dio_field_spec *tint = dio_surface_field_find("tint");
    assert_contains(test_keep(dio_surface_set(&surface, tint, (dio_surface_value){.colour = {{1, 128, 0}}})),
                    "255");
    assert_contains(test_keep(dio_surface_set(&surface, tint, (dio_surface_value){.colour = {{1, 1, NAN}}})),
                    "finite");
    assert_true(dio_surface_equals(&surface, &(dio_surface){0}));
}

static void the_table_has_every_field_in_order(void **state) {
    int next = 0;
    for (const dio_field_spec *spec = dio_surface_fields; spec->name; spec++)
        assert_int_equal(spec->field, next++);
    assert_int_equal(next, DIO_SURFACE_LAYERS);
}

DIO_SUITE(surface, cmocka_unit_test(commands_imply_what_they_need),
          cmocka_unit_test(an_override_beats_what_would_hide_it),
          cmocka_unit_test(a_bad_value_changes_nothing), cmocka_unit_test(the_table_has_every_field_in_order))
