#include "tests/app/samples.h"

enum { RATE = 48000, WAV_HEADER = 44 };

#define LEVEL "local level = diorama.sound(1, function() return 0.5 end)\n"
#define TONE "0.5*sin(2*PI*1000*t)"

typedef struct heard {
    const int16_t *values;
    int count;
} heard;

static heard read_raw(const char *path, size_t header) {
    dio_bytes bytes = test_read_bytes(path);
    return (heard){(const int16_t *)(bytes.data + header), (int)((bytes.size - header) / 4)};
}

static heard hear(const char *file, const char *options) {
    test_run_ok("diorama render %s -o out.wav %s", file, options);
    return read_raw("out.wav", WAV_HEADER);
}

static heard hear_script(const char *script, const char *options) {
    test_write("a.lua", script);
    return hear("a.lua", options);
}

static float left(heard sound, int sample) {
    return (float)sound.values[2 * (size_t)sample] / 32768;
}

static float right(heard sound, int sample) {
    return (float)sound.values[2 * (size_t)sample + 1] / 32768;
}

static void write_tone(const char *name, int rate, double seconds) {
    test_need_program("ffmpeg");
    test_run_ok("ffmpeg -loglevel error -f lavfi -i 'aevalsrc=" TONE ":s=%d' -b:a 80k -t %g %s", rate,
                seconds, name);
}

static void assert_tone(heard sound, int start, int first, int end, float tolerance) {
    assert_true(end <= sound.count);
    for (int i = first; i < end; i++)
        assert_float_equal(left(sound, i), 0.5 * sin(2 * M_PI * 1000 * (i - start) / RATE), tolerance);
}

static void a_sound_starts_at_its_exact_sample_and_can_be_waited_for(void **state) {
    heard sound = hear_script("wait(0.0125)\n"
                              "local voice = diorama.sound({0.5, -0.5, 0.25, 0}, {channels = 2}):play()\n"
                              "assert(not voice.done); wait(voice); assert(voice.done)\n"
                              "diorama.sound(0.18, function(t) return t end):play {volume = 2}\n",
                              "--fps 10");
    assert_int_equal(sound.count, RATE / 5);
    const int16_t expected[] = {0, 0, 16384, -16384, 8192, 0, 0, 0};
    assert_memory_equal(sound.values + (ptrdiff_t)2 * 599, expected, sizeof expected);
    assert_float_equal(right(sound, 602 + 4800), 0.2, 1e-4);
    assert_float_equal(left(sound, 602 + 8640), 0, 0);
}

static void volume_is_tweened_and_a_loop_is_stopped(void **state) {
    heard sound = hear_script(LEVEL "local voice = level:play {loop = true}\nvoice.volume = 0\n"
                                    "tween(voice, {volume = 1}, 2)\nwait(0.005)\nvoice:stop()\n"
                                    "wait(voice)\nlevel:play {loop = true, volume = 0}\nwait(0.4)\n",
                              "--fps 2");
    assert_int_equal(sound.count, RATE * 5 / 2);
    for (int i = 0; i < 2 * RATE; i += 37)
        assert_float_equal(left(sound, i), 0.25 * i / RATE, 1e-4);
    assert_float_equal(left(sound, 2 * RATE + 140), 0.5, 0);
    assert_float_equal(left(sound, 2 * RATE + 239), 0, 0.01);
    assert_float_equal(left(sound, 2 * RATE + 240), 0, 0);
}

static void every_format_and_rate_gives_the_same_tone(void **state) {
    static const struct {
        const char *name;
        int rate;
        float tolerance;
    } files[] = {{"a.wav", 44100, 2e-4f}, {"b.wav", 8001, 2e-4f},  {"c.flac", 96000, 2e-4f},
                 {"d.ogg", 22050, 0.04f}, {"e.mp3", 44100, 0.04f}, {"f.opus", 48000, 0.04f}};
    for (size_t i = 0; i < DIO_COUNT(files); i++) {
        write_tone(files[i].name, files[i].rate, 1);
        heard sound = hear_script(test_format("wait(diorama.sound '%s':play())", files[i].name), "--fps 10");
        assert_in_range(sound.count, RATE, RATE * 1.1);
        assert_tone(sound, 0, 4800, RATE - 4800, files[i].tolerance);
    }
}

static void a_resampled_loop_has_no_seam_and_nothing_folds_down(void **state) {
    heard loop = hear_script("diorama.sound(0.01, function(t) return 0.5 * math.cos(2000 * math.pi * t) end,"
                             " {rate = 44100}):play {loop = true}",
                             "--duration 0.2");
    assert_tone(loop, -12, 480, 9600, 2e-4f);
    heard high = hear_script("diorama.sound(0.2, function(t) return math.sin(60000 * math.pi * t) end,"
                             " {rate = 96000}):play()",
                             "");
    for (int i = 1000; i < 8000; i++)
        assert_float_equal(left(high, i), 0, 1e-4);
}

static void a_placed_sound_fades_over_its_range_and_has_a_side(void **state) {
    hear_script(LEVEL "level:play()", "");
    test_write("room.scn", "camera 0 0 0  0 0 -1  0 1 0  60\ngroup 5 0 0\nname radio\n"
                           "sound level.wav loop\nvolume 0.5\nparent radio\nrange 10\nend\n");
    test_run_ok("mv out.wav level.wav");
    heard still = hear("room.scn", "--duration 1.5");
    assert_float_equal(right(still, 60000), 0.25 * 0.75 * 0.75, 1e-4);
    assert_true(left(still, 60000) < right(still, 60000) / 2);

    test_write("pass.lua", "scene.camera:move_to({20, 0, 0}, 2)");
    heard passing = hear("room.scn", "--script pass.lua --fps 1");
    assert_int_equal(passing.count, 2 * RATE);
    assert_float_equal(left(passing, RATE / 2), 0.25, 1e-4);
    assert_float_equal(left(passing, RATE), 0.25 * 0.75 * 0.75, 1e-4);
    assert_float_equal(left(passing, RATE * 3 / 2 + 1), 0, 0);

    test_run_ok("mkdir project && mv level.wav project && mv room.scn project/main.scn && "
                "diorama pack project -o a.zip");
    assert_memory_equal(hear("a.zip", "--duration 1.5").values, still.values, 4 * (size_t)still.count);
}

static void slices_at_any_frame_rate_are_parts_of_the_whole(void **state) {
    const char *script =
        "local hum = diorama.sound(0.37, function(t) return math.sin(900 * t) / 4 end, {rate = 44100})\n"
        "local bee = scene:add('sphere', {position = {-9, 0, 0}})\n"
        "scene.camera.position = {0, 0, 3}\n"
        "spawn(function() bee:move_to({9, 1, 0}, 3, 'in_out') end)\n"
        "local voice = hum:play {loop = true, node = bee}\n"
        "wait(0.713); hum:play(); tween(voice, {volume = 0.1}, 1.28, 'out'); hum:play(); wait(1)\n";
    heard whole = hear_script(script, "--fps 60");
    assert_int_equal(whole.count, 3 * RATE);
    assert_memory_equal(hear_script(script, "--fps 7").values, whole.values, 4 * (size_t)whole.count);
    heard slice = hear_script(script, "--fps 3 --frames 2:5");
    assert_int_equal(slice.count, RATE);
    assert_memory_equal(slice.values, whole.values + (ptrdiff_t)2 * 32000, 4 * (size_t)RATE);
}

static void a_video_carries_the_sound_in_step(void **state) {
    write_flag();
    write_tone("tone.wav", RATE, 0.5);
    test_write("a.lua", "wait(0.4321); diorama.sound 'tone.wav':play()");
    static const char *const names[] = {"a.mp4", "a.webm", "a.mkv", "a.mov"};
    for (size_t i = 0; i < DIO_COUNT(names); i++) {
        test_run_ok("diorama render flag.scn --script a.lua --size 16x16 --fps 10 --frames 2:10 -o %s && "
                    "ffmpeg -loglevel error -y -i %s -f s16le raw",
                    names[i], names[i]);
        heard sound = read_raw("raw", 0);
        assert_in_range(sound.count, RATE * 0.8, RATE * 0.8 + 1024);
        assert_tone(sound, 11141, 12000, 34000, 0.03f); /* one sample off would be 0.065 */
        assert_float_equal(left(sound, 11141 - 36), 0, 0.03);
        assert_contains(test_run_ok("ffprobe -v error -select_streams v -count_packets -show_streams %s | "
                                    "grep -E 'start_time|nb_read_packets'",
                                    names[i])
                            .out,
                        "start_time=0.000000\nnb_read_packets=8\n");
    }
    assert_lacks(test_run_ok("ls -A").out, ".diorama");
}

static void damaged_files_and_mistakes_are_errors(void **state) {
    static const char *const names[] = {"a.wav", "a.flac", "a.ogg", "a.mp3"};
    for (size_t i = 0; i < DIO_COUNT(names); i++) {
        write_tone(names[i], 44100, 8);
        test_write("a.scn", test_format("sound %s\nend\n", names[i]));
        test_run_ok("diorama check a.scn && truncate -s $(($(wc -c <%s) * 3 / 4)) %s", names[i], names[i]);
        assert_fails(test_run("diorama check a.scn"), 1,
                     test_format("%s: error: the sound is damaged or cut short", names[i]));
    }
    test_write("a.mp3", "<html>Not found</html>");
    assert_fails(test_run("diorama check a.scn"), 1, "a.mp3: error: this is not a WAV");
    test_write("b.scn", "object box\nvolume 2\n");
    assert_fails(test_run("diorama check b.scn"), 1, "'volume' belongs under a sound");
    test_write("a.lua", LEVEL "level:play {volum = 1}");
    assert_fails(test_run("diorama render a.lua -o b.wav"), 1, "did you mean 'volume'");
    test_write("a.lua", LEVEL "while true do level:play() end");
    assert_fails(test_run("diorama render a.lua -o b.wav"), 1, "1024 sounds");
}

static void sounds_count_toward_a_scripts_memory(void **state) {
    write_tone("long.flac", 8000, 120);
    test_write("a.lua", "diorama.sound 'long.flac'");
    assert_fails(test_run("diorama check --run a.lua --script-memory 8"), 1, "memory");
    test_write("b.lua", "local all = {}\n"
                        "for i = 1, 99 do all[i] = diorama.sound(5, math.sin, {rate = 1000}) end");
    assert_fails(test_run("diorama check --run b.lua --script-memory 8"), 1, "memory");
}

/* SDL's disk driver writes what a device would play. The sound is a ramp, so a sample tells its time. */
static void a_window_plays_in_step_after_a_seek_a_pause_and_a_reload(void **state) {
    test_need_program("Xvfb");
    test_need_program("xdotool");
    write_flag();
    test_write("a.lua", "diorama.sound(200, function(t) return t / 200 end, {rate = 1000}):play()");
    test_write("steps.sh",
               test_format(
                   "set -e\n%s\n"
                   "export SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=played\n"
                   "plays() { tail -c 4 played | od -An -f | awk \"{ exit !(\\$1 >= $1 && \\$1 <= $2) }\" && "
                   "[ -s played ]; }\n"
                   ": >played; open_window flag.scn --script a.lua --script-time 100 --time 100\n"
                   "eventually plays 0.5 0.7\n"
                   "xdotool key p; eventually plays 0 0\n"
                   "xdotool key F5 p; eventually plays 0.001 0.2\n"
                   "save 'diorama.sound(200, function(t) return -t / 200 end, {rate = 1000}):play()' a.lua\n"
                   "eventually plays -0.4 -0.001\n"
                   "close_window\n"
                   "export SDL_AUDIODRIVER=alsa AUDIODEV=missing; : >said; start flag.scn --script a.lua "
                   "--script-time 100 "
                   "--duration 0.3\n"
                   "wait $program; cp said said-at-exit\n",
                   test_read(test_project_path("engine/tests/app/drive.sh"))));
    test_run_ok("sh steps.sh");
    assert_string_equal(test_read("said-at-exit"), "");
}

DIO_SUITE(app_sound, cmocka_unit_test(a_sound_starts_at_its_exact_sample_and_can_be_waited_for),
          cmocka_unit_test(volume_is_tweened_and_a_loop_is_stopped),
          cmocka_unit_test(every_format_and_rate_gives_the_same_tone),
          cmocka_unit_test(a_resampled_loop_has_no_seam_and_nothing_folds_down),
          cmocka_unit_test(a_placed_sound_fades_over_its_range_and_has_a_side),
          cmocka_unit_test(slices_at_any_frame_rate_are_parts_of_the_whole),
          cmocka_unit_test(a_video_carries_the_sound_in_step),
          cmocka_unit_test(damaged_files_and_mistakes_are_errors),
          cmocka_unit_test(sounds_count_toward_a_scripts_memory),
          cmocka_unit_test(a_window_plays_in_step_after_a_seek_a_pause_and_a_reload))
