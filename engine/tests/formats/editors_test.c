/* The syntax files in editors/ know each command, and no other word. */
#include "formats/scn/scn_reader.h"
#include "tests/runtime/opened.h"

#include <string.h>

/* Each with a space on both sides. */
static const char *words_in(const char *filter, const char *path) {
    return test_run_ok("%s '%s' | tr '|\\n' '  ' | sed 's/.*/ & /'", filter, test_project_path(path)).out;
}

static void assert_known(const char *words, const char *command) {
    if (!strstr(words, test_format(" %s ", command)))
        fail_msg("add '%s' to both syntax files in editors/", command);
}

static void check_words(const char *words) {
    const dio_scn_command *const tables[] = {dio_scn_node_commands, dio_scn_detail_commands,
                                             dio_scn_setting_commands};
    for (size_t i = 0; i < DIO_COUNT(tables); i++)
        for (const dio_scn_command *command = tables[i]; command->keyword; command++)
            assert_known(words, command->keyword);
    for (const dio_field_spec *spec = dio_surface_fields; spec->name; spec++)
        if (spec->usage)
            assert_known(words, spec->name);
    for (int i = 0; i < DIO_SHAPE_PROPERTIES; i++)
        assert_known(words, dio_shape_properties[i].name);
    char word[32];
    int length;
    const char *of_models =
        words_in("sed -n 's/^    {\"\\([a-z]*\\)\", \".*/\\1/p'", "engine/formats/3do/read_3do.c");
    assert_contains(of_models, " texvert ");
    for (const char *at = of_models; sscanf(at, "%31s%n", word, &length) == 1; at += length)
        assert_known(words, word);
    for (const char *at = words; sscanf(at, "%31s%n", word, &length) == 1; at += length)
        if (!strstr(of_models, test_format(" %s ", word)))
            assert_lacks(test_try_scene(test_format("%s\nend", word)), "unknown command");
}

static void vim_knows_the_commands(void **state) {
    check_words(words_in("sed -n 's/^syntax keyword .* contained //p'", "editors/vim/syntax/diorama.vim"));
}

static void textmate_knows_the_commands(void **state) {
    check_words(
        words_in("sed -n 's/.*^.*s\\*(\\(.*\\)).*/\\1/p'", "editors/textmate/diorama.tmLanguage.json"));
}

DIO_SUITE(editors, OPENING_TEST(vim_knows_the_commands), OPENING_TEST(textmate_knows_the_commands))
