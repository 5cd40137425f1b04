#include "light/bounce/work.h"

#include "base/math.h"

enum { MOST_TURNS_IN_A_JOB = 128, LEAST_JOBS = 64 };

typedef struct loop {
    const dio_work *work;
    size_t count, turns_in_a_job;
    void (*turn)(void *context, size_t index);
    void *context;
} loop;

static void take_turns(void *context, size_t job, int worker) {
    const loop *l = context;
    size_t first = job * l->turns_in_a_job, end = DIO_MIN(first + l->turns_in_a_job, l->count);
    for (size_t i = first; i < end && !dio_work_is_cancelled(l->work); i++)
        l->turn(l->context, i);
}

void dio_work_each(const dio_work *work, size_t count, void (*turn)(void *context, size_t index),
                   void *context) {
    loop l = {work, count, DIO_CLAMP(count / LEAST_JOBS, 1, MOST_TURNS_IN_A_JOB), turn, context};
    dio_pool_run(work->pool, (count + l.turns_in_a_job - 1) / l.turns_in_a_job, take_turns, &l);
}
