#include "rays/search.h"
#include "rays/triangle_tree.h"
#include "tests/support/harness.h"

static vec3s random_point(uint64_t *seed, double reach) {
    vec3s point;
    for (int axis = 0; axis < 3; axis++)
        point.raw[axis] = (float)test_random(seed, -reach, reach);
    return point;
}

static void check_child(const dio_hierarchy *tree, const dio_box *boxes, int32_t child, dio_box around,
                        int depth, int *visits) {
    assert_true(depth <= DIO_HIERARCHY_DEPTH);
    if (child < 0) {
        DIO_EACH_ITEM (item, tree, ~child) {
            assert_true(dio_box_holds(around, boxes[*item]));
            visits[*item]++;
        }
        return;
    }
    const dio_branch *branch = &tree->branches.items[child];
    for (int i = 0; i < DIO_BRANCHING && branch->children[i]; i++) {
        assert_true(dio_box_holds(around, dio_child_box(branch, i)));
        check_child(tree, boxes, branch->children[i], dio_child_box(branch, i), depth + 1, visits);
    }
}

static dio_box box_of(const void *boxes, uint32_t item) {
    return ((const dio_box *)boxes)[item];
}

static void every_box_is_held_once_however_they_lie_or_move(void **state) {
    enum { COUNT = 5000, SCATTERED = 0, HEAPED, EVER_FURTHER, LAYOUTS };
    uint64_t seed = 5;
    dio_box *boxes = test_keep(DIO_NEW(dio_box, COUNT));
    dio_hierarchy tree = {0};
    for (int layout = SCATTERED; layout < LAYOUTS; layout++) {
        for (int i = 0; i < COUNT; i++) {
            vec3s at = layout == SCATTERED ? random_point(&seed, 9)
                       : layout == HEAPED  ? glms_vec3_one()
                                           : dio_vec3((float)exp2(test_random(&seed, -120, 127)), 0, 0);
            boxes[i] = i % 7 ? (dio_box){at, glms_vec3_adds(at, 0.1f)} : DIO_EMPTY_BOX;
        }
        int *visits = test_keep(DIO_NEW(int, COUNT));
        dio_hierarchy_build(&tree, boxes, COUNT);
        check_child(&tree, boxes, 0, tree.box, 0, visits);
        for (int i = 0; i < COUNT; i++)
            boxes[i].min = boxes[i].max = random_point(&seed, 20);
        dio_hierarchy_refit(&tree, box_of, boxes);
        check_child(&tree, boxes, 0, tree.box, 0, visits);
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(visits[i], i % 7 ? 2 : 0);
    }
    dio_hierarchy_build(&tree, &DIO_EMPTY_BOX, 1);
    assert_int_equal(tree.count, 0);
    dio_hierarchy_free(&tree);
}

static void a_search_finds_every_box_that_the_path_passes_through(void **state) {
    enum { COUNT = 1000, STOPS = 20 };
    uint64_t seed = 6;
    dio_box *boxes = test_keep(DIO_NEW(dio_box, COUNT));
    for (int i = 0; i < COUNT; i++) {
        vec3s at = random_point(&seed, 9);
        boxes[i] = (dio_box){at, glms_vec3_add(at, glms_vec3_abs(random_point(&seed, 2)))};
    }
    dio_hierarchy tree = {0};
    dio_hierarchy_build(&tree, boxes, COUNT);
    int met = 0, offered = 0;
    for (int trial = 0; trial < 60; trial++) {
        vec3s from = random_point(&seed, 9), path = random_point(&seed, 9);
        vec3s reach = glms_vec3_abs(random_point(&seed, trial % 2));
        path.raw[trial % 3] *= (float)(trial % 4 != 0);
        bool is_found[COUNT] = {0};
        dio_search search;
        dio_search_begin(&search, &tree, dio_beam_of(from, path, reach));
        for (int32_t leaf; (leaf = dio_search_next(&search, 1)) >= 0;)
            DIO_EACH_ITEM (item, &tree, leaf) {
                is_found[*item] = true;
                offered++;
            }
        for (int stop = 0; stop <= STOPS; stop++) {
            vec3s at = glms_vec3_muladds(path, (float)stop / STOPS, from);
            for (int i = 0; i < COUNT; i++)
                if (dio_box_overlaps(boxes[i],
                                     (dio_box){glms_vec3_sub(at, reach), glms_vec3_add(at, reach)})) {
                    assert_true(is_found[i]);
                    met++;
                }
        }
    }
    assert_true(met > 500 && offered < 60 * COUNT / 8);
    dio_hierarchy_free(&tree);
}

static bool is_even(void *context, const dio_ray_hit *hit) {
    return hit->triangle % 2 == 0;
}

/* By the plane, and then the side of each edge. */
static float distance_to(const vec3s corners[3], const dio_ray_query *ray) {
    vec3s normal =
        glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
    float distance =
        glms_vec3_dot(normal, glms_vec3_sub(corners[0], ray->origin)) / glms_vec3_dot(normal, ray->direction);
    vec3s at = glms_vec3_muladds(ray->direction, distance, ray->origin);
    for (int k = 0; k < 3; k++) {
        vec3s edge = glms_vec3_sub(corners[(k + 1) % 3], corners[k]);
        if (glms_vec3_dot(normal, glms_vec3_cross(edge, glms_vec3_sub(at, corners[k]))) < 0)
            return INFINITY;
    }
    return distance > ray->near && distance < ray->far ? distance : INFINITY;
}

static void a_ray_finds_the_nearest_triangle_with_any_instructions(void **state) {
    enum { COUNT = 600 };
    uint64_t seed = 7;
    vec3s(*corners)[3] = test_keep(DIO_NEW(vec3s, 3 * COUNT));
    for (int i = 0; i < COUNT; i++) {
        vec3s middle = random_point(&seed, 5);
        for (int k = 0; k < 3; k++)
            corners[i][k] = glms_vec3_add(middle, random_point(&seed, 1));
    }
    dio_triangle_tree tree = {0};
    dio_triangle_tree_build(&tree, *corners, COUNT);
    int hits = 0;
    for (int trial = 0; trial < 400; trial++) {
        dio_ray_query ray = {random_point(&seed, 5), random_point(&seed, 2), (float)(trial % 2),
                             trial % 3 ? INFINITY : 3, .accepts = trial % 5 ? NULL : is_even};
        ray.direction.raw[trial % 3] *= (float)(trial % 7 != 0);
        float nearest = INFINITY;
        for (int i = 0; i < COUNT; i += ray.accepts ? 2 : 1)
            nearest = fminf(nearest, distance_to(corners[i], &ray));
        dio_ray_hit hit = {0}, other = {0};
        assert_int_equal(dio_triangle_tree_cast(&tree, &ray, DIO_SIMD_BASE, &hit), nearest < INFINITY);
        dio_triangle_tree_cast(&tree, &ray,
                               dio_simd_is_supported(DIO_SIMD_AVX2) ? DIO_SIMD_AVX2 : DIO_SIMD_AUTO, &other);
        assert_memory_equal(&hit, &other, sizeof hit);
        ray.any_will_do = true;
        assert_int_equal(dio_triangle_tree_cast(&tree, &ray, DIO_SIMD_AUTO, &other), nearest < INFINITY);
        if (nearest == INFINITY)
            continue;
        hits++;
        const vec3s *struck = corners[hit.triangle];
        vec3s at = glms_vec3_muladds(glms_vec3_sub(struck[1], struck[0]), hit.u, struck[0]);
        at = glms_vec3_muladds(glms_vec3_sub(struck[2], struck[0]), hit.v, at);
        assert_float_equal(hit.distance, nearest, 1e-3);
        assert_true(glms_vec3_distance(at, glms_vec3_muladds(ray.direction, nearest, ray.origin)) < 1e-3f);
    }
    assert_true(hits > 100);
    dio_triangle_tree_free(&tree);
}

enum { RINGS = 48, SIDES = 96 };

static vec3s on_globe(int ring, int side) {
    float down = GLM_PIf * (float)ring / RINGS, round = 2 * GLM_PIf * (float)(side % SIDES) / SIDES;
    float out = ring % RINGS ? 7 * sinf(down) : 0;
    return dio_vec3(3 + out * cosf(round), 7 * cosf(down), out * sinf(round) - 11);
}

static void no_ray_slips_between_triangles_that_share_an_edge(void **state) {
    DIO_ARRAY(vec3s) corners = {0};
    for (int ring = 0; ring < RINGS; ring++)
        for (int side = 0; side < SIDES; side++)
            for (int k = 0; k < 6; k++)
                DIO_PUSH(corners, on_globe(ring + "011010"[k] - '0', side + "001011"[k] - '0'));
    dio_triangle_tree tree = {0};
    dio_triangle_tree_build(&tree, test_keep(corners.items), corners.count / 3);
    uint64_t seed = 8;
    int slipped = 0;
    for (size_t i = 0; i < corners.count; i++) {
        float along = i % 4 ? (float)test_random(&seed, 0, 1) : 0;
        vec3s aim = glms_vec3_lerp(corners.items[i], corners.items[i / 3 * 3 + (i + 1) % 3], along);
        vec3s from = glms_vec3_add(dio_vec3(3, 0, -11), random_point(&seed, 3));
        dio_ray_hit hit;
        slipped += !dio_triangle_tree_cast(&tree, &(dio_ray_query){from, glms_vec3_sub(aim, from), .far = 2},
                                           DIO_SIMD_AUTO, &hit);
    }
    dio_triangle_tree_free(&tree);
    assert_int_equal(slipped, 0);
}

/* The ground is the plane y = x / 4, and the rays start a millimetre above it. */
static void a_ray_is_exact_beside_a_vast_ground(void **state) {
    const vec3s ground[] = {{{-4e6f, -1e6f, -3e6f}}, {{4e6f, 1e6f, -3e6f}}, {{0, 0, 5e6f}}};
    dio_triangle_tree tree = {0};
    dio_triangle_tree_build(&tree, ground, 1);
    uint64_t seed = 9;
    for (int i = 0; i < 1000; i++) {
        dio_ray_query query = {{{0, 0.001f, 7}}, glms_vec3_normalize(random_point(&seed, 1)), .far = 1e9f};
        float descent = query.direction.x / 4 - query.direction.y;
        dio_ray_hit hit;
        if (fabsf(descent) < 0.1f)
            continue;
        assert_int_equal(dio_triangle_tree_cast(&tree, &query, DIO_SIMD_AUTO, &hit), descent > 0);
        if (descent > 0)
            assert_float_equal(hit.distance, 0.001f / descent, 1e-6f);
    }
    dio_triangle_tree_free(&tree);
}

DIO_SUITE(rays, cmocka_unit_test(no_ray_slips_between_triangles_that_share_an_edge),
          cmocka_unit_test(every_box_is_held_once_however_they_lie_or_move),
          cmocka_unit_test(a_search_finds_every_box_that_the_path_passes_through),
          cmocka_unit_test(a_ray_finds_the_nearest_triangle_with_any_instructions),
          cmocka_unit_test(a_ray_is_exact_beside_a_vast_ground))
