#include "formats/obj/obj_lines.h"

#include "formats/common/words.h"
#include "platform/libc.h"

dio_obj_lines dio_obj_lines_open(dio_arena *arena, const char *file, const char *text) {
    return (dio_obj_lines){.arena = arena, .place = DIO_IN_FILE(file), .at = text};
}

bool dio_obj_next_line(dio_obj_lines *lines) {
    if (lines->place.line++) {
        if (*lines->at != '\n')
            lines->at = dio_strchrnul(lines->at, '\n');
        lines->at += *lines->at == '\n';
    }
    lines->place.excerpt = lines->at;
    return *lines->at;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static bool ends_word(char c) {
    static const bool ends[256] = {
        [0] = true, [' '] = true, ['\t'] = true, ['\n'] = true, ['#'] = true, ['\\'] = true};
    return ends[(uint8_t)c];
}

/* Words are too short to repay the setting up of strspn. */
bool dio_obj_has_word(dio_obj_lines *lines) {
    const char *at = lines->at;
    for (;; at++)
        if (*at == '\\' && at[1] == '\n') {
            lines->place.excerpt = ++at + 1;
            lines->place.line++;
        } else if (!is_blank(*at)) {
            break;
        }
    lines->at = at;
    lines->place.column = (int)(at - lines->place.excerpt) + 1;
    return !ends_word(*at);
}

static char *take(dio_obj_lines *lines, size_t length) {
    DIO_ARENA_RESIZE(lines->arena, lines->word, length + 1);
    memcpy(lines->word.items, lines->at, length);
    lines->word.items[length] = '\0';
    lines->at += length;
    return length ? lines->word.items : NULL;
}

char *dio_obj_next_word(dio_obj_lines *lines) {
    dio_obj_has_word(lines);
    size_t length = 0;
    while (!ends_word(lines->at[length]))
        length++;
    return take(lines, length);
}

char *dio_obj_name(dio_obj_lines *lines) {
    dio_obj_has_word(lines);
    size_t length = 0;
    for (const char *c = lines->at; *c && *c != '\n'; c++) {
        if (*c == '#' && length && is_blank(c[-1]) && ends_word(c[1]))
            break;
        if (!is_blank(*c))
            length = (size_t)(c + 1 - lines->at);
    }
    return take(lines, length);
}

bool dio_obj_cut_comment(char *name) {
    char *end = strrchr(name, '#');
    if (!end || end == name || !is_blank(end[-1]))
        return false;
    while (end > name && is_blank(end[-1]))
        end--;
    *end = '\0';
    return true;
}

static bool take_number(dio_obj_lines *lines, double *number) {
    const char *end = dio_scan_number(lines->at, true, number);
    if (!end || !ends_word(*end) || !isfinite((float)*number))
        return false;
    lines->at = end;
    return true;
}

int dio_obj_take_numbers(dio_obj_lines *lines, double *numbers, int most) {
    int count = 0;
    for (double number; count < most && dio_obj_has_word(lines) && take_number(lines, &number);)
        numbers[count++] = number;
    return count;
}
