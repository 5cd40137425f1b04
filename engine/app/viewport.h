/* viewport.h: from the scene to the finished picture, by way of --orbit, --pixel-scale and --rotate.
 *
 * Without the last two, the scene is drawn straight into the caller's pixels. */
#pragma once
#include "app/options.h"
#include "runtime/runtime.h"

enum { DIO_DEFAULT_SAMPLES = 4 };

typedef struct dio_viewport {
    const dio_options *options;
    int samples;
    int moment;       /* as in dio_target */
    float resolution; /* as in dio_target */
    dio_draw_options draw;
    float *light;           /* or NULL; drawn in place of the picture, as in dio_target */
    dio_dvec3 pivot;        /* a point that the turntable turns about */
    dio_image scene_pixels; /* before scaling and turning */
} dio_viewport;

/* Call at time 0. `samples` is used if the options give none. */
dio_viewport dio_viewport_create(const dio_options *options, dio_runtime *runtime, int samples);
void dio_viewport_free(dio_viewport *viewport);

/* `depth` is NULL, or has room for a distance at each pixel. Fails as dio_runtime_draw does. */
bool dio_viewport_draw(dio_viewport *viewport, dio_runtime *runtime, dio_image picture, float *depth,
                       dio_report *report);
