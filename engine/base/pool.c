#include "base/pool.h"

#include "base/budget.h"
#include "base/clock.h"
#include "base/math.h"
#include "base/memory.h"
#include "platform/machine.h"

#include <pthread.h>
#include <stdatomic.h>

/* Waking a sleeper takes longer than the gap between two phases of a frame, so a thread
 * with nothing to do watches for this long first. */
#define WATCH_SECONDS 200e-6

typedef struct worker {
    dio_pool *pool;
    pthread_t thread;
    int number;
} worker;

struct dio_pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    dio_job *job; /* NULL in the loop that tells the workers to leave */
    void *context;
    size_t count;
    dio_budget *budget; /* the caller's */
    atomic_size_t next_index;
    atomic_uint loops;  /* odd while a loop is open for workers to join */
    atomic_uint joined; /* workers that may be reading the loop's fields */
    atomic_int sleepers;
    atomic_bool ran_out_of_memory;
    double shared_ms;
    int worker_count;
    worker workers[DIO_MAX_WORKERS];
};

static void wait_while_equal(dio_pool *pool, atomic_uint *value, unsigned seen) {
    double deadline = dio_clock_seconds() + WATCH_SECONDS;
    while (dio_clock_seconds() < deadline)
        if (*value != seen)
            return;
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (*value == seen)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void wake_sleepers(dio_pool *pool) {
    if (!pool->sleepers)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void take_jobs(void *argument) {
    const worker *self = argument;
    dio_pool *pool = self->pool;
    for (size_t index; (index = pool->next_index++) < pool->count;)
        pool->job(pool->context, index, self->number);
}

/* A lack of memory is passed on only when every worker has left the caller's data. */
static void take_part(worker *self) {
    if (!dio_attempt(take_jobs, self)) {
        self->pool->ran_out_of_memory = true;
        self->pool->next_index = self->pool->count;
    }
}

static void *serve(void *argument) {
    worker *self = argument;
    dio_pool *pool = self->pool;
    for (unsigned seen = 0;;) {
        wait_while_equal(pool, &pool->loops, seen);
        pool->joined++;
        seen = pool->loops;
        if (seen % 2) {
            if (!pool->job)
                return NULL;
            dio_budget_use(pool->budget);
            take_part(self);
        }
        pool->joined--;
        wake_sleepers(pool);
    }
}

static void open_loop(dio_pool *pool, size_t count, dio_job *job, void *context) {
    pool->job = job;
    pool->context = context;
    pool->count = count;
    pool->budget = dio_budget_in_use();
    pool->next_index = 0;
    pool->loops++;
    wake_sleepers(pool);
}

dio_pool *dio_pool_create(int workers) {
    dio_pool *pool = DIO_NEW(dio_pool, 1);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->workers[0].pool = pool;
    int wanted = workers > 0 ? workers : dio_usable_cores();
    for (pool->worker_count = 1; pool->worker_count < DIO_MIN(wanted, DIO_MAX_WORKERS);
         pool->worker_count++) {
        worker *next = &pool->workers[pool->worker_count];
        *next = (worker){.pool = pool, .number = pool->worker_count};
        if (pthread_create(&next->thread, NULL, serve, next) != 0)
            break;
    }
    return pool;
}

void dio_pool_destroy(dio_pool *pool) {
    if (!pool)
        return;
    open_loop(pool, 0, NULL, NULL);
    for (int i = 1; i < pool->worker_count; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int dio_pool_workers(const dio_pool *pool) {
    return pool ? pool->worker_count : 1;
}

static void run(dio_pool *pool, size_t count, dio_job *job, void *context) {
    if (count < 2 || dio_pool_workers(pool) == 1) {
        for (size_t index = 0; index < count; index++)
            job(context, index, 0);
        return;
    }
    open_loop(pool, count, job, context);
    take_part(&pool->workers[0]);
    /* Closing the loop means that a worker slow to wake is never waited for. */
    pool->loops++;
    for (unsigned busy; (busy = pool->joined) != 0;)
        wait_while_equal(pool, &pool->joined, busy);
    if (pool->ran_out_of_memory)
        dio_out_of_memory();
}

void dio_pool_run(dio_pool *pool, size_t count, dio_job *job, void *context) {
    bool is_shared = pool && count > 1;
    double start = is_shared ? dio_clock_seconds() : 0;
    run(pool, count, job, context);
    if (is_shared)
        pool->shared_ms += dio_clock_lap_ms(&start);
}

double dio_pool_shared_ms(const dio_pool *pool) {
    return pool ? pool->shared_ms : 0;
}
