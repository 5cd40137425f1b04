#include "formats/common/tokenizer.h"

#include "tests/support/harness.h"

static void numbers_match_the_c_library(void **state) {
    uint64_t seed = 9;
    for (int i = 0; i < 20000; i++) {
        char text[400];
        double value = test_random(&seed, -1, 1) * pow(10, test_random(&seed, -30, 30)), parsed;
        snprintf(text, sizeof text, i % 2 ? "%.*f" : "%+.*E", i / 2 % 20, value);
        assert_true(dio_parse_number(text, &parsed));
        assert_true(parsed == strtod(text, NULL));
    }
    const char *const others[] = {"",    "-",   ".",    "1e",    "e5", "1.2.3",
                                  "nan", "inf", "0x10", "1e999", "1f", "--1"};
    for (size_t i = 0; i < DIO_COUNT(others); i++)
        assert_false(dio_parse_number(others[i], &(double){0}));
}

static void fields_are_split_by_spaces_tabs_and_commas(void **state) {
    dio_report report = {0};
    dio_tokenizer tokens =
        dio_tokenizer_open("a.scn", "! note\r\n\r\n BackColor\t.5,5., \"a #, \\\"\"\"#x\r\nEND", &report);
    assert_true(dio_next_command(&tokens));
    assert_true(dio_command_is(&tokens, "backcolour"));
    const char *const expected[] = {".5", "5.", "a #, \\", ""};
    for (size_t i = 0; i < DIO_COUNT(expected); i++)
        assert_string_equal(dio_take_word(&tokens, "a word"), expected[i]);
    assert_true(dio_expect_line_end(&tokens));
    assert_int_equal(dio_field_place(&tokens, 2).line, 3);
    assert_int_equal(dio_field_place(&tokens, 2).column, 15);
    assert_false(dio_next_command(&tokens));
    assert_true(dio_tokenizer_close(&tokens));
}

DIO_SUITE(tokenizer, cmocka_unit_test(numbers_match_the_c_library),
          cmocka_unit_test(fields_are_split_by_spaces_tabs_and_commas))
