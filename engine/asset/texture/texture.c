#include "asset/texture/texture.h"

#include "base/memory.h"

#include <string.h>

/* The sampler loads whole vectors, which may run this far past the last level. */
enum { TAIL_TEXELS = 16 };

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

static dio_image level_image(const dio_texture *texture, int index) {
    dio_texture_level level = texture->levels[index];
    return (dio_image){texture->texels + level.offset, level.width, level.height, level.stride};
}

static dio_pixel *row_of(dio_image image, int y) {
    return image.pixels + (size_t)y * image.stride;
}

static void copy_image(dio_image to, dio_image from) {
    for (int y = 0; y < from.height; y++)
        memcpy(row_of(to, y), row_of(from, y), from.width * sizeof(dio_pixel));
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

/* Colours count by their alpha, so that what cannot be seen does not tint what can. */
static dio_pixel weighted_mean(dio_image above, int x, int y, footprint down) {
    footprint across = footprint_of(x, above.width);
    channels plain = {0}, weighted = {0};
    for (int j = 0; j < down.count; j++)
        for (int i = 0; i < across.count; i++) {
            channels texel = unpack(row_of(above, 2 * y + j)[2 * x + i]);
            channels share = texel * (across.shares[i] * down.shares[j]);
            plain += share;
            weighted += share * texel[3];
        }
    channels mean = plain[3] > 0 ? weighted / plain[3] : plain;
    mean[3] = plain[3];
    return pack(mean);
}

/* Two channels at a time, each with a spare byte to carry into. */
static dio_pixel mean_of_four(dio_pixel a, dio_pixel b, dio_pixel c, dio_pixel d) {
    const dio_pixel pair = 0x00ff00ff, rounding = 0x00020002;
    dio_pixel even = (a & pair) + (b & pair) + (c & pair) + (d & pair) + rounding;
    dio_pixel odd = (a >> 8 & pair) + (b >> 8 & pair) + (c >> 8 & pair) + (d >> 8 & pair) + rounding;
    return (even >> 2 & pair) | (odd >> 2 & pair) << 8;
}

static void shrink(dio_image level, dio_image above) {
    bool halves_evenly = above.width % 2 == 0 && above.height % 2 == 0;
    for (int y = 0; y < level.height; y++) {
        footprint down = footprint_of(y, above.height);
        const dio_pixel *top = row_of(above, 2 * y), *foot = top + above.stride;
        dio_pixel *row = row_of(level, y);
        for (int x = 0; x < level.width; x++, top += 2, foot += 2) {
            bool alike =
                halves_evenly && ((top[0] ^ top[1]) | (top[0] ^ foot[0]) | (top[0] ^ foot[1])) >> 24 == 0;
            row[x] =
                alike ? mean_of_four(top[0], top[1], foot[0], foot[1]) : weighted_mean(above, x, y, down);
        }
    }
}

static int wrap(int index, int size) {
    return index < 0 ? size - 1 : index == size ? 0 : index;
}

static dio_pixel colour_around(dio_image level, int x, int y) {
    channels sum = {0};
    float seen = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            dio_pixel texel = row_of(level, wrap(y + j, level.height))[wrap(x + i, level.width)];
            if (texel >> 24) {
                sum += unpack(texel);
                seen++;
            }
        }
    return seen > 0 ? pack(sum / seen) & ~DIO_BLACK : 0;
}

static void bleed_into_holes(dio_image level) {
    for (int y = 0; y < level.height; y++)
        for (int x = 0; x < level.width; x++)
            if (row_of(level, y)[x] >> 24 == 0)
                row_of(level, y)[x] = colour_around(level, x, y);
}

static void derive_levels(dio_texture *texture, bool has_holes) {
    texture->has_alpha = !is_opaque(level_image(texture, 0));
    for (int i = 0; i < texture->level_count; i++) {
        dio_image level = level_image(texture, i);
        if (i > 0)
            shrink(level, level_image(texture, i - 1));
        if (has_holes)
            bleed_into_holes(level);
        repeat_into_apron(level);
    }
}

static dio_texture *allocate_texture(int width, int height, const char *name) {
    dio_texture *texture = DIO_NEW(dio_texture, 1);
    int32_t offset = 0;
    for (int i = 0; (width | height) >> i; i++) {
        dio_texture_level level = {DIO_MAX(width >> i, 1), DIO_MAX(height >> i, 1), .offset = offset};
        level.stride = level.width + DIO_TEXTURE_APRON;
        offset += level.stride * (level.height + DIO_TEXTURE_APRON);
        texture->levels[texture->level_count++] = level;
    }
    texture->texels = dio_allocate_aligned(((size_t)offset + TAIL_TEXELS) * sizeof(dio_pixel));
    memset(texture->texels + offset, 0, TAIL_TEXELS * sizeof(dio_pixel));
    texture->name = name ? dio_string_copy(name) : NULL;
    texture->references = 1;
    return texture;
}

static void free_texture(dio_texture *texture) {
    free(texture->texels);
    free(texture->name);
    free(texture);
}

dio_texture *dio_texture_create(dio_image image, const char *name) {
    dio_texture *texture = allocate_texture(image.width, image.height, name);
    copy_image(level_image(texture, 0), image);
    derive_levels(texture, false);
    return texture;
}

dio_texture *dio_texture_retain(dio_texture *texture) {
    if (texture)
        texture->references++;
    return texture;
}

void dio_texture_release(dio_texture *texture) {
    if (!texture || --texture->references > 0)
        return;
    if (texture->keyed)
        free_texture(texture->keyed);
    free_texture(texture);
}

dio_image dio_texture_image(const dio_texture *texture) {
    return level_image(texture, 0);
}

dio_image dio_texture_edit(dio_texture *texture) {
    texture->stale = true;
    return level_image(texture, 0);
}

enum { SOLID_ALPHA = 128, FAINTEST_KEPT = 32 };

/* For each alpha, the share of the level's texels that have at least as much. */
static void measure_cover(dio_image level, double cover[256]) {
    size_t counts[256] = {0}, sum = 0;
    for (int y = 0; y < level.height; y++)
        for (int x = 0; x < level.width; x++)
            counts[row_of(level, y)[x] >> 24]++;
    for (int alpha = 255; alpha >= 0; alpha--)
        cover[alpha] = (double)(sum += counts[alpha]) / level.width / level.height;
}

/* Averaged with its holes, a fence would fall short of solid and vanish with distance. So each level's
 * alpha is raised until as much of it is solid as of the first. */
static void keep_cover(dio_texture *texture) {
    double cover[256];
    measure_cover(level_image(texture, 0), cover);
    double wanted = cover[SOLID_ALPHA];
    for (int i = 1; i < texture->level_count; i++) {
        dio_image level = level_image(texture, i);
        measure_cover(level, cover);
        dio_pixel least = SOLID_ALPHA;
        while (least > FAINTEST_KEPT && cover[least] < wanted)
            least--;
        for (int y = 0; y < level.height && least < SOLID_ALPHA; y++)
            for (dio_pixel *texel = row_of(level, y); texel < row_of(level, y) + level.width; texel++)
                *texel = DIO_MIN((*texel >> 24) * SOLID_ALPHA / least, 255) << 24 | (*texel & ~DIO_BLACK);
        repeat_into_apron(level);
    }
}

static void renew_keyed(const dio_texture *texture) {
    dio_image from = level_image(texture, 0), to = level_image(texture->keyed, 0);
    for (int y = 0; y < from.height; y++)
        for (int x = 0; x < from.width; x++) {
            dio_pixel texel = row_of(from, y)[x];
            row_of(to, y)[x] = texel & ~DIO_BLACK ? texel : 0;
        }
    derive_levels(texture->keyed, true);
    keep_cover(texture->keyed);
    texture->keyed->revision = texture->revision;
}

void dio_texture_refresh(dio_texture *texture) {
    if (!texture->stale)
        return;
    texture->stale = false;
    texture->revision++;
    derive_levels(texture, false);
    if (texture->keyed)
        renew_keyed(texture);
}

dio_texture *dio_texture_keyed(dio_texture *texture) {
    if (!texture->keyed) {
        texture->keyed = allocate_texture(texture->levels[0].width, texture->levels[0].height, texture->name);
        renew_keyed(texture);
    }
    return texture->keyed;
}
