#include "script/host/watchdog.h"

#include "base/math.h"
#include "base/memory.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const double grace_seconds = 2;

struct dio_watchdog {
    double limit;
    void (*interrupt)(void *context);
    void *context;
    pthread_t thread;
    pthread_cond_t wake;

    pthread_mutex_t lock; /* guards all that follows */
    pthread_t watched;
    const char *name; /* NULL between runs */
    double spent;     /* summed from ticks, so that a suspended process is not blamed for its sleep */
    bool patient, quitting;
};

static _Thread_local dio_watchdog *volatile watching;

static void on_signal(int number) {
    dio_watchdog *watchdog = watching;
    if (watchdog && watchdog->spent >= watchdog->limit)
        watchdog->interrupt(watchdog->context);
}

/* Returns false if woken early. */
static bool sleep_for(dio_watchdog *watchdog, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    long nanoseconds = until.tv_nsec + (long)(seconds * 1e9);
    until.tv_sec += nanoseconds / 1000000000;
    until.tv_nsec = nanoseconds % 1000000000;
    return pthread_cond_timedwait(&watchdog->wake, &watchdog->lock, &until) == ETIMEDOUT;
}

static void *watch(void *argument) {
    dio_watchdog *watchdog = argument;
    double tick = DIO_CLAMP(watchdog->limit / 20, 0.001, 0.25);
    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->quitting) {
        if (!sleep_for(watchdog, tick) || !watchdog->name)
            continue;
        watchdog->spent += watchdog->patient ? tick / 10 : tick;
        if (watchdog->spent >= watchdog->limit + grace_seconds) {
            dprintf(STDERR_FILENO, "%s: error: the script ran for %g s without waiting, and would not stop\n",
                    watchdog->name, watchdog->limit);
            quick_exit(1);
        }
        if (watchdog->spent >= watchdog->limit)
            pthread_kill(watchdog->watched, SIGURG);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

dio_watchdog *dio_watchdog_create(double limit_seconds, void (*interrupt)(void *context), void *context) {
    dio_watchdog *watchdog = DIO_NEW(dio_watchdog, 1);
    *watchdog = (dio_watchdog){.limit = limit_seconds, .interrupt = interrupt, .context = context};
    sigaction(SIGURG, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);

    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&watchdog->wake, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&watchdog->lock, NULL);
    if (pthread_create(&watchdog->thread, NULL, watch, watchdog)) {
        fputs("diorama: error: cannot start the thread that watches scripts\n", stderr);
        exit(1);
    }
    return watchdog;
}

void dio_watchdog_destroy(dio_watchdog *watchdog) {
    pthread_mutex_lock(&watchdog->lock);
    watchdog->quitting = true;
    pthread_cond_signal(&watchdog->wake);
    pthread_mutex_unlock(&watchdog->lock);
    pthread_join(watchdog->thread, NULL);
    pthread_cond_destroy(&watchdog->wake);
    pthread_mutex_destroy(&watchdog->lock);
    free(watchdog);
}

void dio_watchdog_begin(dio_watchdog *watchdog, const char *name) {
    pthread_mutex_lock(&watchdog->lock);
    watchdog->watched = pthread_self();
    watchdog->name = name;
    watchdog->spent = 0;
    watchdog->patient = false;
    pthread_mutex_unlock(&watchdog->lock);
    watching = watchdog;
}

void dio_watchdog_end(dio_watchdog *watchdog) {
    watching = NULL;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->name = NULL;
    pthread_mutex_unlock(&watchdog->lock);
}

void dio_watchdog_be_patient(dio_watchdog *watchdog, bool patient) {
    pthread_mutex_lock(&watchdog->lock);
    watchdog->patient = patient;
    pthread_mutex_unlock(&watchdog->lock);
}
