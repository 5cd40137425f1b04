/* schedule.h: which worker draws which tile. It changes the time a frame takes, and nothing else.
 *
 * The picture is cut into bands that cost the same last frame, one to a worker, so that a worker's
 * pixels and clusters stay in its cache. Each draws its own band, slowest tiles first, and then takes
 * the quickest that are left in others', so that all finish together. */
#pragma once
#include "render/sort.h"

typedef struct dio_schedule {
    DIO_ARRAY(float) seconds; /* a running mean for each tile */
    dio_sorter order;         /* values are tile numbers */
    DIO_ARRAY(struct dio_band) bands;
} dio_schedule;

typedef void dio_tile_drawer(void *context, uint32_t tile, int worker);

/* Call before each frame, with no worker running. */
void dio_schedule_begin(dio_schedule *schedule, size_t tiles, int workers);
/* Draws tiles until none is left. Any number of workers may call it at once. */
void dio_schedule_work(dio_schedule *schedule, int worker, dio_tile_drawer *draw, void *context);
void dio_schedule_free(dio_schedule *schedule);
