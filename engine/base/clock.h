/* clock.h: wall time for measuring. Nothing that is drawn may depend on it. */
#pragma once
#include <time.h>

static inline double dio_clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The milliseconds since `start`, which moves on to now. */
static inline double dio_clock_lap_ms(double *start) {
    double before = *start;
    *start = dio_clock_seconds();
    return (*start - before) * 1000;
}
