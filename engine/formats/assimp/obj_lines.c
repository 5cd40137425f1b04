#include "formats/assimp/obj_lines.h"

#include "formats/tokenizer.h"

#include <string.h>

dio_obj_lines dio_obj_lines_open(const char *file, const char *text) {
    return (dio_obj_lines){.place = DIO_IN_FILE(file), .at = text};
}

bool dio_obj_next_line(dio_obj_lines *lines) {
    if (lines->place.line++) {
        lines->at += strcspn(lines->at, "\n");
        lines->at += *lines->at == '\n';
    }
    lines->place.excerpt = lines->at;
    return *lines->at;
}

static void skip_blanks(dio_obj_lines *lines) {
    while (*(lines->at += strspn(lines->at, " \t")) == '\\' && lines->at[1] == '\n') {
        lines->place.excerpt = lines->at += 2;
        lines->place.line++;
    }
    lines->place.column = (int)(lines->at - lines->place.excerpt) + 1;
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
    return take(lines, strcspn(lines->at, " \t\n#\\"));
}

char *dio_obj_rest_of_line(dio_obj_lines *lines) {
    skip_blanks(lines);
    size_t length = 0;
    for (const char *c = lines->at; *c && *c != '\n' && !(*c == '#' && length && strchr(" \t", c[-1])); c++)
        if (!strchr(" \t", *c))
            length = (size_t)(c + 1 - lines->at);
    return take(lines, length);
}

int dio_obj_words_left(dio_obj_lines *lines) {
    const char *at = lines->at;
    dio_place place = lines->place;
    int count = 0;
    while (count < 8 && dio_obj_next_word(lines))
        count++;
    lines->at = at;
    lines->place = place;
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
