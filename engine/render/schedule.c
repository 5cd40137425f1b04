#include "render/schedule.h"

#include "base/clock.h"

#include <stdatomic.h>
#include <stdbool.h>

/* A worker's tiles are order[next] to order[end - 1]. It takes from the front and others from the
 * back, so both ends are in one word: next | end << 32. */
typedef struct dio_band {
    _Atomic uint64_t ends;
    char rest_of_cache_line[56];
} dio_band;

/* Coarse, so that neighbours of much the same cost stay together. */
static uint32_t quickness(float seconds) {
    return (uint32_t)__builtin_clzll((uint64_t)(seconds * 1e9f) | 1) / 2;
}

void dio_schedule_begin(dio_schedule *schedule, size_t tiles, int workers) {
    if (schedule->seconds.count != tiles) {
        DIO_RESIZE(schedule->seconds, tiles);
        DIO_EACH (seconds, schedule->seconds)
            *seconds = 1e-6f;
    }
    double total = 0, before = 0;
    DIO_EACH (seconds, schedule->seconds)
        total += *seconds;
    DIO_RESIZE(schedule->order, tiles);
    DIO_RESIZE(schedule->bands, (size_t)workers);
    uint32_t tile = 0;
    for (int band = 0; band < workers; band++) {
        uint64_t first = tile;
        for (; tile < tiles && (band == workers - 1 ||
                                before + schedule->seconds.items[tile] / 2 < total * (band + 1) / workers);
             tile++) {
            before += schedule->seconds.items[tile];
            schedule->order.items[tile] =
                (dio_keyed){(uint32_t)band << 8 | quickness(schedule->seconds.items[tile]), tile};
        }
        schedule->bands.items[band].ends = first | (uint64_t)tile << 32;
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

void dio_schedule_work(dio_schedule *schedule, int worker, dio_tile_drawer *draw, void *context) {
    for (size_t i = 0; i < schedule->bands.count; i++) {
        dio_band *band = &schedule->bands.items[((size_t)worker + i) % schedule->bands.count];
        for (int64_t place; (place = take(band, i == 0)) >= 0;) {
            uint32_t tile = schedule->order.items[place].value;
            double start = dio_clock_seconds();
            draw(context, tile, worker);
            float *seconds = &schedule->seconds.items[tile];
            *seconds += ((float)(dio_clock_seconds() - start) - *seconds) / 4;
        }
    }
}

void dio_schedule_free(dio_schedule *schedule) {
    DIO_FREE(schedule->seconds);
    dio_sorter_free(&schedule->order);
    DIO_FREE(schedule->bands);
}
