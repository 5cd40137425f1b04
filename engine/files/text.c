#include "files/text.h"
#include "platform/encoding.h"
#include "platform/libc.h"

#include <string.h>
#include <utf8proc.h>

/* How many bytes at the start are valid UTF-8. */
static size_t valid_length(const uint8_t *text, size_t size) {
    size_t at = 0;
    while (at < size) {
        uint64_t words[4];
        if (size - at >= sizeof words) {
            memcpy(words, text + at, sizeof words);
            if (!((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080u)) {
                at += sizeof words;
                continue;
            }
        }
        utf8proc_int32_t character;
        utf8proc_ssize_t step = utf8proc_iterate(text + at, (utf8proc_ssize_t)(size - at), &character);
        if (step < 0)
            break;
        at += (size_t)step;
    }
    return at;
}

/* Byte by byte, so that one old comment does not garble the UTF-8 in the rest of the file. */
static dio_bytes widen_latin1(dio_bytes text) {
    uint8_t *wide = DIO_NEW(uint8_t, 2 * text.size + 1), *out = wide;
    for (size_t at = 0; at < text.size;) {
        size_t valid = valid_length(text.data + at, text.size - at);
        out = dio_mempcpy(out, text.data + at, valid);
        at += valid;
        if (at < text.size)
            out += utf8proc_encode_char(text.data[at++], out);
    }
    free(text.data);
    return (dio_bytes){wide, (size_t)(out - wide)};
}

static bool starts_with(dio_bytes text, const char *mark) {
    return text.size >= strlen(mark) && memcmp(text.data, mark, strlen(mark)) == 0;
}

static bool make_utf8(dio_bytes *text) {
    if (starts_with(*text, "\xff\xfe") || starts_with(*text, "\xfe\xff")) {
        char *narrow = DIO_NEW(char, 3 * text->size), *out = narrow;
        dio_converter *converter = dio_converter_open("UTF-16", "UTF-8");
        size_t left = dio_convert(converter, text->data, text->size, &out);
        dio_converter_close(converter);
        free(text->data);
        *text = (dio_bytes){(uint8_t *)narrow, (size_t)(out - narrow)};
        return left == 0;
    }
    if (starts_with(*text, "\xef\xbb\xbf")) {
        text->size -= 3;
        memmove(text->data, text->data + 3, text->size);
    }
    if (valid_length(text->data, text->size) < text->size)
        *text = widen_latin1(*text);
    return true;
}

static void tidy_line_ends(dio_bytes *text) {
    enum { DOS_END_OF_FILE = 0x1a };
    if (text->size && text->data[text->size - 1] == DOS_END_OF_FILE)
        text->size--;
    uint8_t *out = memchr(text->data, '\r', text->size);
    if (!out)
        return;
    const uint8_t *end = text->data + text->size;
    for (const uint8_t *in = out, *next; in < end; in = next) {
        if (++in == end || *in != '\n')
            *out++ = '\n';
        next = memchr(in, '\r', (size_t)(end - in));
        next = next ? next : end;
        memmove(out, in, (size_t)(next - in));
        out += next - in;
    }
    text->size = (size_t)(out - text->data);
}

char *dio_text_decode(dio_bytes bytes, const char *name, size_t *length, dio_report *report) {
    bool is_whole = make_utf8(&bytes);
    tidy_line_ends(&bytes);
    bytes.data[bytes.size] = 0;
    char *text = (char *)bytes.data;
    if (is_whole && strlen(text) == bytes.size) {
        if (length)
            *length = bytes.size;
        return text;
    }
    dio_place place = {.file = name, .line = 1};
    for (const char *c = text; *c; c++)
        place.line += *c == '\n';
    dio_error(report, place,
              is_whole ? "this is not text: it holds a zero byte (if it is text, save it as UTF-8)"
                       : "the UTF-16 text is damaged or cut short");
    free(text);
    return NULL;
}

char *dio_text_from_bytes(const char *bytes) {
    return (char *)widen_latin1((dio_bytes){(uint8_t *)dio_string_copy(bytes), strlen(bytes)}).data;
}

bool dio_text_is_utf8(const char *text) {
    return valid_length((const uint8_t *)text, strlen(text)) == strlen(text);
}

bool dio_text_is_ascii(const char *text) {
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}
