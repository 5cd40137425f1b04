/* Queries, balls, triggers, walking and maps through Lua, and walking by hand. */
#include "input/input.h"
#include "input/recording.h"
#include "scene/camera/view.h"
#include "tests/runtime/opened.h"
#include "tests/worlds/small_map.h"

static void run_spec(const char *name, int fps) {
    test_result result = test_run_ok("diorama check --run --fps %d --mount . '%s/%s.lua'", fps,
                                     test_project_path("engine/tests/script/specs"), name);
    assert_lacks(result.out, "still going");
}

static void queries_spec(void **state) {
    run_spec("queries", 30);
}

static void balls_spec(void **state) {
    run_spec("balls", 30);
}

static void walking_spec(void **state) {
    run_spec("walking", 60);
}

static void walk_to_spec(void **state) {
    run_spec("walk_to", 5);
}

static void staggered_spec(void **state) {
    run_spec("staggered", 10);
}

static void maps_spec(void **state) {
    test_write_map("");
    run_spec("maps", 60);
}

static void assert_alike_at_any_frame_rate(void) {
    const char *slow = test_run_ok("diorama check --run --fps 7 a.lua | head -1").out;
    assert_contains(slow, "0x");
    assert_string_equal(test_run_ok("diorama check --run --fps 144 a.lua | head -1").out, slow);
}

static void bodies_do_not_depend_on_the_frame_rate(void **state) {
    test_write("a.lua", "scene:add('box', { scale = 6 })\n"
                        "local last\n"
                        "for _ = 1, 30 do\n"
                        "  last = scene:add('sphere', { position = {math.random(), math.random(), 0} })\n"
                        "  last:add_ball { velocity = {math.random(-9, 9), 0, math.random(-9, 9)} }\n"
                        "  wait(0.037)\n"
                        "end\n"
                        "scene:add_trigger { size = 2, position = {2, -2, 0}, on_enter = function(body)\n"
                        "  body.ball:impulse {0, 8, 0} end }\n"
                        "wait(2)\n"
                        "print(('%a %a %a'):format(last.position:unpack()))\n");
    assert_alike_at_any_frame_rate();
}

static void tweens_strike_bodies_alike_at_any_frame_rate(void **state) {
    test_write("a.lua", "scene:add('plane', { scale = 100 })\n"
                        "local bat = scene:add('box', { position = {0, 0.5, 2}, scale = {2, 1, 0.1} })\n"
                        "local node = scene:add('sphere', { y = 0.15, scale = 0.3 })\n"
                        "node:add_ball { bounce = 1, friction = 0 }\n"
                        "wait(0.21)\n"
                        "bat:move_to({0, 0.5, -1}, 0.5)\n"
                        "wait(0.5)\n"
                        "assert(math.abs(node.ball.velocity.z + 12) < 0.1, tostring(node.ball.velocity))\n"
                        "print(('%a %a %a'):format(node.position:unpack()))\n");
    assert_alike_at_any_frame_rate();
}

static void thousands_of_moves_do_not_change_a_strike(void **state) {
    test_write("a.lua",
               "scene:add('plane', { scale = 100 })\n"
               "local node = scene:add('sphere', { y = 0.5 })\n"
               "node:add_ball()\n"
               "for i = 1, 2100 do\n"
               "  spawn(function() scene:add('box', { x = 2 * i, y = 9 }):move_by({0, 1, 0}, 0.6) end)\n"
               "end\n"
               "scene:add('box', { position = {-3, 0.5, 0} }):move_to({1, 0.5, 0}, 0.5, 'in')\n"
               "assert(node.x > 1)\n"
               "wait(0.1)\n"
               "print(('%a'):format(node.ball.velocity.x))\n");
    assert_alike_at_any_frame_rate();
}

/* The clip slides a triangle from x = -2 to 2 in a second. */
static void clips_strike_bodies_alike_at_any_frame_rate(void **state) {
    static const float numbers[] = {0, -1, -3, 0, -1, 3, 0, 4, 0, 0, 1, -2, 0, 0, 2, 0, 0};
    test_write_bytes("bat.bin", numbers, sizeof numbers);
    char *gltf = test_keep(dio_string_copy(
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}],"
        "'nodes': [{'mesh': 0, 'translation': [-2, 0, 0]}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
        "'buffers': [{'uri': 'bat.bin', 'byteLength': 68}], 'bufferViews': [{'buffer': 0, 'byteLength': 68}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3',"
        "  'min': [0, -1, -3], 'max': [0, 4, 3]},"
        "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 2, 'type': 'SCALAR',"
        "  'min': [0], 'max': [1]},"
        "{'bufferView': 0, 'byteOffset': 44, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}],"
        "'animations': [{'name': 'swing', 'samplers': [{'input': 1, 'output': 2}],"
        "  'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]}"));
    for (char *c = gltf; *c; c++)
        if (*c == '\'')
            *c = '"';
    test_write("bat.gltf", gltf);
    test_write("a.lua", "scene:add('plane', { scale = 100 })\n"
                        "local node = scene:add('sphere', { y = 0.15, scale = 0.3 })\n"
                        "node:add_ball { bounce = 1, friction = 0 }\n"
                        "scene:add('bat.gltf'):play('swing', { loop = false })\n"
                        "wait(1.3)\n"
                        "assert(math.abs(node.ball.velocity.x - 8) < 0.1, tostring(node.ball.velocity))\n"
                        "print(('%a'):format(node.x))\n");
    assert_alike_at_any_frame_rate();
}

static void a_small_quick_object_still_pushes(void **state) {
    test_write("a.lua", "scene.gravity = {0, 0, 0}\n"
                        "local node = scene:add('sphere', { x = 0.5, scale = 0.2 })\n"
                        "node:add_ball()\n"
                        "scene:add('box', { x = -10, scale = 0.1 }):move_to({2, 0, 0}, 0.1)\n"
                        "assert(node.x > 1.9, node.x)\n");
    test_run_ok("diorama check --run a.lua");
}

static void balls_made_at_one_spot_come_apart(void **state) {
    test_write("a.lua",
               "scene:add('plane', { scale = 1000 })\n"
               "local balls = {}\n"
               "for i = 1, 150 do balls[i] = scene:add('sphere', { y = 2 }) balls[i]:add_ball() end\n"
               "wait(3)\n"
               "for i, a in ipairs(balls) do\n"
               "  assert(a.y > 0.45 and a.position:length() < 40, tostring(a.position))\n"
               "  for k = 1, i - 1 do assert(a.position:distance(balls[k].position) > 0.9) end\n"
               "end\n");
    test_run_ok("diorama check --run a.lua");
}

static void each_of_many_triggers_notices_its_own_ball(void **state) {
    test_write("a.lua",
               "local log = {}\n"
               "for i = 1, 50 do\n"
               "  local ball = scene:add('sphere', { x = 3 * i, y = 2 })\n"
               "  ball:add_ball()\n"
               "  local function note(word)\n"
               "    return function(body) log[i] = (log[i] or '') .. (body == ball and word or '?') end\n"
               "  end\n"
               "  scene:add_trigger { position = {3 * i, 0, 0}, radius = 1,\n"
               "    on_enter = note 'in', on_leave = note 'out' }\n"
               "end\n"
               "scene.camera.position = {0, 50, 0}\n"
               "wait(1.5)\n"
               "for i = 1, 50 do assert(log[i] == 'inout', log[i]) end\n");
    test_run_ok("diorama check --run a.lua");
}

static void what_moves_each_frame_keeps_its_speed_among_tweens(void **state) {
    test_write("a.lua", "scene:add('plane', { scale = 100 })\n"
                        "local bat = scene:add('box', { position = {0, 0.5, 2}, scale = {2, 1, 0.1} })\n"
                        "local node = scene:add('sphere', { y = 0.15, scale = 0.3 })\n"
                        "node:add_ball { bounce = 1, friction = 0 }\n"
                        "function diorama.update(_, t) bat.z = 2 - 3 * t end\n"
                        "scene:add('box', { x = 20 }):move_to({30, 0, 0}, 1)\n"
                        "assert(math.abs(node.ball.velocity.z + 6) < 0.1, tostring(node.ball.velocity))\n");
    test_run_ok("diorama check --run --fps 30 a.lua");
}

static void a_wall_does_not_speed_the_walker_up(void **state) {
    test_write("a.lua", "scene:add('plane', { scale = 100 })\n"
                        "scene:add('box', { z = -1, scale = {50, 6, 1} })\n"
                        "scene.camera.position = {0, 1.7, 0}\n"
                        "scene.camera:control 'walk'\n"
                        "scene.walker:go {1, 0, -1}\n"
                        "wait(2)\n"
                        "assert(scene.walker.velocity.x > 2 and scene.walker.velocity.x <= 3)\n");
    test_run_ok("diorama check --run a.lua");
}

static void the_mesh_tools_refuse_a_map(void **state) {
    test_write_map("");
    test_write("a.scn", "object maps/small.bsp\nscale 2\nend\n");
    test_write("a.lua", "scene:add('maps/small.bsp'):adjust { centre = true }\n");
    const char *commands[] = {"check a.scn", "check --run a.lua",
                              "render maps/small.bsp --mount . --scale 2 -o a.png"};
    for (size_t i = 0; i < DIO_COUNT(commands); i++) {
        test_result result = test_run("diorama %s 2>&1", commands[i]);
        assert_int_equal(result.status, 1);
        assert_contains(result.out, "do not apply to a map");
    }
}

static void send(dio_event event) {
    dio_input_feed(dio_runtime_input(opened.runtime), event);
}

static dio_camera play_to(double time) {
    assert_true(dio_runtime_seek(opened.runtime, time, 60, &opened.report));
    dio_scene *scene = dio_runtime_scene(opened.runtime);
    return dio_node_view(scene, dio_scene_camera(scene));
}

static void open_room(const char *script) {
    test_write("a.lua", script);
    test_open_scene(
        "object plane 0 0 0  0 0 0  100 1 100\ncamera 0 1.7 0  0 0 -1  0 1 0  60\nscript a.lua\nend\n");
    play_to(0);
}

static void keys_walk_and_jump(void **state) {
    open_room("scene.camera:control 'walk'");
    send((dio_event){.kind = DIO_EVENT_KEY_PRESSED, .code = 'w'});
    float start = play_to(1).position.z;
    assert_float_equal(play_to(2).position.z - start, -3, 0.01);
    send((dio_event){.kind = DIO_EVENT_KEY_RELEASED, .code = 'w'});
    send((dio_event){.kind = DIO_EVENT_KEY_PRESSED, .code = DIO_KEY_SPACE});
    send((dio_event){.kind = DIO_EVENT_KEY_RELEASED, .code = DIO_KEY_SPACE});
    assert_float_equal(play_to(2.35).position.y, 1.7 + 3.5 * 3.5 / (2 * 9.81), 0.01);
    assert_false(dio_runtime_is_idle(opened.runtime));
    assert_float_equal(play_to(5).position.y, 1.7, 0.01);
    assert_true(dio_runtime_is_idle(opened.runtime));
}

static void a_recorded_walk_plays_back(void **state) {
    enum { FRAMES = 300 };
    open_room("local camera = scene.camera\n"
              "camera:control 'walk'\n"
              "spawn(function() wait(1) scene.walker:jump() wait(2.01) camera.position = {30, 1.7, 30} end)\n"
              "function diorama.update(_, t)\n"
              "  camera.rotation = {20 * math.sin(t), 100 * t, 0}\n"
              "  scene.walker:go(camera.forward)\n"
              "end\n");
    dio_recording recording = {0};
    dio_camera views[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        views[frame] = play_to(frame / 60.0);
        dio_recording_add(&recording, frame / 60.0, &views[frame]);
    }
    const char *tour = test_keep(dio_recording_tour(&recording));
    dio_recording_free(&recording);
    int lines = 0;
    for (const char *at = tour; *at; at++)
        lines += *at == '\n';
    assert_in_range(lines, 10, 35);

    open_room(tour);
    for (int frame = 0; frame < FRAMES; frame++) {
        dio_camera view = play_to(frame / 60.0);
        assert_true(glms_vec3_distance(view.position, views[frame].position) <
                    0.7f) /* the jump is smoothed */;
        assert_true(glms_vec3_distance(view.forward, views[frame].forward) < glm_rad(5));
    }
}

static void an_extra_script_takes_the_camera_from_the_scenes_tour(void **state) {
    test_write("main.scn", "camera 0 0 5  0 0 -1  0 1 0  60\nscript own.lua\nend\n");
    test_write("own.lua", "scene.camera:move_to({1, 0, 5}, { speed = 1, look = {0, 0, 0} })\n"
                          "scene.camera:move_to({2, 0, 5}, { speed = 1 })\n"
                          "print('on time', diorama.time())\n"
                          "scene.camera = scene:add_camera { y = 50 }\n"
                          "function diorama.update() scene.camera.x = 7 end\n"
                          "scene.camera:orbit({0, 0, 0}, 60)\n");
    test_write("tour.lua", "scene.camera:control 'none'\n"
                           "function diorama.draw() print(scene.camera.position, scene.camera.forward) end\n"
                           "scene.camera:follow { {0, 9, 0, look = {9, 9, 0}, at = 0, hold = 3} }\n");
    const char *said = test_run_ok("diorama check --run --fps 2 --frames 7 main.scn --script tour.lua").out;
    assert_contains(said, "on time\t2.0\nvec3(0, 9, 0)\tvec3(1, 0, ");
    assert_contains(test_run_ok("diorama check --run main.scn --script tour.lua").out, "ends after 3 s");
    assert_lacks(said, "vec3(7,");
    assert_lacks(said, ", 5)");

    test_write("own.lua", "wait(1) scene.camera:move_by({5, 0, 0}, 1)\n");
    test_write("tour.lua", "scene.camera:move_to({0, 9, 0}, 3) print(scene.camera.position)\n");
    assert_contains(test_run_ok("diorama check --run own.lua --script tour.lua").out, "vec3(0, 9, 0)");
}

static void no_tour_keeps_what_scripts_build_and_the_chosen_view(void **state) {
    const char *cameras = "camera 0 0 9  0 0 -1  0 1 0  60\ncamera 2 0 5  0 0 -1  0 1 0  60\nname near\n";
    test_write("plain.scn", test_format("%sobject box\nend\n", cameras));
    test_write("toured.scn", test_format("%sscript own.lua\nend\n", cameras));
    test_write("own.lua", "local box = scene:add 'box'\n"
                          "title('Title', 9) caption 'Caption' label(box, 'Label') spawn(fade_out, 1)\n"
                          "scene.camera.y = 3\n"
                          "scene.camera = scene:add_camera { z = 20 }\n"
                          "box:move_by({ 5, 0, 0 }, 2)\n");
    test_write("extra.lua", "wait(0.5) caption 'Mine'\n");
    const char *draw = "diorama render --size 96x96 --time 1 --camera near --script extra.lua";
    test_run_ok("%s plain.scn -o plain.png", draw);
    test_run_ok("%s toured.scn --no-tour --ref plain.png", draw);
    assert_int_equal(test_run("%s toured.scn --ref plain.png", draw).status, 3);
}

static void drawing_again_does_not_run_draw_again(void **state) {
    open_room(
        "local red = 0\n"
        "function diorama.draw(_, gl)\n"
        "  red = red + 0.2 gl.shade = false gl:colour(red, 0, 0) gl:translate(0, 1.7, -3) gl:draw 'box'\n"
        "end\n");
    assert_middle(51, 0, 0);
    assert_middle(51, 0, 0);
    play_to(1 / 60.0);
    assert_middle(102, 0, 0);
}

DIO_SUITE(bodies, cmocka_unit_test(an_extra_script_takes_the_camera_from_the_scenes_tour),
          cmocka_unit_test(no_tour_keeps_what_scripts_build_and_the_chosen_view),
          OPENING_TEST(drawing_again_does_not_run_draw_again),
          cmocka_unit_test(thousands_of_moves_do_not_change_a_strike),
          cmocka_unit_test(clips_strike_bodies_alike_at_any_frame_rate),
          cmocka_unit_test(a_small_quick_object_still_pushes),
          cmocka_unit_test(balls_made_at_one_spot_come_apart),
          cmocka_unit_test(each_of_many_triggers_notices_its_own_ball),
          cmocka_unit_test(tweens_strike_bodies_alike_at_any_frame_rate),
          cmocka_unit_test(what_moves_each_frame_keeps_its_speed_among_tweens),
          cmocka_unit_test(a_wall_does_not_speed_the_walker_up),
          cmocka_unit_test(the_mesh_tools_refuse_a_map), cmocka_unit_test(queries_spec),
          cmocka_unit_test(balls_spec), cmocka_unit_test(walking_spec), cmocka_unit_test(maps_spec),
          cmocka_unit_test(walk_to_spec), cmocka_unit_test(staggered_spec),
          cmocka_unit_test(bodies_do_not_depend_on_the_frame_rate), OPENING_TEST(keys_walk_and_jump),
          OPENING_TEST(a_recorded_walk_plays_back))
