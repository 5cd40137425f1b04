#include "asset/mesh/triangulate.h"

#include "tests/asset/samples.h"

/* Checks that the triangles all wind as the polygon does, and returns their area. */
static double covered_area(const vec3s *points, uint32_t count, double facing) {
    dio_mesh *mesh = sample_empty();
    sample_add(mesh, points, count);
    dio_triangle *triangles = DIO_NEW(dio_triangle, count);
    assert_int_equal(dio_polygon_triangulate(mesh, 0, triangles), count - 2);
    double total = 0;
    for (uint32_t i = 0; i < count - 2; i++) {
        for (int k = 0; k < 3; k++)
            assert_true(triangles[i].corners[k] < count);
        vec3s a = points[triangles[i].corners[0]], b = points[triangles[i].corners[1]],
              c = points[triangles[i].corners[2]];
        double area =
            (((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x)) / 2;
        assert_true(area * facing >= 0);
        total += fabs(area);
    }
    free(triangles);
    dio_mesh_release(mesh);
    return total;
}

static void check_against_shoelace(const vec3s *points, uint32_t count) {
    double area = 0;
    for (uint32_t i = 0, j = count - 1; i < count; j = i++)
        area += ((double)points[j].x * points[i].y - (double)points[i].x * points[j].y) / 2;
    assert_true(fabs(covered_area(points, count, area) / fabs(area) - 1) < 1e-9);
}

static void check_every_start_both_ways(const vec2s *outline, uint32_t count, double area) {
    vec3s *points = test_keep(DIO_NEW(vec3s, count));
    for (uint32_t start = 0; start < count; start++)
        for (int way = -1; way <= 1; way += 2) {
            for (uint32_t i = 0; i < count; i++) {
                vec2s at = outline[(start + (way > 0 ? i : count - i)) % count];
                points[i] = dio_vec3(at.x, at.y, 0);
            }
            assert_true(covered_area(points, count, way) == area);
        }
}

static void concave_polygons_cover_their_area(void **state) {
    const vec2s ell[] = {{{2, 1}}, {{1, 1}}, {{1, 2}}, {{0, 2}}, {{0, 0}}, {{2, 0}}};
    check_every_start_both_ways(ell, DIO_COUNT(ell), 3);
    const vec2s dart[] = {{{0, 0}}, {{2, 1}}, {{4, 0}}, {{2, 3}}};
    check_every_start_both_ways(dart, DIO_COUNT(dart), 4);
}

static void a_wall_with_a_window_cut_through_a_slit(void **state) {
    const vec2s wall[] = {{{0, 0}}, {{4, 0}}, {{4, 4}}, {{0, 4}}, {{0, 0}},
                          {{1, 1}}, {{1, 3}}, {{3, 3}}, {{3, 1}}, {{1, 1}}};
    check_every_start_both_ways(wall, DIO_COUNT(wall), 12);
    const vec2s two_windows[] = {{{0, 0}}, {{1, 0}}, {{1, 1}}, {{1, 2}}, {{2, 2}}, {{2, 1}},
                                 {{1, 1}}, {{1, 0}}, {{3, 0}}, {{3, 1}}, {{3, 2}}, {{4, 2}},
                                 {{4, 1}}, {{3, 1}}, {{3, 0}}, {{5, 0}}, {{5, 3}}, {{0, 3}}};
    check_every_start_both_ways(two_windows, DIO_COUNT(two_windows), 13);
}

static void repeated_and_collinear_corners_are_harmless(void **state) {
    const vec2s outline[] = {{{0, 0}}, {{1, 0}}, {{2, 0}}, {{2, 0}}, {{2, 1}}, {{1, 1}},
                             {{1, 1}}, {{1, 2}}, {{0, 2}}, {{0, 1}}, {{0, 0}}};
    check_every_start_both_ways(outline, DIO_COUNT(outline), 3);
}

static void random_stars_are_covered_exactly(void **state) {
    uint64_t seed = 1;
    for (uint32_t count = 5; count < 30000; count += 1 + count / 8 + (count > 500 ? 9000 : 0)) {
        vec3s *points = test_keep(DIO_NEW(vec3s, count));
        for (uint32_t i = 0; i < count; i++) {
            double angle = 2 * GLM_PI * i / count, radius = test_random(&seed, 0.2, 1);
            points[i] = dio_vec3((float)(radius * cos(angle)), (float)(radius * sin(angle)), 0);
        }
        check_against_shoelace(points, count);
    }
}

static void a_spiral_and_a_comb_of_100000_corners(void **state) {
    enum { COUNT = 100000 };
    vec3s *points = test_keep(DIO_NEW(vec3s, COUNT));
    for (int i = 0; i < COUNT; i++) {
        double angle = 0.01 * DIO_MIN(i, COUNT - 1 - i), radius = angle + (i < COUNT / 2 ? 8 : 5);
        points[i] = dio_vec3((float)(radius * cos(angle)), (float)(radius * sin(angle)), 0);
    }
    check_against_shoelace(points, COUNT);
    for (int i = 0; i < COUNT; i++) {
        int step = (i + 1) / 2;
        points[i] = dio_vec3((float)step, i == 0 || i == COUNT - 1 ? -1 : i & 2 ? 0 : 9, 0);
    }
    points[0].x = 1;
    points[COUNT - 1].x = points[COUNT - 2].x;
    check_against_shoelace(points, COUNT);
}

static void scribbles_and_points_still_give_every_triangle(void **state) {
    uint64_t seed = 2;
    vec3s *points = test_keep(DIO_NEW(vec3s, 3000));
    assert_true(covered_area(points, 3000, 0) == 0);
    for (int i = 0; i < 3000; i++)
        points[i] = dio_vec3((float)test_random(&seed, -1, 1), (float)test_random(&seed, -1, 1), 0);
    assert_true(covered_area(points, 3000, 0) > 0);
}

DIO_SUITE(triangulate, cmocka_unit_test(concave_polygons_cover_their_area),
          cmocka_unit_test(a_wall_with_a_window_cut_through_a_slit),
          cmocka_unit_test(repeated_and_collinear_corners_are_harmless),
          cmocka_unit_test(random_stars_are_covered_exactly),
          cmocka_unit_test(a_spiral_and_a_comb_of_100000_corners),
          cmocka_unit_test(scribbles_and_points_still_give_every_triangle))
