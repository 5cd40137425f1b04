#include "app/commands/result.h"
#include "base/terminal.h"

static json_t *result;
static char *conclusion;
static FILE *conclusion_stream;

void dio_result_conclude(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    free(conclusion);
    conclusion = dio_vformat(format, arguments);
    conclusion_stream = stream;
    va_end(arguments);
}

void dio_result_print_conclusion(void) {
    if (conclusion)
        dio_terminal_print(conclusion_stream, "%s\n", conclusion);
    free(conclusion);
    conclusion = NULL;
}

json_t *dio_result_string(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    char *ascii = dio_string_copy(text);
    for (char *at = ascii; *at; at++)
        if (*at & 0x80)
            *at = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

void dio_result_add(json_t *members) {
    if (result)
        json_object_update_new(result, members);
    else
        result = members;
}

void dio_result_print(bool ok, const dio_report *report) {
    json_t *diagnostics = json_array();
    DIO_EACH (each, report->diagnostics)
        json_array_append_new(diagnostics,
                              json_pack("{ss so si si so}", "severity", each->is_error ? "error" : "warning",
                                        "file", dio_result_string(each->file), "line", each->line, "column",
                                        each->column, "message", dio_result_string(each->message)));
    dio_result_add(json_pack("{sb sI sI so}", "ok", ok, "errors", (json_int_t)report->errors, "warnings",
                             (json_int_t)report->warnings, "diagnostics", diagnostics));
    /* All but printable ASCII is escaped, so a program gets the exact text and a terminal obeys none of it.
     */
    char *text = json_dumps(result, JSON_INDENT(2) | JSON_REAL_PRECISION(7) | JSON_ENSURE_ASCII);
    for (const char *at = text; at && *at; at++)
        if (*at == '\x7f')
            fputs("\\u007F", stdout);
        else
            putchar(*at);
    putchar('\n');
    free(text);
    json_decref(result);
    result = NULL;
}
