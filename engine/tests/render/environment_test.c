/* Environments: where they lie, what they light, and their suns. */
#include "formats/assets.h"
#include "light/environment.h"
#include "tests/render/linear.h"

enum { WIDTH = 128, HEIGHT = 64 };

#define OUTSIDE "lighting physical\nbounce 0\n"

static vec3s direction_of(int texel) {
    div_t at = div(texel, WIDTH);
    float around = 2 * GLM_PIf * (((float)at.rem + 0.5f) / WIDTH - 0.5f),
          down = GLM_PIf * ((float)at.quot + 0.5f) / HEIGHT;
    return dio_vec3(sinf(down) * sinf(around), cosf(down), -sinf(down) * cosf(around));
}

static float solid_angle_of(int texel) {
    vec3s direction = direction_of(texel);
    return hypotf(direction.x, direction.z) * 2 * GLM_PIf * GLM_PIf / (WIDTH * HEIGHT);
}

static void write_environment(const vec3s *texels) {
    dio_bytes bytes;
    assert_true(dio_float_image_encode_exr((dio_float_image){(float *)texels, WIDTH, HEIGHT, 3}, "e.exr",
                                           &bytes, &(dio_report){0}));
    test_write_bytes("e.exr", test_keep(bytes.data), bytes.size);
}

/* Each channel is 1 plus that part of the direction, so a matte surface shows 1 plus two thirds of its
 * normal. */
static void an_image_lies_and_lights_as_described(void **state) {
    vec3s *texels = test_keep(DIO_NEW(vec3s, (size_t)WIDTH * HEIGHT));
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        texels[i] = glms_vec3_adds(direction_of(i), 1);
    write_environment(texels);
    vec3s ray = glms_vec3_normalize(glms_vec3_sub(wall_point(60, 10), dio_vec3(0, 0, 4)));
    assert_light(test_render_light("", OUTSIDE "environment e.exr 2\n" FRONT), 60, 10, 2 + 2 * ray.x,
                 2 + 2 * ray.y, 2 + 2 * ray.z, 0.01f);
    assert_light(
        test_render_light("", OUTSIDE "environment e.exr\n" FRONT WALL "colour 1 1 1\nmetal 1\nrough 0"), 60,
        10, 1 + ray.x, 1 + ray.y, 1 - ray.z, 0.01f);
    assert_light(test_render_light("", OUTSIDE "environment e.exr\n" FRONT WALL LAMBERT), 9, 9, 1, 1,
                 5 / 3.0f, 0.01f);
    assert_light(test_render_light("", OUTSIDE "environment e.exr 1 90\n" FRONT WALL LAMBERT), 9, 9, 1 / 3.0f,
                 1, 1, 0.03f);
}

static void a_sun_in_an_image_casts_shadows(void **state) {
    const int sun = 16 * WIDTH + WIDTH - 1; /* behind the camera, and half way up */
    vec3s *texels = test_keep(DIO_NEW(vec3s, (size_t)WIDTH * HEIGHT));
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        texels[i] = glms_vec3_broadcast(i == sun ? 2 * GLM_PIf / solid_angle_of(sun) : 0.2f);
    write_environment(texels);
    dio_float_image image =
        test_render_light("", OUTSIDE "environment e.exr\n" PARALLEL WALL LAMBERT "object box 0 2 2");
    assert_level(image, 8, 32, 0.2f + 2 * direction_of(sun).z, 0.02f);
    assert_level(image, 32, 32, 0.2f, 0.06f);
}

static void blurred_levels_match_a_sum_over_the_image(void **state) {
    vec3s *texels = test_keep(DIO_NEW(vec3s, (size_t)WIDTH * HEIGHT));
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        texels[i] = glms_vec3_broadcast(direction_of(i).x > 0.6f || direction_of(i).y > 0.9f ? 3 : 0.5f);
    dio_environment_map *map =
        dio_environment_from_image(dio_duplicate(texels, sizeof *texels * WIDTH * HEIGHT), WIDTH, HEIGHT);
    dio_panorama panorama = dio_environment_light_of(map, 1, 0, NULL, NULL).panorama;
    uint64_t seed = 1;
    for (int trial = 0; trial < 60; trial++) {
        vec3s axis = direction_of((int)test_random(&seed, 4 * WIDTH, WIDTH * (HEIGHT - 4)));
        float roughness = (float)(trial % 6 + 3) / 8, sum = 0, weights = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            float cosine = glms_vec3_dot(axis, direction_of(i));
            float weight = solid_angle_of(i) * fmaxf(cosine, 0) /
                           powf((1 + cosine) / 2 * (powf(roughness, 4) - 1) + 1, 2);
            sum += weight * texels[i].x;
            weights += weight;
        }
        assert_float_equal(dio_panorama_radiance(&panorama, axis, roughness).x, sum / weights,
                           0.06f * sum / weights);
    }
    dio_environment_release(map);
}

static vec3s sky_with_sun_at(dio_environment_map *sky, float degrees, vec3s toward) {
    dio_light sun = {.direction = dio_vec3(-cosf(glm_rad(degrees)), -sinf(glm_rad(degrees)), 0)};
    dio_panorama panorama = dio_environment_light_of(sky, 1, 0, &sun, NULL).panorama;
    return dio_panorama_radiance(&panorama, glms_vec3_normalize(toward), 0);
}

static void the_sky_follows_the_sun_from_noon_to_dusk(void **state) {
    dio_environment_map *sky = dio_environment_sky();
    vec3s west = dio_vec3(1, 0.05f, 0.1f), east = dio_vec3(-1, 0.05f, 0), up = dio_vec3(0, 1, 0.5f);
    vec3s noon = sky_with_sun_at(sky, 70, up), glow = sky_with_sun_at(sky, 1, west);
    assert_true(noon.z > 1.5f * noon.x && glow.x > 2 * glow.z);
    assert_true(glow.x > 3 * sky_with_sun_at(sky, 1, east).x);
    assert_true(sky_with_sun_at(sky, -8, up).z < noon.z / 10);
    assert_float_equal(sky_with_sun_at(sky, 3.99f, west).x, sky_with_sun_at(sky, 4.01f, west).x, 0.02f);
    assert_true(glms_vec3_eqv(sky_with_sun_at(sky, 70, up), noon));
    dio_environment_release(sky);
}

static void a_file_is_read_once_for_all_reloads(void **state) {
    write_environment(test_keep(DIO_NEW(vec3s, (size_t)WIDTH * HEIGHT)));
    dio_report report = {0};
    dio_files *files = dio_files_create();
    const dio_file *file = dio_files_admit(files, "e.exr", &report);
    dio_assets *assets = dio_assets_create(files, NULL);
    dio_environment_map *maps[2];
    for (size_t i = 0; i < DIO_COUNT(maps); i++) {
        dio_assets_begin(assets);
        maps[i] = dio_assets_environment(assets, file, &report);
        dio_assets_sweep(assets);
    }
    assert_true(maps[0] && maps[0] == maps[1]);
    for (size_t i = 0; i < DIO_COUNT(maps); i++)
        dio_environment_release(maps[i]);
    dio_assets_destroy(assets);
    dio_files_destroy(files);
}

DIO_SUITE(environment, cmocka_unit_test(a_file_is_read_once_for_all_reloads),
          cmocka_unit_test(an_image_lies_and_lights_as_described),
          cmocka_unit_test(a_sun_in_an_image_casts_shadows),
          cmocka_unit_test(blurred_levels_match_a_sum_over_the_image),
          cmocka_unit_test(the_sky_follows_the_sun_from_noon_to_dusk))
