#include "render/post/pyramid.h"

#include "base/math.h"

enum { PIXELS_WORTH_SHARING = 1 << 14 };

void dio_pyramid_resize(dio_pyramid *pyramid, int width, int height) {
    int32_t offset = 0;
    for (pyramid->level_count = 0;; width = (width + 1) / 2, height = (height + 1) / 2) {
        pyramid->levels[pyramid->level_count++] = (dio_pyramid_level){width, height, offset};
        offset += width * height;
        if (width * height == 1)
            break;
    }
    DIO_RESIZE(pyramid->floats, 4 * (size_t)offset);
}

dio_light_image dio_pyramid_image(const dio_pyramid *pyramid, int level) {
    dio_pyramid_level size = pyramid->levels[level];
    return (dio_light_image){(dio_light_pixel *)pyramid->floats.items + size.offset, size.width, size.height,
                             pyramid->wraps};
}

void dio_light_each_row(dio_light_image image, dio_pool *pool, dio_job *job, void *context) {
    dio_pool_run(image.width * image.height < PIXELS_WORTH_SHARING ? NULL : pool, (size_t)image.height, job,
                 context);
}

static inline dio_light_pixel column_sum(const dio_light_pixel *const rows[4], int x) {
    return rows[0][x] + rows[3][x] + 3 * (rows[1][x] + rows[2][x]);
}

/* By weights of 1, 3, 3, 1 on each axis, so that nothing pulses as it moves. */
static void reduce_row(void *context, size_t y, int worker) {
    const dio_light_image *images = context, from = images[0], to = images[1];
    const dio_light_pixel *rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = dio_light_row(from, DIO_CLAMP(2 * (int)y - 1 + i, 0, from.height - 1));
    dio_light_pixel before = column_sum(rows, from.wraps ? from.width - 1 : 0), first = column_sum(rows, 0),
                    *row = dio_light_row(to, (int)y);
    for (int x = 0; x < to.width; x++) {
        dio_light_pixel second = column_sum(rows, DIO_MIN(2 * x + 1, from.width - 1)),
                        after = column_sum(rows, 2 * x + 2 < from.width ? 2 * x + 2
                                                 : from.wraps           ? 0
                                                                        : from.width - 1);
        row[x] = (before + after + 3 * (first + second)) * (1.0f / 64);
        before = second;
        first = after;
    }
}

void dio_pyramid_reduce(const dio_pyramid *pyramid, dio_pool *pool) {
    for (int level = 1; level < pyramid->level_count; level++) {
        dio_light_image images[] = {dio_pyramid_image(pyramid, level - 1), dio_pyramid_image(pyramid, level)};
        dio_light_each_row(images[1], pool, reduce_row, images);
    }
}

dio_enlarged_row dio_enlarge_row(dio_light_image small, int factor, int y) {
    float step = 1 / (float)factor, at = DIO_MAX(((float)y + 0.5f) * step - 0.5f, 0);
    int upper = (int)at;
    return (dio_enlarged_row){dio_light_row(small, upper),
                              dio_light_row(small, DIO_MIN(upper + 1, small.height - 1)),
                              at - (float)upper,
                              step,
                              small.width - 1,
                              small.wraps};
}
