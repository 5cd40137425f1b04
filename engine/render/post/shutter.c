#include "render/post/shutter.h"

#include "asset/texture/srgb.h"

#include <string.h>

typedef struct adding {
    const dio_shutter *shutter;
    const dio_target *target;
    dio_light_image sums;
    bool is_last;
} adding;

/* Both are premultiplied. */
static inline dio_light_pixel light_of(const dio_shutter *shutter, dio_pixel pixel) {
    dio_pixel alpha = pixel >> 24;
    dio_light_pixel light = {0, 0, 0, 1};
    for (int i = 0; i < 3; i++) {
        dio_pixel level = pixel >> 8 * i & 255;
        if (alpha < 255)
            level = alpha ? DIO_MIN((level * 255 + alpha / 2) / alpha, 255) : 0;
        light[i] = shutter->light_of_level[level];
    }
    return light * ((float)alpha / 255);
}

static inline dio_pixel pixel_of(const dio_shutter *shutter, dio_light_pixel light) {
    dio_pixel alpha = (dio_pixel)(light[3] * 255 + 0.5f), pixel = alpha << 24;
    for (int i = 0; alpha && i < 3; i++) {
        int step = (int)(light[i] / light[3] * DIO_SHUTTER_STEPS + 0.5f);
        pixel |= (shutter->level_of_step[DIO_MIN(step, DIO_SHUTTER_STEPS)] * alpha + 127) / 255 << 8 * i;
    }
    return pixel;
}

static void add_row(void *context, size_t y, int worker) {
    const adding a = *(const adding *)context;
    dio_light_pixel *sums = dio_light_row(a.sums, (int)y);
    float share = 1 / (float)a.target->moment_count;
    if (a.target->moment == 0)
        memset(sums, 0, sizeof *sums * a.sums.width);
    if (a.target->light) {
        dio_light_pixel *light = (dio_light_pixel *)a.target->light + y * a.sums.width;
        for (int x = 0; x < a.sums.width; x++)
            light[x] = (sums[x] += light[x]) * share;
        return;
    }
    dio_pixel *pixels = a.target->image.pixels + y * a.target->image.stride;
    for (int x = 0; x < a.sums.width; x++) {
        sums[x] += light_of(a.shutter, pixels[x]);
        if (a.is_last)
            pixels[x] = pixel_of(a.shutter, sums[x] * share);
    }
}

static void fill_tables(dio_shutter *shutter) {
    for (int level = 0; level < 256; level++)
        shutter->light_of_level[level] = dio_linear_from_srgb((float)level / 255);
    for (int step = 0; step <= DIO_SHUTTER_STEPS; step++)
        shutter->level_of_step[step] =
            (uint8_t)(255 * dio_srgb_from_linear((float)step / DIO_SHUTTER_STEPS) + 0.5f);
}

bool dio_shutter_add(dio_shutter *shutter, const dio_target *target, dio_pool *pool) {
    if (target->moment_count <= 1)
        return true;
    if (!shutter->sums.items)
        fill_tables(shutter);
    dio_image image = target->image;
    DIO_RESERVE(shutter->sums, 4 * (size_t)image.width * image.height);
    adding job = {
        shutter,
        target,
        {.pixels = (dio_light_pixel *)shutter->sums.items, .width = image.width, .height = image.height},
        target->moment == target->moment_count - 1};
    dio_light_each_row(job.sums, pool, add_row, &job);
    return job.is_last;
}
