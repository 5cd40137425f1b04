/* decoder.h: what the readers of each format share. Private to image/. */
#pragma once
#include "image/image.h"

typedef struct dio_decoder {
    const uint8_t *data;
    size_t size;
    const char *format;
    bool is_raw; /* no orientation or gamma */
    dio_place place;
    dio_report *report;

    /* A reader fills in one of these. */
    dio_image image;
    dio_float_image floats;
} dio_decoder;

bool dio_decode_png(dio_decoder *in);
bool dio_decode_jpeg(dio_decoder *in);
bool dio_decode_webp(dio_decoder *in);
bool dio_decode_tga(dio_decoder *in);
bool dio_decode_pcx(dio_decoder *in);
bool dio_decode_bmp(dio_decoder *in);
bool dio_decode_ppm(dio_decoder *in);
bool dio_decode_pfm(dio_decoder *in);
bool dio_decode_hdr(dio_decoder *in);
bool dio_decode_exr(dio_decoder *in);

/* These report, and return false. */
bool dio_decoder_fail(const dio_decoder *in, const char *cause);
bool dio_decoder_cut_short(const dio_decoder *in);

/* These check the size, then allocate zeros. */
bool dio_decoder_allocate(dio_decoder *in, int64_t width, int64_t height);
bool dio_decoder_allocate_floats(dio_decoder *in, int64_t width, int64_t height);

/* Old programs write an alpha of zero everywhere, and mean none. */
void dio_decoder_ignore_empty_alpha(dio_decoder *in);

/* EXIF's numbers for what must be done to stand a picture upright; from 5 to 8, its sides swap. */
enum { DIO_UPRIGHT = 1, DIO_MIRRORED = 2 };
void dio_image_orient(dio_image *image, int orientation);
/* The orientation in a block of EXIF data, with or without its "Exif" prefix. */
int dio_exif_orientation(const uint8_t *exif, size_t size);

static inline bool dio_decoder_has(const dio_decoder *in, size_t at, size_t count) {
    return at <= in->size && count <= in->size - at;
}

/* A little-endian number of up to 4 bytes, or 0 past the end of the file. */
static inline uint32_t dio_decoder_number(const dio_decoder *in, size_t at, int bytes) {
    uint32_t value = 0;
    if (dio_decoder_has(in, at, (size_t)bytes))
        while (bytes--)
            value = value << 8 | in->data[at + (size_t)bytes];
    return value;
}

static inline dio_pixel dio_pixel_of_bytes(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha) {
    return alpha << 24 | red << 16 | green << 8 | blue;
}

/* Value `x` of a row that packs 1, 2, 4 or 8 bits to each, the first in the high bits. */
static inline unsigned dio_packed_value(const uint8_t *row, int x, int bits) {
    return row[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1u << bits) - 1);
}

/* The word whose bytes, in memory, are red, green, blue and alpha. */
static inline uint32_t dio_pixel_as_rgba(dio_pixel pixel) {
    pixel = __builtin_bswap32(pixel);
    return pixel >> 8 | pixel << 24;
}
