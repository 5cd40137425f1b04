/* No command replaces what it reads, and no text of a user's commands the terminal. */
#include "tests/app/samples.h"

#include <string.h>

#define RENDER "diorama render --size 4x4 --fps 1 "

static void write_textured_scene(void) {
    write_flag();
    test_run_ok("diorama render flag.scn --size 2x2 -o 1.png");
    test_write("a.scn", "object box\nimage 1.PNG\nend\n");
}

/* It must fail for that reason, and leave every file as it was. */
static void assert_refused(const char *command, const char *reason) {
    static const char list[] = "find . -type f -exec cksum {} + | sort";
    const char *before = test_run_ok("%s", list).out;
    test_result result = test_run("%s", command);
    assert_contains(result.err, reason);
    assert_int_not_equal(result.status, 0);
    assert_string_equal(test_run_ok("%s", list).out, before);
}

static void a_render_spares_its_inputs_by_any_name(void **state) {
    static const char *const commands[] = {
        RENDER "a.scn -o ./1.png",
        RENDER "a.scn -o %d.png --frames 3",
        RENDER "a.scn -o soft.png",
        RENDER "a.scn -o hard.png",
        RENDER "a.scn -o here/%d.png --frames 3 --resume",
        RENDER "a.scn -o a.y4m --depth %d.png --frames 3",
        RENDER "a.scn --ref 5.png --diff 1.png",
        RENDER "late.lua -o 1.png --time 3",
        RENDER "late.lua -o %d.png",
        RENDER "late.lua -o %d.png --frames 4",
        RENDER "drawn.lua -o %d.png --frames 4",
        RENDER "flag.scn --ref 1.png -o %d.png --frames 1:2",
        RENDER "flag.scn --mount pack.png -o pack.png",
        RENDER "pack.png -o pack.png",
        RENDER "flag.scn --script script.ppm -o script.ppm",
        RENDER "notes.lua -o notes.y4m --frames 4",
    };
    write_textured_scene();
    test_write("late.lua", "wait(2.5)\nscene:add 'a.scn'\nwait(1)\n");
    test_write("drawn.lua",
               "function diorama.draw() if diorama.time() == 3 then scene:add 'a.scn' end end\n");
    test_write("notes.lua", "wait(2)\ndiorama.read 'notes.y4m'\n");
    test_write("notes.y4m", "notes");
    test_write("script.ppm", "wait(1)\n");
    test_run_ok("ln -s 1.png soft.png; ln 1.png hard.png; ln -s . here; cp 1.png 5.png;"
                "zip -q pack.png flag.scn flag.3do");
    for (size_t i = 0; i < DIO_COUNT(commands); i++)
        assert_refused(commands[i], "reads this file");
    assert_refused(RENDER "a.scn -o new.png --depth here/new.png", "one would replace the other");
    test_run_ok(RENDER "a.scn -o %%d.png --frames 2:6 && " RENDER "a.scn -o %%d.png --frames 2:6");
}

static void converting_spares_the_model_and_its_companions(void **state) {
    write_textured_scene();
    test_write("ship.mtl", "newmtl hull\nmap_Kd 1.png\n");
    test_write("ship2.obj",
               "mtllib ship.mtl\nusemtl hull\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    assert_refused("diorama convert ship2.obj ship.obj", "ship.mtl: error: this command reads");
    assert_refused("diorama convert flag.3do ./flag.3do --scale 2", "reads this file");
    test_run_ok(
        "diorama convert ship2.obj b.obj && diorama convert b.obj c.obj && diorama check c.obj --strict");
}

static void packing_spares_the_project_and_checks_all_of_it(void **state) {
    test_write("p/main.lua", "wait(1)\n");
    test_write("p/module.lua", "local needs = ...\nreturn needs.field\n");
    test_write("p/README", "Read me.\n");
    test_run_ok("cd p; zip -q level.zip README; ln -s p/README ../link; ln README ../hard");
    assert_refused("diorama pack p -o p/README", "part of the project");
    assert_refused("diorama pack p -o p/level.zip", "part of the project");
    assert_refused("diorama pack p --exe -o link", "part of the project");
    assert_refused("diorama pack p -o hard", "part of the project");
    test_run_ok("diorama pack p -o p/p.zip && diorama pack p -o p/p.zip");
    test_write("patch/a.txt", "a");
    test_run_ok("diorama pack patch -o patch/p.zip && diorama pack patch -o patch/p.zip");

    test_run_ok("ln -s ../patch/a.txt p/outside");
    assert_refused("diorama pack p -o q.zip", "copy the file into it");
    test_write("p/later.lua", "\nlocal = 1\n");
    assert_refused("diorama pack p -o q.zip", "later.lua:2");
}

static void a_failed_new_can_be_run_again(void **state) {
    assert_fails(test_run("ulimit -f 3; diorama new p"), 1, "cannot write");
    assert_true(test_exists("p/main.scn"));
    test_run_ok("diorama new p && diorama new q && diff -r p q && rm q/tour.lua && echo '#' >>q/main.scn");
    assert_refused("diorama new p", "already exists");
    assert_refused("diorama new q", "already exists");
}

static void names_reach_the_terminal_as_text(void **state) {
    static const char *const commands[] = {
        "diorama check $n.scn",
        "diorama check $n.scn --run --script tour.lua",
        "diorama check $n.absent --json",
        "diorama new $n",
        "touch $n/$n.mp4; diorama pack $n -o $n.zip",
        "diorama pack $n --exe -o $n.exe && ./$n.exe --help && ./$n.exe --$n",
        "echo >$n.png; diorama render flag.scn --size 4x4 -o $n.png --resume",
        "diorama render flag.3do --ref $n.png",
        "diorama render flag.scn --size 3x3 --ref $n.png",
        "diorama info named.gltf",
        "diorama info named.gltf --json",
    };
    write_flag();
    test_write("x\033\a\177\302\233y.scn", "end\n");
    test_write("tour.lua", "wait(1)\n");
    test_write("named.gltf",
               "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
               "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
               "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:application/octet-stream;base64,"
               "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}],"
               "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"accessors\":["
               "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
               "{\"bufferView\":0,\"componentType\":5126,\"count\":1,\"type\":\"SCALAR\"},"
               "{\"bufferView\":0,\"componentType\":5126,\"count\":1,\"type\":\"VEC3\"}],"
               "\"animations\":[{\"name\":\"x\\u001b\\u0007\\u007f\\u009by\",\"samplers\":[{\"input\":1,"
               "\"output\":2}],"
               "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}]}");
    for (size_t i = 0; i < DIO_COUNT(commands); i++) {
        const char *said = test_run("n='x\033\a\177\302\233y'; { %s; } 2>&1", commands[i]).out;
        assert_contains(said, strstr(commands[i], "--json") ? "x\\u001B\\u0007\\u007F\\u009By" : "x????y");
        assert_null(strpbrk(said, "\033\a\177\233"));
    }
}

DIO_SUITE(safety, cmocka_unit_test(a_render_spares_its_inputs_by_any_name),
          cmocka_unit_test(converting_spares_the_model_and_its_companions),
          cmocka_unit_test(packing_spares_the_project_and_checks_all_of_it),
          cmocka_unit_test(a_failed_new_can_be_run_again), cmocka_unit_test(names_reach_the_terminal_as_text))
