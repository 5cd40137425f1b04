/* What only Windows can get wrong. `exe` runs a Windows program from sh. */
#include "platform/process.h"
#include "platform/windows/win32.h"
#include "tests/app/samples.h"
#include "tests/support/test_system.h"

#include <errno.h>

static void assert_shows_the_flag(const char *path) {
    dio_image picture = test_read_picture(path);
    assert_int_equal(rgb_at(picture, 1, 1), SAMPLE_RED);
    assert_int_equal(rgb_at(picture, 6, 6), SAMPLE_BLUE);
}

static void paths_may_have_drives_backslashes_and_any_letters(void **state) {
    write_flag();
    test_run_ok("mkdir -p 'Café 家/scenes' 'Café 家/models' 'вывод'; mv flag.scn Café*/scenes; mv flag.3do "
                "Café*/models");
    const char *here = test_keep(_fullpath(NULL, ".", 0));
    assert_contains(here, "Z:\\");
    test_run_ok("cd /; diorama render '%s\\Café 家\\scenes\\flag.scn' --size 8x8 -o '%s\\вывод\\画.png'",
                here, here);
    assert_shows_the_flag("вывод/画.png");
    test_run_ok("diorama render '.\\CAFÉ 家\\scenes\\flag.scn' '--root=Café 家\\' --size 8x8 "
                "'--output=вывод\\b.png'");
    assert_shows_the_flag("вывод/b.png");
    assert_fails(test_run("diorama check 'вывод\\нет.scn'"), 1, "вывод/нет.scn: error");
}

static void a_backslash_that_is_no_path_stays(void **state) {
    write_flag();
    test_write("say.lua", "print(diorama.settings.word)");
    assert_contains(test_run_ok("diorama check --run flag.scn --script say.lua --set 'word=a\\b'").out,
                    "a\\b\n");
}

/* "Q:" alone would be the drive's current folder. */
static void a_project_may_be_the_root_of_a_drive(void **state) {
    write_flag();
    test_run_ok(
        "mkdir -p drive/below; mv flag.* drive; ln -sfn \"$PWD/drive\" \"$WINEPREFIX/dosdevices/q:\"");
    test_result result = test_run("cd drive/below; diorama render 'Q:\\flag.scn' --size 8x8 -o 'Q:\\a.png'");
    test_run_ok("rm \"$WINEPREFIX/dosdevices/q:\"");
    assert_string_equal(result.err, "");
    assert_shows_the_flag("drive/a.png");
}

static void a_scene_cannot_name_a_drive_or_a_device(void **state) {
    write_flag();
    test_write("p/device.scn", "include NUL\nend\n");
    test_write("p/drive.scn", test_format("include Z:%s/flag.scn\nend\n", test_system_current_folder()));
    assert_fails(test_run("diorama check p/device.scn"), 1, "NUL: error: this is not an ordinary file");
    assert_fails(test_run("diorama check p/drive.scn"), 1, "drive.scn:1:9: error");
}

static void a_users_folder_is_never_taken_for_a_project(void **state) {
    assert_true(dio_disk_is_home_or_above("D:/"));
    assert_true(dio_disk_is_home_or_above("C:/Users/Somebody"));
    assert_false(dio_disk_is_home_or_above("C:/Users/Somebody/house"));
    test_write("homes/me/scenes/a.scn", "");
    setenv("USERPROFILE", "homes\\me", 1);
    assert_true(dio_disk_is_home_or_above(test_keep(dio_disk_real_path("homes"))));
    assert_false(dio_disk_is_home_or_above(test_keep(dio_disk_real_path("homes/me/scenes"))));
}

static void archives_keep_names_in_any_script(void **state) {
    write_flag();
    test_run_ok("mkdir p; mv flag.3do 'p/旗é.3do'; sed 's/flag.3do/旗É.3do/' flag.scn >p/main.scn");
    test_run_ok("diorama pack p -o p.zip && cd p && 7z a ../p.7z .");
    assert_contains(test_run_ok("7z l p.zip").out, "旗é.3do");
    dio_bytes zip = test_read_bytes("p.zip");
    const uint8_t *name = memmem(zip.data, zip.size, "旗é.3do", strlen("旗é.3do"));
    enum { HEADER_BYTES = 30, UTF8_BYTE = 7, UTF8_BIT = 8 }; /* or Explorer garbles the name */
    assert_true(name[UTF8_BYTE - HEADER_BYTES] & UTF8_BIT);
    test_run_ok("diorama render p.zip --size 8x8 -o zip.png && diorama render p.7z --size 8x8 -o 7z.png");
    assert_shows_the_flag("zip.png");
    assert_shows_the_flag("7z.png");
}

static void a_file_that_we_have_open_is_replaced(void **state) {
    write_flag();
    test_write("out/a.png", "old");
    int old = dio_disk_open("out/a.png");
    test_run_ok("diorama render flag.scn --size 8x8 -o out/a.png");
    assert_shows_the_flag("out/a.png");
    char text[4] = "";
    assert_int_equal(dio_disk_read_at(old, text, 3, 0), 3);
    assert_string_equal(text, "old");
    dio_disk_close(old);
    assert_string_equal(test_run("ls -A out | grep -v checksum").out, "a.png\n");
}

static void a_file_that_another_program_locks_is_left_whole(void **state) {
    write_flag();
    test_write("out/a.png", "old");
    HANDLE lock = CreateFileA("out/a.png", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    assert_fails(test_run("diorama render flag.scn --size 8x8 -o out/a.png"), 1,
                 "another program is using it");
    CloseHandle(lock);
    assert_string_equal(test_run("ls -A out; cat out/a.png").out, "a.png\nold");
}

static void a_folder_that_is_missing_or_in_the_way_is_named(void **state) {
    write_flag();
    test_write("a.png/inside", "");
    assert_fails(test_run("diorama render flag.scn --size 8x8 -o 'no\\a.png'"), 1,
                 "its folder does not exist");
    assert_fails(test_run("diorama render flag.scn --size 8x8 -o a.png"), 1, "Is a directory");
}

/* Wine turns SIGINT into Ctrl-C. The status is the last byte of STATUS_CONTROL_C_EXIT. */
static void ctrl_c_leaves_the_old_video(void **state) {
    write_flag();
    for (const char *const *name = (const char *[]){"a.y4m", "a.mp4", NULL}; *name; name++) {
        test_write(*name, "old");
        assert_fails(test_run("diorama render flag.scn --size 8x8 --fps 10000 --frames 100000000 -o %s &\n"
                              "until ls -A | grep -q diorama- || ! kill -0 $!; do sleep 0.01; done\n"
                              "sleep 0.5; kill -INT $!; wait $!",
                              *name),
                     STATUS_CONTROL_C_EXIT & 0xff, "interrupted");
        assert_string_equal(test_read(*name), "old");
        assert_lacks(test_run("ls -A").out, "diorama-");
    }
}

static void standard_output_carries_bytes_unchanged(void **state) {
    write_flag();
    const char *render = "diorama render flag.scn --size 8x8 --frames 2";
    test_run_ok("%s -o a.y4m && %s -o - | cmp - a.y4m", render, render);
    assert_memory_equal(strchr(test_read("a.y4m"), '\n') - 1, "D\nFRAME\n", 8);
    assert_lacks(test_run_ok("diorama info flag.scn --json").out, "\r");
    assert_contains(test_run("{ %s00000 -o -; echo status $? >&2; } | head -c 9", render).err,
                    "closed the pipe\nstatus 1");
}

static void ffmpeg_gets_each_word_whole(void **state) {
    char title[] = "title=a \"b\\\" \\\\\"c & %PATH% ü\\", name[] = "a b & %PATH% ^ü.mkv";
    char *words[] = {"ffmpeg",
                     "-y",
                     "-f",
                     "lavfi",
                     "-i",
                     "nullsrc=s=8x8:d=0.1",
                     "-metadata",
                     title,
                     "-metadata",
                     "comment=",
                     DIO_PROCESS_OUTPUT,
                     NULL};
    dio_process ffmpeg;
    test_write(name, "");
    assert_int_equal(dio_process_start(&ffmpeg, words, name), 0);
    assert_int_equal(dio_process_finish(&ffmpeg).status, 0);
    assert_string_equal(
        test_run_ok("ffprobe -v error -show_entries format_tags=title -of default=nk=1:nw=1 a*.mkv").out,
        test_format("%s\n", title + strlen("title=")));
}

static void no_program_is_taken_from_the_project_or_given_to_a_shell(void **state) {
    dio_process child;
    test_run_ok("cp '%s/ffmpeg.exe' planted.exe", test_system_program_folder());
    test_write("tool.bat", "echo >ran");
    assert_int_equal(dio_process_start(&child, (char *[]){"planted", NULL}, "out"), ENOENT);
    assert_int_equal(dio_process_launch((char *[]){"./tool.bat", NULL}), ENOEXEC);
}

static void a_pack_runs_by_itself(void **state) {
    write_flag();
    test_run_ok("mkdir p; mv flag.* p; diorama pack p --exe -o 'Hôtel 1.exe'; rm -r p");
    test_run_ok(
        "exe './Hôtel 1.exe' render --size 8x8 -o a.png && diorama render H*.exe --size 8x8 -o b.png");
    assert_shows_the_flag("a.png");
    assert_shows_the_flag("b.png");
}

static void assimps_formats_say_what_to_do(void **state) {
    test_write("a.stl", "solid a\nendsolid a\n");
    assert_fails(test_run("diorama check a.stl"), 1, "convert the model to .glb");
}

static void aligned_and_ordinary_blocks_are_resized_and_freed_alike(void **state) {
    enum { COUNT = 20000 };
    char **blocks = test_keep(DIO_NEW(char *, COUNT));
    size_t before = test_system_heap_in_use();
    for (size_t i = 0; i < COUNT; i++) {
        blocks[i] = i % 2 ? dio_allocate_aligned(i % 300) : dio_allocate(i % 300, 1);
        assert_true(i % 2 == 0 || (uintptr_t)blocks[i] % 64 == 0);
    }
    assert_true(test_system_heap_in_use() > before + (size_t)100 * COUNT);
    memcpy(blocks[299], "kept", 5);
    blocks[299] = dio_reallocate(blocks[299], 1000, 1);
    assert_string_equal(blocks[299], "kept");
    for (size_t i = 0; i < COUNT; i++)
        free(blocks[i * 7 % COUNT]);
    assert_true(test_system_heap_in_use() < before + COUNT);
}

DIO_SUITE(windows, cmocka_unit_test(paths_may_have_drives_backslashes_and_any_letters),
          cmocka_unit_test(a_backslash_that_is_no_path_stays),
          cmocka_unit_test(a_project_may_be_the_root_of_a_drive),
          cmocka_unit_test(a_scene_cannot_name_a_drive_or_a_device),
          cmocka_unit_test(a_users_folder_is_never_taken_for_a_project),
          cmocka_unit_test(archives_keep_names_in_any_script),
          cmocka_unit_test(a_file_that_we_have_open_is_replaced),
          cmocka_unit_test(a_file_that_another_program_locks_is_left_whole),
          cmocka_unit_test(a_folder_that_is_missing_or_in_the_way_is_named),
          cmocka_unit_test(ctrl_c_leaves_the_old_video),
          cmocka_unit_test(standard_output_carries_bytes_unchanged),
          cmocka_unit_test(ffmpeg_gets_each_word_whole),
          cmocka_unit_test(no_program_is_taken_from_the_project_or_given_to_a_shell),
          cmocka_unit_test(a_pack_runs_by_itself), cmocka_unit_test(assimps_formats_say_what_to_do),
          cmocka_unit_test(aligned_and_ordinary_blocks_are_resized_and_freed_alike))
