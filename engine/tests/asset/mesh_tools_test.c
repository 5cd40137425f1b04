#include "asset/mesh/mesh_tools.h"

#include "asset/mesh/normals.h"
#include "tests/asset/samples.h"

/* However many triangles a side is cut into, it counts by its angle. */
static void normals_are_weighted_by_corner_angle(void **state) {
    dio_mesh *mesh = sample_empty();
    vec3s origin = glms_vec3_zero(), x = dio_vec3(9, 0, 0), y = dio_vec3(0, 1, 0), z = dio_vec3(0, 0, 1),
          between = dio_vec3(1, 1, 0);
    sample_add(mesh, (vec3s[]){origin, x, between}, 3);
    sample_add(mesh, (vec3s[]){origin, between, y}, 3);
    sample_add(mesh, (vec3s[]){origin, y, z}, 3);
    sample_add(mesh, (vec3s[]){origin, z, x}, 3);
    dio_mesh_recalculate_normals(mesh, 90);
    assert_vec3_near(mesh->normals.items[0], 0.57735f, 0.57735f, 0.57735f);
    assert_true(mesh->surfaces.items[0].gouraud);
    dio_mesh_recalculate_normals(mesh, 89);
    assert_vec3_near(mesh->normals.items[0], 0, 0, 1);
    dio_mesh_flip_normals(mesh);
    assert_vec3_near(mesh->normals.items[0], 0, 0, -1);
    dio_mesh_release(mesh);
}

/* Two walls meet the inner corner of an L-shaped roof, which counts three times as much as either. */
static void a_concave_corner_counts_by_its_inside_at_any_scale(void **state) {
    const float sizes[] = {1e-30f, 1, 1e30f};
    for (size_t i = 0; i < DIO_COUNT(sizes); i++) {
        dio_mesh *mesh = sample_empty();
        sample_add(
            mesh, (vec3s[]){{{2, 1, 0}}, {{1, 1, 0}}, {{1, 2, 0}}, {{0, 2, 0}}, {{0, 0, 0}}, {{2, 0, 0}}}, 6);
        sample_add(mesh, (vec3s[]){{{1, 1, 0}}, {{2, 1, 0}}, {{1, 1, -1}}}, 3);
        sample_add(mesh, (vec3s[]){{{1, 1, 0}}, {{1, 1, -1}}, {{1, 2, 0}}}, 3);
        dio_mesh_transform(mesh, glms_scale_make(glms_vec3_broadcast(sizes[i])));
        dio_mesh_recalculate_normals(mesh, 180);
        assert_vec3_near(mesh->normals.items[1], 1 / sqrtf(11), 1 / sqrtf(11), 3 / sqrtf(11));
        dio_mesh_release(mesh);
    }
}

static void uneven_scale_bends_normals_the_right_way(void **state) {
    dio_mesh *mesh = sample_empty();
    sample_add(mesh, (vec3s[]){{{1, 0, 0}}, {{0, 1, 0}}, {{0, 1, 1}}}, 3);
    dio_mesh_recalculate_normals(mesh, 90);
    dio_mesh_transform(mesh, glms_scale_make(dio_vec3(-2, 1, 1)));
    assert_vec3_near(mesh->normals.items[0], -0.44721f, 0.89443f, 0);
    assert_vec3_near(dio_polygon_normal(mesh, mesh->polygons.items), -0.44721f, 0.89443f, 0);
    dio_mesh_reverse_winding(mesh);
    assert_vec3_near(dio_polygon_normal(mesh, mesh->polygons.items), 0.44721f, -0.89443f, 0);
    dio_mesh_release(mesh);
}

static void fitting_centres_and_scales_evenly(void **state) {
    dio_mesh *mesh = sample_empty();
    sample_add(mesh, (vec3s[]){{{10, 0, 5}}, {{18, 0, 5}}, {{10, 4, 5}}}, 3);
    dio_mesh_transform(mesh, dio_fitting_matrix(dio_mesh_bounds(mesh), 2));
    assert_vec3_near(dio_mesh_bounds(mesh).min, -1, -0.5f, 0);
    assert_vec3_near(dio_mesh_bounds(mesh).max, 1, 0.5f, 0);
    dio_mesh_release(mesh);
}

static void appending_keeps_every_array_in_step(void **state) {
    dio_mesh *mesh = sample_grid(2), *part = sample_grid(3), *plain = sample_grid(2);
    dio_mesh_recalculate_normals(part, 90);
    dio_mesh_append(mesh, part, glms_translate_make(dio_vec3(0, 7, 0)));
    dio_mesh_append(mesh, plain, glms_mat4_identity());
    assert_int_equal(mesh->normals.count, 24);
    assert_int_equal(mesh->polygons.items[1].surface, 1);
    assert_vec3_near(mesh->normals.items[4], 0, 1, 0);
    assert_vec3_near(dio_corner_position(mesh, mesh->polygons.items[4].first_corner), 1, 7, 1);
    dio_mesh_release(mesh);
    dio_mesh_release(part);
    dio_mesh_release(plain);
}

static void a_hand_wound_cube_is_turned_to_face_out(void **state) {
    dio_mesh *mesh = sample_empty();
    sample_add_cube(mesh, glms_vec3_zero(), 0x2d);
    dio_mesh_wind_counter_clockwise(mesh);
    DIO_EACH (polygon, mesh->polygons)
        assert_float_equal(glms_vec3_dot(dio_polygon_normal(mesh, polygon),
                                         dio_corner_position(mesh, polygon->first_corner)),
                           1, 1e-6);
    dio_mesh_release(mesh);
}

DIO_SUITE(mesh_tools, cmocka_unit_test(normals_are_weighted_by_corner_angle),
          cmocka_unit_test(a_concave_corner_counts_by_its_inside_at_any_scale),
          cmocka_unit_test(uneven_scale_bends_normals_the_right_way),
          cmocka_unit_test(fitting_centres_and_scales_evenly),
          cmocka_unit_test(appending_keeps_every_array_in_step),
          cmocka_unit_test(a_hand_wound_cube_is_turned_to_face_out))
