#include "asset/model.h"
#include "scene/camera/view.h"
#include "tests/runtime/opened.h"
#include "tests/support/test_system.h"

#define CAMERA "camera 0 0 5  0 0 -1  0 1 0  40\n"
#define SQUARE "vert -1 -1 0\nvert 1 -1 0\nvert 1 1 0\nvert -1 1 0\npoly 4 1 2 3 4"

/* As an editor does, by renaming; which also makes the change plain however coarse the clock is. */
static void save(const char *path, const char *text) {
    test_write("saving", text);
    assert_int_equal(rename("saving", path), 0);
}

static void save_image(const char *path, dio_pixel colour) {
    test_write_png("saving", (dio_image){&colour, 1, 1, 1});
    assert_int_equal(rename("saving", path), 0);
}

static const char *reload(void) {
    dio_runtime_reload(opened.runtime, 30, &opened.report);
    assert_false(dio_runtime_files_changed(opened.runtime));
    return test_report_text(&opened.report);
}

static dio_model *model_of(const char *name) {
    return dio_node_model(dio_runtime_scene(opened.runtime), test_node(name));
}

static void a_model_by_itself_is_framed_and_lit(void **state) {
    test_write("far.3do", "vert 999 -1 0\nvert 1001 -1 0\nvert 1001 1 0\nvert 999 1 0\npoly 4 1 2 3 4\nend");
    assert_string_equal(test_try_file("far.3do"), "");
    assert_false(dio_node_is_none(dio_runtime_subject(opened.runtime)));
    assert_middle(123, 123, 123); /* 0.5 x (0.2 + 0.77 / |(0.5, 0.4, 0.77)|) */
}

static void a_script_by_itself_is_framed_and_lit(void **state) {
    test_write("show.lua", "local camera = scene.camera\nscene:add('box').position = {500, 0, 0}");
    assert_string_equal(test_try_file("show.lua"), "");
    assert_middle(123, 123, 123);
}

static void framing_keeps_what_a_script_gave_the_camera(void **state) {
    test_write("show.lua", "local box = scene:add 'box'\nscene.camera:set { target = box, ortho = 3 }\n"
                           "wait(1)\nbox.x = 9");
    assert_string_equal(test_try_file("show.lua"), "");
    assert_true(dio_runtime_seek(opened.runtime, 2, 30, &opened.report));
    dio_scene *scene = dio_runtime_scene(opened.runtime);
    dio_camera view = dio_node_view(scene, dio_scene_camera(scene));
    assert_near(view.forward, glms_vec3_normalize(glms_vec3_sub(dio_vec3(9, 0, 0), view.position)));
    assert_true(view.ortho_height == 3);
}

static void an_empty_picture_is_explained(void **state) {
    static const char *const cases[][2] = {
        {"", "the scene has no objects"},
        {"object box 0 0 9\nobject box 0 0 19\nobject box 0 0 29\n", "all 3 objects are behind the camera"},
        {"object box 50 0 0\n", "the only object is outside the camera's field of view"},
        {"object box\nrenderdistance 2\n", "the only object is beyond the render distance"},
        {"object box\nfog 0 0 0 4\n", "the only object is lost in the fog"},
        {"object box\nfog 0 0 0 4.75\n", "the nearest is 4.5 units ahead, and the fog's distance is 4.75"},
        {"object box 0 0 0  0 0 0  1e-20 1e-20 1e-20\n", "too small to draw from anywhere"},
        {"object dots.3do\n", "without polygons"},
        {"object box 0 0 -9000\n", "smaller than a pixel"},
        {"object box 0 0 0  0 0 0  0 0 0\n", "scaled to nothing"},
        {"object box 0 0 5\nwinding ccw\n", "around the camera"},
        {"object box\nvisible 0\nobject box 0 0 9\n", "of 2 objects, 1 is behind the camera, 1 is hidden"},
    };
    test_write("dots.3do", "vert 0 0 0\nvert 1 1 1\nend");
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        test_try_scene(test_format(CAMERA "%send", cases[i][0]));
        test_draw();
        assert_contains(test_keep(dio_runtime_explain_empty(opened.runtime)), cases[i][1]);
    }
    test_open_scene(CAMERA "object box\nfog 0 0 0 6\nend");
    test_draw();
    assert_null(dio_runtime_explain_empty(opened.runtime));
    test_open_scene(CAMERA "stars 100\nend");
    test_draw();
    assert_null(dio_runtime_explain_empty(opened.runtime));
}

static void a_reload_reads_only_what_changed(void **state) {
    test_write("a.3do", SQUARE " skin.png\nend");
    test_write("b.3do", SQUARE "\nend");
    save_image("skin.png", 0xffff0000);
    test_open_scene(CAMERA "object a.3do\nname a\nobject b.3do 0 0 -1\nname b\nend");
    dio_model *a = dio_model_retain(model_of("a")), *b = dio_model_retain(model_of("b"));
    assert_false(dio_runtime_files_changed(opened.runtime));

    save("main.scn", CAMERA "object a.3do 0 0 1\nname a\nobject b.3do 0 0 -1\nname b\nend");
    assert_true(dio_runtime_files_changed(opened.runtime));
    assert_string_equal(reload(), "");
    assert_at(test_world_position("a"), 0, 0, 1);
    assert_true(model_of("a") == a && model_of("b") == b);

    save_image("skin.png", 0xff00ff00);
    assert_true(dio_runtime_files_changed(opened.runtime));
    assert_string_equal(reload(), "");
    assert_middle(0, 255, 0);
    assert_ptr_equal(model_of("b"), b);

    save("main.scn", "end");
    reload();
    assert_true(a->references == 1 && b->references == 1);
    dio_model_release(a);
    dio_model_release(b);
}

static void a_reload_follows_the_mount_lines(void **state) {
    test_write("red/a.3do", SQUARE "\ncolour 1 0 0\nend");
    test_write("blue/a.3do", SQUARE "\ncolour 0 0 1\nend");
    test_open_scene(CAMERA "mount red\nmount blue\nobject a.3do\nend");
    assert_middle(0, 0, 255);
    save("main.scn", CAMERA "mount blue\nmount red\nobject a.3do\nend");
    assert_string_equal(reload(), "");
    assert_middle(255, 0, 0);
    save("main.scn", CAMERA "mount blue\nobject a.3do\nend");
    assert_string_equal(reload(), "");
    assert_middle(0, 0, 255);

    save("main.scn", CAMERA "object a.3do\nend");
    assert_contains(reload(), "cannot find 'a.3do'");
    assert_non_null(dio_files_find(dio_runtime_files(opened.runtime), NULL, "a.3do")); /* for the old scene */
}

static void a_texture_slot_follows_its_file(void **state) {
    test_write("a.3do", SQUARE "\ntexture 0\nend");
    save_image("slot.png", 0xffff0000);
    test_open_scene(CAMERA "texture slot.png\nobject a.3do\nend");
    for (int i = 0; i < 4; i++) {
        save_image("slot.png", DIO_BLACK | (dio_pixel)(i * 50));
        assert_string_equal(reload(), "");
        assert_middle(0, 0, i * 50);
    }
}

static void a_broken_save_keeps_the_last_good_scene_and_the_time(void **state) {
    test_write("tour.lua", "scene:get('a'):move_to({10, 0, 0}, 10)");
    test_open_scene("object box\nname a\nscript tour.lua\nend");
    assert_true(dio_runtime_seek(opened.runtime, 4, 30, &opened.report));

    save("main.scn", "object box\nname a\nscript tour.lua\n");
    assert_contains(reload(), "error");
    save("main.scn", "object box\nname a\nscript tour.lua\nend");
    save("tour.lua", "wait(1) error('not yet')");
    assert_contains(reload(), "not yet");
    assert_true(dio_runtime_advance(opened.runtime, 5, &opened.report));
    assert_at(test_world_position("a"), 5, 0, 0);

    save("tour.lua", "scene:get('a'):move_to({0, 20, 0}, 10)");
    assert_string_equal(reload(), "");
    assert_at(test_world_position("a"), 0, 10, 0);
    assert_true(dio_runtime_seek(opened.runtime, 1, 30, &opened.report));
    assert_at(test_world_position("a"), 0, 2, 0);
}

static void a_missing_file_is_noticed_when_it_appears(void **state) {
    test_open_scene("end");
    save("main.scn", "object late.3do\nname a\nend");
    assert_contains(reload(), "cannot find");
    save("late.3do", SQUARE "\nend");
    assert_true(dio_runtime_files_changed(opened.runtime));
    assert_string_equal(reload(), "");
    assert_non_null(model_of("a"));
}

static void edits_to_shared_assets_do_not_outlast_a_reload(void **state) {
    test_write("a.3do", SQUARE " skin.png\nend");
    save_image("skin.png", 0xffff0000);
    test_open_scene(CAMERA "object a.3do\nname a\nobject box 9 0 0\nname b\nend");
    dio_texture_edit(model_of("a")->parts.items[0].mesh->surfaces.items[0].image).pixels[0] = 0xff0000ff;
    dio_mesh *box = model_of("b")->parts.items[0].mesh;
    box->positions.items[0].y = 50;
    dio_mesh_changed(box, DIO_CHANGED_POSITIONS);
    assert_middle(0, 0, 255);

    reload();
    assert_middle(255, 0, 0);
    assert_at(dio_node_bounds(dio_runtime_scene(opened.runtime), test_node("b")).max, 9.5f, 0.5f, 0.5f);
}

static void an_hour_of_touring_and_reloading_does_not_grow(void **state) {
    test_write("a.3do", SQUARE " skin.png\nend");
    save_image("skin.png", DIO_WHITE);
    test_write("tour.lua", "for i = 1, math.huge do\n"
                           "  local node, lamp = scene:add('a.3do'), scene:get('lamp'):clone()\n"
                           "  node.name, node.tint = 'n' .. i, {math.random(), 0, 0}\n"
                           "  node:move_by({1, 0, 0}, 2)\n"
                           "  node:remove() lamp:remove()\n"
                           "  collectgarbage()\n"
                           "end");
    test_open_scene(CAMERA "light omni 0 0 3 1 1 1\nname lamp\nobject box\nscript tour.lua\nend");
    dio_target target = {.image = test_draw(), .samples = 1};
    size_t early = 0;
    for (int minute = 1; minute <= 60; minute++) {
        assert_true(dio_runtime_seek(opened.runtime, minute * 60, 2, &opened.report));
        assert_true(dio_runtime_draw(opened.runtime, &target, NULL, &opened.report));
        if (minute % 5 == 1) {
            save_image("skin.png", DIO_BLACK | (dio_pixel)minute);
            assert_true(dio_runtime_reload(opened.runtime, 2, &opened.report));
        }
        if (minute == 10)
            early = test_system_heap_in_use();
    }
    assert_in_range(test_system_heap_in_use(), 0,
                    early + 262144); /* the most that the allocator's own cache may hold */
}

DIO_SUITE(runtime, OPENING_TEST(a_model_by_itself_is_framed_and_lit),
          OPENING_TEST(a_script_by_itself_is_framed_and_lit),
          OPENING_TEST(framing_keeps_what_a_script_gave_the_camera),
          OPENING_TEST(an_empty_picture_is_explained), OPENING_TEST(a_reload_reads_only_what_changed),
          OPENING_TEST(a_reload_follows_the_mount_lines), OPENING_TEST(a_texture_slot_follows_its_file),
          OPENING_TEST(a_broken_save_keeps_the_last_good_scene_and_the_time),
          OPENING_TEST(a_missing_file_is_noticed_when_it_appears),
          OPENING_TEST(edits_to_shared_assets_do_not_outlast_a_reload),
          OPENING_TEST(an_hour_of_touring_and_reloading_does_not_grow))
