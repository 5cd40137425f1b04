/* console.h: the standard streams, for a program's main and never for the library. */
#pragma once
#include <stdbool.h>

/* They then carry bytes unchanged, and a terminal takes them as UTF-8 with ANSI escapes. */
void dio_console_begin(void);
/* Closes a console that was opened only for this program, as Windows does on a double click. */
void dio_console_leave(void);
/* After a failure with no console, shows the last of standard error in a dialog. */
void dio_console_end(bool has_failed);
/* Drops what is written to standard error until it is unmuted. For libraries that cannot be told to be quiet.
 */
void dio_console_mute(bool is_muted);
