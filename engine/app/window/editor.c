#include "app/window/editor.h"

#include "base/math.h"
#include "files/path.h"
#include "platform/disk.h"
#include "platform/libc.h"
#include "platform/process.h"

#include <errno.h>

enum { MOST_WORDS = 32 };

typedef enum { PLUS_LINE, FILE_COLON_LINE, FLAG_AND_LINE, N_LINE, NO_LINE } line_form;

/* Those that are tried, in order, when none is set. Any other is taken to understand +LINE. */
static const struct known_editor {
    const char *name;
    line_form form;
    char *flag;
    bool needs_terminal;
} known_editors[] = {
    {"code", FILE_COLON_LINE, .flag = "--goto"},
    {"codium", FILE_COLON_LINE, .flag = "--goto"},
    {"subl", .form = FILE_COLON_LINE},
    {"zed", .form = FILE_COLON_LINE},
    {"hx", FILE_COLON_LINE, .needs_terminal = true},
    {"kate", FLAG_AND_LINE, .flag = "--line"},
    {"gedit", .form = PLUS_LINE},
    {"gnome-text-editor", .form = PLUS_LINE},
    {"geany", .form = PLUS_LINE},
    {"gvim", .form = PLUS_LINE},
    {"mousepad", FLAG_AND_LINE, .flag = "--line"},
    {"notepad++", .form = N_LINE},
    {"notepad", .form = NO_LINE},
};

static struct known_editor editor_named(const char *program) {
    const char *name = dio_path_leaf(program);
    for (size_t i = 0; i < DIO_COUNT(known_editors); i++) {
        size_t length = strlen(known_editors[i].name);
        if (strncasecmp(name, known_editors[i].name, length) == 0 &&
            (!name[length] || strcasecmp(name + length, ".exe") == 0))
            return known_editors[i];
    }
    return (struct known_editor){.form = PLUS_LINE};
}

/* Splits in place at spaces, but not at those between quotes. A program's own path needs no quotes. */
static size_t split_words(char *command, char **words) {
    size_t count = 0;
    if (strchr(command, '/') && dio_disk_examine(command).kind == DIO_DISK_FILE) {
        words[count++] = command;
        return count;
    }
    for (char *rest = command; rest && count < MOST_WORDS;) {
        const char ending[] = {(char)(*rest == '"' || *rest == '\'' ? *rest++ : ' '), 0};
        words[count] = dio_strsep(&rest, ending);
        count += *words[count] != 0;
    }
    return count;
}

/* Returns 0 or an errno. */
static int launch(const char *command, char *path, int line) {
    char *copy = dio_string_copy(command), *words[MOST_WORDS + 4] = {0};
    dio_disk_tidy_path(copy);
    size_t count = split_words(copy, words);
    struct known_editor editor = editor_named(count ? words[0] : "");
    const char *before_line = editor.form == PLUS_LINE ? "+" : editor.form == N_LINE ? "-n" : "";
    char *place = editor.form == FILE_COLON_LINE ? dio_format("%s:%d", path, line)
                                                 : dio_format("%s%d", before_line, line);
    bool has_program = count > 0;
    if (editor.flag)
        words[count++] = editor.flag;
    if (editor.form != NO_LINE)
        words[count++] = place;
    if (editor.form != FILE_COLON_LINE)
        words[count] = path;
    int failure = has_program ? dio_process_launch(words) : ENOENT;
    free(place);
    free(copy);
    return failure;
}

static const char *chosen_editor(void) {
    static const char *const variables[] = {"DIORAMA_EDITOR", "VISUAL", "EDITOR"};
    for (size_t i = 0; i < DIO_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && *value)
            return value;
    }
    return NULL;
}

bool dio_editor_open(const char *path, int line, dio_report *report) {
    /* Being absolute, it cannot be taken for an option. */
    char *real = dio_disk_real_path(path);
    if (!real)
        return dio_error(report, DIO_IN_FILE(path),
                         "only a file on disk can be edited, and not one in an archive");
    const char *chosen = chosen_editor();
    int failure = chosen ? launch(chosen, real, line) : ENOENT;
    for (size_t i = 0; !chosen && failure && i < DIO_COUNT(known_editors); i++)
        if (!known_editors[i].needs_terminal)
            failure = launch(known_editors[i].name, real, line);
    free(real);
    if (failure && chosen)
        return dio_error(report, DIO_IN_FILE(path), "cannot start the editor '%s': %s", chosen,
                         strerror(failure));
    return !failure || dio_error(report, DIO_IN_FILE(path), "no editor was found; name yours in $VISUAL");
}
