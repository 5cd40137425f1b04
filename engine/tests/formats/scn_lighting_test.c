/* The lines, fields and options of physical lighting, as far as the frame packet. */
#include "scene/instances/packet.h"
#include "tests/runtime/opened.h"

#include <string.h>

#define CAMERA "camera 0 0 9 40\n target 0 0 0\n"

static dio_frame frame_of(const char *text) {
    return dio_scene_begin_frame(test_open_scene(text), NULL, NULL, NULL);
}

static void physical_lines_reach_the_frame(void **state) {
    dio_frame frame =
        frame_of("exposure -1.5\ntonemap filmic\nbounce 0\nbloom 0.25\n"
                 "light omni 0 3 0  1 1 1\n size 0.5\nlight omni 0 4 0  1 1 1\n shadow 0\n" CAMERA
                 " focus ball 2\nobject sphere 5 0 2\n name ball\n use gold\n"
                 "material gold\n metal 1\n emissive 4 3 2\nlighting physical\nend");
    assert_true(frame.is_physical && !frame.bounces && frame.film.tonemap == DIO_TONEMAP_FILMIC);
    assert_at(dio_vec3(frame.film.exposure, frame.film.bloom, frame.lights[0].size), -1.5f, 0.25f, 0.5f);
    assert_true(frame.lights[0].casts_shadows && !frame.lights[1].casts_shadows);
    assert_at(dio_vec3(frame.camera.focus_distance, frame.camera.blur, frame.ambient.x), 7, 2, 0.2f);
    const dio_surface *gold = frame.instances[0].surfaces;
    assert_true(gold->is_physical && gold->physical.metal == 1 && gold->filter == DIO_FILTER_ANISOTROPIC);
    assert_at(gold->emissive, 4, 3, 2);
}

static void an_environment_replaces_ambient_light_and_the_background(void **state) {
    dio_frame frame = frame_of("lighting physical\nenvironment studio 2 90\nexposure auto\nobject box\nend");
    assert_true(frame.background.kind == DIO_BACKGROUND_PANORAMA && frame.film.auto_exposure);
    assert_at(frame.ambient, 0, 0, 0);
    frame = frame_of(
        "lighting physical\nbackcolour 0 0 0\nlight ambient 1 1 1\nenvironment studio\nobject box\nend");
    assert_int_equal(frame.background.kind, DIO_BACKGROUND_COLOUR);
    assert_at(frame.ambient, 1, 1, 1);
}

static void a_classic_scene_refuses_physical_lines(void **state) {
    const char *const lines[] = {"environment sky",
                                 "exposure 1",
                                 "exposure auto",
                                 "tonemap none",
                                 "bounce 0",
                                 "bloom 1",
                                 "light omni 0 0 0 1 1 1\n size 1",
                                 (CAMERA " focus 3"),
                                 (CAMERA " name c\n focus c"),
                                 "object box\n metal 1",
                                 "material m\n glass 1",
                                 "object box\n emissive 2 2 2"};
    for (size_t i = 0; i < DIO_COUNT(lines); i++) {
        assert_contains(test_try_scene(test_keep(dio_format("%s\nend", lines[i]))),
                        "add 'lighting physical'");
        assert_null(opened.runtime);
    }
    assert_contains(test_try_scene("object box\n emissive 255 128 0\nend"), "by 255");
    assert_null(strstr(test_try_scene("backcolour 1.4 1 1\nend"), "255"));
    test_open_scene("object box\n mirror 0.5\n cast 0\n filter anisotropic\nend");
}

static void scripts_follow_the_same_rules(void **state) {
    test_write(
        "main.lua",
        "local function fails(f, text) local ok, e = pcall(f) assert(not ok and e:find(text, 1, true), e) "
        "end\n"
        "local box, spot = scene:add 'box', scene:add_light 'spot'\n"
        "fails(function() box.metal = 1 end, 'lighting physical')\n"
        "fails(function() scene.environment = 'sky' end, 'lighting physical')\n"
        "fails(function() spot.outer_angle = 91 end, 'from 0 to 90')\n"
        "fails(function() box.tint = {red = 1} end, '{r, g, b}')\n"
        "assert(not select(2, pcall(function() box.tint = {1.4, 1, 1} end)):find '255')\n"
        "assert(not spot.shadow and box.filter == 'bilinear')\n"
        "scene.lighting = 'physical'\n"
        "box.metal, scene.environment, scene.exposure, scene.camera.focus = 1, 'sky', 'auto', box\n"
        "assert(spot.shadow and box.filter == 'anisotropic' and box.metal == 1 and scene.ambient.x == 0)\n"
        "assert(scene.environment == 'sky' and scene.exposure == 'auto' and scene.camera.focus == box)\n"
        "scene.exposure = 'auto -1.5'\n"
        "assert(scene.exposure == 'auto -1.5')\n"
        "fails(function() scene.exposure = 'auto dark' end, 'auto -1')\n"
        "fails(function() scene.exposure = 'auto 99' end, '30')\n");
    test_run_ok("diorama check --run main.lua");
    assert_contains(test_try_scene("light spot 0 0 0  0 -1 0  1 1 1  91\nend"), "from 0 to 90");
    test_open_scene("light spot 0 0 0  0 -1 0  1 1 1  90\nend");
}

static dio_frame frame_with(const char *file, dio_lighting_options lighting) {
    dio_runtime_close(opened.runtime);
    opened.runtime =
        dio_runtime_open(&(dio_runtime_options){.file = file, .lighting = lighting}, &opened.report);
    assert_non_null(opened.runtime);
    return dio_scene_begin_frame(dio_runtime_scene(opened.runtime), NULL, NULL, NULL);
}

static void options_overrule_the_file(void **state) {
    test_write("a.3do", "vert 0 0 0\nvert 1 0 0\nvert 0 1 0\npoly 3 1 2 3\nend");
    test_run_ok("diorama convert a.3do a.glb");
    assert_false(frame_with("a.3do", (dio_lighting_options){0}).is_physical);
    dio_frame frame = frame_with("a.glb", (dio_lighting_options){0});
    assert_true(frame.is_physical && frame.background.kind == DIO_BACKGROUND_COLOUR && frame.ambient.x == 0);
    frame = frame_with("a.3do", (dio_lighting_options){.environment = "sky", .exposure = "-2"});
    assert_true(frame.is_physical && frame.background.kind == DIO_BACKGROUND_PANORAMA &&
                frame.film.exposure == -2);
    assert_at(frame_with("a.glb", (dio_lighting_options){.background = "#ff0033"}).background.colour, 1, 0,
              0.2f);

    test_write("a.scn", "lighting physical\nenvironment sky\nobject box\n metal 1\nend");
    frame = frame_with("a.scn", (dio_lighting_options){1 + DIO_LIGHTING_CLASSIC, .background = "0,.5,1"});
    assert_false(frame.is_physical || frame.instances[0].surfaces->is_physical);
    assert_at(frame.background.colour, 0, 0.5f, 1);
    assert_false(dio_lighting_options_check(&(dio_lighting_options){.exposure = "1,5"}, &opened.report));
    assert_false(
        dio_lighting_options_check(&(dio_lighting_options){.background = "255,0,0"}, &opened.report));
}

DIO_SUITE(scn_lighting, OPENING_TEST(physical_lines_reach_the_frame),
          OPENING_TEST(an_environment_replaces_ambient_light_and_the_background),
          OPENING_TEST(a_classic_scene_refuses_physical_lines), OPENING_TEST(scripts_follow_the_same_rules),
          OPENING_TEST(options_overrule_the_file))
