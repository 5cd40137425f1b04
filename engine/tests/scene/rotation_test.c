#include "scene/rotation.h"
#include "tests/scene/vectors.h"

static vec3s turned_in_steps(vec3s point, vec3s degrees) {
    point = glms_vec3_rotate(point, glm_rad(degrees.x), dio_vec3(1, 0, 0));
    point = glms_vec3_rotate(point, glm_rad(degrees.z), dio_vec3(0, 0, 1));
    return glms_vec3_rotate(point, glm_rad(degrees.y), dio_vec3(0, 1, 0));
}

static void turns_about_x_then_z_then_y(void **state) {
    uint64_t seed = 2;
    for (int i = 0; i < 500; i++) {
        vec3s angles = test_random_vector(&seed, -400, 400), point = test_random_vector(&seed, -1, 1);
        if (i % 10 == 0)
            angles.z = i % 20 ? 90 : -90; /* where X and Y coincide */
        vec3s wanted = turned_in_steps(point, angles);
        versors rotation = dio_rotation_from_angles(angles);
        assert_near(glms_mat4_mulv3(dio_rotation_matrix(angles), point, 1), wanted);
        assert_near(glms_quat_rotatev(rotation, point), wanted);
        assert_near(turned_in_steps(point, dio_rotation_angles(rotation)), wanted);
    }
}

static void quarter_turns_are_exact(void **state) {
    vec3s turned = glms_mat4_mulv3(dio_rotation_matrix(dio_vec3(0, 36090, 0)), dio_vec3(1000, 0, 0), 1);
    assert_true(turned.x == 0 && turned.y == 0 && turned.z == -1000);
}

static void looks_along_any_direction_whatever_the_up(void **state) {
    const vec3s cases[][2] = {{{{0, -1, 0}}, {{0, 1, 0}}},    {{{0, 5, 0}}, {{0, 1, 0}}},
                              {{{1, 1, 1}}, {{2, 2, 2}}},     {{{1, 0, 0}}, {{0, 0, 0}}},
                              {{{0, 0, 1e30f}}, {{0, 1, 1}}}, {{{1e-30f, 0, 0}}, {{0, 1e-30f, 0}}}};
    const vec3s forwards[] = {{{0, -1, 0}}, {{0, 1, 0}}, {{0.57735f, 0.57735f, 0.57735f}},
                              {{1, 0, 0}},  {{0, 0, 1}}, {{1, 0, 0}}};
    for (int i = 0; i < 6; i++)
        assert_near(glms_quat_rotatev(dio_rotation_looking(cases[i][0], cases[i][1]), DIO_FORWARD),
                    forwards[i]);

    /* Seen from above, as on a plan: X to the right, and -Z at the top. */
    versors down = dio_rotation_looking(dio_vec3(0, -1, 0), DIO_UP);
    assert_at(glms_quat_rotatev(down, DIO_UP), 0, 0, -1);
    assert_at(glms_quat_rotatev(down, dio_vec3(1, 0, 0)), 1, 0, 0);
}

DIO_SUITE(rotation, cmocka_unit_test(turns_about_x_then_z_then_y), cmocka_unit_test(quarter_turns_are_exact),
          cmocka_unit_test(looks_along_any_direction_whatever_the_up))
