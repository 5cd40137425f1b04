/* PPM, PGM and PFM: a few numbers as text, then the samples as they are. */
#include "image/decoder.h"
#include "platform/libc.h"

static bool is_space(uint8_t byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* Leaves `at` past the one space that ends the number. 0 if there is none. */
static double next_number(const dio_decoder *in, size_t *at) {
    for (bool in_comment = false; *at < in->size; ++*at) {
        in_comment = in->data[*at] == '#' || (in_comment && in->data[*at] != '\n' && in->data[*at] != '\r');
        if (!in_comment && !is_space(in->data[*at]))
            break;
    }
    char word[32] = "";
    for (size_t i = 0; *at < in->size && !is_space(in->data[*at]) && i + 1 < sizeof word; i++)
        word[i] = (char)in->data[(*at)++];
    ++*at;
    double number = dio_strtod(word, NULL);
    return fabs(number) <= INT32_MAX ? number : 0;
}

bool dio_decode_ppm(dio_decoder *in) {
    size_t at = 2;
    int64_t width = (int64_t)next_number(in, &at), height = (int64_t)next_number(in, &at);
    int64_t most = (int64_t)next_number(in, &at);
    if (!dio_decoder_allocate(in, width, height))
        return false;
    if (most < 1 || most > UINT16_MAX)
        return dio_decoder_fail(in, "it is damaged or cut short");
    size_t channels = in->data[1] == '6' ? 3 : 1, bytes = most > 255 ? 2 : 1,
           count = (size_t)(width * height);
    if (!dio_decoder_has(in, at, count * channels * bytes))
        return dio_decoder_cut_short(in);
    uint8_t *levels = DIO_NEW(uint8_t, (size_t)1 << 8 * bytes);
    for (int64_t i = 0; i < 1 << 8 * bytes; i++)
        levels[i] = (uint8_t)((DIO_MIN(i, most) * 255 + most / 2) / most);
    for (size_t i = 0; i < count; i++, at += channels * bytes) {
        dio_pixel pixel = 255;
        for (size_t c = 0; c < 3; c++) {
            const uint8_t *sample = in->data + at + (channels == 3 ? c * bytes : 0);
            pixel = pixel << 8 | levels[bytes == 2 ? sample[0] << 8 | sample[1] : sample[0]];
        }
        in->image.pixels[i] = pixel;
    }
    free(levels);
    return true;
}

dio_bytes dio_image_encode_ppm(dio_image image) {
    char header[32];
    size_t length = (size_t)snprintf(header, sizeof header, "P6\n%d %d\n255\n", image.width, image.height);
    size_t size = length + (size_t)3 * image.width * image.height;
    uint8_t *ppm = dio_allocate_aligned(size + 1), *out = dio_mempcpy(ppm, header, length);
    for (size_t y = 0; y < (size_t)image.height; y++)
        for (int x = 0; x < image.width; x++, out += 3)
            memcpy(out, &(uint32_t){dio_pixel_as_rgba(image.pixels[y * image.stride + x])}, 4);
    *out = 0;
    return (dio_bytes){ppm, size};
}

/* The bottom row comes first, and the sign of the third number gives the order of bytes. */
bool dio_decode_pfm(dio_decoder *in) {
    size_t at = 2;
    int64_t width = (int64_t)next_number(in, &at), height = (int64_t)next_number(in, &at);
    bool is_big_endian = next_number(in, &at) > 0;
    if (!dio_decoder_allocate_floats(in, width, height))
        return false;
    size_t channels = in->data[1] == 'F' ? 3 : 1;
    if (!dio_decoder_has(in, at, (size_t)(width * height) * channels * sizeof(float)))
        return dio_decoder_cut_short(in);
    for (int64_t y = height - 1; y >= 0; y--)
        for (int64_t x = 0; x < width; x++, at += channels * sizeof(float))
            for (size_t c = 0; c < 3; c++) {
                uint32_t bits = dio_decoder_number(in, at + c % channels * sizeof bits, sizeof bits);
                bits = is_big_endian ? __builtin_bswap32(bits) : bits;
                memcpy(&in->floats.values[3 * (y * width + x) + c], &bits, sizeof bits);
            }
    return true;
}

dio_bytes dio_float_image_encode_pfm(dio_float_image image) {
    char header[32];
    size_t pixel_bytes = (image.channels == 1 ? 1 : 3) * sizeof(float);
    size_t length = (size_t)snprintf(header, sizeof header, "P%c\n%d %d\n-1.0\n",
                                     image.channels == 1 ? 'f' : 'F', image.width, image.height);
    size_t size = length + pixel_bytes * image.width * image.height;
    uint8_t *pfm = dio_allocate_aligned(size + 1), *out = dio_mempcpy(pfm, header, length);
    for (int y = image.height - 1; y >= 0; y--)
        for (int x = 0; x < image.width; x++)
            out =
                dio_mempcpy(out, image.values + ((size_t)y * image.width + x) * image.channels, pixel_bytes);
    *out = 0;
    return (dio_bytes){pfm, size};
}
