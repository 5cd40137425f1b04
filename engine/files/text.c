#include "files/text.h"

#include <iconv.h>
#include <string.h>
#include <utf8proc.h>

/* Converts as much as it can to UTF-8 at `out`, and returns how many bytes it could not. */
static size_t convert(const char *encoding, const uint8_t *from, size_t size, uint8_t **out) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return size;
    size_t room = 3 * size;
    iconv(converter, (char **)&from, &size, (char **)out, &room);
    iconv_close(converter);
    return size;
}

/* How many bytes at the start are valid UTF-8. */
static size_t valid_length(const uint8_t *text, size_t size) {
    size_t at = 0;
    while (at < size) {
        uint64_t word;
        if (size - at >= sizeof word) {
            memcpy(&word, text + at, sizeof word);
            if (!(word & 0x8080808080808080u)) {
                at += sizeof word;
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
        out = mempcpy(out, text.data + at, valid);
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
        uint8_t *narrow = DIO_NEW(uint8_t, 3 * text->size), *out = narrow;
        size_t left = convert("UTF-16", text->data, text->size, &out);
        free(text->data);
        *text = (dio_bytes){narrow, (size_t)(out - narrow)};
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
    for (const uint8_t *in = out; in < end; in++) {
        if (*in != '\r')
            *out++ = *in;
        else if (in + 1 == end || in[1] != '\n')
            *out++ = '\n';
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

char *dio_text_from_name(const char *name, const char *legacy) {
    size_t size = strlen(name);
    if (valid_length((const uint8_t *)name, size) == size)
        return dio_string_copy(name);
    uint8_t *text = DIO_NEW(uint8_t, 3 * size + 1), *out = text;
    convert(legacy, (const uint8_t *)name, size, &out);
    return (char *)text;
}
