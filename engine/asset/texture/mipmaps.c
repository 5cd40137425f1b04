#include "asset/texture/mipmaps.h"

#include "asset/texture/srgb.h"

#include <pthread.h>
#include <string.h>

typedef float channels __attribute__((vector_size(16))); /* blue, green, red, alpha */

static channels unpack(dio_pixel texel) {
    return (channels){(float)(texel & 255), (float)(texel >> 8 & 255), (float)(texel >> 16 & 255),
                      (float)(texel >> 24)};
}

static dio_pixel pack(channels value) {
    value += 0.5f;
    return (dio_pixel)value[0] | (dio_pixel)value[1] << 8 | (dio_pixel)value[2] << 16 |
           (dio_pixel)value[3] << 24;
}

static dio_pixel *row_of(dio_image image, int y) {
    return image.pixels + (size_t)y * image.stride;
}

static bool is_opaque(dio_image image) {
    dio_pixel common = DIO_WHITE;
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            common &= row_of(image, y)[x];
    return common >= DIO_BLACK;
}

static void repeat_into_apron(dio_image level) {
    for (int y = 0; y < level.height; y++)
        for (int x = 0; x < DIO_TEXTURE_APRON; x++)
            row_of(level, y)[level.width + x] = row_of(level, y)[x];
    for (int y = 0; y < DIO_TEXTURE_APRON; y++)
        memcpy(row_of(level, level.height + y), row_of(level, y), level.stride * sizeof(dio_pixel));
}

/* Linear light, in steps fine enough to tell the darkest sRGB levels apart. */
enum { LINEAR_ONE = 16383 };
static uint16_t linear_of[256];
static uint8_t srgb_of[LINEAR_ONE + 1];

static void fill_tables(void) {
    for (int i = 0; i < 256; i++)
        linear_of[i] = (uint16_t)lroundf(dio_linear_from_srgb((float)i / 255) * LINEAR_ONE);
    for (int i = 0; i <= LINEAR_ONE; i++)
        srgb_of[i] = (uint8_t)lroundf(dio_srgb_from_linear((float)i / LINEAR_ONE) * 255);
}

/* A texel as numbers that can be averaged. A normal's fourth is the square of its spread. */
static channels decode(dio_pixel texel, dio_texture_content content) {
    channels value = unpack(texel);
    if (content == DIO_CONTENT_SRGB)
        return (channels){linear_of[texel & 255], linear_of[texel >> 8 & 255], linear_of[texel >> 16 & 255],
                          value[3]};
    if (content == DIO_CONTENT_PLAIN)
        return value;
    float spread = 1 - value[3] / 255;
    value -= 127.5f;
    value /= sqrtf(value[0] * value[0] + value[1] * value[1] + value[2] * value[2]);
    value[3] = spread * spread;
    return value;
}

/* The more that unit normals differ, the shorter their mean is (Toksvig, 2005). */
static inline dio_pixel encode_normal(channels mean) {
    float length = sqrtf(mean[0] * mean[0] + mean[1] * mean[1] + mean[2] * mean[2] + 1e-12f);
    float variance = mean[3] + 2 * fabsf(1 - length) / length;
    mean = mean * (127.49f / length) + 127.5f;
    mean[3] = 255 * (1 - sqrtf(DIO_MIN(variance, 1)));
    return pack(mean);
}

static dio_pixel encode(channels mean, dio_texture_content content) {
    for (int i = 0; i < 3 && content == DIO_CONTENT_SRGB; i++)
        mean[i] = srgb_of[(int)(mean[i] + 0.5f)];
    return content == DIO_CONTENT_NORMALS ? encode_normal(mean) : pack(mean);
}

/* The texels of the level above that one texel covers along an axis, and its share of each. */
typedef struct footprint {
    int count;
    float shares[3];
} footprint;

static footprint footprint_of(int index, int size_above) {
    if (size_above == 1)
        return (footprint){1, {1}};
    if (size_above % 2 == 0)
        return (footprint){2, {0.5f, 0.5f}};
    int size = size_above / 2;
    float part = 1 / (float)size_above;
    return (footprint){3, {(float)(size - index) * part, (float)size * part, (float)(index + 1) * part}};
}

/* Alpha that is at least `cutoff` becomes 255, and the rest 0; unless that is 0. */
static dio_pixel cut(dio_pixel texel, unsigned cutoff) {
    return !cutoff ? texel : texel >> 24 >= cutoff ? texel | DIO_BLACK : texel & ~DIO_BLACK;
}

static dio_pixel weighted_mean(dio_image above, int x, int y, footprint down, dio_texture_style style) {
    footprint across = footprint_of(x, above.width);
    channels plain = {0}, weighted = {0};
    for (int j = 0; j < down.count; j++)
        for (int i = 0; i < across.count; i++) {
            channels texel = decode(cut(row_of(above, 2 * y + j)[2 * x + i], style.cutoff), style.content);
            channels share = texel * (across.shares[i] * down.shares[j]);
            plain += share;
            weighted += share * texel[3];
        }
    /* Colours count by their alpha, so that what cannot be seen does not tint what can. */
    channels mean = style.alpha == DIO_ALPHA_STRAIGHT && plain[3] > 0 ? weighted / plain[3] : plain;
    mean[3] = plain[3];
    return encode(mean, style.content);
}

/* Two channels at a time, each with a spare byte to carry into. */
static dio_pixel mean_of_four(dio_pixel a, dio_pixel b, dio_pixel c, dio_pixel d) {
    const dio_pixel pair = 0x00ff00ff, rounding = 0x00020002;
    dio_pixel even = (a & pair) + (b & pair) + (c & pair) + (d & pair) + rounding;
    dio_pixel odd = (a >> 8 & pair) + (b >> 8 & pair) + (c >> 8 & pair) + (d >> 8 & pair) + rounding;
    return (even >> 2 & pair) | (odd >> 2 & pair) << 8;
}

static dio_pixel linear_mean_of_four(dio_pixel a, dio_pixel b, dio_pixel c, dio_pixel d) {
    dio_pixel mean = ((a >> 24) + (b >> 24) + (c >> 24) + (d >> 24) + 2) / 4;
#pragma GCC unroll 3
    for (int shift = 16; shift >= 0; shift -= 8)
        mean = mean << 8 | srgb_of[(linear_of[a >> shift & 255] + linear_of[b >> shift & 255] +
                                    linear_of[c >> shift & 255] + linear_of[d >> shift & 255] + 2) /
                                   4];
    return mean;
}

/* What `decode` does and the mean of that, with a texel in each lane. */
static dio_pixel mean_of_four_normals(dio_pixel a, dio_pixel b, dio_pixel c, dio_pixel d) {
    typedef int32_t words __attribute__((vector_size(16)));
    words texels = {(int32_t)a, (int32_t)b, (int32_t)c, (int32_t)d};
    channels z = __builtin_convertvector(texels & 255, channels) - 127.5f,
             y = __builtin_convertvector(texels >> 8 & 255, channels) - 127.5f,
             x = __builtin_convertvector(texels >> 16 & 255, channels) - 127.5f,
             spread = __builtin_convertvector(~texels >> 24 & 255, channels) * (1.0f / 255);
    channels squares = x * x + y * y + z * z;
    channels scale =
        1 / (channels){sqrtf(squares[0]), sqrtf(squares[1]), sqrtf(squares[2]), sqrtf(squares[3])};
    x *= scale;
    y *= scale;
    z *= scale;
    spread *= spread;
    channels sum = {0};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        sum += (channels){z[i], y[i], x[i], spread[i]};
    return encode_normal(sum / 4);
}

static void shrink(dio_image level, dio_image above, dio_texture_style style) {
    bool has_short_cut = above.width % 2 == 0 && above.height % 2 == 0;
    dio_pixel weights = style.alpha == DIO_ALPHA_STRAIGHT ? DIO_BLACK : 0;
    for (int y = 0; y < level.height; y++) {
        footprint down = footprint_of(y, above.height);
        const dio_pixel *top = row_of(above, 2 * y), *foot = top + above.stride;
        dio_pixel *row = row_of(level, y);
        for (int x = 0; x < level.width; x++, top += 2, foot += 2)
            if (!has_short_cut || ((top[0] ^ top[1]) | (top[0] ^ foot[0]) | (top[0] ^ foot[1])) & weights)
                row[x] = weighted_mean(above, x, y, down, style);
            else if (style.content == DIO_CONTENT_NORMALS)
                row[x] = mean_of_four_normals(top[0], top[1], foot[0], foot[1]);
            else if (style.content == DIO_CONTENT_SRGB)
                row[x] = cut(linear_mean_of_four(top[0], top[1], foot[0], foot[1]), style.cutoff);
            else
                row[x] = cut(mean_of_four(top[0], top[1], foot[0], foot[1]), style.cutoff);
    }
}

static int wrap(int index, int size) {
    return index < 0 ? size - 1 : index == size ? 0 : index;
}

static dio_pixel colour_around(dio_image level, int x, int y, unsigned least_alpha, dio_pixel otherwise) {
    channels sum = {0};
    float seen = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            dio_pixel texel = row_of(level, wrap(y + j, level.height))[wrap(x + i, level.width)];
            if (texel >> 24 >= least_alpha) {
                sum += unpack(texel) * (float)(texel >> 24);
                seen += (float)(texel >> 24);
            }
        }
    return seen > 0 ? pack(sum / seen) : otherwise;
}

/* Holes take the colour of their neighbours, or else of the smaller level, so that no filter finds a fringe.
 */
static void fill_holes(dio_image level, dio_image smaller, unsigned least_alpha) {
    for (int y = 0; y < level.height; y++) {
        const dio_pixel *coarse = row_of(smaller, DIO_MIN(y / 2, smaller.height - 1));
        dio_pixel *row = row_of(level, y);
        for (int x = 0; x < level.width; x++)
            if (row[x] >> 24 < least_alpha)
                row[x] = (row[x] & DIO_BLACK) |
                         (colour_around(level, x, y, least_alpha, coarse[DIO_MIN(x / 2, smaller.width - 1)]) &
                          ~DIO_BLACK);
    }
}

static dio_pixel restyle(dio_pixel texel, dio_texture_style style) {
    if (style.content == DIO_CONTENT_NORMALS)
        return texel | DIO_BLACK;
    if (style.keys_black && !(texel & ~DIO_BLACK))
        return 0;
    if (style.alpha != DIO_ALPHA_PREMULTIPLIED)
        return texel;
    return (texel & DIO_BLACK) | (pack(unpack(texel) * ((float)(texel >> 24) / 255)) & ~DIO_BLACK);
}

void dio_texture_make_levels(dio_texture *texture) {
    static pthread_once_t tables_filled = PTHREAD_ONCE_INIT;
    dio_texture_style style = texture->style;
    if (style.content == DIO_CONTENT_SRGB)
        pthread_once(&tables_filled, fill_tables);
    dio_image first = dio_texture_level_image(texture, 0);
    for (int y = 0; y < first.height && texture->is_copy; y++)
        for (int x = 0; x < first.width; x++)
            row_of(first, y)[x] = restyle(row_of(first, y)[x], style);
    texture->has_alpha = !is_opaque(first);

    for (int i = 1; i < texture->level_count; i++, style.cutoff = 0)
        shrink(dio_texture_level_image(texture, i), dio_texture_level_image(texture, i - 1), style);
    /* A texel just under the cutoff may still be drawn, since that is rounded. */
    unsigned least_alpha = DIO_MAX(texture->style.cutoff - DIO_CUTOFF_STEP / 2, 1);
    for (int i = texture->level_count - 2; i >= 0 && style.alpha == DIO_ALPHA_STRAIGHT; i--)
        fill_holes(dio_texture_level_image(texture, i), dio_texture_level_image(texture, i + 1),
                   i ? 1 : least_alpha);
    for (int i = 0; i < texture->level_count; i++)
        repeat_into_apron(dio_texture_level_image(texture, i));
}
