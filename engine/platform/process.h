/* process.h: other programs, and the ways in which this one can be ended. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A child that reads what we write, and writes a file. */
typedef struct dio_process {
    intptr_t handle;
    FILE *input;
    FILE *messages; /* its standard error */
} dio_process;

/* Stands among ffmpeg's words for the output file, which it can then open and seek in. */
#define DIO_PROCESS_OUTPUT "/dev/stdout"

/* `words` ends in NULL, and no shell sees them; the first is looked for on the PATH. The file at
 * `output` must exist. Returns 0, or an errno: ENOENT if there is no such program. */
int dio_process_start(dio_process *process, char *const words[], const char *output);

typedef struct dio_process_end {
    int status;
    const char *stopped_by; /* if it did not end by itself, why; else NULL */
    char messages[2000];    /* the first of them, without a final newline */
} dio_process_end;

/* Ends its input and waits for it. */
dio_process_end dio_process_finish(dio_process *process);
/* Stops it at once. */
void dio_process_abandon(dio_process *process);

/* Starts a program that shares our terminal, and leaves it to run. Returns as dio_process_start does. */
int dio_process_launch(char *const words[]);

long dio_own_process_id(void);

/* For a program's main, never for the library. Ctrl-C and the like then call `clean_up`, say
 * "interrupted" and end the process; so does an exit, without the message. `clean_up` may run in a
 * signal handler. A closed pipe and a file size limit become ordinary write errors. */
void dio_on_interrupt(void (*clean_up)(void));
/* From any thread. Only that `clean_up` is run. */
_Noreturn void dio_exit_at_once(int status);
