/* PNG: read by libpng, and written by us over libdeflate, which is several times faster. */
#include "image/decoder.h"
#include "platform/libc.h"

#include <libdeflate.h>
#include <png.h>

typedef struct reading {
    dio_decoder *in;
    size_t position;
} reading;

static void fail(png_structp png, const char *cause) {
    dio_decoder_fail(png_get_error_ptr(png), cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message) {}

static void read_bytes(png_structp png, png_bytep to, size_t count) {
    reading *source = png_get_io_ptr(png);
    if (!dio_decoder_has(source->in, source->position, count))
        png_error(png, "it is cut short");
    memcpy(to, source->in->data + source->position, count);
    source->position += count;
}

/* Text chunks may unpack to any size, and are of no use here. */
static void choose_chunks(png_structp png, bool is_raw) {
    static const png_byte shown[] = "gAMA\0sRGB\0iCCP\0cHRM\0eXIf";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    if (!is_raw)
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, shown, sizeof shown / 5);
}

/* Not by libpng's simplified reader, which garbles interlaced pictures of 16 bits. */
static bool read_picture(dio_decoder *in, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    choose_chunks(png, in->is_raw);
    png_read_info(png, info);
    if (!dio_decoder_allocate(in, png_get_image_width(png, info), png_get_image_height(png, info)))
        return false;
    png_set_alpha_mode_fixed(png, PNG_ALPHA_PNG, PNG_DEFAULT_sRGB);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_bgr(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < (size_t)in->image.height; y++)
            png_read_row(png, (png_bytep)(in->image.pixels + y * in->image.stride), NULL);
    png_uint_32 exif_size;
    png_bytep exif;
    if (png_get_eXIf_1(png, info, &exif_size, &exif))
        dio_image_orient(&in->image, dio_exif_orientation(exif, exif_size));
    return true;
}

bool dio_decode_png(dio_decoder *in) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, in, fail, ignore_warning);
    png_infop info = png_create_info_struct(png);
    reading source = {in, 0};
    png_set_read_fn(png, &source, read_bytes);
    bool ok = info ? read_picture(in, png, info) : dio_decoder_fail(in, "libpng cannot start");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

enum { BAND_ROWS = 32, FILTER_UP = 2, CHUNK_OVERHEAD = 12, HEADER_BYTES = 13 };

/* Each byte by itself, with no borrow from one to the next. */
static uint32_t subtract_bytes(uint32_t a, uint32_t b) {
    const uint32_t high = 0x80808080;
    return ((a | high) - (b & ~high)) ^ ((a ^ ~b) & high);
}

typedef struct filtering {
    dio_image image;
    size_t channels, row_bytes;
    uint8_t *rows;
} filtering;

/* One filter for every row: trying all five costs more than the compression does. */
static void filter_band(void *context, size_t band, int worker) {
    const filtering job = *(const filtering *)context;
    size_t end = DIO_MIN((band + 1) * BAND_ROWS, (size_t)job.image.height), last = job.image.width - 1;
    for (size_t y = band * BAND_ROWS; y < end; y++) {
        const dio_pixel *row = job.image.pixels + y * job.image.stride,
                        *above = y ? row - job.image.stride : row;
        uint32_t above_mask = y ? ~0u : 0;
        uint8_t *out = job.rows + y * job.row_bytes;
        *out++ = FILTER_UP;
        for (size_t x = 0; x < last; x++, out += job.channels)
            memcpy(out, &(uint32_t){dio_pixel_as_rgba(subtract_bytes(row[x], above[x] & above_mask))}, 4);
        memcpy(out, &(uint32_t){dio_pixel_as_rgba(subtract_bytes(row[last], above[last] & above_mask))},
               job.channels);
    }
}

static uint8_t *put_big_endian(uint8_t *out, uint32_t value) {
    return dio_mempcpy(out, &(uint32_t){__builtin_bswap32(value)}, 4);
}

/* Frames the `size` bytes that already stand 8 bytes on from `out`. Returns the chunk's end. */
static uint8_t *frame_chunk(uint8_t *out, const char *type, size_t size) {
    out = put_big_endian(out, (uint32_t)size);
    memcpy(out, type, 4);
    return put_big_endian(out + 4 + size, libdeflate_crc32(0, out, 4 + size));
}

dio_bytes dio_image_encode_png(dio_image image, bool with_alpha, dio_pool *pool) {
    filtering job = {.image = image, .channels = with_alpha ? 4 : 3};
    job.row_bytes = 1 + job.channels * image.width;
    size_t filtered_size = job.row_bytes * image.height;
    job.rows = dio_allocate_aligned(filtered_size);
    dio_pool_run(pool, (image.height + BAND_ROWS - 1) / BAND_ROWS, filter_band, &job);

    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor)
        dio_out_of_memory();
    size_t room = libdeflate_zlib_compress_bound(compressor, filtered_size);
    uint8_t *png = dio_allocate_aligned(8 + HEADER_BYTES + room + (size_t)3 * CHUNK_OVERHEAD + 1);
    uint8_t *out = dio_mempcpy(png, "\x89PNG\r\n\x1a\n", 8);
    const uint8_t layout[] = {8, with_alpha ? 6 : 2, 0, 0, 0};
    memcpy(put_big_endian(put_big_endian(out + 8, image.width), image.height), layout, sizeof layout);
    out = frame_chunk(out, "IHDR", HEADER_BYTES);
    out = frame_chunk(out, "IDAT",
                      libdeflate_zlib_compress(compressor, job.rows, filtered_size, out + 8, room));
    out = frame_chunk(out, "IEND", 0);
    *out = 0;
    libdeflate_free_compressor(compressor);
    free(job.rows);
    return (dio_bytes){png, (size_t)(out - png)};
}
