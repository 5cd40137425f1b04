/* watchdog.h: a thread that notices when a script has run too long, and costs it nothing until then.
 *
 * At the limit, `interrupt` is called in a signal handler (SIGURG) on the thread being watched. If the
 * script still has not come back two seconds later, the program ends with a message and status 1. */
#pragma once
#include <stdbool.h>

typedef struct dio_watchdog dio_watchdog;

dio_watchdog *dio_watchdog_create(double limit_seconds, void (*interrupt)(void *context), void *context);
void dio_watchdog_destroy(dio_watchdog *watchdog);

/* Bracket one run on the calling thread. `name` is for the last message, and must last until the end. */
void dio_watchdog_begin(dio_watchdog *watchdog, const char *name);
void dio_watchdog_end(dio_watchdog *watchdog);

/* While the engine loads a file for the script, time counts at a tenth of its rate. */
void dio_watchdog_be_patient(dio_watchdog *watchdog, bool patient);
