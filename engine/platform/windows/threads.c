#include "platform/threads.h"

#include "platform/windows/win32.h"

#include <errno.h>
#include <time.h>

double dio_clock_seconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

void dio_condition_init(pthread_cond_t *condition) {
    pthread_cond_init(condition, NULL);
}

bool dio_condition_wait_for(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds) {
    struct timespec span = {.tv_sec = seconds > 0 ? (time_t)seconds : 0};
    span.tv_nsec = seconds > 0 ? (long)((seconds - (double)span.tv_sec) * 1e9) : 0;
    return pthread_cond_timedwait_relative_np(condition, lock, &span) == ETIMEDOUT;
}
