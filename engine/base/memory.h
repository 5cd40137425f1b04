/* memory.h: allocation that never returns a failure. Release with free().
 *
 * Running out of memory abandons the work in hand (see dio_attempt). So check a size that came from a file
 * against its limit before asking for it, and do not allocate under a lock that other scenes share. */
#pragma once
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#ifdef __MINGW32__ /* where plain "printf" means Microsoft's */
#define DIO_PRINTF(format_at, arguments_at) __attribute__((format(gnu_printf, format_at, arguments_at)))
#else
#define DIO_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#endif
#define DIO_COUNT(array) (sizeof(array) / sizeof *(array))
#define DIO_NEW(type, count) ((type *)dio_allocate(count, sizeof(type)))

/* Zeroed, and never NULL even for a count of 0. */
void *dio_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
/* Starts on a cache line, is not zeroed, and cannot be reallocated. Large blocks ask for huge pages. */
void *dio_allocate_aligned(size_t bytes) __attribute__((returns_nonnull));
void *dio_reallocate(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *dio_duplicate(const void *block, size_t bytes) __attribute__((returns_nonnull));

/* free() must tell budget.h, which counts some blocks. It takes any block that free() does. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the macro renames malloc.h's too */
void dio_free(void *block);
#define free dio_free

char *dio_string_copy(const char *text) __attribute__((returns_nonnull));
char *dio_format(const char *format, ...) DIO_PRINTF(1, 2) __attribute__((returns_nonnull));
char *dio_vformat(const char *format, va_list arguments) DIO_PRINTF(1, 0) __attribute__((returns_nonnull));

/* Returns false if memory ran out in `work`, or in its loops on a pool. It was then cut short, and nothing
 * that it was changing may be used or freed again. */
bool dio_attempt(void (*work)(void *context), void *context);
/* Ends the innermost attempt. With none, it aborts. */
_Noreturn void dio_out_of_memory(void);
/* For a program that would rather end at once, on whichever thread memory runs out. */
void dio_on_out_of_memory(void (*end)(void));
