/* The showcase and the tutorials, and the files that `./dev redraw` makes from them. */
#include "tests/support/harness.h"

#include <stdlib.h>
#include <string.h>

/* The mean difference of a channel, out of 255. */
static double difference(dio_image a, dio_image b) {
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    double sum = 0;
    for (int y = 0; y < a.height; y++)
        for (int x = 0; x < a.width; x++)
            for (int shift = 0; shift < 24; shift += 8)
                sum += abs((int)(test_pixel(a, x, y) >> shift & 255) -
                           (int)(test_pixel(b, x, y) >> shift & 255));
    return sum / (3.0 * a.width * a.height);
}

static void redraw(const char *part) {
    test_run_ok("'%s' %s .", test_project_path("tools/redraw.sh"), part);
}

/* Compares each picture that was just drawn in the folder with the project's. Returns how many. */
static int compare_pictures(const char *folder, double tolerance) {
    char *names = test_keep(strdup(test_run_ok("find %s -type f", folder).out));
    int count = 0;
    for (const char *name; (name = strsep(&names, "\n")) && name[0]; count++) {
        double found = difference(test_read_picture(name), test_read_picture(test_project_path(name)));
        if (found > tolerance)
            fail_msg("%s is now drawn %.2f levels away. If that is meant, run ./dev redraw", name, found);
    }
    return count;
}

static void textures_are_what_their_script_paints(void **state) {
    redraw("textures");
    int kept = (int)strtol(test_run_ok("ls '%s' | grep -c png", test_project_path("assets")).out, NULL, 10);
    assert_int_equal(compare_pictures("assets", 0.05), kept);
}

static void tutorials_draw_their_pictures(void **state) {
    redraw("classic");
    assert_true(compare_pictures("docs", 0.5) >= 12);
}

/* Solving the light takes half a minute, and ten times that under a sanitizer or an emulator. The tolerance
 * passes a solver that samples differently, but not a changed view, material or exposure. */
static void check_photographs(const char *part, int count) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(_WIN32) || !defined(__x86_64__)
    skip();
#endif
    redraw(part);
    assert_int_equal(compare_pictures("docs", 4), count);
}

static void showcase_draws_its_pictures(void **state) {
    check_photographs("showcase", 4);
}

static void house_tutorials_draw_their_pictures(void **state) {
    check_photographs("house", 7);
}

/* The names and checksums in a zip, which do not depend on the version of the compressor. */
static const char *contents(const char *zip) {
    return test_run_ok("7z l -ba -slt '%s' | grep -E '^(Path|CRC) '", zip).out;
}

static void archive_holds_the_present_files(void **state) {
    redraw("archive");
    if (strcmp(contents("assets/showcase.zip"), contents(test_project_path("assets/showcase.zip"))) != 0)
        fail_msg("assets/showcase.zip is out of date: run ./dev redraw");
}

static void archive_draws_as_the_loose_files_do(void **state) {
    const char *draw = "diorama render --set bounced=0 --size 160x90 --fps 0.125 --frames 4";
    test_run_ok("%s '%s' -o loose.y4m", draw, test_project_path("scenes/showcase.scn"));
    test_run_ok("%s '%s' -o packed.y4m", draw, test_project_path("assets/showcase.zip"));
    test_run_ok("cmp loose.y4m packed.y4m");
}

static void play_showcase_with(const char *script) {
    test_write("extra.lua", script);
    test_run_ok("diorama check '%s' --run --strict --script extra.lua --script-time 600",
                test_project_path("assets/showcase.zip"));
}

static void tour_keeps_clear_of_the_walls_and_changes_the_light_once(void **state) {
    play_showcase_with("local sun, changes = scene:get 'sun', 0\n"
                       "while diorama.time() < 30 do\n"
                       "  local eye, before = scene.camera.position, sun.forward\n"
                       "  assert(#scene:overlap(eye, { radius = 0.2 }) == 0, 'hit at ' .. eye)\n"
                       "  wait(0.1)\n"
                       "  if sun.forward:distance(before) > 0 then changes = changes + 1 end\n"
                       "end\n"
                       "assert(changes == 1, changes .. ' changes')\n");
}

static void enter_hands_over_to_a_walker_who_can_reach_the_altar(void **state) {
    play_showcase_with(
        "wait(6)\n"
        "diorama.keypressed 'return'\n"
        "local start = scene.camera.position\n"
        "wait(1)\n"
        "assert(scene.walker.active and math.abs(scene.camera.z - start.z) < 0.1)\n"
        "scene.walker:go(vec3(0, start.y, 0) - start)\n"
        "wait_until(function() return scene.camera.z < 1.5 or diorama.time() > 30 end)\n"
        "scene.walker:go { 0, 0, -1 }\n"
        "wait(9)\n"
        "assert(scene.camera.z < -8.5 and scene.camera.y > 1.6, scene.camera.position .. '')\n");
}

DIO_SUITE(showcase, cmocka_unit_test(textures_are_what_their_script_paints),
          cmocka_unit_test(tutorials_draw_their_pictures), cmocka_unit_test(showcase_draws_its_pictures),
          cmocka_unit_test(house_tutorials_draw_their_pictures),
          cmocka_unit_test(archive_holds_the_present_files),
          cmocka_unit_test(archive_draws_as_the_loose_files_do),
          cmocka_unit_test(tour_keeps_clear_of_the_walls_and_changes_the_light_once),
          cmocka_unit_test(enter_hands_over_to_a_walker_who_can_reach_the_altar))
