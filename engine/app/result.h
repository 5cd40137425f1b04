/* result.h: the one JSON object that a run of the program prints under --json. */
#pragma once
#include "base/report.h"

#include <jansson.h>

/* A string from any bytes: file names and quoted lines need not be UTF-8. NULL gives null. */
json_t *dio_result_string(const char *text);

/* Adds an object's members to the result, and releases the object. */
void dio_result_add(json_t *members);
/* Prints the result, with `ok` and the report's diagnostics. */
void dio_result_print(bool ok, const dio_report *report);
