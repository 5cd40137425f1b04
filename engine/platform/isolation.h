/* isolation.h: running code that may crash, hang or eat memory, in a copy of this process. Any thread. */
#pragma once
#include <stddef.h>
#include <stdio.h>

typedef struct dio_isolation_limits {
    unsigned seconds;     /* of processor time; it may wait for ten times as long */
    size_t memory, bytes; /* beyond what this process holds; and of output */
} dio_isolation_limits;

typedef struct dio_isolated {
    enum {
        DIO_ISOLATED_FINISHED,
        DIO_ISOLATED_CRASHED,
        DIO_ISOLATED_TOO_SLOW,
        DIO_ISOLATED_TOO_LARGE,
        DIO_ISOLATED_NOT_STARTED, /* the system has no way to, or no room */
    } outcome;
    char *data; /* all that it wrote, for the caller to free; NULL unless it finished */
    size_t size;
} dio_isolated;

/* `work` sees this process's memory as it is now, and none of its threads, so it must take no lock of ours
 * and allocate nothing through memory.h. It can open no file, and only what it writes to `output` comes back.
 */
dio_isolated dio_run_isolated(void (*work)(const void *context, FILE *output), const void *context,
                              dio_isolation_limits limits);
