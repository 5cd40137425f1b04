#include "script/host/watchdog.h"

#include "base/math.h"
#include "base/memory.h"
#include "platform/threads.h"

struct dio_watchdog {
    double limit;
    dio_watchdog_alarm *alarm;
    void *context;
    pthread_t thread;
    pthread_cond_t wake;

    pthread_mutex_t lock; /* guards all that follows */
    const char *name;     /* NULL between runs */
    double spent;         /* summed from ticks, so that a suspended process is not blamed for its sleep */
    double rate;
    bool quitting;
};

static void *watch(void *argument) {
    dio_watchdog *watchdog = argument;
    double tick = DIO_CLAMP(watchdog->limit / 20, 0.001, 0.25);
    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->quitting) {
        if (!dio_condition_wait_for(&watchdog->wake, &watchdog->lock, tick) || !watchdog->name)
            continue;
        watchdog->spent += tick * watchdog->rate;
        if (watchdog->spent >= watchdog->limit)
            watchdog->alarm(watchdog->context, watchdog->name, watchdog->spent - watchdog->limit);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

static void release(dio_watchdog *watchdog) {
    pthread_cond_destroy(&watchdog->wake);
    pthread_mutex_destroy(&watchdog->lock);
    free(watchdog);
}

dio_watchdog *dio_watchdog_create(double limit_seconds, dio_watchdog_alarm *alarm, void *context) {
    dio_watchdog *watchdog = DIO_NEW(dio_watchdog, 1);
    *watchdog = (dio_watchdog){.limit = limit_seconds, .alarm = alarm, .context = context};

    dio_condition_init(&watchdog->wake);
    pthread_mutex_init(&watchdog->lock, NULL);
    if (pthread_create(&watchdog->thread, NULL, watch, watchdog) == 0)
        return watchdog;
    release(watchdog);
    return NULL;
}

void dio_watchdog_destroy(dio_watchdog *watchdog) {
    if (!watchdog)
        return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->quitting = true;
    pthread_cond_signal(&watchdog->wake);
    pthread_mutex_unlock(&watchdog->lock);
    pthread_join(watchdog->thread, NULL);
    release(watchdog);
}

void dio_watchdog_begin(dio_watchdog *watchdog, const char *name) {
    pthread_mutex_lock(&watchdog->lock);
    watchdog->name = name;
    watchdog->spent = 0;
    watchdog->rate = 1;
    pthread_mutex_unlock(&watchdog->lock);
}

void dio_watchdog_end(dio_watchdog *watchdog) {
    pthread_mutex_lock(&watchdog->lock);
    watchdog->name = NULL;
    pthread_mutex_unlock(&watchdog->lock);
}

void dio_watchdog_set_rate(dio_watchdog *watchdog, double rate) {
    pthread_mutex_lock(&watchdog->lock);
    watchdog->rate = rate;
    pthread_mutex_unlock(&watchdog->lock);
}
