#include "tests/formats/model_checks.h"
#include "tests/formats/small_house.h"
#include "tests/runtime/opened.h"

#include <jansson.h>
#include <string.h>

static json_t *document_of(const char *path) {
    const uint8_t *bytes = test_read_bytes(path).data;
    uint32_t length;
    memcpy(&length, bytes + 12, sizeof length);
    json_t *document = json_loadb((const char *)bytes + 20, length, 0, NULL);
    assert_non_null(document);
    return document;
}

static size_t count_in(const char *path, const char *list) {
    json_t *document = document_of(path);
    size_t count = json_array_size(json_object_get(document, list));
    json_decref(document);
    return count;
}

/* The mean difference of a channel, out of 255. */
static double difference(const char *a, const char *b, const char *options) {
    test_run_ok("diorama render %s -o a.png --size 64x48 %s", a, options);
    test_run_ok("diorama render %s -o b.png --size 64x48 %s", b, options);
    dio_image first = test_read_picture("a.png"), second = test_read_picture("b.png");
    double sum = 0;
    for (int i = 0; i < 64 * 48; i++)
        for (int shift = 0; shift < 24; shift += 8)
            sum += abs((int)(first.pixels[i] >> shift & 255) - (int)(second.pixels[i] >> shift & 255));
    return sum / (64 * 48 * 3);
}

static void a_model_keeps_its_parts_skin_clips_and_variants(void **state) {
    write_small_house();
    test_run_ok("diorama convert house.gltf copy.glb --scale 2 --strict");
    dio_scene *scene = test_open_scene("camera 2 0 9  0 0 -1  0 1 0  5\nobject copy.glb\nname house\n"
                                       "animation all\nskin night\ncamera house/Eye\nend");
    assert_true(dio_runtime_seek(opened.runtime, 0.5, 30, &opened.report));
    assert_middle(0, 0, 255);
    assert_near(test_world_position("house/Door/Handle"), dio_vec3(8, 0, 0));
    assert_near(dio_node_bounds(scene, test_node("house/Flag")).max, dio_vec3(2, 24, 0));
    assert_float_equal(dio_node_light(scene, test_node("house/Bulb"))->colour.x, 4, 1e-4);
}

static void factors_are_linear_and_maps_are_packed(void **state) {
    test_write_png("grey.png", (dio_image){(dio_pixel[]){0xff404040}, 1, 1, 1});
    test_write("a.3do", "vert 0 0 0\nvert 1 0 0\nvert 0 1 0\npoly 3 1 2 3\ncolour 0.5 0.5 0.5\nmetal 0.25\n"
                        "roughmap grey.png\ncoat 0.75 0.125\ncast 0\nmirror 0.125\nend");
    test_run_ok("diorama convert a.3do a.glb --strict");
    json_t *document = document_of("a.glb");
    double red = 0, metal = 0, coat = 0;
    json_unpack(document, "{s[{s{s[F] sF} s{s{sF}}}]}", "materials", "pbrMetallicRoughness",
                "baseColorFactor", &red, "metallicFactor", &metal, "extensions", "KHR_materials_clearcoat",
                "clearcoatFactor", &coat);
    json_decref(document);
    assert_float_equal(red, 0.214, 0.003);
    assert_float_equal(metal, 0.25, 0);
    assert_float_equal(coat, 0.75, 0);
    dio_model *model = load_model("a.glb");
    assert_true(surface_at(model, 0)->mirror == 0.125f &&
                !dio_surface_resolve(surface_at(model, 0), NULL).cast);
    assert_int_equal(surface_at(model, 0)->physical.rough_map->texture->texels[0], 0xffff40ff);
    dio_model_release(model);
}

static void write_room(void) {
    test_write_png("tiles.png",
                   (dio_image){(dio_pixel[]){0xffffffff, 0xff2040c0, 0xff2040c0, 0xffffffff}, 2, 2, 2});
    test_write("room.scn", "lighting physical\nbounce 0\nexposure 1\ncamera 0 2 5  0 -0.4 -1  0 1 0  50\n"
                           "light omni 1 3 2  4 3 2\n"
                           "object plane 0 0 0  0 0 0  8 1 6\nimage tiles.png\ntile 2\n"
                           "object box -1 0.5 0  0 30 0\nname crate\npivot 0.5 0 0\ncolour 0.8 0.2 0.1\n"
                           "object box 1 0.5 0  0 0 0  -1 2 1\ncolour 0.8 0.2 0.1\n"
                           "object sphere\nvisible 0\nscript tour.lua\nend");
    test_write("tour.lua", "spawn(function() scene:get 'crate':move_by({0, 1, 0}, 1) end)\n"
                           "scene.camera:move_to({1, 2, 4}, 0.5)\n"
                           "scene:add('box', {name = 'late', position = {0, 1, 1}})");
}

static void a_scene_and_its_tour_look_the_same_when_opened_again(void **state) {
    write_room();
    test_run_ok("diorama convert room.scn room.glb --strict");
    assert_int_equal(count_in("room.glb", "meshes"), 3);
    assert_true(difference("room.scn", "room.glb", "") < 0.5);
    assert_true(difference("room.scn", "room.glb", "--time 0.8") < 0.5);
    assert_string_equal(test_try_file("room.glb"), "");
    assert_true(dio_runtime_seek(opened.runtime, 0.5, 30, &opened.report));
    assert_near(test_world_position("model/late"), dio_vec3(0, 1, 1));
}

static void a_flattened_scene_faces_outward(void **state) {
    test_write("inward.3do", "vert 0 0 0\nvert 1 0 0\nvert 0 1 0\nvert 0 0 1\n"
                             "poly 3 1 2 3\npoly 3 1 4 2\npoly 3 1 3 4\npoly 3 2 4 3\nend");
    test_write("a.scn", "object inward.3do 5 0 0  0 0 0  6 1 1\nobject box 0 0 0  0 0 0  -1 2 1\n"
                        "object box\nvisible 0\nend");
    static const char *const names[] = {"a.obj", "a.3do"};
    for (size_t i = 0; i < DIO_COUNT(names); i++) {
        test_run_ok("diorama convert a.scn %s", names[i]);
        dio_model *model = load_model(names[i]);
        assert_float_equal(measure_model(model).volume, 3, 1e-4);
        assert_vector(model->bounds.max, 11, 1, 1, 1e-5);
        dio_model_release(model);
    }
}

static void the_first_releases_files_hold_srgb(void **state) {
    byte_builder bytes = {0};
    put(&bytes, "fff fff fff", -9., -9., 0., 9., -9., 0., 0., 9., 0.);
    put(&bytes, "fff fff fff", 1., 0.5, 1., 1., 0.5, 1., 1., 0.5, 1.);
    save_bytes("a.bin", &bytes);
    test_write(
        "a.gltf",
        "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Diorama\"},\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"COLOR_0\":1},\"material\":0}]}],"
        "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorFactor\":[0.2,1,0.8,1]},"
        "\"extensions\":{\"KHR_materials_unlit\":{}}}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":72}],\"buffers\":[{\"uri\":\"a.bin\",\"byteLength\":"
        "72}]}");
    assert_string_equal(test_try_file("a.gltf"), "");
    assert_int_equal(dio_scene_surroundings(dio_runtime_scene(opened.runtime))->lighting,
                     DIO_LIGHTING_CLASSIC);
    assert_middle(51, 128, 204);
}

DIO_SUITE(convert_scene, OPENING_TEST(a_model_keeps_its_parts_skin_clips_and_variants),
          cmocka_unit_test(factors_are_linear_and_maps_are_packed),
          OPENING_TEST(a_scene_and_its_tour_look_the_same_when_opened_again),
          cmocka_unit_test(a_flattened_scene_faces_outward), OPENING_TEST(the_first_releases_files_hold_srgb))
