/* result.h: how a run of the program sums up: in a closing line, or under --json in one object. */
#pragma once
#include "base/report.h"

#include <jansson.h>

/* Sets the line that follows the errors and warnings. */
void dio_result_conclude(FILE *stream, const char *format, ...) DIO_PRINTF(2, 3);
void dio_result_print_conclusion(void);

/* A string from any bytes: file names and quoted lines need not be UTF-8. NULL gives null. */
json_t *dio_result_string(const char *text);

/* Adds an object's members to the result, and releases the object. */
void dio_result_add(json_t *members);
/* Prints the result, with `ok` and the report's diagnostics. */
void dio_result_print(bool ok, const dio_report *report);
