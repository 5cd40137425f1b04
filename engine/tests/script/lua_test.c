/* The API, through the scripts in specs/, and what happens when a script goes wrong. */
#include "tests/support/harness.h"

#include <string.h>

static void run_spec(const char *name, int fps) {
    test_result result = test_run_ok("diorama check --run --fps %d '%s/%s.lua'", fps,
                                     test_project_path("engine/tests/script/specs"), name);
    assert_lacks(result.out, "still going");
}

#define SPEC(name)                          \
    static void name##_spec(void **state) { \
        run_spec(#name, 24);                \
    }

SPEC(vectors)
SPEC(sandbox)
SPEC(messages)
SPEC(standard_library)
SPEC(nodes)
SPEC(geometry)
SPEC(animation)

static void time_does_not_depend_on_the_frame_rate(void **state) {
    static const int rates[] = {10, 24, 60};
    test_write("steps.lua", "local node = scene:add_group()\n"
                            "for _ = 1, 40 do node:move_by({0.25, 0, 0}, 0.02) end\n"
                            "print(('%.9f'):format(diorama.time()), node.position)\n");
    for (size_t i = 0; i < DIO_COUNT(rates); i++) {
        test_result result = test_run_ok("diorama check --run --fps %d steps.lua", rates[i]);
        assert_contains(result.out, "0.800000000\tvec3(10, 0, 0)\n");
        assert_contains(result.out, "ends after 0.8 s");
        run_spec("tasks", rates[i]);
        run_spec("moves", rates[i]);
        run_spec("tweened_tables", rates[i]);
    }
    run_spec("paths", 10);
    run_spec("keyed_paths", 10);
}

static void a_background_task_does_not_hold_up_the_end(void **state) {
    test_write("a.lua", "spawn(function() while true do wait(1) end end).background = true\n"
                        "caption('Hello', 2.5)\n");
    assert_contains(test_run_ok("diorama check --run a.lua").out, "ends after 2.5 s");
}

static const char *failure_of(const char *source, const char *options) {
    test_write("a.lua", source);
    test_result result = test_run("diorama check --run a.lua %s", options);
    assert_int_equal(result.status, 1);
    return result.err;
}

static void errors_name_the_users_line(void **state) {
    static const struct {
        const char *source, *message;
    } cases[] = {
        {"x = 1\nx = = 2", "a.lua:2: error: unexpected symbol near '='"},
        {"wait(1)\nwiat(1)",
         "a.lua:2: error: attempt to call a nil value (global 'wiat'); did you mean 'wait'?"},
        {"x = math.flor(1)", "did you mean 'floor'?"},
        {"os.execute 'ls'", "scripts cannot reach the system"},
        {"spawn(function()\nwait(1)\nerror 'late'\nend)", "a.lua:3: error: late"},
        {"coroutine.wrap(function()\nerror 'inner'\nend)()", "a.lua:2: error: inner"},
        {"\nerror({})", "a.lua:2: error: the script raised a table"},
        {"function diorama.update()\nwait(1)\nend", "a.lua:2: error: wait waits, which only a task can do"},
        {"function diorama.draw()\nspawn(print)\nend", "a.lua:2: error: draw cannot start a task"},
        {"function diorama.draw(_, gl)\ngl:pop()\nend", "a.lua:2: error: gl:pop has no gl:push"},
        {"\ntween(scene.camera, {fov = 400}, 1)",
         "a.lua:2: error: the view angle (fov) must be above 0 and under 180"},
        {"\nwait(misspelt)", "a.lua:2: error: what is waited for must be seconds or a task, not nil"},
        {"a = spawn(function() wait(b) end)\nb = spawn(function() wait(a) end)",
         "a.lua:2: error: a task cannot wait for itself, or for a task that is waiting for it"},
        {"\nfunction diorama:update(dt) end", "a.lua:2: error: write function diorama.update(...)"},
        {"\nrequire 'lib.broken'", "broken.lua:3: error: in a module (called from a.lua:2)"},
        {"require 'lib/loop'", "loop.lua:1: error: 'loop' is required again"},
        {"\nscene:add 'bad.3do'", "a.lua:2: error: cannot load bad.3do:2: vertex 9 does not exist"},
    };
    test_write("lib/broken.lua", "wait(1)\n\nerror 'in a module'");
    test_write("lib/loop.lua", "require 'loop'");
    test_write("bad.3do", "vert 0 0 0\npoly 3 1 1 9\nend\n");
    for (size_t i = 0; i < DIO_COUNT(cases); i++)
        assert_contains(failure_of(cases[i].source, ""), cases[i].message);
}

static void a_callback_outside_diorama_gets_a_warning(void **state) {
    test_write("a.lua", "\nfunction update(dt) end");
    assert_contains(test_run_ok("diorama check --run a.lua").err, "a.lua:2: warning: this is never called");
    test_write("a.lua", "function update() end function diorama.draw() update() end");
    test_run_ok("diorama check --run --strict a.lua");
}

static void a_long_path_keeps_its_name(void **state) {
    const char *path = "a folder with a rather long name/and another inside it, longer still/main.lua";
    test_write(path, "\nlocal x = nil + 1");
    assert_contains(test_run("diorama check --run '%s'", path).err,
                    test_format("%s:2: error: attempt to", path));
}

static void text_is_read_as_people_save_it(void **state) {
    test_write("a.lua", "\xef\xbb\xbf#!/usr/bin/env diorama\r\n-- caf\xe9\r\nerror '\xe9t\xe9'");
    assert_contains(test_run("diorama check --run a.lua").err, "a.lua:3: error: \xc3\xa9t\xc3\xa9");
    static const char wide[] = "\xff\xfe\n\0x\0(\0)\0";
    test_write_bytes("a.lua", wide, sizeof wide - 1);
    assert_contains(test_run("diorama check --run a.lua").err, "a.lua:2: error: attempt to call");
}

static void a_script_that_hangs_is_stopped(void **state) {
    static const char *const sources[] = {
        "\nwhile true do end",
        "\nwhile true do pcall(function() while true do end end) end",
        "\nwhile true do xpcall(function() while true do end end, function() while true do end end) end",
        "\nwhile true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "function diorama.update()\nwhile true do end\nend",
        ("\nlocal _ <close> = setmetatable({}, {__close = function() while true do end end}) while true do "
         "end"),
        ("\ncoroutine.wrap(function() local _ <close> = setmetatable({}, {__close = function() while true do "
         "end end}) error 'x' end)()"),
        "\nstring.find(('a'):rep(40), ('a*'):rep(20) .. 'b')",
        "\nstring.gsub(('('):rep(1e6), '%b()', '')",
        "\nfor _ in (' '):rep(1e6):gmatch '.-x' do end",
        "\ntable.move({}, 1, 1 << 60, 2)",
        "\ntable.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 0)",
        "\ntable.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1)",
        "\ntable.concat(setmetatable({}, {__index = table.concat}), '', 1, 1 << 60)",
        "\nload('return a' .. (' and a'):rep(1e6))",
    };
    for (size_t i = 0; i < DIO_COUNT(sources); i++)
        assert_contains(failure_of(sources[i], "--script-time 0.1"),
                        "a.lua:2: error: the script ran for 0.1 s");
    assert_contains(failure_of("while true do wait(1e-300) end", "--script-time 0.1"), "ran for 0.1 s");
}

static void the_time_that_bodies_take_is_not_the_scripts(void **state) {
    test_write("a.lua", "scene:add('plane', {scale = 100})\n"
                        "for i = 1, 1000 do scene:add('sphere', {y = 2}):add_ball() end wait(4)");
    test_run_ok("diorama check --run a.lua --fps 0.25 --script-time 0.2");
}

static void printed_text_cannot_command_the_terminal(void **state) {
    test_write("a.lua", "print('\\27[2J\\u{9b}caf\\u{e9}', 1)");
    assert_contains(test_run_ok("diorama check --run a.lua").out, "?[2J?caf\xc3\xa9\t1\n");
    assert_contains(failure_of("error '\\27[2J'", ""), "error: ?[2J");
}

static void a_script_that_eats_memory_is_stopped(void **state) {
    static const char *const sources[] = {
        "local t = {}\nwhile true do pcall(function() t[#t + 1] = ('x'):rep(1000) .. #t end) end",
        "\npcall(string.rep, 'x', 1 << 30) wait(1)",
        "\nwhile true do scene:add_group().image = diorama.texture(256, 256) end",
        "\nwhile true do scene:add(diorama.grid(50, 50)) end",
        "local top = scene:add_group()\nwhile true do top:clone().parent = top end",
        "function diorama.draw(_, gl) gl:begin 'points'\nwhile true do gl:vertex(0, 0, 0) end end",
        "\nfor i = 1, 100 do scene:add_group { name = ('x'):rep(2e5) .. i } end",
        "local kept = {}\nfor i = 1, 8 do kept[i] = diorama.texture(i .. '.png') end",
        "\nfor i = 1, 8 do scene:load(i .. '.scn') end",
        "\nfor i = 1, 8 do scene:add(i .. '.scn') end",
        "local kept = {}\nfor i = 1, 5000 do kept[i] = diorama.model('sphere', {scale = i}) end",
        "\ndiorama.texture(16384, 16384)",
    };
    dio_image blank = {test_keep(DIO_NEW(dio_pixel, (size_t)600 * 600)), 600, 600, 600};
    for (int i = 1; i <= 8; i++) {
        test_write_png(test_format("%d.png", i), blank);
        test_write(test_format("%d.scn", i), test_format("object box\nimage %d.png\nend", i));
    }
    for (size_t i = 0; i < DIO_COUNT(sources); i++)
        assert_contains(failure_of(sources[i], "--script-memory 8"),
                        "a.lua:2: error: the script needs more than its 8 MB");
}

/* Each copy has its own baked light, though the mesh is the scene's. */
static void drawing_a_script_s_copies_counts_against_the_limit(void **state) {
    test_write("a.scn",
               "light omni 0 9 0 1 1 1\nfixed 1\nobject torus\nsides 256\ngouraud 1\nname ring\nend");
    test_write("copies.lua", "for i = 1, 100 do scene:get('ring'):clone { y = i / 100 } end");
    test_write("move.lua", "scene:get('ring').y = 1");
    test_run_ok("diorama render a.scn --script move.lua --script-memory 1 --size 64x64 -o a.png");
    assert_contains(
        test_run("diorama render a.scn --script copies.lua --script-memory 4 --size 64x64 -o a.png").err,
        "more than its 4 MB");
}

static void garbage_does_not_count_against_the_limit(void **state) {
    test_write("a.lua", "local kept, box = {}, scene:add 'box'\n"
                        "for i = 1, 50000 do kept[i] = {i} end\n"
                        "for i = 1, 200000 do local _ = {i} end\n"
                        "for _ = 1, 100 do\n"
                        "  box.image = diorama.texture(256, 256)\n"
                        "  scene:add(diorama.grid(30, 30)):remove()\n"
                        "end\n");
    test_run_ok("diorama check --run a.lua --script-memory 8");
}

static void the_reference_matches_the_bindings(void **state) {
    test_result written =
        test_run_ok("diorama check --run '%s'", test_project_path("engine/script/write_reference.lua"));
    const char *page = test_read(test_project_path("docs/lua-reference.md"));
    if (strncmp(written.out, page, strlen(page)) != 0 || strchr(written.out + strlen(page), '|'))
        fail_msg(
            "docs/lua-reference.md is out of date; engine/script/write_reference.lua says how to renew it");
}

static void new_writes_a_project_that_runs(void **state) {
    test_run_ok("diorama new 'work/my tour'");
    assert_contains(test_run_ok("diorama check --run --strict 'work/my tour'").out, "ends after 8 s");
    assert_contains(test_read("work/my tour/.diorama/tours.lua"), "function wait(");

    test_write("mine/tour.lua", "-- mine");
    test_result refused = test_run("diorama new mine");
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "mine/tour.lua: error: this already exists");
    assert_string_equal(test_read("mine/tour.lua"), "-- mine");
    assert_false(test_exists("mine/main.scn"));
}

DIO_SUITE(lua, cmocka_unit_test(vectors_spec), cmocka_unit_test(sandbox_spec),
          cmocka_unit_test(standard_library_spec), cmocka_unit_test(messages_spec),
          cmocka_unit_test(nodes_spec), cmocka_unit_test(the_time_that_bodies_take_is_not_the_scripts),
          cmocka_unit_test(printed_text_cannot_command_the_terminal), cmocka_unit_test(geometry_spec),
          cmocka_unit_test(animation_spec), cmocka_unit_test(time_does_not_depend_on_the_frame_rate),
          cmocka_unit_test(a_background_task_does_not_hold_up_the_end),
          cmocka_unit_test(errors_name_the_users_line),
          cmocka_unit_test(a_callback_outside_diorama_gets_a_warning),
          cmocka_unit_test(a_long_path_keeps_its_name), cmocka_unit_test(text_is_read_as_people_save_it),
          cmocka_unit_test(a_script_that_hangs_is_stopped),
          cmocka_unit_test(a_script_that_eats_memory_is_stopped),
          cmocka_unit_test(drawing_a_script_s_copies_counts_against_the_limit),
          cmocka_unit_test(garbage_does_not_count_against_the_limit),
          cmocka_unit_test(the_reference_matches_the_bindings),
          cmocka_unit_test(new_writes_a_project_that_runs))
