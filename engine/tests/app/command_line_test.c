#include "tests/app/samples.h"

#include <jansson.h>
#include <string.h>

/* One member of the JSON that a command printed, itself as compact JSON. */
static const char *member(test_result result, const char *name) {
    json_t *object = json_loads(result.out, 0, NULL);
    assert_non_null(json_object_get(object, name));
    char *text = json_dumps(json_object_get(object, name), JSON_ENCODE_ANY | JSON_COMPACT);
    json_decref(object);
    return test_keep(text);
}

static void bad_usage_is_explained_with_status_2(void **state) {
    static const char *const cases[][2] = {
        {"", "Usage:"},
        {"render", "diorama render FILE -o OUT"},
        {"render a.scn", "nothing to write to"},
        {"rendr a.scn -o a.png", "did you mean 'render'?"},
        {"chek", "did you mean 'check'?"},
        {"a.scn --vsync maybe", "one of auto|on|off"},
        {"check a.scn b.scn", "'b.scn' is one name too many"},
        {"render a.scn -o a.png --szie 4x4", "did you mean --size?"},
        {"render a.scn -o a.png --size 0x4", "from 1 to 16384"},
        {"render a.scn -o a.png --size 16385x4", "from 1 to 16384"},
        {"render a.scn -o a.png --size 4x4x4", "not '4x4x4'"},
        {"render a.scn -o a.png --size --aa 2", "--size must be followed by"},
        {"render a.scn -o a.png --aa 3", "one of 1|2|4|8"},
        {"render a.scn -o a.png --time nan", "not 'nan'"},
        {"render a.scn -o a.png --time 1,5", "not '1,5'"},
        {"render a.scn -o a.png --fps 0", "not '0'"},
        {"render a.scn -o a.y4m --frames 5:5", "not '5:5'"},
        {"render a.scn -o a.y4m --frames 5 --duration 2", "only one of"},
        {"render a.scn -o a.png --frames 5", "frames/%04d.png"},
        {"render a.scn -o a.tiff", "cannot tell what to write"},
        {"render a.scn -o a.mp4 --transparent", "cannot hold alpha"},
        {"render a.scn -o a.png --ref a.png", "would replace"},
        {"render a.scn -o a.png --diff b.png", "need --ref"},
        {"render a.scn -o - --json", "standard output"},
        {"check a.scn --exe", "but of diorama pack"},
        {"check a.scn --json=1", "takes no value"},
    };
    for (size_t i = 0; i < DIO_COUNT(cases); i++)
        assert_fails(test_run("diorama %s", cases[i][0]), 2, cases[i][1]);
}

static void help_fits_the_command(void **state) {
    assert_contains(test_run_ok("diorama --version").out, "diorama 1.");
    assert_contains(test_run_ok("diorama -h").out, "--strips");
    const char *help = test_run_ok("diorama render --help").out;
    assert_contains(help, "--resume");
    assert_lacks(help, "--strips");
    assert_fails(test_run("diorama --help >/dev/full"), 1, "No space left");
}

static void the_manual_has_every_option(void **state) {
    const char *manual = test_read(test_project_path("docs/commands.md"));
    for (const char *at = test_run_ok("diorama --help").out; (at = strstr(at, " --")); at += 3)
        assert_contains(manual,
                        test_format("%.*s", (int)strspn(at + 1, "-abcdefghijklmnopqrstuvwxyz"), at + 1));
}

static void check_reports_in_text_and_json(void **state) {
    write_flag();
    assert_contains(test_run_ok("diorama check flag.scn").out, "no errors, 0 warnings");
    assert_fails(test_run("diorama check missing.scn"), 1, "missing.scn");
    test_write("bad.scn", "\nobjekt box\nend\n");
    test_result result = test_run("diorama check bad.scn --json");
    assert_fails(result, 1, "bad.scn:2:1: error");
    assert_string_equal(member(result, "ok"), "false");
    assert_contains(member(result, "diagnostics"), "\"file\":\"bad.scn\",\"line\":2");

    test_write("late.scn", "object box\nend\nobject box\n");
    assert_contains(test_run_ok("diorama check late.scn").err, "warning");
    assert_fails(test_run("diorama check late.scn --strict"), 1, "--strict");
    assert_fails(test_run("diorama render late.scn -o a.png --strict"), 1, "--strict");
    assert_false(test_exists("a.png"));
}

static void options_for_a_model_are_not_ignored_in_silence(void **state) {
    write_flag();
    assert_contains(test_run_ok("diorama info flag.scn --fit 2").err, "for a model opened by itself");
    assert_contains(test_run_ok("diorama info flag.scn --animation run").err, "for a model opened by itself");
    assert_string_equal(test_run_ok("diorama info flag.3do --fit 2").err, "");
}

static void check_runs_scripts_when_asked(void **state) {
    test_write("late.lua", "wait(100)\nerror('too late')\n");
    test_run_ok("diorama check late.lua");
    test_run_ok("diorama check late.lua --run --duration 99");
    assert_fails(test_run("diorama check late.lua --run"), 1, "late.lua:2");
    test_write("hud.lua", "function diorama.draw(hud) hud:txet(0, 0, 'a') end\n");
    assert_fails(test_run("diorama check hud.lua --run"), 1, "hud.lua:1");
    test_write("tour.lua", "print('hello')\nwait(2.5)\n");
    assert_string_equal(member(test_run_ok("diorama check tour.lua --run --json --fps 24"), "frames"), "60");
    test_write("endless.lua", "while true do wait(1) end\n");
    assert_string_equal(member(test_run_ok("diorama check endless.lua --run --json --fps 1"), "ended"),
                        "false");
}

static void info_counts_over_instances(void **state) {
    test_write("two.scn", "light omni 0 5 0 1 1 1\nobject box\nobject box 3 0 0\nend\n");
    test_result result = test_run_ok("diorama info two.scn --json");
    static const char *const facts[][2] = {{"triangles", "24"}, {"instances", "2"}, {"models", "1"},
                                           {"lights", "1"},     {"cameras", "0"},   {"animations", "[]"}};
    for (size_t i = 0; i < DIO_COUNT(facts); i++)
        assert_string_equal(member(result, facts[i][0]), facts[i][1]);
    assert_contains(member(result, "bounds"), "\"min\":[-0.5,-0.5,-0.5],\"max\":[3.5,0.5,0.5]");
    assert_contains(test_run_ok("diorama info two.scn").out, "triangles    24\n");
    write_flag();
    assert_contains(test_run_ok("diorama info flag.3do --centre --fit 2").out, "max          1 1 0\n");
    test_write("empty.scn", "end\n");
    assert_string_equal(member(test_run_ok("diorama info empty.scn --json"), "bounds"), "null");
}

static void bench_runs_the_scripts_once_for_each_frame(void **state) {
    write_flag();
    test_write("say.lua",
               "function diorama.update() print('u') end\nfunction diorama.draw() print('d') end\n");
    test_result result =
        test_run_ok("diorama bench flag.scn --script say.lua --size 32x32 --frames 1:3 --json");
    assert_string_equal(result.err, "u\nd\nu\nd\nu\nd\n");
    assert_string_equal(member(result, "frames"), "2");
    assert_string_equal(member(result, "aa"), "1");
    assert_true(strtod(member(result, "ms_per_frame"), NULL) > 0);
}

static void a_model_stands_on_its_position(void **state) {
    test_write("far.3do", "vert 10 5 1\nvert 18 5 1\nvert 18 9 3\npoly 3 1 2 3\nend\n");
    test_write("far.scn", "object far.3do 0 2 0\nfit 4\nscale 2\n"
                          "object far.3do\nstand\nfit 4\nscale 2\nend\n");
    test_write("far.lua", "scene:add('far.3do'):adjust { stand = true }\n");
    const char *ways[] = {"far.3do --stand", "far.3do --fit 2 --scale 4 --stand", "far.scn", "far.lua"};
    for (size_t i = 0; i < DIO_COUNT(ways); i++)
        assert_contains(test_run_ok("diorama info %s", ways[i]).out,
                        "min          -4 0 -1\nmax          4 4 1\n");
}

static void the_summary_follows_the_warnings(void **state) {
    test_write("demo/main.scn", "texture lost.png\nobject box\nend\n");
    assert_contains(test_run_ok("diorama pack demo -o demo.zip 2>&1 | tail -n 1").out, "Packed 1 file");
    assert_contains(test_run_ok("diorama check demo 2>&1 | tail -n 1").out, "no errors, 1 warning");
}

static void a_video_of_one_moment_is_pointed_out(void **state) {
    write_flag();
    assert_fails(test_run("diorama render flag.scn --time 5 --strict -o a.mp4"), 1,
                 "--duration sets a length");
}

DIO_SUITE(command_line, cmocka_unit_test(the_summary_follows_the_warnings),
          cmocka_unit_test(a_video_of_one_moment_is_pointed_out),
          cmocka_unit_test(a_model_stands_on_its_position),
          cmocka_unit_test(bad_usage_is_explained_with_status_2), cmocka_unit_test(help_fits_the_command),
          cmocka_unit_test(the_manual_has_every_option), cmocka_unit_test(check_reports_in_text_and_json),
          cmocka_unit_test(options_for_a_model_are_not_ignored_in_silence),
          cmocka_unit_test(check_runs_scripts_when_asked), cmocka_unit_test(info_counts_over_instances),
          cmocka_unit_test(bench_runs_the_scripts_once_for_each_frame))
