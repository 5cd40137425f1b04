#include "base/terminal.h"

#include <string.h>
#include <utf8proc.h>

static bool is_safe(int32_t character) {
    bool is_control = character < ' ' || (character >= 0x7f && character <= 0x9f);
    /* Line and paragraph separators, then embeddings and overrides; and isolates. */
    bool reorders =
        (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
    return character == '\t' || character == '\n' || !(is_control || reorders);
}

void dio_terminal_write(FILE *stream, const char *text, size_t size) {
    char *safe = dio_reallocate(NULL, size, 1);
    size_t length = 0;
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t step =
            utf8proc_iterate((const uint8_t *)text + at, (utf8proc_ssize_t)(size - at), &character);
        if (step > 0 && is_safe(character)) {
            memcpy(safe + length, text + at, (size_t)step);
            length += (size_t)step;
        } else {
            safe[length++] = '?';
        }
        at += step > 0 ? (size_t)step : 1;
    }
    fwrite(safe, 1, length, stream);
    free(safe);
}

void dio_terminal_print(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = dio_vformat(format, arguments);
    va_end(arguments);
    dio_terminal_write(stream, text, strlen(text));
    free(text);
}
