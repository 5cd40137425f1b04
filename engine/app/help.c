#include "app/option_table.h"
#include "render/canvas.h"

#include <string.h>

enum { SUMMARY_COLUMN = 32, PAGE_COLUMNS = 100 };

/* Frees the term. */
static void print_entry(FILE *stream, char *term, const char *summary) {
    int character_width = dio_text_measure("x", DIO_TEXT_USUAL).width;
    char *wrapped = dio_text_wrap(summary, DIO_TEXT_USUAL, (PAGE_COLUMNS - SUMMARY_COLUMN) * character_width);
    char *rest = wrapped;
    for (const char *lead = term; rest; lead = "")
        fprintf(stream, "  %-*s  %s\n", SUMMARY_COLUMN - 4, lead, strsep(&rest, "\n"));
    free(wrapped);
    free(term);
}

static char *option_term(const dio_option_spec *spec) {
    const char short_form[] = {'-', spec->letter, ',', ' ', 0};
    return dio_format("%s--%s%s%s", spec->letter ? short_form : "", spec->name, spec->value ? " " : "",
                      spec->value ? spec->value : "");
}

void dio_options_print_help(const dio_options *options, FILE *stream) {
    unsigned commands = options->named_command ? 1u << options->command : ~0u;
    fputs("Usage:\n", stream);
    for (int command = 0; command < DIO_COMMAND_COUNT; command++) {
        const dio_command_spec *spec = &dio_command_specs[command];
        const char *form = command == DIO_COMMAND_WINDOW ? "diorama [%s] %s" : "diorama %s %s";
        if (commands >> command & 1)
            print_entry(stream, dio_format(form, spec->name, spec->operands), spec->summary);
    }
    if (!options->named_command || strstr(dio_command_specs[options->command].operands, "FILE"))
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
