/* Radiance HDR: lines of text, then red, green and blue bytes that share a fourth as their exponent. */
#include "image/decoder.h"

#include <string.h>

enum { LINE_BYTES = 128 };

/* As much of it as fits. False at the end of the file. */
static bool next_line(const dio_decoder *in, size_t *at, char line[LINE_BYTES]) {
    const uint8_t *start = in->data + *at, *end = memchr(start, '\n', in->size - *at);
    if (!end)
        return false;
    snprintf(line, LINE_BYTES, "%.*s", (int)DIO_MIN(end - start, LINE_BYTES), (const char *)start);
    line[strcspn(line, "\r")] = 0;
    *at += (size_t)(end - start) + 1;
    return true;
}

static bool read_header(dio_decoder *in, size_t *at, bool *is_top_first) {
    char line[LINE_BYTES], *rest;
    while (next_line(in, at, line) && *line)
        if (strncmp(line, "FORMAT=", 7) == 0 && !strstr(line, "rgbe"))
            return dio_decoder_fail(in, "its colours are not RGB");
    if (!next_line(in, at, line))
        return dio_decoder_cut_short(in);
    *is_top_first = strncmp(line, "-Y ", 3) == 0;
    if (!*is_top_first && strncmp(line, "+Y ", 3) != 0)
        return dio_decoder_fail(in, "it is damaged, or stored on its side");
    int64_t height = strtoll(line + 3, &rest, 10);
    if (strncmp(rest, " +X ", 4) != 0)
        return dio_decoder_fail(in, "it is damaged, or stored mirrored");
    return dio_decoder_allocate_floats(in, strtoll(rest + 4, NULL, 10), height);
}

/* Each of the four channels in turn, as runs and as literal bytes. */
static bool read_coded_row(const dio_decoder *in, size_t *at, uint8_t *row, size_t width) {
    for (size_t c = 0; c < 4; c++)
        for (size_t x = 0; x < width;) {
            size_t code = dio_decoder_number(in, (*at)++, 1);
            bool is_run = code > 128;
            size_t count = is_run ? code - 128 : code, given = is_run ? 1 : count;
            if (!dio_decoder_has(in, *at, given))
                return dio_decoder_cut_short(in);
            if (!count || count > width - x)
                return dio_decoder_fail(in, "it is damaged");
            for (size_t i = 0; i < count; i++)
                row[4 * x++ + c] = in->data[*at + (is_run ? 0 : i)];
            *at += given;
        }
    return true;
}

static bool read_row(const dio_decoder *in, size_t *at, uint8_t *row, size_t width) {
    const uint8_t mark[] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    if (dio_decoder_has(in, *at, sizeof mark) && memcmp(in->data + *at, mark, sizeof mark) == 0) {
        *at += sizeof mark;
        return read_coded_row(in, at, row, width);
    }
    if (!dio_decoder_has(in, *at, 4 * width))
        return dio_decoder_cut_short(in);
    memcpy(row, in->data + *at, 4 * width);
    *at += 4 * width;
    return true;
}

bool dio_decode_hdr(dio_decoder *in) {
    size_t at = 0;
    bool is_top_first = true;
    if (!read_header(in, &at, &is_top_first))
        return false;
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = ldexpf(1, exponent - 136);
    size_t width = (size_t)in->floats.width, height = (size_t)in->floats.height;
    uint8_t *row = DIO_NEW(uint8_t, 4 * width);
    bool ok = true;
    for (size_t y = 0; y < height && (ok = read_row(in, &at, row, width)); y++) {
        float *out = in->floats.values + 3 * width * (is_top_first ? y : height - 1 - y);
        for (size_t x = 0; x < width; x++)
            for (size_t c = 0; c < 3; c++)
                *out++ = row[4 * x + c] * scales[row[4 * x + 3]];
    }
    free(row);
    return ok;
}
