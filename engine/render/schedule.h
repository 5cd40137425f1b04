/* schedule.h: which worker draws which tile. It changes the time a frame takes, and nothing else.
 *
 * A worker first draws the tiles that it drew last frame, whose pixels and clusters are still in its
 * cache, slowest first. Then it takes the quickest of anyone else's, so that all finish together. */
#pragma once
#include "render/sort.h"

#include <stdatomic.h>

typedef struct dio_schedule {
    dio_sorter by_cost; /* values are tile numbers */
    DIO_ARRAY(struct dio_tile_turn) turns;
} dio_schedule;

typedef void dio_tile_drawer(void *context, uint32_t tile, int worker);

/* Call before each frame, with no worker running. */
void dio_schedule_begin(dio_schedule *schedule, size_t tiles, int workers);
/* Draws tiles until none is left. Any number of workers may call it at once. */
void dio_schedule_work(dio_schedule *schedule, int worker, dio_tile_drawer *draw, void *context);
void dio_schedule_free(dio_schedule *schedule);
