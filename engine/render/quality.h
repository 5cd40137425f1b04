/* quality.h: how much of the picture a window gives up, while things move, to keep up with the display. */
#pragma once
#include <stdbool.h>

/* All zero is the exact picture. */
typedef struct dio_quality {
    int step;    /* first anti-aliasing goes, and then more and more of the resolution */
    double load; /* the time that its pixels have lately taken, over the time that they may */
} dio_quality;

/* As a share of the window's width and height. */
float dio_quality_resolution(dio_quality quality);
bool dio_quality_is_smooth(dio_quality quality);
/* Call after each frame that was drawn at this quality. `pixel_ms` is the part of `ms` that follows its size.
 */
void dio_quality_adapt(dio_quality *quality, double ms, double pixel_ms, double refresh_ms);
