/* library.h: a shared library that is loaded when it is first needed, so that starting stays quick.
 *
 *     #define WEBP_FUNCTIONS(F) F(WebPGetInfo) F(WebPDecodeBGRAInto)
 *     DIO_LIBRARY(webp, DIO_SONAME(webp), WEBP_FUNCTIONS);
 *
 *     const char *failure = webp_load();
 *     if (!failure)
 *         webp.WebPGetInfo(...);
 *
 * The functions keep the types that the library's own header gives them. Loading again is cheap, and
 * safe on any thread. tools/package.sh finds the files' names in the program, and depends on them.
 * With DIO_LINKED_LIBRARIES, as on Windows, every library is part of the program and always loaded. */
#pragma once
#include <stdbool.h>

typedef struct dio_library {
    const char *file;
    const char *const *names; /* ends in NULL */
    void *functions;          /* a pointer for each name */
    bool was_tried;
    char failure[256];
} dio_library;

/* NULL once it is loaded, else why it cannot be. */
const char *dio_library_load(dio_library *library);

/* The file of a library that premake5.lua lists in `sonames`. */
#define DIO_SONAME(name) DIO_QUOTE_VALUE(DIO_SONAME_##name)
#define DIO_QUOTE_VALUE(macro) DIO_QUOTE(macro)
#define DIO_QUOTE(text) #text

#define DIO_LIBRARY_POINTER(function) __typeof__(function) *function;
#define DIO_LIBRARY_NAME(function) #function,

/* For a library that several files use: this in their header, and the next in one of them. */
#define DIO_LIBRARY_DECLARE(name, FUNCTIONS)                                \
    extern struct name##_functions { FUNCTIONS(DIO_LIBRARY_POINTER) } name; \
    const char *name##_load(void)

#ifdef DIO_LINKED_LIBRARIES
#define DIO_LIBRARY_ADDRESS(function) function,
#define DIO_LIBRARY_DEFINE(name, file_name, FUNCTIONS) \
    const char *name##_load(void) {                    \
        return 0;                                      \
    }                                                  \
    struct name##_functions name = {FUNCTIONS(DIO_LIBRARY_ADDRESS)}
#else
#define DIO_LIBRARY_DEFINE(name, file_name, FUNCTIONS)                                          \
    const char *name##_load(void) {                                                             \
        static const char *const names[] = {FUNCTIONS(DIO_LIBRARY_NAME) 0};                     \
        static dio_library library = {.file = (file_name), .names = names, .functions = &name}; \
        return dio_library_load(&library);                                                      \
    }                                                                                           \
    struct name##_functions name
#endif

#define DIO_LIBRARY(name, file_name, FUNCTIONS) \
    DIO_LIBRARY_DECLARE(name, FUNCTIONS);       \
    DIO_LIBRARY_DEFINE(name, file_name, FUNCTIONS)
