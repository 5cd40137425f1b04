/* What scripts put in the picture, and how they hear of input. */
#include "runtime/runtime.h"
#include "scene/camera/view.h"
#include "tests/support/harness.h"

/* One unit is one pixel, with the origin in the middle and Y up. */
#define FLAT_VIEW "scene.camera = scene:add_camera { z = 10, ortho = 16 }\n"

static dio_image picture_of(const char *source, double time) {
    test_write("a.lua", source);
    test_run_ok("diorama render a.lua -o a.png --size 16x16 --aa 1 --time %g", time);
    return test_read_picture("a.png");
}

static int count_of(dio_image image, dio_pixel colour) {
    int count = 0;
    for (int i = 0; i < image.width * image.height; i++)
        count += test_pixel(image, i % image.width, i / image.width) == colour;
    return count;
}

static void the_layers_lie_under_and_over_the_scene(void **state) {
    dio_image image =
        picture_of(FLAT_VIEW "scene:add('box', {scale = 8, shade = false, colour = {0, 1, 0}})\n"
                             "function diorama.draw(hud)\n"
                             "  hud.under:rect(0, 0, hud.width, 8, {1, 0, 0})\n"
                             "  hud:line(0, 6, 15, 6, '#0000ff')\n"
                             "  hud:image(diorama.texture(1, 1, {1, 1, 0}), 0, 14, 2, 2)\n"
                             "end\n",
                   0);
    assert_int_equal(count_of(image, 0xff0000ff), 16);
    assert_int_equal(count_of(image, 0xff00ff00), 8 * 8 - 8);
    assert_int_equal(count_of(image, 0xffff0000), 7 * 16 - 3 * 8);
    assert_int_equal(count_of(image, 0xffffff00), 4);
    assert_int_equal(test_pixel(image, 1, 15), 0xffffff00);
}

static void every_primitive_covers_its_area(void **state) {
    static const char *const squares[][2] = {
        {"quads", "1, 2, 3, 4"},          {"triangles", "1, 2, 3, 1, 3, 4"}, {"polygon", "1, 2, 3, 4"},
        {"triangle_strip", "1, 2, 4, 3"}, {"triangle_fan", "1, 2, 3, 4"},    {"quad_strip", "1, 2, 4, 3"}};
    for (size_t i = 0; i < DIO_COUNT(squares); i++) {
        const char *source =
            test_format(FLAT_VIEW "function diorama.draw(_, gl)\n"
                                  "  gl.winding = 'ccw'\n"
                                  "  gl:arrays('%s', {positions = {0,0,0, 4,0,0, 4,4,0, 0,4,0},\n"
                                  "                   indices = {%s}})\n"
                                  "end\n",
                        squares[i][0], squares[i][1]);
        assert_int_equal(count_of(picture_of(source, 0), DIO_WHITE), 16);
    }
}

static void immediate_mode_stacks_its_transforms(void **state) {
    dio_image image =
        picture_of(FLAT_VIEW "function diorama.draw(_, gl)\n"
                             "  gl:push()\n"
                             "  gl:translate(-4, 0, 0) gl:rotate(90, 0, 0, 1) gl:scale(6, 2, 1)\n"
                             "  gl:colour(1, 0, 0)\n"
                             "  gl:begin 'quads'\n"
                             "  gl:vertex(0, 0, 0) gl:vertex(1, 0, 0) gl:vertex(1, 1, 0) gl:vertex(0, 1, 0)\n"
                             "  gl:finish()\n"
                             "  gl:pop()\n"
                             "  gl.shade = false\n"
                             "  gl:colour(0, 0, 1) gl:scale(2) gl:draw 'box'\n"
                             "end\n",
                   0);
    assert_int_equal(count_of(image, 0xffff0000), 12);
    assert_int_equal(test_pixel(image, 2, 2), 0xffff0000);
    assert_int_equal(test_pixel(image, 3, 7), 0xffff0000);
    assert_int_equal(count_of(image, 0xff0000ff), 4);
    assert_int_equal(test_pixel(image, 8, 8), 0xff0000ff);
}

static void edits_to_meshes_and_textures_show_in_the_next_frame(void **state) {
    test_write("a.lua",
               FLAT_VIEW "local mesh, texture = diorama.grid(1, 1, 2), diorama.texture(1, 1, {1, 0, 0})\n"
                         "scene:add(mesh, {rotation = {90, 0, 0}, x = -4, shade = false})\n"
                         "scene:add('box', {scale = 2, x = 4, shade = false, image = texture})\n"
                         "function diorama.update(_, t)\n"
                         "  mesh:deform(function(x, y, z) return x, y, z * (1 + t) end)\n"
                         "  mesh:paint(function() return 0, 1, t end)\n"
                         "  texture:set_pixel(0, 0, 1, 0, t)\n"
                         "end\n");
    test_run_ok("diorama render a.lua -o %%d.png --size 16x16 --aa 1 --fps 1 --frames 2");
    assert_int_equal(count_of(test_read_picture("0.png"), 0xff00ff00), 4);
    assert_int_equal(count_of(test_read_picture("0.png"), 0xffff0000), 4);
    assert_int_equal(count_of(test_read_picture("1.png"), 0xff00ffff), 8);
    assert_int_equal(count_of(test_read_picture("1.png"), 0xffff00ff), 4);
}

static void a_deformed_mesh_is_lit_alike_by_any_number_of_workers(void **state) {
    test_write("a.lua", "local water = diorama.grid(40, 40, 10)\n"
                        "scene:add(water)\n"
                        "function diorama.update(_, t)\n"
                        "  water:deform(function(x, _, z) return x, math.sin(x * z * t), z end)\n"
                        "end\n");
    test_run_ok("for n in 1 5; do diorama render a.lua -o $n-%%d.ppm --frames 4 --threads $n; done");
    test_run_ok("cmp 1-3.ppm 5-3.ppm && ! cmp 1-2.ppm 1-3.ppm");
}

static void fades_and_captions_keep_time(void **state) {
    const char *fades = "scene.background = {1, 1, 1} fade_out(5, {1, 0, 0}) fade_in(5)";
    assert_int_equal(count_of(picture_of(fades, 1), 0xffffcccc), 256);
    assert_int_equal(count_of(picture_of(fades, 5), 0xffff0000), 256);
    assert_int_equal(count_of(picture_of(fades, 7), 0xffff6666), 256);

    test_write("a.lua", "caption('Hello', 1)");
    test_run_ok("diorama render a.lua -o %%d.png --size 160x120 --fps 1 --frames 2");
    assert_in_range(count_of(test_read_picture("0.png"), DIO_BLACK), 160 * 120 - 400, 160 * 120 - 40);
    assert_int_equal(count_of(test_read_picture("1.png"), DIO_BLACK), 160 * 120);
}

static void a_range_of_frames_is_part_of_the_whole_run(void **state) {
    test_write("a.lua", FLAT_VIEW
               "local box = scene:add('box', {scale = 3})\n"
               "function diorama.update() box.x = math.random(-6, 6) end\n"
               "function diorama.draw(hud) hud:pixel(math.random(0, 15), math.random(0, 15)) end\n");
    test_run_ok("diorama render a.lua -o whole%%d.ppm --size 16x16 --frames 8");
    test_run_ok("diorama render a.lua -o part%%d.ppm --size 16x16 --frames 5:8");
    test_run_ok("for n in 5 6 7; do cmp whole$n.ppm part$n.ppm || exit 1; done");
    assert_int_equal(test_run("cmp whole5.ppm whole6.ppm").status, 1);

    test_write("a.lua", FLAT_VIEW "local box, count = scene:add 'box', 0\n"
                                  "function diorama.draw(hud, gl)\n"
                                  "  count = count + 1 box.x = count hud:text(0, 0, count) gl:draw 'box'\n"
                                  "  if diorama.time() > 0.2 then print(count) end\n"
                                  "end\n");
    assert_contains(test_run_ok("diorama render a.lua -o whole%%d.ppm --size 16x16 --frames 8").out, "8\n");
    assert_contains(test_run_ok("diorama render a.lua -o part%%d.ppm --size 16x16 --frames 7:8").out, "8\n");
    test_run_ok("cmp whole7.ppm part7.ppm");
}

static void a_tour_draws_alike_at_any_frame_rate(void **state) {
    test_run_ok("diorama new tour");
    test_run_ok(
        "for fps in 10 24 60; do diorama render tour --time 3.5 --fps $fps --size 96x64 -o $fps.ppm; done");
    test_run_ok("cmp 10.ppm 24.ppm && cmp 10.ppm 60.ppm");
}

static void either_spelling_and_short_forms_draw_the_same(void **state) {
    dio_image image = picture_of(
        FLAT_VIEW "scene:add(diorama.mesh {positions = {0,0,0, 4,0,0, 4,4,0, 0,4,0},\n"
                  "  triangles = {{1, 2, 3}, {1, 3, 4}}, colors = {'#f80', '#f80', '#f80', '#f80'}},\n"
                  "  {shade = false})\n"
                  "function diorama.draw(hud, gl)\n"
                  "  hud:text(8, 99, 'x', {color = {r = 1, g = 0, b = 0}, align = 'center'})\n"
                  "  gl:begin 'quads' gl:vertex(0, 0) gl:vertex(-2, 0) gl:vertex(-2, 3) gl:vertex(0, 3)\n"
                  "  gl:finish()\n"
                  "end\n",
        0);
    assert_int_equal(count_of(image, 0xffff8800), 16);
    assert_int_equal(count_of(image, DIO_WHITE), 6);
}

static void a_second_value_leaves_each_surface_its_first(void **state) {
    test_write_png("red.png",
                   (dio_image){.pixels = (dio_pixel[]){0xffff0000}, .width = 1, .height = 1, .stride = 1});
    test_write_png("blue.png",
                   (dio_image){.pixels = (dio_pixel[]){0xff0000ff}, .width = 1, .height = 1, .stride = 1});
    test_write("two.3do", "vert 0 0 0\nvert 0 4 0\nvert 4 0 0\nvert 4 4 0\nvert -4 0 0\nvert -4 4 0\n"
                          "colour 0 0 0\nshade 0\n"
                          "poly 4 1 2 4 3\nenvmap red.png\npoly 4 1 2 6 5\nenvmap blue.png\nend\n");
    dio_image image = picture_of(FLAT_VIEW "local group = scene:add_group()\n"
                                           "scene:add('two.3do', {parent = group})\n"
                                           "group.envmap_share = 0.2\n",
                                 0);
    assert_int_equal(count_of(image, 0xff330000), 16);
    assert_int_equal(count_of(image, 0xff000033), 16);
}

static void a_sky_box_has_its_faces_in_order(void **state) {
    static const dio_pixel faces[] = {0xffff0000, 0xff00ffff, 0xff00ff00, 0xffff00ff, 0xff0000ff, 0xffffff00};
    test_write("a.lua", "local faces = {}\n"
                        "for i, c in ipairs {'#f00', '#0ff', '#0f0', '#f0f', '#00f', '#ff0'} do\n"
                        "  faces[i] = diorama.texture(2, 2, c)\n"
                        "end\n"
                        "scene.background:set_sky(faces)\n"
                        "scene.camera = scene:add_camera()\n"
                        "for _, way in ipairs {{1,0,0}, {-1,0,0}, {0,1,0}, {0,-1,0}, {0,0,1}, {0,0,-1}} do\n"
                        "  scene.camera.forward = way wait(1)\n"
                        "end\n");
    test_run_ok("diorama render a.lua -o %%d.png --size 16x16 --fps 1 --frames 6");
    for (int i = 0; i < 6; i++)
        assert_int_equal(count_of(test_read_picture(test_format("%d.png", i)), faces[i]), 256);
}

static void play_for(dio_runtime *runtime, double from, double seconds) {
    dio_report report = {0};
    for (int frame = 0; frame < seconds * 30; frame++)
        assert_true(dio_runtime_advance(runtime, from + frame / 30.0, &report));
    assert_string_equal(test_report_text(&report), "");
}

static void a_walker_can_click_on_things(void **state) {
    test_write("a.scn",
               "camera 0 1.7 8  0 0 -1  0 1 0  60\nobject plane 0 0 0  0 0 0  40 1 40\n"
               "object box 0 1.7 0\nname fan\nlight omni 0 4 4  1 1 1\nname lamp\nscript a.lua\nend\n");
    test_write("a.lua", "local fan, lamp = scene:get 'fan', scene:get 'lamp'\n"
                        "scene.camera:control 'walk'\n"
                        "function diorama.update(dt, t) fan.rotation = vec3(0, 180 * t, 0) end\n"
                        "function diorama.keypressed(key)\n"
                        "  if key == 'l' then lamp.visible = not lamp.visible end\n"
                        "end\n"
                        "function diorama.mousepressed(x, y)\n"
                        "  local hit = scene:pick(x, y)\n"
                        "  if hit then hit.node:move_by({0, 1, 0}, 0.3) end\n"
                        "end\n");
    dio_report report = {0};
    dio_runtime *runtime = dio_runtime_open(&(dio_runtime_options){.file = "a.scn", .threads = 1}, &report);
    dio_scene *scene = dio_runtime_scene(runtime);
    dio_input *input = dio_runtime_input(runtime);
    int width, height;
    play_for(runtime, 0, 1);
    dio_scene_picture_size(scene, &width, &height);
    dio_input_feed(input, (dio_event){.kind = DIO_EVENT_MOUSE_PRESSED,
                                      .code = DIO_MOUSE_LEFT,
                                      .position = {{(float)width / 2, (float)height / 2}}});
    dio_input_feed(input, (dio_event){.kind = DIO_EVENT_KEY_PRESSED, .code = 'l'});
    dio_input_feed(input, (dio_event){.kind = DIO_EVENT_KEY_PRESSED, .code = 'w'});
    play_for(runtime, 1, 1);
    assert_float_equal(dio_node_position(scene, dio_scene_find(scene, DIO_NO_NODE, "fan")).y, 2.7, 1e-5);
    assert_false(dio_node_visible(scene, dio_scene_find(scene, DIO_NO_NODE, "lamp")));
    vec3s eye = dio_node_position(scene, dio_scene_camera(scene));
    assert_true(eye.z < 7 && fabsf(eye.x) < 1e-3f && fabsf(eye.y - 1.7f) < 0.02f);
    dio_runtime_close(runtime);
    dio_report_clear(&report);
}

static void events_start_tasks_that_may_wait(void **state) {
    test_write(
        "a.lua",
        "function diorama.keypressed(key)\n"
        "  wait(0.25)\n"
        "  print(key, diorama.time(), diorama.key_down('a', 'left'), diorama.key_axis('left', 'right'))\n"
        "end\n"
        "function diorama.mousepressed(x, y, button) print(x, y, button, diorama.mouse_down(2)) end\n"
        "function diorama.gamepadaxis(axis, value) print(axis, value, diorama.gamepad_value(axis)) end\n");
    const dio_event events[] = {
        {.kind = DIO_EVENT_KEY_PRESSED, .code = DIO_KEY_LEFT},
        {.kind = DIO_EVENT_MOUSE_PRESSED, .code = DIO_MOUSE_RIGHT, .position = {{3, 4}}},
        {.kind = DIO_EVENT_PAD_MOVED, .code = DIO_AXIS_LEFT_Y, .amount = {{0.5f, 0}}}};
    dio_report report = {0};
    dio_runtime_options options = {.file = "a.lua", .threads = 1, .print_to = fopen("printed", "w")};
    dio_runtime *runtime = dio_runtime_open(&options, &report);
    assert_true(dio_runtime_advance(runtime, 0, &report));
    for (size_t i = 0; i < DIO_COUNT(events); i++)
        dio_input_feed(dio_runtime_input(runtime), events[i]);
    assert_true(dio_runtime_advance(runtime, 1, &report));
    assert_false(dio_runtime_is_idle(runtime));
    assert_true(dio_runtime_advance(runtime, 2, &report));
    assert_true(dio_runtime_is_idle(runtime));
    dio_runtime_close(runtime);
    fclose(options.print_to);
    dio_report_clear(&report);
    assert_string_equal(test_read("printed"), "3.0\t4.0\t2\ttrue\nlefty\t0.5\t0.5\nleft\t1.25\ttrue\t-1\n");
}

DIO_SUITE(lua_drawing, cmocka_unit_test(the_layers_lie_under_and_over_the_scene),
          cmocka_unit_test(every_primitive_covers_its_area),
          cmocka_unit_test(immediate_mode_stacks_its_transforms),
          cmocka_unit_test(edits_to_meshes_and_textures_show_in_the_next_frame),
          cmocka_unit_test(a_deformed_mesh_is_lit_alike_by_any_number_of_workers),
          cmocka_unit_test(fades_and_captions_keep_time),
          cmocka_unit_test(a_range_of_frames_is_part_of_the_whole_run),
          cmocka_unit_test(a_tour_draws_alike_at_any_frame_rate),
          cmocka_unit_test(either_spelling_and_short_forms_draw_the_same),
          cmocka_unit_test(a_second_value_leaves_each_surface_its_first),
          cmocka_unit_test(a_sky_box_has_its_faces_in_order), cmocka_unit_test(a_walker_can_click_on_things),
          cmocka_unit_test(events_start_tasks_that_may_wait))
