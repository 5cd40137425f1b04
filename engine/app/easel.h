/* easel.h: from the scene to the finished picture, by way of --orbit, --pixel-scale and --rotate.
 *
 * Without the last two, the scene is drawn straight into the caller's pixels. */
#pragma once
#include "app/options.h"
#include "runtime/runtime.h"

enum { DIO_USUAL_SAMPLES = 4 };

typedef struct dio_easel {
    const dio_options *options;
    int samples;
    dio_draw_options draw;
    vec3s axle;             /* a point that the turntable turns about */
    dio_image scene_pixels; /* before scaling and turning */
} dio_easel;

/* Call at time 0. `samples` is used if the options give none. */
dio_easel dio_easel_create(const dio_options *options, dio_runtime *runtime, int samples);
void dio_easel_free(dio_easel *easel);

/* The size at which the scene is drawn for a picture of this size. */
dio_size dio_easel_scene_size(const dio_options *options, dio_size picture);

/* `depth` is NULL, or has room for a distance at each pixel. Fails as dio_runtime_draw does. */
bool dio_easel_draw(dio_easel *easel, dio_runtime *runtime, dio_image picture, float *depth,
                    dio_report *report);
