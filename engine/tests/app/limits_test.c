/* Input past a limit is refused before the time or the memory is spent. */
#include "tests/app/samples.h"

/* A sanitizer, like Wine, reserves far more address space than any cap worth setting. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(_WIN32)
#define CAPS "ulimit -t 20"
#else
#define CAPS "ulimit -t 5; ulimit -v 400000"
#endif

static test_result render_under_caps(const char *arguments) {
    return test_run(CAPS "; diorama render %s --threads 1 -o a.png", arguments);
}

static void deep_and_multiplying_scenes_are_refused(void **state) {
    test_run_ok("for i in $(seq 1002); do printf 'object box\\nname n%%d\\nparent n%%d\\n' $i $((i - 1)); "
                "done >a.scn;"
                "printf 'object box\\nname n0\\nend\\n' >>a.scn");
    assert_fails(render_under_caps("a.scn"), 1, "nested more than 1000 deep");

    for (int i = 0; i < 70; i++) {
        test_write(test_format("chain%d.scn", i), test_format("include chain%d.scn\nend\n", i + 1));
        test_write(test_format("twice%d.scn", i),
                   i < 40 ? test_format("object twice%d.scn\nobject twice%d.scn\nend\n", i + 1, i + 1)
                          : "object box\nend\n");
    }
    assert_fails(render_under_caps("chain0.scn"), 1, "nested more than 64 deep");
    assert_fails(render_under_caps("twice0.scn"), 1, "more than 16000000 nodes");
}

static void large_claims_are_refused_unread(void **state) {
    test_write("a.plg", "vast 60000000 1\n0 0 0\n");
    assert_fails(render_under_caps("a.plg"), 1, "from 0 to 50000000");
    test_write("a.ppm", "P6 16385 16385 255\n");
    test_write("a.scn", "object box\nimage a.ppm\nend\n");
    assert_fails(render_under_caps("a.scn"), 1, "over the limit of 16384");
    test_run_ok("truncate -s 1100M a.3do");
    assert_fails(render_under_caps("a.3do"), 1, "over the limit of 1024 MiB");
}

static void greedy_scripts_are_stopped(void **state) {
    test_write("a.lua", "while true do end");
    assert_fails(render_under_caps("a.lua --script-time 0.1"), 1, "a.lua:1: error: the script ran for 0.1 s");
    const char *hoarders[] = {"local t = {} for i = 1, 1e9 do t[i] = {} end",
                              "for i = 1, 1e9 do scene:add 'box' end", "diorama.texture(16384, 16384)"};
    for (size_t i = 0; i < DIO_COUNT(hoarders); i++) {
        test_write("a.lua", hoarders[i]);
        assert_fails(render_under_caps("a.lua --script-memory 16"), 1, "needs more than its 16 MB");
    }
}

static void what_is_derived_for_drawing_counts_too(void **state) {
    const char *hoarders[] = {
        "for i = 1, 170 do scene:add(mesh, {phong = true, crease = i}) end",
        "scene:add_light('distant', {fixed = true}) for i = 1, 2000 do scene:add(mesh) end",
        "mesh = diorama.grid(150, 150) for i = 1, 2000 do scene:add(mesh) end"};
    for (size_t i = 0; i < DIO_COUNT(hoarders); i++) {
        test_write("a.lua", test_format("local mesh = diorama.grid(60, 60) %s", hoarders[i]));
        test_run_ok("diorama check --run a.lua --script-memory 8");
        assert_fails(render_under_caps("a.lua --size 8x8 --script-memory 8"), 1, "needs more than its 8 MB");
    }
}

/* Every ball is in every trigger, and the pairs of one step would take gigabytes. */
static void what_bodies_need_counts_too(void **state) {
    test_write("a.lua",
               "for i = 1, 9000 do scene:add_trigger { radius = 1000, on_enter = print } end\n"
               "for i = 1, 9000 do scene:add_group { x = i % 100 * 2, z = i // 100 * 2 }:add_ball() end");
    assert_fails(render_under_caps("a.lua --time 0.1 --script-memory 32"), 1,
                 "--script-memory raises the limit");
}

DIO_SUITE(limits, cmocka_unit_test(what_bodies_need_counts_too),
          cmocka_unit_test(what_is_derived_for_drawing_counts_too),
          cmocka_unit_test(deep_and_multiplying_scenes_are_refused),
          cmocka_unit_test(large_claims_are_refused_unread), cmocka_unit_test(greedy_scripts_are_stopped))
