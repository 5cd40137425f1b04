#include "app/option_table.h"
#include "base/terminal.h"
#include "platform/libc.h"
#include "render/canvas/canvas.h"

enum { SUMMARY_COLUMN = 32, PAGE_COLUMNS = 100 };

static bool plays_file(dio_command command) {
    return strstr(dio_command_specs[command].operands, "FILE");
}

bool dio_options_offer(const dio_options *options, dio_command command) {
    return !options->is_packed || plays_file(command);
}

char *dio_options_form(const dio_options *options, dio_command command) {
    const dio_command_spec *spec = &dio_command_specs[command];
    const char *operands = spec->operands + (options->is_packed ? strlen("FILE") : 0);
    return dio_format(command == DIO_COMMAND_WINDOW ? "%s [%s]%s%s" : "%s %s%s%s", options->program,
                      spec->name, options->is_packed ? "" : " ", operands);
}

/* Frees the term. */
static void print_entry(FILE *stream, char *term, const char *summary) {
    int character_width = dio_text_measure("x", DIO_TEXT_USUAL).width;
    char *wrapped = dio_text_wrap(summary, DIO_TEXT_USUAL, (PAGE_COLUMNS - SUMMARY_COLUMN) * character_width);
    char *rest = wrapped;
    for (const char *lead = term; rest; lead = "")
        dio_terminal_print(stream, "  %-*s  %s\n", SUMMARY_COLUMN - 4, lead, dio_strsep(&rest, "\n"));
    free(wrapped);
    free(term);
}

static char *option_term(const dio_option_spec *spec) {
    const char short_form[] = {'-', spec->letter, ',', ' ', 0};
    return dio_format("%s--%s%s%s", spec->letter ? short_form : "", spec->name, spec->value ? " " : "",
                      spec->value ? spec->value : "");
}

void dio_options_print_help(const dio_options *options, FILE *stream) {
    unsigned commands = 0;
    fputs("Usage:\n", stream);
    for (dio_command command = 0; command < DIO_COMMAND_COUNT; command++) {
        if (!dio_options_offer(options, command) || (options->named_command && options->command != command))
            continue;
        commands |= 1u << command;
        print_entry(stream, dio_options_form(options, command), dio_command_specs[command].summary);
    }
    if (!options->is_packed && plays_file(options->command))
        fputs("\nFILE is a scene, a model, a Lua script, or a folder or archive that holds one.\n", stream);

    const char *heading = NULL;
    for (const dio_option_spec *spec = dio_option_specs; spec->name; spec++) {
        heading = spec->heading ? spec->heading : heading;
        if (!(spec->commands & commands))
            continue;
        if (heading)
            fprintf(stream, "\n%s:\n", heading);
        heading = NULL;
        print_entry(stream, option_term(spec), spec->summary);
    }
    fputs("\nExit status: 0 fine, 1 bad input or a failed write, 2 bad usage, 3 differs from --ref.\n",
          stream);
}
