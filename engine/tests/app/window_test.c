#include "tests/app/samples.h"
#include "tests/support/test_system.h"

/* Runs lines of sh, with the steps of drive.sh, under a new X server. Returns what the window printed. */
static const char *drive(const char *steps) {
    test_need_program("Xvfb");
    test_need_program("xdotool");
    test_need_program("import");
    test_write("steps.sh", test_format("set -e\n%s\n%s",
                                       test_read(test_project_path("engine/tests/app/drive.sh")), steps));
    test_run_ok("sh steps.sh");
    return test_read("said");
}

static void without_a_display_it_suggests_render(void **state) {
    write_flag();
    assert_fails(
        test_run("env -u DISPLAY -u WAYLAND_DISPLAY -u XDG_RUNTIME_DIR SDL_VIDEODRIVER=x11 diorama flag.scn"),
        1, "diorama render flag.scn");
    assert_fails(test_run("diorama absent.scn"), 1, "absent.scn");
}

static void edits_show_at_once_and_keep_the_view(void **state) {
    write_flag();
    test_run_ok("diorama render flag.scn --size 320x240 -o expected.png");
    const char *said =
        drive("open_window flag.scn --zoom-step 50\n"
              "eventually shows 100 60 FF0000\n"
              "xdotool mousemove 100 60 click 1 key F12\n"
              "eventually test -f screenshot-1.png\n"
              "xdotool click 4\n"
              "eventually eval 'xdotool key F4; says \"{0, 0, 2.5, look = {0, 0, 0}, fov = 90},\"'\n"
              "save 'backcolor 0 0 1\\nobjekt flag.3do\\n' broken; mv flag.scn good; mv broken flag.scn\n"
              "eventually says 'flag.scn:2:1: error'\n"
              "eventually shows 9 9 '[56]....'\n"
              "shows 2 2 FF0000\n"
              "sed 's/backcolour 0 0 1/backcolour 0 1 0/' good >saving; mv saving flag.scn\n"
              "eventually shows 300 20 00FF00\n"
              "shows 9 9 FF0000\n"
              "xdotool key F2\n"
              "close_window\n");
    assert_contains(said, "flag.scn:3: flag, at -2.479 2.479 0\n");
    assert_contains(said, "camera 0 0 2.5  0 0 -1  0 1 0  90\n");
    test_run_ok("cmp expected.png screenshot-1.png");
}

static void a_tour_is_stepped_scrubbed_and_reloaded_in_place(void **state) {
    write_flag();
    test_write("tour.lua", "scene.camera:move_to({1000, 0, 5}, 1000)\n");
    const char *said = drive("open_window flag.scn --script tour.lua --fps 10\n"
                             "xdotool key p F5 bracketright bracketright period period comma F4\n"
                             "eventually says '{2.1, 0, 5, look'\n"
                             "save 'print(\"again\")\\nscene.camera:move_to({0, 1000, 5}, 1000)' tour.lua\n"
                             "eventually says again\n"
                             "xdotool key F4 bracketleft F4\n"
                             "close_window\n");
    assert_contains(said, "{0, 2.1, 5, look");
    assert_contains(said, "{0, 1.1, 5, look");
}

static void the_timeline_is_dragged_both_ways(void **state) {
    write_flag();
    test_write("tour.lua", "scene.camera:move_to({319, 0, 5}, 319)\n");
    const char *said = drive("open_window flag.scn --script tour.lua --fps 1\n"
                             "xdotool key p mousemove 20 232 mousedown 1 mousemove 200 100\n"
                             "eventually shows 180 232 4F7FC0\n"
                             "xdotool key F4 mousemove 150 232 mouseup 1\n"
                             "eventually shows 180 232 '[0-3].[0-3].[0-3].'\n"
                             "xdotool key F4\n"
                             "close_window\n");
    assert_contains(said, "{200, 0, 5, look");
    assert_contains(said, "{150, 0, 5, look");
}

static void scripts_hear_keys_and_clicks_on_a_turned_screen(void **state) {
    write_flag();
    test_write("ears.lua",
               "function diorama.keypressed(key) print('key ' .. key) end\n"
               "function diorama.mousepressed(x, y) print(('click %d %d'):format(x // 1, y // 1)) end\n");
    const char *said = drive("open_window flag.scn --script ears.lua --rotate 90 --pixel-scale 2\n"
                             "eventually shows 300 20 FF0000\n"
                             "xdotool key Left space mousemove 299 40 click 1\n"
                             "eventually says click\n"
                             "close_window\n");
    assert_contains(said, "key left\n");
    assert_contains(said, "key space\n");
    assert_contains(said, "click 20 10\n");
}

static void the_viewer_turns_scales_and_exports_from_its_menu(void **state) {
    write_flag();
    drive("open_window flag.3do --turn-step 90 -o out.3do\n"
          "xdotool key x equal equal equal equal F1 mousemove 200 180 click 1\n"
          "eventually test -f out.3do\n"
          "xdotool key F1\n"
          "close_window\n");
    assert_contains(test_run_ok("diorama info out.3do").out, "min          -30 10 -20\n");
}

static void guides_mark_lights_and_measure_between_clicks(void **state) {
    write_flag();
    test_write("lamp.lua", "scene:add_light('omni', { position = {2.5, -2.5, 0} })\n");
    const char *said = drive("open_window flag.scn --script lamp.lua\n"
                             "eventually shows 220 180 0000FF\n"
                             "xdotool key F10\n"
                             "eventually shows 220 180 FFD068\n"
                             "xdotool mousemove 100 10 click 1 mousemove 28 106 click 1\n"
                             "eventually says distance\n"
                             "close_window\n");
    assert_contains(said, "distance 5, by -3 -4 0\n"); /* 24 pixels to a unit */
}

static void the_clicked_line_and_its_caller_open_in_the_editor(void **state) {
    test_write("my editor", "#!/bin/sh\necho \"edit $# $1 ${2##*/}\"\n");
    test_write("$(a);b.lua", "local function put(x)\n"
                             "    scene:add('box', { x = x, shade = false, colour = {1, 0, 0} })\n"
                             "end\n"
                             "put(0)\n");
    const char *said = drive("chmod +x 'my editor'; export DIORAMA_EDITOR=\"$PWD/my editor\"\n"
                             "open_window '$(a);b.lua'\n"
                             "eventually shows 160 120 FF0000\n"
                             "xdotool mousemove 160 120 click 1 key t\n"
                             "eventually says 'edit 2 +2 $(a);b.lua'\n"
                             "xdotool keydown shift key t\n"
                             "eventually says 'edit 2 +4 $(a);b.lua'\n"
                             "xdotool keyup shift\n"
                             "close_window\n");
    assert_contains(said, ", from $(a);b.lua:4\n");
}

static void flipped_normals_leave_only_the_ambient_light(void **state) {
    test_write("cw.3do", "vert -1 -1 1\nvert 1 -1 1\nvert 0 1 0\nvert 0 -1 -1\nshade 1\ncolour 1 1 1\n"
                         "poly 3 1 3 2\npoly 3 2 3 4\npoly 3 4 3 1\npoly 3 1 2 4\nend\n");
    drive("open_window cw.3do\n"
          "eventually shows 150 130 '[B-F]'\n"
          "xdotool key f\n"
          "eventually shows 150 130 333333\n"
          "close_window\n");
}

static void a_flight_is_recorded_as_a_tour(void **state) {
    write_flag();
    drive("open_window flag.scn\n"
          "xdotool key Tab F9 keydown s\n"
          "eventually eval 'xdotool key F4; grep -q \", [1-9][0-9][.0-9]*, look\" said'\n"
          "xdotool keyup s key F9\n"
          "close_window\n");
    test_write(
        "where.lua",
        "function diorama.update(dt, t) if t == 99 then print(scene.camera.position.z >= 10) end end\n");
    assert_string_equal(
        test_run_ok("diorama info flag.scn --script tour-1.lua --script where.lua --time 99").err, "true\n");
}

static void every_way_of_saving_is_noticed(void **state) {
    write_flag();
    drive("open_window flag.scn\n"
          "eventually shows 100 60 FF0000\n"
          "sed -i 's/colour 1 0 0/colour 0 1 0/' flag.3do\n"
          "eventually shows 100 60 00FF00\n"
          "mv flag.3do flag.3do~; eventually says 'flag.scn:3'\n" /* as vim does, but slowly */
          "sed 's/colour 0 1 0/colour 1 1 0/' flag.3do~ >flag.3do\n"
          "eventually shows 100 60 FFFF00\n"
          "cp -p flag.3do~ flag.3do\n" /* in place, at the same size, with an older date */
          "eventually shows 100 60 00FF00\n"
          "close_window\n");
}

static void a_scene_long_open_is_replayed_in_longer_steps(void **state) {
    write_flag();
    test_write("step.lua", "");
    const char *said =
        drive("open_window flag.scn --script step.lua --time 3000\n"
              "save 'function diorama.update(dt, t) if t == 1 then print(\"step \" .. dt) end end' step.lua\n"
              "eventually says step\n"
              "close_window\n");
    assert_contains(said, "step 0.25\n");
}

static void overlays_turn_with_the_picture(void **state) {
    write_flag();
    drive("open_window flag.scn --rotate 180\n"
          "xdotool key p\n"
          "eventually shows 9 9 111[45]..\n" /* the panel of the bottom right corner */
          "shows 310 230 FF0000\n"
          "close_window\n");
}

static void anti_aliasing_and_culling_are_switched_by_key(void **state) {
    test_write("ball.scn", "object sphere\nend\n");
    test_run_ok("for n in 1 2 4 8; do diorama render ball.scn --size 320x240 --aa $n -o $n.png; done");
    drive("open_window ball.scn\n"
          "xdotool key F8 F12 F8 F12 F8 F8 F12 F8 F7 F12\n"
          "eventually shows 310 230 '1[0-9A-F]1'\n"
          "close_window\n");
    test_run_ok("! cmp 1.png 2.png && cmp 1.png screenshot-1.png && cmp 2.png screenshot-2.png && "
                "cmp 8.png screenshot-3.png && cmp 4.png screenshot-4.png");
}

static void vsync_shows_the_same_picture_at_any_size(void **state) {
    write_flag();
    test_run_ok("diorama render flag.scn --size 320x240 -o expected.png");
    drive("find_leaks=0\n"
          "open_window flag.scn --vsync on --size 101x67\n"
          "eventually shows 150 110 FF0000\n"
          "xdotool getwindowfocus windowmove 0 0 windowsize 320 240\n"
          "eventually captures expected.png\n"
          "close_window\n");
}

static void full_screen_is_entered_and_left(void **state) {
    test_need_program("openbox");
    write_flag();
    test_run_ok("diorama render flag.scn --size 640x400 -o expected.png");
    drive("open_display 640x400\n"
          "in_background env HOME=. openbox --sm-disable --startup 'touch managed' 2>>said\n"
          "eventually test -f managed\n"
          "start flag.scn --fullscreen\n"
          "eventually captures expected.png\n"
          "xdotool key F11\n"
          "eventually eval 'shows 5 5 000000 && shows 300 180 FF0000'\n"
          "xdotool key F11\n"
          "eventually captures expected.png\n"
          "close_window\n");
}

static void a_dense_display_gets_every_pixel(void **state) {
    test_need_program("weston");
    write_flag();
    test_write("ears.lua",
               "function diorama.mousepressed(x, y) print(('click %d %d'):format(x // 2, y // 2)) end\n");
    const char *said = drive(
        "open_display 320x256\n"
        "chmod 700 .; export XDG_RUNTIME_DIR=$PWD WAYLAND_DISPLAY=dense SDL_VIDEODRIVER=wayland\n"
        "in_background weston -B x11-backend.so --use-pixman --scale=2 --width=160 --height=128 -S dense "
        "--no-config --shell=kiosk-shell.so 2>>said\n"
        "eventually test -S dense\n"
        "find_leaks=0; start flag.scn --script ears.lua --size 160x128\n"
        "eventually shows 150 110 FF0000\n"
        "eventually eval 'xdotool mousemove 0 0 mousemove 300 200 click 1; says \"click 150 100\"'\n"
        "xdotool key F12\n"
        "close_window\n");
    assert_lacks(said, "error:");
    assert_int_equal(test_read_picture("screenshot-1.png").width, 320);
}

static const char *drive_with_hands(const char *steps) {
    return drive(test_format("lend_hands '%s'\n%s", test_project_path("engine/tests/app/hands.c"), steps));
}

static void a_dropped_file_is_opened_and_watched(void **state) {
    write_flag();
    test_write("else where/green.scn", "backcolour 0 1 0\nend\n");
    test_write("bad.scn", "objekt\n");
    drive_with_hands("open_window flag.scn\n"
                     "hands drop bad.scn\n"
                     "eventually says 'bad.scn:1:1: error'\n"
                     "shows 100 20 FF0000\n"
                     "hands drop \"$PWD/else where/green.scn\"\n"
                     "eventually shows 100 20 00FF00\n"
                     "save 'backcolour 1 1 0\\nend' else*/green.scn\n"
                     "eventually shows 100 20 FFFF00\n"
                     "close_window\n");
}

static void a_gamepad_steers_until_it_is_unplugged(void **state) {
    write_flag();
    test_write("pad.lua", "scene.camera:control 'fly'\n"
                          "function diorama.gamepadpressed(button) print('down ' .. button) end\n"
                          "function diorama.gamepadreleased(button) print('up ' .. button) end\n");
    const char *said = drive_with_hands(
        "open_window flag.scn --script pad.lua\n"
        "hands plug\n"
        "eventually eval 'hands button 1 0; sleep 0.1; hands button 1 1; sleep 0.1; says \"down b\"'\n"
        "hands axis 1 32767\n"
        "eventually eval 'xdotool key F4; grep -q \", [1-9][0-9][.0-9]*, look\" said'\n"
        "hands button 0 1\n"
        "eventually says 'down a'\n"
        "hands unplug\n"
        "eventually says 'up a'\n"
        "close_window\n");
    assert_contains(said, "{0, 0, ");
}

static void walking_goes_on_while_the_scene_is_paused(void **state) {
    test_write("floor.3do",
               "vert -999 0 -999\nvert -999 0 999\nvert 999 0 999\nvert 999 0 -999\npoly 4 1 2 3 4\nend\n");
    test_write("floor.scn", "camera 0 2 0  0 0 -1  0 1 0  90\nobject floor.3do\nend\n");
    test_write("walk.lua", "scene.camera:control 'walk'\n"
                           "function diorama.update() if scene.camera.z > 0 then print('updated') end end\n");
    const char *said = drive("open_window floor.scn --script walk.lua\n"
                             "xdotool key p keydown s\n"
                             "eventually eval 'xdotool key F4; grep -q \"{0, 1[.0-9]*, [1-9]\" said'\n"
                             "xdotool keyup s key Escape\n"
                             "close_window\n");
    assert_lacks(said, "updated");
}

/* X numbers keys by place. 25, 29 and 52 are W, Y and Z on a US keyboard, 32 and 33 are O and P, and 34 and
 * 35 are [ and ]. */
static void moving_keys_go_by_place_and_shortcuts_by_letter(void **state) {
    static const struct {
        const char *layout, *heard;
        int z_code;
    } cases[] = {
        {"fr", "z at w: true false", 25}, {"de", "w at w: true true", 29}, {"ru", "w at w: true true", 52}};
    test_need_program("setxkbmap");
    test_write("long.3do", "vert 0 0 0\nvert 4 0 0\nvert 0 1 0\npoly 3 1 2 3\nend\n");
    write_flag();
    test_write(
        "ears.lua",
        "function diorama.keypressed(key, place)\n"
        "  print(('%s at %s: %s %s'):format(key, place, diorama.place_down 'w', diorama.key_down 'w'))\n"
        "end\n");
    test_write("tour.lua", "scene.camera:move_to({1000, 0, 5}, 1000)\n");
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        const char *said = drive(
            test_format("rm -f display *-out.3do; open_display 320x240; xdotool key shift; setxkbmap %s\n"
                        "start flag.scn --script ears.lua; focus\n"
                        "xdotool key Tab keydown 25\n"
                        "eventually eval 'xdotool key F4; grep -q \"{0, 0, -\" said'\n"
                        "xdotool keyup 25; close_window\n"
                        "start flag.scn --script tour.lua; focus\n"
                        "xdotool key 33 F5 35 35 35 34 F4\n"
                        "eventually says '{2, 0, 5,'; close_window\n"
                        "start long.3do --turn-step 90 -o %%d-out.3do; focus\n"
                        "xdotool key %d 32\n"
                        "eventually test -f 1-out.3do; close_window\n",
                        cases[i].layout, cases[i].z_code));
        assert_contains(said, cases[i].heard);
        assert_contains(test_run_ok("diorama info 1-out.3do").out, "size         1 4 0\n");
    }
}

static void the_window_spares_what_it_shows_and_names_it_as_text(void **state) {
    static const char material[] = "newmtl hull\nKd 1 0 0\n";
    test_write("ship.mtl", material);
    test_write("a\033b.obj", "mtllib ship.mtl\nusemtl hull\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const char *said = drive("ln -s absent screenshot-1.png\n"
                             "open_window a?b.obj -o ship.obj\n"
                             "xdotool getwindowfocus getwindowname >title\n"
                             "xdotool key o F12\n"
                             "eventually test -f screenshot-2.png\n"
                             "close_window\n");
    assert_contains(said, "ship.mtl: error: this command reads this file");
    assert_string_equal(test_read("ship.mtl"), material);
    assert_string_equal(test_read("title"), "a?b.obj - Diorama (F1 for keys)\n");
}

static void a_packed_program_hands_over_to_walking_and_opens_its_other_scenes(void **state) {
    test_write("demo/floor.scn", "object plane 0 0 0  0 0 0  4000 1 4000\ncolour 0 1 0\nshade 0\nend\n");
    test_write("demo/main.scn", "include floor.scn\ncamera 0 3 0  0 0 -1  0 1 0  60\nscript tour.lua\nend\n");
    test_write("demo/tour.lua", "function diorama.keypressed(key) print('heard ' .. key) end\n"
                                "fade_out(0)\n"
                                "scene.camera:move_to({0, 1003, 0}, 1000)\n");
    test_write("demo/upstairs.scn", "object box\ncamera 7 8 9  0 0 -1  0 1 0  60\nend\n");
    test_run_ok("diorama pack demo --exe -o packed.exe");
    drive("packed='" TEST_RUNNER "./packed.exe'; open_window\n"
          "eventually shows 300 130 000000\n"
          "xdotool key Return\n"
          "eventually eval 'xdotool key F2; says \"camera 0 1.\"'\n" /* it has come down to the floor */
          "eventually shows 300 130 00FF00\n"
          "eventually says 'heard f2'\n"
          "xdotool key Next F2\n"
          "eventually says 'camera 7 8 9 '\n"
          "xdotool key Next\n"
          "eventually shows 300 130 000000\n"
          "eventually xdotool search --name main.scn\n"
          "close_window\n");
}

DIO_SUITE(window, cmocka_unit_test(a_packed_program_hands_over_to_walking_and_opens_its_other_scenes),
          cmocka_unit_test(guides_mark_lights_and_measure_between_clicks),
          cmocka_unit_test(the_clicked_line_and_its_caller_open_in_the_editor),
          cmocka_unit_test(the_window_spares_what_it_shows_and_names_it_as_text),
          cmocka_unit_test(moving_keys_go_by_place_and_shortcuts_by_letter),
          cmocka_unit_test(without_a_display_it_suggests_render),
          cmocka_unit_test(edits_show_at_once_and_keep_the_view),
          cmocka_unit_test(a_tour_is_stepped_scrubbed_and_reloaded_in_place),
          cmocka_unit_test(the_timeline_is_dragged_both_ways),
          cmocka_unit_test(scripts_hear_keys_and_clicks_on_a_turned_screen),
          cmocka_unit_test(the_viewer_turns_scales_and_exports_from_its_menu),
          cmocka_unit_test(flipped_normals_leave_only_the_ambient_light),
          cmocka_unit_test(a_flight_is_recorded_as_a_tour), cmocka_unit_test(every_way_of_saving_is_noticed),
          cmocka_unit_test(a_scene_long_open_is_replayed_in_longer_steps),
          cmocka_unit_test(overlays_turn_with_the_picture),
          cmocka_unit_test(anti_aliasing_and_culling_are_switched_by_key),
          cmocka_unit_test(vsync_shows_the_same_picture_at_any_size),
          cmocka_unit_test(full_screen_is_entered_and_left),
          cmocka_unit_test(a_dense_display_gets_every_pixel),
          cmocka_unit_test(a_dropped_file_is_opened_and_watched),
          cmocka_unit_test(a_gamepad_steers_until_it_is_unplugged),
          cmocka_unit_test(walking_goes_on_while_the_scene_is_paused))
