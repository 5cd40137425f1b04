#include "tests/app/samples.h"

static const char yard[] = "light ambient 1 1 1\nobject box 0 -0.5 0  0 0 0  20 1 20\ncolour 0 0 0\n"
                           "object sphere 0 1.6 -9  0 0 0  3 3 3\ncolour 1 0 0\n"
                           "object sphere 9 1.6 0  0 0 0  3 3 3\ncolour 0 1 0\n"
                           "object sphere -9 1.6 -5  0 0 0  3 3 3\ncolour 0 0 1\n"
                           "camera 0 1.6 0  0 0 -1  0 1 0  60\nname \"<b>&'Küche\"\n";

static const char *use_in_browser(const char *size) {
    test_need_program("chromium");
    return test_run_ok(
               "{ cat a.html; echo '<script>'; cat '%s'; echo '</script>'; } >b.html && "
               "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
               "--disable-background-networking --disable-component-update --user-data-dir=profile "
               "$([ $(id -u) != 0 ] || echo --no-sandbox) --window-size=%s --virtual-time-budget=5000 "
               "--dump-dom b.html | grep '<title>'",
               test_project_path("engine/tests/app/page_checks.js"), size)
        .out;
}

static void a_page_is_looked_round_and_moved_through_in_a_browser(void **state) {
    test_write("a.scn", test_format("%scamera 0 1.6 -5  -1 0 0  0 1 0  60\nname far\n"
                                    "camera 0 9 0  0 -1 0  0 0 -1  60\northo 9\nend\n",
                                    yard));
    assert_contains(test_run_ok("diorama render a.scn -o a.html --size 256x128 --json --strict").out,
                    "\"panoramas\": 2");
    assert_lacks(test_read("a.html"), "<b>");
    assert_lacks(test_read("a.html"), "http:");
    assert_lacks(test_read("a.html"), "https:");
    static const char *const sizes[] = {"390,844", "1440,900"};
    for (size_t i = 0; i < DIO_COUNT(sizes); i++)
        assert_contains(use_in_browser(sizes[i]),
                        "&lt;b&gt;&amp;'Küche=100 markers=1 &lt;b&gt;&amp;'Küche=010 far=001 "
                        "&lt;b&gt;&amp;'Küche=100 film=false fits=true");
}

static void a_tour_gives_the_stops_and_the_film(void **state) {
    test_need_program("ffprobe");
    test_write("a.scn", test_format("%send\n", yard));
    test_write("a.lua", "print 'once'\nscene.camera:move_to({0, 1.6, -6}, 2)");
    test_result result = test_run_ok("diorama render a.scn --script a.lua -o a.html --size 256x128 --fps 6");
    assert_string_equal(result.out, "once\n");
    assert_contains(test_read("a.html"), "View 3");
    assert_lacks(test_read("a.html"), "View 4");
    assert_contains(
        test_run_ok("sed -n 's/.*video.mp4;base64,\\([^\"]*\\).*/\\1/p' a.html | base64 -d >film && "
                    "ffprobe -v error -show_streams film")
            .out,
        "nb_frames=12");
    assert_lacks(test_run_ok("ls -A").out, "mp4");
    assert_contains(test_run_ok("program=$(command -v diorama); PATH=. $program render a.scn --script a.lua "
                                "-o a.html --size 64x32")
                        .err,
                    "warning: the film is left out");
}

DIO_SUITE(app_page, cmocka_unit_test(a_page_is_looked_round_and_moved_through_in_a_browser),
          cmocka_unit_test(a_tour_gives_the_stops_and_the_film))
