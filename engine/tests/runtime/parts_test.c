#include "tests/formats/small_house.h"
#include "tests/runtime/opened.h"

#define CAMERA "camera 0 0 5  0 0 -1  0 1 0  10\n"
#define HOUSE "object house.gltf\nname house\n"

static dio_scene *open_house(const char *lines, const char *script) {
    write_small_house();
    test_write("a.lua", script);
    return test_open_scene(test_format("%s%s\nend", lines, *script ? "script a.lua" : ""));
}

static void seek(double time) {
    if (!dio_runtime_seek(opened.runtime, time, 4, &opened.report))
        fail_msg("%s", test_report_text(&opened.report));
}

static vec3s middle_of(dio_scene *scene, const char *path) {
    return dio_box_centre(dio_node_bounds(scene, test_node(path)));
}

static void a_model_stays_whole_until_a_part_is_asked_for(void **state) {
    dio_scene *scene = open_house(CAMERA HOUSE, "");
    assert_true(dio_node_is_none(dio_scene_find(scene, DIO_NO_NODE, "house/Attic")));
    assert_int_equal(dio_scene_node_count(scene), 2);
    assert_middle(255, 0, 0);
    assert_near(test_world_position("house/Door/Handle"), dio_vec3(3, 0, 0));
    assert_int_equal(dio_scene_census(scene).triangles, 8);
    assert_middle(255, 0, 0);
}

static void a_scene_moves_hides_and_repaints_parts(void **state) {
    open_house(CAMERA HOUSE "part house/Door -3 0 0\n", "");
    assert_middle(0, 255, 0);
    open_house(CAMERA HOUSE "part house/Door\ncolour 1 1 0\n", "");
    assert_middle(255, 255, 0);
    open_house(CAMERA HOUSE "part house/Door\nvisible 0\npart house/Wall\nvisible 0\n", "");
    assert_middle(0, 0, 0);
    assert_contains(test_try_scene(HOUSE "part house/Dor\nend"), "did you mean 'house/Door'");
}

static void what_hangs_from_a_part_is_not_resized_with_the_model(void **state) {
    dio_scene *scene = open_house("object box 0 1 0\nname key\nparent house/Handle\n" HOUSE "scale 2\n", "");
    assert_near(test_world_position("key"), dio_vec3(6, 1, 0));
    assert_near(dio_node_bounds(scene, test_node("house/Wall")).max, dio_vec3(8, 8, -2));
    assert_near(middle_of(scene, "house/Flag"), dio_vec3(0, 20, 0));
}

static void the_groups_of_an_obj_are_parts(void **state) {
    test_write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 0 0\nf 1 2 3\no Left\nf 1 3 2\no Right\nf 2 4 3\n");
    dio_scene *scene = test_open_scene("object a.obj\nname a\npart a/Right 0 0 7\nend");
    assert_near(dio_node_bounds(scene, test_node("a/Right")).max, dio_vec3(5, 1, 7));
    assert_near(dio_node_bounds(scene, test_node("a/Left")).max, dio_vec3(1, 1, 0));
    assert_int_equal(dio_scene_census(scene).triangles, 3);
}

static void parts_follow_clips_and_bones_bend_skins(void **state) {
    dio_scene *scene = open_house(HOUSE, "local house = scene:get 'house'\n"
                                         "assert(#house:parts() == 7)\n"
                                         "house:get('Pole').x = 1\n"
                                         "house:play 'slide'\nwait(0.5)\n"
                                         "house:play('rise', {join = true})\n"
                                         "house:clone {name = 'twin', z = 9}");
    seek(1);
    assert_near(middle_of(scene, "house/Handle"), dio_vec3(5, 0, 0));
    assert_near(middle_of(scene, "house/Flag"), dio_vec3(1, 11, 0));
    assert_near(middle_of(scene, "twin/Flag"), dio_vec3(1, 11, 9));
}

static void a_scene_plays_several_clips(void **state) {
    static const char *const ways[] = {HOUSE "animation all\n", HOUSE "animation slide\nanimation rise\n"};
    for (size_t i = 0; i < DIO_COUNT(ways); i++) {
        open_house(ways[i], "");
        seek(1);
        assert_near(test_world_position("house/Door"), dio_vec3(2, 0, 0));
        assert_near(test_world_position("house/Pole"), dio_vec3(0, 12, 0));
    }
}

static void a_variant_is_chosen_by_name(void **state) {
    open_house(CAMERA HOUSE "skin night\n", "");
    assert_middle(0, 0, 255);
    open_house(CAMERA HOUSE "part house/Door\n", "local h = scene:get 'house'\nh.skin = h:skins()[1]");
    seek(0);
    assert_middle(0, 0, 255);
}

static void a_models_camera_is_used_only_when_chosen(void **state) {
    open_house(HOUSE "camera house/Eye\n", "");
    assert_middle(0, 255, 0);
    open_house(HOUSE "part house/Eye\n" CAMERA, "");
    assert_middle(255, 0, 0);
    test_run_ok("diorama render house.gltf --camera Eye --lighting classic --size 9x9 -o a.png");
    assert_int_equal(test_pixel(test_read_picture("a.png"), 4, 4), 0xff00ff00);
}

/* The wall is 2 from a light of 1, so it is 1/4, or 137 in sRGB. A clip takes the door out of the way. */
static void a_models_lights_shine_whether_or_not_it_is_unpacked(void **state) {
    const char *lit = "lighting physical\ntonemap none\nbounce 0\nlight ambient 0 0 0\n" CAMERA HOUSE;
    open_house(test_format("%sanimation slide 1 once\n", lit), "");
    seek(2);
    assert_middle(137, 137, 137);
    open_house(test_format("%sanimation slide 1 once\npart house/Bulb\ncolour 0 1 0\n", lit), "");
    seek(2);
    assert_middle(0, 137, 0);
}

static void a_models_sun_gives_way_to_the_scenes(void **state) {
    test_write("lit.scn", "lighting physical\nobject box 0 0 -9\nlight distant 0 0 -1  0.25 0.25 0.25\n"
                          "name key\nend\n");
    test_run_ok("diorama convert lit.scn lit.glb");
    const char *wall = "lighting physical\nbounce 0\ntonemap none\nlight ambient 0 0 0\n"
                       "camera 0 0 5  0 0 -1  0 1 0  30\nobject box\ncolour 1 1 1\nspecular 0 0 0\n"
                       "object lit.glb\nname model\n";
    const char *sun = "light distant 0 0 -1  0.5 0.5 0.5\n";
    const struct {
        const char *sun, *part;
        int level; /* 0.25 or 0.5, in sRGB */
    } cases[] = {
        {"", "", 137}, {sun, "", 188}, {"", "part model/key\n", 137}, {sun, "part model/key\n", 188}};
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        test_write("a.scn", test_format("%s%s%send\n", wall, cases[i].part, cases[i].sun));
        test_run_ok("diorama render a.scn --size 9x9 -o a.png");
        assert_in_range(test_pixel(test_read_picture("a.png"), 4, 4) & 255, cases[i].level - 1,
                        cases[i].level + 1);
    }
}

static void info_lists_parts_and_materials(void **state) {
    write_small_house();
    const char *out = test_run_ok("diorama info house.gltf").out;
    assert_contains(out, "Wall Door Eye Bulb Pole Flag Handle");
    assert_contains(out, "plaster red");
}

DIO_SUITE(parts, OPENING_TEST(a_model_stays_whole_until_a_part_is_asked_for),
          OPENING_TEST(a_scene_moves_hides_and_repaints_parts),
          OPENING_TEST(what_hangs_from_a_part_is_not_resized_with_the_model),
          OPENING_TEST(the_groups_of_an_obj_are_parts), OPENING_TEST(parts_follow_clips_and_bones_bend_skins),
          OPENING_TEST(a_scene_plays_several_clips), OPENING_TEST(a_variant_is_chosen_by_name),
          OPENING_TEST(a_models_camera_is_used_only_when_chosen),
          OPENING_TEST(a_models_lights_shine_whether_or_not_it_is_unpacked),
          cmocka_unit_test(a_models_sun_gives_way_to_the_scenes),
          OPENING_TEST(info_lists_parts_and_materials))
