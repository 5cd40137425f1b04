#include "tests/files/project.h"

#include <unistd.h>

static void names_are_tried_beside_then_at_the_root_then_in_the_usual_folders(void **state) {
    const char *places[] = {"scenes/", "", "models/", "scripts/", "assets/"};
    test_write("p/scenes/room.scn", "");
    for (size_t i = DIO_COUNT(places); i--;) {
        test_write(test_format("p/%sa.txt", places[i]), places[i]);
        project p = project_open("p/scenes/room.scn", NULL);
        assert_string_equal(p.entry->path, "scenes/room.scn");
        assert_string_equal(p.entry->name, "p/scenes/room.scn");
        assert_string_equal(project_text(&p, "a.txt"), places[i]);
        project_close(&p);
    }
}

static void the_root_is_above_a_usual_folder_even_from_inside_it(void **state) {
    test_write("p/scenes/room.scn", "");
    test_write("p/assets/wall.txt", "wall");
    assert_int_equal(chdir("p/scenes"), 0);
    project p = project_open("room.scn", NULL);
    assert_string_equal(project_text(&p, "wall.txt"), "wall");
    project_close(&p);
}

static void case_slashes_and_accents_are_forgiven_but_an_exact_match_wins(void **state) {
    test_write("main.scn", "");
    test_write("Art/Wall.TXT", "mixed");
    test_write("Art/wall.txt", "lower");
    test_write("art/other.txt", "other");
    test_write("Cafe\xcc\x81 noir.txt", "decomposed");
    project p = project_open("main.scn", NULL);
    assert_string_equal(project_text(&p, "Art/Wall.TXT"), "mixed");
    assert_string_equal(project_text(&p, "Art/wall.txt"), "lower");
    assert_string_equal(project_text(&p, ".\\ART\\x\\..\\OTHER.txt"), "other");
    assert_string_equal(project_text(&p, "CAFÉ NOIR.txt"), "decomposed");
    const dio_file *file = dio_files_find(p.files, NULL, "ART/WALL.TXT");
    assert_ptr_equal(file, dio_files_find(p.files, NULL, "Art//Wall.TXT"));
    assert_string_equal(file->extension, "txt");
    project_close(&p);
}

static void nothing_outside_the_root_is_read(void **state) {
    test_write("outside.txt", "secret");
    test_write("p/main.scn", "");
    test_write("p/outside.txt", "a namesake");
    test_run_ok(
        "cd p; ln -s ../outside.txt link.txt; ln -s .. up; ln -s outside.txt inside.txt; mkfifo pipe");
    project p = project_open("p/main.scn", NULL);
    assert_contains(project_text(&p, "../outside.txt"), "--root");
    assert_contains(project_text(&p, "a\\..\\..\\outside.txt"), "--root");
    assert_contains(project_text(&p, test_keep(realpath("outside.txt", NULL))), "absolute path");
    assert_contains(project_text(&p, "link.txt"), "p/link.txt: error: a link leads outside");
    assert_contains(project_text(&p, "up/outside.txt"), "a link leads outside");
    assert_contains(project_text(&p, "pipe"), "not an ordinary file");
    assert_string_equal(project_text(&p, "inside.txt"), "a namesake");
    assert_false(dio_files_mount_inner(p.files, p.entry, "..", DIO_IN_FILE("user"), &p.report));
    assert_false(dio_files_mount_inner(p.files, p.entry, "link.txt", DIO_IN_FILE("user"), &p.report));
    assert_contains(test_report_text(&p.report), "a link leads outside");
    project_close(&p);

    const char *ways_in[] = {"p/main.scn", "p"};
    for (size_t i = 0; i < DIO_COUNT(ways_in); i++) {
        p = project_open(ways_in[i], ".");
        assert_string_equal(project_text(&p, "../outside.txt"), "secret");
        assert_string_equal(project_text(&p, "link.txt"), "secret");
        project_close(&p);
    }
    assert_contains(entry_name("outside.txt", "p"), "not inside the folder given as --root");
}

static void an_admitted_file_does_not_bring_its_neighbours(void **state) {
    test_write("p/main.scn", "");
    test_write("home/tour.lua", "tour");
    test_write("home/diary.txt", "secret");
    project p = project_open("p", NULL);
    const dio_file *tour = dio_files_admit(p.files, "home/tour.lua", &p.report);
    assert_string_equal(test_keep(dio_files_read_text(p.files, tour, NULL, &p.report)), "tour");
    assert_null(dio_files_find(p.files, tour, "diary.txt"));
    assert_ptr_equal(dio_files_admit(p.files, "p/main.scn", &p.report), p.entry);
    project_close(&p);
}

static void a_guessed_root_holds_no_hidden_file_and_is_no_home(void **state) {
    test_write("p/scripts/a.lua", "");
    test_write("p/.private/note.txt", "secret");
    test_write("p/open.txt", "open");
    test_run_ok("ln -s .private p/link");
    project p = project_open("p/scripts/a.lua", NULL);
    assert_string_equal(project_text(&p, "open.txt"), "open");
    assert_contains(project_text(&p, ".private/note.txt"), "is hidden");
    assert_lacks(project_text(&p, "link/note.txt"), "secret");
    project_close(&p);
    setenv("HOME", "p", 1);
    p = project_open("p/scripts/a.lua", NULL);
    assert_contains(project_text(&p, "../open.txt"), "outside the project");
    project_close(&p);
}

static void a_miss_offers_the_nearest_name(void **state) {
    test_write("main.scn", "");
    test_write("models/lantern.3do", "");
    project p = project_open(".", NULL);
    assert_string_equal(project_text(&p, "lantren.3do"),
                        "user: error: cannot find 'lantren.3do'; did you mean 'lantern.3do'?\n");
    project_close(&p);
}

static void a_folder_runs_its_main_or_its_only_scene(void **state) {
    test_write("p/maps/arena.bsp", "");
    assert_contains(entry_name("p", NULL), "diorama maps/arena.bsp --mount p");
    test_write("p/scenes/a.scn", "");
    test_write("p/scenes/._a.scn", "");
    assert_string_equal(entry_name("p/", NULL), "p/scenes/a.scn");
    test_write("p/b.scn", "");
    assert_contains(entry_name("p", NULL), "\n    b.scn\n    scenes/a.scn\n");
    test_write("p/main.lua", "");
    assert_string_equal(entry_name("p", NULL), "p/main.lua");
    test_write("p/MAIN.SCN", "");
    assert_string_equal(entry_name("p", NULL), "p/MAIN.SCN");
    assert_contains(entry_name("q", NULL), "q: error: there is no such file");
}

static void later_mounts_win_and_the_users_win_over_the_scenes(void **state) {
    const char *layers[] = {"p", "p/inner", "first", "second"};
    for (size_t i = 0; i < DIO_COUNT(layers); i++)
        for (size_t name = i; name < DIO_COUNT(layers); name++)
            test_write(test_format("%s/%zu.%s", layers[i], name, i % 2 ? "TXT" : "txt"), layers[i]);
    test_write("p/main.scn", "");
    project p = {.files = dio_files_create()};
    assert_true(dio_files_mount(p.files, "first", &p.report));
    p.entry = dio_files_open(p.files, "p", NULL, &p.report);
    assert_true(dio_files_mount(p.files, "second", &p.report));
    assert_true(dio_files_mount_inner(p.files, p.entry, "Inner", DIO_IN_FILE("user"), &p.report));
    for (size_t i = 0; i < DIO_COUNT(layers); i++)
        assert_string_equal(project_text(&p, test_format("%zu.txt", i)), layers[i]);

    dio_file_list list = dio_files_list(p.files, "", "txt");
    assert_int_equal(list.count, 4 + 3);
    assert_string_equal(list.items[1]->name, "p/inner/1.TXT");
    assert_string_equal(list.items[3]->name, "second/3.TXT");
    DIO_FREE(list);
    project_close(&p);
}

static void changes_are_noticed_but_not_an_editors_litter(void **state) {
    test_write("main.scn", "one");
    test_write("unread.txt", "");
    project p = project_open("main.scn", NULL);
    assert_string_equal(project_text(&p, "main.scn"), "one");
    assert_null(dio_files_find(p.files, p.entry, "wall.txt"));
    uint64_t stamp = dio_files_stamp(p.files, p.entry);
    test_write(".main.scn.swp", "");
    test_write("unread.txt", "edited");
    assert_false(dio_files_changed(p.files));

    test_run_ok("printf two >saved; mv saved main.scn");
    assert_true(dio_files_changed(p.files));
    dio_files_refresh(p.files);
    assert_false(dio_files_changed(p.files));
    assert_int_not_equal(dio_files_stamp(p.files, p.entry), stamp);
    assert_string_equal(project_text(&p, "main.scn"), "two");

    test_run_ok("mkdir assets; printf wall >assets/WALL.txt");
    assert_true(dio_files_changed(p.files));
    dio_files_refresh(p.files);
    assert_false(dio_files_changed(p.files));
    assert_string_equal(project_text(&p, "wall.txt"), "wall");
    project_close(&p);
}

static void a_file_over_the_limit_is_refused_unread(void **state) {
    test_write("main.scn", "");
    assert_int_equal(truncate("main.scn", DIO_MAX_FILE_BYTES + 1), 0);
    project p = project_open("main.scn", NULL);
    assert_contains(project_text(&p, "main.scn"), "over the limit of 1024 MiB");
    project_close(&p);
}

DIO_SUITE(finding, cmocka_unit_test(a_guessed_root_holds_no_hidden_file_and_is_no_home),
          cmocka_unit_test(names_are_tried_beside_then_at_the_root_then_in_the_usual_folders),
          cmocka_unit_test(the_root_is_above_a_usual_folder_even_from_inside_it),
          cmocka_unit_test(case_slashes_and_accents_are_forgiven_but_an_exact_match_wins),
          cmocka_unit_test(nothing_outside_the_root_is_read),
          cmocka_unit_test(an_admitted_file_does_not_bring_its_neighbours),
          cmocka_unit_test(a_miss_offers_the_nearest_name),
          cmocka_unit_test(a_folder_runs_its_main_or_its_only_scene),
          cmocka_unit_test(later_mounts_win_and_the_users_win_over_the_scenes),
          cmocka_unit_test(changes_are_noticed_but_not_an_editors_litter),
          cmocka_unit_test(a_file_over_the_limit_is_refused_unread))
