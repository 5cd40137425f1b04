/* words.h: keywords and numbers, as every text format spells them. */
#pragma once
#include <stdbool.h>

static inline bool dio_is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Keywords ignore case, and "color" within one is "colour". `keyword` is in lower case. */
bool dio_is_keyword(const char *word, const char *keyword);

/* The whole word as a finite decimal number, whatever the locale. Reports nothing. */
bool dio_parse_number(const char *word, double *number);
/* The same at the start of a text, whose decimal point may be a comma if that is allowed. Returns where the
 * number ends, or NULL. */
const char *dio_scan_number(const char *word, bool allows_comma, double *number);
