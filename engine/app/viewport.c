#include "app/viewport.h"

#include "app/picture_transform.h"
#include "app/playback.h"
#include "render/canvas/canvas.h"
#include "scene/camera/framing.h"
#include "scene/rotation.h"

/* The middle of what the scene framed, or else what its own camera looks at. */
static dio_dvec3 turntable_pivot(dio_runtime *runtime) {
    dio_dvec3 centre;
    if (dio_scene_framed_centre(dio_runtime_scene(runtime), &centre))
        return centre;
    dio_camera view = dio_playback_view(runtime);
    dio_box bounds = dio_node_bounds(dio_runtime_scene(runtime), DIO_NO_NODE);
    float distance = dio_controls_for(DIO_CONTROL_ORBIT, &view, bounds).distance;
    return dio_offset_by(view.origin, glms_vec3_muladds(view.forward, distance, view.position));
}

dio_viewport dio_viewport_create(const dio_options *options, dio_runtime *runtime, int samples) {
    dio_viewport viewport = {options, options->samples ? options->samples : samples,
                             .draw.culling_off = options->no_culling};
    if (options->orbit > 0)
        viewport.pivot = turntable_pivot(runtime);
    return viewport;
}

void dio_viewport_free(dio_viewport *viewport) {
    free(viewport->scene_pixels.pixels);
}

static dio_camera turntable_view(const dio_viewport *viewport, dio_runtime *runtime) {
    dio_camera view = dio_playback_view(runtime);
    float angle = (float)(2 * M_PI * fmod(dio_runtime_time(runtime) / viewport->options->orbit, 1));
    if (angle == 0)
        return view;
    vec3s pivot = dio_offset_from(view.origin, viewport->pivot);
    vec3s offset = glms_vec3_rotate(glms_vec3_sub(view.position, pivot), angle, DIO_UP);
    view.position = glms_vec3_add(pivot, offset);
    view.right = glms_vec3_rotate(view.right, angle, DIO_UP);
    view.up = glms_vec3_rotate(view.up, angle, DIO_UP);
    view.forward = glms_vec3_rotate(view.forward, angle, DIO_UP);
    return view;
}

static dio_image as_picture(float *depth, dio_size size) {
    return (dio_image){(dio_pixel *)depth, size.width, size.height, size.width};
}

/* Light is too wide to move as a pixel, so each pixel's number is moved instead. */
static void transform_light(const dio_options *options, const dio_target *from, float *to, dio_image numbers,
                            dio_pool *pool) {
    for (int y = 0; y < from->image.height; y++)
        for (int x = 0; x < from->image.width; x++)
            dio_canvas_row(from->image, y)[x] = (dio_pixel)(y * from->image.width + x);
    dio_transform_picture(from->image, numbers, options->rotation, options->pixel_scale, pool);
    for (int y = 0; y < numbers.height; y++)
        for (int x = 0; x < numbers.width; x++, to += 4)
            glm_vec4_copy(from->light + 4 * (size_t)dio_canvas_row(numbers, y)[x], to);
}

bool dio_viewport_draw(dio_viewport *viewport, dio_runtime *runtime, dio_image picture, float *depth,
                       dio_report *report) {
    const dio_options *options = viewport->options;
    dio_draw_options draw = viewport->draw;
    dio_camera turned;
    if (options->orbit > 0) {
        turned = turntable_view(viewport, runtime);
        draw.camera = &turned;
    }
    dio_target target = {picture,
                         viewport->samples,
                         options->transparent,
                         depth,
                         .light = viewport->light,
                         .resolution = viewport->resolution,
                         .is_panorama = options->panorama,
                         .moment = viewport->moment,
                         .moment_count = options->moments};
    if (viewport->moment + 1 < options->moments || options->panorama)
        draw.better_exposure = NULL;
    if (options->rotation == 0 && options->pixel_scale == 1)
        return dio_runtime_draw(runtime, &target, &draw, report);

    dio_size size = {picture.width, picture.height}, drawn = dio_drawn_size(options, size);
    dio_canvas_resize(&viewport->scene_pixels, drawn.width, drawn.height);
    target.image = viewport->scene_pixels;
    target.depth = depth ? DIO_NEW(float, (size_t)drawn.width *(size_t)drawn.height) : NULL;
    target.light = viewport->light ? DIO_NEW(float, 4 * (size_t)drawn.width * (size_t)drawn.height) : NULL;
    bool is_good = dio_runtime_draw(runtime, &target, &draw, report);

    dio_pool *pool = dio_runtime_pool(runtime);
    if (target.light)
        transform_light(options, &target, viewport->light, picture, pool);
    else
        dio_transform_picture(target.image, picture, options->rotation, options->pixel_scale, pool);
    if (depth)
        dio_transform_picture(as_picture(target.depth, drawn), as_picture(depth, size), options->rotation,
                              options->pixel_scale, pool);
    free(target.depth);
    free(target.light);
    return is_good;
}
