/* TGA: true colour, grey or indexed, plain or run-length coded. */
#include "image/decoder.h"

#include <string.h>

enum { INDEXED = 1, GREY = 3, RUN_LENGTH = 8, HEADER_BYTES = 18, RIGHT_TO_LEFT = 0x10, TOP_FIRST = 0x20 };

typedef struct tga {
    dio_decoder *in;
    size_t at;
    int kind, bytes; /* of a pixel */
    dio_pixel *map;
    uint32_t map_first, map_count;
} tga;

static uint32_t widen_5_bits(uint32_t value) {
    value &= 31;
    return value << 3 | value >> 2;
}

static inline dio_pixel colour_at(const uint8_t *at, int bytes, bool is_grey) {
    if (bytes >= 3)
        return dio_pixel_of_bytes(at[2], at[1], at[0], bytes == 4 ? at[3] : 255);
    if (is_grey || bytes == 1)
        return dio_pixel_of_bytes(at[0], at[0], at[0], bytes == 2 ? at[1] : 255);
    uint32_t word = at[0] | (uint32_t)at[1] << 8;
    return dio_pixel_of_bytes(widen_5_bits(word >> 10), widen_5_bits(word >> 5), widen_5_bits(word),
                              word >> 15 ? 255 : 0);
}

static bool read_pixels(tga *t, dio_pixel *out, size_t count) {
    const int bytes = t->bytes;
    if (!dio_decoder_has(t->in, t->at, count * bytes))
        return dio_decoder_cut_short(t->in);
    const uint8_t *at = t->in->data + t->at;
    t->at += count * bytes;
    if (t->kind != INDEXED) {
        const bool is_grey = t->kind == GREY;
        for (size_t i = 0; i < count; i++, at += bytes)
            out[i] = colour_at(at, bytes, is_grey);
        return true;
    }
    for (size_t i = 0; i < count; i++, at += bytes) {
        uint32_t index = (at[0] | (bytes > 1 ? (uint32_t)at[1] << 8 : 0)) - t->map_first;
        if (index >= t->map_count)
            return dio_decoder_fail(t->in, "a pixel's colour is not in its palette");
        out[i] = t->map[index];
    }
    return true;
}

/* A run may go on from one row to the next. */
static bool read_runs(tga *t, dio_pixel *out, size_t count) {
    for (const dio_pixel *end = out + count; out < end;) {
        uint32_t code = dio_decoder_number(t->in, t->at++, 1);
        size_t length = DIO_MIN((code & 127) + (size_t)1, (size_t)(end - out)),
               given = code & 128 ? 1 : length;
        if (!read_pixels(t, out, given))
            return false;
        for (size_t i = given; i < length; i++)
            out[i] = out[0];
        out += length;
    }
    return true;
}

static bool read_map(tga *t, int bits) {
    int bytes = (bits + 7) / 8;
    if (bytes > 4 || (!bytes && t->kind == INDEXED))
        return dio_decoder_fail(t->in, "its palette is damaged");
    t->map_first = dio_decoder_number(t->in, 3, 2);
    t->map_count = bytes ? dio_decoder_number(t->in, 5, 2) : 0;
    if (!dio_decoder_has(t->in, t->at, (size_t)t->map_count * bytes))
        return dio_decoder_cut_short(t->in);
    t->map = DIO_NEW(dio_pixel, t->map_count);
    for (uint32_t i = 0; i < t->map_count; i++, t->at += bytes)
        t->map[i] = colour_at(t->in->data + t->at, bytes, false);
    return true;
}

static void flip_rows(dio_image image) {
    dio_pixel *top = image.pixels, *bottom = top + (size_t)(image.height - 1) * image.stride;
    size_t row_bytes = image.width * sizeof *top;
    dio_pixel *spare = dio_reallocate(NULL, row_bytes, 1);
    for (; top < bottom; top += image.stride, bottom -= image.stride) {
        memcpy(spare, top, row_bytes);
        memcpy(top, bottom, row_bytes);
        memcpy(bottom, spare, row_bytes);
    }
    free(spare);
}

/* Many programs fill the spare bits wrongly, or do not declare the alpha that they have. */
static void settle_alpha(dio_decoder *in, int colour_bits, bool is_grey, bool is_declared) {
    bool has_spare_bit = !is_grey && (colour_bits == 15 || (colour_bits == 16 && !is_declared));
    for (size_t i = 0; has_spare_bit && i < (size_t)in->image.width * in->image.height; i++)
        in->image.pixels[i] |= DIO_BLACK;
    if (!is_declared || colour_bits == 16)
        dio_decoder_ignore_empty_alpha(in);
}

bool dio_decode_tga(dio_decoder *in) {
    if (in->size < HEADER_BYTES)
        return dio_decoder_cut_short(in);
    if (!dio_decoder_allocate(in, dio_decoder_number(in, 12, 2), dio_decoder_number(in, 14, 2)))
        return false;
    int type = in->data[2], map_bits = in->data[1] ? in->data[7] : 0, bits = in->data[16],
        flags = in->data[17];
    tga t = {in, HEADER_BYTES + in->data[0], .kind = type & ~RUN_LENGTH, .bytes = (bits + 7) / 8};
    size_t count = (size_t)in->image.width * in->image.height;
    bool ok =
        read_map(&t, map_bits) && (type & RUN_LENGTH ? read_runs : read_pixels)(&t, in->image.pixels, count);
    free(t.map);
    if (!ok)
        return false;
    settle_alpha(in, t.kind == INDEXED ? map_bits : bits, t.kind == GREY, flags & 15);
    if (!(flags & TOP_FIRST))
        flip_rows(in->image);
    dio_image_orient(&in->image, flags & RIGHT_TO_LEFT ? DIO_MIRRORED : DIO_UPRIGHT);
    return true;
}
