#include "render/quality.h"

#include <math.h>

static const float resolutions[] = {1, 1, 0.84f, 0.71f, 0.6f, 0.5f, 0.42f, 0.33f};

enum { LAST_STEP = sizeof resolutions / sizeof *resolutions - 1 };

/* The most that anti-aliasing is likely to cost, so that it does not come and go. */
static const double smoothing_cost = 2.5;

float dio_quality_resolution(dio_quality quality) {
    return resolutions[quality.step];
}

bool dio_quality_is_smooth(dio_quality quality) {
    return quality.step == 0;
}

static double cost_of(int step) {
    return step ? resolutions[step] * resolutions[step] : smoothing_cost;
}

static void move_to(dio_quality *quality, int step) {
    *quality = (dio_quality){step, quality->load * cost_of(step) / cost_of(quality->step)};
}

void dio_quality_adapt(dio_quality *quality, double ms, double pixel_ms, double refresh_ms) {
    /* Fewer pixels are no cure for a slow script, and one slow frame is no trend. */
    double other_ms = ms - pixel_ms,
           allowed = fmax(0.85 * refresh_ms - other_ms, fmax(other_ms, refresh_ms) / 3);
    quality->load += (fmin(pixel_ms / allowed, quality->load + 2) - quality->load) / 4;
    if (quality->load > 1 && quality->step < LAST_STEP)
        move_to(quality, quality->step + 1);
    else if (quality->step && quality->load * cost_of(quality->step - 1) < 0.8 * cost_of(quality->step))
        move_to(quality, quality->step - 1);
}
