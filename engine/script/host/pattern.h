/* pattern.h: Lua's patterns, matched so that the time limit can stop a search that backtracks for ever.
 * Lua's own matcher cannot be interrupted. */
#pragma once
#include "script/host/host.h"

enum { DIO_PATTERN_CAPTURES = 32 };

typedef struct dio_capture {
    const char *start, *end; /* `end` is NULL until the capture closes */
    bool is_position;        /* written as () */
} dio_capture;

/* Both strings are Lua's, and so end with a zero byte. */
typedef struct dio_matcher {
    lua_State *L; /* for errors */
    const char *text, *text_end, *pattern, *pattern_end;
    int depth, capture_count;
    dio_capture captures[DIO_PATTERN_CAPTURES];
} dio_matcher;

/* Where a match that starts exactly at `at` ends, or NULL. A leading ^ is the caller's to handle. */
const char *dio_pattern_match(dio_matcher *matcher, const char *at);
