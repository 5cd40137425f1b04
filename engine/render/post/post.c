#include "render/post/post.h"

#include "render/post/bloom.h"

static bool has_depth_of_field(const dio_frame_view *view) {
    return dio_camera_blurs(&view->camera) && !view->target.is_panorama;
}

bool dio_post_is_needed(const dio_frame *frame, const dio_frame_view *view) {
    return frame->is_physical && !view->target.light &&
           (frame->film.bloom > 0 || has_depth_of_field(view) || view->target.moment_count > 1);
}

dio_target dio_post_begin(dio_post *post, const dio_frame_view *view) {
    dio_target target = view->target;
    dio_pyramid_resize(&post->picture, target.image.width, target.image.height);
    post->picture.wraps = target.is_panorama;
    target.light = post->picture.floats.items;
    if (has_depth_of_field(view) && !target.depth) {
        DIO_RESIZE(post->distances, (size_t)target.image.width * target.image.height);
        target.depth = post->distances.items;
    }
    return target;
}

typedef struct finishing {
    const dio_pyramid *picture;
    const dio_pass *pass;
} finishing;

static void finish_row(void *context, size_t y, int worker) {
    const finishing *f = context;
    if (f->pass->frame->film.bloom > 0)
        dio_bloom_row(f->picture, f->pass->frame->film.bloom, (int)y);
    f->pass->kernels->develop_row(
        f->pass, (const float *)dio_light_row(dio_pyramid_image(f->picture, 0), (int)y), (int)y);
}

void dio_post_finish(dio_post *post, const dio_pass *pass, const dio_frame_view *view, dio_pool *pool) {
    dio_light_image picture = dio_pyramid_image(&post->picture, 0);
    if (has_depth_of_field(view))
        dio_focus_apply(&post->focus, picture,
                        view->target.depth ? view->target.depth : post->distances.items, &view->camera, pool);
    dio_target exposed = view->target;
    exposed.light = post->picture.floats.items;
    if (!dio_shutter_add(&post->shutter, &exposed, pool))
        return;
    if (pass->frame->film.bloom > 0)
        dio_bloom_gather(&post->picture, pool);
    dio_light_each_row(picture, pool, finish_row, &(finishing){&post->picture, pass});
}

void dio_post_free(dio_post *post) {
    DIO_FREE(post->picture.floats);
    DIO_FREE(post->distances);
    DIO_FREE(post->shutter.sums);
    dio_focus_free(&post->focus);
}
