#include "platform/console.h"

/* Streams carry bytes as they are, and a desktop opens no terminal for a program. */

void dio_console_begin(void) {}

void dio_console_leave(void) {}

void dio_console_end(bool has_failed) {}
