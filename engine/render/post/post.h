/* post.h: finishing a picture that needs all its light at once, for depth of field, bloom or motion blur. */
#pragma once
#include "render/frame/pass.h"
#include "render/post/focus.h"
#include "render/post/shutter.h"

/* Working memory. All zero is a new one. */
typedef struct dio_post {
    dio_pyramid picture;
    dio_focus focus;
    dio_shutter shutter;
    DIO_ARRAY(float) distances;
} dio_post;

bool dio_post_is_needed(const dio_frame *frame, const dio_frame_view *view);
/* What to draw into, in place of the view's target. */
dio_target dio_post_begin(dio_post *post, const dio_frame_view *view);
/* Develops what was drawn into the view's target, which the pass must have. */
void dio_post_finish(dio_post *post, const dio_pass *pass, const dio_frame_view *view, dio_pool *pool);
void dio_post_free(dio_post *post);
