/* libc.h: the extensions to C's library that we use, which not every system has.
 *
 * platform/ holds every call that differs between systems, and uses nothing else of the engine.
 * Each header here has a file in posix/, and one in windows/ unless that build does without it. */
#pragma once
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first `character`, or else the end of the text. */
char *dio_strchrnul(const char *text, int character);

/* Copies, and returns the end of the copy. */
static inline void *dio_mempcpy(void *to, const void *from, size_t size) {
    return (char *)memcpy(to, from, size) + size;
}

void *dio_memmem(const void *bytes, size_t size, const void *part, size_t part_size);
char *dio_strcasestr(const char *text, const char *part);

/* Ends `*rest` at its first separator and returns it, moving `*rest` on; to NULL after the last. */
char *dio_strsep(char **rest, const char *separators);

/* The size is a multiple of the alignment. */
void *dio_aligned_alloc(size_t alignment, size_t size);
/* These two also take any block that free() does. One that is resized may lose its alignment. */
void *dio_aligned_realloc(void *block, size_t size);
void dio_aligned_free(void *block);

/* strtod, with a decimal point whatever the locale. */
double dio_strtod(const char *text, char **end);

/* A stream that collects what is written to it. The structure must not move while it is open. */
typedef struct dio_memory_stream {
    FILE *stream;
    char *data; /* these two are set by closing */
    size_t size;
} dio_memory_stream;

FILE *dio_memory_stream_open(dio_memory_stream *memory);
/* Returns the data, to free. A zero byte, not counted in the size, follows it. */
char *dio_memory_stream_close(dio_memory_stream *memory);

/* A stream that drops what does not fit the buffer. Only closing it in this way is sure to fill that. */
FILE *dio_buffer_stream_open(char *buffer, size_t size);
void dio_buffer_stream_close(FILE *stream, char *buffer, size_t size);

void dio_flush_every_line(FILE *stream);

/* Gives this thread the C locale, or the same with UTF-8 for its characters. Returns what to restore. */
void *dio_locale_enter(void);
void *dio_locale_enter_utf8(void);
void dio_locale_leave(void *previous);
