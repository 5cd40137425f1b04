#include "app/version.h"
#include "tests/support/harness.h"
#include "tests/support/test_system.h"

static const char triangle[] = "vert -1 -1 0\nvert 1 -1 0\nvert 0 1 0\npoly 3 1 2 3\nend\n";

static void write_project(void) {
    test_write("demo/main.scn", "object été.3do\nname shape\nscript tour.lua\nend\n");
    test_write("demo/models/Été.3do", triangle);
    test_write("demo/scripts/tour.lua", "scene:get('shape'):turn({0, 30, 0}, 1)\n");
}

static const char *contents_of(const char *archive) {
    dio_files *files = dio_files_create();
    dio_report report = {0};
    assert_true(dio_files_mount(files, archive, &report));
    dio_file_list list = dio_files_list(files, "", NULL);
    const char *names = "";
    DIO_EACH (file, list)
        names = test_format("%s%s ", names, (*file)->path);
    DIO_FREE(list);
    dio_files_destroy(files);
    return names;
}

static void the_zip_and_the_program_draw_what_the_folder_draws(void **state) {
    const char *render = "--size 64x48 --time 0.5";
    write_project();
    test_run_ok("diorama pack demo -o demo.zip && diorama pack demo --exe -o game");
    test_run_ok("diorama render demo %s -o folder.ppm && rm -r demo", render);
    test_run_ok("diorama render demo.zip %s -o zip.ppm && cmp folder.ppm zip.ppm && 7z t demo.zip", render);
    test_run_ok("./game render %s -o game.ppm && cmp folder.ppm game.ppm", render);
    dio_image picture = test_read_picture("game.ppm");
    assert_int_not_equal(test_pixel(picture, 32, 24), test_pixel(picture, 0, 0));
}

static void the_bytes_depend_on_nothing_but_the_contents(void **state) {
    write_project();
    test_run_ok("TZ=AAA+11 LC_ALL=C diorama pack demo -o first.zip");
    test_run_ok(
        "cp -r demo copy; cd copy; touch -d 2001-02-03 main.scn; chmod 700 main.scn; mkdir .git __MACOSX;"
        "touch .git/HEAD __MACOSX/x .DS_Store main.scn~ models/.a.swp models/._a.3do Thumbs.db;"
        "export TZ=BBB-9 LC_ALL=C.UTF-8; diorama pack . -o second.zip && diorama pack . -o second.zip");
    test_run_ok("cmp first.zip copy/second.zip");
    assert_string_equal(contents_of("first.zip"), "main.scn models/Été.3do scripts/tour.lua ");
}

static void a_broken_reference_anywhere_stops_it(void **state) {
    const char *cases[][3] = {
        {"demo/main.scn", "script lost.lua\nend\n", "lost.lua"},
        {"demo/scenes/level2.scn", "include lost.scn\nend\n", "lost.scn"},
        {"demo/scripts/tour.lua", "wait(5)\nrequire 'lost'\n", "tour.lua:2"},
    };
    test_write("demo.zip", "old");
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        write_project();
        test_write(cases[i][0], cases[i][1]);
        test_result result = test_run("diorama pack demo -o demo.zip; status=$?; rm -r demo; exit $status");
        assert_int_equal(result.status, 1);
        assert_contains(result.err, cases[i][2]);
        assert_string_equal(test_read("demo.zip"), "old");
    }
}

static void a_hidden_file_is_packed_if_it_is_used(void **state) {
    test_write("demo/main.scn", "script .private/tour.lua\nend\n");
    test_write("demo/.private/tour.lua", "print 'found'");
    test_run_ok("diorama pack demo -o demo.zip");
    assert_contains(test_run_ok("diorama check --run demo.zip").out, "found");
}

static void an_archive_that_the_project_mounts_is_not_packed_over(void **state) {
    test_write("demo/main.scn", "mount level.pk3\nend\n");
    test_run_ok("cd demo; zip level.pk3 main.scn; cp level.pk3 ../before.pk3");
    assert_contains(test_run("diorama pack demo -o demo/level.pk3").err, "the project uses this file");
    test_run_ok("cmp before.pk3 demo/level.pk3");
}

static void a_link_out_of_the_folder_is_not_packed(void **state) {
    write_project();
    test_result result =
        test_run("echo secret >key; ln -s ../key demo/notes.txt; diorama pack demo -o demo.zip");
    assert_contains(result.err, "demo/notes.txt: error: a link leads outside");
    assert_false(test_exists("demo.zip"));
}

static void a_packed_patch_overrides_the_original(void **state) {
    write_project();
    test_write("patch/scripts/TOUR.lua", "print 'patched'");
    test_run_ok("diorama pack demo -o demo.zip && diorama pack patch -o patch.zip");
    assert_contains(test_run_ok("diorama check --run demo.zip --mount patch.zip").out, "patched");
}

static void earlier_packs_and_videos_are_left_out(void **state) {
    write_project();
    test_run_ok("cd demo; zip spare.zip scripts/tour.lua; diorama render . --size 8x8 -o tour.y4m;"
                "diorama pack . -o one.zip && diorama pack . --exe -o game.exe");
    assert_contains(test_run_ok("diorama pack demo -o two.zip").err, "demo/game.exe: note: left out");
    assert_string_equal(contents_of("two.zip"), "main.scn models/Été.3do scripts/tour.lua spare.zip ");
    test_write("demo/main.scn", "mount one.zip\nend\n");
    test_run_ok("diorama pack demo -o three.zip");
    assert_contains(contents_of("three.zip"), "one.zip");
}

static void the_program_speaks_of_itself(void **state) {
    write_project();
    test_run_ok("diorama pack demo --exe -o game");
    const char *help = test_run_ok("./game --help").out;
    assert_contains(help, "./game render -o OUT");
    assert_lacks(help, "diorama");
    assert_lacks(help, "--exe");
    assert_contains(test_run("./game render").err, "the form is ./game render -o OUT\nSee ./game --help");
    assert_contains(test_run("./game new").err, "'new' needs diorama itself");
    assert_string_equal(
        test_run("env -u DISPLAY -u WAYLAND_DISPLAY -u XDG_RUNTIME_DIR -u SDL_VIDEODRIVER ./game --frames 1")
            .err,
        "diorama: error: cannot open a window: there is no display. "
        "For a picture instead, try: ./game render -o picture.png\n");
}

static void another_scene_is_opened_by_name(void **state) {
    test_write("demo/main.scn", "backcolour 1 0 0\nend\n");
    test_write("demo/scenes/blue.scn", "backcolour 0 0 1\nend\n");
    test_write("blue.scn", "backcolour 0 1 0\nend\n");
    test_run_ok("diorama pack demo --exe -o game.exe && " TEST_RUNNER
                "./game.exe render blue.scn --size 1x1 -o a.ppm &&"
                "diorama render demo --scene blue.scn --size 1x1 -o b.ppm && cmp a.ppm b.ppm");
    assert_int_equal(test_pixel(test_read_picture("a.ppm"), 0, 0), 0xff0000ff);
    test_result result = test_run(TEST_RUNNER "./game.exe check --scene lost.scn");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "lost.scn");
}

static void a_program_for_windows_is_its_runtime_and_the_zip(void **state) {
    static const char runtime[] = "MZ, and somewhere: diorama " DIO_VERSION;
    write_project();
    test_write_bytes("good.exe", runtime, sizeof runtime);
    test_write("old.exe", "MZ, and somewhere: diorama 0.1");
    test_run_ok("diorama pack demo --exe --for windows --runtime good.exe -o game.exe");
    assert_memory_equal(test_read_bytes("game.exe").data, runtime, sizeof runtime);
    assert_string_equal(contents_of("game.exe"), "main.scn models/Été.3do scripts/tour.lua ");

    const char *cases[][2] = {
        {"--runtime old.exe -o a.exe", "not the diorama.exe of version"},
        {"--runtime demo/main.scn -o a.exe", "not a program for Windows"},
        {"--runtime game.exe -o a.exe", "holds a project already"},
        {"--runtime lost.exe -o a.exe", "lost.exe: error: cannot read it"},
        {"--runtime good.exe -o a", "ends in .exe"},
        {"--runtime good.exe -o good.exe", "good.exe: error"},
    };
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        test_result result = test_run("diorama pack demo --exe --for windows %s", cases[i][0]);
        assert_int_not_equal(result.status, 0);
        assert_contains(result.err, cases[i][1]);
        assert_false(test_exists("a.exe"));
    }
}

DIO_SUITE(pack, cmocka_unit_test(another_scene_is_opened_by_name),
          cmocka_unit_test(a_program_for_windows_is_its_runtime_and_the_zip),
          cmocka_unit_test(earlier_packs_and_videos_are_left_out),
          cmocka_unit_test(the_program_speaks_of_itself),
          cmocka_unit_test(the_zip_and_the_program_draw_what_the_folder_draws),
          cmocka_unit_test(the_bytes_depend_on_nothing_but_the_contents),
          cmocka_unit_test(a_broken_reference_anywhere_stops_it),
          cmocka_unit_test(a_hidden_file_is_packed_if_it_is_used),
          cmocka_unit_test(an_archive_that_the_project_mounts_is_not_packed_over),
          cmocka_unit_test(a_link_out_of_the_folder_is_not_packed),
          cmocka_unit_test(a_packed_patch_overrides_the_original))
