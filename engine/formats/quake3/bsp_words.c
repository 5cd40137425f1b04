#include "formats/quake3/bsp_words.h"

#include "formats/quake3/bsp_lumps.h"
#include "platform/libc.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_blank(char c) {
    return c != 0 && (unsigned char)c <= ' ';
}

static bool is_brace(char c) {
    return c == '{' || c == '}';
}

static const char *skip_blanks(const char *at, bool past_lines) {
    for (;;) {
        if (is_blank(*at) && (past_lines || *at != '\n')) {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at = dio_strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static bool take_word(dio_bsp_words *words) {
    const char *start = words->at, *end = start;
    words->quoted = *start == '"';
    if (words->quoted)
        end = dio_strchrnul(++start, '"');
    else if (is_brace(*start))
        end++;
    else
        while (*end && !is_blank(*end) && !is_brace(*end))
            end++;
    size_t length = DIO_MIN((size_t)(end - start), sizeof words->word - 1);
    memcpy(words->word, start, length);
    words->word[length] = 0;
    words->at = end + (words->quoted && *end);
    return words->quoted || length > 0;
}

bool dio_bsp_next_word(dio_bsp_words *words) {
    words->at = skip_blanks(words->at, true);
    return take_word(words);
}

bool dio_bsp_next_argument(dio_bsp_words *words) {
    words->at = skip_blanks(words->at, false);
    words->word[0] = 0;
    return !is_brace(*words->at) && take_word(words);
}

bool dio_bsp_word_is(const dio_bsp_words *words, const char *word) {
    return strcasecmp(words->word, word) == 0;
}

bool dio_bsp_word_is_brace(const dio_bsp_words *words, char brace) {
    return words->word[0] == brace && !words->quoted;
}

float dio_bsp_next_number(dio_bsp_words *words) {
    while (dio_bsp_next_argument(words) && (dio_bsp_word_is(words, "(") || dio_bsp_word_is(words, ")"))) {
    }
    float number = strtof(words->word + (words->word[0] == '('), NULL);
    return fabsf(number) <= DIO_BSP_MAX_COORDINATE ? number : 0;
}

vec3s dio_bsp_next_vector(dio_bsp_words *words) {
    vec3s vector;
    for (int axis = 0; axis < 3; axis++)
        vector.raw[axis] = dio_bsp_next_number(words);
    return vector;
}

void dio_bsp_lower_case(char *text) {
    for (; *text; text++)
        *text = (char)tolower((unsigned char)*text);
}
