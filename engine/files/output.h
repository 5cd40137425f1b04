/* output.h: writing a file so that a failure leaves the old one whole.
 *
 * Data goes to a temporary file beside the target, renamed once it is complete. A device, a pipe
 * and "-", which is standard output, are written directly. Outputs may be open on several
 * threads at once, each with its own report. */
#pragma once
#include "base/report.h"

typedef struct dio_output dio_output;

/* An error if the path leads to an input (inputs.h). Opening and committing both ask this. */
bool dio_output_check(const char *path, dio_report *report);
/* NULL, with an error, if the path cannot be written. Finish with commit or abandon. */
dio_output *dio_output_open(const char *path, dio_report *report);

/* Write here without checking: commit reports any failure. Long jobs can stop early on ferror. */
FILE *dio_output_stream(dio_output *output);
/* Or have another program write to this path, which ends in the target's extension. */
const char *dio_output_working_path(const dio_output *output);
/* Gives the finished file permission to run. */
void dio_output_make_executable(dio_output *output);

/* Gives the file its name, or removes it and reports why not. Frees the output either way. */
bool dio_output_commit(dio_output *output, dio_report *report);
/* Removes the temporary file and frees the output. Accepts NULL. */
void dio_output_abandon(dio_output *output);

/* Open, write and commit in one. */
bool dio_output_save(const char *path, const void *data, size_t size, dio_report *report);

/* For a program's main. Ctrl-C, SIGTERM and SIGHUP then remove the temporary files, say
 * "interrupted" and end the process by that signal; a closed pipe and a file size limit become
 * ordinary write errors. */
void dio_output_handle_signals(void);
