/* progress.h: a bar with the time left, on standard error if that is a terminal. */
#pragma once
#include <stdbool.h>

typedef struct dio_progress {
    int total, done, skipped;
    double started, last_shown;
    bool is_wanted, is_showing;
} dio_progress;

dio_progress dio_progress_start(int total);
/* A frame that was skipped says nothing about how long the rest will take. */
void dio_progress_step(dio_progress *progress, bool was_skipped);
/* A bar of its own, which takes itself away at 1. */
void dio_progress_of_light(float share_done);
/* Takes the bar away. */
void dio_progress_end(const dio_progress *progress);
