#include "platform/threads.h"

#include <errno.h>
#include <time.h>

double dio_clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void dio_condition_init(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool dio_condition_wait_for(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds) {
    double end = dio_clock_seconds() + seconds;
    struct timespec until = {.tv_sec = (time_t)end};
    until.tv_nsec = (long)((end - (double)until.tv_sec) * 1e9);
    return pthread_cond_timedwait(condition, lock, &until) == ETIMEDOUT;
}
