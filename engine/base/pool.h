/* pool.h: worker threads that share out a loop.
 *
 * One thread at a time runs loops on a pool, and takes part as worker 0. Idle workers sleep. */
#pragma once
#include <stddef.h>

enum { DIO_MAX_WORKERS = 256 };

typedef struct dio_pool dio_pool;
typedef void dio_job(void *context, size_t index, int worker);

/* With 0 workers, one for each core that this process may use. */
dio_pool *dio_pool_create(int workers);
void dio_pool_destroy(dio_pool *pool);
int dio_pool_workers(const dio_pool *pool);

/* Calls job for every index below count, starting them in order, and returns when all are done.
 * A NULL pool runs them on the caller. A job must not start another loop on the same pool. */
void dio_pool_run(dio_pool *pool, size_t count, dio_job *job, void *context);
/* The time spent so far in loops of several jobs, which more workers would shorten. */
double dio_pool_shared_ms(const dio_pool *pool);
