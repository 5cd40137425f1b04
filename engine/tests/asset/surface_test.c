#include "asset/material/surface_fields.h"

#include "asset/mesh/shapes.h"
#include "tests/asset/samples.h"

#include <string.h>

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
    const dio_field_spec *tint = dio_field_find(dio_surface_fields, "tint");
    assert_contains(test_keep(dio_surface_set(&surface, tint, (dio_field_value){.colour = {{1, 128, 0}}})),
                    "255");
    assert_contains(test_keep(dio_surface_set(&surface, tint, (dio_field_value){.colour = {{1, 1, NAN}}})),
                    "finite");
    assert_null(strstr(
        test_keep(dio_surface_set(&surface, tint, (dio_field_value){.colour = {{1.4f, 1, 1}}})), "255"));
    assert_true(dio_surface_equals(&surface, &(dio_surface){0}));
}

static void the_table_has_every_field_in_order(void **state) {
    int next = 0;
    for (const dio_field_spec *spec = dio_surface_fields; spec->name; spec++)
        assert_int_equal(spec->field, next++);
    assert_int_equal(next, DIO_SURFACE_LAYERS);
}

static void shadow_sets_both_its_halves(void **state) {
    dio_surface own = {0}, over = {0};
    sample_set(&own, "cast", 0);
    assert_true(!dio_surface_resolve(&own, NULL).cast && dio_surface_resolve(&own, NULL).receive);
    sample_set(&over, "shadow", 1);
    assert_true(dio_surface_resolve(&own, &over).cast);
    sample_set(&own, "shadow", 0);
    sample_set(&own, "receive", 1);
    assert_true(!dio_surface_resolve(&own, NULL).cast && dio_surface_resolve(&own, NULL).receive);
}

static dio_surface physical_with(const char *name, float value) {
    dio_surface surface = {0};
    sample_set(&surface, name, value);
    return dio_surface_resolve(&surface,
                               &(dio_surface){DIO_GIVEN(DIO_SURFACE_IS_PHYSICAL), .is_physical = true});
}

static void physical_lighting_has_its_own_defaults(void **state) {
    dio_surface plain = physical_with("metal", 0);
    assert_true(plain.shade && plain.filter == DIO_FILTER_ANISOTROPIC && plain.specular.y == 1);
    assert_true(plain.physical.rough == 0.8f && plain.physical.ior == 1.5f);
    assert_false(physical_with("shade", 0).shade);
    assert_true(physical_with("glass", 1).physical.rough == 0 &&
                physical_with("mirror", 1).physical.rough == 0);
    assert_float_equal(physical_with("shininess", 30).physical.rough, 0.5f, 1e-6);
}

static void maps_are_counted_and_compared_by_what_they_hold(void **state) {
    dio_texture *texture = dio_texture_create((dio_image){&(dio_pixel){DIO_WHITE}, 1, 1, 1}, NULL);
    dio_surface a = {0}, b = {0};
    const dio_field_spec *spec = &dio_surface_fields[DIO_SURFACE_ANISOTROPY_MAP];
    assert_null(dio_surface_set(&a, spec, (dio_field_value){.texture = texture}));
    assert_null(dio_surface_set(&b, spec, (dio_field_value){.texture = texture}));
    assert_true(dio_surface_equals(&a, &b) && dio_surface_hash(&a) == dio_surface_hash(&b));
    dio_surface_set_map(&b, spec->field, (dio_texture_map){texture, true, .layout.set = 1});
    assert_false(dio_surface_equals(&a, &b));
    dio_surface resolved =
        dio_surface_resolve(&b, &(dio_surface){DIO_GIVEN(DIO_SURFACE_IS_PHYSICAL), .is_physical = true});
    assert_int_equal(dio_surface_uv_sets(&resolved), 2);
    assert_int_equal(texture->references, 3);
    dio_surface_release(&a);
    dio_surface_release(&b);
    assert_int_equal(texture->references, 1);
    dio_texture_release(texture);
}

DIO_SUITE(surface, cmocka_unit_test(shadow_sets_both_its_halves),
          cmocka_unit_test(physical_lighting_has_its_own_defaults),
          cmocka_unit_test(maps_are_counted_and_compared_by_what_they_hold),
          cmocka_unit_test(commands_imply_what_they_need),
          cmocka_unit_test(an_override_beats_what_would_hide_it),
          cmocka_unit_test(a_bad_value_changes_nothing), cmocka_unit_test(the_table_has_every_field_in_order))
