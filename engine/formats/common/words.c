#include "formats/common/words.h"

#include "base/array.h"
#include "base/math.h"
#include "platform/libc.h"

#include <stdint.h>
#include <string.h>

bool dio_is_keyword(const char *word, const char *keyword) {
    for (const char *start = keyword;; word++, keyword++) {
        int letter = *word >= 'A' && *word <= 'Z' ? *word - 'A' + 'a' : *word;
        if (letter == 'r' && *keyword == 'u' && keyword - start >= 4 &&
            strncmp(keyword - 4, "colour", 6) == 0)
            keyword++;
        if (letter != *keyword)
            return false;
        if (!letter)
            return true;
    }
}

static const char *read_digits(const char *at, uint64_t *value) {
    for (; dio_is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

static double parse_slowly(const char *start, const char *end) {
    char *copy = dio_format("%.*s", (int)DIO_MIN(end - start, INT32_MAX), start), *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    double number = dio_strtod(copy, NULL);
    free(copy);
    return number;
}

/* Up to 15 digits and a power of ten up to 22 are both exact in a double, so one division or
 * multiplication rounds correctly. Nearly every number in a model is of that kind. */
const char *dio_scan_number(const char *word, bool allows_comma, double *number) {
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    uint64_t mantissa = 0, exponent = 0;
    const char *start = word + (*word == '-' || *word == '+'), *point = read_digits(start, &mantissa);
    const char *at = *point == '.' || (allows_comma && *point == ',' && dio_is_digit(point[1]))
                         ? read_digits(point + 1, &mantissa)
                         : point;
    ptrdiff_t decimals = at > point ? at - point - 1 : 0, digits = point - start + decimals,
              power = -decimals;
    bool is_short = digits <= 15;
    if (*at == 'e' || *at == 'E') {
        const char *sign = at + 1, *first = sign + (*sign == '-' || *sign == '+');
        at = read_digits(first, &exponent);
        if (at == first)
            return NULL;
        is_short &= at - first <= 3;
        power += (*sign == '-' ? -1 : 1) * (ptrdiff_t)(exponent % 1000);
    }
    if (digits == 0)
        return NULL;
    if (!is_short || power < -22 || power > 22) {
        *number = parse_slowly(word, at);
        return isfinite(*number) ? at : NULL;
    }
    double size = power < 0 ? (double)mantissa / POWERS[-power] : (double)mantissa * POWERS[power];
    *number = *word == '-' ? -size : size;
    return at;
}

bool dio_parse_number(const char *word, double *number) {
    double value;
    const char *end = dio_scan_number(word, false, &value);
    if (end && !*end)
        *number = value;
    return end && !*end;
}
