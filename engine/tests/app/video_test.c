#include "tests/app/samples.h"

#include <string.h>

#define SLIDE "diorama render flag.scn --script slide.lua --size 16x12 --fps 10"

static void write_project(void) {
    write_flag();
    write_slide();
}

static int frames_in(const char *arguments) {
    test_result result = test_run_ok("diorama render flag.scn --size 4x2 -o - %s", arguments);
    size_t frames_size = result.out_size - strcspn(result.out, "\n") - 1,
           frame_size = strlen("FRAME\n") + 8 + 2 + 2;
    assert_int_equal(frames_size % frame_size, 0);
    return (int)(frames_size / frame_size);
}

static void assert_nothing_half_written(void) {
    assert_lacks(test_run_ok("ls -A").out, ".diorama");
}

static void a_video_lasts_as_long_as_its_tour(void **state) {
    write_project();
    assert_int_equal(frames_in("--script slide.lua"), 30);
    assert_int_equal(frames_in("--script slide.lua --frames 5:50"), 45);
    assert_int_equal(frames_in("--duration 0.1"), 3);
    test_write("tasks.lua",
               "print('once')\nspawn(function() wait(0.25) end)\nfunction diorama.update() end\n");
    assert_int_equal(frames_in("--script tasks.lua --fps 10"), 3);
    assert_string_equal(test_run_ok("diorama render flag.scn --script tasks.lua --size 4x2 -o a.y4m").out,
                        "once\n");
    assert_contains(test_run_ok("diorama render flag.scn --size 4x2 -o a.y4m").err, "give --duration");
    test_write("wrong.lua", "print('clue')\nwait(9)\nerror('no')\n");
    test_result wrong = test_run("diorama render flag.scn --script wrong.lua -o %%d.png");
    assert_fails(wrong, 1, "wrong.lua:3");
    assert_string_equal(wrong.out, "clue\n");
    assert_false(test_exists("0.png"));
    test_write("endless.lua", "while true do wait(1) end\n");
    assert_fails(test_run("diorama render flag.scn --script endless.lua --fps 1 -o b.y4m"), 2,
                 "give --duration or --frames");
    assert_false(test_exists("b.y4m"));
}

/* Of the mean of a square of pixels, by BT.601. */
static vec3s yuv_of(dio_image picture, int left, int top, int side) {
    vec3s rgb = glms_vec3_zero();
    for (int i = 0; i < side * side; i++) {
        dio_pixel pixel = test_pixel(picture, DIO_MIN(left + i % side, picture.width - 1),
                                     DIO_MIN(top + i / side, picture.height - 1));
        rgb = glms_vec3_muladds(dio_pixel_colour(pixel), 1 / (float)(side * side), rgb);
    }
    float luma = 0.299f * rgb.x + 0.587f * rgb.y + 0.114f * rgb.z;
    return dio_vec3(16 + 219 * luma, 128 + 224 * (rgb.z - luma) / 1.772f,
                    128 + 224 * (rgb.x - luma) / 1.402f);
}

static void y4m_holds_the_right_numbers_at_any_size(void **state) {
    static const int sizes[][2] = {{1, 1}, {128, 2}, {131, 67}};
    test_write("noise.lua",
               "function diorama.draw(hud)\n for y = 0, 66 do for x = 0, 130 do\n"
               "  hud:pixel(x, y, {math.random(), math.random(), math.random()})\n end end\nend\n");
    for (size_t i = 0; i < DIO_COUNT(sizes); i++) {
        int width = sizes[i][0], height = sizes[i][1], chroma_width = (width + 1) / 2;
        test_run_ok("for out in a.png a.y4m; do diorama render noise.lua --size %dx%d --frames 1 --fps 29.97 "
                    "-o $out; done",
                    width, height);
        const char *header = test_format(
            "YUV4MPEG2 W%d H%d F30000:1001 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\nFRAME\n", width, height);
        dio_bytes video = test_read_bytes("a.y4m");
        dio_image picture = test_read_picture("a.png");
        size_t luma_size = (size_t)width * height, chroma_size = (size_t)chroma_width * ((height + 1) / 2);
        assert_int_equal(video.size, strlen(header) + luma_size + 2 * chroma_size);
        assert_memory_equal(video.data, header, strlen(header));
        const uint8_t *luma = video.data + strlen(header), *u = luma + luma_size, *v = u + chroma_size;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++) {
                vec3s block = yuv_of(picture, x & ~1, y & ~1, 2);
                int at = y / 2 * chroma_width + x / 2;
                assert_float_equal(luma[y * width + x], yuv_of(picture, x, y, 1).x, 0.52);
                assert_float_equal(u[at], block.y, 0.52);
                assert_float_equal(v[at], block.z, 0.52);
            }
    }
}

static void compressed_video_plays_back_in_the_same_colours(void **state) {
    test_need_program("ffmpeg");
    static const char *const endings[] = {"mp4", "webm", "gif"};
    write_flag();
    for (size_t i = 0; i < DIO_COUNT(endings); i++) {
        const char *said =
            test_run_ok("diorama render flag.scn --size 65x49 --frames 2 -o './-a:b;$(c).%s'", endings[i])
                .err;
        assert_int_equal(strstr(said, "the video is 66x50") != NULL, i == 0);
        test_run_ok("ffmpeg -loglevel error -i ./-a* -vsync 0 %zu-%%d.png && rm ./-a*", i);
        assert_false(test_exists(test_format("%zu-3.png", i)));
        dio_image picture = test_read_picture(test_format("%zu-2.png", i));
        assert_int_equal(picture.width, i == 0 ? 66 : 65);
        assert_true(glms_vec3_distance(dio_pixel_colour(test_pixel(picture, 8, 8)), dio_vec3(1, 0, 0)) <
                    0.03);
        assert_true(glms_vec3_distance(dio_pixel_colour(test_pixel(picture, picture.width - 1, 48)),
                                       dio_vec3(0, 0, 1)) < 0.03);
    }
}

static void a_missing_or_failing_ffmpeg_is_reported(void **state) {
    static const char *const cases[][2] = {
        {"echo 'Unknown encoder' >&2; exit 1", "ffmpeg failed: Unknown encoder"},
        {"kill -9 $$", "ffmpeg was stopped"},
        {"exit 0", "ffmpeg stopped reading"},
    };
    static const char command[] =
        "program=$(command -v diorama); chmod +x ffmpeg; PATH=$PWD \"$program\" render flag.scn "
        "--size 640x480 --frames 9 --aa 1 -o old.mp4";
    write_flag();
    test_write("old.mp4", "old");
    assert_fails(test_run("%s", command), 1, "needs the program ffmpeg");
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        test_write("ffmpeg", test_format("#!/bin/sh\n%s\n", cases[i][0]));
        assert_fails(test_run("%s", command), 1, cases[i][1]);
    }
    assert_string_equal(test_read("old.mp4"), "old");
    assert_nothing_half_written();
}

static void failed_writes_stop_the_render(void **state) {
    static const char endless[] = "diorama render flag.scn --size 64x64 --fps 10000 --frames 100000000";
    write_flag();
    assert_fails(test_run("%s -o /dev/full", endless), 1, "No space left on device");
    assert_contains(test_run("{ %s -o -; echo status $? >&2; } | head -c 9", endless).err,
                    "closed the pipe\nstatus 1");
    assert_fails(test_run("ulimit -f 64; %s -o a.y4m", endless), 1, "a.y4m: error: cannot write");
    assert_false(test_exists("a.y4m"));
    assert_nothing_half_written();
}

static void an_interrupted_video_leaves_nothing(void **state) {
    write_flag();
    assert_fails(
        test_run(
            "diorama render flag.scn --size 8x8 --fps 10000 --frames 100000000 -o a.y4m &\n"
            "until ls -A | grep -q diorama- || ! kill -0 $!; do sleep 0.01; done; kill -INT $!; wait $!"),
        130, "interrupted");
    assert_false(test_exists("a.y4m"));
    assert_nothing_half_written();
}

static void resuming_draws_only_what_is_missing(void **state) {
    write_project();
    test_run_ok(SLIDE " -o whole/%%04d.png && cp -a whole part && rm part/0003.png && : >part/0007.png");
    assert_contains(test_run_ok(SLIDE " -o part/%%04d.png --resume --json").out, "\"frames_drawn\": 2,");
    test_run_ok("diff -r whole part && ! cmp whole/0003.png whole/0007.png");
    test_run_ok(SLIDE " --ref whole/%%04d.png");
}

static void assert_resumes(const char *arguments, int frames_drawn) {
    assert_contains(test_run_ok(SLIDE " --resume --json %s", arguments).out,
                    test_format("\"frames_drawn\": %d,", frames_drawn));
}

static void resuming_redraws_what_came_from_other_files_or_options(void **state) {
    write_project();
    test_write("late.lua", "wait(0.55)\nrequire 'part'\n");
    test_write("part.lua", "-- one\n");
    test_run_ok(SLIDE " -o %%d.png --script late.lua && touch flag.*");
    assert_resumes("-o %d.png --script late.lua --threads 1 --simd base", 0);
    test_write("part.lua", "-- two\n");
    assert_resumes("-o %d.png --script late.lua", 4);
    assert_resumes("-o %d.png --frames 3", 3);
    assert_resumes("-o %d.png", 7);
    static const char *const changes[] = {"--aa 1", "--size 16x13", "--fps 20", "--rotate 180", "--orbit 9"};
    for (size_t i = 0; i < DIO_COUNT(changes); i++) {
        assert_resumes(test_format("-o %%d.png --frames 2 %s", changes[i]), 2);
        assert_resumes("-o %d.png", 2);
    }
    assert_resumes("-o a.y4m --frames 5", 5);
    assert_resumes("-o a.y4m", 10);
    assert_resumes("-o a.y4m", 0);
    test_run_ok("sed -i 's/colour 1 0 0/colour 0 1 0/' flag.3do");
    assert_resumes("-o a.y4m", 10);
    test_run_ok(SLIDE " -o - | cmp - a.y4m");
}

static void resuming_keeps_only_what_it_can_prove(void **state) {
    static const char *const changes[] = {
        "cat 2.ppm >1.ppm",      "printf x | dd of=1.ppm bs=1 seek=40 conv=notrunc",
        "truncate -s 100 1.ppm", "cp -a 2.ppm 1.ppm",
        "cp -a d1.ppm 1.ppm",    "rm 1.ppm; diorama render flag.3do --size 16x12 -o 1.ppm",
    };
    write_project();
    assert_resumes("-o %d.ppm --depth d%d.ppm", 10);
    for (size_t i = 0; i < DIO_COUNT(changes); i++) {
        test_run_ok("cp 1.ppm right; %s", changes[i]);
        assert_resumes("-o %d.ppm --depth d%d.ppm", 1);
        test_run_ok("cmp 1.ppm right");
    }
    assert_resumes("-o one.png --frames 3:4", 1);
    assert_resumes("-o one.png --frames 3:4", 0);
    assert_resumes("-o one.png --frames 4:5", 1);
    assert_resumes("-o a.y4m --depth d%d.ppm", 10);
    assert_resumes("-o a.y4m --depth d%d.ppm", 0);
    test_run_ok("rm d3.ppm");
    assert_resumes("-o a.y4m --depth d%d.ppm", 10);
}

/* The script prints more than a pipe holds, so it cannot go on until the reader has saved the file. */
static void a_save_during_a_render_does_not_vouch_for_its_frames(void **state) {
    write_flag();
    test_write("slide.lua", "print 'loaded'\nfor i = 1, 3000 do print(('x'):rep(999)) end\n");
    test_run_ok(SLIDE " -o %%d.ppm --frames 3 | { read line; sed -i 's/colour 1 0 0/colour 0 1 0/' flag.3do; "
                      "cat >/dev/null; }");
    assert_int_equal(rgb_at(test_read_picture("2.ppm"), 0, 0), SAMPLE_RED);
    assert_resumes("-o %d.ppm --frames 3", 3);
    assert_int_equal(rgb_at(test_read_picture("2.ppm"), 0, 0), 0x00ff00);
}

static int luma_of_green(const char *arguments) {
    test_result result = test_run_ok("diorama render green.scn --frames 1 --aa 1 -o - %s", arguments);
    return (uint8_t)strstr(result.out, "FRAME\n")[strlen("FRAME\n")];
}

static void y4m_has_the_matrix_that_players_assume(void **state) {
    const int bt601 = (int)lround(16 + 219 * 0.587 * 0.8), bt709 = (int)lround(16 + 219 * 0.7152 * 0.8);
    test_write("green.scn", "backcolour 0 0.8 0\nend\n");
    assert_int_equal(luma_of_green("--size 720x576"), bt601);
    assert_int_equal(luma_of_green("--size 1280x2"), bt709);
    assert_int_equal(luma_of_green("--size 2x720"), bt709);
    assert_int_equal(luma_of_green("--size 1280x2 --matrix bt601"), bt601);
    assert_int_equal(luma_of_green("--size 2x2 --matrix bt709"), bt709);
}

/* The stored numbers are checked, since a decoder could undo what an encoder had wrongly converted. */
static void every_container_keeps_green_and_grey(void **state) {
    static const char *const endings[] = {"mp4", "mov", "mkv", "webm"};
    static const struct {
        const char *colour;
        int y, u, v;
    } samples[] = {{"0 0.8 0", 141, 59, 47}, {"0.2 0.2 0.2", 60, 128, 128}};
    test_need_program("ffmpeg");
    for (size_t i = 0; i < DIO_COUNT(endings) * DIO_COUNT(samples); i++) {
        const char *ending = endings[i / 2];
        test_write("plain.scn", test_format("backcolour %s\nend\n", samples[i % 2].colour));
        test_run_ok("diorama render plain.scn --size 16x16 --frames 1 --quality 100 -o a.%s", ending);
        const uint8_t *planes =
            (const uint8_t *)test_run_ok("ffmpeg -v error -i a.%s -f rawvideo -", ending).out;
        assert_float_equal(planes[0], samples[i % 2].y, 1.1);
        assert_float_equal(planes[256], samples[i % 2].u, 1.1);
        assert_float_equal(planes[320], samples[i % 2].v, 1.1);
        assert_contains(test_run_ok("ffprobe -v error -show_streams a.%s", ending).out, "color_space=bt709");
    }
}

static void frames_past_the_time_limit_are_refused(void **state) {
    write_flag();
    test_run_ok("diorama render flag.scn --size 2x2 --fps 0.5 --frames 50000:50001 -o %%d.png");
    assert_fails(test_run("diorama render flag.scn --fps 0.5 --frames 50001:50002 -o %%d.png"), 2,
                 "100002 s");
    assert_fails(test_run("diorama check flag.scn --frames 3000002"), 2, "past the limit of 100000 s");
}

static void pictures_before_a_failure_stay(void **state) {
    write_flag();
    test_write("wrong.lua", "wait(0.45)\nerror('no')\n");
    assert_fails(test_run("diorama render flag.scn --script wrong.lua --size 4x4 --fps 10 --frames 9 "
                          "--threads 4 -o %%d.png"),
                 1, "wrong.lua:2");
    assert_string_equal(test_run_ok("echo *.png").out, "0.png 1.png 2.png 3.png 4.png\n");
    assert_fails(
        test_run("mkdir 6.png; diorama render flag.scn --size 4x4 --frames 99 --threads 4 -o %%d.png"), 1,
        "6.png: error: cannot write");
    assert_false(test_exists("98.png"));
}

static void pieces_under_gnu_parallel_match_a_single_run(void **state) {
    test_need_program("parallel");
    write_flag();
    test_write(
        "slide.lua",
        "local flag = scene:get('flag')\n"
        "function diorama.update(dt) flag.position = flag.position + vec3(math.random() * dt * 9, 0, 0) end\n"
        "function diorama.draw(hud) hud:pixel(math.random(0, 15), 11, {1, 1, 1}) end\n");
    test_run_ok(SLIDE " -o whole/%%04d.png --frames 12");
    test_run_ok("HOME=$PWD parallel --link " SLIDE
                " -o pieces/%%04d.png --resume --threads 1 --frames {1}:{2} "
                "::: $(seq 0 4 8) ::: $(seq 4 4 12)");
    test_run_ok("diff -r whole pieces");
}

static void a_terminal_gets_a_progress_bar(void **state) {
    test_need_program("script");
    write_project();
    assert_string_equal(test_run_ok(SLIDE " -o a.y4m").err, "");
    assert_contains(test_run_ok("script -qec '" SLIDE " -o a.y4m' /dev/null").out, " left");
    assert_contains(test_run("script -qec '" SLIDE " -o -' /dev/null").out, "would fill the terminal");
}

DIO_SUITE(video, cmocka_unit_test(a_video_lasts_as_long_as_its_tour),
          cmocka_unit_test(y4m_holds_the_right_numbers_at_any_size),
          cmocka_unit_test(compressed_video_plays_back_in_the_same_colours),
          cmocka_unit_test(a_missing_or_failing_ffmpeg_is_reported),
          cmocka_unit_test(failed_writes_stop_the_render),
          cmocka_unit_test(an_interrupted_video_leaves_nothing),
          cmocka_unit_test(resuming_draws_only_what_is_missing),
          cmocka_unit_test(resuming_redraws_what_came_from_other_files_or_options),
          cmocka_unit_test(resuming_keeps_only_what_it_can_prove),
          cmocka_unit_test(a_save_during_a_render_does_not_vouch_for_its_frames),
          cmocka_unit_test(y4m_has_the_matrix_that_players_assume),
          cmocka_unit_test(every_container_keeps_green_and_grey),
          cmocka_unit_test(frames_past_the_time_limit_are_refused),
          cmocka_unit_test(pictures_before_a_failure_stay),
          cmocka_unit_test(pieces_under_gnu_parallel_match_a_single_run),
          cmocka_unit_test(a_terminal_gets_a_progress_bar))
