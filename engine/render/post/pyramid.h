/* pyramid.h: an image of linear light, and copies of it that are each half the size of the last.
 *
 * A pixel is four floats, as in dio_target's light. All zero is an empty pyramid. */
#pragma once
#include "base/array.h"
#include "base/pool.h"

#include <stdbool.h>
#include <stdint.h>

enum { DIO_PYRAMID_LEVELS = 15 };

typedef float dio_light_pixel __attribute__((vector_size(16), aligned(4), may_alias));

typedef struct dio_light_image {
    dio_light_pixel *pixels;
    int width, height;
    bool wraps; /* its left edge joins its right, as in a panorama */
} dio_light_image;

typedef struct dio_pyramid_level {
    int32_t width, height; /* half the level above, rounded up */
    int32_t offset;        /* of its first pixel */
} dio_pyramid_level;

typedef struct dio_pyramid {
    dio_pyramid_level levels[DIO_PYRAMID_LEVELS];
    int level_count;
    bool wraps;
    DIO_ARRAY(float) floats;
} dio_pyramid;

/* Makes room, and leaves the first level for the caller to fill. */
void dio_pyramid_resize(dio_pyramid *pyramid, int width, int height);
dio_light_image dio_pyramid_image(const dio_pyramid *pyramid, int level);
/* Fills the other levels from the first. */
void dio_pyramid_reduce(const dio_pyramid *pyramid, dio_pool *pool);

static inline dio_light_pixel *dio_light_row(dio_light_image image, int y) {
    return image.pixels + (size_t)y * (size_t)image.width;
}

/* Runs a job for each row. A small image is done before a worker would wake. */
void dio_light_each_row(dio_light_image image, dio_pool *pool, dio_job *job, void *context);

typedef struct dio_enlarged_row {
    const dio_light_pixel *upper, *lower;
    float down, step;
    int last;
    bool wraps;
} dio_enlarged_row;

/* For reading row y of an image that is `factor` times as large. */
dio_enlarged_row dio_enlarge_row(dio_light_image small, int factor, int y);

static inline dio_light_pixel dio_enlarged_pixel(const dio_enlarged_row *row, int x) {
    float at = ((float)x + 0.5f) * row->step - 0.5f;
    if (row->wraps && at < 0)
        at += (float)(row->last + 1);
    int left = (int)at, right = left < row->last ? left + 1 : row->wraps ? 0 : left;
    dio_light_pixel first = row->upper[left] + (row->lower[left] - row->upper[left]) * row->down,
                    second = row->upper[right] + (row->lower[right] - row->upper[right]) * row->down;
    return first + (second - first) * (at > 0 ? at - (float)left : 0);
}
