/* schedule.h: which worker does which job of a phase. It changes the time a frame takes, and nothing else.
 *
 * The jobs are cut into bands that cost the same last frame, one to a worker, so that a worker's
 * instances, clusters and pixels stay in its cache. Each does its own band, slowest jobs first, and
 * then takes the quickest that are left in others', so that all finish together. */
#pragma once
#include "base/pool.h"
#include "render/frame/sort.h"

/* One for each phase. All zero is a new one. */
typedef struct dio_schedule {
    DIO_ARRAY(float) seconds; /* a running mean for each job */
    dio_sorter order;         /* values are jobs' numbers */
    DIO_ARRAY(struct dio_band) bands;
    dio_job *job;
    void *context;
} dio_schedule;

/* As dio_pool_run, but in no fixed order. */
void dio_schedule_run(dio_schedule *schedule, dio_pool *pool, size_t count, dio_job *job, void *context);
void dio_schedule_free(dio_schedule *schedule);
