/* BMP, from OS/2's to version 5: indexed, run-length coded, or with a mask for each channel. */
#include "image/decoder.h"

enum { FILE_HEADER_BYTES = 14, OS2_HEADER_BYTES = 12, USUAL_HEADER_BYTES = 40, MASKS_AT = 54 };
enum { PLAIN, RUNS_OF_8, RUNS_OF_4, MASKED, MASKED_WITH_ALPHA = 6 };

typedef struct bmp {
    dio_decoder *in;
    uint32_t header_bytes, coding;
    int bits;
    bool is_top_first;
    size_t at;
    uint32_t masks[4]; /* red, green, blue, alpha */
    dio_pixel palette[256];
} bmp;

static dio_pixel *row_of(const bmp *b, int y) {
    dio_image image = b->in->image;
    return image.pixels + (size_t)(b->is_top_first ? y : image.height - 1 - y) * image.stride;
}

static void read_palette(bmp *b) {
    size_t step = b->header_bytes == OS2_HEADER_BYTES ? 3 : 4,
           at = FILE_HEADER_BYTES + (size_t)b->header_bytes;
    for (int i = 0; i < 256; i++, at += step)
        b->palette[i] = DIO_BLACK | (at < b->at ? dio_decoder_number(b->in, at, 3) : 0);
}

static void read_masks(bmp *b) {
    static const uint32_t usual[2][4] = {{0x7c00, 0x3e0, 0x1f, 0}, {0xff0000, 0xff00, 0xff, 0xff000000}};
    bool has_alpha_mask = b->coding == MASKED_WITH_ALPHA || b->header_bytes >= USUAL_HEADER_BYTES + 16;
    for (size_t i = 0; i < 4; i++) {
        if (b->coding == PLAIN)
            b->masks[i] = usual[b->bits > 16][i];
        else if (i < 3 || has_alpha_mask)
            b->masks[i] = dio_decoder_number(b->in, MASKS_AT + 4 * i, 4);
    }
}

static uint32_t channel(uint32_t word, uint32_t mask) {
    if (!mask)
        return 0;
    int shift = __builtin_ctz(mask);
    uint64_t most = mask >> shift, value = (word & mask) >> shift;
    return (uint32_t)(most == 255 ? value : (value * 255 + most / 2) / most);
}

static dio_pixel pixel_at(const bmp *b, size_t row, int x) {
    if (b->bits <= 8)
        return b->palette[dio_packed_value(b->in->data + row, x, b->bits)];
    uint32_t word = dio_decoder_number(b->in, row + (size_t)x * b->bits / 8, b->bits / 8);
    if (b->coding == PLAIN && b->bits > 16)
        return word;
    return dio_pixel_of_bytes(channel(word, b->masks[0]), channel(word, b->masks[1]),
                              channel(word, b->masks[2]), channel(word, b->masks[3]));
}

static bool read_rows(bmp *b) {
    dio_image image = b->in->image;
    size_t used = ((size_t)image.width * b->bits + 7) / 8, padded = (used + 3) / 4 * 4;
    if (!dio_decoder_has(b->in, b->at, padded * (image.height - 1) + used))
        return dio_decoder_cut_short(b->in);
    for (int y = 0; y < image.height; y++) {
        dio_pixel *row = row_of(b, y);
        for (int x = 0; x < image.width; x++)
            row[x] = pixel_at(b, b->at + y * padded, x);
    }
    dio_decoder_ignore_empty_alpha(b->in);
    return true;
}

/* A pair of bytes is a count and a value, or a zero and an order. Pixels skipped have the first colour. */
static bool read_runs(bmp *b) {
    enum { END_OF_ROW, END_OF_PICTURE, MOVE };
    dio_image image = b->in->image;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++)
        image.pixels[i] = b->palette[0];
    for (int x = 0, y = 0; y < image.height;) {
        uint32_t count = dio_decoder_number(b->in, b->at, 1), order = dio_decoder_number(b->in, b->at + 1, 1);
        size_t extra = count || order < MOVE ? 0 : order == MOVE ? 2 : (order * b->bits + 15) / 16 * 2;
        if (!dio_decoder_has(b->in, b->at, 2 + extra))
            return dio_decoder_cut_short(b->in);
        const uint8_t *pair = b->in->data + b->at;
        b->at += 2 + extra;
        if (count || order > MOVE) {
            for (int i = 0; i < (int)(count ? count : order) && x < image.width; i++)
                row_of(b, y)[x++] = b->palette[count ? dio_packed_value(pair + 1, i % (8 / b->bits), b->bits)
                                                     : dio_packed_value(pair + 2, i, b->bits)];
        } else if (order == END_OF_PICTURE) {
            break;
        } else {
            x = order == MOVE ? DIO_MIN(x + pair[2], image.width) : 0;
            y += order == MOVE ? pair[3] : 1;
        }
    }
    return true;
}

static bool is_known(const bmp *b) {
    switch (b->coding) {
    case PLAIN:
        return b->bits == 24 || (b->bits >= 1 && b->bits <= 32 && !(b->bits & (b->bits - 1)));
    case RUNS_OF_8:
        return b->bits == 8;
    case RUNS_OF_4:
        return b->bits == 4;
    case MASKED:
    case MASKED_WITH_ALPHA:
        return b->bits == 16 || b->bits == 24 || b->bits == 32;
    default:
        return false;
    }
}

bool dio_decode_bmp(dio_decoder *in) {
    bmp b = {in, .header_bytes = dio_decoder_number(in, 14, 4), .at = dio_decoder_number(in, 10, 4)};
    if (b.header_bytes < OS2_HEADER_BYTES || !dio_decoder_has(in, FILE_HEADER_BYTES, b.header_bytes))
        return dio_decoder_fail(in, "it is damaged or cut short");
    int side_bytes = b.header_bytes == OS2_HEADER_BYTES ? 2 : 4;
    int64_t width = (int32_t)dio_decoder_number(in, 18, side_bytes);
    int64_t height = (int32_t)dio_decoder_number(in, 18 + side_bytes, side_bytes);
    b.bits = (int)dio_decoder_number(in, 20 + 2 * side_bytes, 2);
    b.coding = b.header_bytes > 16 ? dio_decoder_number(in, 30, 4) : PLAIN;
    b.is_top_first = height < 0;
    if (!is_known(&b))
        return dio_decoder_fail(in, "it is damaged, or compressed by an unsupported method");
    if (!dio_decoder_allocate(in, width, llabs(height)))
        return false;
    read_palette(&b);
    read_masks(&b);
    return b.coding == RUNS_OF_8 || b.coding == RUNS_OF_4 ? read_runs(&b) : read_rows(&b);
}
