#include "render/frame/schedule.h"

#include "base/clock.h"

#include <stdatomic.h>
#include <stdbool.h>

/* A worker's jobs are order[next] to order[end - 1]. It takes from the front and others from the
 * back, so both ends are in one word: next | end << 32. */
typedef struct dio_band {
    _Atomic uint64_t ends;
    char rest_of_cache_line[56];
} dio_band;

/* Coarse, so that neighbours of much the same cost stay together. */
static uint32_t quickness(float seconds) {
    return (uint32_t)__builtin_clzll((uint64_t)(seconds * 1e9f) | 1) / 2;
}

static void cut_bands(dio_schedule *schedule, size_t count, int workers) {
    if (schedule->seconds.count != count) {
        DIO_RESIZE(schedule->seconds, count);
        DIO_EACH (seconds, schedule->seconds)
            *seconds = 1e-6f;
    }
    double total = 0, before = 0;
    DIO_EACH (seconds, schedule->seconds)
        total += *seconds;
    DIO_RESIZE(schedule->order, count);
    DIO_RESIZE(schedule->bands, (size_t)workers);
    uint32_t job = 0;
    for (int band = 0; band < workers; band++) {
        uint64_t first = job;
        for (; job < count && (band == workers - 1 ||
                               before + schedule->seconds.items[job] / 2 < total * (band + 1) / workers);
             job++) {
            before += schedule->seconds.items[job];
            schedule->order.items[job] =
                (dio_keyed){(uint32_t)band << 8 | quickness(schedule->seconds.items[job]), job};
        }
        schedule->bands.items[band].ends = first | (uint64_t)job << 32;
    }
    dio_sort(&schedule->order);
}

/* Returns a place in the order, or -1 if the band is finished. */
static int64_t take(dio_band *band, bool from_front) {
    for (uint64_t ends = band->ends; (uint32_t)ends < ends >> 32;)
        if (atomic_compare_exchange_weak(&band->ends, &ends, from_front ? ends + 1 : ends - (1ull << 32)))
            return from_front ? (uint32_t)ends : (int64_t)(ends >> 32) - 1;
    return -1;
}

static void work(void *context, size_t unused, int worker) {
    dio_schedule *schedule = context;
    for (size_t i = 0; i < schedule->bands.count; i++) {
        dio_band *band = &schedule->bands.items[((size_t)worker + i) % schedule->bands.count];
        for (int64_t place; (place = take(band, i == 0)) >= 0;) {
            uint32_t job = schedule->order.items[place].value;
            double start = dio_clock_seconds();
            schedule->job(schedule->context, job, worker);
            float *seconds = &schedule->seconds.items[job];
            *seconds += ((float)(dio_clock_seconds() - start) - *seconds) / 4;
        }
    }
}

void dio_schedule_run(dio_schedule *schedule, dio_pool *pool, size_t count, dio_job *job, void *context) {
    size_t workers = (size_t)dio_pool_workers(pool);
    if (count < 2 || workers == 1) {
        dio_pool_run(pool, count, job, context);
        return;
    }
    schedule->job = job;
    schedule->context = context;
    cut_bands(schedule, count, (int)workers);
    dio_pool_run(pool, workers, work, schedule);
}

void dio_schedule_free(dio_schedule *schedule) {
    DIO_FREE(schedule->seconds);
    dio_sorter_free(&schedule->order);
    DIO_FREE(schedule->bands);
}
