#include "app/easel.h"

#include "app/playback.h"
#include "render/canvas.h"
#include "scene/rotation.h"

#include <string.h>

enum { ROWS_PER_JOB = 16 };

dio_easel dio_easel_create(const dio_options *options, dio_runtime *runtime, int samples) {
    dio_easel easel = {options, options->samples ? options->samples : samples,
                       .draw.culling_off = options->no_culling};
    if (options->orbit > 0) {
        dio_camera view = dio_playback_view(runtime);
        dio_box bounds = dio_node_bounds(dio_runtime_scene(runtime), DIO_NO_NODE);
        float distance = dio_controls_for(DIO_CONTROL_ORBIT, &view, bounds).distance;
        easel.axle = glms_vec3_muladds(view.forward, distance, view.position);
    }
    return easel;
}

void dio_easel_free(dio_easel *easel) {
    free(easel->scene_pixels.pixels);
}

static dio_camera turntable_view(const dio_easel *easel, dio_runtime *runtime) {
    dio_camera view = dio_playback_view(runtime);
    float angle = (float)(2 * M_PI * fmod(dio_runtime_time(runtime) / easel->options->orbit, 1));
    if (angle == 0)
        return view;
    vec3s offset = glms_vec3_rotate(glms_vec3_sub(view.position, easel->axle), angle, DIO_UP);
    view.position = glms_vec3_add(easel->axle, offset);
    view.right = glms_vec3_rotate(view.right, angle, DIO_UP);
    view.up = glms_vec3_rotate(view.up, angle, DIO_UP);
    view.forward = glms_vec3_rotate(view.forward, angle, DIO_UP);
    return view;
}

dio_size dio_easel_scene_size(const dio_options *options, dio_size picture) {
    int scale = options->pixel_scale;
    dio_size size = {(picture.width + scale - 1) / scale, (picture.height + scale - 1) / scale};
    return options->rotation % 180 ? (dio_size){size.height, size.width} : size;
}

vec2s dio_easel_scene_direction(const dio_options *options, vec2s movement) {
    for (int turned = 0; turned < options->rotation; turned += 90)
        movement = dio_vec2(movement.y, -movement.x);
    return movement;
}

vec2s dio_easel_scene_point(const dio_options *options, dio_size picture, vec2s point) {
    int rotation = options->rotation;
    /* The scene's top left corner goes round the picture's corners. */
    vec2s corner = dio_vec2(rotation == 90 || rotation == 180 ? (float)picture.width : 0,
                            rotation >= 180 ? (float)picture.height : 0);
    return glms_vec2_divs(dio_easel_scene_direction(options, glms_vec2_sub(point, corner)),
                          (float)options->pixel_scale);
}

/* Copies cells of four bytes, pixels or depths alike: cell (x, y) comes from columns[x] + rows[y]. */
typedef struct remap {
    const char *from;
    char *to;
    dio_size size;
    size_t stride;
    size_t *columns, *rows;
} remap;

static void remap_band(void *context, size_t band, int worker) {
    const remap *job = context;
    int first = (int)band * ROWS_PER_JOB, width = job->size.width;
    for (int y = first; y < DIO_MIN(first + ROWS_PER_JOB, job->size.height); y++) {
        char *row = job->to + 4 * job->stride * (size_t)y;
        const char *from = job->from + 4 * job->rows[y];
        if (y > first && job->rows[y] == job->rows[y - 1])
            memcpy(row, row - 4 * job->stride, 4 * (size_t)width);
        else
            for (int x = 0; x < width; x++)
                memcpy(row + 4 * (size_t)x, from + 4 * job->columns[x], 4);
    }
}

static size_t *offsets_along(int length, int scale, bool backwards, int step) {
    size_t *offsets = DIO_NEW(size_t, (size_t)length);
    for (int i = 0; i < length; i++)
        offsets[i] = (size_t)((backwards ? length - 1 - i : i) / scale) * (size_t)step;
    return offsets;
}

static void scale_and_turn(const dio_options *options, remap job, int from_stride, dio_pool *pool) {
    int rotation = options->rotation, scale = options->pixel_scale;
    bool sideways = rotation % 180;
    job.columns =
        offsets_along(job.size.width, scale, rotation == 90 || rotation == 180, sideways ? from_stride : 1);
    job.rows = offsets_along(job.size.height, scale, rotation >= 180, sideways ? 1 : from_stride);
    dio_pool_run(pool, (size_t)(job.size.height + ROWS_PER_JOB - 1) / ROWS_PER_JOB, remap_band, &job);
    free(job.columns);
    free(job.rows);
}

bool dio_easel_draw(dio_easel *easel, dio_runtime *runtime, dio_image picture, float *depth,
                    dio_report *report) {
    const dio_options *options = easel->options;
    dio_draw_options draw = easel->draw;
    dio_camera turned;
    if (options->orbit > 0) {
        turned = turntable_view(easel, runtime);
        draw.camera = &turned;
    }
    dio_target target = {picture, easel->samples, options->transparent, depth};
    if (options->rotation == 0 && options->pixel_scale == 1)
        return dio_runtime_draw(runtime, &target, &draw, report);

    dio_size size = {picture.width, picture.height}, drawn = dio_easel_scene_size(options, size);
    if (easel->scene_pixels.width != drawn.width || easel->scene_pixels.height != drawn.height) {
        free(easel->scene_pixels.pixels);
        easel->scene_pixels = dio_canvas_create(drawn.width, drawn.height);
    }
    target.image = easel->scene_pixels;
    target.depth = depth ? DIO_NEW(float, (size_t)drawn.width *(size_t)drawn.height) : NULL;
    bool is_good = dio_runtime_draw(runtime, &target, &draw, report);

    dio_pool *pool = dio_runtime_pool(runtime);
    scale_and_turn(
        options,
        (remap){(char *)target.image.pixels, (char *)picture.pixels, size, .stride = (size_t)picture.stride},
        target.image.stride, pool);
    if (depth)
        scale_and_turn(options,
                       (remap){(char *)target.depth, (char *)depth, size, .stride = (size_t)size.width},
                       drawn.width, pool);
    free(target.depth);
    return is_good;
}
