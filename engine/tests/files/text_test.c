#include "files/text.h"
#include "runtime/diorama.h"
#include "tests/support/harness.h"

#include <locale.h>

/* The text, or else the error. */
static const char *decode(const char *data, size_t size) {
    dio_report report = {0};
    char *text = dio_text_decode((dio_bytes){dio_duplicate(data, size + 1), size}, "a.txt", NULL, &report);
    return text ? test_keep(text) : test_report_text(&report);
}
#define DECODE(literal) decode(literal, sizeof literal - 1)

static void every_way_of_saving_gives_the_same_text(void **state) {
    const char *clean = "\xc3\xa9\n\tz";
    assert_string_equal(DECODE("\xc3\xa9\n\tz"), clean);
    assert_string_equal(DECODE("\xef\xbb\xbf\xc3\xa9\r\n\tz"), clean);
    assert_string_equal(DECODE("\xe9\r\tz\x1a"), clean);
    assert_string_equal(DECODE("\xff\xfe\xe9\0\r\0\n\0\t\0z\0"), clean);
    assert_string_equal(DECODE("\xfe\xff\0\xe9\0\n\0\t\0z"), clean);
    assert_string_equal(DECODE(""), "");
    assert_string_equal(DECODE("\xff\xfe"), "");
}

static void one_latin1_comment_leaves_the_utf8_around_it_alone(void **state) {
    assert_string_equal(DECODE("object crème # caf\xe9\nobject thé"), "object crème # café\nobject thé");
}

static void what_is_not_text_is_refused_at_its_line(void **state) {
    assert_contains(DECODE("one\r\ntwo\r\nth\0ree"), "a.txt:3: error: this is not text");
    assert_contains(DECODE("\xff\xfez\0\n\0z"), "a.txt:2: error: the UTF-16 text is damaged");
}

static void a_hosts_decimal_comma_changes_nothing(void **state) {
    test_run_ok("localedef -f ISO-8859-1 -i de_DE ./comma");
    test_write("a.scn", "backcolour 0.2 0.4 0.6\nscript a.lua\nend\n");
    test_write("a.lua", "assert(tostring(1.5) == '1.5')");
    setenv("LOCPATH", test_keep(realpath(".", NULL)), 1);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    dio_pixel pixel = 0;
    diorama *scene = diorama_open("a.scn", NULL);
    bool drew = scene && diorama_render(scene, 0, &pixel, 1, 1, 1);
    diorama_close(scene);
    const char *afterwards = test_format("%.1f", 1.5);
    setlocale(LC_NUMERIC, "C");
    unsetenv("LOCPATH");
    assert_true(drew);
    assert_int_equal(pixel, 0xff336699);
    assert_string_equal(afterwards, "1,5");
}

DIO_SUITE(text, cmocka_unit_test(every_way_of_saving_gives_the_same_text),
          cmocka_unit_test(one_latin1_comment_leaves_the_utf8_around_it_alone),
          cmocka_unit_test(what_is_not_text_is_refused_at_its_line),
          cmocka_unit_test(a_hosts_decimal_comma_changes_nothing))
