#include "base/report.h"
#include "base/terminal.h"
#include "platform/libc.h"

#include <string.h>

enum { EXCERPT_LIMIT = 200 };

static char *copy_line(const char *start) {
    int length = 0;
    while (length < EXCERPT_LIMIT && start[length] && start[length] != '\n' && start[length] != '\r')
        length++;
    return dio_format("%.*s", length, start);
}

void dio_report_add(dio_report *report, bool is_error, dio_place place, const char *format,
                    va_list arguments) {
    size_t *tally = is_error ? &report->errors : &report->warnings;
    if (++*tally > DIO_REPORT_LIMIT)
        return;
    dio_diagnostic diagnostic = {
        .is_error = is_error,
        .file = place.file ? dio_string_copy(place.file) : NULL,
        .message = dio_vformat(format, arguments),
        .excerpt = place.excerpt ? copy_line(place.excerpt) : NULL,
        .line = place.line,
        .column = place.column,
    };
    DIO_PUSH(report->diagnostics, diagnostic);
}

bool dio_error(dio_report *report, dio_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    dio_report_add(report, true, place, format, arguments);
    va_end(arguments);
    return false;
}

void dio_warning(dio_report *report, dio_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    dio_report_add(report, false, place, format, arguments);
    va_end(arguments);
}

static void print_excerpt(const char *line, int column, FILE *stream) {
    dio_terminal_print(stream, "    %s\n", line);
    if (column < 1 || (size_t)column > strlen(line) + 1)
        return;
    fputs("    ", stream);
    for (int i = 0; i < column - 1; i++) {
        bool continues_character = (line[i] & 0xc0) == 0x80;
        if (!continues_character)
            fputc(line[i] == '\t' ? '\t' : ' ', stream);
    }
    fputs("^\n", stream);
}

void dio_report_print(const dio_report *report, FILE *stream) {
    DIO_EACH (diagnostic, report->diagnostics) {
        dio_terminal_print(stream, "%s", diagnostic->file ? diagnostic->file : "diorama");
        if (diagnostic->line)
            fprintf(stream, ":%d", diagnostic->line);
        if (diagnostic->column)
            fprintf(stream, ":%d", diagnostic->column);
        dio_terminal_print(stream, ": %s: %s\n", diagnostic->is_error ? "error" : "warning",
                           diagnostic->message);
        if (diagnostic->excerpt)
            print_excerpt(diagnostic->excerpt, diagnostic->column, stream);
    }
    size_t unlisted = report->errors + report->warnings - report->diagnostics.count;
    if (unlisted)
        fprintf(stream, "(and %zu more)\n", unlisted);
}

char *dio_report_text(const dio_report *report) {
    dio_memory_stream text;
    dio_report_print(report, dio_memory_stream_open(&text));
    return dio_memory_stream_close(&text);
}

void dio_report_clear(dio_report *report) {
    DIO_EACH (diagnostic, report->diagnostics) {
        free(diagnostic->file);
        free(diagnostic->message);
        free(diagnostic->excerpt);
    }
    free(report->diagnostics.items);
    *report = (dio_report){0};
}
