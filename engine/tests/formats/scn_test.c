#include "scene/camera/view.h"
#include "scene/instances/packet.h"
#include "tests/runtime/opened.h"

#include <string.h>

#define CAMERA "camera 0 0 5  0 0 -1  0 1 0  40\n"
#define SQUARE "vert -1 -1 0\nvert 1 -1 0\nvert 1 1 0\nvert -1 1 0\npoly 4 1 2 3 4\n"

static void write_plain_image(const char *path, dio_pixel colour) {
    test_write_png(path, (dio_image){&colour, 1, 1, 1});
}

static void places_objects_and_groups(void **state) {
    dio_scene *scene =
        test_open_scene("object box 1 0 0\n name child\n parent turned\n"
                        "GROUP 0,0,5, 0,90,0, 2,2,2 ! comment\n name turned\n"
                        "angles radians\n"
                        "object \"Box\" 0 0 0  0 0 3.14159265  1 2 3  0\n name last\n visible 0\n"
                        "end\n");
    assert_at(test_world_position("child"), 0, 0, 3);
    assert_at(dio_node_rotation(scene, test_node("last")), 0, 0, 180);
    assert_at(dio_node_scale(scene, test_node("last")), 1, 2, 3);
    assert_false(dio_node_visible(scene, test_node("last")));
    assert_ptr_equal(dio_node_model(scene, test_node("child")), dio_node_model(scene, test_node("last")));
    assert_int_equal(dio_node_source(scene, test_node("turned")).line, 4);
}

static void reads_lights_cameras_and_surroundings(void **state) {
    dio_scene *scene =
        test_open_scene("light ambient .1 .2 .3\n"
                        "light distant 0 -2 0  1 1 1\n shadow 1\n"
                        "light spot 0 5 0  1 0 0  2 1 1  45 10\n target thing\n range 12\n fixed 1\n"
                        "light diffuse 1 2 3  1 1 1\n color 3 0 0\n"
                        "light omni 0 0 0  1 1 1\n visible 0\n"
                        "camera 0 0 9 30\n target 9 0 9\n ortho 4\n" CAMERA "object box 0 5 5\n name thing\n"
                        "fog .4 .5 .6 300 squared\nrenderdistance 200\n"
                        "background gradient 1 0 0  0 0 1\nstars 50 7\nend");
    dio_frame frame = dio_scene_begin_frame(scene, NULL, NULL, NULL);
    assert_at(frame.ambient, 0.1f, 0.2f, 0.3f);
    assert_int_equal(frame.light_count, 3);
    assert_at(frame.lights[0].direction, 0, -1, 0);
    assert_true(frame.lights[0].casts_shadows && frame.lights[1].fixed);
    assert_at(frame.lights[1].direction, 0, 0, 1);
    assert_at(dio_vec3(frame.lights[1].range, frame.lights[1].outer_angle, frame.lights[1].inner_angle), 12,
              45, 10);
    assert_int_equal(frame.lights[2].kind, DIO_LIGHT_DIFFUSE);
    assert_at(frame.lights[2].colour, 3, 0, 0);
    assert_at(frame.camera.forward, 1, 0, 0);
    assert_at(dio_vec3(frame.camera.view_angle, frame.camera.ortho_height, frame.camera.far_distance), 30, 4,
              200);
    assert_true(frame.fog.mode == DIO_FOG_SQUARED && frame.fog.distance == 300);
    assert_true(frame.background.kind == DIO_BACKGROUND_GRADIENT && frame.background.star_count == 50);
    assert_at(frame.background.bottom_colour, 0, 0, 1);
}

static void lights_by_the_formula(void **state) {
    test_open_scene(CAMERA "object box\nend"); /* grey x (ambient + a light from the camera) */
    assert_middle(153, 153, 153);
    test_open_scene(CAMERA "object box\nlight ambient 1 .5 0\nend");
    assert_middle(128, 64, 0);
    test_open_scene(CAMERA "object box\n colour 1 1 1\nlight distant 0 -.8 -.6  1 .5 0\nend");
    assert_middle(204, 128, 51);
}

static void looking_along_the_up_vector_shows_the_scene(void **state) {
    test_open_scene("camera 0 5 0  0 -1 0  0 1 0  40\nobject plane\n shade 0\n colour 0 1 0\nend");
    assert_middle(0, 255, 0);
}

static void flat_and_vanished_objects_draw_sanely(void **state) {
    test_open_scene(CAMERA
                    "object box 0 0 0  0 0 0  1 1 0\nobject sphere 0 0 1  0 0 0  0 0 0\n colour 1 0 0\nend");
    assert_middle(153, 153, 153);
}

static void materials_lie_under_a_nodes_own_lines(void **state) {
    dio_scene *scene = test_open_scene("object box\n name a\n colour 0 1 0\n use polished\n"
                                       "group\n name g\n use brass\nobject box\n name b\n parent g\n tile 2\n"
                                       "material brass\n colour 1 .5 0\n tile 3\n"
                                       "material polished\n use brass\n phong 1\nend");
    dio_surface a = dio_node_surface(scene, test_node("a")), b = dio_node_surface(scene, test_node("b"));
    assert_at(a.colour, 0, 1, 0);
    assert_true(a.phong && a.tile == 3);
    assert_at(b.colour, 1, 0.5f, 0);
    assert_true(!b.phong && b.tile == 2);
}

static void a_placed_scene_is_a_group_with_its_own_names(void **state) {
    test_write("chair.scn", "material wood\n colour .5 .25 0\nobject box 0 1 0\n name seat\n use wood\n"
                            "object box 0 1 0\n name back\n parent seat\n" CAMERA "fog 1 1 1 5\nend");
    test_write("pair.scn", "object chair.scn 1 0 0\n name left\nend");
    dio_scene *scene = test_open_scene("material wood\n colour 1 1 1\n"
                                       "object chair.scn 10 0 0\n name chair1\n"
                                       "object chair.scn 20 0 0\n name chair2\n colour 1 0 0\n"
                                       "object pair.scn 30 0 0\n name pair\n"
                                       "object box 0 0 1\n name cat\n parent pair/left/back\n"
                                       "camera 7 7 7\n target cat\nend");
    assert_at(test_world_position("chair2/back"), 20, 2, 0);
    assert_at(test_world_position("cat"), 31, 2, 1);
    assert_at(dio_node_surface(scene, test_node("chair1/seat")).colour, 0.5f, 0.25f, 0);
    assert_at(dio_node_surface(scene, test_node("chair2/seat")).colour, 1, 0, 0);
    assert_at(dio_node_world_position(scene, dio_scene_camera(scene)), 7, 7, 7);
    assert_int_equal(dio_scene_surroundings(scene)->fog.mode, DIO_FOG_NONE);
}

static void an_include_shares_names_and_declarations(void **state) {
    test_write("parts/kit.scn",
               "model tile square.3do\ngroup 1 0 0\n name kit\n parent outer\nangles radians\nend");
    test_write("parts/square.3do", SQUARE "end");
    dio_scene *scene = test_open_scene("include parts/kit.scn\nobject tile 0 1 0  0 90 0\n name outer\nend");
    assert_at(test_world_position("kit"), 0, 1, -1);
    assert_int_equal(dio_scene_census(scene).triangles, 2);
}

static void texture_slots_count_from_zero_wherever_they_stand(void **state) {
    write_plain_image("red.png", 0xffff0000);
    write_plain_image("blue.png", 0xff0000ff);
    test_write("square.3do", SQUARE "texture 1\nend");
    test_open_scene(CAMERA "texture red.png\nobject square.3do\ntexture blue.png\nend");
    assert_middle(0, 0, 255);

    assert_contains(test_try_scene("texture gone.png\ntexture red.png\nobject square.3do\nend"),
                    "main.scn:1:9: warning: cannot find 'gone.png'");
    assert_non_null(opened.runtime);
    assert_contains(test_try_scene("object box\ntexture red.png\nend"), "write 'image'");
    assert_contains(test_try_scene("texture red.png\ntexture gone.png\nobject square.3do\nend"), "error");
}

static void mesh_tools_change_one_object_alone(void **state) {
    test_write("far.3do", "vert 10 0 0\nvert 14 0 0\nvert 14 2 0\npoly 3 1 2 3\nend");
    dio_scene *scene = test_open_scene("object far.3do\n name a\n centre\n fit 1\n scale 3\n"
                                       "object far.3do\n name b\nend");
    assert_at(dio_node_bounds(scene, test_node("a")).max, 1.5f, 0.75f, 0);
    assert_at(dio_node_bounds(scene, test_node("b")).max, 14, 2, 0);
}

/* A triangle on a joint "arm", which the clip "rise" lifts by 4 in 2 seconds. */
static void write_lift(void) {
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, /* times */ 0, 2, /* places */ 0, 0, 0, 0, 4, 0};
    test_write_bytes("lift.bin", numbers, sizeof numbers);
    char text[] = "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"
                  "'nodes': [{'name': 'arm', 'mesh': 0}], 'meshes': [{'primitives': [{'attributes': "
                  "{'POSITION': 0}}]}],"
                  "'buffers': [{'uri': 'lift.bin', 'byteLength': 68}], 'bufferViews': [{'buffer': 0, "
                  "'byteLength': 68}],"
                  "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
                  "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"
                  "{'bufferView': 0, 'byteOffset': 44, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}],"
                  "'animations': [{'name': 'rise', 'samplers': [{'input': 1, 'output': 2}],"
                  "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]}";
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    test_write("lift.gltf", text);
}

static void animations_play_and_carry_what_hangs_from_a_bone(void **state) {
    write_lift();
    dio_scene *scene = test_open_scene("object lift.gltf\n name looping\n animation rise\n"
                                       "object lift.gltf\n name once\n animation RISE 2 once\n scale 2\n"
                                       "object lift.gltf\n name resting\n"
                                       "object box 5 0 0\n name load\n parent looping arm\nend");
    dio_scene_layout(scene);
    dio_node_set_name(scene, dio_node_clone(scene, test_node("looping")), "copy");
    assert_true(dio_runtime_seek(opened.runtime, 2.5, 30, &opened.report));
    assert_at(test_world_position("load"), 5, 1, 0);
    assert_at(test_world_position("copy/load"), 5, 1, 0);
    assert_at(dio_node_bounds(scene, test_node("once")).max, 2, 10, 0);
    assert_at(dio_node_bounds(scene, test_node("resting")).max, 1, 1, 0);
    assert_false(dio_runtime_is_idle(opened.runtime));

    dio_layout layout = dio_scene_layout(scene);
    int carried = 0;
    for (size_t i = 0; i < layout.count; i++)
        carried += glms_vec3_distance(dio_box_centre(layout.instances[i].box), dio_vec3(5, 1, 0)) < 1e-4f;
    assert_int_equal(carried, 2);

    assert_contains(test_try_scene("object lift.gltf\nanimation rize\nend"), "did you mean 'rise'?");
    assert_contains(test_try_scene("object lift.gltf\nname a\ngroup\nparent a arn\nend"),
                    "did you mean 'arm'?");
}

static void a_placed_scene_is_offered_the_main_scenes_materials(void **state) {
    test_write("part.scn", "object box 0,0,10, 0,0,-1\nuse fabrik\nend\n");
    assert_contains(test_try_scene("material fabric\ncolour 1 0 0\nobject part.scn\nend"),
                    "part.scn:2:5: error: unknown material 'fabrik'; did you mean 'fabric'?");
}

static void mistakes_are_named_with_their_place(void **state) {
    static const char *const cases[][2] = {
        {"objet box\nend", "1:1: error: unknown command 'objet'; did you mean 'object'?"},
        {"object box\n", "'end'"},
        {"object box 0,5 1,5 2,5\nend",
         "1:12: error: a comma separates fields, and decimals need a dot: write 0.5"},
        {"camera 0 2 5,5\ntarget 0 0 0\nend", "write 5.5"},
        {"light spot 0 1 0  0,0,-1  1 1 1  30,5\nend", "write 30.5"},
        {"backcolour 0,5 0,5 0,5\nend", "write 0.5"},
        {"object shpere\nend", "1:8: error: unknown model 'shpere'; did you mean 'sphere'?"},
        {"object gone.3do\nend", "1:8: error: cannot find 'gone.3do'"},
        {"object my chair.3do\nend", "needs quotes: \"my chair.3do\""},
        {"object box 1 2\nend", "1:15: error:"},
        {"light omni 0,5 1,25 0 1 1 1\nend", "dot"},
        {"light distant 0 0 0 1 1 1\nend", "1:15: error: the direction cannot be zero"},
        {"camera 0 0 0 0 0 0 0 1 0 60\nend", "1:14: error: the direction cannot be zero"},
        {"camera 0 0 5\nend", "the camera has no direction"},
        {"camera 0 0 5 0 0 -1 0 1 0 180\nend", "under 180"},
        {"camera 0 0 5 0 0 -1 0 1 0 1.047\nend", "warning: the view angle is in degrees, not radians"},
        {"backcolour 0 128 0\nend", "1:14: error: colour values run from 0 to 1, not 128; divide"},
        {"object box\ncolour 255 0 0\nend", "255"},
        {"name a\nend", "1:1: error: 'name' belongs under a group, an object, a light or a camera"},
        {"object box\nrange 3\nend",
         "2:1: error: 'range' belongs under a light, a camera or a sound, and here it follows an object"},
        {"group\nname a\ngroup\nname a\nend", "4:6: error: the name 'a' is already taken by main.scn:1"},
        {"group\nname house\ngroup\nparent hose\nend",
         "4:8: error: no node is named 'hose'; did you mean 'house'?"},
        {"group\nname a\nparent b\ngroup\nname b\nparent a\nend", "6:8: error: this makes a cycle"},
        {"material brass\nobject box\nuse bras\nend",
         "3:5: error: unknown material 'bras'; did you mean 'brass'?"},
        {"material a\nuse b\nmaterial b\nend", "2:5: error: a material can only use one that is above it"},
        {"object box\nshade 1\nshade 0\nend", "3:1: warning: 'shade' is given twice"},
        {"object box\nanimation walk\nend", "this model has none"},
        {"vert 0 0 0\nend", "belongs in a .3do model"},
        {"include main.scn\nend", "1:9: error: 'main.scn' is already being read"},
        {"object main.scn\nend", "1:8: error: 'main.scn' is already being read"},
        {"script gone.lua\nend", "1:8: error: cannot find 'gone.lua'"},
        {"end\nobject box", "2:1: warning:"},
    };
    for (size_t i = 0; i < DIO_COUNT(cases); i++)
        assert_contains(test_try_scene(cases[i][0]), cases[i][1]);
}

static void habits_from_elsewhere_get_advice(void **state) {
    static const char *const cases[][2] = {
        {"sphere 0 1 0\nend", "1:1: error: unknown command 'sphere'; write 'object sphere'"},
        {"object box\nalpha 0.5\nend", "write 'opacity 0.5'"},
        {"object box\ntexture 0\nend", "2:9: error: only a polygon in a .3do can choose a slot"},
        {"object box\ncolour 0,5 1 1\nend", "dot"},
        {"object box\ncolour #ff8800\nend", "'#' starts a comment: put a colour in quotes"},
        {"object box\ncolour # later\nend", "expected a number; write"},
        {"light spot 0 5 0  1 1 1\nend", "the spot has no direction"},
        {"light omni 0 5 0  255 200 0\nend", "1:19: warning: a white light is 1 1 1"},
        {"material a\nphong 1\nobject box\nmaterial a\nend", "4:1: warning: this starts a new material"},
        {"object box\ncolour 1 0 0\nimage a.png\nend", "2:1: warning: an image ignores 'colour'"},
        {"object box\nshadow 1\nend", "2:1: warning: no light casts shadows"},
        {"object box 0 0 0  0 1.57 0\nend", "1:19: warning: this looks like radians"},
        {"object texels.3do\nend", "texels.3do:4:1: warning: this polygon's texverts look like pixels"},
    };
    test_write_png("a.png", (dio_image){(dio_pixel[16 * 16]){0}, 16, 16, 16});
    test_write("texels.3do", "vert 0 0 0\nvert 1 0 0\nvert 1 1 0\npoly 3 1 2 3 a.png\n"
                             "texvert 1 0 0\ntexvert 2 15 0\ntexvert 3 15 15\nend");
    for (size_t i = 0; i < DIO_COUNT(cases); i++)
        assert_contains(test_try_scene(cases[i][0]), cases[i][1]);

    test_open_scene("object box 0 0 0  0 1.57 0\nobject box 0 0 0  0 90 0\nmaterial a\nphong 1\nend");
    test_open_scene("camera 0 0 5\ntarget 0 0 0\nlight spot 3 0 4.5  1 1 1  20\ntarget 0 0 0.5\nshadow 1\n"
                    "object box\ncolour 0  0 0.5 0\nshadow 1\nend");
    assert_middle(0, 128, 0); /* 0.5 x (0.2 + 4/5) */
}

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void each_mistake_is_reported_once(void **state) {
    test_write("bad.3do", "vert 1\nend");
    test_write("bad.scn", "wrong\nend");
    test_write("odd.scn", "group\nvisible 1\nvisible 1\nend");
    const char *messages = test_try_scene("object bad.3do\n colour 1 0 0\n name a\nobject bad.3do\n"
                                          "object bad.scn\nobject bad.scn\nobject odd.scn\nobject odd.scn\n"
                                          "group\n parent a\nfog 1\nend");
    assert_int_equal(count_of(messages, "bad.3do:1:"), 1);
    assert_int_equal(count_of(messages, "bad.scn:1:"), 1);
    assert_int_equal(count_of(messages, "odd.scn:3:"), 1);
    assert_int_equal(count_of(messages, "main.scn:"), 1);
}

static void warns_when_lights_reach_nothing(void **state) {
    test_write("square.3do", SQUARE "end");
    assert_contains(test_try_scene("light omni 0 0 5 1 1 1\nobject square.3do\nend"), "'shade 1'");
    assert_contains(test_try_scene("light omni 0 0 5 1 1 1\n range 4\nobject box\nend"),
                    "beyond their range");
    assert_contains(test_try_scene("light spot 0 0 5 0 1 0 1 1 1\nobject box\nend"), "outside their cones");
    test_open_scene("light omni 0 0 5 1 1 1\n range 6\nobject square.3do\n shade 1\nend");
    test_open_scene("object square.3do\nend");
}

static void scenes_that_multiply_are_refused_before_they_are_built(void **state) {
    const char *const commands[] = {"include", "object"};
    for (int kind = 0; kind < 2; kind++) {
        for (int level = 0; level < 40; level++) {
            const char *line = test_format("%s %d.scn\n", commands[kind], level + 1);
            test_write(test_format("%d.scn", level), test_format("%s%send", line, line));
        }
        test_write("40.scn", "end");
        assert_contains(test_try_file("0.scn"), "the scene is too large");
    }
    for (int level = 0; level < 70; level++)
        test_write(test_format("%d.scn", level), test_format("include %d.scn\nend", level + 1));
    assert_contains(test_try_file("0.scn"), "63.scn:1:9: error: scenes are nested more than 64 deep");
}

static void scenes_that_multiply_through_later_model_lines_are_refused_too(void **state) {
    for (int level = 0; level < 40; level++)
        test_write(test_format("%d.scn", level),
                   test_format("object m\nobject m\nmodel m %d.scn\nend", level + 1));
    assert_contains(test_try_file("0.scn"), "0.scn: error: the scene is too large");

    for (int level = 0; level < 40; level++) {
        test_write(test_format("twice%d.scn", level), "object m\nobject m\nend");
        test_write(test_format("%d.scn", level),
                   test_format("include twice%d.scn\nmodel m %d.scn\nend", level, level + 1));
    }
    assert_contains(test_try_file("0.scn"), "0.scn: error: the scene is too large");
    for (int level = 0; level < 40; level++)
        test_write(test_format("%d.scn", level),
                   test_format("model m %d.scn\nobject m\nobject m\nmodel m box\nend", level + 1));
    assert_contains(test_try_file("0.scn"), "0.scn: error: the scene is too large: with all that it includes "
                                            "and places, it has more than 16000000 nodes");
}

static void holds_a_hundred_thousand_named_nodes(void **state) {
    enum { COUNT = 100000 };
    FILE *file = fopen("main.scn", "w");
    for (int i = COUNT; i > 1; i--)
        fprintf(file, "object box 1 0 0\nname n%d\nparent n%d\n", i, i / 2);
    fputs("group\nname n1\nend\n", file);
    fclose(file);
    assert_string_equal(test_try_file("main.scn"), "");
    assert_at(test_world_position("n65536"), 16, 0, 0);
}

static void reads_the_original_authors_scene(void **state) {
    const char *messages = test_try_file(test_corpus_path("3do/test.scn"));
    assert_contains(messages, "warning: cannot find 'ground.pcx'");
    assert_lacks(messages, "error");
    dio_census census = dio_scene_census(dio_runtime_scene(opened.runtime));
    assert_true(census.objects == 4 && census.lights == 2 && census.cameras == 1);
}

DIO_SUITE(scn, cmocka_unit_test(a_placed_scene_is_offered_the_main_scenes_materials),
          OPENING_TEST(places_objects_and_groups), OPENING_TEST(reads_lights_cameras_and_surroundings),
          OPENING_TEST(lights_by_the_formula), OPENING_TEST(looking_along_the_up_vector_shows_the_scene),
          OPENING_TEST(flat_and_vanished_objects_draw_sanely),
          OPENING_TEST(materials_lie_under_a_nodes_own_lines),
          OPENING_TEST(a_placed_scene_is_a_group_with_its_own_names),
          OPENING_TEST(an_include_shares_names_and_declarations),
          OPENING_TEST(texture_slots_count_from_zero_wherever_they_stand),
          OPENING_TEST(mesh_tools_change_one_object_alone),
          OPENING_TEST(animations_play_and_carry_what_hangs_from_a_bone),
          OPENING_TEST(mistakes_are_named_with_their_place), OPENING_TEST(habits_from_elsewhere_get_advice),
          OPENING_TEST(each_mistake_is_reported_once), OPENING_TEST(warns_when_lights_reach_nothing),
          OPENING_TEST(scenes_that_multiply_are_refused_before_they_are_built),
          OPENING_TEST(scenes_that_multiply_through_later_model_lines_are_refused_too),
          OPENING_TEST(holds_a_hundred_thousand_named_nodes), OPENING_TEST(reads_the_original_authors_scene))
