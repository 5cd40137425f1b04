/* report.h: the errors and warnings of one job, in the order found.
 *
 * The code that finds a problem words it once, here, and returns false; only the application
 * prints. All zero is an empty report. One thread at a time. */
#pragma once
#include "base/array.h"

#include <stdbool.h>
#include <stdio.h>

/* Further errors, and further warnings, are counted but not kept. */
enum { DIO_REPORT_LIMIT = 20 };

/* Any member may be left zero. Binary formats give the byte offset in the message. */
typedef struct dio_place {
    const char *file;
    int line, column;    /* from 1; the column counts bytes */
    const char *excerpt; /* the start of that line, shown up to its newline with a caret */
} dio_place;

typedef struct dio_diagnostic {
    bool is_error;
    char *file, *message, *excerpt; /* file and excerpt may be NULL */
    int line, column;
} dio_diagnostic;

typedef struct dio_report {
    DIO_ARRAY(dio_diagnostic) diagnostics;
    size_t errors, warnings;
} dio_report;

#define DIO_IN_FILE(name) ((dio_place){.file = (name)})

/* Always returns false, so that a reader can `return dio_error(...)`. */
bool dio_error(dio_report *report, dio_place place, const char *format, ...) DIO_PRINTF(3, 4);
void dio_warning(dio_report *report, dio_place place, const char *format, ...) DIO_PRINTF(3, 4);
void dio_report_add(dio_report *report, bool is_error, dio_place place, const char *format, va_list arguments)
    DIO_PRINTF(4, 0);

/* Writes each as "room.3do:14:9: error: vertex 9 does not exist", then its line and a caret. */
void dio_report_print(const dio_report *report, FILE *stream);
/* The same as a string for the caller to free. */
char *dio_report_text(const dio_report *report);
/* Frees what the report holds and leaves it empty. */
void dio_report_clear(dio_report *report);
