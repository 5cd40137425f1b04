#include "tests/files/project.h"

#include <libdeflate.h>
#include <string.h>

static void write_project(void) {
    test_write("My Démo/main.scn", "the scene");
    test_write("My Démo/Models/Été 2.3DO", "a model a model a model a model a model a model a model a model");
    test_write("My Démo/assets/empty.txt", "");
}

static void assert_is_the_project(const char *path) {
    project p = project_open(path, NULL);
    assert_string_equal(test_report_text(&p.report), "");
    assert_string_equal(p.entry->path, "main.scn");
    assert_string_equal(project_text(&p, "models\\été 2.3do"), test_read("My Démo/Models/Été 2.3DO"));
    assert_string_equal(project_text(&p, "main.scn"), "the scene");
    assert_string_equal(project_text(&p, "empty.txt"), "");
    dio_file_list list = dio_files_list(p.files, "", NULL);
    assert_int_equal(list.count, 3);
    DIO_FREE(list);
    project_close(&p);
}

/* Replaces every copy of some bytes in a file by as many others. */
static void patch(const char *path, const char *from, const char *to) {
    dio_bytes bytes = test_read_bytes(path);
    size_t length = strlen(from), found = 0;
    for (uint8_t *at; (at = memmem(bytes.data, bytes.size, from, length)); found++)
        memcpy(at, to, length);
    assert_true(found);
    test_write_bytes(path, bytes.data, bytes.size);
}

static void archives_as_people_make_them_behave_like_the_folder(void **state) {
    const char *commands[] = {
        "cd My*; zip -r ../a.zip .",
        "zip -r a.zip My* __MACOSX",
        "zip -rD -0 a.zip My*",
        "zip -r -fz a.zip My*",
        "zip -r - My* | cat >a.zip",
        "zip -r -Z bzip2 a.zip My*",
        "echo a comment | zip -rz a.zip My*",
        "mkdir -p x/y; cp -r My* x/y; zip -r a.zip x",
        "zip -r b.zip My*; cat /bin/sh b.zip >a.zip",
        "7z a -tzip -mm=lzma a.zip My*",
        "7z a -ms=on b.7z My* __MACOSX; mv b.7z a.zip",
        "7z a -ms=off -m0=ppmd b.7z My*; mv b.7z a.zip",
    };
    write_project();
    test_write("__MACOSX/My Démo/._main.scn", "");
    test_write("My Démo/._other.scn", "");
    assert_is_the_project("My Démo");
    for (size_t i = 0; i < DIO_COUNT(commands); i++) {
        test_run_ok("export LC_ALL=C.UTF-8; rm -f a.zip b.zip; %s", commands[i]);
        assert_is_the_project("a.zip");
    }
}

static void names_from_windows_are_understood(void **state) {
    write_project();
    test_write("w/main.scn", "the scene");
    test_write("w/assets/empty.txt", "");
    test_write("w/Models/Xtx 2.3DO", test_read("My Démo/Models/Été 2.3DO"));
    test_run_ok("cd w; zip -rD ../a.zip .");
    patch("a.zip", "Xtx 2", "\x90t\x82 2");
    assert_is_the_project("a.zip");
    patch("a.zip", "Models/", "Models\\");
    assert_is_the_project("a.zip");
}

static void a_name_in_a_local_code_page_is_found_by_its_true_name_or_its_bytes(void **state) {
    test_write("main.scn", "");
    test_write("XXXX.txt", "wood");
    test_run_ok("zip a.zip main.scn XXXX.txt");
    patch("a.zip", "XXXX", "\x96\xd8\x96\xda");
    project p = project_open("a.zip", NULL);
    assert_string_equal(project_text(&p, "木目.txt"), "wood");
    assert_string_equal(project_text(&p, "\xc2\x96\xd8\x96Ú.txt"), "wood");
    project_close(&p);
}

/* Info-ZIP's two fields of 9 and 15 bytes make room for one of 24. */
static void a_unicode_field_names_its_entry_until_that_is_renamed(void **state) {
    test_write("main.scn", "");
    test_write("_.txt", "wall");
    test_run_ok("zip a.zip main.scn _.txt");
    dio_bytes zip = test_read_bytes("a.zip");
    uint8_t *field = memmem(zip.data, zip.size, "_.txtUT\5", 8);
    assert_non_null(field);
    uint32_t crc = libdeflate_crc32(0, "_.txt", 5);
    memcpy(field + 5, "up\x14\0\1....стена1.txt", 24);
    for (uint32_t renamed = 0; renamed < 2; renamed++) {
        memcpy(field + 10, &(uint32_t){crc + renamed}, 4);
        test_write_bytes("a.zip", zip.data, zip.size);
        project p = project_open("a.zip", NULL);
        assert_string_equal(project_text(&p, renamed ? "_.txt" : "стена1.txt"), "wall");
        project_close(&p);
    }
}

static void an_archive_opens_its_only_model(void **state) {
    test_write("a/b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_contains(test_run_ok("zip -qr a.zip a; diorama info a.zip --json").out, "\"triangles\": 1");
    assert_contains(test_run("cp a/b.obj c.obj; zip a.zip c.obj; diorama info a.zip").err,
                    "more than one model");
}

static void a_pak_runs(void **state) {
    struct {
        char signature[4];
        int32_t directory, directory_size;
        char text[4], name[56];
        int32_t offset, size;
    } pak = {"PACK", 16, 64, "text", "scenes/Only.scn", 12, 4};
    test_write_bytes("a.pak", &pak, sizeof pak);
    project p = project_open("a.pak", NULL);
    assert_string_equal(p.entry->name, "a.pak/scenes/Only.scn");
    assert_string_equal(project_text(&p, "only.scn"), "text");
    project_close(&p);
}

static const char *first_error(const char *path) {
    project p = project_open(path, NULL);
    const char *text = p.entry ? project_text(&p, "main.scn") : test_report_text(&p.report);
    project_close(&p);
    return text;
}

static void encrypted_damaged_and_unsupported_entries_are_named(void **state) {
    test_write("main.scn", test_format("%-500s", "unharmed"));
    test_run_ok("zip -P x locked.zip main.scn; 7z a -px locked.7z main.scn; 7z a -px -mhe hidden.7z main.scn;"
                "zip -0 bad.zip main.scn; 7z a -m0=copy bad.7z main.scn; 7z a -mm=deflate64 odd.zip main.scn;"
                "head -c 300 bad.zip >short.zip; head -c 300 bad.7z >short.7z; cp main.scn text.zip;"
                "rm main.scn; ln -s ../outside main.scn; zip -y link.zip main.scn");
    patch("bad.zip", "unharmed", "tampered");
    patch("bad.7z", "unharmed", "tampered");
    const char *cases[][2] = {
        {"locked.zip", "encrypted"}, {"locked.7z", "encrypted"}, {"hidden.7z", "encrypted"},
        {"bad.zip", "damaged"},      {"bad.7z", "damaged"},      {"odd.zip", "unsupported"},
        {"short.zip", "cut short"},  {"short.7z", "cut short"},  {"text.zip", "not a zip"},
        {"link.zip", "is a link"},
    };
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        assert_contains(first_error(cases[i][0]), cases[i][0]);
        assert_contains(first_error(cases[i][0]), cases[i][1]);
    }
}

static void an_entry_over_the_limit_is_refused_unread(void **state) {
    test_write("main.scn", test_format("%*s", 0x010203, ""));
    test_run_ok("zip a.zip main.scn; zip -Z bzip2 b.zip main.scn");
    const char *archives[] = {"a.zip", "b.zip"};
    for (size_t i = 0; i < DIO_COUNT(archives); i++) {
        dio_bytes zip = test_read_bytes(archives[i]);
        for (uint8_t *size; (size = memmem(zip.data, zip.size, "\3\2\1\0", 4));)
            size[3] = 0x7f;
        test_write_bytes(archives[i], zip.data, zip.size);
        assert_contains(first_error(archives[i]), "over the limit");
    }
}

static void archives_nest_and_mounts_are_not_stepped_into(void **state) {
    test_write("main.scn", "");
    test_write("top/a.scn", "inner");
    test_run_ok("zip -r inner.pk3 top; zip outer.zip main.scn inner.pk3; rm -r top");
    project p = project_open("outer.zip", NULL), twin = project_open("outer.zip", NULL);
    assert_true(dio_files_mount_inner(p.files, p.entry, "INNER.pk3", DIO_IN_FILE("user"), &p.report));
    assert_null(dio_files_find(twin.files, NULL, "top/a.scn"));
    project_close(&twin);
    assert_string_equal(project_text(&p, "top/a.scn"), "inner");
    assert_null(dio_files_find(p.files, NULL, "a.scn"));
    project_close(&p);

    p = (project){.files = dio_files_create()};
    assert_true(dio_files_mount(p.files, "inner.pk3", &p.report));
    assert_string_equal(dio_files_open(p.files, "top/a.scn", NULL, &p.report)->name, "inner.pk3/top/a.scn");
    project_close(&p);
}

static void a_replaced_zip_is_reopened_and_unchanged_entries_keep_their_stamps(void **state) {
    test_write("main.scn", "one");
    test_write("same.txt", "same");
    test_run_ok("zip a.zip main.scn same.txt");
    project p = project_open("a.zip", NULL);
    const dio_file *same = dio_files_find(p.files, NULL, "same.txt");
    uint64_t stamp = dio_files_stamp(p.files, same);
    test_run_ok("printf two >main.scn; zip a.zip main.scn");
    assert_string_equal(project_text(&p, "main.scn"), "one");
    assert_true(dio_files_changed(p.files));
    dio_files_refresh(p.files);
    assert_string_equal(project_text(&p, "main.scn"), "two");
    assert_int_equal(dio_files_stamp(p.files, same), stamp);

    test_write("a.zip", "PK, half written");
    dio_files_refresh(p.files);
    assert_null(dio_files_read_text(p.files, p.entry, NULL, &p.report));
    assert_contains(test_report_text(&p.report), "archive can no longer be opened");
    project_close(&p);
}

DIO_SUITE(archive, cmocka_unit_test(a_unicode_field_names_its_entry_until_that_is_renamed),
          cmocka_unit_test(a_name_in_a_local_code_page_is_found_by_its_true_name_or_its_bytes),
          cmocka_unit_test(an_archive_opens_its_only_model),
          cmocka_unit_test(archives_as_people_make_them_behave_like_the_folder),
          cmocka_unit_test(names_from_windows_are_understood), cmocka_unit_test(a_pak_runs),
          cmocka_unit_test(encrypted_damaged_and_unsupported_entries_are_named),
          cmocka_unit_test(an_entry_over_the_limit_is_refused_unread),
          cmocka_unit_test(archives_nest_and_mounts_are_not_stepped_into),
          cmocka_unit_test(a_replaced_zip_is_reopened_and_unchanged_entries_keep_their_stamps))
