#include "image/image.h"

#include <libdeflate.h>
#include <string.h>

enum { BAND_ROWS = 32, FILTER_UP = 2, CHUNK_OVERHEAD = 12, HEADER_BYTES = 13 };

/* The word whose bytes, in memory, are red, green, blue and alpha. */
static uint32_t as_rgba(dio_pixel pixel) {
    pixel = __builtin_bswap32(pixel);
    return pixel >> 8 | pixel << 24;
}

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
            memcpy(out, &(uint32_t){as_rgba(subtract_bytes(row[x], above[x] & above_mask))}, 4);
        memcpy(out, &(uint32_t){as_rgba(subtract_bytes(row[last], above[last] & above_mask))}, job.channels);
    }
}

static uint8_t *put_big_endian(uint8_t *out, uint32_t value) {
    return mempcpy(out, &(uint32_t){__builtin_bswap32(value)}, 4);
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
    size_t room = libdeflate_zlib_compress_bound(compressor, filtered_size);
    uint8_t *png = dio_allocate_aligned(8 + HEADER_BYTES + room + (size_t)3 * CHUNK_OVERHEAD + 1);
    uint8_t *out = mempcpy(png, "\x89PNG\r\n\x1a\n", 8);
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

dio_bytes dio_image_encode_ppm(dio_image image) {
    char header[32];
    size_t length = (size_t)snprintf(header, sizeof header, "P6\n%d %d\n255\n", image.width, image.height);
    size_t size = length + (size_t)3 * image.width * image.height;
    uint8_t *ppm = dio_allocate_aligned(size + 1), *out = mempcpy(ppm, header, length);
    for (size_t y = 0; y < (size_t)image.height; y++)
        for (int x = 0; x < image.width; x++, out += 3)
            memcpy(out, &(uint32_t){as_rgba(image.pixels[y * image.stride + x])}, 4);
    *out = 0;
    return (dio_bytes){ppm, size};
}
