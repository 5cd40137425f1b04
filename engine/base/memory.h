/* memory.h: allocation that cannot fail.
 *
 * Running out of memory ends the program with a message and status 1, so check a size
 * that came from a file against its limit before asking for it. Release with free(). */
#pragma once
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#define DIO_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#define DIO_COUNT(array) (sizeof(array) / sizeof *(array))
#define DIO_NEW(type, count) ((type *)dio_allocate(count, sizeof(type)))

/* Zeroed, and never NULL even for a count of 0. */
void *dio_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
/* Starts on a cache line, and is not zeroed. Large blocks ask for huge pages. */
void *dio_allocate_aligned(size_t bytes) __attribute__((returns_nonnull));
void *dio_reallocate(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *dio_duplicate(const void *block, size_t bytes) __attribute__((returns_nonnull));

/* free() must tell budget.h, which counts some blocks. It takes any block that free() does. */
void dio_free(void *block);
#define free dio_free

char *dio_string_copy(const char *text) __attribute__((returns_nonnull));
char *dio_format(const char *format, ...) DIO_PRINTF(1, 2) __attribute__((returns_nonnull));
char *dio_vformat(const char *format, va_list arguments) DIO_PRINTF(1, 0) __attribute__((returns_nonnull));
