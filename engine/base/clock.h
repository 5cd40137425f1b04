/* clock.h: wall time for measuring. Nothing that is drawn may depend on it. */
#pragma once
#include "platform/threads.h"

/* The milliseconds since `start`, which moves on to now. */
static inline double dio_clock_lap_ms(double *start) {
    double before = *start;
    *start = dio_clock_seconds();
    return (*start - before) * 1000;
}
