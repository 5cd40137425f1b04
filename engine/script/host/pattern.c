/* Throughout, `at` is a place in the text and `item` a place in the pattern. */
#include "script/host/pattern.h"

#include "script/host/limits.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST = 200 };

/* %z is from Lua 5.1, and 5.4 still takes it. */
static int is_zero(int character) {
    return !character;
}

/* Whether the character is what % and the letter stand for. */
static bool fits_escape(int character, int letter) {
    static int (*const tests[26])(int) = {
        ['a' - 'a'] = isalpha, ['c' - 'a'] = iscntrl,  ['d' - 'a'] = isdigit, ['g' - 'a'] = isgraph,
        ['l' - 'a'] = islower, ['p' - 'a'] = ispunct,  ['s' - 'a'] = isspace, ['u' - 'a'] = isupper,
        ['w' - 'a'] = isalnum, ['x' - 'a'] = isxdigit, ['z' - 'a'] = is_zero};
    int lower = letter | ('a' - 'A');
    if (lower < 'a' || lower > 'z' || !tests[lower - 'a'])
        return character == letter;
    return (tests[lower - 'a'](character) != 0) == (letter == lower);
}

/* `item` is at the [ and `end` past the ]. */
static bool fits_set(int character, const char *item, const char *end) {
    bool is_complement = item[1] == '^';
    const unsigned char *member = (const unsigned char *)item + 1 + is_complement;
    for (const unsigned char *close = (const unsigned char *)end - 1; member < close;) {
        int width = *member == '%' ? 2 : member[1] == '-' && member + 2 < close ? 3 : 1;
        if (width == 2 ? fits_escape(character, member[1])
                       : character >= member[0] && character <= member[width - 1])
            return !is_complement;
        member += width;
    }
    return is_complement;
}

/* Of an item that stands for one character. */
static const char *end_of_item(const dio_matcher *m, const char *item) {
    if (*item == '%' && item + 1 == m->pattern_end)
        luaL_error(m->L, "malformed pattern (ends with '%%')");
    if (*item != '[')
        return item + (*item == '%' ? 2 : 1);
    const char *first = item + (item[1] == '^' ? 2 : 1);
    for (item = first; item < m->pattern_end; item += *item == '%' ? 2 : 1)
        if (*item == ']' && item != first)
            return item + 1;
    luaL_error(m->L, "malformed pattern (missing ']')");
    return m->pattern_end;
}

static inline bool fits(const dio_matcher *m, const char *at, const char *item, const char *end) {
    dio_lua_check_time(m->L);
    if (at == m->text_end)
        return false;
    if (*item == '%')
        return fits_escape((unsigned char)*at, (unsigned char)item[1]);
    return *item == '[' ? fits_set((unsigned char)*at, item, end) : *item == '.' || *item == *at;
}

/* %bxy, where `pair` is at the x. */
static const char *skip_balanced(const dio_matcher *m, const char *at, const char *pair) {
    if (m->pattern_end - pair < 2)
        luaL_error(m->L, "malformed pattern (missing arguments to '%%b')");
    if (at == m->text_end || *at != pair[0])
        return NULL;
    for (ptrdiff_t open = 1; ++at < m->text_end;) {
        open += *at == pair[1] ? -1 : *at == pair[0];
        if (!open)
            return at + 1;
    }
    return NULL;
}

/* %1 to %9 */
static const char *skip_repeat_of_capture(const dio_matcher *m, const char *at, int number) {
    const dio_capture *capture = number >= 1 && number <= m->capture_count ? &m->captures[number - 1] : NULL;
    if (!capture || !capture->end) {
        luaL_error(m->L, "invalid capture index %%%d", number);
        return NULL;
    }
    ptrdiff_t length = capture->end - capture->start;
    bool same =
        !capture->is_position && m->text_end - at >= length && !memcmp(at, capture->start, (size_t)length);
    return same ? at + length : NULL;
}

/* Steps over %b, %f or a capture's number, in both strings. */
static const char *skip_special(const dio_matcher *m, const char *at, const char **item) {
    char kind = (*item)[1];
    const char *argument = *item += 2;
    if (kind == 'b') {
        at = skip_balanced(m, at, argument);
        *item += 2;
        return at;
    }
    if (kind != 'f')
        return skip_repeat_of_capture(m, at, kind - '0');
    if (*argument != '[')
        luaL_error(m->L, "missing '[' after '%%f' in pattern");
    *item = end_of_item(m, argument);
    bool was_in = fits_set(at == m->text ? 0 : (unsigned char)at[-1], argument, *item);
    return !was_in && fits_set((unsigned char)*at, argument, *item) ? at : NULL;
}

static const char *match(dio_matcher *m, const char *at, const char *item);

static const char *open_capture(dio_matcher *m, const char *at, const char *item) {
    if (m->capture_count == DIO_PATTERN_CAPTURES)
        luaL_error(m->L, "too many captures");
    bool is_position = item[1] == ')';
    m->captures[m->capture_count++] = (dio_capture){at, is_position ? at : NULL, is_position};
    const char *end = match(m, at, item + 1 + is_position);
    m->capture_count -= !end;
    return end;
}

static const char *close_capture(dio_matcher *m, const char *at, const char *item) {
    for (int i = m->capture_count; i-- > 0;) {
        if (m->captures[i].end)
            continue;
        m->captures[i].end = at;
        const char *end = match(m, at, item + 1);
        m->captures[i].end = end ? at : NULL;
        return end;
    }
    luaL_error(m->L, "invalid pattern capture");
    return NULL;
}

/* An item that fits at least once here and is followed by * + - or ?, and then the rest of the pattern. */
static const char *match_repeated(dio_matcher *m, const char *at, const char *item, const char *suffix) {
    const char *end = NULL;
    if (*suffix == '-') {
        while (!(end = match(m, at, suffix + 1)) && fits(m, at, item, suffix))
            at++;
        return end;
    }
    ptrdiff_t count = 1;
    while (*suffix != '?' && fits(m, at + count, item, suffix))
        count++;
    for (; !end && count >= (*suffix == '+'); count--)
        end = match(m, at + count, suffix + 1);
    return end;
}

static inline const char *match_items(dio_matcher *m, const char *at, const char *item) {
    while (at && item < m->pattern_end) {
        dio_lua_check_time(m->L);
        if (*item == '(' || *item == ')')
            return (*item == '(' ? open_capture : close_capture)(m, at, item);
        if (*item == '$' && item + 1 == m->pattern_end)
            return at == m->text_end ? at : NULL;
        if (*item == '%' && (item[1] == 'b' || item[1] == 'f' || (item[1] >= '0' && item[1] <= '9'))) {
            at = skip_special(m, at, &item);
            continue;
        }
        const char *suffix = end_of_item(m, item);
        bool is_optional = *suffix == '*' || *suffix == '-' || *suffix == '?',
             found = fits(m, at, item, suffix);
        if (found && (is_optional || *suffix == '+'))
            return match_repeated(m, at, item, suffix);
        if (!found && !is_optional)
            return NULL;
        at += found;
        item = suffix + is_optional;
    }
    return at;
}

static const char *match(dio_matcher *m, const char *at, const char *item) {
    if (++m->depth > DEEPEST)
        luaL_error(m->L, "pattern too complex");
    at = match_items(m, at, item);
    m->depth--;
    return at;
}

const char *dio_pattern_match(dio_matcher *matcher, const char *at) {
    matcher->depth = matcher->capture_count = 0;
    return match(matcher, at, matcher->pattern);
}
