/* terminal.h: printing users' text so that a terminal shows it and does not obey it.
 *
 * Control characters other than tab and newline, those that reorder text, and bytes that are not
 * UTF-8 each become a question mark. */
#pragma once
#include "base/memory.h"

#include <stdio.h>

/* The text may hold zero bytes. */
void dio_terminal_write(FILE *stream, const char *text, size_t size);
/* fprintf, for anything that holds a name or a word from outside the program. */
void dio_terminal_print(FILE *stream, const char *format, ...) DIO_PRINTF(2, 3);
