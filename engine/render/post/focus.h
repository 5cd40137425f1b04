/* focus.h: depth of field. Each pixel is spread over a disc, whose size follows its distance. */
#pragma once
#include "render/frame.h"
#include "render/post/pyramid.h"

/* Working memory. All zero is a new one. */
typedef struct dio_focus {
    DIO_ARRAY(dio_light_pixel) pixels;
    DIO_ARRAY(struct dio_disc) discs;
} dio_focus;

static inline bool dio_camera_blurs(const dio_camera *camera) {
    return camera->focus_distance > 0 && camera->blur > 0;
}

/* `distances` has one for each pixel. */
void dio_focus_apply(dio_focus *focus, dio_light_image picture, const float *distances,
                     const dio_camera *camera, dio_pool *pool);
void dio_focus_free(dio_focus *focus);
