/* Runs the fenced examples of README.md and docs/, by the convention in docs/development.md. */
#include "tests/support/harness.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct example {
    char language[16];
    char argument[64]; /* a file's name, "manual", or empty */
    const char *text;
    const char *place; /* page:line */
} example;

/* Stands in for the program in shell examples: pictures are small and few, and a window is one frame. */
static const char headless[] =
    "set -e\n"
    "diorama() {\n"
    "    case $1 in\n"
    "    check | info | bench | convert | pack | new | --help | --version) command diorama \"$@\" ;;\n"
    "    render) command diorama \"$@\" --size 64x36 --fps 2 ;;\n"
    "    *) command diorama render \"$@\" -o window.png --size 64x36 ;;\n"
    "    esac\n"
    "}\n";

/* Finds the next fenced block at or after *rest, and moves *rest past it. */
static bool next_example(const char *page, const char *text, const char **rest, example *found) {
    const char *fence = strstr(*rest, "\n```");
    if (!fence)
        return false;
    const char *body = strchr(fence + 1, '\n');
    assert_non_null(body);
    const char *end = strstr(body, "\n```");
    assert_non_null(end);

    int line = 2;
    for (const char *c = text; c < fence; c++)
        line += *c == '\n';
    *found = (example){.text = test_format("%.*s", (int)(end - body), body + 1),
                       .place = test_format("%s:%d", page, line)};
    sscanf(test_format("%.*s", (int)(body - fence), fence + 1), "```%15s %63s", found->language,
           found->argument);
    *rest = end + 4;
    return true;
}

static bool is(const example *block, const char *language) {
    return strcmp(block->language, language) == 0;
}

static bool is_file(const example *block) {
    return is(block, "scn") || is(block, "3do") || is(block, "lua");
}

static void must_pass(const example *block, test_result result) {
    if (result.status != 0)
        fail_msg("the example at %s failed:\n%s", block->place, result.err);
}

/* Without bounced light, which is slow, and which the test of the manual's pictures covers. */
static bool write_named_file(const example *block) {
    bool named = is_file(block) && block->argument[0];
    bool physical = is(block, "scn") && strstr(block->text, "lighting physical\n");
    if (named)
        test_write(block->argument, test_format("%s%s", physical ? "bounce 0\n" : "", block->text));
    return named;
}

static bool check_file(const example *block) {
    const char *path = block->argument;
    if (!is_file(block) || (path[0] && !is(block, "scn")))
        return false;
    if (!path[0]) {
        path = test_format("alone/example.%s", block->language);
        test_write(path, block->text);
    }
    must_pass(block, test_run("diorama check --run --strict %s", path));
    return true;
}

static bool run_commands(const example *block) {
    if (!is(block, "sh") || strcmp(block->argument, "manual") == 0)
        return false;
    test_write("example.sh", test_format("%s%s", headless, block->text));
    must_pass(block, test_run("[ -d scenes ] || for part in scenes models scripts assets; do "
                              "cp -R \"%s/$part\" .; done; sh example.sh",
                              test_project_path(".")));
    return true;
}

/* Returns how many of the page's examples `act` took up. */
static int each_example(const char *page, bool (*act)(const example *)) {
    const char *text = test_read(page), *rest = text;
    int count = 0;
    example block;
    while (next_example(page, text, &rest, &block))
        count += act(&block);
    return count;
}

/* The same for every page, each in a folder of its own that holds its named files. */
static int each_page(bool (*act)(const example *)) {
    glob_t pages;
    assert_int_equal(glob(test_project_path("README.md"), 0, NULL, &pages), 0);
    assert_int_equal(glob(test_project_path("docs/*.md"), GLOB_APPEND, NULL, &pages), 0);
    int count = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        test_run_ok("mkdir page%zu", i);
        assert_int_equal(chdir(test_format("page%zu", i)), 0);
        each_example(pages.gl_pathv[i], write_named_file);
        count += each_example(pages.gl_pathv[i], act);
        assert_int_equal(chdir(".."), 0);
    }
    globfree(&pages);
    return count;
}

static bool check_or_run(const example *block) {
    return check_file(block) || run_commands(block);
}

/* In a page's order, as a command may make a file that a later scene needs. */
static void files_pass_the_check_and_commands_run(void **state) {
    test_need_program("ffmpeg");
    assert_true(each_page(check_or_run) >= 40);
}

static void links_lead_to_files(void **state) {
    test_result missing = test_run_ok(
        "cd '%s' && grep -o '](\\([^)#:]\\+\\)[)#]' README.md docs/*.md | while IFS=: read -r page link; do "
        "link=${link#??}; [ -e \"$(dirname $page)/${link%%?}\" ] || echo \"$page: ${link%%?}\"; done",
        test_project_path("."));
    assert_string_equal(missing.out, "");
}

DIO_SUITE(manual, cmocka_unit_test(files_pass_the_check_and_commands_run),
          cmocka_unit_test(links_lead_to_files))
