#include "render/clusters/clusters.h"

#include "asset/material/surface_fields.h"
#include "asset/mesh/mesh_tools.h"
#include "asset/mesh/normals.h"
#include "asset/mesh/shapes.h"
#include "tests/asset/samples.h"

/* One corner of one triangle, as the renderer would find it. */
typedef struct drawn {
    const dio_cluster_group *group;
    uint32_t lane, polygon, source;
    vec3s position, normal, face_normal, span_u, span_v;
    vec2s uv;
    dio_pixel colour, face_colour;
    bool starts_an_edge;
} drawn;

typedef DIO_ARRAY(drawn) drawing;

static vec3s column(const float *rows, int entries, int entry, int count) {
    vec3s value = glms_vec3_zero();
    for (int i = 0; rows && i < count; i++)
        value.raw[i] = rows[i * dio_row_length(entries) + entry];
    return value;
}

static drawn corner_of(const dio_cluster *cluster, int triangle, int k) {
    int count = cluster->vertex_count,
        at = cluster->corners[k * dio_row_length(cluster->triangle_count) + triangle];
    assert_true(at < count);
    vec3s uv = column(cluster->uvs, count, at, 2);
    return (drawn){.polygon = cluster->polygons[triangle],
                   .source = cluster->sources[at],
                   .position = column(cluster->positions, count, at, 3),
                   .normal = column(cluster->normals, count, at, 3),
                   .face_normal = column(cluster->face_normals, cluster->triangle_count, triangle, 3),
                   .span_u = column(cluster->spans, count, at, 3),
                   .span_v = column(cluster->spans, count, at + 3 * dio_row_length(count), 3),
                   .uv = dio_vec2(uv.x, uv.y),
                   .colour = cluster->colours ? cluster->colours[at] : 0,
                   .face_colour = cluster->face_colours[triangle],
                   .starts_an_edge = cluster->edges[triangle] >> k & 1};
}

static drawing unpack(const dio_clusters *clusters) {
    drawing corners = {0};
    DIO_EACH (group, clusters->groups)
        for (uint32_t lane = 0; lane < group->count; lane++) {
            const dio_cluster *cluster = &clusters->clusters.items[group->first + lane];
            assert_int_equal((uintptr_t)cluster->positions % 64, 0);
            for (int i = 0; i < 3 * cluster->triangle_count; i++) {
                DIO_PUSH(corners, corner_of(cluster, i / 3, i % 3));
                DIO_LAST(corners).group = group;
                DIO_LAST(corners).lane = lane;
            }
        }
    test_keep(corners.items);
    return corners;
}

static drawing draw(dio_mesh *mesh, const char *flag) {
    dio_surface over = {0};
    if (flag)
        sample_set(&over, flag, 1);
    return unpack(dio_mesh_clusters(mesh, &over, NULL));
}

static void check_bounds(const dio_mesh *mesh, drawing corners) {
    assert_int_equal(corners.count, 3 * dio_mesh_triangle_count(mesh));
    for (size_t i = 0; i < corners.count; i++) {
        const drawn *own = &corners.items[i], *first = own - i % 3;
        assert_true(glms_vec3_eqv(own->position, mesh->positions.items[own->source]));
        assert_true(dio_box_overlaps(own->group->box, (dio_box){own->position, own->position}));
        vec3s facing = glms_vec3_crossn(glms_vec3_sub(first[1].position, first->position),
                                        glms_vec3_sub(first[2].position, first->position));
        float cosine = 0, sine = own->group->cone_sines[own->lane];
        for (int k = 0; k < 3; k++) {
            assert_true(fabsf(own->position.raw[k] - own->group->centres[k][own->lane]) <=
                        own->group->reaches[k][own->lane]);
            cosine += facing.raw[k] * own->group->cone_axes[k][own->lane];
        }
        assert_true(sine == 2 || cosine >= sqrtf(1 - sine * sine));
    }
}

static void a_smooth_mesh_fills_its_clusters(void **state) {
    dio_mesh *mesh = sample_torus(240, 80);
    drawing corners = draw(mesh, "gouraud");
    check_bounds(mesh, corners);
    assert_true(dio_mesh_triangle_count(mesh) / mesh->clusters->clusters.count >= 88);
    size_t *edges = test_keep(DIO_NEW(size_t, mesh->polygons.count));
    DIO_EACH (corner, corners) {
        vec3s core = glms_vec3_scale_as(dio_vec3(corner->position.x, 0, corner->position.z), 3);
        assert_true(glms_vec3_distance(corner->normal, glms_vec3_sub(corner->position, core)) < 2e-3f);
        assert_int_equal(corner->group->sides, DIO_SIDES_CLOSED_CCW);
        edges[corner->polygon] += corner->starts_an_edge;
    }
    for (size_t i = 0; i < mesh->polygons.count; i++)
        assert_int_equal(edges[i], 4);
    dio_mesh_release(mesh);
}

static void the_pool_changes_nothing(void **state) {
    dio_mesh *alone = sample_torus(200, 100), *shared = dio_mesh_copy(alone);
    dio_pool *pool = dio_pool_create(3);
    dio_surface over = {0};
    sample_set(&over, "gouraud", 1);
    drawing expected = draw(alone, "gouraud"), found = unpack(dio_mesh_clusters(shared, &over, pool));
    assert_int_equal(found.count, expected.count);
    for (size_t i = 0; i < found.count; i++)
        assert_true(found.items[i].source == expected.items[i].source &&
                    glms_vec3_eqv(found.items[i].normal, expected.items[i].normal));
    dio_pool_destroy(pool);
    dio_mesh_release(alone);
    dio_mesh_release(shared);
}

static void a_cube_is_closed_and_smooth_however_its_faces_wind(void **state) {
    for (unsigned clockwise = 0; clockwise < 64; clockwise++) {
        dio_mesh *mesh = sample_empty();
        sample_add_cube(mesh, glms_vec3_zero(), clockwise);
        drawing corners = draw(mesh, "gouraud");
        DIO_EACH (corner, corners) {
            bool is_clockwise = clockwise >> corner->polygon & 1;
            assert_int_equal(corner->group->sides, is_clockwise ? DIO_SIDES_CLOSED_CW : DIO_SIDES_CLOSED_CCW);
            vec3s expected = glms_vec3_scale(corner->position, (is_clockwise ? -1.0f : 1.0f) / sqrtf(3));
            assert_vec3_near(corner->normal, expected.x, expected.y, expected.z);
            assert_vec3_near(corner->group->shell_box.max, 1, 1, 1);
        }
        dio_mesh_release(mesh);
    }
}

static size_t count_sides(drawing corners, dio_sides sides) {
    size_t count = 0;
    DIO_EACH (corner, corners)
        count += corner->group->sides == sides;
    return count / 6;
}

static void a_hole_or_a_window_opens_a_shell(void **state) {
    dio_mesh *mesh = sample_empty();
    sample_add_cube(mesh, dio_vec3(5, 0, 0), 0);
    sample_add_cube(mesh, glms_vec3_zero(), 0);
    dio_surface glass = {0};
    sample_set(&glass, "opacity", 0.5f);
    DIO_LAST(mesh->polygons).surface = dio_mesh_add_surface(mesh, &glass);
    assert_int_equal(count_sides(draw(mesh, NULL), DIO_SIDES_OPEN), 6);
    assert_int_equal(count_sides(draw(mesh, "wireframe"), DIO_SIDES_OPEN), 12);
    mesh->polygons.count--;
    dio_mesh_changed(mesh, DIO_CHANGED_ANYTHING);
    assert_int_equal(count_sides(draw(mesh, NULL), DIO_SIDES_OPEN), 5);
    dio_mesh_release(mesh);
}

static void faces_back_to_back_are_paired(void **state) {
    dio_mesh *mesh = sample_empty();
    sample_add_cube(mesh, glms_vec3_zero(), 0);
    sample_add_cube(mesh, dio_vec3(2, 0, 0), 0);
    drawing corners = draw(mesh, NULL);
    assert_int_equal(count_sides(corners, DIO_SIDES_PAIRED), 2);
    assert_int_equal(count_sides(corners, DIO_SIDES_CLOSED_CCW), 10);
    dio_mesh_release(mesh);
}

static void given_normals_are_stored_for_the_counter_clockwise_side(void **state) {
    dio_mesh *mesh = sample_grid(2);
    dio_mesh_extend_corners(mesh, DIO_HAS_NORMALS);
    mesh->polygons.items[0].has = DIO_HAS_NORMALS;
    DIO_EACH (normal, mesh->normals)
        *normal = dio_vec3(3, -4, 0);
    assert_vec3_near(draw(mesh, "gouraud").items[0].normal, -0.6f, 0.8f, 0);
    sample_set(mesh->surfaces.items, "winding", DIO_WINDING_CCW);
    assert_vec3_near(draw(mesh, "gouraud").items[0].normal, 0.6f, -0.8f, 0);
    sample_set(mesh->surfaces.items, "winding", DIO_WINDING_CW);
    assert_vec3_near(draw(mesh, "gouraud").items[0].normal, -0.6f, 0.8f, 0);
    dio_mesh_release(mesh);
}

static void flat_polygons_share_vertices_and_overrides_share_clusters(void **state) {
    dio_mesh *mesh = sample_grid(8);
    for (uint32_t i = 0; i < mesh->polygons.count; i++)
        mesh->polygons.items[i].colour = i;
    drawing corners = draw(mesh, "shade");
    assert_true(mesh->clusters->clusters.count <= 2);
    DIO_EACH (corner, corners) {
        assert_int_equal(corner->face_colour, corner->polygon);
        assert_vec3_near(corner->face_normal, 0, 1, 0);
    }
    assert_ptr_equal(draw(mesh, "colour").items[0].group, draw(mesh, NULL).items[0].group);
    dio_mesh_release(mesh);
}

static void moved_positions_bring_their_normals_and_bounds(void **state) {
    dio_mesh *mesh = sample_grid(30);
    sample_set(mesh->surfaces.items, "winding", DIO_WINDING_CCW);
    for (int step = 0; step < 4; step++) {
        float slope = 0.75f * (float)step, length = sqrtf(1 + slope * slope);
        DIO_EACH (position, mesh->positions)
            position->y = slope * position->x;
        dio_mesh_changed(mesh, DIO_CHANGED_POSITIONS);
        drawing smooth = draw(mesh, "gouraud"), flat = draw(mesh, "shade");
        check_bounds(mesh, smooth);
        DIO_EACH (corner, smooth)
            assert_vec3_near(corner->normal, -slope / length, 1 / length, 0);
        DIO_EACH (corner, flat)
            assert_vec3_near(corner->face_normal, -slope / length, 1 / length, 0);
    }
    dio_mesh_release(mesh);
}

static void a_shell_that_grows_from_a_point_is_smooth_and_never_culled(void **state) {
    dio_mesh *mesh = sample_torus(40, 20), *full = dio_mesh_copy(mesh);
    for (int size = 0; size >= -1; size--) {
        for (size_t i = 0; i < mesh->positions.count; i++)
            mesh->positions.items[i] = glms_vec3_scale(full->positions.items[i], (float)size);
        dio_mesh_changed(mesh, DIO_CHANGED_POSITIONS);
        assert_int_equal(count_sides(draw(mesh, "gouraud"), DIO_SIDES_OPEN), 800);
    }
    drawing corners = draw(mesh, "gouraud");
    DIO_EACH (corner, corners)
        if (corner->source == 0)
            assert_vec3_near(corner->normal, 0, 0, 1);
    dio_mesh_release(mesh);
    dio_mesh_release(full);
}

static void corners_can_be_recoloured_apart(void **state) {
    dio_mesh *mesh = sample_grid(12);
    dio_mesh_extend_corners(mesh, DIO_HAS_COLOURS);
    DIO_EACH (polygon, mesh->polygons)
        polygon->has = DIO_HAS_COLOURS;
    for (uint32_t step = 0; step < 5; step++) {
        uint32_t apart = step / 3 * step * 1000;
        for (uint32_t i = 0; i < mesh->corners.count; i++)
            mesh->colours.items[i] = mesh->corners.items[i] * step + i / 4 * apart;
        dio_mesh_changed(mesh, DIO_CHANGED_COLOURS);
        drawing corners = draw(mesh, NULL);
        DIO_EACH (corner, corners)
            assert_int_equal(corner->colour, corner->source * step + corner->polygon * apart);
    }
    dio_mesh_release(mesh);
}

static void give_image(dio_mesh *mesh) {
    dio_texture *image = dio_chrome_create();
    assert_null(dio_surface_set(mesh->surfaces.items, dio_field_find(dio_surface_fields, "image"),
                                (dio_field_value){.texture = image}));
    dio_texture_release(image);
}

static void an_image_lies_upright_and_unmirrored_on_every_wall(void **state) {
    dio_mesh *mesh = sample_empty();
    sample_add_cube(mesh, glms_vec3_zero(), 0x15);
    give_image(mesh);
    drawing corners = draw(mesh, NULL);
    DIO_EACH (corner, corners) {
        vec3s at = corner->position;
        const float rightward[] = {-at.z, at.z, at.x, at.x, at.x, -at.x},
                    downward[] = {-at.y, -at.y, at.z, -at.z, -at.y, -at.y};
        assert_float_equal(corner->uv.x, (1 + rightward[corner->polygon]), 1e-6);
        assert_float_equal(corner->uv.y, (1 + downward[corner->polygon]), 1e-6);
    }
    dio_mesh_release(mesh);
}

static void spans_measure_each_chart(void **state) {
    dio_mesh *mesh = dio_shape_create("cylinder");
    give_image(mesh);
    drawing corners = draw(mesh, "tile");
    DIO_EACH (corner, corners) {
        bool is_cap = corner->normal.y != 0;
        assert_float_equal(glms_vec3_norm(corner->span_u), (is_cap ? 1 : GLM_PIf), 3e-3);
        assert_vec3_near(corner->span_v, 0, is_cap ? 0 : 1, is_cap ? 1 : 0);
    }
    dio_mesh_release(mesh);
}

static void shapes_are_closed_unit_solids(void **state) {
    for (const char *const *name = dio_shape_names; *name; name++) {
        dio_mesh *mesh = dio_shape_create(*name);
        bool is_plane = mesh->polygons.count == 1;
        drawing corners = draw(mesh, NULL);
        check_bounds(mesh, corners);
        assert_vec3_near(mesh->clusters->box.min, -0.5f, is_plane ? 0 : -0.5f, -0.5f);
        assert_vec3_near(mesh->clusters->box.max, 0.5f, is_plane ? 0 : 0.5f, 0.5f);
        DIO_EACH (corner, corners) {
            assert_int_equal(corner->group->sides, is_plane ? DIO_SIDES_OPEN : DIO_SIDES_CLOSED_CCW);
            assert_true(glms_vec3_dot(corner->normal,
                                      dio_polygon_normal(mesh, &mesh->polygons.items[corner->polygon])) >
                        0.99f);
        }
        dio_mesh_release(mesh);
    }
    assert_null(dio_shape_create("teapot"));
}

static void random_soups_lose_no_polygon(void **state) {
    uint64_t seed = 7;
    for (int round = 0; round < 60; round++) {
        dio_mesh *mesh = sample_empty();
        int positions = 1 + round * round / 4;
        for (int i = 0; i < positions; i++)
            dio_mesh_add_position(mesh, dio_vec3((float)(int)test_random(&seed, 0, 9),
                                                 (float)(int)test_random(&seed, 0, 9), (float)(i % 3)));
        int *expected = test_keep(DIO_NEW(int, 400));
        for (int i = 0; i < 10 + 6 * round; i++) {
            dio_corner corners[7];
            uint32_t count = (uint32_t)test_random(&seed, 1, 8);
            for (uint32_t k = 0; k < count; k++)
                corners[k].position = (uint32_t)test_random(&seed, 0, positions);
            dio_mesh_add_polygon(mesh, (dio_polygon){.corner_count = count}, corners);
            expected[i] = 3 * (int)(DIO_MAX(count, 3) - 2);
        }
        give_image(mesh);
        sample_set(mesh->surfaces.items, "gouraud", (float)(round % 2));
        drawing corners = draw(mesh, "tile");
        DIO_EACH (corner, corners) {
            expected[corner->polygon]--;
            assert_float_equal(glms_vec3_norm(corner->normal), (round % 2), 1e-5);
        }
        for (size_t i = 0; i < mesh->polygons.count; i++)
            assert_int_equal(expected[i], 0);
        dio_mesh_release(mesh);
    }
}

DIO_SUITE(clusters, cmocka_unit_test(a_smooth_mesh_fills_its_clusters),
          cmocka_unit_test(the_pool_changes_nothing),
          cmocka_unit_test(a_cube_is_closed_and_smooth_however_its_faces_wind),
          cmocka_unit_test(a_hole_or_a_window_opens_a_shell), cmocka_unit_test(faces_back_to_back_are_paired),
          cmocka_unit_test(given_normals_are_stored_for_the_counter_clockwise_side),
          cmocka_unit_test(flat_polygons_share_vertices_and_overrides_share_clusters),
          cmocka_unit_test(moved_positions_bring_their_normals_and_bounds),
          cmocka_unit_test(a_shell_that_grows_from_a_point_is_smooth_and_never_culled),
          cmocka_unit_test(corners_can_be_recoloured_apart),
          cmocka_unit_test(an_image_lies_upright_and_unmirrored_on_every_wall),
          cmocka_unit_test(spans_measure_each_chart), cmocka_unit_test(shapes_are_closed_unit_solids),
          cmocka_unit_test(random_soups_lose_no_polygon))
