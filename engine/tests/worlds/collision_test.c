/* Sweeps against brushes and triangles, checked against distances worked out another way. */
#include "asset/animation/posed_solid.h"
#include "asset/mesh/shapes.h"
#include "asset/model.h"
#include "physics/collision.h"
#include "rays/touch.h"
#include "tests/scene/vectors.h"

static const dio_box unit_cube = {{{-0.5f, -0.5f, -0.5f}}, {{0.5f, 0.5f, 0.5f}}};

static dio_node add_shape(dio_scene *scene, const char *name, bool as_brush) {
    dio_mesh *mesh = dio_shape_create(name);
    if (as_brush)
        mesh->solid = dio_solid_box(unit_cube, DIO_CONTENTS_SOLID);
    dio_model *model = dio_model_from_mesh(mesh);
    dio_node node = dio_scene_add_object(scene, model);
    dio_model_release(model);
    return node;
}

/* From a point to a turned box of this size at the origin. */
static float distance_to_box(vec3s point, versors turn, vec3s size) {
    vec3s local = glms_vec3_abs(glms_quat_rotatev(glms_quat_inv(turn), point));
    return glms_vec3_norm(glms_vec3_maxv(glms_vec3_muladds(size, -0.5f, local), glms_vec3_zero()));
}

static void a_sphere_stops_at_its_radius(void **state) {
    uint64_t seed = 5;
    int hits = 0;
    for (int trial = 0; trial < 4000; trial++) {
        dio_scene *scene = dio_scene_create();
        dio_node box = add_shape(scene, "box", trial % 2);
        vec3s size = test_random_vector(&seed, 0.2, 3);
        dio_node_set_scale(scene, box, size);
        dio_node_set_rotation(scene, box, test_random_vector(&seed, -180, 180));
        versors turn = dio_node_orientation(scene, box);

        float radius = (float)test_random(&seed, 0.1, 1);
        vec3s from = glms_vec3_scale_as(test_random_vector(&seed, -1, 1), 5);
        dio_sweep sweep = {
            {.radius = radius}, from, glms_vec3_sub(test_random_vector(&seed, -3, 3), from), .gap = 0};
        dio_obstacles obstacles = dio_obstacles_of(scene);
        dio_hit hit;
        if (dio_collide_sweep(&obstacles, &sweep, &hit)) {
            hits++;
            assert_float_equal(distance_to_box(hit.position, turn, size), radius, 2e-4);
            assert_float_equal(
                distance_to_box(glms_vec3_muladds(hit.normal, -radius, hit.position), turn, size), 0, 2e-3);
        }
        for (int i = 0; i <= 50; i++)
            assert_true(distance_to_box(glms_vec3_lerp(from, hit.position, (float)i / 50), turn, size) >
                        radius - 2e-4f);
        dio_scene_destroy(scene);
    }
    assert_in_range(hits, 500, 3500);
}

static void a_box_meets_a_brush_where_it_meets_its_triangles(void **state) {
    dio_scene *scenes[] = {dio_scene_create(), dio_scene_create()};
    for (int i = 0; i < 2; i++)
        add_shape(scenes[i], "box", i);
    uint64_t seed = 6;
    for (int trial = 0; trial < 4000; trial++) {
        vec3s from = glms_vec3_scale_as(test_random_vector(&seed, -1, 1), 4),
              reach = test_random_vector(&seed, 0.05, 1);
        dio_sweep sweep = {{.reach = reach},
                           from,
                           glms_vec3_scale(glms_vec3_sub(test_random_vector(&seed, -0.5, 0.5), from), 50),
                           .gap = 0};
        for (int i = 0; i < 2; i++) {
            dio_obstacles obstacles = dio_obstacles_of(scenes[i]);
            dio_hit hit;
            assert_true(dio_collide_sweep(&obstacles, &sweep, &hit));
            assert_float_equal(glms_vec3_max(glms_vec3_sub(glms_vec3_abs(hit.position), reach)), 0.5, 1e-4);
        }
    }
    for (int i = 0; i < 2; i++)
        dio_scene_destroy(scenes[i]);
}

static void no_ray_slips_between_triangles(void **state) {
    dio_scene *scene = dio_scene_create();
    dio_node ball = add_shape(scene, "sphere", false);
    dio_node_set_rotation(scene, ball, dio_vec3(10, 20, 30));
    dio_node_set_scale(scene, ball, dio_vec3(3, -7, 100));
    dio_node_set_position(scene, ball, dio_vec3(1000, 0, 0));
    const dio_mesh *mesh = dio_node_model(scene, ball)->parts.items[0].mesh;
    mat4s world = dio_node_world(scene, ball);
    dio_obstacles obstacles = dio_obstacles_of(scene);
    uint64_t seed = 7;
    for (size_t corner = 0; corner + 1 < mesh->corners.count; corner++)
        for (int share = 0; share < 4; share++) {
            /* At a vertex, and then at points along an edge. */
            vec3s aim =
                glms_vec3_lerp(mesh->positions.items[mesh->corners.items[corner]],
                               mesh->positions.items[mesh->corners.items[corner + 1]], (float)share / 4);
            vec3s from = glms_mat4_mulv3(world, test_random_vector(&seed, -0.2, 0.2), 1);
            vec3s direction = glms_vec3_normalize(glms_vec3_sub(glms_mat4_mulv3(world, aim, 1), from));
            dio_hit hit;
            assert_true(dio_collide_ray(&obstacles, dio_widen(from), direction, INFINITY, &hit));
        }
    dio_scene_destroy(scene);
}

static void a_ray_finds_the_nearest_of_many(void **state) {
    enum { BOXES = 300 };
    dio_scene *scene = dio_scene_create();
    uint64_t seed = 8;
    vec3s places[BOXES];
    for (int i = 0; i < BOXES; i++)
        dio_node_set_position(scene, add_shape(scene, "box", false),
                              places[i] = test_random_vector(&seed, -5, 5));
    dio_obstacles obstacles = dio_obstacles_of(scene);
    for (int trial = 0; trial < 500; trial++) {
        vec3s from = test_random_vector(&seed, -5, 5);
        from.y = 10;
        float highest = -INFINITY;
        for (int i = 0; i < BOXES; i++)
            if (fabsf(places[i].x - from.x) < 0.5f && fabsf(places[i].z - from.z) < 0.5f)
                highest = fmaxf(highest, places[i].y + 0.5f);
        dio_hit hit;
        assert_int_equal(dio_collide_ray(&obstacles, dio_widen(from), dio_vec3(0, -1, 0), INFINITY, &hit),
                         highest > -INFINITY);
        if (highest > -INFINITY)
            assert_at(hit.position, from.x, highest, from.z);
    }
    dio_scene_destroy(scene);
}

/* The morph shears a cube, sliding each point along X by its height. */
static void a_posed_mesh_is_hit_where_it_now_is(void **state) {
    dio_mesh *cube = dio_shape_create("box");
    dio_morph shear = {.positions = DIO_NEW(vec3s, cube->positions.count)};
    for (size_t i = 0; i < cube->positions.count; i++)
        shear.positions[i].x = cube->positions.items[i].y;
    DIO_PUSH(cube->morphs, shear);
    uint64_t seed = 3;
    for (uint64_t stamp = 0; stamp < 50; stamp++) {
        float weight = (float)test_random(&seed, -20, 20), height = (float)test_random(&seed, -0.49, 0.49);
        const dio_solid *posed =
            dio_posed_facets(&cube->posed, cube, &(dio_pose){.morph_weights = &weight}, stamp);
        dio_sweep down_z = {.from = dio_vec3(weight * height + 0.4f, height, 3), .path = dio_vec3(0, 0, -6)};
        dio_hit hit;
        assert_true(dio_collide_solid(posed, glms_mat4_identity(), DIO_CONTENTS_SOLID, &down_z, &hit));
        assert_at(hit.position, down_z.from.x, height, 0.5f);
        down_z.from.x += 0.2f;
        assert_false(dio_collide_solid(posed, glms_mat4_identity(), DIO_CONTENTS_SOLID, &down_z, &hit));
    }
    dio_mesh_release(cube);
}

DIO_SUITE(collision, cmocka_unit_test(a_posed_mesh_is_hit_where_it_now_is),
          cmocka_unit_test(a_sphere_stops_at_its_radius),
          cmocka_unit_test(a_box_meets_a_brush_where_it_meets_its_triangles),
          cmocka_unit_test(no_ray_slips_between_triangles), cmocka_unit_test(a_ray_finds_the_nearest_of_many))
