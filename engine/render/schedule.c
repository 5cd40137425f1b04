#include "render/schedule.h"

#include "base/clock.h"

#include <stdbool.h>

typedef struct dio_tile_turn {
    atomic_bool is_taken;
    int owner, taker;
} dio_tile_turn;

void dio_schedule_begin(dio_schedule *schedule, size_t tiles, int workers) {
    if (schedule->turns.count != tiles) {
        DIO_RESIZE(schedule->by_cost, tiles);
        DIO_RESIZE(schedule->turns, tiles);
        for (uint32_t i = 0; i < tiles; i++) {
            schedule->by_cost.items[i] = (dio_keyed){0, i};
            schedule->turns.items[i].taker = (int)(i * (size_t)workers / tiles);
        }
    }
    dio_sort(&schedule->by_cost);
    DIO_EACH (turn, schedule->turns) {
        turn->owner = turn->taker;
        atomic_store_explicit(&turn->is_taken, false, memory_order_relaxed);
    }
}

static void try_tile(dio_schedule *schedule, dio_keyed *tile, int worker, dio_tile_drawer *draw,
                     void *context) {
    dio_tile_turn *turn = &schedule->turns.items[tile->value];
    if (turn->is_taken || atomic_exchange(&turn->is_taken, true))
        return;
    double start = dio_clock_seconds();
    draw(context, tile->value, worker);
    /* Coarse, so that neighbours of much the same cost stay together. */
    tile->key = (uint32_t)__builtin_clzll((uint64_t)((dio_clock_seconds() - start) * 1e9) | 1) / 2;
    turn->taker = worker;
}

void dio_schedule_work(dio_schedule *schedule, int worker, dio_tile_drawer *draw, void *context) {
    DIO_EACH (tile, schedule->by_cost)
        if (schedule->turns.items[tile->value].owner == worker)
            try_tile(schedule, tile, worker, draw, context);
    for (size_t i = schedule->by_cost.count; i--;)
        try_tile(schedule, &schedule->by_cost.items[i], worker, draw, context);
}

void dio_schedule_free(dio_schedule *schedule) {
    dio_sorter_free(&schedule->by_cost);
    DIO_FREE(schedule->turns);
}
