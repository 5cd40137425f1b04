#include "tests/app/samples.h"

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
              "eventually eval 'xdotool key F4; says \"{0, 0, 2.5},\"'\n"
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
                             "eventually says '{2.1, 0, 5},'\n"
                             "save 'print(\"again\")\\nscene.camera:move_to({0, 1000, 5}, 1000)' tour.lua\n"
                             "eventually says again\n"
                             "xdotool key F4 bracketleft F4\n"
                             "close_window\n");
    assert_contains(said, "{0, 2.1, 5},");
    assert_contains(said, "{0, 1.1, 5},");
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
          "xdotool key x equal equal equal equal F1 mousemove 200 160 click 1\n"
          "eventually test -f out.3do\n"
          "xdotool key F1\n"
          "close_window\n");
    assert_contains(test_run_ok("diorama info out.3do").out, "min         -30 10 -20\n");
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
          "eventually eval 'xdotool key F4; grep -q \", [1-9][0-9][.}]\" said'\n"
          "xdotool keyup s key F9\n"
          "close_window\n");
    test_write(
        "where.lua",
        "function diorama.update(dt, t) if t == 99 then print(scene.camera.position.z >= 10) end end\n");
    assert_string_equal(
        test_run_ok("diorama info flag.scn --script tour-1.lua --script where.lua --time 99").err, "true\n");
}

DIO_SUITE(window, cmocka_unit_test(without_a_display_it_suggests_render),
          cmocka_unit_test(edits_show_at_once_and_keep_the_view),
          cmocka_unit_test(a_tour_is_stepped_scrubbed_and_reloaded_in_place),
          cmocka_unit_test(scripts_hear_keys_and_clicks_on_a_turned_screen),
          cmocka_unit_test(the_viewer_turns_scales_and_exports_from_its_menu),
          cmocka_unit_test(flipped_normals_leave_only_the_ambient_light),
          cmocka_unit_test(a_flight_is_recorded_as_a_tour))
