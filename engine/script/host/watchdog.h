/* watchdog.h: a thread that notices when a script has run too long, and costs it nothing until then. */
#pragma once

typedef struct dio_watchdog dio_watchdog;
/* Called on the watchdog's thread, several times a second, from the limit until the run ends. */
typedef void dio_watchdog_alarm(void *context, const char *name, double seconds_over);

/* NULL if no thread can be started. */
dio_watchdog *dio_watchdog_create(double limit_seconds, dio_watchdog_alarm *alarm, void *context);
/* Accepts NULL. */
void dio_watchdog_destroy(dio_watchdog *watchdog);

/* Bracket one run. `name` is for the alarm, and must last until the end. */
void dio_watchdog_begin(dio_watchdog *watchdog, const char *name);
void dio_watchdog_end(dio_watchdog *watchdog);

/* The share of passing time that counts. A run begins at 1. */
void dio_watchdog_set_rate(dio_watchdog *watchdog, double rate);
