#include "formats/obj/obj_lines.h"

#include "formats/common/tokenizer.h"

#include <string.h>

dio_obj_lines dio_obj_lines_open(const char *file, const char *text) {
    return (dio_obj_lines){.place = DIO_IN_FILE(file), .at = text};
}

bool dio_obj_next_line(dio_obj_lines *lines) {
    if (lines->place.line++) {
        lines->at = strchrnul(lines->at, '\n');
        lines->at += *lines->at == '\n';
    }
    lines->place.excerpt = lines->at;
    return *lines->at;
}

/* Words are too short to repay the setting up of strspn. */
static void skip_blanks(dio_obj_lines *lines) {
    const char *at = lines->at;
    for (;; at++)
        if (*at == '\\' && at[1] == '\n') {
            lines->place.excerpt = ++at + 1;
            lines->place.line++;
        } else if (*at != ' ' && *at != '\t') {
            break;
        }
    lines->at = at;
    lines->place.column = (int)(at - lines->place.excerpt) + 1;
}

static size_t word_length(const char *word) {
    static const bool ends[256] = {
        [0] = true, [' '] = true, ['\t'] = true, ['\n'] = true, ['#'] = true, ['\\'] = true};
    size_t length = 0;
    while (!ends[(uint8_t)word[length]])
        length++;
    return length;
}

static char *take(dio_obj_lines *lines, size_t length) {
    DIO_RESIZE(lines->word, length + 1);
    memcpy(lines->word.items, lines->at, length);
    lines->word.items[length] = '\0';
    lines->at += length;
    return length ? lines->word.items : NULL;
}

char *dio_obj_next_word(dio_obj_lines *lines) {
    skip_blanks(lines);
    return take(lines, word_length(lines->at));
}

char *dio_obj_rest_of_line(dio_obj_lines *lines) {
    skip_blanks(lines);
    size_t length = 0;
    for (const char *c = lines->at; *c && *c != '\n' && !(*c == '#' && length && strchr(" \t", c[-1])); c++)
        if (!strchr(" \t", *c))
            length = (size_t)(c + 1 - lines->at);
    return take(lines, length);
}

int dio_obj_words_left(const dio_obj_lines *lines) {
    dio_obj_lines ahead = *lines;
    int count = 0;
    for (size_t length; count < 8 && (skip_blanks(&ahead), length = word_length(ahead.at)); count++)
        ahead.at += length;
    return count;
}

bool dio_obj_take_number(dio_obj_lines *lines, double *number) {
    char *word = dio_obj_next_word(lines);
    if (!word)
        return false;
    char *comma = strchr(word, ',');
    if (comma && comma[1]) /* nothing else in these formats uses one */
        *comma = '.';
    if (dio_parse_number(word, number) && isfinite((float)*number))
        return true;
    lines->at -= strlen(word);
    return false;
}
