/* win32.h: what the files of this folder share.
 *
 * diorama.manifest makes UTF-8 the process's code page, so arguments, variables and fopen need no converting.
 */
#pragma once
#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <stdio.h>
#include <windows.h>

/* Both are to free, and NULL for text that is not well formed. */
wchar_t *dio_widen(const char *text);
char *dio_narrow(const wchar_t *text);

/* Sets errno from GetLastError(), and returns false. */
bool dio_win32_failed(void);
HANDLE dio_handle_of(int file);
/* For reading and writing. It is gone when it is closed, and stays in memory while there is room. */
int dio_open_temporary(void);
FILE *dio_open_temporary_stream(void);
/* Reads the start of what was written to a temporary stream, and ends it with a zero. Returns its length. */
size_t dio_read_back(FILE *stream, char *buffer, size_t size);
