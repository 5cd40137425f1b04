#include "app/easel.h"

#include "app/playback.h"
#include "app/turning.h"
#include "render/canvas/canvas.h"
#include "scene/rotation.h"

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
    return dio_upright_size(options->rotation, size);
}

static dio_image as_picture(float *depth, dio_size size) {
    return (dio_image){(dio_pixel *)depth, size.width, size.height, size.width};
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
    dio_canvas_resize(&easel->scene_pixels, drawn.width, drawn.height);
    target.image = easel->scene_pixels;
    target.depth = depth ? DIO_NEW(float, (size_t)drawn.width *(size_t)drawn.height) : NULL;
    bool is_good = dio_runtime_draw(runtime, &target, &draw, report);

    dio_pool *pool = dio_runtime_pool(runtime);
    dio_turn_picture(target.image, picture, options->rotation, options->pixel_scale, pool);
    if (depth)
        dio_turn_picture(as_picture(target.depth, drawn), as_picture(depth, size), options->rotation,
                         options->pixel_scale, pool);
    free(target.depth);
    return is_good;
}
