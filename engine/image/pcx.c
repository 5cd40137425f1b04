/* PCX: rows of run-length coded planes, which hold either channels or the bits of an index. */
#include "image/decoder.h"

#include <string.h>

enum { HEADER_BYTES = 128, SMALL_PALETTE_AT = 16, PALETTE_MARK = 12, PALETTE_BYTES = 768 };

typedef struct pcx {
    dio_decoder *in;
    size_t at;
    int bits, planes, plane_bytes;
    bool is_coded;
    int run; /* how many more of `value`: a run may go on from one row to the next */
    uint8_t value;
} pcx;

static bool unpack_row(pcx *p, uint8_t *row) {
    for (int i = 0; i < p->planes * p->plane_bytes; i++, p->run--) {
        while (!p->run) {
            uint32_t code = dio_decoder_number(p->in, p->at, 1);
            bool is_run = p->is_coded && code >= 0xc0;
            p->at += 1 + is_run;
            if (p->at > p->in->size)
                return dio_decoder_cut_short(p->in);
            p->run = is_run ? (int)code & 0x3f : 1;
            p->value = p->in->data[p->at - 1];
        }
        row[i] = p->value;
    }
    return true;
}

static bool is_indexed(const pcx *p) {
    return p->bits * p->planes <= 8;
}

/* A colour, or else an index. */
static uint32_t value_at(const pcx *p, const uint8_t *row, int x) {
    const size_t step = (size_t)p->plane_bytes;
    if (!is_indexed(p))
        return dio_pixel_of_bytes(row[x], row[x + step], row[x + 2 * step],
                                  p->planes == 4 ? row[x + 3 * step] : 255);
    uint32_t index = 0;
    for (int plane = 0; plane < p->planes; plane++)
        index |= dio_packed_value(row + plane * step, x, p->bits) << plane * p->bits;
    return index;
}

static const uint8_t *find_palette(const pcx *p) {
    static const uint8_t black_and_white[] = {0, 0, 0, 255, 255, 255};
    const uint8_t *small = p->in->data + SMALL_PALETTE_AT, *end = p->in->data + p->in->size;
    if (p->bits < 8)
        return p->bits * p->planes == 1 && memcmp(small, small + 3, 3) == 0 ? black_and_white : small;
    const uint8_t *mark = memchr(p->in->data + p->at, PALETTE_MARK, p->in->size - p->at);
    return mark && end - mark > PALETTE_BYTES ? mark + 1 : NULL;
}

static bool apply_palette(const pcx *p) {
    const uint8_t *palette = find_palette(p);
    if (!palette)
        return dio_decoder_cut_short(p->in);
    dio_image image = p->in->image;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        const uint8_t *colour = palette + 3 * image.pixels[i];
        image.pixels[i] = dio_pixel_of_bytes(colour[0], colour[1], colour[2], 255);
    }
    return true;
}

static int short_at(const dio_decoder *in, size_t at) {
    return (int16_t)dio_decoder_number(in, at, 2);
}

bool dio_decode_pcx(dio_decoder *in) {
    if (in->size < HEADER_BYTES)
        return dio_decoder_cut_short(in);
    pcx p = {in, HEADER_BYTES, in->data[3], in->data[65], short_at(in, 66), .is_coded = in->data[2]};
    int width = short_at(in, 8) - short_at(in, 4) + 1, height = short_at(in, 10) - short_at(in, 6) + 1;
    bool is_known = p.bits == 8 ? p.planes == 1 || p.planes == 3 || p.planes == 4
                                : p.bits != 3 && p.bits * p.planes >= 1 && p.bits * p.planes <= 4;
    if (!is_known || p.plane_bytes < 1 || p.plane_bytes * 8 < width * p.bits)
        return dio_decoder_fail(in, "it is damaged");
    if (!dio_decoder_allocate(in, width, height))
        return false;
    uint8_t *row = DIO_NEW(uint8_t, p.planes * p.plane_bytes);
    bool ok = true;
    for (size_t y = 0; y < (size_t)height && (ok = unpack_row(&p, row)); y++)
        for (int x = 0; x < width; x++)
            in->image.pixels[y * width + x] = value_at(&p, row, x);
    free(row);
    return ok && (!is_indexed(&p) || apply_palette(&p));
}
