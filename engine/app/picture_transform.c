#include "app/picture_transform.h"

#include "render/canvas/canvas.h"

#include <string.h>

enum { ROWS_PER_JOB = 16 };

dio_size dio_upright_size(int rotation, dio_size turned) {
    return rotation % 180 ? (dio_size){turned.height, turned.width} : turned;
}

dio_size dio_drawn_size(const dio_options *options, dio_size picture) {
    int scale = options->pixel_scale;
    dio_size size = {(picture.width + scale - 1) / scale, (picture.height + scale - 1) / scale};
    return dio_upright_size(options->rotation, size);
}

vec2s dio_upright_movement(int rotation, vec2s movement) {
    for (int turned = 0; turned < rotation; turned += 90)
        movement = dio_vec2(movement.y, -movement.x);
    return movement;
}

vec2s dio_upright_point(int rotation, dio_size turned, vec2s point) {
    /* The upright picture's top left corner goes round the turned one's corners. */
    vec2s corner = dio_vec2(rotation == 90 || rotation == 180 ? (float)turned.width : 0,
                            rotation >= 180 ? (float)turned.height : 0);
    return dio_upright_movement(rotation, glms_vec2_sub(point, corner));
}

/* Pixel (x, y) is copied from the one at columns[x] + rows[y]. */
typedef struct remap {
    const dio_pixel *from;
    dio_image to;
    size_t *columns, *rows;
} remap;

static void remap_band(void *context, size_t band, int worker) {
    const remap job = *(const remap *)context;
    int first = (int)band * ROWS_PER_JOB;
    for (int y = first; y < DIO_MIN(first + ROWS_PER_JOB, job.to.height); y++) {
        dio_pixel *row = dio_canvas_row(job.to, y);
        const dio_pixel *from = job.from + job.rows[y];
        if (y > first && job.rows[y] == job.rows[y - 1])
            memcpy(row, row - job.to.stride, sizeof *row * (size_t)job.to.width);
        else
            for (int x = 0; x < job.to.width; x++)
                memcpy(&row[x], &from[job.columns[x]], sizeof *row);
    }
}

static size_t *offsets_along(int length, int scale, bool backwards, int step) {
    size_t *offsets = DIO_NEW(size_t, (size_t)length);
    for (int i = 0; i < length; i++)
        offsets[i] = (size_t)((backwards ? length - 1 - i : i) / scale) * (size_t)step;
    return offsets;
}

void dio_transform_picture(dio_image from, dio_image to, int rotation, int scale, dio_pool *pool) {
    bool sideways = rotation % 180;
    remap job = {
        from.pixels, to,
        offsets_along(to.width, scale, rotation == 90 || rotation == 180, sideways ? from.stride : 1),
        offsets_along(to.height, scale, rotation >= 180, sideways ? 1 : from.stride)};
    dio_pool_run(pool, (size_t)(to.height + ROWS_PER_JOB - 1) / ROWS_PER_JOB, remap_band, &job);
    free(job.columns);
    free(job.rows);
}
